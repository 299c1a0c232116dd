// Variables that are too large to be zeroed.

//@ cu2cl_leave_unset_$space
// Hides which bytes are set, so that no compiler takes a read of the others for unreachable.
void cu2cl_leave_unset_$space(const volatile __$space void* variable) {
    volatile int first = 0;
    ((__$space uchar*)variable)[first] = 0;
}
