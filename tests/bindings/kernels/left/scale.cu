template <class T>
__global__ void triple(T* values) {
    values[threadIdx.x] *= FACTOR;
}
