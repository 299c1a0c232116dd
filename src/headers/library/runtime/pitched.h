// What describes memory from `cudaMalloc3D`.
#pragma cu2cl provides cudaPitchedPtr cudaExtent cudaPos

struct cudaPitchedPtr {
    void* ptr;
    unsigned long pitch, xsize, ysize;
};

struct cudaExtent {
    unsigned long width, height, depth;
};

struct cudaPos {
    unsigned long x, y, z;
};
