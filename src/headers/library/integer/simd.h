// Operations on the four bytes or two halves of a word, as OpenCL's on small vectors.
#pragma cu2cl provides __vabs* __vadd* __vavg* __vcmp* __vhadd* __vmax* __vmin* __vneg* __vsad*
#pragma cu2cl provides __vset* __vsub*

#define WORD(text) [[cu2cl::opencl(text), cu2cl::pure]] unsigned
#define TWO_WORDS (unsigned, unsigned)

#define CALL(name, function, as) \
    WORD("as_uint(" #function "(" as "($0), " as "($1)))") name TWO_WORDS;
#define INFIX(name, op, as) WORD("as_uint(" as "($0) " #op " " as "($1))") name TWO_WORDS;

// OpenCL's comparisons give all ones in a lane, as `__vcmp` does. `__vset` keeps the lowest.
#define COMPARE(name, op, as, ones) \
    INFIX(__vcmp##name, op, as) \
    inline unsigned __vset##name(unsigned a, unsigned b) { return __vcmp##name(a, b) & ones; }

#define BY_SIGN(kind, as, ones) \
    CALL(__vmax##kind, max, as) \
    CALL(__vmin##kind, min, as) \
    CALL(__vabsdiff##kind, abs_diff, as) \
    COMPARE(ge##kind, >=, as, ones) \
    COMPARE(gt##kind, >, as, ones) \
    COMPARE(le##kind, <=, as, ones) \
    COMPARE(lt##kind, <, as, ones)

#define SUM(name, n, as) \
    [[cu2cl::opencl("cu2cl_sum_of_" #n "(abs_diff(" as "($0), " as "($1)))"), \
      cu2cl::support("cu2cl_sum_of_lanes"), cu2cl::pure]] unsigned name TWO_WORDS;

#define LANES(n, as_signed, as_unsigned, ones) \
    BY_SIGN(s##n, as_signed, ones) \
    BY_SIGN(u##n, as_unsigned, ones) \
    COMPARE(eq##n, ==, as_unsigned, ones) \
    COMPARE(ne##n, !=, as_unsigned, ones) \
    INFIX(__vadd##n, +, as_unsigned) \
    INFIX(__vsub##n, -, as_unsigned) \
    CALL(__vaddss##n, add_sat, as_signed) \
    CALL(__vaddus##n, add_sat, as_unsigned) \
    CALL(__vsubss##n, sub_sat, as_signed) \
    CALL(__vsubus##n, sub_sat, as_unsigned) \
    CALL(__vhaddu##n, hadd, as_unsigned) \
    CALL(__vavgu##n, rhadd, as_unsigned) \
    namespace cu2cl { \
    CALL(average_down##n, hadd, as_signed) \
    CALL(average_up##n, rhadd, as_signed) \
    } \
    /* A signed average rounds away from zero. */ \
    inline unsigned __vavgs##n(unsigned a, unsigned b) { \
        unsigned down = cu2cl::average_down##n(a, b), negative = __vcmplts##n(down, 0); \
        return (down & negative) | (cu2cl::average_up##n(a, b) & ~negative); \
    } \
    SUM(__vsads##n, n, as_signed) \
    SUM(__vsadu##n, n, as_unsigned) \
    inline unsigned __vneg##n(unsigned a) { return __vsub##n(0, a); } \
    inline unsigned __vnegss##n(unsigned a) { return __vsubss##n(0, a); } \
    inline unsigned __vabs##n(unsigned a) { return __vmaxs##n(a, __vneg##n(a)); } \
    inline unsigned __vabsss##n(unsigned a) { return __vmaxs##n(a, __vnegss##n(a)); }

LANES(2, "as_short2", "as_ushort2", 0x00010001)
LANES(4, "as_char4", "as_uchar4", 0x01010101)
