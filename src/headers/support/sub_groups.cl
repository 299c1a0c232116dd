// Warps on sub-groups of 32 work-items, or on the halves of 64. Lanes there cannot wait for each
// other, so the flags of `warps.cl` stay, and its scratch and barriers go.

//@ CU2CL_HAS_SUB_GROUPS
// A host defines `CU2CL_SUB_GROUPS` if a sub-group has 32 or 64 work-items, or can be made to.
#if defined(__AMDGCN__) && !defined(__GFX6__) && !defined(__GFX7__)
#define CU2CL_HAS_SUB_GROUPS
#define CU2CL_SUB_GROUP_ITEM __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
#elif defined(CU2CL_SUB_GROUPS) && defined(cl_khr_subgroup_shuffle) && \
    defined(cl_khr_subgroup_ballot) && !defined(POCL_DEVICE_ADDRESS_BITS)
#define CU2CL_HAS_SUB_GROUPS
#define CU2CL_SUB_GROUP_ITEM get_sub_group_local_id()
#endif

//@ cu2cl_local_id CU2CL_HAS_SUB_GROUPS +position
#if defined(CU2CL_HAS_SUB_GROUPS) && !defined(__AMDGCN__)
// A driver may deal out work-items in any order, so each takes its index from its sub-group. Only
// a kernel without warp operations can have narrower ones.
size_t cu2cl_local_id(uint axis, size_t given) {
    uint rank = get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
    uint width = get_local_size(0), height = get_local_size(1);
    // For such small numbers these are exact, and cheaper than dividing integers.
    uint row = (rank + 0.5f) / width, plane = (row + 0.5f) / height;
    uint index = axis == 0 ? rank - row * width : axis == 1 ? row - plane * height : plane;
    return get_max_sub_group_size() < 32 ? given : index;
}
#endif

//@ CU2CL_WARPS cu2cl_local_id +position
#if defined(CU2CL_HAS_SUB_GROUPS) && !defined(__AMDGCN__)
#define get_local_id(axis) cu2cl_local_id(axis, get_local_id(axis))
#define get_global_id(axis) \
    (get_global_offset(axis) + get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#endif
#if defined(CU2CL_HAS_SUB_GROUPS) && defined(cl_intel_required_subgroup_size)
#define CU2CL_WARPS __attribute__((intel_reqd_sub_group_size(32)))
#else
#define CU2CL_WARPS
#endif

//@ CU2CL_EXIT CU2CL_HAS_SUB_GROUPS
// For a kernel without barriers: sub-groups do not need the work-item of a thread that has ended.
#ifdef CU2CL_HAS_SUB_GROUPS
#define CU2CL_EXIT(otherwise) return
#else
#define CU2CL_EXIT(otherwise) otherwise
#endif

//@ cu2cl_sub_group_ballot CU2CL_HAS_SUB_GROUPS
#ifdef CU2CL_HAS_SUB_GROUPS
ulong cu2cl_sub_group_ballot(bool predicate) {
#ifdef __AMDGCN__
    return __builtin_amdgcn_uicmp(predicate, 0, 33);  // 33 means `!=`.
#else
    return as_ulong(sub_group_ballot(predicate).xy);
#endif
}
#endif

//@ cu2cl_sub_group_read cu2cl_sub_group_ballot +position
#ifdef CU2CL_HAS_SUB_GROUPS
// A lane that is missing or has returned gives zero.
uint cu2cl_sub_group_read(uint value, uint lane) {
    uint source = (CU2CL_SUB_GROUP_ITEM & -32) | lane;
#ifdef __AMDGCN__
    return __builtin_amdgcn_ds_bpermute(4 * source, value);
#else
    value = sub_group_shuffle(value, source);
    return cu2cl_sub_group_ballot(true) >> source & 1 ? value : 0;
#endif
}
#endif
