// cuRAND's default generator: Marsaglia's shift register of 160 bits, plus a counter.
//
// A step of the register is a linear map `M` over single bits. Skipping `n` steps applies `M^n`,
// which equals `p(M)` for `p = x^n` modulo the characteristic polynomial of `M`.
#pragma cu2cl provides curandState curandState_t curandStateXORWOW curandStateXORWOW_t
#pragma cu2cl needs curand_kernel

struct curandStateXORWOW {
    unsigned d, v[5];
    // Whether a second normal value waits, and those values; the `double` as its bits.
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    long long boxmuller_extra_double;
};
typedef curandStateXORWOW curandStateXORWOW_t, curandState, curandState_t;

namespace cu2cl {

// The register, or a polynomial with its lowest coefficient first.
struct Bits160 { unsigned word[5]; };

inline void shift_register(unsigned* v) {
    unsigned t = v[0] ^ v[0] >> 2;
    v[0] = v[1];
    v[1] = v[2];
    v[2] = v[3];
    v[3] = v[4];
    v[4] ^= v[4] << 4 ^ t ^ t << 1;
}

inline void multiply_by_x(unsigned* p) {
    // The characteristic polynomial less its term `x^160`.
    const Bits160 modulus = {{0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e}};
    unsigned overflow = -(p[4] >> 31);
    for (int i = 4; i >= 0; i--)
        p[i] = (p[i] << 1 | (i ? p[i - 1] >> 31 : 0)) ^ (modulus.word[i] & overflow);
}

// `p(f)` applied to `start`, where `f` is a step of the register or else a multiplication by `x`.
template <bool is_register>
Bits160 apply_polynomial(Bits160 p, Bits160 start) {
    Bits160 sum = {};
    for (int i = 0; i < 5; i++) {
        for (int bit = 0; bit < 32; bit++) {
            unsigned mask = -(p.word[i] >> bit & 1);
            for (int k = 0; k < 5; k++) sum.word[k] ^= start.word[k] & mask;
            if (is_register) shift_register(start.word);
            else multiply_by_x(start.word);
        }
    }
    return sum;
}

inline void jump_register(unsigned* v, Bits160 jump, unsigned long long times) {
    Bits160 state = {{v[0], v[1], v[2], v[3], v[4]}};
    for (; times != 0; times >>= 1) {
        if (times & 1) state = apply_polynomial<true>(jump, state);
        if (times > 1) jump = apply_polynomial<false>(jump, jump);
    }
    for (int i = 0; i < 5; i++) v[i] = state.word[i];
}

}  // namespace cu2cl

inline unsigned curand(curandStateXORWOW* state) {
    cu2cl::shift_register(state->v);
    state->d += 362437;
    return state->v[4] + state->d;
}

inline void skipahead(unsigned long long count, curandStateXORWOW* state) {
    cu2cl::jump_register(state->v, {{2}}, count);
    state->d += 362437 * (unsigned)count;
}

// A sequence has 2^67 numbers, which brings the counter round to where it was.
inline void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
    const cu2cl::Bits160 sequence = {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}};
    cu2cl::jump_register(state->v, sequence, count);
}

inline void curand_init(unsigned long long seed, unsigned long long sequence,
                        unsigned long long offset, curandStateXORWOW* state) {
    unsigned low = ((unsigned)seed ^ 0xaad26b49) * 1099087573;
    unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
    curandStateXORWOW fresh = {
        6615241 + low + high,
        {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
    skipahead_sequence(sequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}
