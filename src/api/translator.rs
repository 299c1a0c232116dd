//! The library's way in: options, then one file to its translation or its errors.

use std::path::Path;

use crate::pipeline::{self, Error, Input, Translation};
use crate::settings::{Settings, Target};

/// Translates CUDA to OpenCL C. It holds the options, and can be used for many files.
///
/// ```
/// let cuda = "template <class T> __global__ void fill(T* out) { out[threadIdx.x] = VALUE; }";
/// let translation = cu2cl::Translator::new()
///     .define("VALUE", "7")
///     .instantiate("fill<int>")
///     .translate_source("fill.cu", cuda)?;
/// assert_eq!(translation.manifest.kernels[0].source_name, "fill<int>");
/// # Ok::<(), cu2cl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Translator {
    pub(crate) settings: Settings,
}

impl Translator {
    /// A translator for the portable target, with `__CUDA_ARCH__` at 750.
    pub fn new() -> Self {
        Self::default()
    }

    /// Translates the file at `path`.
    pub fn translate_file(&self, path: impl AsRef<Path>) -> Result<Translation, Error> {
        pipeline::translate(&self.settings, Input::File(path.as_ref()))
    }

    /// Translates `text` as if it were the file `name`, beside which its includes are looked for.
    pub fn translate_source(&self, name: &str, text: &str) -> Result<Translation, Error> {
        pipeline::translate(&self.settings, Input::Text { name, text })
    }

    /// Adds a folder to search for included files, like `-I`.
    pub fn include(&mut self, directory: impl AsRef<Path>) -> &mut Self {
        self.settings.include_directories.push(directory.as_ref().to_owned());
        self
    }

    /// Reads a file before the one that is translated, like `--include`.
    pub fn force_include(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.settings.forced_includes.push(path.as_ref().to_owned());
        self
    }

    /// Defines a macro, like `-D`. `name` may have parameters; a `value` of `None` stands for `1`.
    pub fn define<'v>(&mut self, name: &str, value: impl Into<Option<&'v str>>) -> &mut Self {
        self.settings.macros.push((name.into(), Some(value.into().unwrap_or("1").into())));
        self
    }

    /// Removes a macro that is predefined or that was defined earlier, like `-U`.
    pub fn undefine(&mut self, name: &str) -> &mut Self {
        self.settings.macros.push((name.into(), None));
        self
    }

    /// Sets `__CUDA_ARCH__`: 800 for `sm_80`.
    pub fn arch(&mut self, arch: u32) -> &mut Self {
        self.settings.arch = arch;
        self
    }

    /// Chooses the devices that the output is for.
    pub fn target(&mut self, target: Target) -> &mut Self {
        self.settings.abilities = self.settings.abilities.with_preset(target);
        self
    }

    /// Translates only the kernels whose C++ names match this pattern or another that is given.
    /// `*` stands for any text and `?` for any character.
    pub fn kernel(&mut self, pattern: &str) -> &mut Self {
        self.settings.kernels.push(pattern.into());
        self
    }

    /// Asks for an instance of a kernel template, such as `reduce<float, 256>`.
    pub fn instantiate(&mut self, instance: &str) -> &mut Self {
        self.settings.instances.push(instance.into());
        self
    }

    /// Sets the most threads in a block, which sizes the scratch memory of warp operations in
    /// kernels without `__launch_bounds__`. It is 1024 at first.
    pub fn max_block(&mut self, threads: u32) -> &mut Self {
        self.settings.max_block = threads;
        self
    }

    /// Makes every kernel's threads resumable, so that blocks of any size and shape run on any
    /// device. It has no effect on [`Target::Nvidia`], whose devices run them all.
    pub fn resumable(&mut self, enabled: bool) -> &mut Self {
        self.settings.resumable = enabled;
        self
    }

    /// Gives shuffles the second form that they have in whole programs, for tests and benchmarks.
    #[doc(hidden)]
    pub fn serial_warps(&mut self, enabled: bool) -> &mut Self {
        self.settings.serial_warps = enabled;
        self
    }

    /// Puts the kernels that translate in [`Error::partial`] when others do not.
    pub fn keep_going(&mut self, enabled: bool) -> &mut Self {
        self.settings.keep_going = enabled;
        self
    }

    /// Writes `#line` directives, so that a driver's reports point into the CUDA source.
    pub fn line_directives(&mut self, enabled: bool) -> &mut Self {
        self.settings.line_directives = enabled;
        self
    }

    /// Leaves the support code to a header that many translations share, and includes it by this
    /// name. Its text is [`Translation::support_header`].
    pub fn support_header(&mut self, name: impl Into<String>) -> &mut Self {
        self.settings.support_header = Some(name.into());
        self
    }

    /// Promises that no host writes an initialised `__constant__` variable, so that its value can
    /// stand in the OpenCL C.
    pub fn freeze_constants(&mut self, enabled: bool) -> &mut Self {
        self.settings.freeze_constants = enabled;
        self
    }

    /// Sets `__cplusplus`, like `--std`. The default is 201703.
    pub fn standard(&mut self, cplusplus: u32) -> &mut Self {
        self.settings.standard = cplusplus;
        self
    }

    /// Leaves out the software doubles, so that kernels which use `double` need `cl_khr_fp64`.
    pub fn require_fp64(&mut self, enabled: bool) -> &mut Self {
        self.settings.abilities.has_doubles = enabled;
        self
    }

    /// Computes `double` as `float`, for devices without it. Results lose precision.
    pub fn demote_fp64(&mut self, enabled: bool) -> &mut Self {
        self.settings.demote_fp64 = enabled;
        self
    }

    /// Adds a slow and exact form for devices without denormal floats, like `--software-denormals`.
    /// Without it, a launcher refuses a kernel that needs them there.
    pub fn software_denormals(&mut self, enabled: bool) -> &mut Self {
        self.settings.software_denormals = enabled;
        self
    }

    /// Trades precision for speed, as nvcc's `--use_fast_math` does. It changes the defaults of
    /// [`Self::flush_to_zero`], [`Self::precise_division`] and [`Self::precise_square_root`].
    pub fn fast_math(&mut self, enabled: bool) -> &mut Self {
        self.settings.floats.fast_math = enabled;
        self
    }

    /// Takes denormal `float` operands and results as zero, like nvcc's `--ftz`.
    pub fn flush_to_zero(&mut self, enabled: bool) -> &mut Self {
        self.settings.floats.ftz = Some(enabled);
        self
    }

    /// Rounds `float` division correctly, like nvcc's `--prec-div`.
    pub fn precise_division(&mut self, enabled: bool) -> &mut Self {
        self.settings.floats.prec_div = Some(enabled);
        self
    }

    /// Rounds `float` square roots correctly, like nvcc's `--prec-sqrt`.
    pub fn precise_square_root(&mut self, enabled: bool) -> &mut Self {
        self.settings.floats.prec_sqrt = Some(enabled);
        self
    }

    /// Lets a product and a sum be fused, like nvcc's `--fmad`. It is on at first.
    pub fn contraction(&mut self, enabled: bool) -> &mut Self {
        self.settings.floats.fmad = Some(enabled);
        self
    }
}
