#include <cuda/pipeline>
#pragma cu2cl enable cuda_primitives
