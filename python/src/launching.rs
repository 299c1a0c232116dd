//! `cu2cl::launch`, on PyOpenCL's contexts, queues and memory.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::with_exposed_provenance_mut;

use cu2cl::launch::{self, AnyPointer, Argument, Error, Launch, Memory};
use opencl3::command_queue::{CommandQueue, retain_command_queue};
use opencl3::context::Context;
use opencl3::error_codes::ClError;
use opencl3::memory::ClMem;
use pyo3::import_exception;
use pyo3::prelude::*;

use crate::Translation;

import_exception!(cu2cl.errors, DriverError);
import_exception!(cu2cl.errors, KernelError);
import_exception!(cu2cl.errors, LaunchError);

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::NoSuchKernel(_) | Error::InvalidLaunch { .. } => LaunchError::new_err(message),
        Error::Failed(_) => KernelError::new_err(message),
        _ => DriverError::new_err(message),
    }
}

fn handle(address: usize) -> *mut c_void {
    with_exposed_provenance_mut(address)
}

/// The first call of OpenCL's chooses the library, by `OPENCL_DYLIB_PATH`.
#[pyfunction]
pub fn load_opencl() -> PyResult<()> {
    opencl3::platform::get_platforms().map(drop).map_err(|error| exception(error.into()))
}

#[pyclass(frozen)]
pub struct Stream(launch::Stream);

#[pymethods]
impl Stream {
    #[new]
    fn new(queue: usize) -> PyResult<Self> {
        // SAFETY: the queue is live, and the stream releases the reference that it takes here.
        unsafe { retain_command_queue(handle(queue)) }
            .map_err(|it| exception(ClError(it).into()))?;
        Ok(Self(CommandQueue::new(handle(queue), 3).into()))
    }

    fn synchronize(&self, python: Python<'_>) -> PyResult<()> {
        python.detach(|| self.0.synchronize()).map_err(exception)
    }
}

#[derive(FromPyObject)]
enum Passed {
    Pointer(Pointer),
    Value(Vec<u8>),
}

#[derive(FromPyObject)]
struct Pointer {
    /// Of a buffer's handle, or in shared virtual memory.
    address: usize,
    is_virtual: bool,
}

impl AnyPointer for &Pointer {
    fn memory(&self) -> Memory {
        let address = handle(self.address);
        if self.is_virtual { Memory::Virtual(address) } else { Memory::Buffer(address) }
    }
}

#[pyclass(frozen)]
pub struct Module(launch::Module);

#[pymethods]
impl Module {
    #[new]
    fn new(
        python: Python<'_>,
        context: usize,
        devices: Vec<usize>,
        translation: &Translation,
    ) -> PyResult<Self> {
        let built = python.detach(|| {
            let devices: Vec<_> = devices.into_iter().map(handle).collect();
            // PyOpenCL owns this reference.
            let context = ManuallyDrop::new(Context::new(handle(context), &devices));
            launch::Module::new(&context, translation.0.clone())
        });
        built.map(Self).map_err(exception)
    }

    fn launch(
        &self,
        python: Python<'_>,
        name: &str,
        stream: &Stream,
        shape: ([u32; 3], [u32; 3], usize),
        arguments: Vec<Passed>,
        reached: Vec<usize>,
    ) -> PyResult<()> {
        let (grid, block, shared) = shape;
        let queued = python.detach(|| {
            let launch = Launch::new(grid, block).shared(shared);
            let launch = reached.into_iter().map(handle).fold(launch, |all, it| all.reaching(it));
            let arguments = arguments.iter().map(|argument| match argument {
                Passed::Pointer(pointer) => Argument::pointer(pointer),
                Passed::Value(bytes) => Argument::bytes(bytes),
            });
            // SAFETY: as with PyOpenCL's own launches, the caller answers for what the kernel does.
            unsafe { self.0.launch(name, &stream.0, launch, &arguments.collect::<Vec<_>>()) }
        });
        queued.map_err(exception)
    }

    fn buffer(&self, index: usize) -> usize {
        self.0.buffer(index).get().expose_provenance()
    }
}
