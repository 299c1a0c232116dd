//! Marks from and to the form in which the library writes them.

use std::fmt;

use super::named::Named;
use super::{Intrinsic, Marks, Template, Unsupported};
use crate::headers;

/// Reads and writes the marks without arguments that set a field.
macro_rules! flags {
    ($($field:ident = $name:literal,)*) => {
        impl Marks {
            fn flag(&mut self, name: &str) -> Option<&mut bool> {
                match name {
                    $($name => Some(&mut self.$field),)*
                    _ => None,
                }
            }

            fn flags(&self) -> impl Iterator<Item = &'static str> {
                [$(self.$field.then_some($name)),*].into_iter().flatten()
            }
        }
    };
}

/// Reads and writes the marks of intrinsics.
macro_rules! intrinsics {
    ($($variant:ident $(($argument:ident))? = $name:literal,)*) => {
        impl Intrinsic {
            fn parse(name: &str, arguments: &[String]) -> Result<Self, String> {
                match (name, arguments) {
                    $(($name, [$($argument)?]) => Ok(Self::$variant $((Named::parse($argument)?))?),)*
                    _ => Err("no mark has this name and this many arguments".to_owned()),
                }
            }

            fn written(self) -> String {
                match self {
                    $(Self::$variant $(($argument))? => {
                        $name.to_owned() $(+ &format!("({:?})", $argument.name()))?
                    })*
                }
            }
        }
    };
}

flags! {
    is_pure = "pure",
    folds = "fold",
    has_fixed_types = "fixed_types",
    flushes = "flushes",
    ptx_flushes = "ptx_flushes",
    keeps_denormals = "keeps_denormals",
    has_system_scope = "system_scope",
    stops_thread = "stops_thread",
    reports_assertion = "reports_assertion",
    reports_trap = "reports_trap",
    is_texture_setting = "texture_setting",
    is_vector = "vector",
    is_wide_integer = "wide_integer",
    is_host_object = "host_object",
    is_device_object = "device_object",
    has_own_layout = "own_layout",
    seems_nontrivial = "nontrivial",
    seems_nonstandard = "nonstandard_layout",
}

intrinsics! {
    Atomic(operation) = "atomic",
    Fence(scope) = "fence",
    Collective(kind) = "collective",
    PointsInto(memory) = "points_into",
    Shift(direction) = "shift",
    ReadOnlyLoad = "read_only_load",
    FreshLoad = "fresh_load",
    Clock = "clock",
    Sleep = "sleep",
    Exit = "exit",
    Printf = "printf",
    Flush = "flush",
    Staging = "staging",
    MustStop = "must_stop",
    LanesPresent = "lanes_present",
}

impl Marks {
    /// Adds `[[cu2cl::name(arguments…)]]`, or says what is wrong with it.
    pub fn add(&mut self, name: &str, arguments: &[String]) -> Result<(), String> {
        self.set(name, arguments).map_err(|why| format!("the mark `{name}` is wrong: {why}"))
    }

    fn set(&mut self, name: &str, arguments: &[String]) -> Result<(), String> {
        match (name, arguments) {
            ("opencl", [text]) => once(&mut self.opencl, Template::parse(text)?),
            ("support", [name]) => {
                let snippet = headers::snippet(name);
                self.support.push(snippet.ok_or_else(|| format!("there is no snippet `{name}`"))?);
                Ok(())
            }
            ("extension", [name]) => once(&mut self.extension, Named::parse(name)?),
            ("approximates", [name]) => once(&mut self.approximates, Named::parse(name)?),
            ("shuffle", [kind]) => once(&mut self.shuffle, Named::parse(kind)?),
            ("index", [name]) => once(&mut self.index, Named::parse(name)?),
            ("buffer", [name]) => once(&mut self.buffer, Named::parse(name)?),
            ("trait", [name]) => once(&mut self.computed_trait, Named::parse(name)?),
            ("complete", lacking) => once(&mut self.complete_but, lacking.into()),
            ("unsupported", [what, way_round]) => {
                let (what, way_round) = (what.clone(), way_round.clone());
                once(&mut self.unsupported, Box::new(Unsupported { what, way_round }))
            }
            ("fold", []) if self.standard().is_none() => {
                Err("it must follow `opencl` with a function that the compiler knows".to_owned())
            }
            _ => match self.flag(name).filter(|_| arguments.is_empty()) {
                Some(flag) => {
                    *flag = true;
                    Ok(())
                }
                None => once(&mut self.intrinsic, Intrinsic::parse(name, arguments)?),
            },
        }
    }
}

