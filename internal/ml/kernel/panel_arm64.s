//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// FMLA_ELEMENT encodes FMLA Vsum.4S, Vvector.4S, Vscalar.S[0] from register
// numbers. The Go assembler lacks the by-element form.
#define FMLA_ELEMENT(scalar, vector, sum) WORD $(0x4F801000 | ((scalar)<<16) | ((vector)<<5) | (sum))

// ACCUMULATE adds the products of the left element in register number scalar and
// the right row in V16-V19 to the 4 registers from number first.
#define ACCUMULATE(scalar, first) \
	FMLA_ELEMENT(scalar, 16, first);   \
	FMLA_ELEMENT(scalar, 17, first+1); \
	FMLA_ELEMENT(scalar, 18, first+2); \
	FMLA_ELEMENT(scalar, 19, first+3)

// func multiplyPanelAssembly(product *panelProduct)
//
// Computes tiles of 4 rows by 16 columns in V0-V15, then single rows. Strides are in bytes.
//
//	R1  output row     R5  output stride       R9   bias
//	R2  left row       R6  left row stride     R10  left element
//	R3  right row      R7  left depth stride   R11  remaining depth
//	R4  remaining rows R8  right stride        R12, R13  2 and 3 left row strides
TEXT ·multiplyPanelAssembly(SB), NOSPLIT, $0-8
	MOVD product+0(FP), R0
	MOVD panelProduct_output(R0), R1
	MOVD panelProduct_left(R0), R2
	MOVD panelProduct_rowCount(R0), R4
	MOVD panelProduct_outputStride(R0), R5
	LSL  $2, R5
	MOVD panelProduct_leftRowStride(R0), R6
	LSL  $2, R6
	MOVD panelProduct_leftDepthStride(R0), R7
	LSL  $2, R7
	MOVD panelProduct_rightStride(R0), R8
	LSL  $2, R8
	MOVD panelProduct_bias(R0), R9
	ADD  R6, R6, R12
	ADD  R6, R12, R13

tile:
	CMP  $4, R4
	BLT  row
	VLD1 (R9), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1 (R9), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1 (R9), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1 (R9), [V12.S4, V13.S4, V14.S4, V15.S4]
	MOVD R2, R10
	MOVD panelProduct_right(R0), R3
	MOVD panelProduct_depth(R0), R11

tileLoop:
	VLD1  (R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	FMOVS (R10), F20
	FMOVS (R10)(R6), F21
	FMOVS (R10)(R12), F22
	FMOVS (R10)(R13), F23
	ADD   R8, R3
	ADD   R7, R10
	ACCUMULATE(20, 0)
	ACCUMULATE(21, 4)
	ACCUMULATE(22, 8)
	ACCUMULATE(23, 12)
	SUBS  $1, R11
	BNE   tileLoop

	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], (R1)(R5)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], (R1)(R5)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], (R1)(R5)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], (R1)(R5)
	ADD    R6<<2, R2
	SUB    $4, R4
	B      tile

row:
	CBZ  R4, done
	VLD1 (R9), [V0.S4, V1.S4, V2.S4, V3.S4]
	MOVD R2, R10
	MOVD panelProduct_right(R0), R3
	MOVD panelProduct_depth(R0), R11

rowLoop:
	VLD1  (R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	FMOVS (R10), F20
	ADD   R8, R3
	ADD   R7, R10
	ACCUMULATE(20, 0)
	SUBS  $1, R11
	BNE   rowLoop

	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], (R1)(R5)
	ADD    R6, R2
	SUB    $1, R4
	B      row

done:
	RET

// func transposeAssembly(panel, source *float32, sourceStride, count int)
TEXT ·transposeAssembly(SB), NOSPLIT, $0-32
	MOVD panel+0(FP), R0
	MOVD source+8(FP), R1
	MOVD sourceStride+16(FP), R5
	MOVD count+24(FP), R6
	ADD  R5<<2, R1, R2
	ADD  R5<<2, R2, R3
	ADD  R5<<2, R3, R4

loop:
	VLD1.P 16(R1), [V0.S4]
	VLD1.P 16(R2), [V1.S4]
	VLD1.P 16(R3), [V2.S4]
	VLD1.P 16(R4), [V3.S4]
	VZIP1  V1.S4, V0.S4, V4.S4
	VZIP2  V1.S4, V0.S4, V5.S4
	VZIP1  V3.S4, V2.S4, V6.S4
	VZIP2  V3.S4, V2.S4, V7.S4
	VZIP1  V6.D2, V4.D2, V0.D2
	VZIP2  V6.D2, V4.D2, V1.D2
	VZIP1  V7.D2, V5.D2, V2.D2
	VZIP2  V7.D2, V5.D2, V3.D2
	FMOVQ  F0, (R0)
	FMOVQ  F1, 64(R0)
	FMOVQ  F2, 128(R0)
	FMOVQ  F3, 192(R0)
	ADD    $256, R0
	SUBS   $4, R6
	BNE    loop
	RET
