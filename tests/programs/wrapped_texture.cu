// The only texture wraps around, so a specialised kernel has no code for the other modes.
#include "expect.h"

__global__ void shift(float* out, cudaTextureObject_t texture, int by) {
    out[threadIdx.x] = tex1D<float>(texture, ((int)threadIdx.x + by + 0.5f) / blockDim.x);
}

int main() {
    const float texels[] = {1, 2, 3, 4};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    OK(cudaMallocArray(&resource.res.array.array, &format, 4));
    OK(cudaMemcpyToArray(resource.res.array.array, 0, 0, texels, 16, cudaMemcpyHostToDevice));
    cudaTextureDesc sampling = {};
    sampling.normalizedCoords = true;
    sampling.addressMode[0] = cudaAddressModeWrap;
    cudaTextureObject_t texture;
    OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));

    float* out = upload(std::vector<float>(4));
    shift<<<1, 4>>>(out, texture, 5);
    EXPECT(fetch(out, 4) == (std::vector<float>{2, 3, 4, 1}));
    shift<<<1, 4>>>(out, texture, -1);
    EXPECT(fetch(out, 4) == (std::vector<float>{4, 1, 2, 3}));
    std::puts("passed");
}
