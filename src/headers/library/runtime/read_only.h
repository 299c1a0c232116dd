// `__ldg`, by which a kernel promises not to write what it loads.

#define READ_ONLY(T, type) \
    [[cu2cl::read_only_load, cu2cl::opencl("cu2cl_read_only_" #type "_$space"), \
      cu2cl::support("cu2cl_read_only_" #type "_$space")]] T __ldg(const T* address);

READ_ONLY(unsigned char, uchar)
READ_ONLY(unsigned short, ushort)
READ_ONLY(unsigned, uint)
READ_ONLY(unsigned long, ulong)
READ_ONLY(uint4, uint4)
READ_ONLY(float, float)
READ_ONLY(double, double)

template <class T> T* __ldg(T* const* address) { return *address; }

namespace cu2cl {

template <class Word, class T>
T read_only_as(const T* address) {
    Word word = __ldg((const Word*)address);
    return *(const T*)&word;
}

}  // namespace cu2cl

template <class T>
T __ldg(const T* address) {
    constexpr int size = sizeof(T) == alignof(T) ? sizeof(T) : 0;
    if constexpr (size == 1) return cu2cl::read_only_as<unsigned char>(address);
    else if constexpr (size == 2) return cu2cl::read_only_as<unsigned short>(address);
    else if constexpr (size == 4) return cu2cl::read_only_as<unsigned>(address);
    else if constexpr (size == 8) return cu2cl::read_only_as<unsigned long>(address);
    else if constexpr (size == 16) return cu2cl::read_only_as<uint4>(address);
    else return *address;
}
