//! What the output may count on a device to do.

/// The abilities that change the translation itself.
///
/// Those that only choose the body of a helper are not here: `headers/support` asks the driver's
/// compiler for them, so that one file serves every device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Abilities {}

impl Abilities {
    /// Those of the `portable` target.
    pub const PORTABLE: Self = Self {};
}
