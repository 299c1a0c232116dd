// Makes the text that both 16-bit formats share speak of `bfloat16`.
#include "in_hardware.inc"

#undef CU2CL_T
#undef CU2CL_T2
#undef CU2CL_RAW
#undef CU2CL_RAW2
#undef CU2CL_NAME
#undef CU2CL_SPLAT
#undef CU2CL_FORMAT
#undef CU2CL_INFINITY

#define CU2CL_T __nv_bfloat16
#define CU2CL_T2 __nv_bfloat162
#define CU2CL_RAW __nv_bfloat16_raw
#define CU2CL_RAW2 __nv_bfloat162_raw
#define CU2CL_NAME(before, after) before##bfloat16##after
#define CU2CL_SPLAT __bfloat162bfloat162
// The bits of the exponent and of the mantissa.
#define CU2CL_FORMAT 8, 7
#define CU2CL_INFINITY 0x7f80
