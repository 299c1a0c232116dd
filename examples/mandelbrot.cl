// One template in two precisions. A device without doubles still builds the `float` kernel.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef struct {
    float left;
    float top;
    float step;
} Window;

// In CUDA: `mandelbrot<float>`.
__kernel void mandelbrot_float(__global uchar* image, int width, Window window, uchar invert) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    float cr = window.left + (float)x * window.step, ci = window.top + (float)y * window.step;

    float zr = 0, zi = 0;
    int count = 0;
    while (count < 255 && zr * zr + zi * zi < 4) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        count++;
    }
    image[y * width + x] = invert ? 255 - count : count;
}

#ifdef cl_khr_fp64
// In CUDA: `mandelbrot<double>`.
__kernel void mandelbrot_double(__global uchar* image, int width, Window window, uchar invert) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    double cr = window.left + (double)x * window.step, ci = window.top + (double)y * window.step;

    double zr = 0, zi = 0;
    int count = 0;
    while (count < 255 && zr * zr + zi * zi < 4) {
        double next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        count++;
    }
    image[y * width + x] = invert ? 255 - count : count;
}
#endif
