// Warps on sub-groups of 32 work-items, or on the halves of 64. Lanes there cannot wait for each
// other, so the flags of `warps.cl` stay, and only its scratch and barriers go.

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

//@ CU2CL_WARPS CU2CL_HAS_SUB_GROUPS +position
#if defined(CU2CL_HAS_SUB_GROUPS) && defined(cl_intel_required_subgroup_size)
#define CU2CL_WARPS __attribute__((intel_reqd_sub_group_size(32)))
#else
#define CU2CL_WARPS
#endif
#if defined(CU2CL_HAS_SUB_GROUPS) && !defined(__AMDGCN__)
// A driver may deal out work-items in any order, so each takes its index from its sub-group.
size_t cu2cl_local_id(uint axis) {
    if (get_max_sub_group_size() < 32) return get_local_id(axis);
    uint rank = get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
    uint width = get_local_size(0), height = get_local_size(1);
    if (height * get_local_size(2) == 1) return axis == 0 ? rank : 0;
    return axis == 0 ? rank % width : axis == 1 ? rank / width % height : rank / width / height;
}
#undef get_local_id
#undef get_global_id
#define get_local_id(axis) cu2cl_local_id(axis)
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + cu2cl_local_id(axis))
#endif

//@ cu2cl_read_lane CU2CL_HAS_SUB_GROUPS +position
#ifdef CU2CL_HAS_SUB_GROUPS
#define CU2CL_LANE (CU2CL_SUB_GROUP_ITEM % 32)
uint cu2cl_read_lane(uint value, uint lane) {
    uint source = (CU2CL_SUB_GROUP_ITEM & -32) | lane;
#ifdef __AMDGCN__
    return __builtin_amdgcn_ds_bpermute(4 * source, value);
#else
    value = sub_group_shuffle(value, source);
    return source < get_sub_group_size() ? value : 0;
#endif
}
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
