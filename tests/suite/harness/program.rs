//! A translation built on an OpenCL device, and launched as the Rust bindings do.

use std::cell::OnceCell;
use std::ptr::null_mut;
use std::rc::Rc;
use std::sync::Mutex;

use cu2cl::Translation;
use cu2cl::launch::{self, Error, Module, Stream};
use cu2cl::manifest::Manifest;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{CL_MEM_WRITE_ONLY, ClMem};
use opencl3::types::{CL_BLOCKING, cl_mem};

use super::arguments::{Argument, Buffer};

pub struct Program {
    pub manifest: Manifest,
    module: Module,
    driver: Rc<Driver>,
}

pub struct Driver {
    pub stream: Stream,
    pub context: Context,
    /// Has a kernel that reports a buffer's address, since OpenCL 1.2 has no call for that.
    locator: OnceCell<opencl3::program::Program>,
}

pub struct Launch<'p> {
    program: &'p Program,
    name: &'p str,
    grid: [usize; 3],
    block: [usize; 3],
    shared: usize,
}

impl Program {
    /// Translates and builds CUDA source.
    #[track_caller]
    pub fn new(source: &str) -> Self {
        Self::build(&super::translate(source))
    }

    /// Builds on the first device, and gives the module's variables their first values.
    #[track_caller]
    pub fn build(translation: &Translation) -> Self {
        let (Translation { opencl, manifest, .. }, driver) = (translation, Rc::new(Driver::open()));
        let mut adapted = translation.clone();
        let planned = &mut adapted.manifest;
        if let Some(more) = super::build_options() {
            planned.options.iter_mut().for_each(|option| option.text += &format!(" {more}"));
        }
        // Oclgrind has no shared virtual memory, in which they put variables that hold addresses.
        let is_simulated = std::env::var_os(super::UNDER_OCLGRIND).is_some();
        if is_simulated {
            planned.variables.iter_mut().for_each(|variable| variable.addresses.clear());
        }
        let module = Module::new(&driver.context, adapted);
        let module = module.unwrap_or_else(|error| panic!("{opencl}\n{error}"));
        let built = Self { manifest: manifest.clone(), module, driver };
        if is_simulated {
            built.write_addresses();
        }
        built
    }

    fn write_addresses(&self) {
        for (index, variable) in self.manifest.variables.iter().enumerate() {
            for address in &variable.addresses {
                let target = self.variable_at::<u8>(address.variable).address();
                let value = target.wrapping_add_signed(address.addend);
                self.variable_at::<u8>(index).write_at(address.offset as usize, &[value]);
            }
        }
    }

    fn variable_at<T: Copy>(&self, index: usize) -> Buffer<T> {
        Buffer::sharing(&self.driver, self.module.buffer(index))
    }

    pub fn buffer<T: Copy>(&self, values: &[T]) -> Buffer<T> {
        Buffer::new(&self.driver, values)
    }

    pub fn zeros<T: Copy + Default>(&self, length: usize) -> Buffer<T> {
        self.buffer(&vec![T::default(); length])
    }

    /// The memory of the `__device__` or `__constant__` variable with this name in the CUDA.
    #[track_caller]
    pub fn variable<T: Copy>(&self, name: &str) -> Buffer<T> {
        let mut variables = self.manifest.variables.iter();
        let index = variables.position(|variable| variable.source_name == name);
        self.variable_at(index.unwrap_or_else(|| panic!("no variable is called {name}")))
    }

    /// A launch of one thread of the kernel with this name, in the CUDA or the OpenCL C.
    pub fn kernel<'p>(&'p self, name: &'p str) -> Launch<'p> {
        Launch { program: self, name, grid: [1; 3], block: [1; 3], shared: 0 }
    }
}

impl Launch<'_> {
    pub fn grid<const N: usize>(mut self, blocks: [usize; N]) -> Self {
        self.grid[..N].copy_from_slice(&blocks);
        self
    }

    pub fn block<const N: usize>(mut self, threads: [usize; N]) -> Self {
        self.block[..N].copy_from_slice(&threads);
        self
    }

    /// The bytes of `extern __shared__`.
    pub fn shared(self, bytes: usize) -> Self {
        Self { shared: bytes, ..self }
    }

    /// Launches the kernel, which must succeed, and waits for the end.
    #[track_caller]
    pub fn run(self, arguments: &[&dyn Argument]) {
        assert_eq!(self.failure(arguments), None);
    }

    /// Launches the kernel, and says how it failed on the device if it did.
    #[track_caller]
    pub fn failure(self, arguments: &[&dyn Argument]) -> Option<String> {
        let Program { module, driver, .. } = self.program;
        let [grid, block] = [self.grid, self.block].map(|sizes| sizes.map(|size| size as u32));
        let launch = launch::Launch::new(grid, block).shared(self.shared);
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.passed()).collect();
        // SAFETY: Oclgrind checks that the tests' kernels stay within their memory.
        let queued = unsafe { module.launch(self.name, &driver.stream, launch, &arguments) };
        match queued.and_then(|()| driver.stream.synchronize()) {
            Ok(()) => None,
            Err(Error::Failed(mut failures)) => Some(failures.remove(0).reason),
            Err(error) => panic!("{error}"),
        }
    }
}

impl Driver {
    fn open() -> Self {
        // PoCL's first look for devices is not safe in several threads at once.
        static DISCOVERY: Mutex<()> = Mutex::new(());
        let _alone = DISCOVERY.lock();
        let devices = opencl3::device::get_all_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default();
        let device = Device::new(*devices.first().expect("the tests need an OpenCL driver"));
        if std::env::var_os(super::UNDER_OCLGRIND).is_some() {
            assert!(device.name().unwrap().contains("Oclgrind"), "another driver answered");
        }
        let context = Context::from_device(&device).unwrap();
        Self { stream: Stream::new(&context).unwrap(), context, locator: OnceCell::new() }
    }

    pub fn address_of(&self, buffer: cl_mem) -> u64 {
        const SOURCE: &str =
            "__kernel void locate(__global char* p, __global ulong* out) { *out = (ulong)p; }";
        let build =
            || opencl3::program::Program::create_and_build_from_source(&self.context, SOURCE, "");
        let kernel =
            Kernel::create(self.locator.get_or_init(|| build().unwrap()), "locate").unwrap();
        let mut address = [0];
        // SAFETY: the kernel writes one word, which is read before this returns.
        unsafe {
            let out =
                opencl3::memory::Buffer::create(&self.context, CL_MEM_WRITE_ONLY, 1, null_mut());
            let (out, mut run) = (out.unwrap(), ExecuteKernel::new(&kernel));
            run.set_arg(&buffer).set_arg(&out.get()).set_global_work_size(1);
            run.enqueue_nd_range(&self.stream).unwrap();
            self.stream.enqueue_read_buffer(&out, CL_BLOCKING, 0, &mut address, &[]).unwrap();
        }
        address[0]
    }
}
