//! Translates a file's device code for both targets.

use std::thread;

use anyhow::{Result, ensure};

use super::instances::Instances;
use super::system_macros::{SystemMacros, missed_name};
use super::{Reported, warn};
use crate::manifest::{Kernel, Manifest};
use crate::pipeline::{self, Input};
use crate::settings::Settings;
use crate::{Error, Target, Translation, cli};

type Outcome = Result<Translation, Error>;

/// One target's code.
#[derive(Default)]
pub struct DeviceCode {
    pub opencl: String,
    pub manifest: Manifest,
    /// Why any kernel that the manifest lacks is missing.
    pub problem: String,
}

impl DeviceCode {
    pub fn forbid_contraction(&mut self) {
        self.opencl.insert_str(0, "#pragma OPENCL FP_CONTRACT OFF\n");
    }

    /// The kernel for each of the first `count` requests.
    pub fn requested_kernels(&self, count: usize) -> Vec<Option<&Kernel>> {
        let mut kernels = vec![None; count];
        for kernel in &self.manifest.kernels {
            for &request in &kernel.requests {
                kernels[request] = Some(kernel);
            }
        }
        kernels
    }
}

/// Returns the portable code, and then NVIDIA's if that differs.
pub fn translate(
    input: Input,
    settings: &Settings,
    instances: &Instances,
    read_system_macros: impl FnOnce() -> Result<SystemMacros>,
) -> Result<Vec<DeviceCode>> {
    if instances.kernels.is_empty() {
        return Ok(vec![DeviceCode::default()]);
    }
    let requests = instances.kernels.iter().map(|kernel| kernel.request.clone()).collect();
    let settings =
        Settings { instances: requests, only_requested_instances: true, ..settings.clone() };
    let (_, portable, nvidia) = with_system_macros(input, settings, read_system_macros)?;

    let mut targets = Vec::new();
    match portable {
        Ok(mut translation) => {
            // The host compiler has shown that no header defines what is still missed.
            translation.warnings.retain(|warning| missed_name(warning).is_none());
            cli::report(&translation.warnings);
            targets.push(complete(translation, instances)?);
        }
        Err(error) if nvidia.is_ok() => targets.push(partial(error, input, instances)),
        Err(error) => {
            cli::report(&error.diagnostics);
            return Err(Reported.into());
        }
    }
    // The portable code is right on NVIDIA's devices too, should their own fail.
    if let Ok(translation) = nvidia
        && translation.opencl != targets[0].opencl
    {
        targets.push(complete(translation, instances)?);
    }
    Ok(targets)
}

/// The file's device text, to be translated at the link, where its errors show.
pub fn relocatable_text(
    input: Input,
    settings: &Settings,
    read_system_macros: impl FnOnce() -> Result<SystemMacros>,
) -> Result<String> {
    let (settings, ..) = with_system_macros(input, settings.clone(), read_system_macros)?;
    let outcome = pipeline::preprocessed_text(&settings, input, true);
    cli::report(&outcome.diagnostics);
    outcome.output.ok_or_else(|| Reported.into())
}

/// Translates, again and again while the system's headers define macros that were missed.
fn with_system_macros(
    input: Input,
    mut settings: Settings,
    read_system_macros: impl FnOnce() -> Result<SystemMacros>,
) -> Result<(Settings, Outcome, Outcome)> {
    let (mut portable, mut nvidia) = translate_for_both(input, &settings);
    if missed_names(&portable).next().is_some() {
        let mut macros = read_system_macros()?;
        loop {
            let found: Vec<_> =
                missed_names(&portable).filter_map(|name| macros.take(name)).collect();
            if found.is_empty() {
                break;
            }
            settings.macros.splice(0..0, found);
            (portable, nvidia) = translate_for_both(input, &settings);
        }
    }
    Ok((settings, portable, nvidia))
}

fn translate_for_both(input: Input, settings: &Settings) -> (Outcome, Outcome) {
    let for_target = |target, keep_going| {
        pipeline::translate(&Settings { target, keep_going, ..settings.clone() }, input)
    };
    thread::scope(|scope| {
        let nvidia = scope.spawn(|| for_target(Target::Nvidia, false));
        (for_target(Target::Portable, true), nvidia.join().expect("translation catches panics"))
    })
}

fn missed_names(outcome: &Outcome) -> impl Iterator<Item = &str> {
    let diagnostics = match outcome {
        Ok(translation) => &translation.warnings,
        Err(error) => &error.diagnostics,
    };
    diagnostics.iter().filter_map(missed_name)
}

fn complete(translation: Translation, instances: &Instances) -> Result<DeviceCode> {
    let Translation { opencl, manifest, .. } = translation;
    let code = DeviceCode { opencl, manifest, problem: String::new() };
    let missing = missing_kernels(&code, instances);
    ensure!(missing.is_empty(), "the device pass did not find {missing}, which the host pass did");
    Ok(code)
}

/// Keeps what did translate of a file that only NVIDIA's target takes whole.
fn partial(error: Error, input: Input, instances: &Instances) -> DeviceCode {
    let errors = error.diagnostics.iter().filter(|it| it.is_error());
    let reasons: String = errors.map(|diagnostic| format!("\n  {diagnostic}")).collect();
    let (opencl, manifest) = error.partial.map(|it| (it.opencl, it.manifest)).unwrap_or_default();
    let problem = format!("it translates only for NVIDIA's devices:{reasons}");
    let code = DeviceCode { opencl, manifest, problem };
    let missing = missing_kernels(&code, instances);
    let source = match input {
        Input::File(path) => path.display().to_string(),
        Input::Text { name, .. } => name.to_owned(),
    };
    warn(&format!("{source}: {missing} will run only on NVIDIA's devices:{reasons}"));
    code
}

fn missing_kernels(code: &DeviceCode, instances: &Instances) -> String {
    let kernels =
        code.requested_kernels(instances.kernels.len()).into_iter().zip(&instances.kernels);
    let missing = kernels.filter(|(kernel, _)| kernel.is_none());
    missing.map(|(_, instance)| format!("`{}`", instance.name)).collect::<Vec<_>>().join(", ")
}
