template <bool Kind> struct Twin {
    Twin() = default;
    __device__ Twin(Twin<!Kind> other) {}
};

__global__ void copy(volatile Twin<true>* twin) { Twin<true> copy = *twin; } // limit-exceeded
