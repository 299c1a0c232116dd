//! A safe function over a CUDA kernel. `cargo run --example spike` tries it.

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

use std::error::Error;
use std::ptr::null_mut;

use opencl3::context::Context;
use opencl3::device::{get_all_devices, Device, CL_DEVICE_TYPE_ALL};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_WRITE_ONLY};
use opencl3::types::CL_BLOCKING;

use kernels::smooth::{Module, Range};
use kernels::{Launch, Stream};

const BLOCK: u32 = 64;

/// Convolves `signal` with `weights` on the first OpenCL device, and keeps the result from 0 to 100.
pub fn smooth(signal: &[f32], weights: [f32; 5]) -> Result<Vec<f32>, Box<dyn Error>> {
    let device = *get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("no OpenCL device")?;
    let context = Context::from_device(&Device::new(device))?;
    let stream = Stream::new(&context)?;
    let module = Module::new(&context)?;
    module.weights().write(&stream, &weights)?;

    let length = i32::try_from(signal.len())?;
    let tile_bytes = (BLOCK as usize + weights.len() - 1) * size_of::<f32>();
    let launch = Launch::new(length.unsigned_abs().div_ceil(BLOCK), BLOCK).shared(tile_bytes);
    let mut values = signal.to_vec();
    // SAFETY: both buffers have `length` values, and the kernel touches no others.
    unsafe {
        let host = values.as_mut_ptr().cast();
        let input = Buffer::create(&context, CL_MEM_COPY_HOST_PTR, signal.len(), host)?;
        let output = Buffer::create(&context, CL_MEM_WRITE_ONLY, signal.len(), null_mut())?;
        module.smooth(&stream, launch, &input, &output, length, Range { low: 0.0, high: 100.0 })?;
        stream.enqueue_read_buffer(&output, CL_BLOCKING, 0, &mut values, &[])?;
    }
    stream.synchronize()?;
    Ok(values)
}

#[test]
fn a_spike_spreads_across_blocks_and_is_clamped() {
    let mut signal = [0.0; 100];
    signal[64] = 20.0;
    let mut expected = [0.0; 100];
    expected[62..67].copy_from_slice(&[20.0, 40.0, 100.0, 80.0, 0.0]);
    assert_eq!(smooth(&signal, [-1.0, 4.0, 6.0, 2.0, 1.0]).unwrap(), expected);
}
