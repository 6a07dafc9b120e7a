//go:build !(amd64 || arm64) || purego

package kernel

// useAssembly is false, so the functions below are unreachable.
var useAssembly = false

const noAssembly = "kernel: this build has no assembly kernels"

func dotAssembly(_, _ *float32, _ int) float32                         { panic(noAssembly) }
func addScaledAssembly(_, _ *float32, _ int, _ float32)                { panic(noAssembly) }
func sumAssembly(*float32, int) float32                                { panic(noAssembly) }
func maximumAssembly(*float32, int) float32                            { panic(noAssembly) }
func affineAssembly(_ *float32, _ int, _, _ float32)                   { panic(noAssembly) }
func normalizeAssembly(_, _, _ *float32, _ int, _ float32)             { panic(noAssembly) }
func geluAssembly(*float32, int, *[7]float32)                          { panic(noAssembly) }
func exponentiateAssembly(*float32, int, *[8]float32, float32) float32 { panic(noAssembly) }
func columnSoftmaxAssembly(*float32, int, *[8]float32)                 { panic(noAssembly) }
func multiplyPanelAssembly(*panelProduct)                              { panic(noAssembly) }
func transposeAssembly(_, _ *float32, _, _ int)                        { panic(noAssembly) }
