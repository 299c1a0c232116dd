// Both CUDA files have this instance, and a static kernel of the same name.
template <class T>
__global__ void increment(T* data) { data[threadIdx.x]++; }