/// A redeclaration may repeat a mark, but not change it.
fn once<T: PartialEq>(field: &mut Option<T>, value: T) -> Result<(), String> {
    if field.as_ref().is_some_and(|earlier| *earlier != value) {
        return Err("it contradicts an earlier one".to_owned());
    }
    *field = Some(value);
    Ok(())
}

/// For dumps of the intermediate form: what the back end reads, with commas between.
impl fmt::Display for Marks {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let support = self.support.iter().map(|snippet| ("support", Some(snippet.name)));
        let others = [
            ("extension", self.extension.map(|it| it.name())),
            ("shuffle", self.shuffle.map(|it| it.name())),
            ("index", self.index.map(|it| it.name())),
            ("buffer", self.buffer.map(|it| it.name())),
        ];
        let valued = [("opencl", self.opencl.as_ref().map(Template::text))].into_iter();
        let mut words: Vec<_> = (valued.chain(support).chain(others))
            .filter_map(|(name, argument)| Some(format!("{name}({:?})", argument?)))
            .collect();
        words.extend(self.intrinsic.map(Intrinsic::written));
        words.extend(self.flags().map(str::to_owned));
        formatter.write_str(&words.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Atomic, Standard};
    use super::*;

    type Written<'w> = (&'w str, &'w [&'w str]);

    fn parse(written: &[Written]) -> Result<Marks, String> {
        let mut marks = Marks::default();
        for (name, arguments) in written {
            marks.add(name, &arguments.iter().map(|&it| it.to_owned()).collect::<Vec<_>>())?;
        }
        Ok(marks)
    }

    #[test]
    fn marks_become_types() {
        let root = parse(&[("opencl", &["sqrt"]), ("pure", &[]), ("fold", &[])]).unwrap();
        assert_eq!((root.standard(), root.folds), (Some(Standard::Sqrt), true));
        assert_eq!(root.effects(), Default::default());

        let swap = parse(&[("opencl", &["atomic_xchg"]), ("atomic", &["exchange"])]).unwrap();
        assert_eq!(swap.atomic(), Some(Atomic::Exchange));
        assert!(swap.effects().writes && swap.effects().synchronises);

        // The snippet itself does not ask for the position; one that it needs does.
        let vote = parse(&[("collective", &["ballot"]), ("support", &["cu2cl_ballot"])]).unwrap();
        assert!(vote.effects().uses_position);
    }

    #[test]
    fn a_wrong_mark_is_an_error() {
        let cases: &[(&[Written], &str)] = &[
            (&[("puer", &[])], "no mark has this name"),
            (&[("pure", &["yes"])], "this many arguments"),
            (&[("unsupported", &["what"])], "this many arguments"),
            (&[("atomic", &["plus"])], "`plus` is none of exchange, "),
            (&[("support", &["cu2cl_nothing"])], "no snippet `cu2cl_nothing`"),
            (&[("opencl", &["f($x)"])], "is no OpenCL C"),
            (&[("opencl", &["sqr"]), ("fold", &[])], "must follow `opencl`"),
            (&[("clock", &[]), ("sleep", &[])], "contradicts"),
        ];
        for (written, expected) in cases {
            let error = parse(written).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }
}
