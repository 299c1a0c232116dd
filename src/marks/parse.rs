//! Marks from and to the form in which the library writes them.

use std::fmt;

use super::named::Named;
use super::{Intrinsic, Marks, Template, Unsupported};
use crate::headers;

type Flag = fn(&mut Marks) -> &mut bool;

/// The marks without arguments that set a field.
const FLAGS: &[(&str, Flag)] = &[
    ("pure", |it| &mut it.is_pure),
    ("fold", |it| &mut it.folds),
    ("fixed_types", |it| &mut it.has_fixed_types),
    ("flushes", |it| &mut it.flushes),
    ("ptx_flushes", |it| &mut it.ptx_flushes),
    ("keeps_denormals", |it| &mut it.keeps_denormals),
    ("system_scope", |it| &mut it.has_system_scope),
    ("stops_thread", |it| &mut it.stops_thread),
    ("reports_assertion", |it| &mut it.reports_assertion),
    ("reports_trap", |it| &mut it.reports_trap),
    ("texture_setting", |it| &mut it.is_texture_setting),
    ("vector", |it| &mut it.is_vector),
    ("wide_integer", |it| &mut it.is_wide_integer),
    ("host_object", |it| &mut it.is_host_object),
    ("device_object", |it| &mut it.is_device_object),
    ("own_layout", |it| &mut it.has_own_layout),
    ("nontrivial", |it| &mut it.seems_nontrivial),
];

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
            _ => match FLAGS.iter().find(|(flag, _)| *flag == name && arguments.is_empty()) {
                Some((_, field)) => {
                    *field(self) = true;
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

impl Intrinsic {
    fn parse(name: &str, arguments: &[String]) -> Result<Self, String> {
        Ok(match (name, arguments) {
            ("atomic", [operation]) => Self::Atomic(Named::parse(operation)?),
            ("fence", [scope]) => Self::Fence(Named::parse(scope)?),
            ("collective", [kind]) => Self::Collective(Named::parse(kind)?),
            ("points_into", [memory]) => Self::PointsInto(Named::parse(memory)?),
            ("read_only_load", []) => Self::ReadOnlyLoad,
            ("fresh_load", []) => Self::FreshLoad,
            ("staging", []) => Self::Staging,
            ("clock", []) => Self::Clock,
            ("sleep", []) => Self::Sleep,
            ("lanes_present", []) => Self::LanesPresent,
            ("exit", []) => Self::Exit,
            ("printf", []) => Self::Printf,
            ("flush", []) => Self::Flush,
            _ => return Err("no mark has this name and this many arguments".to_owned()),
        })
    }

    /// Its mark's name and argument.
    fn written(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Atomic(operation) => ("atomic", Some(operation.name())),
            Self::Fence(scope) => ("fence", Some(scope.name())),
            Self::Collective(kind) => ("collective", Some(kind.name())),
            Self::PointsInto(memory) => ("points_into", Some(memory.name())),
            Self::ReadOnlyLoad => ("read_only_load", None),
            Self::FreshLoad => ("fresh_load", None),
            Self::Clock => ("clock", None),
            Self::Sleep => ("sleep", None),
            Self::Exit => ("exit", None),
            Self::Printf => ("printf", None),
            Self::Flush => ("flush", None),
            Self::Staging => ("staging", None),
            Self::MustStop => ("must_stop", None),
            Self::LanesPresent => ("lanes_present", None),
            Self::SaveFrame => ("save_frame", None),
            Self::Shift { is_left } => ("shift", Some(if is_left { "left" } else { "right" })),
        }
    }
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
        words.extend(self.intrinsic.map(|intrinsic| match intrinsic.written() {
            (name, Some(argument)) => format!("{name}({argument:?})"),
            (name, None) => name.to_owned(),
        }));
        let mut copy = self.clone();
        let flags = FLAGS.iter().filter(|(_, field)| *field(&mut copy));
        words.extend(flags.map(|(name, _)| (*name).to_owned()));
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
