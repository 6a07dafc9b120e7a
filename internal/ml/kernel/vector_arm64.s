//go:build !purego

#include "textflag.h"

// NEXT_BLOCK jumps to label while elements remain in the count in R2.
#define NEXT_BLOCK(label) \
	SUBS $8, R2; \
	BNE  label

#define CLEAR(vector) VEOR vector.B16, vector.B16, vector.B16

// REDUCE_SUM adds the lanes of V0 and V1 into F0.
#define REDUCE_SUM \
	VFADD  V1.S4, V0.S4, V0.S4; \
	VFADDP V0.S4, V0.S4, V0.S4; \
	VFADDP V0.S4, V0.S4, V0.S4

// func dotAssembly(a, b *float32, count int) float32
TEXT ·dotAssembly(SB), NOSPLIT, $0-28
	MOVD a+0(FP), R0
	MOVD b+8(FP), R1
	MOVD count+16(FP), R2
	CLEAR(V0)
	CLEAR(V1)

loop:
	VLD1.P 32(R0), [V2.S4, V3.S4]
	VLD1.P 32(R1), [V4.S4, V5.S4]
	VFMLA  V2.S4, V4.S4, V0.S4
	VFMLA  V3.S4, V5.S4, V1.S4
	NEXT_BLOCK(loop)
	REDUCE_SUM
	FMOVS  F0, ret+24(FP)
	RET

// func addScaledAssembly(y, x *float32, count int, alpha float32)
TEXT ·addScaledAssembly(SB), NOSPLIT, $0-28
	MOVD  y+0(FP), R0
	MOVD  x+8(FP), R1
	MOVD  count+16(FP), R2
	FMOVS alpha+24(FP), F4
	VDUP  V4.S[0], V4.S4

loop:
	VLD1   (R0), [V0.S4, V1.S4]
	VLD1.P 32(R1), [V2.S4, V3.S4]
	VFMLA  V2.S4, V4.S4, V0.S4
	VFMLA  V3.S4, V4.S4, V1.S4
	VST1.P [V0.S4, V1.S4], 32(R0)
	NEXT_BLOCK(loop)
	RET

// func sumAssembly(x *float32, count int) float32
TEXT ·sumAssembly(SB), NOSPLIT, $0-20
	MOVD x+0(FP), R0
	MOVD count+8(FP), R2
	CLEAR(V0)
	CLEAR(V1)

loop:
	VLD1.P 32(R0), [V2.S4, V3.S4]
	VFADD  V2.S4, V0.S4, V0.S4
	VFADD  V3.S4, V1.S4, V1.S4
	NEXT_BLOCK(loop)
	REDUCE_SUM
	FMOVS  F0, ret+16(FP)
	RET

// func maximumAssembly(x *float32, count int) float32
TEXT ·maximumAssembly(SB), NOSPLIT, $0-20
	MOVD x+0(FP), R0
	MOVD count+8(FP), R2
	VLD1 (R0), [V0.S4, V1.S4]

loop:
	VLD1.P 32(R0), [V2.S4, V3.S4]
	VFMAX  V2.S4, V0.S4, V0.S4
	VFMAX  V3.S4, V1.S4, V1.S4
	NEXT_BLOCK(loop)
	VFMAX  V1.S4, V0.S4, V0.S4
	VFMAXV V0.S4, V0
	FMOVS  F0, ret+16(FP)
	RET

// func affineAssembly(x *float32, count int, scale, offset float32)
TEXT ·affineAssembly(SB), NOSPLIT, $0-24
	MOVD  x+0(FP), R0
	MOVD  count+8(FP), R2
	FMOVS scale+16(FP), F4
	FMOVS offset+20(FP), F5
	VDUP  V4.S[0], V4.S4
	VDUP  V5.S[0], V5.S4

