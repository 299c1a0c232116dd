//! Translates the kernel, and writes its bindings to `OUT_DIR/kernels.rs`.

fn main() {
    cu2cl::Build::new().file("kernels/smooth.cu").compile("kernels");
}
