// cuSPARSE is for the host, but kernels rely on the types that its header brings along.
#include <cuComplex.h>
#include <cuda_fp16.h>
