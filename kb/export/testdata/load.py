"""Loads an export with a reader that NELL did not write, and prints its facts.

Usage: load.py FORMAT FILE. The output is a JSON list of [subject, predicate,
object], by their names.
"""

import csv
import io
import json
import sys
import urllib.parse
import zipfile

Fact = tuple[str, str, str]


def table(path: str) -> list[Fact]:
    with open(path, encoding="utf-8-sig", newline="") as file:
        return [(r["subject"], r["predicate"], r["object"]) for r in csv.DictReader(file, strict=True)]


def tabbed(path: str) -> list[dict[str, str]]:
    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert all(None not in r and None not in r.values() for r in rows), "ragged rows"
    return rows


def tsv(path: str) -> list[Fact]:
    return [(r["subject"], r["predicate"], r["object"]) for r in tabbed(path)]


def nell(path: str) -> list[Fact]:
    def bare(concept: str) -> str:
        return urllib.parse.unquote(concept.removeprefix("concept:"))

    facts = []
    for r in tabbed(path):
        assert len(r) == 13 and r["Entity"].count(":") == 2
        if r["Relation"] == "generalizations":
            facts.append((r["Best Entity literalString"], "is_a", bare(r["Value"])))
        else:
            facts.append((r["Best Entity literalString"], bare(r["Relation"]), r["Best Value literalString"]))
    return facts


def jsonl(path: str) -> list[Fact]:
    with open(path, encoding="utf-8", newline="\n") as file:
        return [(b["subject"]["name"], b["predicate"], b["object"]["name"]) for b in map(json.loads, file)]


def rdf(path: str, syntax: str) -> list[Fact]:
    import rdflib
    from rdflib.namespace import RDF, RDFS

    rdflib.NORMALIZE_LITERALS = False
    graph = rdflib.Dataset(default_union=True)
    graph.parse(path, format=syntax)

    def name(term: rdflib.term.Node) -> str:
        if term == RDF.type:
            return "is_a"
        if not isinstance(term, rdflib.Literal):
            return str(graph.value(term, RDFS.label, any=False))
        _, found, unit = str(term.datatype).partition("unit/")
        return f"{term} {urllib.parse.unquote(unit)}" if found else str(term)

    triples = graph.triples((None, None, None))
    return [(name(s), name(p), name(o)) for s, p, o in triples if s.startswith("urn:nell:entity/") and p != RDFS.label]


def graphml(path: str) -> list[Fact]:
    import networkx

    graph = networkx.read_graphml(path, force_multigraph=True)
    return [(graph.nodes[s]["label"], p, graph.nodes[o]["label"]) for s, o, p in graph.edges(data="predicate")]


def neo4j(path: str) -> list[Fact]:
    def rows(name: str) -> list[dict[str, str]]:
        text = zipfile.ZipFile(path).read(name).decode()
        return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))

    nodes = rows("nodes.csv")
    names = {n["id:ID"]: n["name"] for n in nodes}
    assert len(names) == len(nodes), "a node is listed twice"
    return [(names[r[":START_ID"]], r[":TYPE"], names[r[":END_ID"]]) for r in rows("relationships.csv")]


def load(kind: str, path: str) -> list[Fact]:
    if kind in ("ntriples", "turtle", "nquads"):
        return rdf(path, kind)
    return {"tsv": tsv, "csv": table, "jsonl": jsonl, "nell": nell, "graphml": graphml, "neo4j": neo4j}[kind](path)


if __name__ == "__main__":
    json.dump(load(*sys.argv[1:]), sys.stdout)
