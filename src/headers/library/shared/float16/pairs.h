// The functions of `support/pairs.cl`, which work on the bits of pairs.

namespace cu2cl {

#define TEST(name) [[cu2cl::opencl(name), cu2cl::support(name), cu2cl::pure]]

TEST("CU2CL_HAS_HALF_PAIRS") bool has_half_pairs();
TEST("CU2CL_HAS_SM80") bool has_bfloat16_pairs();

#define INSTRUCTION(name, parameters) \
    [[cu2cl::opencl("cu2cl_pairs_" #name), cu2cl::support("cu2cl_pairs_" #name), cu2cl::pure]] \
    unsigned pairs_##name parameters;

#define FORMAT(name) \
    INSTRUCTION(name##_round, (float low, float high)) \
    INSTRUCTION(name##_min, (unsigned, unsigned)) \
    INSTRUCTION(name##_max, (unsigned, unsigned)) \
    INSTRUCTION(name##_min_nan, (unsigned, unsigned)) \
    INSTRUCTION(name##_max_nan, (unsigned, unsigned))

FORMAT(half)
FORMAT(bfloat16)
INSTRUCTION(bfloat16_fma, (unsigned, unsigned, unsigned))

}  // namespace cu2cl
