// One template in two precisions. A device without doubles still builds the `float` kernel.

struct Window {
    float left, top, step;
};

template <class Real>
__global__ void mandelbrot(unsigned char* image, int width, Window window, bool invert) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    Real cr = window.left + Real(x) * window.step, ci = window.top + Real(y) * window.step;

    Real zr = 0, zi = 0;
    int count = 0;
    while (count < 255 && zr * zr + zi * zi < 4) {
        Real next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        count++;
    }
    image[y * width + x] = invert ? 255 - count : count;
}

template __global__ void mandelbrot<float>(unsigned char*, int, Window, bool);
template __global__ void mandelbrot<double>(unsigned char*, int, Window, bool);
