#define all(...) [__VA_ARGS__] #__VA_ARGS__
all() all(1) all(1, 2 ,3)
#define named(first, rest...) first: rest
named(1) named(1, 2, 3)
#define gnu(f, ...) f(0, ## __VA_ARGS__)
#define only(...) g(0, ## __VA_ARGS__)
#define N 4
gnu(a) gnu(a, ) gnu(a, N, 2) only() only(1)
#define NOTHING
#define optional(a, ...) a __VA_OPT__(, (__VA_ARGS__))
optional(1) optional(1, ) optional(1, NOTHING) optional(1, 2, 3)
#define pasted(a, ...) a ## __VA_OPT__(x y) ## z
pasted(p) pasted(p, 1)
#define quoted(...) #__VA_OPT__(a ## b __VA_ARGS__)
quoted() quoted(N)
