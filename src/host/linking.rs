//! Relocatable device code. Each object carries its preprocessed device text, and the link
//! translates all of them as one program, with one table. An object's own module is then only a
//! part, which says where its kernels and variables are in that table.

use std::fmt::Write;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::device_code::{self, DeviceCode};
use super::instances::Instances;
use crate::pipeline::Input;
use crate::settings::{Settings, UNIT_SEPARATOR};

/// It holds each unit as JSON. It is never loaded.
pub const SECTION: &str = ".cu2cl.units";

#[derive(Deserialize, Serialize)]
pub struct Unit {
    /// The symbol that the object's host code refers to.
    pub module: String,
    pub text: String,
    pub instances: Instances,
    pub arch: u32,
    pub fast_math: bool,
    pub forbids_contraction: bool,
}

pub struct Linked {
    pub targets: Vec<DeviceCode>,
    pub instances: Instances,
    /// Each unit's module, and the numbers of its first kernel and of each of its variables.
    parts: Vec<(String, Vec<usize>)>,
}

pub fn link(units: Vec<Unit>) -> Result<Linked> {
    let settings = Settings {
        arch: units.iter().map(|unit| unit.arch).max().unwrap_or_default(),
        fast_math: units.iter().all(|unit| unit.fast_math),
        instance_units: Some(
            units
                .iter()
                .enumerate()
                .flat_map(|(index, unit)| vec![index; unit.instances.kernels.len()])
                .collect(),
        ),
        ..Settings::default()
    };
    let forbids_contraction = units.iter().any(|unit| unit.forbids_contraction);
    let (mut text, mut instances, mut parts, mut names) =
        (String::new(), Instances::default(), Vec::new(), Vec::new());
    for unit in units {
        writeln!(text, "namespace {UNIT_SEPARATOR} {{}}\n{}", unit.text)?;
        parts.push((unit.module, vec![instances.kernels.len()]));
        instances.kernels.extend(unit.instances.kernels);
        names.push(unit.instances.variables);
    }
    let input = Input::Text { name: "the linked device code", text: &text };
    let mut targets = device_code::translate(input, &settings, &instances)?;
    if forbids_contraction {
        targets.iter_mut().for_each(DeviceCode::forbid_contraction);
    }
    for (index, ((_, numbers), names)) in parts.iter_mut().zip(names).enumerate() {
        for name in names {
            // A variable that only its own file can name is told apart by the file's number.
            let own = format!("{}@{index}", name.replace("(anonymous namespace)::", ""));
            let is_own = targets
                .iter()
                .flat_map(|code| &code.manifest.variables)
                .any(|variable| variable.source_name == own);
            let name = if is_own { own } else { name };
            numbers.push(
                instances.variables.iter().position(|known| *known == name).unwrap_or_else(|| {
                    instances.variables.push(name);
                    instances.variables.len() - 1
                }),
            );
        }
    }
    Ok(Linked { targets, instances, parts })
}

impl Linked {
    /// Assembly for the parts, as `runtime/source/modules.cpp` reads them, and a label for the
    /// whole table, which must follow.
    pub fn assembly(&self) -> String {
        let part = |(module, numbers): &(String, Vec<usize>)| {
            let numbers: String = numbers.iter().map(|number| format!(", {number}")).collect();
            format!(".weak {module}\n.hidden {module}\n{module}:\n.quad 0, 0, .Lwhole{numbers}\n")
        };
        format!(
            ".data\n.balign 8\n{}.Lwhole:\n.quad 0\n",
            self.parts.iter().map(part).collect::<String>()
        )
    }
}
