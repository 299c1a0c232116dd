#include "check.h"

// The test passes descriptions of these, with the modes that their names say.
// `ramp`: 4 x 2 floats, 0 10 20 30 over 100 110 120 130. `bytes`: the signed pairs (-128, 127) and
// (0, 64).
__global__ void check(int* failed, cudaTextureObject_t clamped_point,
                      cudaTextureObject_t linear_border, cudaTextureObject_t linear_wrapped,
                      cudaTextureObject_t mirrored_point, cudaTextureObject_t bytes,
                      cudaTextureObject_t normalized_bytes) {
    CHECK(tex2D<float>(clamped_point, 2.9f, 1) == 120 &&
          tex2D<float>(clamped_point, -5, 1e30f) == 100);
    CHECK(tex1Dfetch<float>(clamped_point, 3) == 30 && tex1Dfetch<float>(clamped_point, 4) == 0);
    float4 corners = tex2Dgather<float4>(clamped_point, 2, 1);
    CHECK(corners.x == 110 && corners.y == 120 && corners.z == 20 && corners.w == 10);

    CHECK(tex2D<float>(linear_border, 2, 1) == 65 &&
          tex2D<float>(linear_border, 4, 0.5f) == 15 + 3.5f);
    CHECK(tex2D<float>(linear_border, 0.5f + 1 / 3.0f, 0.5f) == 10 * 85 / 256.0f);
    CHECK(tex2D<float>(linear_wrapped, -1, 0.25f) == 15 &&
          tex2D<float>(linear_wrapped, 2.375f, 0) == 60);
    CHECK(tex1D<float>(mirrored_point, 1.1f) == 30 && tex1D<float>(mirrored_point, -0.3f) == 10);

    char2 pair;
    tex1Dfetch(&pair, bytes, 0);
    CHECK(pair.x == -128 && pair.y == 127);
    float2 unit = tex1D<float2>(normalized_bytes, 0);
    CHECK(unit.x == -1 && unit.y == 1);

    surf2Dwrite(-1.0f, clamped_point, 4, 1);
    surf2Dwrite(-2.0f, clamped_point, 16, 0, cudaBoundaryModeZero);
    CHECK(surf2Dread<float>(clamped_point, 4, 1) == -1 &&
          surf2Dread<float>(clamped_point, 0, 1) == 100);
    CHECK(surf2Dread<float>(clamped_point, 99, -1, cudaBoundaryModeClamp) == 30);
}

// `cube` has one texel on each face, which holds the face's number. `volume` is 2 x 2 x 2 and holds
// 0 to 7, with a second mipmap level that holds 100; both filters are linear.
__global__ void check_volumes(int* failed, cudaTextureObject_t cube, cudaTextureObject_t volume) {
    CHECK(texCubemap<float>(cube, 2, 1, -1) == 0 && texCubemap<float>(cube, -2, 1, 0) == 1);
    CHECK(texCubemap<float>(cube, 1, -3, 2) == 3 && texCubemap<float>(cube, 0, 0, -1) == 5);
    CHECK(tex3D<float>(volume, 0.5f, 0.5f, 0.5f) == 3.5f && tex3D<float>(volume, 0, 1, 0.625f) == 5);
    CHECK(tex2DLayered<float>(volume, 1, 0, 1) == 5 && tex2DLayered<float>(volume, 1, 0, 9) == 5);
    CHECK(tex3DLod<float>(volume, 0, 0, 0, 0.25f) == 25 && tex3DLod<float>(volume, 0, 0, 0, 7) == 100);
}
