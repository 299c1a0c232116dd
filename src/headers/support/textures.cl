// What a host knows of its textures before it builds a kernel.

//@ cu2cl_is_setting
#ifndef CU2CL_TEXTURE_SETTINGS
#define CU2CL_TEXTURE_SETTINGS ULONG_MAX
#endif
bool cu2cl_is_setting(int setting, int actual, int value) {
    uchar possible = (ulong)CU2CL_TEXTURE_SETTINGS >> 8 * setting;
    return possible == 1 << value || (possible >> value & 1 && actual == value);
}
