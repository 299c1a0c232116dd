// Lets `__host__ __device__` and `constexpr` bodies name what only the device has. Calling one of
// these on the host ends the program with a message.

static const uint3 threadIdx = {}, blockIdx = {};
static const dim3 blockDim, gridDim;
static const int warpSize = 32;

// Being variadic, these lose to any overload that the program defines.
#define __CU2CL_RETURNS(Result, name) \
    template <class... Rest>          \
    Result name(Rest...) {            \
        __cu2cl_device_only(#name);   \
    }
#define __CU2CL_RETURNS_POINTEE(name)    \
    template <class T, class... Rest>    \
    T name(const volatile T*, Rest...) { \
        __cu2cl_device_only(#name);      \
    }
#define __CU2CL_SHUFFLE(name)               \
    template <class T, class... Rest>       \
    T name##_sync(unsigned, T, Rest...) {   \
        __cu2cl_device_only(#name "_sync"); \
    }

__CU2CL_RETURNS(void, __syncthreads)
__CU2CL_RETURNS(void, __syncwarp)
__CU2CL_RETURNS(void, __threadfence)
__CU2CL_RETURNS(void, __threadfence_block)
__CU2CL_RETURNS(void, __threadfence_system)
__CU2CL_RETURNS(void, __trap)
__CU2CL_RETURNS(void, __nanosleep)
__CU2CL_RETURNS(int, __syncthreads_count)
__CU2CL_RETURNS(int, __syncthreads_and)
__CU2CL_RETURNS(int, __syncthreads_or)
__CU2CL_RETURNS(int, __any_sync)
__CU2CL_RETURNS(int, __all_sync)
__CU2CL_RETURNS(int, __popc)
__CU2CL_RETURNS(int, __popcll)
__CU2CL_RETURNS(int, __clz)
__CU2CL_RETURNS(int, __clzll)
__CU2CL_RETURNS(int, __ffs)
__CU2CL_RETURNS(int, __ffsll)
__CU2CL_RETURNS(int, __mul24)
__CU2CL_RETURNS(int, __mulhi)
__CU2CL_RETURNS(int, __float2int_rn)
__CU2CL_RETURNS(int, __float2int_rz)
__CU2CL_RETURNS(int, __float2int_rd)
__CU2CL_RETURNS(int, __float2int_ru)
__CU2CL_RETURNS(int, __double2int_rn)
__CU2CL_RETURNS(int, __dp4a)
__CU2CL_RETURNS(unsigned, __ballot_sync)
__CU2CL_RETURNS(unsigned, __activemask)
__CU2CL_RETURNS(unsigned, __brev)
__CU2CL_RETURNS(unsigned, __umul24)
__CU2CL_RETURNS(unsigned, __umulhi)
__CU2CL_RETURNS(unsigned, __byte_perm)
__CU2CL_RETURNS(unsigned, __funnelshift_l)
__CU2CL_RETURNS(unsigned, __funnelshift_r)
__CU2CL_RETURNS(unsigned, __float2uint_rn)
__CU2CL_RETURNS(unsigned, __float2uint_rz)
__CU2CL_RETURNS(long long, __mul64hi)
__CU2CL_RETURNS(long long, clock64)
__CU2CL_RETURNS(unsigned long long, __umul64hi)
__CU2CL_RETURNS(unsigned long long, __brevll)
__CU2CL_RETURNS(float, __saturatef)
__CU2CL_RETURNS(float, __fdividef)
__CU2CL_RETURNS(float, __int2float_rn)
__CU2CL_RETURNS(float, __uint2float_rn)
__CU2CL_RETURNS(float, __fadd_rn)
__CU2CL_RETURNS(float, __fsub_rn)
__CU2CL_RETURNS(float, __fmul_rn)
__CU2CL_RETURNS(float, __fdiv_rn)
__CU2CL_RETURNS(float, __fmaf_rn)
__CU2CL_RETURNS(float, __frcp_rn)
__CU2CL_RETURNS(float, __fsqrt_rn)
__CU2CL_RETURNS(float, __frsqrt_rn)
__CU2CL_RETURNS(double, __dadd_rn)
__CU2CL_RETURNS(double, __dmul_rn)
__CU2CL_RETURNS(double, __fma_rn)
__CU2CL_RETURNS_POINTEE(__ldg)
__CU2CL_RETURNS_POINTEE(atomicAdd)
__CU2CL_RETURNS_POINTEE(atomicSub)
__CU2CL_RETURNS_POINTEE(atomicExch)
__CU2CL_RETURNS_POINTEE(atomicMin)
__CU2CL_RETURNS_POINTEE(atomicMax)
__CU2CL_RETURNS_POINTEE(atomicInc)
__CU2CL_RETURNS_POINTEE(atomicDec)
__CU2CL_RETURNS_POINTEE(atomicCAS)
__CU2CL_RETURNS_POINTEE(atomicAnd)
__CU2CL_RETURNS_POINTEE(atomicOr)
__CU2CL_RETURNS_POINTEE(atomicXor)
__CU2CL_SHUFFLE(__shfl)
__CU2CL_SHUFFLE(__shfl_up)
__CU2CL_SHUFFLE(__shfl_down)
__CU2CL_SHUFFLE(__shfl_xor)

#undef __CU2CL_RETURNS
#undef __CU2CL_RETURNS_POINTEE
#undef __CU2CL_SHUFFLE
