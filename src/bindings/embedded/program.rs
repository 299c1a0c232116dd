//! Builds one file's kernels, holds its variables, and follows its plan at each launch.

use std::collections::HashMap;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{null, null_mut};
use std::sync::{Arc, Mutex, PoisonError};

use opencl3::context::Context;
use opencl3::device::Device;
use opencl3::error_codes::ClError;
use opencl3::kernel::{self, CL_KERNEL_EXEC_INFO_SVM_PTRS, Kernel};
use opencl3::memory::{
    self, Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR, ClMem,
};
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING};

use super::checks::{
    Refusal, check_arguments, check_device, check_distinct, check_shape, explain_launch, meets,
};
use super::launch::{Argument, Error, Launch, Memory, Passed, Stream, Variable};
use super::pending::{OwnBuffer, Pending};
use super::plan::{KernelPlan, Lifetime, Plan, Slot, VariablePlan};
use super::resumable::{self, Range, Run};

pub struct Program {
    plan: &'static Plan<'static>,
    /// Each is made at its first launch. OpenCL lets one thread at a time set its arguments.
    kernels: Vec<Mutex<Option<Kernel>>>,
    /// A name that several kernels share has no index.
    indices: HashMap<&'static str, Option<usize>>,
    resources: Arc<Resources>,
}

/// What a running kernel needs of its file.
pub struct Resources {
    /// The context's handle, which `program` keeps alive.
    context: usize,
    program: opencl3::program::Program,
    buffers: Vec<Buffer<u8>>,
    /// The shared virtual memory under the buffers, if kernels may load their addresses.
    allocations: Vec<usize>,
}

impl Program {
    pub fn new(context: &Context, source: &str, plan: &'static Plan) -> Result<Self, Error> {
        let options = build_options(context, plan)?;
        let program =
            opencl3::program::Program::create_and_build_from_source(context, source, &options);
        let mut indices = HashMap::new();
        for (index, kernel) in plan.kernels.iter().enumerate() {
            indices.entry(kernel.source_name).and_modify(|it| *it = None).or_insert(Some(index));
        }
        indices.extend(plan.kernels.iter().enumerate().map(|(index, it)| (it.name, Some(index))));
        Ok(Self {
            plan,
            kernels: plan.kernels.iter().map(|_| Mutex::new(None)).collect(),
            indices,
            resources: Arc::new(Resources::new(context, program.map_err(Error::Build)?, plan)?),
        })
    }

    pub fn find(&self, name: &str) -> Result<usize, Error> {
        self.indices.get(name).copied().flatten().ok_or_else(|| Error::NoSuchKernel(name.into()))
    }

