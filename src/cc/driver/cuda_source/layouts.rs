//! Checks that the host lays out as the device does every type that crosses between them.
//!
//! Only the host compiler knows its side. So it reads its text once more, followed by templates that
//! walk each kernel's and variable's type beside the device's, and fail at a difference.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::cc::compiler::Compiler;
use crate::cc::device_code::Version;
use crate::cc::driver::{Driver, Source, write};
use crate::cc::instances::{Instance, Instances};
use crate::cc::options::Language;
use crate::pipeline::whole_program;
use crate::sema::{Layouts, Part};

const DIFFERENCE: &str = "__cu2cl_differs<";
const HELP: &str = "help: give the type one definition for both: neither its members nor their \
    types may depend on `__CUDA_ARCH__`, and a layout option such as `-fpack-struct` or \
    `-fshort-enums` reaches only the host";

/// Something that the host must agree with.
struct Fact {
    /// As in "the size of `Point`".
    what: String,
    /// A bit-field's place is no one number.
    on_device: Option<u64>,
    place: Option<String>,
    /// The first kernel or variable that reaches it.
    user: String,
}

#[derive(Default)]
struct Comparison {
    facts: Vec<Fact>,
    text: String,
    /// How many numbers the overloads of `check` have taken.
    ids: usize,
    /// The calls of `check` for the kernel or variable that has each key.
    roots: BTreeMap<u64, String>,
}

impl Driver<'_> {
    pub(in crate::cc::driver) fn compare_layouts(
        &self,
        source: &Source,
        host_text: &Path,
        versions: &[Version],
        instances: &Instances,
    ) -> Result<()> {
        let mut comparison = Comparison::default();
        let requests: Vec<_> = instances.kernels.iter().chain(&instances.variables).collect();
        for version in versions.iter().filter(|_| !requests.is_empty()) {
            let (layouts, places) = whole_program::layouts(&version.settings, version.input);
            comparison.add(&layouts, &places, &requests);
        }
        if comparison.facts.is_empty() {
            return Ok(());
        }
        let path = source.folder.join("layouts.ii");
        let checks = comparison.source();
        write(&path, [fs::read(host_text)?, checks.into_bytes()].concat())?;

        // Private members count too, unless the program's own traits object to seeing them.
        let mut messages = String::new();
        for access in ["-fno-access-control", "-faccess-control"] {
            let mut command = self.command(Language::Cuda);
            command.args(comparison.stage().split(' '));
            command.args(["-w", "-fdiagnostics-color=never", access]).arg(&path);
            if self.options.is_verbose {
                Compiler::show(&command);
            }
            let output = command.output().context("cannot run the host compiler")?;
            messages = String::from_utf8_lossy(&output.stderr).into_owned();
            let assembly = String::from_utf8_lossy(&output.stdout);
            let findings = if output.status.success() { &*assembly } else { &messages };
            if let Some(differences) = comparison.differences(findings) {
                bail!("the host and the device disagree about a type\n{differences}{HELP}");
            }
            if output.status.success() {
                return Ok(());
            }
        }
        bail!(
            "{}: cannot compare the host's types with the device's:\n{messages}\
             help: pass what the host compiler objects to as a `void*`",
            source.path.display()
        )
    }
}

impl Comparison {
    fn add(&mut self, layouts: &Layouts, places: &[Option<String>], requests: &[&Instance]) {
        let first_id = self.ids;
        self.ids += layouts.types.len();
        let mut is_defined = vec![false; layouts.types.len()];
        for (&root, instance) in layouts.requested.iter().zip(requests) {
            let Some(root) = root else { continue };
            // Built-in types with the same names on both sides need no compiler to compare them.
            let unspaced = |name: &str| name.replace(' ', "");
            if is_built_in(layouts, root)
                && unspaced(&layouts.types[root].name) == unspaced(&instance.ty.shown)
            {
                continue;
            }
            let mut pending = vec![root];
            while let Some(index) = pending.pop() {
                if !std::mem::replace(&mut is_defined[index], true) {
                    self.define(layouts, index, first_id, places[index].as_ref(), &instance.name);
                    pending.extend(layouts.types[index].parts.iter().map(|(_, part)| part));
                }
            }
            let calls = self.roots.entry(instance.ty.key).or_default();
            _ = write!(calls, "check<Of<T>>(Id<{}>()); ", first_id + root);
        }
    }

