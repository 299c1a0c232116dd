#include <cooperative_groups.h>

struct Point {
    union { float x, r; };
};

template <int STEP>
__global__ void gather(Point* points) {
    const int count = 4;
    float values[count * STEP] = {};
    values[STEP] = points[cooperative_groups::this_thread_block().thread_rank()].x;
    points->r = values[count];
}

template __global__ void gather<2>(Point*);
