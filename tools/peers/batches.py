"""Tokenizes sentences, batches them by length, and runs the batches."""

import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import BertWordPieceTokenizer

type TokenIDs = list[int]
type Batch = list[TokenIDs]

MAX_SEQUENCE_LENGTH = 512
# Of 128, 256, 512 and 1,024, this is the fastest for MiniLM-L6, and ties with 512 for BERT-base.
BATCH_TOKEN_LIMIT = 256


def tokenize_sentences(model_directory: Path, sentences: list[str], *, is_uncased: bool) -> list[TokenIDs]:
    """Returns sequences with [CLS] and [SEP]. A sentence over MAX_SEQUENCE_LENGTH tokens becomes several."""
    tokenizer = BertWordPieceTokenizer(str(model_directory / "vocab.txt"), lowercase=is_uncased)
    window_length = MAX_SEQUENCE_LENGTH - 2
    sequences = []
    for sentence in sentences:
        first, *pieces, last = tokenizer.encode(sentence).ids
        sequences += [[first, *pieces[start : start + window_length], last] for start in range(0, len(pieces), window_length)]
    return sequences


def create_batches(sequences: list[TokenIDs]) -> list[Batch]:
    """Sorts by length, so that padding is negligible, and fills each batch up to BATCH_TOKEN_LIMIT padded tokens."""
    batches: list[Batch] = []
    for sequence in sorted(sequences, key=len):
        if not batches or (len(batches[-1]) + 1) * len(sequence) > BATCH_TOKEN_LIMIT:
            batches.append([])
        batches[-1].append(sequence)
    return batches


def count_tokens(batches: Iterable[Batch]) -> int:
    """Counts special tokens but not padding."""
    return sum(len(sequence) for batch in batches for sequence in batch)


def time_batches(session: onnxruntime.InferenceSession, batches: list[Batch]) -> float:
    """Returns the CPU seconds to pad and run the batches, after an untimed run of the first."""
    run_batch(session, batches[0])
    start = time.process_time()
    for batch in batches:
        run_batch(session, batch)
    return time.process_time() - start


def run_batch(session: onnxruntime.InferenceSession, batch: Batch) -> None:
    input_ids = np.zeros((len(batch), max(map(len, batch))), dtype=np.int64)
    attention_mask = np.zeros_like(input_ids)
    for index, sequence in enumerate(batch):
        input_ids[index, : len(sequence)] = sequence
        attention_mask[index, : len(sequence)] = 1
    session.run(None, {"input_ids": input_ids, "attention_mask": attention_mask})
