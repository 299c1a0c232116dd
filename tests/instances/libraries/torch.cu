// fill<double, 1>; fill<float, 1>; fill<int, 2>; fill<long, 2>; fill<char, 3>; fill<short, 4>
#include <torch/extension.h>

template <class T, int N = 1> __global__ void fill(T* out) { *out = N; }

template <class T> void exported(const at::Tensor& x, at::optional<at::Tensor> y) {
    CHECK_EACH(auto& it : x) { fill<T, 3><<<1, 1>>>(x.data_ptr<T>()); }
}
template void exported<char>(const at::Tensor&, at::optional<at::Tensor>);

void run(torch::Tensor x) {
    AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "fill", ([&] { fill<<<1, 1>>>(x.data_ptr<scalar_t>()); }));
    AT_DISPATCH_INDEX_TYPES(x.scalar_type(), "fill", [&] { fill<index_t, 2><<<1, 1>>>(nullptr); });
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { fill<short, 4><<<1, 1>>>(nullptr); }
