//go:build !purego

#include "textflag.h"

// NEXT_BLOCK advances the index in AX, and jumps to label while it is below the count in CX.
#define NEXT_BLOCK(label) \
	ADDQ $8, AX; \
	CMPQ AX, CX; \
	JLT  label

// REDUCE combines the lanes of Y0 into the first lane of X0, and clobbers X1.
#define REDUCE(operation) \
	VEXTRACTF128 $1, Y0, X1; \
	operation    X1, X0, X0; \
	VMOVHLPS     X0, X0, X1; \
	operation    X1, X0, X0; \
	VMOVSHDUP    X0, X1;     \
	operation    X1, X0, X0

// func dotAssembly(a, b *float32, count int) float32
TEXT ·dotAssembly(SB), NOSPLIT, $0-28
	MOVQ   a+0(FP), SI
	MOVQ   b+8(FP), DI
	MOVQ   count+16(FP), CX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	XORQ   AX, AX
	MOVQ   CX, DX
	ANDQ   $-32, DX
	JZ     loop

unrolledLoop:
	VMOVUPS     (SI)(AX*4), Y4
	VMOVUPS     32(SI)(AX*4), Y5
	VMOVUPS     64(SI)(AX*4), Y6
	VMOVUPS     96(SI)(AX*4), Y7
	VFMADD231PS (DI)(AX*4), Y4, Y0
	VFMADD231PS 32(DI)(AX*4), Y5, Y1
	VFMADD231PS 64(DI)(AX*4), Y6, Y2
	VFMADD231PS 96(DI)(AX*4), Y7, Y3
	ADDQ        $32, AX
	CMPQ        AX, DX
	JLT         unrolledLoop
	VADDPS      Y1, Y0, Y0
	VADDPS      Y3, Y2, Y2
	VADDPS      Y2, Y0, Y0
	CMPQ        AX, CX
	JEQ         done

loop:
	VMOVUPS     (SI)(AX*4), Y4
	VFMADD231PS (DI)(AX*4), Y4, Y0
	NEXT_BLOCK(loop)

done:
	REDUCE(VADDPS)
	VMOVSS X0, ret+24(FP)
	VZEROUPPER
	RET

// func addScaledAssembly(y, x *float32, count int, alpha float32)
TEXT ·addScaledAssembly(SB), NOSPLIT, $0-28
	MOVQ         y+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         count+16(FP), CX
	VBROADCASTSS alpha+24(FP), Y1
	XORQ         AX, AX

loop:
	VMOVUPS     (DI)(AX*4), Y0
	VFMADD231PS (SI)(AX*4), Y1, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	NEXT_BLOCK(loop)
	VZEROUPPER
	RET

// func sumAssembly(x *float32, count int) float32
TEXT ·sumAssembly(SB), NOSPLIT, $0-20
	MOVQ   x+0(FP), SI
	MOVQ   count+8(FP), CX
	VXORPS Y0, Y0, Y0
	XORQ   AX, AX

loop:
	VADDPS (SI)(AX*4), Y0, Y0
	NEXT_BLOCK(loop)
	REDUCE(VADDPS)
	VMOVSS X0, ret+16(FP)
	VZEROUPPER
	RET

// func maximumAssembly(x *float32, count int) float32
TEXT ·maximumAssembly(SB), NOSPLIT, $0-20
	MOVQ    x+0(FP), SI
	MOVQ    count+8(FP), CX
	VMOVUPS (SI), Y0
	XORQ    AX, AX

loop:
	VMAXPS (SI)(AX*4), Y0, Y0
	NEXT_BLOCK(loop)
	REDUCE(VMAXPS)
	VMOVSS X0, ret+16(FP)
	VZEROUPPER
	RET

// func affineAssembly(x *float32, count int, scale, offset float32)
TEXT ·affineAssembly(SB), NOSPLIT, $0-24
	MOVQ         x+0(FP), SI
	MOVQ         count+8(FP), CX
	VBROADCASTSS scale+16(FP), Y1
	VBROADCASTSS offset+20(FP), Y2
	XORQ         AX, AX

loop:
	VMOVUPS     (SI)(AX*4), Y0
	VFMADD213PS Y2, Y1, Y0
	VMOVUPS     Y0, (SI)(AX*4)
	NEXT_BLOCK(loop)
	VZEROUPPER
	RET

// func normalizeAssembly(x, gain, bias *float32, count int, scale float32)
TEXT ·normalizeAssembly(SB), NOSPLIT, $0-36
	MOVQ         x+0(FP), SI
	MOVQ         gain+8(FP), BX
	MOVQ         bias+16(FP), DX
	MOVQ         count+24(FP), CX
	VBROADCASTSS scale+32(FP), Y2
	XORQ         AX, AX

loop:
	VMULPS      (SI)(AX*4), Y2, Y0
	VMOVUPS     (DX)(AX*4), Y1
	VFMADD231PS (BX)(AX*4), Y0, Y1
	VMOVUPS     Y1, (SI)(AX*4)
	NEXT_BLOCK(loop)
	VZEROUPPER
	RET

// LOAD_CONSTANTS broadcasts the first 7 constants at BX into Y8-Y14.
#define LOAD_CONSTANTS \
	VBROADCASTSS (BX), Y8;    \
	VBROADCASTSS 4(BX), Y9;   \
	VBROADCASTSS 8(BX), Y10;  \
	VBROADCASTSS 12(BX), Y11; \
	VBROADCASTSS 16(BX), Y12; \
	VBROADCASTSS 20(BX), Y13; \
	VBROADCASTSS 24(BX), Y14

