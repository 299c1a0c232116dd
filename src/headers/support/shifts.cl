// Shifts that move every bit out when the count is too large, as NVIDIA's hardware does.

//@ cu2cl_int_shift_left
int cu2cl_int_shift_left(int value, uint count) {
    return count < 32 ? value << count : 0;
}

//@ cu2cl_int_shift_right
int cu2cl_int_shift_right(int value, uint count) {
    return value >> min(count, 31u);
}

//@ cu2cl_uint_shift_left
uint cu2cl_uint_shift_left(uint value, uint count) {
    return count < 32 ? value << count : 0;
}

//@ cu2cl_uint_shift_right
uint cu2cl_uint_shift_right(uint value, uint count) {
    return count < 32 ? value >> count : 0;
}

//@ cu2cl_long_shift_left
long cu2cl_long_shift_left(long value, uint count) {
    return count < 64 ? value << count : 0;
}

//@ cu2cl_long_shift_right
long cu2cl_long_shift_right(long value, uint count) {
    return value >> min(count, 63u);
}

//@ cu2cl_ulong_shift_left
ulong cu2cl_ulong_shift_left(ulong value, uint count) {
    return count < 64 ? value << count : 0;
}

//@ cu2cl_ulong_shift_right
ulong cu2cl_ulong_shift_right(ulong value, uint count) {
    return count < 64 ? value >> count : 0;
}
