"""Compares frozen pretrained encoders by few-shot F1 and CPU time: python -m reader.compare TRAINING MODEL..."""

import argparse
import gzip
import json
import random
import time
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

LABEL_COUNT, ROWS_PER_LABEL, SUPPORT_SIZE, EPISODE_COUNT = 30, 20, 5, 20
TASKS = {"few-nerd-2": "mentions", "medmentions": "mentions", "fewrel": "relations"}

type Item = tuple[list[str], list[list[int]]]


def sample_items(path: Path, key: str) -> list[Item]:
    """Returns ROWS_PER_LABEL sentences with their spans for each of LABEL_COUNT labels, label by label."""
    by_label: dict[str, list[Item]] = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for row in map(json.loads, file):
            for first, second, label in row[key][:1]:
                spans = [[first, second]] if key == "mentions" else [row["mentions"][k][:2] for k in (first, second)]
                if all(word.isascii() and word.strip() for word in row["tokens"]):
                    by_label[label].append((row["tokens"], spans))
    generator = random.Random(1)
    labels = generator.sample(sorted(k for k, v in by_label.items() if len(v) >= ROWS_PER_LABEL), LABEL_COUNT)
    return [item for label in labels for item in generator.sample(by_label[label], ROWS_PER_LABEL)]


def embed_items(model_path: Path, items: list[Item]) -> tuple[Tensor, float]:
    """Returns the mean token vector of each item's spans, and the CPU seconds of the forward passes."""
    tokenizer, model = AutoTokenizer.from_pretrained(model_path), AutoModel.from_pretrained(model_path)
    order = sorted(range(len(items)), key=lambda index: len(items[index][0]))
    vectors, seconds = {}, 0.0
    for start in range(0, len(order), 16):
        indexes = order[start : start + 16]
        inputs = tokenizer([items[k][0] for k in indexes], is_split_into_words=True, padding=True, return_tensors="pt")
        seconds -= time.process_time()
        with torch.inference_mode():
            hidden = model(inputs["input_ids"], inputs["attention_mask"]).last_hidden_state
        seconds += time.process_time()
        for row, index in enumerate(indexes):
            words = torch.tensor([-1 if word is None else word for word in inputs.word_ids(row)])
            vectors[index] = torch.cat([hidden[row, (words >= a) & (words < b)].mean(0) for a, b in items[index][1]])
    return torch.stack([vectors[index] for index in range(len(items))]), seconds


def compute_few_shot_f1(vectors: Tensor) -> float:
    """Returns the micro F1 of nearest-prototype classification."""
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0)).view(LABEL_COUNT, ROWS_PER_LABEL, -1)
    total = 0.0
    for _ in range(EPISODE_COUNT):
        support, queries = vectors[:, torch.randperm(ROWS_PER_LABEL)].tensor_split([SUPPORT_SIZE], 1)
        predicted = (queries @ torch.nn.functional.normalize(support.sum(1)).T).argmax(2)
        total += (predicted == torch.arange(LABEL_COUNT)[:, None]).float().mean().item()
    return total / EPISODE_COUNT


def main() -> None:
    """Prints one line for each model."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training_directory", type=Path)
    parser.add_argument("models", type=Path, nargs="+")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)
    tasks = {name: sample_items(args.training_directory / f"{name}.jsonl.gz", key) for name, key in TASKS.items()}
    for model_path in args.models:
        results = {name: embed_items(model_path, items) for name, items in tasks.items()}
        scores = " ".join(f"{name}={compute_few_shot_f1(vectors):.3f}" for name, (vectors, _) in results.items())
        print(model_path.name, scores, f"cpu_seconds={sum(s for _, s in results.values()):.1f}", flush=True)


if __name__ == "__main__":
    main()
