"""The ONNX Runtime side of `nell-lab bench recall` and `nell-lab bench encoder`."""
