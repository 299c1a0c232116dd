// Formatted output, which a pass rewrites for OpenCL's `printf`.

[[cu2cl::printf]] int printf(const char* format, ...);

namespace std {
using ::printf;
}
