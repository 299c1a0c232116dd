//! What callers of the kernels handle: streams, launches, arguments, variables and errors.

use std::collections::VecDeque;
use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::mem::{MaybeUninit, size_of};
use std::sync::{Mutex, PoisonError};

use opencl3::command_queue::{self, CommandQueue};
use opencl3::context::Context;
use opencl3::error_codes::ClError;
use opencl3::event::Event;
use opencl3::memory::{Buffer, ClMem};
use opencl3::types::{CL_BLOCKING, cl_mem};

use super::pending::Pending;

/// Blocks in a grid, or threads in a block. A number, an array or a tuple converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dim3(pub [u32; 3]);

impl From<u32> for Dim3 {
    fn from(x: u32) -> Self {
        Self([x, 1, 1])
    }
}

impl From<[u32; 2]> for Dim3 {
    fn from([x, y]: [u32; 2]) -> Self {
        Self([x, y, 1])
    }
}

impl From<[u32; 3]> for Dim3 {
    fn from(all: [u32; 3]) -> Self {
        Self(all)
    }
}

impl From<(u32, u32)> for Dim3 {
    fn from((x, y): (u32, u32)) -> Self {
        Self([x, y, 1])
    }
}

impl From<(u32, u32, u32)> for Dim3 {
    fn from(all: (u32, u32, u32)) -> Self {
        Self(all.into())
    }
}

/// What CUDA writes as `<<<grid, block, shared>>>`.
#[derive(Clone, Debug)]
pub struct Launch {
    pub(super) grid: [u32; 3],
    pub(super) block: [u32; 3],
    pub(super) shared_bytes: usize,
    pub(super) reached: Vec<usize>,
}

impl Launch {
    /// `grid` counts blocks, and `block` counts the threads of each.
    pub fn new(grid: impl Into<Dim3>, block: impl Into<Dim3>) -> Self {
        Self { grid: grid.into().0, block: block.into().0, shared_bytes: 0, reached: Vec::new() }
    }

    /// Sets the bytes of `extern __shared__` memory.
    pub fn shared(mut self, bytes: usize) -> Self {
        self.shared_bytes = bytes;
        self
    }

    /// Names an allocation of shared virtual memory whose address the kernel loads from memory.
    pub fn reaching<T>(mut self, allocation: *const T) -> Self {
        self.reached.push(allocation as usize);
        self
    }
}

/// A null pointer of any type.
#[derive(Clone, Copy, Debug)]
pub struct Null;

/// Where a pointer argument points.
#[derive(Clone, Copy, Debug)]
pub enum Memory {
    /// The start of a buffer, or nowhere if the handle is null.
    Buffer(cl_mem),
    /// Anywhere in an allocation of shared virtual memory.
    Virtual(*const c_void),
}

/// An argument for a `void*`.
pub trait AnyPointer {
    /// Where it points.
    fn memory(&self) -> Memory;
}

/// An argument for a `T*`: a `Buffer<T>`, a pointer into shared virtual memory, [`Null`], or an
/// `Option` of one of those.
pub trait Pointer<T>: AnyPointer {}

impl<T> Pointer<T> for Null {}
impl AnyPointer for Null {
    fn memory(&self) -> Memory {
        Memory::Buffer(std::ptr::null_mut())
    }
}

impl<T> Pointer<T> for &Buffer<T> {}
impl<T> AnyPointer for &Buffer<T> {
    fn memory(&self) -> Memory {
        Memory::Buffer(self.get())
    }
}

impl<T> Pointer<T> for &mut Buffer<T> {}
impl<T> AnyPointer for &mut Buffer<T> {
    fn memory(&self) -> Memory {
        Memory::Buffer(self.get())
    }
}

impl<T> Pointer<T> for *const T {}
impl<T> AnyPointer for *const T {
    fn memory(&self) -> Memory {
        if self.is_null() { Null.memory() } else { Memory::Virtual(self.cast()) }
    }
}

impl<T> Pointer<T> for *mut T {}
impl<T> AnyPointer for *mut T {
    fn memory(&self) -> Memory {
        self.cast_const().memory()
    }
}

impl<T, P: Pointer<T>> Pointer<T> for Option<P> {}
impl<P: AnyPointer> AnyPointer for Option<P> {
    fn memory(&self) -> Memory {
        self.as_ref().map_or(Null.memory(), P::memory)
    }
}

/// One argument of a launch by name.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a>(pub(super) Passed, PhantomData<&'a ()>);

#[derive(Clone, Copy, Debug)]
pub(super) enum Passed {
    Value(*const c_void, usize),
    Pointer(Memory),
}

impl<'a> Argument<'a> {
    /// A number or a struct, passed as its bytes.
    pub fn value<T: Copy>(value: &'a T) -> Self {
        Self(Passed::Value((value as *const T).cast(), size_of::<T>()), PhantomData)
    }

    /// The same, for a type that is known only at run time.
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self(Passed::Value(bytes.as_ptr().cast(), bytes.len()), PhantomData)
    }

    /// A buffer, or anything else that a typed method takes for a pointer.
    pub fn pointer(pointer: impl AnyPointer + 'a) -> Self {
        Self(Passed::Pointer(pointer.memory()), PhantomData)
    }
}

/// A command queue that remembers its launches, so that it can name those that fail.
///
/// It dereferences to the queue, for reading and writing buffers.
pub struct Stream {
    queue: CommandQueue,
    launches: Mutex<Launches>,
}