    /// How far the host compiler must go: only its optimiser tells of bit-fields.
    fn stage(&self) -> &'static str {
        if self.facts.iter().all(|fact| fact.on_device.is_some()) {
            return "-fsyntax-only";
        }
        "-S -o - -O1 -g0 -fno-lto -fno-strict-aliasing -fno-sanitize=all"
    }

    /// What is to follow the host's text.
    fn source(&self) -> String {
        let roots = self.roots.iter().map(|(key, calls)| {
            format!(
                "template <> struct Layout<{key}ull> {{ template <class T> static void compare() \
                 {{ {calls}}} }};\n"
            )
        });
        format!(
            "\n# 1 \"<layouts>\"\nnamespace __cu2cl {{ namespace {{\n{}{}{}}} }}\n",
            include_str!("layouts.h"),
            self.text,
            roots.collect::<String>()
        )
    }

    fn new_id(&mut self) -> usize {
        self.ids += 1;
        self.ids - 1
    }

    /// Writes the overloads of `check` for a type and for each of its parts.
    fn define(
        &mut self,
        layouts: &Layouts,
        index: usize,
        first_id: usize,
        place: Option<&String>,
        user: &str,
    ) {
        let layout = &layouts.types[index];
        let side = if layout.is_declared { "" } else { "what the device has as " };
        let name = format!("{side}`{}`", layout.name);
        let add_fact = |this: &mut Self, what: String, on_device: Option<u64>| {
            this.facts.push(Fact { what, on_device, place: place.cloned(), user: user.into() });
            this.facts.len() - 1
        };
        let agree = |this: &mut Self, what: String, on_host: &str, on_device: Option<u64>| {
            let Some(value) = on_device else { return String::new() };
            format!("agree<{}, {on_host}, {value}>(); ", add_fact(this, what, on_device))
        };
        let mut body = agree(self, format!("the size of {name}"), "sizeof(T)", layout.size);
        body += &agree(self, format!("the alignment of {name}"), "alignof(T)", layout.alignment);
        if layout.is_function {
            let count = layout.parts.len() as u64;
            let on_host = format!("Parameters<T, {count}>::count");
            body += &agree(self, "the number of parameters".into(), &on_host, Some(count));
        }
        for (part, ty) in &layout.parts {
            let (mut condition, mut offset) = (String::new(), String::new());
            let part = match part {
                Part::Member { name: member, offset: on_device } => {
                    let what = format!("the offset of `{member}` in {name}");
                    offset =
                        agree(self, what, &format!("__builtin_offsetof(T, {member})"), *on_device);
                    condition
                        .extend(on_device.map(|_| format!(", class = decltype(&T::{member})")));
                    format!("decltype(T::{member})")
                }
                Part::BitField { name: member, bits } => {
                    let fact = add_fact(self, format!("the bits of `{member}` in {name}"), None);
                    offset = format!(
                        "agree_on_bits<{fact}, T, {}, {}>([](T& it) {{ return bool(it.{member}); }}); ",
                        bits.start, bits.end
                    );
                    format!("decltype(T::{member})")
                }
                Part::Target => "decltype(*object<T>())".to_owned(),
                Part::Argument(index) => format!("typename Argument<{index}, T>::Type"),
            };
            let (id, ty) = (self.new_id(), first_id + ty);
            _ = writeln!(
                self.text,
                "template <class T, class Part = {part}{condition}> void check(Id<{id}>) \
                 {{ {offset}check<Of<Part>>(Id<{ty}>()); }}"
            );
            body += &format!("check<T>(Id<{id}>()); ");
        }
        let condition = layout.size.map_or("", |_| ", unsigned long = sizeof(T)");
        let id = first_id + index;
        _ = writeln!(self.text, "template <class T{condition}> void check(Id<{id}>) {{ {body}}}");
    }

    /// A line for each fact that the host compiler's messages deny, if there is any.
    fn differences(&self, messages: &str) -> Option<String> {
        let denied = messages.split(DIFFERENCE).skip(1).filter_map(|rest| {
            let (fact, on_host) = rest.split_once('>')?.0.split_once(", ")?;
            let on_host = on_host.trim_end_matches(char::is_alphabetic).parse::<u64>().ok()?;
            Some((fact.parse::<usize>().ok().filter(|&it| it < self.facts.len())?, on_host))
        });
        let mut denied: Vec<_> = denied.collect();
        denied.sort_unstable();
        denied.dedup();
        let lines = denied.iter().map(|&(fact, on_host)| {
            let Fact { what, on_device, place, user } = &self.facts[fact];
            let place = place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
            let difference = match on_device {
                Some(value) => format!("is {on_host} on the host and {value} on the device"),
                None => "differ".to_owned(),
            };
            format!("  {place}{what} {difference}, and `{user}` uses it\n")
        });
        (!denied.is_empty()).then(|| lines.collect())
    }
}

fn is_built_in(layouts: &Layouts, index: usize) -> bool {
    let layout = &layouts.types[index];
    !layout.is_declared && layout.parts.iter().all(|&(_, part)| is_built_in(layouts, part))
}
