"""Writes the trained weights in the layout that internal/extract/encoder reads."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from reader.batches import Corpus
from reader.examples import OPEN_GROUP
from reader.losses import Objective
from reader.model import AdaptedEncoder, CompactEncoder

# A label with fewer stored vectors has too noisy a prototype to serve as a background class.
MIN_BACKGROUND_VECTORS = 5


def write_tensors(path: Path, tensors: dict[str, Tensor]) -> None:
    """Stores large matrices as int8 with a "NAME.scale" for each row, and the rest as float32."""
    stored = {}
    for name, tensor in tensors.items():
        values = tensor.detach().float().cpu().contiguous()
        if values.dim() == 2 and values.numel() > 10_000:
            scales = values.abs().amax(1).clamp(min=1e-12) / 127
            stored[name], stored[f"{name}.scale"] = (values / scales[:, None]).round().to(torch.int8), scales
        else:
            stored[name] = values.clone()
    save_file(stored, path)


def unstack_layers(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Gives each layer's tensors their names in Hugging Face's BertModel."""
    named = {name: tensor for name, tensor in tensors.items() if name.startswith("embeddings")}
    for name in tensors.keys() - named.keys():
        named |= {f"encoder.layer.{layer}.{name}": tensors[name][layer] for layer in range(len(tensors[name]))}
    return named


def export_encoder(path: Path, encoder: AdaptedEncoder | CompactEncoder) -> None:
    """Writes an encoder's own weights. No pretrained weight is among them."""
    stacked = encoder.adapters if isinstance(encoder, AdaptedEncoder) else encoder.layers
    tensors = {name: tensor for name, tensor in encoder.state_dict().items() if ".values." not in name}
    write_tensors(path, tensors | unstack_layers(stacked.to_dict()))


def export_heads(directory: Path, objective: Objective, corpus: Corpus) -> None:
    """Writes the heads, and the prototypes of the training labels as background classes."""
    tensors, names = dict(objective.heads.state_dict()), []
    for kind, labels, bank in (
        ("type", corpus.types, objective.type_bank),
        ("relation", corpus.relations, objective.relation_bank),
    ):
        counts = (bank.steps > 0).sum(1).tolist()
        kept = [
            index
            for index, name in enumerate(labels.names)
            if counts[index] >= MIN_BACKGROUND_VECTORS and not name.startswith(OPEN_GROUP)
        ]
        tensors[f"background.{kind}"] = functional.normalize(bank.vectors[kept].sum(1))
        names += [f"{kind}\t{labels.names[index]}\n" for index in kept]
    write_tensors(directory / "heads.safetensors", tensors)
    (directory / "background.tsv").write_text("".join(names), encoding="utf-8")


def read_tensors(path: Path) -> dict[str, Tensor]:
    """Reads what write_tensors wrote."""
    stored = load_file(path)
    return {
        name: tensor * stored[f"{name}.scale"][:, None] if f"{name}.scale" in stored else tensor
        for name, tensor in stored.items()
        if not name.endswith(".scale")
    }


def import_encoder(path: Path, encoder: AdaptedEncoder | CompactEncoder) -> None:
    """Loads what export_encoder wrote."""
    tensors = read_tensors(path)
    encoder.load_state_dict(tensors, strict=False)
    stacked = encoder.adapters if isinstance(encoder, AdaptedEncoder) else encoder.layers
    with torch.no_grad():
        for name, parameter in unstack_layers(stacked.to_dict()).items():
            parameter.copy_(tensors[name])


def import_model(directory: Path, encoder: AdaptedEncoder, objective: Objective) -> None:
    """Loads exported adapters and heads, to train them further."""
    import_encoder(directory / "adapters.safetensors", encoder)
    objective.heads.load_state_dict(read_tensors(directory / "heads.safetensors"), strict=False)
