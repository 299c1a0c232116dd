// On the host, `cuda::std` is the standard library.
#pragma once
#pragma GCC system_header

namespace std {}

namespace cuda {
namespace std {
using namespace ::std;
}
}  // namespace cuda
