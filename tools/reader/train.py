"""Trains the adapters and heads, then the compact encoder: python -m reader.train EXAMPLES MODEL OUTPUT"""

import argparse
import gc
import random
from collections import deque
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.utils.data import DataLoader

from reader.batches import Batch, BatchBuilder, BatchStream, Corpus
from reader.distill import train_student
from reader.export import export_encoder, export_heads, import_model
from reader.losses import Objective
from reader.model import AdaptedEncoder, Heads
from reader.optimize import DEVICE, format_held_out_losses, optimize


def parse_arguments() -> argparse.Namespace:
    """Parses the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("example_directory", type=Path)
    parser.add_argument("model_directory", type=Path, help="model.safetensors and vocab.txt of an uncased BERT")
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--resume", type=Path, help="start from the adapters and heads in this directory")
    parser.add_argument("--layers", type=int, default=12, help="how many of the model's first layers to use")
    parser.add_argument("--dropout", type=float, default=0.1)
    parser.add_argument("--seconds", type=float, default=360)
    parser.add_argument("--compact-seconds", type=float, default=180)
    parser.add_argument("--imitated-batches", type=int, default=2000)
    parser.add_argument("--batch-size", type=int, default=384)
    parser.add_argument("--workers", type=int, default=12)
    parser.add_argument("--stride", type=int, default=1, help="use every Nth example, for a quick trial")
    return parser.parse_args()


def main() -> None:
    """Writes adapters.safetensors, heads.safetensors, background.tsv and compact.safetensors."""
    args = parse_arguments()
    torch.manual_seed(1)
    torch.backends.cuda.matmul.allow_tf32 = True
    # cuDNN compiles a new attention plan for every batch shape.
    torch.backends.cuda.enable_cudnn_sdp(False)
    args.output_directory.mkdir(parents=True, exist_ok=True)
    gc.disable()
    corpus = Corpus(args.example_directory, args.model_directory / "vocab.txt", args.stride)
    generator = random.Random(1)
    held_out = [
        BatchBuilder(corpus, generator).build(corpus.sample_examples(args.batch_size, generator, held_out=True)) for _ in range(4)
    ]
    gc.freeze()
    gc.enable()
    stream = BatchStream(corpus, args.batch_size)
    loader = DataLoader(stream, None, num_workers=args.workers, multiprocessing_context="fork", pin_memory=DEVICE.type == "cuda")
    batches = iter(loader)

    pretrained = load_file(args.model_directory / "model.safetensors", str(DEVICE))
    teacher = AdaptedEncoder(pretrained, args.layers, args.dropout).to(DEVICE)
    objective = Objective(Heads(), len(corpus.types.names), len(corpus.relations.names)).to(DEVICE)

    if args.resume:
        import_model(args.resume, teacher, objective)
    # The teacher's last batches, with its word vectors, are what the student imitates.
    recent: deque[Batch] = deque(maxlen=args.imitated_batches)

    def compute_teacher_losses(batch: Batch) -> dict[str, Tensor]:
        words = teacher(batch)
        if teacher.training:
            recent.append(batch | {"teacher_words": words.detach().half()})
        losses: dict[str, Tensor] = objective(words, batch)
        return losses

    trained = nn.ModuleList([teacher, objective])

    def save_teacher() -> str:
        export_encoder(args.output_directory / "adapters.safetensors", teacher)
        export_heads(args.output_directory, objective, corpus)
        return format_held_out_losses(trained, compute_teacher_losses, held_out)

    optimize(
        [(list(teacher.parameters()), 1e-3), (list(objective.parameters()), 1.5e-3)],
        compute_teacher_losses,
        batches,
        args.seconds,
        save_teacher,
    )
    if args.compact_seconds > 0:
        trained.eval().requires_grad_(False)
        student = train_student(teacher, objective, corpus, list(recent), args.compact_seconds)
        export_encoder(args.output_directory / "compact.safetensors", student)


if __name__ == "__main__":
    main()
