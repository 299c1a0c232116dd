// Sampling a texture in software, as the CUDA programming guide defines it. Textures lie in plain
// memory, so they need no image support. A channel travels as the bits of a 32-bit number.
#pragma cu2cl provides sample_texture
#pragma cu2cl after math/exponentials.h math/magnitudes.h math/rounding.h shared/math/bit_casts.h
#pragma cu2cl after shared/textures/description.h textures/types.h

namespace cu2cl {

typedef const TextureDescription* Texture;

template <int count> struct Channels { unsigned bits[count]; };

[[cu2cl::opencl("cu2cl_half_to_float"), cu2cl::support("cu2cl_half_to_float"), cu2cl::pure]]
float half_channel(unsigned short bits);

inline unsigned read_narrow_channel(Texture t, unsigned long address, int channel) {
    bool is_byte = t->channel_bytes == 1,
         is_signed = t->channel_kind == cudaChannelFormatKindSigned;
    int value = is_byte ? ((const unsigned char*)address)[channel]
                        : ((const unsigned short*)address)[channel];
    if (t->channel_kind == cudaChannelFormatKindFloat) return __float_as_uint(half_channel(value));
    if (is_signed) value = is_byte ? (signed char)value : (short)value;
    if (t->read_mode == cudaReadModeElementType) return value;
    float unit = fmaxf((float)value / ((is_byte ? 0xff : 0xffff) >> is_signed), -1);
    if (t->is_srgb && channel < 3) {
        unit = unit <= 0.04045f ? unit / 12.92f : powf((unit + 0.055f) / 1.055f, 2.4f);
    }
    return __float_as_uint(unit);
}

// A negative index stands for the border.
template <int count>
Channels<count> read_texel(Texture t, int x, int y, int z) {
    bool is_float = t->channel_kind == cudaChannelFormatKindFloat || t->read_mode;
    unsigned long address = t->texels + z * t->slice_pitch + y * t->row_pitch +
                            (long)x * t->channels * t->channel_bytes;
    Channels<count> texel;
    for (int i = 0; i < count; i++) {
        if ((x | y | z) < 0)
            texel.bits[i] = is_float ? __float_as_uint(t->border[i]) : (int)t->border[i];
        else if (i >= t->channels) texel.bits[i] = 0;
        else if (t->channel_bytes == 4) texel.bits[i] = ((const unsigned*)address)[i];
        else texel.bits[i] = read_narrow_channel(t, address, i);
    }
    return texel;
}

// The one or two texels that a coordinate reads along an axis, and the weight of the second.
struct Neighbours {
    int first, second;
    float weight;
};

inline int addressed_index(int index, int size, int mode) {
    if (index >= 0 && index < size) return index;
    if (mode == cudaAddressModeBorder) return -1;
    if (mode == cudaAddressModeWrap) return index < 0 ? size - 1 : 0;
    return index < 0 ? 0 : size - 1;
}

inline Neighbours neighbours(Texture t, int axis, int size, float x, bool is_linear) {
    int mode = t->address_mode[axis];
    if (t->has_normalized_coordinates) {
        if (mode == cudaAddressModeWrap) x -= floorf(x);
        if (mode == cudaAddressModeMirror) x = fabsf(x - 2 * rintf(x / 2));
        x *= size;
    } else if (mode != cudaAddressModeBorder) {
        mode = cudaAddressModeClamp;
    }
    x = fminf(fmaxf(is_linear ? x - 0.5f : x, -2), size + 1);
    int index = floorf(x);
    // The hardware's weights have eight bits.
    float weight = is_linear ? floorf((x - index) * 256 + 0.5f) / 256 : 0;
    return {addressed_index(index, size, mode), addressed_index(index + 1, size, mode), weight};
}

template <int count>
Channels<count> blend(Channels<count> a, Channels<count> b, float weight) {
    for (int i = 0; i < count; i++) {
        float sum = (1 - weight) * __uint_as_float(a.bits[i]) + weight * __uint_as_float(b.bits[i]);
        a.bits[i] = __float_as_uint(sum);
    }
    return a;
}

// Blends along the first `axes` axes. A texel without weight is not read, as it may be NaN.
template <int count, int axes>
Channels<count> filter(Texture t, Neighbours x, Neighbours y, Neighbours z) {
    if constexpr (axes == 0) {
        return read_texel<count>(t, x.first, y.first, z.first);
    } else {
        float weight = axes == 1 ? x.weight : axes == 2 ? y.weight : z.weight;
        Channels<count> first = filter<count, axes - 1>(t, x, y, z);
        if (weight == 0) return first;
        if (axes == 1) x.first = x.second;
        if (axes == 2) y.first = y.second;
        if (axes == 3) z.first = z.second;
        return blend(first, filter<count, axes - 1>(t, x, y, z), weight);
    }
}

template <int count, int axes>
Channels<count> sample_texture(Texture t, float x, float y, float z, int layer) {
    bool is_linear = t->filter_mode == cudaFilterModeLinear;
    Neighbours column = neighbours(t, 0, t->width, x, is_linear), row = {};
    Neighbours slice = {addressed_index(layer, t->depth, cudaAddressModeClamp)};
    if (axes > 1) row = neighbours(t, 1, t->height, y, is_linear);
    if (axes > 2) slice = neighbours(t, 2, t->depth, z, is_linear);
    return filter<count, axes>(t, column, row, slice);
}

template <int count, int axes>
Channels<count> sample_level(Texture base, float x, float y, float z, int layer, float level) {
    level = fminf(fmaxf(level + base->mipmap_bias, base->least_mipmap_level),
                  base->greatest_mipmap_level);
    level = base->mipmap_filter_mode == cudaFilterModeLinear ? rintf(level * 256) / 256
                                                             : floorf(level + 0.5f);
    Texture t = base;
    for (; level >= 1 && t->next_level; level--) t = (Texture)t->next_level;
    Channels<count> finer = sample_texture<count, axes>(t, x, y, z, layer);
    if (level <= 0 || !t->next_level) return finer;
    return blend(finer, sample_texture<count, axes>((Texture)t->next_level, x, y, z, layer), level);
}

// The direction's largest component picks a face, on which the others are coordinates.
template <int count>
Channels<count> sample_cube(Texture t, float x, float y, float z, int layer, float level) {
    int axis = fabsf(x) > fabsf(y) && fabsf(x) > fabsf(z) ? 0 : fabsf(y) > fabsf(z) ? 1 : 2;
    float major = axis == 0 ? x : axis == 1 ? y : z;
    float across = axis == 0 ? -z / major : axis == 1 ? x / fabsf(major) : x / major;
    float down = axis == 1 ? z / major : -y / fabsf(major);
    float size = t->has_normalized_coordinates ? 1 : t->width;
    int face = 6 * layer + 2 * axis + (major < 0);
    return sample_level<count, 2>(t, (across + 1) / 2 * size, (down + 1) / 2 * size, 0, face,
                                  level);
}

// Outside the texture it reads zeros.
template <int count>
Channels<count> fetch_texel(Texture t, int x) {
    if (x < 0 || x >= t->width) return {};
    return read_texel<count>(t, x, 0, 0);
}

// One channel of the four texels that linear filtering would blend.
inline Channels<4> gather_texels(Texture t, float x, float y, int channel) {
    Neighbours column = neighbours(t, 0, t->width, x, true),
               row = neighbours(t, 1, t->height, y, true);
    Channels<4> corners;
    for (int i = 0; i < 4; i++) {
        int across = i == 1 || i == 2 ? column.second : column.first;
        corners.bits[i] =
            read_texel<4>(t, across, i < 2 ? row.second : row.first, 0).bits[channel & 3];
    }
    return corners;
}

}  // namespace cu2cl
