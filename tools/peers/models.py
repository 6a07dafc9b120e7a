"""Exports Hugging Face models to ONNX, caches the exports, and opens them on one thread."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import onnxruntime
from huggingface_hub import hf_hub_download

MODEL_FILES = ("config.json", "vocab.txt", "model.safetensors")


def locate_model(name: str, revision: str | None = None) -> Path:
    """Returns name if it is a directory, and otherwise the downloaded snapshot of that repository."""
    if Path(name).is_dir():
        return Path(name)
    paths = [Path(hf_hub_download(name, file_name, revision=revision)) for file_name in MODEL_FILES]
    return paths[0].parent


def open_session(model_directory: Path, *, is_tagger: bool = False, is_int8: bool = False) -> onnxruntime.InferenceSession:
    """Opens the model with all graph optimizations. Its output is the logits of a tagger, or else the last hidden state."""
    with (model_directory / "model.safetensors").open("rb") as weights:
        digest = hashlib.file_digest(weights, "sha256").hexdigest()
    cache_directory = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nell-lab" / "onnx" / digest
    path = cache_directory / ("tagger.onnx" if is_tagger else "encoder.onnx")
    build_if_missing(path, partial(export_model, model_directory, is_tagger))
    if is_int8:
        float_path, path = path, path.with_suffix(".int8.onnx")
        build_if_missing(path, partial(quantize_model, float_path))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def build_if_missing(path: Path, build: Callable[[Path], None]) -> None:
    """Creates path atomically. Standard output is reserved for results, so build's output goes to standard error."""
    if path.exists():
        return
    print(f"Building {path}", file=sys.stderr)
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as directory, redirect_stdout(sys.stderr):
        temporary_path = Path(directory) / path.name
        build(temporary_path)
        temporary_path.replace(path)


def export_model(model_directory: Path, is_tagger: bool, output_path: Path) -> None:
    """Exports with dynamic batch size and length, and checks the export against PyTorch at another shape."""
    # Imported here because they take seconds to load, and a cached export needs neither.
    import torch
    from transformers import AutoModel, AutoModelForTokenClassification

    loader = AutoModelForTokenClassification if is_tagger else AutoModel
    model = loader.from_pretrained(model_directory, attn_implementation="eager", dtype=torch.float32).eval()

    def create_inputs(batch_size: int, length: int) -> dict[str, torch.Tensor]:
        input_ids = torch.arange(batch_size * length).reshape(batch_size, length) % model.config.vocab_size
        attention_mask = torch.ones_like(input_ids)
        attention_mask[0, -2:] = 0
        return {"input_ids": input_ids, "attention_mask": attention_mask}

    inputs = create_inputs(2, 9)
    shapes = {name: {0: "batch", 1: "length"} for name in inputs}
    torch.onnx.export(model, (), output_path, kwargs=inputs, dynamic_shapes=shapes, external_data=False, verbose=False)

    inputs = create_inputs(3, 14)
    session = onnxruntime.InferenceSession(output_path, providers=["CPUExecutionProvider"])
    actual = session.run(None, {name: tensor.numpy() for name, tensor in inputs.items()})[0]
    with torch.no_grad():
        torch.testing.assert_close(torch.from_numpy(actual), model(**inputs)[0], atol=1e-3, rtol=1e-3)


def quantize_model(float_path: Path, output_path: Path) -> None:
    """Quantizes the weight matrices to int8; activations are quantized at run time."""
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    model = onnx.load(float_path)
    # The quantizer transposes some weights, which contradicts the exporter's recorded shapes.
    del model.graph.value_info[:]
    quantize_dynamic(model, output_path, op_types_to_quantize=["MatMul"])
