//! Checks one file's host code and its device code, each whether or not the other is sound.

use std::path::PathBuf;

use anyhow::Result;

use super::finding::{Finding, Place};
use super::project::Unit;
use super::{Request, host};
use crate::cc::Language;
use crate::diagnostics::{Code, Diagnostic};
use crate::pipeline::{self, Input, Translation};
use crate::settings::{Settings, Target};

#[derive(Default)]
pub struct Outcome {
    pub path: PathBuf,
    pub findings: Vec<Finding>,
    /// Of the kernels that translate.
    pub translation: Option<Translation>,
}

pub fn check(unit: &Unit, request: &Request) -> Result<Outcome> {
    let (path, file) = (unit.path.clone(), unit.path.display().to_string());
    if !path.is_file() {
        let finding = Finding::new(Code::Io, "the file does not exist", Place::of_file(&file));
        let findings = vec![finding.help("write the list of commands again")];
        return Ok(Outcome { path, findings, translation: None });
    }
    let options = match unit.options() {
        Ok(options) => options,
        Err(error) => {
            return Ok(Outcome {
                path,
                findings: vec![host::refusal(&error, &file)],
                translation: None,
            });
        }
    };
    let is_cuda = options.sources().any(|(_, language)| language == Language::Cuda);
    let standalone =
        Settings { is_whole_program: !request.skips_host, ..options.standalone_settings() };
    let host = (!request.skips_host).then(|| host::check(options, &file)).transpose()?;
    let (mut findings, code) = host.map(|it| (it.findings, it.code)).unwrap_or_default();
    let mut translation = None;
    if is_cuda {
        let settings = code.as_ref().and_then(|code| code.settings.as_ref()).unwrap_or(&standalone);
        let (of_device, translated) =
            translate(settings, Input::File(&path), request.target, &file);
        // Without the host compiler there is no other way to these instances.
        let is_lost = |it: &Finding| it.is(Code::UnknownInstance) && request.skips_host;
        let of_device =
            of_device.into_iter().map(|it| Finding { blocks: it.blocks || is_lost(&it), ..it });
        // The host compiler stops at the first of these, and cannot say where it is.
        if of_device.clone().any(|it| it.is(Code::HostLambda)) {
            findings.retain(|it| !it.is(Code::Build));
        }
        findings.extend(of_device);
        translation = translated;
    }
    Ok(Outcome { path, findings: without_consequences(findings), translation })
}

/// What is wrong with the device code, and the translation of what is not.
pub fn translate(
    settings: &Settings,
    input: Input,
    target: Target,
    file: &str,
) -> (Vec<Finding>, Option<Translation>) {
    let attempt = |target| match pipeline::translate(
        &Settings { keep_going: true, ..settings.for_target(target) },
        input,
    ) {
        Ok(translation) => (translation.warnings.clone(), Some(translation)),
        Err(error) => (error.diagnostics, error.partial.map(|it| *it)),
    };
    let (diagnostics, translation) = attempt(target);
    let is_of = |diagnostic: &Diagnostic, codes: &[Code]| {
        codes.iter().any(|it| it.name() == diagnostic.code)
    };
    let has_ptx =
        target == Target::Portable && diagnostics.iter().any(|it| is_of(it, &[Code::InlinePtx]));
    let on_nvidia = has_ptx.then(|| attempt(Target::Nvidia).0);
    // A project may well have files without kernels, and templates that only other files use.
    let is_idle = [Code::NoKernel, Code::NoKernelFound, Code::NoInstance, Code::KernelSkipped];
    let is_explained = diagnostics.iter().any(|it| it.is_error() && !is_of(it, &is_idle));
    let finding = |diagnostic: &Diagnostic| {
        let mut finding = Finding::of_device_code(diagnostic, file);
        finding.blocks |= finding.is(Code::HostLambda);
        let is_same = |other: &Diagnostic| other.location == diagnostic.location;
        if finding.is(Code::InlinePtx)
            && on_nvidia.as_ref().is_some_and(|all| !all.iter().any(is_same))
        {
            finding.cause.message += "; only NVIDIA's devices can run it";
        }
        finding
    };
    let is_shown = |it: &&Diagnostic| {
        !is_of(it, &is_idle) || !is_explained && is_of(it, &[Code::KernelSkipped])
    };
    (diagnostics.iter().filter(is_shown).map(finding).collect(), translation)
}

fn without_consequences(findings: Vec<Finding>) -> Vec<Finding> {
    let lacks = |code| findings.iter().any(|it| it.is(code));
    let mut consequences = Vec::new();
    if lacks(Code::MissingInclude) {
        consequences.extend([
            Code::Undeclared,
            Code::Syntax,
            Code::UnreadHeader,
            Code::UnknownInstance,
        ]);
    }
    if lacks(Code::MissingInclude) || lacks(Code::MissingLibrary) {
        consequences.push(Code::HostCompiler);
    }
    let follows = |finding: &Finding| consequences.iter().any(|&code| finding.is(code));
    findings.into_iter().map(|it| if follows(&it) { it.into_consequence() } else { it }).collect()
}
