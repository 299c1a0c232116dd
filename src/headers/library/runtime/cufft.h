// The element types of cuFFT's buffers.
#pragma cu2cl provides cufftReal cufftDoubleReal cufftComplex cufftDoubleComplex
#pragma cu2cl needs cufft
#pragma cu2cl after shared/complex.h

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuFloatComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
