//! A translation built on an OpenCL device, and launched as its manifest says.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Mutex;

use cu2cl::Translation;
use cu2cl::manifest::{Manifest, ParameterKind};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, Device};
use opencl3::kernel::Kernel;

use super::arguments::{Argument, Buffer};

pub struct Program {
    pub manifest: Manifest,
    program: opencl3::program::Program,
    /// One for each of the manifest's variables.
    variables: Vec<Buffer<u8>>,
    driver: Rc<Driver>,
}

pub struct Driver {
    pub queue: CommandQueue,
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
        let manifest = translation.manifest.clone();
        let driver = Rc::new(Driver::open());
        let mut options = manifest.build_options.clone();
        let abilities = Device::new(driver.context.default_device()).single_fp_config().unwrap();
        if abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0 {
            options.extend(manifest.exact_division_option.clone());
        }
        let program = driver.build(&translation.opencl, &options.join(" "));

        let variables: Vec<Buffer<u8>> = (manifest.variables.iter())
            .map(|variable| Buffer::new(&driver, &vec![0; variable.size.max(1) as usize]))
            .collect();
        for (variable, buffer) in manifest.variables.iter().zip(&variables) {
            buffer.write_at(0, &variable.first_bytes());
            for address in &variable.addresses {
                let target = variables[address.variable].address();
                buffer.write_at(
                    address.offset as usize,
                    &[target.wrapping_add_signed(address.addend)],
                );
            }
        }
        Self { manifest, program, variables, driver }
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
        self.variables[index.unwrap_or_else(|| panic!("no variable is called {name}"))].view()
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

    /// Passes the CUDA kernel's own arguments, adds the others, and waits for the end.
    #[track_caller]
    pub fn run(self, arguments: &[&dyn Argument]) {
        let Program { manifest, program, variables, driver } = self.program;
        let mut kernels = manifest.kernels.iter();
        let described =
            kernels.find(|kernel| kernel.name == self.name || kernel.source_name == self.name);
        let described = described.unwrap_or_else(|| panic!("no kernel is called {}", self.name));
        let kernel = Kernel::create(program, &described.name).unwrap();
        let mut own = 0;
        for (parameter, index) in described.parameters.iter().zip(0..) {
            match parameter.kind {
                ParameterKind::Value | ParameterKind::Buffer => {
                    let argument = arguments.get(own).expect("too few arguments");
                    assert_eq!(
                        argument.size() as u64,
                        parameter.size,
                        "size of {}",
                        parameter.name
                    );
                    argument.pass(&kernel, index);
                    own += 1;
                }
                ParameterKind::MemberPointer { parameter, offset } => {
                    arguments[parameter].member(offset).pass(&kernel, index);
                }
                ParameterKind::DynamicShared => {
                    // SAFETY: the manifest says that this is a `__local` pointer.
                    unsafe { kernel.set_arg_local_buffer(index, self.shared.max(1)) }.unwrap();
                }
                ParameterKind::Variable { variable } => variables[variable].pass(&kernel, index),
                _ => panic!("{parameter:?} is of an unknown kind"),
            }
        }
        assert_eq!(own, arguments.len(), "too many arguments");
        driver.run(&kernel, self.grid, self.block);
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
        let queue = CommandQueue::create_default(&context, 0).unwrap();
        Self { queue, context, locator: OnceCell::new() }
    }

    #[track_caller]
    fn build(&self, source: &str, options: &str) -> opencl3::program::Program {
        opencl3::program::Program::create_and_build_from_source(&self.context, source, options)
            .unwrap_or_else(|log| panic!("{source}\n{log}"))
    }

    fn run(&self, kernel: &Kernel, grid: [usize; 3], block: [usize; 3]) {
        let threads = [0, 1, 2].map(|axis| grid[axis] * block[axis]);
        let (offset, threads, block) = (std::ptr::null(), threads.as_ptr(), block.as_ptr());
        // SAFETY: both sizes have three dimensions.
        unsafe { self.queue.enqueue_nd_range_kernel(kernel.get(), 3, offset, threads, block, &[]) }
            .unwrap();
        self.queue.finish().unwrap();
    }

    pub fn address_of(self: &Rc<Self>, buffer: &dyn Argument) -> u64 {
        const SOURCE: &str =
            "__kernel void locate(__global char* p, __global ulong* out) { *out = (ulong)p; }";
        let locator = self.locator.get_or_init(|| self.build(SOURCE, ""));
        let (kernel, out) = (Kernel::create(locator, "locate").unwrap(), Buffer::new(self, &[0]));
        buffer.pass(&kernel, 0);
        out.pass(&kernel, 1);
        self.run(&kernel, [1; 3], [1; 3]);
        out.read()[0]
    }
}
