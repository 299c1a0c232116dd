#define HERE __LINE__
#define twice(x) x x
__LINE__ HERE __FILE__ __FILE_NAME__ __INCLUDE_LEVEL__
__COUNTER__ twice(__COUNTER__) __COUNTER__
#line 100
__LINE__
#line 7 "other.cu"
HERE __FILE__
#define N 1
#pragma push_macro("N")
#undef N
#define N 2
N
#pragma pop_macro("N")
N
