#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_
#pragma cu2cl enable cuComplex
#endif
