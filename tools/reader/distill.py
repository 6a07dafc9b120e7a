"""Trains the compact encoder to imitate the adapted one's word vectors, under the same frozen heads."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import batched, count

import torch
from torch import Tensor
from torch.nn import functional

from reader.batches import Batch, Corpus, pack_sequences
from reader.examples import parse_example
from reader.features import hash_features
from reader.losses import Objective
from reader.model import WORD_SIZE, AdaptedEncoder, CompactEncoder
from reader.optimize import DEVICE, enable_mixed_precision, format_held_out_losses, optimize

VOCABULARY_SIZE = 45_000
TABLE_STEPS = 60
IMITATION_WEIGHT = 12
HELD_OUT_BATCHES = 4
TASK_EVERY = 3


def list_vocabulary(corpus: Corpus) -> list[str]:
    """Returns the commonest words, each in its commonest letter case."""
    counts = Counter(word for lines in corpus.lines.values() for line in lines for word in parse_example(line).words)
    spellings: dict[str, str] = {}
    for word, _ in counts.most_common():
        spellings.setdefault(word.lower(), word)
    return list(spellings.values())[:VOCABULARY_SIZE]


def embed_vocabulary(teacher: AdaptedEncoder, corpus: Corpus, words: list[str]) -> Tensor:
    """Returns the teacher's vector of each word alone."""
    vectors = []
    for chunk in batched(words, 500, strict=False):
        arrays = pack_sequences(corpus.tokenizer, [[word] for word in chunk])
        with enable_mixed_precision():
            vectors.append(teacher({name: torch.from_numpy(array).to(DEVICE) for name, array in arrays.items()}))
    return torch.cat(vectors)


def initialize_student(words: list[str], vectors: Tensor) -> CompactEncoder:
    """Returns an encoder whose input layer gives each word the principal components of its vector."""
    student = CompactEncoder().to(DEVICE)
    centered = vectors - vectors.mean(0)
    components = torch.linalg.svd(centered, full_matrices=False).Vh[: student.EMBEDDING_SIZE]
    rows = torch.tensor([hash_features(word) for word in words], device=DEVICE)
    # Hash collisions are settled in favour of common words.
    weights = (torch.arange(len(words), device=DEVICE)[:, None] + 1000.0) ** -0.5
    targets, optimizer = centered @ components.T, torch.optim.AdamW([student.table], lr=0.04, weight_decay=0.3)
    for _ in range(TABLE_STEPS):
        optimizer.zero_grad()
        torch.autograd.backward((weights * (functional.embedding_bag(rows, student.table, mode="sum") - targets) ** 2).sum())
        optimizer.step()
    with torch.no_grad():
        student.expansion.weight.copy_(components.T)
        student.projection.weight.copy_(torch.eye(WORD_SIZE))
        student.positions.mul_(4)
        student.shapes.mul_(6)
    return student


def repeat_batches(batches: list[Batch]) -> Iterator[Batch]:
    """Yields the batches for ever, shuffled in each epoch."""
    generator = random.Random(1)
    while True:
        yield from generator.sample(batches, len(batches))


def train_student(
    teacher: AdaptedEncoder, objective: Objective, corpus: Corpus, batches: list[Batch], seconds: float
) -> CompactEncoder:
    """Trains on batches that have the teacher's vectors under "teacher_words"."""
    words = list_vocabulary(corpus)
    student = initialize_student(words, embed_vocabulary(teacher, corpus, words))
    steps = count()

    def compute_student_losses(batch: Batch) -> dict[str, Tensor]:
        vectors = student(batch)
        # The heads cost more than the student, so most steps only imitate.
        losses: dict[str, Tensor] = objective(vectors, batch) if next(steps) % TASK_EVERY == 0 or not student.training else {}
        return losses | {"imitation": IMITATION_WEIGHT * functional.mse_loss(vectors, batch["teacher_words"].float())}

    dense = [parameter for parameter in student.parameters() if parameter is not student.table]
    optimize(
        [([student.table], 1e-2), (dense, 2e-3)],
        compute_student_losses,
        repeat_batches(batches[:-HELD_OUT_BATCHES]),
        seconds,
        lambda: format_held_out_losses(student, compute_student_losses, batches[-HELD_OUT_BATCHES:]),
    )
    return student
