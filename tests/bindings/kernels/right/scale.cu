__global__ void halve(double* values) { values[threadIdx.x] /= 2; }
