// The types of sizes and differences, as on 64-bit Linux.
#pragma cu2cl provides size_t ptrdiff_t nullptr_t

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef decltype(nullptr) nullptr_t;

namespace std {
using ::nullptr_t;
using ::ptrdiff_t;
using ::size_t;
}
