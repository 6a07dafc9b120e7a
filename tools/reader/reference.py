"""Records what PyTorch computes for one sentence, for the Go tests: python -m reader.reference WEIGHTS MODEL OUTPUT"""

import argparse
import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch.nn import functional

from reader.batches import Tokenizer, pack_sequences
from reader.examples import split_words
from reader.export import import_encoder, read_tensors
from reader.model import RELATION_SIZE, TYPE_SIZE, AdaptedEncoder, CompactEncoder, Heads

SENTENCE = "In 1987, the Zürich-based firm ACME-2 didn't acquire McIntyre Hydroponics, its oldest supplier."
MENTIONS = [(4, 5), (8, 11), (15, 17)]
PAIRS = [(1, 2), (2, 1), (0, 2)]


def record_outputs(encoder: AdaptedEncoder | CompactEncoder, heads: Heads, tokenizer: Tokenizer) -> dict[str, list[float]]:
    """Returns the span scores and vectors of MENTIONS, the vectors of PAIRS, and the sentence as a label."""
    words = split_words(SENTENCE)
    batch = {name: torch.from_numpy(array) for name, array in pack_sequences(tokenizer, [words]).items()}
    batch |= {
        "mentions": torch.tensor(MENTIONS),
        "pairs": torch.tensor([(*pair, 0) for pair in PAIRS]),
        "sentences": torch.tensor([(0, len(words))]),
        "sentence_layout": torch.zeros(len(words), 1, 0),
    }
    vectors = (encoder.eval()(batch) * 32).round() / 32
    starts, ends = batch["mentions"].unbind(1)
    states = heads.embed_mentions(vectors, starts, ends)
    pairs = heads.embed_pairs(vectors, states, batch)
    outputs = {
        "spans": heads.score_spans(vectors)[starts, ends - starts - 1].sigmoid(),
        "types": functional.normalize(heads.mention_output(states)[:, :TYPE_SIZE]),
        "relations": functional.normalize(pairs[:, :RELATION_SIZE]),
        "moods": pairs[:, RELATION_SIZE:].sigmoid(),
        "label": torch.cat(heads.embed_labels(vectors, batch["words"][:, 2], 1), 1),
    }
    return {name: [round(value, 3) for value in tensor.flatten().tolist()] for name, tensor in outputs.items()}


def main() -> None:
    """Writes the outputs of both encoders as JSON."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weight_directory", type=Path)
    parser.add_argument("model_directory", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    heads, tokenizer = Heads(), Tokenizer(args.model_directory / "vocab.txt")
    heads.load_state_dict(read_tensors(args.weight_directory / "heads.safetensors"), strict=False)
    layer_count = sum(
        name.endswith("intermediate.dense.bias.delta") for name in load_file(args.weight_directory / "adapters.safetensors")
    )
    encoders: dict[str, AdaptedEncoder | CompactEncoder] = {
        "adapters": AdaptedEncoder(load_file(args.model_directory / "model.safetensors"), layer_count, 0),
        "compact": CompactEncoder(),
    }
    outputs = {}
    for name, encoder in encoders.items():
        import_encoder(args.weight_directory / f"{name}.safetensors", encoder)
        outputs[name] = record_outputs(encoder, heads, tokenizer)
    reference = {"sentence": SENTENCE, "mentions": MENTIONS, "pairs": PAIRS, "outputs": outputs}
    args.output.write_text(json.dumps(reference, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
