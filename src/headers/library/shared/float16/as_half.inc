// Makes the text that both 16-bit formats share speak of `half`.
#include "in_hardware.inc"

#undef CU2CL_T
#undef CU2CL_T2
#undef CU2CL_RAW
#undef CU2CL_RAW2
#undef CU2CL_NAME
#undef CU2CL_SPLAT
#undef CU2CL_FORMAT
#undef CU2CL_INFINITY

#define CU2CL_T __half
#define CU2CL_T2 __half2
#define CU2CL_RAW __half_raw
#define CU2CL_RAW2 __half2_raw
#define CU2CL_NAME(before, after) before##half##after
#define CU2CL_SPLAT __half2half2
// The bits of the exponent and of the mantissa.
#define CU2CL_FORMAT 5, 10
#define CU2CL_INFINITY 0x7c00
