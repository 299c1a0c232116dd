#define
#define 1 2
#define twice(a, a) a
#define open(a
#define text(a) #b
#define edge(a) a ##
#include nothing
#frobnicate
#if 1 +
#endif
#if 1 / 0
#else
#else
#endif
#endif
#pragma pack(3)
#if 1
