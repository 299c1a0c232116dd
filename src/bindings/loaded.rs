//! Runs a translation that is made at run time, with the launcher that the bindings hold.
//!
//! ```
//! use cu2cl::launch::opencl3::context::Context;
//! use cu2cl::launch::opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
//! use cu2cl::launch::{Argument, Launch, Module, Stream};
//!
//! let cuda = "
//!     __device__ int total;
//!     template <class T> __global__ void add(T step) { atomicAdd(&total, step); }";
//! let translation =
//!     cu2cl::Translator::new().instantiate("add<short>").translate_source("add.cu", cuda)?;
//!
//! let context = Context::from_device(&Device::new(get_all_devices(CL_DEVICE_TYPE_ALL)?[0]))?;
//! let (module, stream) = (Module::new(&context, translation)?, Stream::new(&context)?);
//! unsafe {
//!     module.launch("add<short>", &stream, Launch::new(2, 32), &[Argument::value(&3_i16)])?;
//!     assert_eq!(module.variable::<i32>("total").unwrap().read(&stream)?, 192);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[path = "embedded/checks.rs"]
mod checks;
#[path = "embedded/launch.rs"]
mod launch;
#[path = "embedded/pending.rs"]
mod pending;
#[path = "embedded/program.rs"]
#[expect(dead_code, reason = "the bindings find kernels in the plan, having no translation")]
mod program;
#[path = "embedded/resumable.rs"]
mod resumable;

use std::sync::{Mutex, PoisonError};

use bumpalo::Bump;
pub use launch::*;
pub use opencl3;
use opencl3::context::Context;
use opencl3::memory::Buffer;

use super::plan::{self, Plan};
use crate::manifest::Manifest;
use crate::pipeline::Translation;

/// A translation's kernels, built for a context's devices, and its variables.
pub struct Module {
    translation: Translation,
    program: program::Program,
}

impl Module {
    /// Builds the kernels, and gives the variables their first values.
    ///
    /// A copy of each distinct manifest is kept until the process ends.
    pub fn new(context: &Context, translation: Translation) -> Result<Self, Error> {
        let plan = lasting_plan(&translation.manifest);
        Ok(Self {
            program: program::Program::new(context, &translation.opencl, plan)?,
            translation,
        })
    }

    /// What it was built from.
    pub fn translation(&self) -> &Translation {
        &self.translation
    }

    /// Queues the kernel that [`Translation::find_kernel`] gives. The arguments are the CUDA's, and
    /// then one for each pointer member of those. Their number, kinds and sizes are checked.
    ///
    /// # Safety
    /// The kernel must stay within its memory.
    pub unsafe fn launch(
        &self,
        name: &str,
        stream: &Stream,
        launch: Launch,
        arguments: &[Argument<'_>],
    ) -> Result<(), Error> {
        let index = self.translation.find_kernel(name);
        let index = index.ok_or_else(|| Error::NoSuchKernel(name.into()))?;
        unsafe { self.program.launch(index, stream, launch, arguments) }
    }

    /// The variable that [`Translation::find_variable`] gives, if it has the size of `T`.
    ///
    /// # Safety
    /// Any bytes that the variable holds must be a valid `T`.
    pub unsafe fn variable<T>(&self, name: &str) -> Option<Variable<'_, T>> {
        let index = self.translation.find_variable(name)?;
        let size = self.translation.manifest.variables[index].size;
        (size == size_of::<T>() as u64).then(|| self.program.variable(index))
    }

    /// The memory of the variable at this index of the manifest.
    ///
    /// # Panics
    /// If there is none.
    pub fn buffer(&self, index: usize) -> &Buffer<u8> {
        self.program.variable::<u8>(index).buffer
    }
}

/// The launcher takes a plan for a constant: launches and their failures may outlive its module.
fn lasting_plan(manifest: &Manifest) -> &'static Plan<'static> {
    static PLANS: Mutex<Vec<(&Manifest, &Plan)>> = Mutex::new(Vec::new());
    let mut plans = PLANS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, plan)) = plans.iter().find(|(known, _)| *known == manifest) {
        return plan;
    }
    let manifest = &*Box::leak(Box::new(manifest.clone()));
    let plan = &*Box::leak(Box::new(Plan::new(manifest, Box::leak(Box::new(Bump::new())))));
    plans.push((manifest, plan));
    plan
}
