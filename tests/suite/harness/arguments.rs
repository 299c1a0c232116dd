//! What kernels take: numbers, buffers and structs. Each `T` here must be plain data for which any
//! bytes are a value.

use std::marker::PhantomData;
use std::ptr;
use std::rc::Rc;

use cu2cl::launch;
use opencl3::command_queue::{enqueue_read_buffer, enqueue_write_buffer};
use opencl3::event::Event;
use opencl3::memory::{CL_MEM_READ_WRITE, ClMem, retain_mem_object};
use opencl3::types::CL_BLOCKING;

use super::program::Driver;

pub trait Argument {
    fn passed(&self) -> launch::Argument<'_>;
}

/// A `#[repr(C)]` value or an array. The buffers behind its pointers follow all other arguments.
pub struct ByValue<T>(pub T);

impl<T: Copy> Argument for ByValue<T> {
    fn passed(&self) -> launch::Argument<'_> {
        launch::Argument::value(&self.0)
    }
}

macro_rules! numbers_are_arguments {
    ($($number:ty)*) => {$(
        impl Argument for $number {
            fn passed(&self) -> launch::Argument<'_> {
                launch::Argument::value(self)
            }
        }
    )*};
}

numbers_are_arguments!(bool i8 u8 i16 u16 i32 u32 i64 u64 f32 f64);

/// An array in device memory.
pub struct Buffer<T> {
    memory: opencl3::memory::Buffer<u8>,
    bytes: usize,
    driver: Rc<Driver>,
    element: PhantomData<T>,
}

impl<T: Copy> Buffer<T> {
    pub(super) fn new(driver: &Rc<Driver>, values: &[T]) -> Self {
        let bytes = size_of_val(values);
        // SAFETY: no host memory is given.
        let memory = unsafe {
            opencl3::memory::Buffer::create(
                &driver.context,
                CL_MEM_READ_WRITE,
                bytes,
                ptr::null_mut(),
            )
        };
        let memory = memory.unwrap();
        let buffer = Self { memory, bytes, driver: driver.clone(), element: PhantomData };
        buffer.write(values);
        buffer
    }

    pub(super) fn sharing(driver: &Rc<Driver>, other: &opencl3::memory::Buffer<u8>) -> Self {
        // SAFETY: the reference is for the new owner to release.
        unsafe { retain_mem_object(other.get()) }.unwrap();
        let (memory, bytes) = (opencl3::memory::Buffer::new(other.get()), other.size().unwrap());
        Self { memory, bytes, driver: driver.clone(), element: PhantomData }
    }

    pub fn read(&self) -> Vec<T> {
        let length = self.bytes / size_of::<T>();
        let mut values = Vec::<T>::with_capacity(length);
        let (queue, memory) = (self.driver.stream.get(), self.memory.get());
        let (bytes, target) = (length * size_of::<T>(), values.as_mut_ptr().cast());
        // SAFETY: the blocking read fills exactly `length` elements.
        unsafe {
            let read =
                enqueue_read_buffer(queue, memory, CL_BLOCKING, 0, bytes, target, 0, ptr::null());
            drop(Event::new(read.unwrap()));
            values.set_len(length);
        }
        values
    }

    pub fn write(&self, values: &[T]) {
        self.write_at(0, values);
    }

    pub(super) fn write_at<U: Copy>(&self, offset: usize, values: &[U]) {
        if values.is_empty() {
            return;
        }
        let (queue, memory) = (self.driver.stream.get(), self.memory.get());
        let (bytes, source) = (size_of_val(values), values.as_ptr().cast());
        // SAFETY: the blocking write reads only `values`, and the driver checks the range.
        let written = unsafe {
            enqueue_write_buffer(queue, memory, CL_BLOCKING, offset, bytes, source, 0, ptr::null())
        };
        drop(Event::new(written.unwrap()));
    }

    /// What a pointer to it holds on the device.
    pub fn address(&self) -> u64 {
        self.driver.address_of(self.memory.get())
    }
}

impl<T> Argument for Buffer<T> {
    fn passed(&self) -> launch::Argument<'_> {
        launch::Argument::pointer(&self.memory)
    }
}
