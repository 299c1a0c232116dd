#define pair(a, b) a b
#define join(a, b) a ## b
#define outer(a) pair(a)
outer(1)
join(+, /)
#define pair(a, b) b a
pair(1,
