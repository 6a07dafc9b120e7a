"""Turns the public data sets into training examples: python -m reader.prepare DATA TREES OUTPUT"""

import argparse
import gzip
import json
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from reader import syntax, wikipedia
from reader.examples import MAX_WORDS, OPEN_GROUP, Example, Mention, Mood, Relation, split_tokens, write_examples

RELATION_GROUPS = {
    "fewrel": "wikidata",
    "webred": "wikidata",
    "knowledgenet": "knowledgenet",
    "core": "core",
    "fewrel-pubmed": "pubmed",
    "somesci": "somesci",
}
SYMMETRIC_RELATIONS = frozenset(
    "spouse,sibling,shares border with,diplomatic relation,partner,twinned administrative body,collaboration,"
    "competitor of,merged with,said to be the same as,different from,professional or sports partner".split(",")
)
# These types mark verbs and anaphors, which name nothing.
SKIPPED_TYPES = frozenset(["action", "operation", "modifier", "software coreference", "mention"])
MIN_OPEN_LABEL_COUNT = 8
# A shorter run of shared words occurs by chance.
OVERLAP_WORDS = 13


def describe_type(name: str) -> str:
    """Rewrites a data set's type name as words: "organization-sportsteam" as "sportsteam organization"."""
    coarse, _, fine = name.partition("-")
    if fine and " " not in name:
        return coarse if fine == "other" else f"{fine.replace('/', ' or ')} {coarse}".lower()
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()


def convert_row(source: str, row: dict[str, Any]) -> Example:
    """Converts one row of a data set."""
    if "events" in row:
        events = [(index, score) for index, score in row["events"] if abs(score) > 1]
        moods = [(index, Mood.ASSERTED if score > 0 else Mood.UNCERTAIN) for index, score in events]
        return Example(source, row["tokens"], [Mention(i, i + 1, is_gold=False, mood=mood) for i, mood in moods])
    mentions = [
        Mention(start, end, [f"{source}:{describe_type(name)}"] if name else [])
        for start, end, name in row["mentions"]
        if source in RELATION_GROUPS or name not in SKIPPED_TYPES
    ]
    example = Example(source, row["tokens"], mentions)
    if group := RELATION_GROUPS.get(source):
        for target, key in ((1, "relations"), (0, "rejected")):
            for subject, value, name in row.get(key, []):
                example.relations.append(Relation(subject, value, f"{group}:{name}", target))
                if name in SYMMETRIC_RELATIONS:
                    example.relations.append(Relation(value, subject, f"{group}:{name}", target))
    return example


def read_data_set(path: Path, tree_directory: Path) -> Iterator[Example]:
    """Yields a data set's examples, with what their trees add."""
    name = path.name.removesuffix(".jsonl.gz")
    tree_path = tree_directory / f"{name}.jsonl"
    trees = tree_path.read_text(encoding="utf-8").splitlines() if tree_path.exists() else []
    with gzip.open(path, "rt", encoding="utf-8") as rows:
        for line, tree_line in zip(rows, chain(trees, repeat("")), strict=False):
            example = convert_row(re.sub(r"-\d$", "", name), json.loads(line))
            if tree_line and all(word.strip() for word in example.words):
                tree = syntax.Tree(example.words, json.loads(tree_line))
                syntax.add_candidates(example, tree)
                syntax.expand_lists(example, tree)
                syntax.add_open_relations(example, tree)
                syntax.mark_verbs(example, tree)
            yield split_tokens(example)


def list_word_runs(text: str) -> set[int]:
    """Returns the hashes of all runs of OVERLAP_WORDS words."""
    words = re.findall(r"[^\W_]+", text.lower())
    return {hash(tuple(words[start : start + OVERLAP_WORDS])) for start in range(len(words) - OVERLAP_WORDS + 1)}


def read_excluded_runs(directory: Path) -> set[int]:
    """Returns the word runs of every evaluation document under directory."""
    runs: set[int] = set()
    for path in directory.rglob("*.jsonl.gz"):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for line in file:
                runs |= list_word_runs(json.loads(line)["text"])
    return runs


def main() -> None:
    """Writes OUTPUT/examples.jsonl.xz and copies the two tables that training reads."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("tree_directory", type=Path)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--exclude", type=Path, required=True, help="directory of evaluation documents")
    args = parser.parse_args()
    training = args.data_directory / "training"
    paths = [path for path in sorted(training.glob("*.jsonl.gz")) if not path.name.startswith("megaveridicality")]
    excluded = read_excluded_runs(args.exclude)
    examples = [
        example
        for example in chain(
            wikipedia.build_examples(args.data_directory / "text"),
            *(read_data_set(path, args.tree_directory) for path in paths),
        )
        if 0 < len(example.words) <= MAX_WORDS
        and example.mentions
        and all(mention.start < mention.end for mention in example.mentions)
        and excluded.isdisjoint(list_word_runs(" ".join(example.words)))
    ]
    counts = Counter(relation.label for example in examples for relation in example.relations)
    for example in examples:
        example.relations = [
            relation
            for relation in example.relations
            if not relation.label.startswith(OPEN_GROUP) or counts[relation.label] >= MIN_OPEN_LABEL_COUNT
        ]
    args.output_directory.mkdir(parents=True, exist_ok=True)
    write_examples(args.output_directory / "examples.jsonl.xz", examples)
    for name in ("relations.tsv", "megaveridicality.jsonl.gz"):
        shutil.copyfile(training / name, args.output_directory / name)
    print(Counter(example.source for example in examples))


if __name__ == "__main__":
    main()
