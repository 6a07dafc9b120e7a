"""Estimates the CPU time that dslim/bert-base-NER needs to tag a text under ONNX Runtime, in fp32 on one thread.

Reads a JSON list of sentences from standard input and prints a JSON object. All sentences are tokenized and
batched. A seeded random sample of the batches is run, and its time is scaled by token count. Loading the
model is not counted.
"""

import argparse
import json
import random
import sys
import time

from peers.batches import Batch, count_tokens, create_batches, time_batches, tokenize_sentences
from peers.models import locate_model, open_session

REPOSITORY = "dslim/bert-base-NER"
REVISION = "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"


def sample_batches(batches: list[Batch], minimum_token_count: int, seed: int) -> list[Batch]:
    """Draws without replacement until the sample has minimum_token_count tokens or holds every batch."""
    sample, token_count = [], 0
    for batch in random.Random(seed).sample(batches, len(batches)):
        sample.append(batch)
        token_count += count_tokens([batch])
        if token_count >= minimum_token_count:
            break
    return sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample-tokens", type=int, default=10_000, help="how many tokens to run the model on")
    parser.add_argument("--seed", type=int, default=1, help="seed of the sample")
    arguments = parser.parse_args()
    sentences: list[str] = json.load(sys.stdin)
    model_directory = locate_model(REPOSITORY, REVISION)

    start = time.process_time()
    batches = create_batches(tokenize_sentences(model_directory, sentences, is_uncased=False))
    tokenization_seconds = time.process_time() - start
    if not batches:
        parser.error("the sentences contain no tokens")

    sample = sample_batches(batches, arguments.sample_tokens, arguments.seed)
    sample_seconds = time_batches(open_session(model_directory, is_tagger=True), sample)
    token_count, sample_token_count = count_tokens(batches), count_tokens(sample)
    cpu_seconds = tokenization_seconds + sample_seconds * token_count / sample_token_count
    print(json.dumps({"cpu_seconds": cpu_seconds, "token_count": token_count, "sample_token_count": sample_token_count}))


if __name__ == "__main__":
    main()
