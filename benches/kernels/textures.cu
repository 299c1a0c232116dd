// Textures: fetches from linear memory, a box filter of single texels, and a filtered rotation.
#include "bench.h"

constexpr int width = 4096;

__global__ void fetch(float* out, cudaTextureObject_t line) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = tex1Dfetch<float>(line, i) + tex1Dfetch<float>(line, i + 1) +
             tex1Dfetch<float>(line, i + width);
}

__global__ void box(float* out, cudaTextureObject_t image) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++)
            sum += tex2D<float>(image, x + across, y + down);
    out[y * width + x] = sum / 9;
}

__global__ void turn(float* out, cudaTextureObject_t image) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = tex2D<float>(image, 0.96f * x + 0.28f * y, 0.96f * y - 0.28f * x);
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource, cudaTextureFilterMode filter) {
    cudaTextureDesc sampling = {};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = filter;
    cudaTextureObject_t object;
    check(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
    return object;
}

int main() {
    const int height = scaled(4096), count = width * height;
    float *in = uniform<float>(count, 0, 1), *out = zeros<float>(count);
    cudaResourceDesc linear = {cudaResourceTypeLinear}, pitched = {cudaResourceTypePitch2D};
    linear.res.linear = {in, cudaCreateChannelDesc<float>(), count * sizeof(float)};
    pitched.res.pitch2D = {in, cudaCreateChannelDesc<float>(), width, size_t(height),
                           width * sizeof(float)};
    const auto line = texture_of(linear, cudaFilterModePoint);
    const auto nearest = texture_of(pitched, cudaFilterModePoint);
    const auto filtered = texture_of(pitched, cudaFilterModeLinear);
    const dim3 grid(width / 16, height / 16), block(16, 16);
    measure("texture_fetch", out, count, [&] { fetch<<<count / 256, 256>>>(out, line); });
    measure("texture_nearest", out, count, [&] { box<<<grid, block>>>(out, nearest); });
    measure("texture_filtered", out, count, [&] { turn<<<grid, block>>>(out, filtered); });
}
