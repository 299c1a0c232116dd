// For OpenCL's own `printf`.

//@ CU2CL_PRINTS_DOUBLE
// PoCL 3 prints all the digits of a double only for `%lf`. Drivers take that, and clang warns.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wformat"
#endif
