// Which memory a pointer points into. The pass that infers address spaces answers.
#pragma cu2cl provides __isGlobal __isShared __isConstant __isLocal

[[cu2cl::intrinsic("is_global")]] unsigned __isGlobal(const void* address);
[[cu2cl::intrinsic("is_shared")]] unsigned __isShared(const void* address);
[[cu2cl::intrinsic("is_constant")]] unsigned __isConstant(const void* address);
[[cu2cl::intrinsic("is_local")]] unsigned __isLocal(const void* address);
