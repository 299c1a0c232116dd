//! The names of the passes.

macro_rules! passes {
    ($($pass:ident $name:literal,)*) => {
        /// A step that makes or changes the module. They compare in the order in which they run.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Pass {
            $($pass,)*
        }

        impl Pass {
            pub const ALL: &[Self] = &[$(Self::$pass,)*];

            /// As `--emit ir=PASS` and `tests/passes` spell it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$pass => $name,)*
                }
            }
        }
    };
}

passes! {
    Lower "lower",
    Recursion "recursion",
    Shifts "shifts",
    Ptx "ptx",
    Unset "unset",
    Failures "failures",
    Lockstep "lockstep",
    Forms "forms",
    Resumable "resumable",
    Convergence "convergence",
    Restrict "restrict",
    Placement "placement",
    Fp64 "fp64",
    Floats "floats",
    Conversions "conversions",
    Spaces "spaces",
    Printf "printf",
    Tables "tables",
    MemberPointers "member-pointers",
    Variables "variables",
    Frames "frames",
    Parameters "parameters",
    Arenas "arenas",
    Volatiles "volatiles",
    Vectors "vectors",
    Tidy "tidy",
    Names "names",
}
