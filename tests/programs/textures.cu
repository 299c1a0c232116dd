// The host's side of arrays, texture and surface objects, and the older references.
#include "expect.h"

using Floats = std::vector<float>;

texture<int> linear;
namespace images {
static texture<unsigned char, 2, cudaReadModeNormalizedFloat> pitched;
}

__global__ void read_references(float* out) {
    out[0] = tex1Dfetch(linear, 1);
    out[1] = tex2D(images::pitched, 0.75f, 0.75f);
}
__global__ void paint(cudaSurfaceObject_t surface) {
    surf2Dwrite(9.f, surface, 1 * sizeof(float), 1);
}
__global__ void read_objects(float* out, cudaTextureObject_t image, cudaTextureObject_t volume) {
    out[0] = tex2D<float>(image, 1.f, 1.5f);
    out[1] = tex3D<float>(volume, 1.5f, 0.5f, 1.5f);
}

static cudaResourceDesc resource_of(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

int main() {
    float* out = upload(Floats(4));
    int* numbers = upload<int>({10, 20, 30});
    unsigned char* bytes = upload<unsigned char>({0, 0, 7, 7, 0, 255, 7, 7});
    images::pitched.normalized = true;
    OK(cudaBindTexture2D(nullptr, images::pitched, bytes, 2, 2, 4));
    OK(cudaBindTexture(nullptr, linear, numbers));
    read_references<<<1, 1>>>(out);
    OK(cudaBindTexture(nullptr, linear, numbers + 1, 2 * sizeof(int)));
    read_references<<<1, 1>>>(out + 2);
    OK(cudaUnbindTexture(linear));
    EXPECT(fetch(out, 4) == (Floats{20, 1, 30, 1}));

    Floats texels = {1, 2, 3, 4, 5, 6, 7, 8};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t image, volume;
    OK(cudaMallocArray(&image, &format, 2, 2, cudaArraySurfaceLoadStore));
    OK(cudaMemcpyToArray(image, 0, 0, texels.data(), 4 * sizeof(float), cudaMemcpyHostToDevice));
    OK(cudaMalloc3DArray(&volume, &format, make_cudaExtent(2, 2, 2)));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), 2 * sizeof(float), 2, 2);
    copy.dstArray = volume;
    copy.extent = make_cudaExtent(2, 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));

    const cudaResourceDesc flat = resource_of(image), deep = resource_of(volume);
    cudaTextureDesc sampling = {};
    sampling.filterMode = cudaFilterModeLinear;
    cudaSurfaceObject_t surface;
    cudaTextureObject_t flat_texture, deep_texture;
    OK(cudaCreateSurfaceObject(&surface, &flat));
    OK(cudaCreateTextureObject(&flat_texture, &flat, &sampling, nullptr));
    OK(cudaCreateTextureObject(&deep_texture, &deep, &sampling, nullptr));
    paint<<<1, 1>>>(surface);
    read_objects<<<1, 1>>>(out, flat_texture, deep_texture);
    EXPECT(fetch(out, 2) == (Floats{6, 6}));
    float painted = 0;
    OK(cudaMemcpy2DFromArray(&painted, 4, image, 4, 1, 4, 1, cudaMemcpyDeviceToHost));
    EXPECT(painted == 9);
    EXPECT(cudaMemcpy2DFromArray(&painted, 4, image, 8, 0, 4, 1, cudaMemcpyDeviceToHost) ==
           cudaErrorInvalidValue);

    OK(cudaDestroyTextureObject(flat_texture));
    OK(cudaDestroySurfaceObject(surface));
    OK(cudaFreeArray(image));
    OK(cudaDeviceReset());
    std::puts("passed");
}