    pub fn variable<T>(&self, index: usize) -> Variable<'_, T> {
        let is_read_only = self.plan.variables.0[index].is_read_only;
        Variable { buffer: &self.resources.buffers[index], is_read_only, ty: PhantomData }
    }

    pub unsafe fn launch(
        &self,
        index: usize,
        stream: &Stream,
        launch: Launch,
        arguments: &[Argument<'_>],
    ) -> Result<(), Error> {
        let info = &self.plan.kernels.0[index];
        let queue = || -> Result<Pending, Refusal> {
            let device = Device::new(stream.device()?);
            check_shape(info, &launch, &device)?;
            check_arguments(info, arguments)?;
            let mut kernel = self.kernels[index].lock().unwrap_or_else(PoisonError::into_inner);
            if kernel.is_none() {
                check_device(info, &device)?;
            }
            unsafe { self.enqueue(info, &mut kernel, stream, &launch, arguments) }
        };
        let refused = |Refusal(reason)| Error::InvalidLaunch { kernel: info.source_name, reason };
        let pending = queue().map_err(refused)?;
        // Its thread's queue is the one that has work.
        let is_held_up = pending.thread.is_some();
        stream.remember(pending);
        if is_held_up { Ok(()) } else { Ok(stream.flush()?) }
    }

    /// A kernel that may park its blocks takes the object in `kept` with it.
    unsafe fn enqueue(
        &self,
        info: &'static KernelPlan,
        kept: &mut Option<Kernel>,
        stream: &Stream,
        launch: &Launch,
        arguments: &[Argument<'_>],
    ) -> Result<Pending, Refusal> {
        let kernel =
            kept.take().map_or_else(|| Kernel::create(&self.resources.program, info.name), Ok)?;
        let (range, state) = match &info.resumable {
            Some(form) => {
                resumable::prepare(form, launch, &kernel, stream).map(|it| (it.0, Some(it.1)))?
            }
            None => (Range::new(launch.grid, launch.block), None),
        };
        let buffers =
            unsafe { self.set_arguments(info, &kernel, launch, arguments, state.as_ref()) }?;
        let (event, thread) = match (state, &info.resumable) {
            (Some(state), Some(form)) if form.may_park => {
                let run = Run { kernel, range, state, _arguments: retain_buffers(arguments)? };
                run.start(stream).map(|(event, thread)| (event, Some(thread)))?
            }
            _ => {
                let event = unsafe { range.enqueue(stream, kept.insert(kernel)) };
                (event.map_err(|error| explain_launch(error, launch))?, None)
            }
        };
        let (events, _resources) = (vec![event], Arc::clone(&self.resources));
        let mut pending = Pending { kernel: info.source_name, events, thread, buffers, _resources };
        for OwnBuffer { on_device, bytes, .. } in
            pending.buffers.iter_mut().filter(|it| !it.steps.is_empty())
        {
            let read =
                unsafe { stream.enqueue_read_buffer(on_device, CL_NON_BLOCKING, 0, bytes, &[]) };
            pending.events.push(read?);
        }
        Ok(pending)
    }

    /// Returns the buffers that it makes for this launch.
    unsafe fn set_arguments(
        &self,
        info: &KernelPlan,
        kernel: &Kernel,
        launch: &Launch,
        arguments: &[Argument<'_>],
        state: Option<&Buffer<u32>>,
    ) -> Result<Vec<OwnBuffer>, Refusal> {
        let (mut arguments, mut buffers, mut distinct) = (arguments.iter(), Vec::new(), Vec::new());
        for (slot, index) in info.slots.iter().zip(0..) {
            let passed = match *slot {
                // OpenCL takes no `__local` argument of zero bytes.
                Slot::Shared => Some(Passed::Value(null(), launch.shared_bytes.max(1))),
                Slot::State => state.map(buffer),
                Slot::Variable(variable) => Some(self.variable_argument(variable, &mut buffers)?),
                Slot::Value(_) | Slot::Pointer => arguments.next().map(|argument| argument.0),
            };
            distinct.extend(passed.filter(|_| info.distinct_slots.0.contains(&(index as usize))));
            passed.map_or(Ok(()), |passed| unsafe { set_argument(kernel, index, passed) })?;
        }
        check_distinct(&distinct)?;
        let reached = [&launch.reached[..], &self.resources.allocations].concat();
        if info.follows_addresses && !reached.is_empty() {
            let (size, list) = (std::mem::size_of_val(&reached[..]), reached.as_ptr().cast());
            unsafe {
                kernel::set_kernel_exec_info(kernel.get(), CL_KERNEL_EXEC_INFO_SVM_PTRS, size, list)
            }
            .map_err(ClError)?;
        }
        Ok(buffers)
    }

    /// A buffer that is made for this launch joins `own`.
    fn variable_argument(&self, index: usize, own: &mut Vec<OwnBuffer>) -> Result<Passed, ClError> {
        let variable = &self.plan.variables.0[index];
        match variable.lifetime {
            Lifetime::Module => Ok(buffer(&self.resources.buffers[index])),
            // A report of its own gives a failure a kernel's name.
            Lifetime::UntilFailure | Lifetime::Launch => {
                let (context, mut bytes) = (self.resources.context as *mut c_void, image(variable));
                let (flags, start) = (CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes.as_mut_ptr());
                let made =
                    unsafe { memory::create_buffer(context, flags, bytes.len(), start.cast()) };
                let on_device = Buffer::new(made?);
                let passed = buffer(&on_device);
                own.push(OwnBuffer { on_device, bytes, steps: variable.after_launch.0 });
                Ok(passed)
            }
        }
    }
}

/// Those that suit all the context's devices.
fn build_options(context: &Context, plan: &Plan) -> Result<String, ClError> {
    let mut options = Vec::new();
    for option in plan.options.iter() {
        let answers = context.devices().iter().map(|&id| meets(&Device::new(id), &option.when));
        if !answers.collect::<Result<Vec<_>, _>>()?.contains(&false) {
            options.push(option.text);
        }
    }
    Ok(options.join(" "))
}

/// What a variable's buffer starts with, but for addresses.
fn image(variable: &VariablePlan) -> Vec<u8> {
    let mut bytes = variable.initial_bytes.0.to_vec();
    bytes.resize(variable.size, 0);
    bytes
}

fn retain_buffers(arguments: &[Argument<'_>]) -> Result<Vec<Buffer<u8>>, ClError> {
    let handles = arguments.iter().filter_map(|argument| match argument.0 {
        Passed::Pointer(Memory::Buffer(handle)) if !handle.is_null() => Some(handle),
        _ => None,
    });
    handles
        .map(|it| Ok(unsafe { memory::retain_mem_object(it) }.map(|()| Buffer::new(it))?))
        .collect()
}

fn buffer<T>(buffer: &Buffer<T>) -> Passed {
    Passed::Pointer(Memory::Buffer(buffer.get()))
}

unsafe fn set_argument(kernel: &Kernel, index: u32, passed: Passed) -> Result<(), ClError> {
    unsafe {
        match passed {
            Passed::Value(bytes, size) => {
                Ok(kernel::set_kernel_arg(kernel.get(), index, size, bytes)?)
            }
            Passed::Pointer(Memory::Buffer(handle)) => kernel.set_arg(index, &handle),
            Passed::Pointer(Memory::Virtual(address)) => kernel.set_arg_svm_pointer(index, address),
        }
    }
}

impl Resources {
    fn new(
        context: &Context,
        program: opencl3::program::Program,
        plan: &Plan,
    ) -> Result<Self, Error> {
        let infos = plan.variables.0;
        let (buffers, allocations) = Default::default();
        let mut resources = Self { context: context.get() as usize, program, buffers, allocations };
        let Self { buffers, allocations, .. } = &mut resources;
        // One kernel may store a variable's address for another, and a buffer's need not last.
        let has_svm = |&id| Device::new(id).svm_mem_capability() != 0;
        let may_store = plan.kernels.iter().any(|kernel| kernel.follows_addresses)
            && context.devices().iter().all(has_svm);
        if may_store || infos.iter().any(|info| !info.addresses.is_empty()) {
            for info in infos {
                let allocation =
                    unsafe { memory::svm_alloc(context.get(), CL_MEM_READ_WRITE, info.size, 0) };
                allocations.push(allocation.map_err(ClError)? as usize);
            }
        }
        let stream = Stream::new(context)?;
        for (index, info) in infos.iter().enumerate() {
            let mut bytes = image(info);
            for &(offset, variable, addend) in info.addresses.0 {
                let address = (allocations[variable] as u64).wrapping_add_signed(addend);
                bytes[offset..offset + 8].copy_from_slice(&address.to_le_bytes());
            }
            let (flags, memory) = match allocations.get(index) {
                Some(&address) => (CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, address as *mut c_void),
                None => (CL_MEM_READ_WRITE, null_mut()),
            };
            let mut buffer = unsafe { Buffer::create(context, flags, bytes.len(), memory) }?;
            unsafe { stream.enqueue_write_buffer(&mut buffer, CL_BLOCKING, 0, &bytes, &[]) }?;
            buffers.push(buffer);
        }
        stream.synchronize()?;
        Ok(resources)
    }
}

impl Drop for Resources {
    fn drop(&mut self) {
        self.buffers.clear();
        for &address in &self.allocations {
            // A failure leaves the memory to be freed with the context.
            let _ =
                unsafe { memory::svm_free(self.context as *mut c_void, address as *mut c_void) };
        }
    }
}
