//go:build !purego

package kernel

const hasQuantizedKernels = true

// quantizeAssembly rounds source*factor to int16. count must be a positive multiple of blockSize.
//
//go:noescape
func quantizeAssembly(destination *int16, source *float32, count int, factor float32)

//go:noescape
func multiplyQuantizedAssembly(product *quantizedProduct)
