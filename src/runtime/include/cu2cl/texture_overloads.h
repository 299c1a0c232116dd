// Channel formats by type, and the texture and surface references of CUDA before 12.

template <class T>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
    return {0, 0, 0, 0, cudaChannelFormatKindNone};
}

#define __CU2CL_FORMAT(T, channels, kind)                                                        \
    template <>                                                                                  \
    inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                                    \
        const int bits = 8 * sizeof(T) / channels;                                               \
        return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, \
                cudaChannelFormatKind##kind};                                                    \
    }
#define __CU2CL_FORMATS(T, name, kind) \
    __CU2CL_FORMAT(T, 1, kind)         \
    __CU2CL_FORMAT(name##1, 1, kind)   \
    __CU2CL_FORMAT(name##2, 2, kind)   \
    __CU2CL_FORMAT(name##4, 4, kind)
__CU2CL_FORMAT(char, 1, Signed)
__CU2CL_FORMATS(signed char, char, Signed)
__CU2CL_FORMATS(unsigned char, uchar, Unsigned)
__CU2CL_FORMATS(short, short, Signed)
__CU2CL_FORMATS(unsigned short, ushort, Unsigned)
__CU2CL_FORMATS(int, int, Signed)
__CU2CL_FORMATS(unsigned, uint, Unsigned)
__CU2CL_FORMATS(float, float, Float)
#undef __CU2CL_FORMATS
#undef __CU2CL_FORMAT

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
    return {16, 0, 0, 0, cudaChannelFormatKindFloat};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
    return {16, 16, 0, 0, cudaChannelFormatKindFloat};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
    return {16, 16, 16, 16, cudaChannelFormatKindFloat};
}

template <class T, int Type = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct texture : textureReference {
    texture(int is_normalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
            cudaTextureAddressMode address = cudaAddressModeClamp,
            cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
        : textureReference() {
        normalized = is_normalized;
        filterMode = filter;
        addressMode[0] = addressMode[1] = addressMode[2] = address;
        channelDesc = format;
        __read_mode = Mode;
    }
};

template <class T, int Type = cudaSurfaceType1D>
struct surface : surfaceReference {
    surface() : surfaceReference{cudaCreateChannelDesc<T>()} {}
};

inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference,
                                   const void* pointer, const cudaChannelFormatDesc& format,
                                   size_t bytes = UINT_MAX) {
    return cudaBindTexture(offset, &reference, pointer, &format, bytes);
}
inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference,
                                   const void* pointer, size_t bytes = UINT_MAX) {
    return cudaBindTexture(offset, &reference, pointer, &reference.channelDesc, bytes);
}
inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference,
                                     const void* pointer, const cudaChannelFormatDesc& format,
                                     size_t width, size_t height, size_t pitch) {
    return cudaBindTexture2D(offset, &reference, pointer, &format, width, height, pitch);
}
inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference,
                                     const void* pointer, size_t width, size_t height,
                                     size_t pitch) {
    return cudaBindTexture2D(offset, reference, pointer, reference.channelDesc, width, height,
                             pitch);
}
inline cudaError_t cudaBindTextureToArray(const textureReference& reference,
                                          cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format) {
    return cudaBindTextureToArray(&reference, array, &format);
}
inline cudaError_t cudaBindTextureToArray(const textureReference& reference,
                                          cudaArray_const_t array) {
    return cudaBindTextureToArray(&reference, array, nullptr);
}
inline cudaError_t cudaUnbindTexture(const textureReference& reference) {
    return cudaUnbindTexture(&reference);
}
inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference,
                                          cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format) {
    return cudaBindSurfaceToArray(&reference, array, &format);
}
inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference,
                                          cudaArray_const_t array) {
    return cudaBindSurfaceToArray(&reference, array, nullptr);
}
