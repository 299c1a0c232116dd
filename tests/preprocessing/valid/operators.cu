#define text(x) #x
#define expanded(x) text(x)
#define join(a, b) a ## b
#define join3(a, b, c) a ## b ## c
#define N 4
#define NOTHING
text(N) expanded(N) text() text(  a  +   b/**/c ) text("q\n" '\'' \n)
expanded(a NOTHING+N) expanded((N)) expanded(-NOTHING-) expanded(x join(,) y)
join(N, N) join(, N) join(N, ) join3(1, , 3) join3(, , ) join(<, <=) join(1, e) join(L, "wide")
join(a b, c d) join(., 5) join(an, d_more)
#define hashes # ## #
expanded(hashes)
#define prefixed(x) L ## #x
prefixed(name)
