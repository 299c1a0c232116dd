// Every statement of C, and the shapes that are hard to print back.
#include "expect.cuh"

__device__ int classify(int x) {
    switch (x) {
    case 0:
        int doubled;
        doubled = 2 * x + 7;
        return doubled;
    case 1:
    case 2: x += 10;  // Falls through.
    case 3: {
        int local = x * 2;
        return local;
    }
    default: break;
    case 'a' + 1: return -2;
    }
    return -1;
}

__device__ int dangling(int a, int b) {
    int result = 0;
    if (a)
        if (b) result = 1;
        else result = 2;
    if (a) {
        if (b) result += 10;
    } else
        result += 20;
    if (!a)
        for (int i = 0; i < 2; i++)
            if (b) result += 100;
            else result += 200;
    else if (b) result += 1000;
    return result;
}

__device__ int first_negative(const int* values, int count) {
    int i = 0;
again:
    int value = values[i];
    if (value < 0) goto found;
    if (++i < count) goto again;
    return -1;
found:
    return i;
}

__global__ void branches(int one) {
    EXPECT(classify(one - 1) == 7 && classify(one) == 22 && classify(3 * one) == 6);
    EXPECT(classify(9 * one) == -1 && classify(98 * one) == -2);
    EXPECT(dangling(one, one) == 1011 && dangling(one, 0) == 2);
    EXPECT(dangling(0, one) == 220 && dangling(0, one - 1) == 420);
    int values[] = {4, 5, -one, 6};
    EXPECT(first_negative(values, 4) == 2 && first_negative(values, 2) == -1);
    if (int half = one * 4) EXPECT(half == 4);
    int assigned;
    if ((assigned = one + 1)) EXPECT(assigned == 2);
}

__global__ void loops(int one) {
    int sum = 0, values[4] = {1, 2, 3, 4};
    for (int i = 0, *p = values, step = one; i < 4; i += step, p++) sum += *p * i;
    EXPECT(sum == 20);

    int n = 0;
    do n += 3; while (n < 10 * one);
    while (n % 5) n++;
    EXPECT(n == 15);

    sum = 0;
#pragma unroll 2
    for (int i = 0;; i++) {
        if (i == 7 * one) break;
        if (i % 2) continue;
        sum += i;
    }
    EXPECT(sum == 12);

    for (n = 0; n < 5 * one; n++)
        ;
    _Pragma("unroll") for (int i = 0; i < 4; i++) n += values[i];
    EXPECT(n == 15);
}

__global__ void early_exit(int one) {
    __shared__ int squares[8];
    int t = threadIdx.x;
    if (t >= 5 * one) return;
    squares[t] = t * t;
    __syncthreads();
    EXPECT(squares[4 - t] == (4 - t) * (4 - t));
}
