//! Relocatable device code. Each object carries its preprocessed device text, and the link
//! translates all of them as one program, with one table. An object's own module is then only a
//! part, which says where its kernels and variables are in that table.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::device_code::{self, DeviceCode, Version};
use super::instances::Instances;
use super::table;
use crate::pipeline::Input;
use crate::settings::{FloatOptions, Settings, join_units};

/// It holds each unit as JSON. It is never loaded.
pub const SECTION: &str = ".cu2cl.units";

/// Grows when a unit's fields or their meaning change within a release.
const REVISION: u32 = 3;

#[derive(Deserialize, Serialize)]
pub struct Unit {
    /// Its text leans on the library, and its object on the runtime, of the cu2cl that wrote it.
    version: String,
    /// The symbol that the object's host code refers to.
    pub module: String,
    /// The first is that of the architecture that must translate.
    pub texts: Vec<Text>,
    instances: Instances,
    standard: u32,
    floats: FloatOptions,
    resumable: bool,
    has_doubles: bool,
    demote_fp64: bool,
    /// For messages.
    source: String,
}

#[derive(Deserialize, Serialize)]
pub struct Text {
    architectures: Vec<u32>,
    pub text: String,
}

fn version() -> String {
    format!("{}-{REVISION}-{:x}", env!("CARGO_PKG_VERSION"), table::version())
}

impl Unit {
    pub fn new(
        module: String,
        source: String,
        versions: &[Version],
        instances: Instances,
    ) -> Result<Self> {
        let mut texts = Vec::new();
        for (index, version) in versions.iter().enumerate() {
            let text = device_code::relocatable_text(version, index == 0)?;
            let text = text.unwrap_or_else(|| format!("#error {source:?} does not preprocess\n"));
            texts.push(Text { architectures: version.architectures.clone(), text });
        }
        let Settings { standard, floats, resumable, abilities, demote_fp64, .. } =
            versions[0].settings;
        Ok(Self {
            version: version(),
            module,
            texts,
            instances,
            standard,
            floats,
            resumable,
            has_doubles: abilities.has_doubles,
            demote_fp64,
            source,
        })
    }

    /// The units in an object's section.
    pub fn read_all(section: &[u8]) -> Result<Vec<Self>> {
        let values = serde_json::Deserializer::from_slice(section).into_iter::<serde_json::Value>();
        let units = values.map(|value| match value {
            Ok(value) if value["version"] == version() => Ok(serde_json::from_value(value)?),
            _ => bail!("it was compiled by another version of cu2cl\nhelp: compile it again"),
        });
        units.collect()
    }

    /// The text of the newest architecture that `arch` can run.
    fn text(&self, arch: u32) -> Option<&str> {
        let newest =
            |text: &Text| text.architectures.iter().copied().filter(|&it| it <= arch).max();
        let texts = self.texts.iter().filter_map(|text| Some((newest(text)?, text.text.as_str())));
        texts.max_by_key(|&(newest, _)| newest).map(|(_, text)| text)
    }

    fn has_device_code(&self) -> bool {
        let qualifiers = ["__global__", "__device__"];
        self.texts.iter().any(|it| qualifiers.iter().any(|word| it.text.contains(word)))
    }
}

pub struct Linked {
    pub targets: Vec<DeviceCode>,
    pub instances: Instances,
    /// Each unit's module, and the numbers of its first kernel and of each of its variables.
    parts: Vec<(String, Vec<usize>)>,
}

pub fn link(units: &[Unit]) -> Result<Linked> {
    let architectures = units.iter().flat_map(|unit| &unit.texts).flat_map(|it| &it.architectures);
    let joined = |arch: u32| {
        let texts = units.iter().map(|unit| unit.text(arch));
        Some((arch, join_units(texts.collect::<Option<Vec<_>>>()?)))
    };
    let texts: Vec<_> =
        architectures.copied().collect::<BTreeSet<_>>().into_iter().filter_map(joined).collect();
    let name = "the linked device code";
    let inputs: Vec<_> =
        texts.iter().map(|(arch, text)| (*arch, Input::Text { name, text })).collect();

    let mut instances = Instances::default();
    let (mut kernel_units, mut variable_units) = (Vec::new(), Vec::new());
    let mut ranges = Vec::new();
    for (index, unit) in units.iter().enumerate() {
        let (first_kernel, first_variable) = (instances.kernels.len(), instances.variables.len());
        instances.kernels.extend_from_slice(&unit.instances.kernels);
        instances.variables.extend_from_slice(&unit.instances.variables);
        kernel_units.resize(instances.kernels.len(), index);
        variable_units.resize(instances.variables.len(), index);
        ranges.push((first_kernel, first_variable..instances.variables.len()));
    }
    let required = units.iter().filter_map(|unit| unit.texts.first()?.architectures.first());
    let floats = common_floats(units)?;
    let with_code = || units.iter().filter(|unit| unit.has_device_code());
    let mut settings = Settings {
        arch: required.copied().max().unwrap_or_default(),
        standard: units.iter().map(|unit| unit.standard).max().unwrap_or_default(),
        floats,
        resumable: units.iter().any(|unit| unit.resumable),
        demote_fp64: with_code().all(|unit| unit.demote_fp64),
        instance_units: Some([kernel_units, variable_units].concat()),
        ..Settings::default()
    };
    settings.abilities.has_doubles = with_code().all(|unit| unit.has_doubles);
    let versions = device_code::versions(&inputs, &settings, &instances);
    let targets = device_code::translate(&versions, &instances)?;

    // Several files may name one variable, which stands at the first one's number.
    let mut numbers: Vec<_> = (0..instances.variables.len()).collect();
    for code in &targets {
        let firsts = code.host_variables();
        for (number, variable) in numbers.iter_mut().zip(&code.manifest.requested_variables) {
            *number = variable.and_then(|variable| firsts[variable]).unwrap_or(*number);
        }
    }
    let parts = units.iter().zip(ranges).map(|(unit, (first_kernel, variables))| {
        (unit.module.clone(), [&[first_kernel], &numbers[variables]].concat())
    });
    Ok(Linked { targets, instances, parts: parts.collect() })
}

/// A precise result will do where an approximate one was allowed. Nothing will do for both a file
/// that flushes denormal numbers and one that keeps them.
fn common_floats(units: &[Unit]) -> Result<FloatOptions> {
    let units: Vec<_> = units.iter().filter(|unit| unit.has_device_code()).collect();
    let Some(first) = units.first() else { return Ok(FloatOptions::default()) };
    let flushes = first.floats.flushes_to_zero();
    for unit in &units {
        ensure!(
            unit.floats.flushes_to_zero() == flushes,
            "of {} and {}, only one flushes denormal numbers, and their device code is linked\n\
             help: compile both with the same `-ftz`, which `--use_fast_math` turns on",
            first.source,
            unit.source
        );
    }
    let any = |test: fn(FloatOptions) -> bool| units.iter().any(|unit| test(unit.floats));
    Ok(FloatOptions {
        fast_math: !any(|it| !it.fast_math),
        ftz: Some(flushes),
        prec_div: Some(any(FloatOptions::has_precise_division)),
        prec_sqrt: Some(any(FloatOptions::has_precise_square_root)),
        fmad: Some(!any(|it| !it.allows_contraction())),
    })
}

impl Linked {
    /// Assembly for the parts, as `runtime/source/kernels/modules.cpp` reads them, and a label for the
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
