// Atomic operations on integers, in global or shared memory.

#define ATOMIC(name, does) [[cu2cl::opencl(name), cu2cl::atomic(does)]]
#define SUPPORT(name, does) ATOMIC(name, does) [[cu2cl::support(name)]]
#define WIDE(name, does, kind) ATOMIC(name, does) [[cu2cl::extension(kind)]]
#define BASE "cl_khr_int64_base_atomics"
#define EXTENDED "cl_khr_int64_extended_atomics"

#define NARROW(name, opencl_name, does) \
    ATOMIC(opencl_name, does) int name(int* address, int value); \
    ATOMIC(opencl_name, does) unsigned name(unsigned* address, unsigned value);

#define ALL_WIDTHS(name, does) \
    NARROW(name, "atomic_" does, does) \
    WIDE("atom_" does, does, EXTENDED) long long name(long long* address, long long value); \
    WIDE("atom_" does, does, EXTENDED) \
    unsigned long long name(unsigned long long*, unsigned long long);

NARROW(atomicAdd, "atomic_add", "add")
NARROW(atomicSub, "atomic_sub", "subtract")
NARROW(atomicExch, "atomic_xchg", "exchange")
ALL_WIDTHS(atomicMin, "min")
ALL_WIDTHS(atomicMax, "max")
ALL_WIDTHS(atomicAnd, "and")
ALL_WIDTHS(atomicOr, "or")
ALL_WIDTHS(atomicXor, "xor")

WIDE("atom_add", "add", BASE) unsigned long long atomicAdd(unsigned long long*, unsigned long long);
WIDE("atom_xchg", "exchange", BASE)
unsigned long long atomicExch(unsigned long long*, unsigned long long);

ATOMIC("atomic_cmpxchg", "compare_and_swap") int atomicCAS(int* address, int expected, int value);
ATOMIC("atomic_cmpxchg", "compare_and_swap") unsigned atomicCAS(unsigned*, unsigned, unsigned);
WIDE("atom_cmpxchg", "compare_and_swap", BASE)
unsigned long long atomicCAS(unsigned long long*, unsigned long long, unsigned long long);
SUPPORT("cu2cl_atomic_cmpxchg_ushort_$space", "compare_and_swap")
unsigned short atomicCAS(unsigned short*, unsigned short, unsigned short);

SUPPORT("cu2cl_atomic_wrapping_inc_$space", "increment")
unsigned atomicInc(unsigned* address, unsigned limit);
SUPPORT("cu2cl_atomic_wrapping_dec_$space", "decrement")
unsigned atomicDec(unsigned* address, unsigned limit);
