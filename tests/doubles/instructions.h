// Instructions of inline PTX as expressions.
#define PTX(Type, constraint, text, ...) \
    [&] { \
        Type result; \
        asm(text : "=" constraint(result) : __VA_ARGS__); \
        return result; \
    }()

#define D1(name, x) PTX(double, "d", name " %0, %1;", "d"(x))
#define D2(name, x, y) PTX(double, "d", name " %0, %1, %2;", "d"(x), "d"(y))
#define F1(name, x) PTX(float, "f", name " %0, %1;", "f"(x))
#define F2(name, x, y) PTX(float, "f", name " %0, %1, %2;", "f"(x), "f"(y))

// The instruction sets the predicate `p`.
#define TEST(text, ...) PTX(int, "r", "{ .reg .pred p; " text "; selp.s32 %0, 1, 0, p; }", __VA_ARGS__)
