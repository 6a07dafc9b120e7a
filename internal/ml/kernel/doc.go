// Package kernel provides the single-threaded numeric kernels of neural network
// inference: [Linear] layers, [SelfAttention], activations and vector operations.
//
// The kernels are written in assembly for amd64 (AVX2 and FMA, detected at run
// time) and arm64 (NEON), with a portable fallback. The purego build tag selects
// the fallback everywhere. gonum is not used because its float32 kernels are
// limited to SSE on amd64 and are scalar on arm64.
//
// Results are deterministic on one machine, and a row's result never depends on
// the other rows of a call. They differ between the three implementations, by
// float32 rounding and by the quantization that [Linear] describes.
package kernel