#[derive(Default)]
struct Launches {
    running: VecDeque<Pending>,
    failures: Vec<Failure>,
}

impl Stream {
    /// A new queue on the context's first device.
    pub fn new(context: &Context) -> Result<Self, Error> {
        Ok(CommandQueue::create_default(context, 0)?.into())
    }

    /// Waits for all that was queued. The error is [`Error::Failed`] if any launch failed since the
    /// last call.
    pub fn synchronize(&self) -> Result<(), Error> {
        let mut launches = self.launches.lock().unwrap_or_else(PoisonError::into_inner);
        let Launches { running, mut failures } = std::mem::take(&mut *launches);
        drop(launches);
        failures.extend(running.into_iter().filter_map(Pending::failure));
        let finished = self.queue.finish();
        if failures.is_empty() { Ok(finished?) } else { Err(Error::Failed(failures)) }
    }

    pub(super) fn remember(&self, launch: Pending) {
        let mut launches = self.launches.lock().unwrap_or_else(PoisonError::into_inner);
        while launches.running.front().is_some_and(Pending::is_over) {
            let failure = launches.running.pop_front().and_then(Pending::failure);
            launches.failures.extend(failure);
        }
        launches.running.push_back(launch);
    }
}

/// A failure that nobody has asked about is printed, so that it does not pass unseen.
impl Drop for Stream {
    fn drop(&mut self) {
        if let Err(error @ Error::Failed(_)) = self.synchronize() {
            eprintln!("cu2cl: {error}");
        }
    }
}

/// The queue must run its commands in order, as a CUDA stream does.
impl From<CommandQueue> for Stream {
    fn from(queue: CommandQueue) -> Self {
        Self { queue, launches: Mutex::default() }
    }
}

impl std::ops::Deref for Stream {
    type Target = CommandQueue;

    fn deref(&self) -> &CommandQueue {
        &self.queue
    }
}

/// A `__device__` or `__constant__` variable. Reading and writing wait for the stream.
pub struct Variable<'m, T> {
    pub(super) buffer: &'m Buffer<u8>,
    pub(super) is_read_only: bool,
    pub(super) ty: PhantomData<T>,
}

impl<T: Copy> Variable<'_, T> {
    /// Like `cudaMemcpyFromSymbol`. It fails as [`Stream::synchronize`] does.
    pub fn read(&self, stream: &Stream) -> Result<T, Error> {
        stream.synchronize()?;
        let mut value = MaybeUninit::<T>::zeroed();
        // SAFETY: the bindings choose types that have the variable's size, and take any bytes.
        unsafe {
            let bytes = std::slice::from_raw_parts_mut(value.as_mut_ptr().cast(), size_of::<T>());
            stream.enqueue_read_buffer::<u8>(self.buffer, CL_BLOCKING, 0, bytes, &[])?;
            Ok(value.assume_init())
        }
    }

    /// Like `cudaMemcpyToSymbol`.
    pub fn write(&self, stream: &Stream, value: &T) -> Result<(), Error> {
        if self.is_read_only {
            return Err(Error::ReadOnly);
        }
        let (queue, buffer, bytes) = (stream.get(), self.buffer.get(), (value as *const T).cast());
        let (size, none) = (size_of::<T>(), std::ptr::null());
        // SAFETY: the write is over before this returns.
        let event = unsafe {
            command_queue::enqueue_write_buffer(queue, buffer, CL_BLOCKING, 0, size, bytes, 0, none)
        };
        Ok(Event::new(event.map_err(ClError)?).wait()?)
    }

    /// The variable's memory, for reading or writing a part of it.
    pub fn buffer(&self) -> &Buffer<u8> {
        self.buffer
    }
}

/// A launch that the device took, and that then went wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The kernel's name in CUDA.
    pub kernel: &'static str,
    /// The failed assertion with its place, a trap, or the driver's error.
    pub reason: String,
}

/// Why kernels could not be built, launched or finished.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The driver refused the OpenCL C. This is its log.
    Build(String),
    /// No kernel has this name, or several have.
    NoSuchKernel(String),
    /// The launch was refused, and nothing was queued.
    InvalidLaunch {
        /// The kernel's name in CUDA.
        kernel: &'static str,
        /// What is wrong.
        reason: String,
    },
    /// Earlier launches failed. They are in the order in which they were queued.
    Failed(Vec<Failure>),
    /// The variable is `const`, and the kernels have its value built in.
    ReadOnly,
    /// Any other error of OpenCL's.
    OpenCl(ClError),
}

impl From<ClError> for Error {
    fn from(error: ClError) -> Self {
        Self::OpenCl(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Build(log) => write!(out, "the driver cannot build the kernels:\n{log}"),
            Self::NoSuchKernel(name) => write!(out, "`{name}` does not name exactly one kernel"),
            Self::InvalidLaunch { kernel, reason } => {
                write!(out, "cannot launch `{kernel}`: {reason}")
            }
            Self::Failed(failures) => {
                let lines =
                    failures.iter().map(|it| format!("`{}` failed: {}", it.kernel, it.reason));
                out.write_str(&lines.collect::<Vec<_>>().join("\n"))
            }
            Self::ReadOnly => out.write_str("the variable is `const`; remove that to write it"),
            Self::OpenCl(error) => error.fmt(out),
        }
    }
}

impl std::error::Error for Error {}