// func geluAssembly(x *float32, count int, constants *[7]float32)
TEXT ·geluAssembly(SB), NOSPLIT, $0-24
	MOVQ     x+0(FP), SI
	MOVQ     count+8(FP), CX
	MOVQ     constants+16(FP), BX
	LOAD_CONSTANTS
	VXORPS   Y7, Y7, Y7
	VPCMPEQD Y6, Y6, Y6
	VPSRLD   $1, Y6, Y6 // mask that clears the sign
	XORQ     AX, AX

loop:
	VMOVUPS      (SI)(AX*4), Y0
	VANDPS       Y6, Y0, Y1
	VMINPS       Y8, Y1, Y1 // t
	VMAXPS       Y0, Y7, Y0 // this operand order propagates NaN
	VMOVAPS      Y9, Y2
	VFMADD213PS  Y10, Y1, Y2
	VFMADD213PS  Y11, Y1, Y2
	VFMADD213PS  Y12, Y1, Y2
	VFMADD213PS  Y13, Y1, Y2
	VFMADD213PS  Y14, Y1, Y2 // q(t)
	VMULPS       Y2, Y2, Y2
	VMULPS       Y2, Y2, Y2
	VMULPS       Y2, Y2, Y2
	VFNMADD231PS Y2, Y1, Y0
	VMOVUPS      Y0, (SI)(AX*4)
	NEXT_BLOCK(loop)
	VZEROUPPER
	RET

// EXPONENTIATE replaces the 8 elements at address by exp(element - maximum) and
// adds them to sum. It needs exponentialConstants in Y8-Y15, and clobbers Y5-Y7.
#define EXPONENTIATE(address, maximum, sum) \
	VMOVUPS     address, Y5;     \
	VSUBPS      maximum, Y5, Y5; \
	VMULPS      Y8, Y5, Y5;      \
	VMAXPS      Y5, Y9, Y5;      \
	VCVTPS2DQ   Y5, Y6;          \
	VCVTDQ2PS   Y6, Y7;          \
	VSUBPS      Y7, Y5, Y5;      \
	VPSLLD      $23, Y6, Y6;     \
	VMOVAPS     Y10, Y7;         \
	VFMADD213PS Y11, Y5, Y7;     \
	VFMADD213PS Y12, Y5, Y7;     \
	VFMADD213PS Y13, Y5, Y7;     \
	VFMADD213PS Y14, Y5, Y7;     \
	VFMADD213PS Y15, Y5, Y7;     \
	VPADDD      Y6, Y7, Y7;      \
	VMOVUPS     Y7, address;     \
	VADDPS      Y7, sum, sum

// func exponentiateAssembly(x *float32, count int, constants *[8]float32, maximum float32) float32
TEXT ·exponentiateAssembly(SB), NOSPLIT, $0-36
	MOVQ         x+0(FP), SI
	MOVQ         count+8(FP), CX
	MOVQ         constants+16(FP), BX
	LOAD_CONSTANTS
	VBROADCASTSS 28(BX), Y15
	VBROADCASTSS maximum+24(FP), Y2
	VXORPS       Y0, Y0, Y0
	XORQ         AX, AX

loop:
	EXPONENTIATE((SI)(AX*4), Y2, Y0)
	NEXT_BLOCK(loop)
	REDUCE(VADDPS)
	VMOVSS X0, ret+32(FP)
	VZEROUPPER
	RET

// NEXT_ROW advances the byte offset in AX, and jumps to label while it is below the size in CX.
#define NEXT_ROW(label) \
	ADDQ $64, AX; \
	CMPQ AX, CX;  \
	JLT  label

// func columnSoftmaxAssembly(x *float32, rowCount int, constants *[8]float32)
TEXT ·columnSoftmaxAssembly(SB), NOSPLIT, $0-24
	MOVQ         x+0(FP), SI
	MOVQ         rowCount+8(FP), CX
	SHLQ         $6, CX
	MOVQ         constants+16(FP), BX
	LOAD_CONSTANTS
	VBROADCASTSS 28(BX), Y15
	VMOVUPS      (SI), Y2
	VMOVUPS      32(SI), Y3
	XORQ         AX, AX

maximumLoop:
	VMAXPS (SI)(AX*1), Y2, Y2
	VMAXPS 32(SI)(AX*1), Y3, Y3
	NEXT_ROW(maximumLoop)
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	XORQ   AX, AX

exponentialLoop:
	EXPONENTIATE((SI)(AX*1), Y2, Y0)
	EXPONENTIATE(32(SI)(AX*1), Y3, Y1)
	NEXT_ROW(exponentialLoop)
	VDIVPS Y0, Y15, Y0 // the last constant is 1
	VDIVPS Y1, Y15, Y1
	XORQ   AX, AX

scaleLoop:
	VMULPS  (SI)(AX*1), Y0, Y2
	VMULPS  32(SI)(AX*1), Y1, Y3
	VMOVUPS Y2, (SI)(AX*1)
	VMOVUPS Y3, 32(SI)(AX*1)
	NEXT_ROW(scaleLoop)
	VZEROUPPER
	RET
