//! What kernels take: numbers, buffers and structs. Each `T` here must be plain data for which any
//! bytes are a value.

use std::marker::PhantomData;
use std::ptr;
use std::rc::Rc;

use opencl3::command_queue::{enqueue_read_buffer, enqueue_write_buffer};
use opencl3::event::Event;
use opencl3::kernel::Kernel;
use opencl3::memory::{CL_MEM_READ_WRITE, ClMem};
use opencl3::types::CL_BLOCKING;

use super::program::Driver;

pub trait Argument {
    /// Its size in CUDA.
    fn size(&self) -> usize;

    fn pass(&self, kernel: &Kernel, index: u32);

    /// The buffer that the pointer at this offset points to.
    fn member(&self, offset: u64) -> &dyn Argument {
        panic!("the argument has no pointer at byte {offset}")
    }
}

/// A `#[repr(C)]` value or an array, with the buffer behind each of its pointers, by byte offset.
pub struct ByValue<'a, T>(pub T, pub &'a [(u64, &'a dyn Argument)]);

impl<T: Copy> Argument for ByValue<'_, T> {
    fn size(&self) -> usize {
        size_of::<T>()
    }

    fn pass(&self, kernel: &Kernel, index: u32) {
        // SAFETY: the driver copies the value, and checks its size.
        unsafe { kernel.set_arg(index, &self.0) }.unwrap();
    }

    fn member(&self, offset: u64) -> &dyn Argument {
        let found = self.1.iter().find(|(at, _)| *at == offset);
        found.unwrap_or_else(|| panic!("no buffer is given for byte {offset}")).1
    }
}

macro_rules! numbers_are_arguments {
    ($($number:ty)*) => {$(
        impl Argument for $number {
            fn size(&self) -> usize {
                size_of::<Self>()
            }

            fn pass(&self, kernel: &Kernel, index: u32) {
                ByValue(*self, &[]).pass(kernel, index);
            }
        }
    )*};
}

numbers_are_arguments!(bool i8 u8 i16 u16 i32 u32 i64 u64 f32 f64);

/// An array in device memory.
pub struct Buffer<T> {
    memory: Rc<opencl3::memory::Buffer<u8>>,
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
        let memory = Rc::new(memory.unwrap());
        let buffer = Self { memory, bytes, driver: driver.clone(), element: PhantomData };
        buffer.write(values);
        buffer
    }

    /// The same memory as elements of another type.
    pub fn view<U>(&self) -> Buffer<U> {
        let (memory, driver) = (self.memory.clone(), self.driver.clone());
        Buffer { memory, bytes: self.bytes, driver, element: PhantomData }
    }

    pub fn read(&self) -> Vec<T> {
        let length = self.bytes / size_of::<T>();
        let mut values = Vec::<T>::with_capacity(length);
        let (queue, memory) = (self.driver.queue.get(), self.memory.get());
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
        let (queue, memory) = (self.driver.queue.get(), self.memory.get());
        let (bytes, source) = (size_of_val(values), values.as_ptr().cast());
        // SAFETY: the blocking write reads only `values`, and the driver checks the range.
        let written = unsafe {
            enqueue_write_buffer(queue, memory, CL_BLOCKING, offset, bytes, source, 0, ptr::null())
        };
        drop(Event::new(written.unwrap()));
    }

    /// What a pointer to it holds on the device.
    pub fn address(&self) -> u64 {
        self.driver.address_of(self)
    }
}

impl<T> Argument for Buffer<T> {
    fn size(&self) -> usize {
        8
    }

    fn pass(&self, kernel: &Kernel, index: u32) {
        ByValue(self.memory.get(), &[]).pass(kernel, index);
    }
}