loop:
	VLD1   (R0), [V2.S4, V3.S4]
	VMOV   V5.B16, V0.B16
	VMOV   V5.B16, V1.B16
	VFMLA  V2.S4, V4.S4, V0.S4
	VFMLA  V3.S4, V4.S4, V1.S4
	VST1.P [V0.S4, V1.S4], 32(R0)
	NEXT_BLOCK(loop)
	RET

// func normalizeAssembly(x, gain, bias *float32, count int, scale float32)
TEXT ·normalizeAssembly(SB), NOSPLIT, $0-36
	MOVD  x+0(FP), R0
	MOVD  gain+8(FP), R1
	MOVD  bias+16(FP), R3
	MOVD  count+24(FP), R2
	FMOVS scale+32(FP), F6
	VDUP  V6.S[0], V6.S4

loop:
	VLD1   (R0), [V2.S4, V3.S4]
	VLD1.P 32(R1), [V4.S4, V5.S4]
	VLD1.P 32(R3), [V0.S4, V1.S4]
	VFMUL  V6.S4, V2.S4, V2.S4
	VFMUL  V6.S4, V3.S4, V3.S4
	VFMLA  V2.S4, V4.S4, V0.S4
	VFMLA  V3.S4, V5.S4, V1.S4
	VST1.P [V0.S4, V1.S4], 32(R0)
	NEXT_BLOCK(loop)
	RET

// EVALUATE_POLYNOMIAL evaluates at V16, by Horner's method, the polynomial with
// coefficients c5 to c0. It leaves the result in V18 and clobbers V19.
#define EVALUATE_POLYNOMIAL(c5, c4, c3, c2, c1, c0) \
	VMOV  c4.B16, V18.B16;        \
	VFMLA c5.S4, V16.S4, V18.S4;  \
	VMOV  c3.B16, V19.B16;        \
	VFMLA V18.S4, V16.S4, V19.S4; \
	VMOV  c2.B16, V18.B16;        \
	VFMLA V19.S4, V16.S4, V18.S4; \
	VMOV  c1.B16, V19.B16;        \
	VFMLA V18.S4, V16.S4, V19.S4; \
	VMOV  c0.B16, V18.B16;        \
	VFMLA V19.S4, V16.S4, V18.S4

// APPLY_GELU transforms x in place. It needs geluConstants in V24-V30 and zero in V31.
#define APPLY_GELU(x) \
	VFABS x.S4, V16.S4;                                \
	VFMIN V24.S4, V16.S4, V16.S4;                      \
	VFMAX V31.S4, x.S4, x.S4;                          \
	EVALUATE_POLYNOMIAL(V25, V26, V27, V28, V29, V30); \
	VFMUL V18.S4, V18.S4, V18.S4;                      \
	VFMUL V18.S4, V18.S4, V18.S4;                      \
	VFMUL V18.S4, V18.S4, V18.S4;                      \
	VFMLS V18.S4, V16.S4, x.S4

// func geluAssembly(x *float32, count int, constants *[7]float32)
TEXT ·geluAssembly(SB), NOSPLIT, $0-24
	MOVD    x+0(FP), R0
	MOVD    count+8(FP), R2
	MOVD    constants+16(FP), R1
	VLD4R.P 16(R1), [V24.S4, V25.S4, V26.S4, V27.S4]
	VLD3R   (R1), [V28.S4, V29.S4, V30.S4]
	CLEAR(V31)

loop:
	VLD1   (R0), [V0.S4, V1.S4]
	APPLY_GELU(V0)
	APPLY_GELU(V1)
	VST1.P [V0.S4, V1.S4], 32(R0)
	NEXT_BLOCK(loop)
	RET

// LOAD_EXPONENTIAL_CONSTANTS broadcasts the 8 constants at R1 into V24-V31.
#define LOAD_EXPONENTIAL_CONSTANTS \
	VLD4R.P 16(R1), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	VLD4R   (R1), [V28.S4, V29.S4, V30.S4, V31.S4]

