//go:build !amd64 || purego

package kernel

// hasQuantizedKernels is false, so the functions below are unreachable.
const hasQuantizedKernels = false

const noQuantizedKernels = "kernel: this build has no quantized kernels"

func quantizeAssembly(*int16, *float32, int, float32) { panic(noQuantizedKernels) }
func multiplyQuantizedAssembly(*quantizedProduct)     { panic(noQuantizedKernels) }
