//! What the output may count on a device to do.

use super::Target;

/// The abilities that change the translation itself.
///
/// Those that only choose the body of a helper are not here: `headers/support` asks the driver's
/// compiler for them, so that one file serves every device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Abilities {
    /// Its compiler takes inline PTX.
    pub takes_ptx: bool,
    /// It has warps of 32, and any of its threads may wait for another.
    pub schedules_threads: bool,
    /// It keeps `volatile` memory out of a work-group's own cache.
    pub has_fresh_volatiles: bool,
    /// It divides, orders zeros and flushes denormals as CUDA does.
    pub has_cudas_floats: bool,
    /// It counts no program-scope `__constant` variable among a kernel's arguments.
    pub has_free_tables: bool,
    /// It takes as many bytes of parameters as CUDA does.
    pub takes_large_parameters: bool,
    /// `cl_khr_fp64`. Without it, what needs doubles gets a second form, in software.
    pub has_doubles: bool,
}

impl Abilities {
    /// What every conforming device can do.
    pub const PORTABLE: Self = Self {
        takes_ptx: false,
        schedules_threads: false,
        has_fresh_volatiles: false,
        has_cudas_floats: false,
        has_free_tables: false,
        takes_large_parameters: false,
        has_doubles: false,
    };

    /// With those that a target decides set as it has them.
    pub fn with_preset(mut self, target: Target) -> Self {
        let is_nvidia = target == Target::Nvidia;
        self.takes_ptx = is_nvidia;
        self.schedules_threads = is_nvidia;
        self.has_fresh_volatiles = is_nvidia;
        self.has_cudas_floats = is_nvidia;
        self.has_free_tables = is_nvidia;
        self.takes_large_parameters = is_nvidia;
        self
    }

    /// The name by which hosts know where the output runs.
    pub fn target(self) -> Target {
        if self.takes_ptx { Target::Nvidia } else { Target::Portable }
    }
}
