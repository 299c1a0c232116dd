//! What the output may count on a device to do.

/// The abilities that change the translation itself.
///
/// Those that only choose the body of a helper are not here: `headers/support` asks the driver's
/// compiler for them, so that one file serves every device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Abilities {
    /// `cl_khr_fp64`. Without it, what needs doubles gets a second form, in software.
    pub has_doubles: bool,
}

impl Abilities {
    /// Those of the `portable` target.
    pub const PORTABLE: Self = Self { has_doubles: false };
}
