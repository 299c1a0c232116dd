// cuFFT is for the host, but kernels work on its element types.
#include <cuComplex.h>
#pragma cu2cl enable cufft
