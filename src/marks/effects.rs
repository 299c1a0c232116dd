//! What a call of a builtin may do besides computing its result from its arguments.

use super::{Intrinsic, Marks};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// It may read what its pointer arguments point to.
    pub reads: bool,
    /// It may write that, unless it is `const`.
    pub writes: bool,
    /// Other threads may count on its place among the accesses to memory.
    pub synchronises: bool,
    /// The thread may not go on after it.
    pub may_stop: bool,
    /// Its OpenCL C asks which work-item runs it, in which group, or how many there are.
    pub uses_position: bool,
    /// Two calls may differ in their results, though this thread changes nothing between them.
    pub varies: bool,
}

impl Marks {
    /// Of a builtin. Those of a function with a body are the body's.
    pub fn effects(&self) -> Effects {
        use Intrinsic::*;
        let uses_position = self.support.iter().any(|snippet| snippet.uses_position);
        let none = Effects { uses_position, ..Effects::default() };
        let access = Effects { reads: true, writes: true, ..none };
        match self.intrinsic {
            None if self.is_pure => none,
            None => access,
            Some(Atomic(_)) => Effects { synchronises: true, varies: true, ..access },
            Some(Fence(_)) => Effects { synchronises: true, ..none },
            Some(Collective(kind)) => {
                Effects { synchronises: true, varies: kind.exchanges_values(), ..none }
            }
            Some(FreshLoad | Staging) => Effects { synchronises: true, varies: true, ..none },
            Some(ReadOnlyLoad | Printf) => Effects { reads: true, ..none },
            // Where a device has no clock, a counter in memory stands in.
            Some(Clock) => Effects { varies: true, ..access },
            Some(Exit) => Effects { may_stop: true, ..none },
            Some(MustStop) => Effects { reads: true, varies: true, ..none },
            Some(Sleep | Flush | PointsInto(_) | LanesPresent | Shift(_)) => none,
        }
    }
}
