#include <curand_kernel.h>

#include "check.h"

__global__ void check(int* failed) {
    // The known answer that Philox's authors publish, for the digits of pi.
    uint4 counter = make_uint4(hidden(0x243f6a88u), 0x85a308d3, 0x13198a2e, 0x03707344);
    uint4 answer = curand_Philox4x32_10(counter, make_uint2(0xa4093822, 0x299f31d0));
    CHECK(answer.x == 0xd16cfe09 && answer.y == 0x94fdcceb && answer.z == 0x5001e420 &&
          answer.w == 0x24126ea1);

    curandState stepped, skipped;
    curand_init(hidden(7), 0, 0, &stepped);
    for (int i = 0; i < 333; i++) curand(&stepped);
    curand_init(hidden(7), 0, 333, &skipped);
    CHECK(curand(&stepped) == curand(&skipped));

    // These are cuRAND's own values.
    curandState xorwow;
    curand_init(hidden(0x1234567890ull), 5, 1000, &xorwow);
    CHECK(curand(&xorwow) == 2654855843u);
    CHECK(curand_uniform(&xorwow) == 0x1.8b7b3ap-1f);
    CHECK(curand_uniform_double(&xorwow) == 0x1.a97b7d4ac1cb6p-1);
    CHECK(near(curand_normal(&xorwow), 0.0369605f, 1e-4f));
    CHECK(near(curand_normal(&xorwow), 1.3971550f, 1e-4f));
    CHECK(near(curand_normal_double(&xorwow), 0.461576420070189, 1e-13));
    CHECK(near(curand_log_normal(&xorwow, 1, 0.5f), 1.2869849f, 1e-4f));

    curandStatePhilox4_32_10_t philox;
    curand_init(hidden(0x1234567890ull), 5, 1001, &philox);
    CHECK(curand(&philox) == 756934948u);
    CHECK(curand_uniform(&philox) == 0x1.d2c8e4p-2f);
    CHECK(curand_uniform_double(&philox) == 0x1.8003abdp-1);
    CHECK(near(curand_normal(&philox), 2.0237029f, 1e-4f));
    CHECK(near(curand_normal(&philox), -0.7417329f, 1e-4f));
    CHECK(near(curand_normal_double(&philox), 0.301149402702688, 1e-13));
    CHECK(near(curand_log_normal(&philox, 1, 0.5f), 1.4548037f, 1e-4f));
}
