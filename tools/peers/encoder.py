"""Times a BERT-style encoder under ONNX Runtime on one thread, in fp32 and with dynamic int8 quantization.

Reads a JSON list of sentences from standard input and prints a JSON object. Tokenization is not counted.
"""

import argparse
import json
import sys

import onnxruntime

from peers.batches import count_tokens, create_batches, time_batches, tokenize_sentences
from peers.models import locate_model, open_session


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a hub repository, or a directory with config.json, vocab.txt and model.safetensors")
    parser.add_argument("--cased", action="store_true", help="do not lowercase the text")
    arguments = parser.parse_args()
    sentences: list[str] = json.load(sys.stdin)
    model_directory = locate_model(arguments.model)
    batches = create_batches(tokenize_sentences(model_directory, sentences, is_uncased=not arguments.cased))
    if not batches:
        parser.error("the sentences contain no tokens")

    token_count = count_tokens(batches)
    result = {"model_directory": str(model_directory.resolve()), "version": onnxruntime.__version__, "token_count": token_count}
    for precision in ("fp32", "int8"):
        session = open_session(model_directory, is_int8=precision == "int8")
        result[f"{precision}_tokens_per_cpu_second"] = token_count / time_batches(session, batches)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
