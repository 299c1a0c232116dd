// Containers that only the host can use, as the bytes that they take in a class that kernels see.
// libstdc++ and libc++ agree on these sizes.
#pragma cu2cl provides vector shared_ptr

namespace std {

template <class T> class vector { unsigned long words[3]; };
template <> class vector<bool>;
template <class T> class shared_ptr { unsigned long words[2]; };

}
