//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func quantizeAssembly(destination *int16, source *float32, count int, factor float32)
TEXT ·quantizeAssembly(SB), NOSPLIT, $0-28
	MOVQ         destination+0(FP), DI
	MOVQ         source+8(FP), SI
	MOVQ         count+16(FP), CX
	VBROADCASTSS factor+24(FP), Y2
	XORQ         AX, AX

loop:
	VMULPS       (SI)(AX*4), Y2, Y0
	VCVTPS2DQ    Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKSSDW    X1, X0, X0
	VMOVDQU      X0, (DI)(AX*2)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          loop
	VZEROUPPER
	RET

// ACCUMULATE adds the products of one input pair and the weights in Y12 and Y13.
#define ACCUMULATE(pair, low, high) \
	VPBROADCASTD pair, Y14;     \
	VPMADDWD     Y12, Y14, Y15; \
	VPMADDWD     Y13, Y14, Y14; \
	VPADDD       Y15, low, low; \
	VPADDD       Y14, high, high

#define ACCUMULATE_ROW(index) \
	VMOVDQU (64*index)(BX), Y12;    \
	VMOVDQU (64*index+32)(BX), Y13; \
	ACCUMULATE((4*index)(SI), Y0, Y1)

#define ACCUMULATE_TILE(index) \
	ACCUMULATE_ROW(index);                   \
	ACCUMULATE((4*index)(SI)(R8*1), Y2, Y3); \
	ACCUMULATE((4*index)(SI)(R8*2), Y4, Y5); \
	ACCUMULATE((4*index)(DX), Y6, Y7);       \
	ACCUMULATE((4*index)(DX)(R8*1), Y8, Y9); \
	ACCUMULATE((4*index)(DX)(R8*2), Y10, Y11)

// LOAD_SCALES loads the column scales into Y12 and Y13, and the bias address into BX.
#define LOAD_SCALES \
	MOVQ    quantizedProduct_columnScales(AX), BX; \
	VMOVUPS (BX), Y12;                             \
	VMOVUPS 32(BX), Y13;                           \
	MOVQ    quantizedProduct_bias(AX), BX

// STORE_ROW dequantizes and stores one row, and advances to the next.
#define STORE_ROW(low, high) \
	VBROADCASTSS (R11), Y14;        \
	VCVTDQ2PS    low, low;          \
	VCVTDQ2PS    high, high;        \
	VMULPS       Y12, low, low;     \
	VMULPS       Y13, high, high;   \
	VFMADD213PS  (BX), Y14, low;    \
	VFMADD213PS  32(BX), Y14, high; \
	VMOVUPS      low, (DI);         \
	VMOVUPS      high, 32(DI);      \
	ADDQ         $4, R11;           \
	ADDQ         R9, DI

#define CLEAR_ROW(low, high) \
	VPXOR low, low, low; \
	VPXOR high, high, high

// func multiplyQuantizedAssembly(product *quantizedProduct)
//
// Computes tiles of 6 rows by 16 columns in Y0-Y11, then single rows.
//
//	SI, DX  input rows 0 and 3    R8   input stride in bytes
//	DI      output row            R9   output stride in bytes
//	BX      weights               R10  remaining rows
//	CX      remaining row bytes   R11  row scale
//	R12     prefetch address      R13  prefetch step
TEXT ·multiplyQuantizedAssembly(SB), NOSPLIT, $0-8
	MOVQ product+0(FP), AX
	MOVQ quantizedProduct_output(AX), DI
	MOVQ quantizedProduct_rows(AX), SI
	MOVQ quantizedProduct_depth(AX), R8
	SHLQ $1, R8
	MOVQ quantizedProduct_outputStride(AX), R9
	SHLQ $2, R9
	MOVQ quantizedProduct_rowCount(AX), R10
	MOVQ quantizedProduct_rowScales(AX), R11
	MOVQ R8, R12
	SHLQ $4, R12
	ADDQ quantizedProduct_panel(AX), R12
	MOVQ quantizedProduct_prefetchStep(AX), R13

tile:
	CMPQ R10, $6
	JLT  row
	CLEAR_ROW(Y0, Y1)
	CLEAR_ROW(Y2, Y3)
	CLEAR_ROW(Y4, Y5)
	CLEAR_ROW(Y6, Y7)
	CLEAR_ROW(Y8, Y9)
	CLEAR_ROW(Y10, Y11)
	LEAQ (SI)(R8*2), DX
	ADDQ R8, DX
	MOVQ quantizedProduct_panel(AX), BX
	MOVQ R8, CX
	PCALIGN $64

tileLoop:
	PREFETCHT1 (R12)
	ACCUMULATE_TILE(0)
	ACCUMULATE_TILE(1)
	ACCUMULATE_TILE(2)
	ACCUMULATE_TILE(3)
	ADDQ R13, R12
	ADDQ $256, BX
	ADDQ $16, SI
	ADDQ $16, DX
	SUBQ $16, CX
	JNZ  tileLoop

	LOAD_SCALES
	STORE_ROW(Y0, Y1)
	STORE_ROW(Y2, Y3)
	STORE_ROW(Y4, Y5)
	STORE_ROW(Y6, Y7)
	STORE_ROW(Y8, Y9)
	STORE_ROW(Y10, Y11)
	LEAQ (DX)(R8*2), SI
	SUBQ $6, R10
	JMP  tile

row:
	TESTQ R10, R10
	JZ    done
	CLEAR_ROW(Y0, Y1)
	MOVQ  quantizedProduct_panel(AX), BX
	MOVQ  R8, CX

rowLoop:
	ACCUMULATE_ROW(0)
	ACCUMULATE_ROW(1)
	ACCUMULATE_ROW(2)
	ACCUMULATE_ROW(3)
	ADDQ $256, BX
	ADDQ $16, SI
	SUBQ $16, CX
	JNZ  rowLoop

	LOAD_SCALES
	STORE_ROW(Y0, Y1)
	DECQ R10
	JMP  row

done:
	VZEROUPPER
	RET
