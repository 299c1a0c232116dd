// Random walks with cuRAND's two usual generators, and the seeding of their states.
#include <curand_kernel.h>

#include "bench.h"

template <class State>
__global__ void seed(State* states, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    curand_init(2024, i, 0, &states[i]);
    out[i] = curand_uniform(&states[i]);
}

template <class State>
__global__ void walk(const State* states, float* out, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    State state = states[i];
    float price = 100;
    for (int step = 0; step < steps; step++)
        price *= 1 + 0.01f * curand_normal(&state) + 0.001f * curand_uniform(&state);
    out[i] = price;
}

template <class State>
void simulate(const char* seed_name, const char* walk_name) {
    const int count = scaled(1 << 18);
    State* states = zeros<State>(count);
    float* out = zeros<float>(count);
    measure(seed_name, out, count, [&] { seed<<<count / 256, 256>>>(states, out); });
    measure(walk_name, out, count, [&] { walk<<<count / 256, 256>>>(states, out, 512); });
}

int main() {
    simulate<curandState>("seed_xorwow", "walk_xorwow");
    simulate<curandStatePhilox4_32_10_t>("seed_philox", "walk_philox");
}
