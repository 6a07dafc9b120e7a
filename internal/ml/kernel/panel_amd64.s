//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define LOAD_ROW(address, low, high) \
	VMOVUPS (address), low; \
	VMOVUPS 32(address), high

// ACCUMULATE adds the products of one left element and the right row in Y12 and Y13.
#define ACCUMULATE(element, low, high) \
	VBROADCASTSS element, Y14;  \
	VFMADD231PS  Y12, Y14, low; \
	VFMADD231PS  Y13, Y14, high

#define STORE_ROW(low, high) \
	VMOVUPS low, (DI);    \
	VMOVUPS high, 32(DI); \
	ADDQ    R9, DI

// func multiplyPanelAssembly(product *panelProduct)
//
// Computes tiles of 4 rows by 16 columns in Y0-Y7, then single rows. Strides are in bytes.
//
//	SI  left row          R8   left row stride     R12  right stride
//	DX  left element      R9   output stride       R13  3 left row strides
//	DI  output row        R10  remaining rows
//	BX  right row         R11  left depth stride   CX   remaining depth
TEXT ·multiplyPanelAssembly(SB), NOSPLIT, $0-8
	MOVQ product+0(FP), AX
	MOVQ panelProduct_output(AX), DI
	MOVQ panelProduct_left(AX), SI
	MOVQ panelProduct_leftRowStride(AX), R8
	SHLQ $2, R8
	MOVQ panelProduct_outputStride(AX), R9
	SHLQ $2, R9
	MOVQ panelProduct_rowCount(AX), R10
	MOVQ panelProduct_leftDepthStride(AX), R11
	SHLQ $2, R11
	MOVQ panelProduct_rightStride(AX), R12
	SHLQ $2, R12
	LEAQ (R8)(R8*2), R13
	MOVQ panelProduct_bias(AX), BX
	LOAD_ROW(BX, Y10, Y11)

tile:
	CMPQ    R10, $4
	JLT     row
	VMOVAPS Y10, Y0
	VMOVAPS Y11, Y1
	VMOVAPS Y10, Y2
	VMOVAPS Y11, Y3
	VMOVAPS Y10, Y4
	VMOVAPS Y11, Y5
	VMOVAPS Y10, Y6
	VMOVAPS Y11, Y7
	MOVQ    SI, DX
	MOVQ    panelProduct_right(AX), BX
	MOVQ    panelProduct_depth(AX), CX
	PCALIGN $32

tileLoop:
	LOAD_ROW(BX, Y12, Y13)
	ACCUMULATE((DX), Y0, Y1)
	ACCUMULATE((DX)(R8*1), Y2, Y3)
	ACCUMULATE((DX)(R8*2), Y4, Y5)
	ACCUMULATE((DX)(R13*1), Y6, Y7)
	ADDQ R11, DX
	ADDQ R12, BX
	DECQ CX
	JNZ  tileLoop

	STORE_ROW(Y0, Y1)
	STORE_ROW(Y2, Y3)
	STORE_ROW(Y4, Y5)
	STORE_ROW(Y6, Y7)
	LEAQ (SI)(R8*4), SI
	SUBQ $4, R10
	JMP  tile

row:
	TESTQ   R10, R10
	JZ      done
	VMOVAPS Y10, Y0
	VMOVAPS Y11, Y1
	MOVQ    SI, DX
	MOVQ    panelProduct_right(AX), BX
	MOVQ    panelProduct_depth(AX), CX

rowLoop:
	LOAD_ROW(BX, Y12, Y13)
	ACCUMULATE((DX), Y0, Y1)
	ADDQ R11, DX
	ADDQ R12, BX
	DECQ CX
	JNZ  rowLoop

	STORE_ROW(Y0, Y1)
	ADDQ R8, SI
	DECQ R10
	JMP  row

done:
	VZEROUPPER
	RET

// STORE_COLUMNS stores the halves of a register in panel rows index and index+4.
#define STORE_COLUMNS(whole, low, index) \
	VMOVUPS      low, (64*index)(DI); \
	VEXTRACTF128 $1, whole, (64*index+256)(DI)

// func transposeAssembly(panel, source *float32, sourceStride, count int)
TEXT ·transposeAssembly(SB), NOSPLIT, $0-32
	MOVQ panel+0(FP), DI
	MOVQ source+8(FP), SI
	MOVQ sourceStride+16(FP), R8
	MOVQ count+24(FP), CX
	SHLQ $2, R8
	LEAQ (R8)(R8*2), R9

loop:
	VMOVUPS   (SI), Y0
	VMOVUPS   (SI)(R8*1), Y1
	VMOVUPS   (SI)(R8*2), Y2
	VMOVUPS   (SI)(R9*1), Y3
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKHPS Y1, Y0, Y5
	VUNPCKLPS Y3, Y2, Y6
	VUNPCKHPS Y3, Y2, Y7
	VUNPCKLPD Y6, Y4, Y0
	VUNPCKHPD Y6, Y4, Y1
	VUNPCKLPD Y7, Y5, Y2
	VUNPCKHPD Y7, Y5, Y3
	STORE_COLUMNS(Y0, X0, 0)
	STORE_COLUMNS(Y1, X1, 1)
	STORE_COLUMNS(Y2, X2, 2)
	STORE_COLUMNS(Y3, X3, 3)
	ADDQ      $32, SI
	ADDQ      $512, DI
	SUBQ      $8, CX
	JNZ       loop
	VZEROUPPER
	RET
