#include "textflag.h"

// func readStack(s *stack)
TEXT ·readStack(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ s+0(FP), DI
	MOVQ BP, SI
	MOVQ $8, CX

next:
	XORQ  AX, AX
	TESTQ SI, SI // the outermost frame has no parent
	JZ    store
	MOVQ  8(SI), AX
	MOVQ  0(SI), SI

store:
	MOVQ AX, 0(DI)
	ADDQ $8, DI
	DECQ CX
	JNZ  next
	RET
