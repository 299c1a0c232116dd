// A macro does not expand inside itself, however it is reached.
#define self self + 1
#define ping pong
#define pong ping
#define same(x) x
self ping pong same(self) same(same(ping)) same(same)(1)

// A call may take its arguments from beyond the expansion that named it.
#define times(a) a * again
#define again(a) times(a)
#define opened same(opened
times(2)(9) opened)

// A name without `(` is no call, and the `(` may stand on a later line.
same + same
(3)

// Deferred calls expand on a later scan.
#define NOTHING
#define DEFER(f) f NOTHING
#define seven() 7
DEFER(seven)() same(DEFER(seven)())

// Commas split arguments only outside parentheses.
#define second(a, b) b
second((1, 2), (3, 4)) second(, 5) [second(6, )]

// Directives work among arguments.
second(1,
#ifdef NOTHING
  yes
#else
  no
#endif
)
