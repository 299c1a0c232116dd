#define ONE 1
#define HAS_ONE defined(ONE)
#if 1 + 2 * 3 == 7 && (1 << 4 | 3) == 19 && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4
arithmetic
#endif
#if -1 < 0 && !(-1 < 0u) && (1 ? -1 : 0u) > 0 && 0xffffffffffffffff > 0 && ~0u == 18446744073709551615u
signs
#endif
#if 010 == 8 && 0b11 == 3 && 1'000LL == 1000 && 'a' == 97 && '\n' == 10 && '\377' < 0 && '\x41' == 'A'
literals
#endif
#if (0 && 1 / 0) || (1 || 1 % 0) && (0 ? 1 / 0 : 1 ? 2 : 3) == 2
lazy
#endif
#if true and not false and UNKNOWN == 0 and defined ONE and HAS_ONE and !defined(TWO)
names
#endif
#if 0
  it's "not closed
  #unknown directive
  #if (
  #else
  #endif
#elif ONE
chosen
#elif 1 / 0
#else
#endif
#if defined(__has_include) && __has_include("conditions.cu") && !__has_include(<absent.h>)
found
#endif
#
