//go:build (amd64 || arm64) && !purego

package kernel

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// useAssembly reports whether the CPU can run the assembly kernels. NEON is
// mandatory on arm64. Only tests assign it.
var useAssembly = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasFMA

// The kernels do not check bounds. count must be a positive multiple of blockSize.

//go:noescape
func dotAssembly(a, b *float32, count int) float32

//go:noescape
func addScaledAssembly(y, x *float32, count int, alpha float32)

//go:noescape
func sumAssembly(x *float32, count int) float32

//go:noescape
func maximumAssembly(x *float32, count int) float32

// affineAssembly computes x = x*scale + offset.
//
//go:noescape
func affineAssembly(x *float32, count int, scale, offset float32)

// normalizeAssembly computes x = x*scale*gain + bias.
//
//go:noescape
func normalizeAssembly(x, gain, bias *float32, count int, scale float32)

//go:noescape
func geluAssembly(x *float32, count int, constants *[7]float32)

// exponentiateAssembly computes x = exp(x - maximum) and returns the sum of the results.
//
//go:noescape
func exponentiateAssembly(x *float32, count int, constants *[8]float32, maximum float32) float32

//go:noescape
func columnSoftmaxAssembly(x *float32, rowCount int, constants *[8]float32)

// multiplyPanelAssembly requires product.columnCount to equal panelWidth.
//
//go:noescape
func multiplyPanelAssembly(product *panelProduct)

// transposeAssembly writes count elements of transposeHeight rows of source to
// adjacent columns of panel.
//
//go:noescape
func transposeAssembly(panel, source *float32, sourceStride, count int)
