"""Parses training sentences with spaCy, and caches the trees: python -m reader.parse TRAINING CACHE NAME..."""

import argparse
import gzip
import json
from itertools import islice
from pathlib import Path

import spacy
from spacy.tokens import Doc

# The first rows of a larger file give enough open relations.
MAX_PARSED_ROWS = {"few-nerd-1": 60_000, "medmentions": 30_000}


def main() -> None:
    """Writes CACHE/NAME.jsonl, with one tree for each row of TRAINING/NAME.jsonl.gz."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training_directory", type=Path)
    parser.add_argument("cache_directory", type=Path)
    parser.add_argument("names", nargs="+")
    args = parser.parse_args()
    pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
    args.cache_directory.mkdir(parents=True, exist_ok=True)
    for name in args.names:
        with (
            gzip.open(args.training_directory / f"{name}.jsonl.gz", "rt", encoding="utf-8") as rows,
            (args.cache_directory / f"{name}.jsonl").open("w", encoding="utf-8") as output,
        ):
            documents = (
                Doc(pipeline.vocab, words=[token or "_" for token in json.loads(row)["tokens"]])
                for row in islice(rows, MAX_PARSED_ROWS.get(name))
            )
            for document in pipeline.pipe(documents, batch_size=128):
                tree = [[token.head.i, token.dep_, token.tag_, token.lemma_.lower()] for token in document]
                output.write(json.dumps(tree) + "\n")


if __name__ == "__main__":
    main()
