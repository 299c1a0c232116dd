// Textures of bytes in arrays, with normalised coordinates that wrap.
#include "bench.h"

constexpr int width = 4096;

__global__ void warp_image(uchar4* out, cudaTextureObject_t image, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float u = float(x) / width, v = float(y) / height;
    float4 colour = tex2D<float4>(image, 1.1f * u + 0.1f * v, 1.1f * v - 0.1f * u);
    out[y * width + x] =
        make_uchar4(255 * colour.x, 255 * colour.y, 255 * colour.z, 255 * colour.w);
}

int main() {
    const int height = scaled(4096), count = width * height, pitch = width * sizeof(uchar4);
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    check(cudaMallocArray(&resource.res.array.array, &format, width, height));
    unsigned char* pixels = uniform<unsigned char>(4 * count, 0, 256);
    check(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, pixels, pitch, pitch, height,
                              cudaMemcpyDefault));
    cudaTextureDesc sampling = {{cudaAddressModeWrap, cudaAddressModeWrap}, cudaFilterModeLinear};
    sampling.readMode = cudaReadModeNormalizedFloat;
    sampling.normalizedCoords = true;
    cudaTextureObject_t image;
    check(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));
    measure("texture_bytes", pixels, 4 * count, [&] {
        warp_image<<<dim3(width / 16, height / 16), dim3(16, 16)>>>((uchar4*)pixels, image, height);
    });
}
