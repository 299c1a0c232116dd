//! The first OpenCL device, and buffers on it.

use std::sync::LazyLock;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, ClMem};
use opencl3::types::CL_BLOCKING;

pub static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    Context::from_device(&Device::new(get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[0])).unwrap()
});

pub fn buffer<T>(values: &[T]) -> Buffer<T> {
    let host = values.as_ptr().cast_mut().cast();
    unsafe { Buffer::create(&CONTEXT, CL_MEM_COPY_HOST_PTR, values.len(), host) }.unwrap()
}

pub fn read<T: Clone + Default>(queue: &CommandQueue, buffer: &Buffer<T>) -> Vec<T> {
    let mut values = vec![T::default(); buffer.size().unwrap() / size_of::<T>()];
    unsafe { queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, &mut values, &[]) }.unwrap();
    values
}
