// fill<float>; fill<int>; fill<double>; fill<short>
#include <thrust/device_vector.h>

template <class T> __global__ void fill(T* out) { *out = 1; }

template <class T> void launch(thrust::device_vector<T>& all) {
    fill<<<1, 1>>>(thrust::raw_pointer_cast(all.data()));
}

struct Model {
    thrust::device_vector<double> weights;
    void step() { fill<<<1, 1>>>(weights.data().get()); }
};

void run() {
    thrust::device_vector<float> floats(8);
    thrust::device_vector<int> integers(8);
    thrust::device_vector<short> shorts(8);
    fill<<<1, 1>>>(thrust::raw_pointer_cast(floats.data()));
    fill<<<1, 1>>>(thrust::raw_pointer_cast(&integers[0]));
    launch(shorts);
}
