spl\
iced "str\
ing" /\
* comment *\
/ 1.5e+3f 0x1p-2 1'000 .5 1..2 a...b x+++y a->*b p.*q
// A comment goes on \
past a splice.
u8"a" L'b' "/* text */" R"x(raw )" "\
// text)x" kernel<<<1, 2>>>() vector<::name> $dollar
#define spaced (x) x
spaced
  /* before */ # /* inside */ define LONG 1 /* over
  lines */ + 2
LONG