// EXPONENTIATE replaces x by exp(x - maximum) and adds it to sum. It clobbers V16-V19.
#define EXPONENTIATE(x, maximum, sum) \
	VFSUB   maximum.S4, x.S4, V16.S4;                  \
	VFMUL   V24.S4, V16.S4, V16.S4;                    \
	VFMAX   V25.S4, V16.S4, V16.S4;                    \
	VFRINTN V16.S4, V17.S4;                            \
	VFSUB   V17.S4, V16.S4, V16.S4;                    \
	VFCVTZS V17.S4, V17.S4;                            \
	VSHL    $23, V17.S4, V17.S4;                       \
	EVALUATE_POLYNOMIAL(V26, V27, V28, V29, V30, V31); \
	VADD    V17.S4, V18.S4, x.S4;                      \
	VFADD   x.S4, sum.S4, sum.S4

// func exponentiateAssembly(x *float32, count int, constants *[8]float32, maximum float32) float32
TEXT ·exponentiateAssembly(SB), NOSPLIT, $0-36
	MOVD  x+0(FP), R0
	MOVD  count+8(FP), R2
	MOVD  constants+16(FP), R1
	LOAD_EXPONENTIAL_CONSTANTS
	FMOVS maximum+24(FP), F4
	VDUP  V4.S[0], V4.S4
	CLEAR(V0)
	CLEAR(V1)

loop:
	VLD1   (R0), [V2.S4, V3.S4]
	EXPONENTIATE(V2, V4, V0)
	EXPONENTIATE(V3, V4, V1)
	VST1.P [V2.S4, V3.S4], 32(R0)
	NEXT_BLOCK(loop)
	REDUCE_SUM
	FMOVS  F0, ret+32(FP)
	RET

// func columnSoftmaxAssembly(x *float32, rowCount int, constants *[8]float32)
//
// V0-V3 hold a row, V4-V7 the column maxima and V8-V11 the column sums.
TEXT ·columnSoftmaxAssembly(SB), NOSPLIT, $0-24
	MOVD x+0(FP), R3
	MOVD rowCount+8(FP), R2
	ADD  R2<<6, R3, R2 // end of x
	MOVD constants+16(FP), R1
	LOAD_EXPONENTIAL_CONSTANTS
	VLD1 (R3), [V4.S4, V5.S4, V6.S4, V7.S4]
	MOVD R3, R0

maximumLoop:
	VLD1.P 64(R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VFMAX  V0.S4, V4.S4, V4.S4
	VFMAX  V1.S4, V5.S4, V5.S4
	VFMAX  V2.S4, V6.S4, V6.S4
	VFMAX  V3.S4, V7.S4, V7.S4
	CMP    R2, R0
	BNE    maximumLoop
	CLEAR(V8)
	CLEAR(V9)
	CLEAR(V10)
	CLEAR(V11)
	MOVD   R3, R0

exponentialLoop:
	VLD1   (R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	EXPONENTIATE(V0, V4, V8)
	EXPONENTIATE(V1, V5, V9)
	EXPONENTIATE(V2, V6, V10)
	EXPONENTIATE(V3, V7, V11)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	CMP    R2, R0
	BNE    exponentialLoop
	VFDIV  V8.S4, V31.S4, V8.S4 // the last constant is 1
	VFDIV  V9.S4, V31.S4, V9.S4
	VFDIV  V10.S4, V31.S4, V10.S4
	VFDIV  V11.S4, V31.S4, V11.S4
	MOVD   R3, R0

scaleLoop:
	VLD1   (R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VFMUL  V8.S4, V0.S4, V0.S4
	VFMUL  V9.S4, V1.S4, V1.S4
	VFMUL  V10.S4, V2.S4, V2.S4
	VFMUL  V11.S4, V3.S4, V3.S4
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	CMP    R2, R0
	BNE    scaleLoop
	RET
