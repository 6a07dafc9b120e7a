"""spaCy's side of `nell-lab bench parse`: tag and parse a JSON list of texts, and print the CPU seconds that took."""

import json
import sys
import time

import spacy


def main() -> None:
    texts: list[str] = json.load(sys.stdin)
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "senter"])
    start = time.process_time()
    # Smaller batches than the default keep spaCy's arrays in the cache.
    for _ in nlp.pipe(texts, batch_size=32):
        pass
    print(time.process_time() - start)


main()
