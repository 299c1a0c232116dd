//! Translates a file's device code for each architecture and both targets.

use std::thread;

use anyhow::{Result, bail, ensure};

use super::instances::{Instance, Instances};
use super::{Reported, warn};
use crate::console::messages;
use crate::emit::Definition;
use crate::manifest::{Kernel, Manifest, VariableKind};
use crate::pipeline::whole_program::{self, Translate};
use crate::pipeline::{self, Error, Input, Translation};
use crate::settings::{Settings, Target};

type TranslationResult = Result<Translation, Error>;

/// The code for one architecture and target.
#[derive(Clone, Default)]
pub struct DeviceCode {
    /// The value of `__CUDA_ARCH__`.
    pub arch: u32,
    pub target: Target,
    /// It is for devices without shared virtual memory.
    pub uses_arenas: bool,
    pub opencl: String,
    pub definitions: Vec<Definition>,
    pub manifest: Manifest,
    /// Why any kernel that the manifest lacks is missing.
    pub problem: String,
    /// The same with all threads resumable, for blocks that do not suit a device's work-groups.
    pub resumable: Option<Box<Self>>,
}

impl DeviceCode {
    fn new(Translation { opencl, definitions, manifest, .. }: Translation) -> Self {
        Self { opencl, definitions, manifest, ..Self::default() }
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

    /// For each of the manifest's variables, the first of the host's that names it.
    pub fn host_variables(&self) -> Vec<Option<usize>> {
        let mut on_host = vec![None; self.manifest.variables.len()];
        for (request, variable) in self.manifest.requested_variables.iter().enumerate() {
            variable.inspect(|&variable| _ = on_host[variable].get_or_insert(request));
        }
        on_host
    }
}

/// A translation, and the same with all threads resumable.
struct Forms {
    usual: TranslationResult,
    /// None if they all are already.
    resumable: Option<Box<DeviceCode>>,
}

impl Forms {
    fn new(settings: &Settings, translate: &Translate) -> Self {
        let usual = translate(settings);
        let translated = usual.as_ref().map_or_else(|error| error.partial.as_deref(), Some);
        let mut kernels = translated.iter().flat_map(|it| &it.manifest.kernels);
        let resumable = kernels.any(|kernel| kernel.resumable.is_none()).then(|| {
            let general = Settings { resumable: true, is_fallback: true, ..settings.clone() };
            let lacking =
                |error| partial(error, "only for blocks that suit the device's work-groups");
            translate(&general).map_or_else(lacking, DeviceCode::new).into()
        });
        Self { usual, resumable }
    }
}

fn finish<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().expect("translation catches panics")
}

/// The source as some architectures see it: they all get the same tokens.
pub struct Version<'i> {
    pub input: Input<'i>,
    /// For one of them.
    pub settings: Settings,
    pub architectures: Vec<u32>,
}

/// Groups the architectures. The version of `settings.arch` comes first.
pub fn versions<'i>(
    inputs: &[(u32, Input<'i>)],
    settings: &Settings,
    instances: &Instances,
) -> Vec<Version<'i>> {
    let requests = |list: &[Instance]| list.iter().map(|it| it.request.clone()).collect();
    let settings = Settings {
        instances: requests(&instances.kernels),
        variables: requests(&instances.variables),
        only_requested_instances: true,
        is_whole_program: true,
        serial_warps: true,
        ..settings.clone()
    };
    let mut inputs = inputs.to_vec();
    inputs.sort_by_key(|&(arch, _)| arch != settings.arch);
    let (mut versions, mut fingerprints) = (Vec::<Version>::new(), Vec::new());
    for &(arch, input) in &inputs {
        let settings = Settings { arch, ..settings.clone() };
        let fingerprint = (inputs.len() > 1).then(|| {
            let (portable, nvidia) =
                for_both(&settings, |it| whole_program::fingerprint(it, input));
            portable.zip(nvidia)
        });
        let fingerprint = fingerprint.flatten();
        match fingerprints.iter().position(|&known| fingerprint.is_some() && known == fingerprint) {
            Some(index) => versions[index].architectures.push(arch),
            None => {
                fingerprints.push(fingerprint);
                versions.push(Version { input, settings, architectures: vec![arch] });
            }
        }
    }
    versions
}

/// For each architecture in ascending order: the portable code, NVIDIA's if that differs, and the
/// portable code for arenas.
///
/// Only the first version must translate. Code for other architectures often needs their hardware,
/// and the program can still run as the first.
pub fn translate(versions: &[Version], instances: &Instances) -> Result<Vec<DeviceCode>> {
    let mut all = Vec::new();
    for (index, version) in versions.iter().enumerate() {
        let targets = translate_version(version, index == 0, instances)?;
        for &arch in &version.architectures {
            all.extend(targets.iter().map(|code| DeviceCode { arch, ..code.clone() }));
        }
    }
    all.sort_by_key(|code| code.arch);
    Ok(all)
}

fn translate_version(
    version: &Version,
    is_required: bool,
    instances: &Instances,
) -> Result<Vec<DeviceCode>> {
    if instances.kernels.is_empty() && instances.variables.is_empty() {
        return Ok(vec![DeviceCode::default(), DeviceCode { uses_arenas: true, ..<_>::default() }]);
    }
    let settings = Settings { keep_going: true, ..version.settings.clone() };
    let ((portable, in_arenas), nvidia) = thread::scope(|scope| {
        let nvidia = settings.for_target(Target::Nvidia);
        let nvidia = scope.spawn(move || pipeline::translate(&nvidia, version.input));
        let plain = settings.for_target(Target::Portable);
        // Only a simulator shows places in this code, and those should be the author's.
        let in_arenas = Settings { uses_arenas: true, line_directives: true, ..plain.clone() };
        let portable = whole_program::with_variants(&plain, version.input, |translate| {
            (Forms::new(&plain, translate), Forms::new(&in_arenas, translate))
        });
        (portable, finish(nvidia))
    });
    if is_required {
        match &portable.usual {
            Ok(translation) => messages::report(&translation.warnings),
            Err(_) if nvidia.is_ok() => {}
            Err(error) => {
                messages::report(&error.diagnostics);
                return Err(Reported.into());
            }
        }
    }
    let sm = version.architectures.iter().map(|arch| format!("sm_{}", arch / 10));
    let sm = sm.collect::<Vec<_>>().join(", ");
    let (problem, warning) = match (nvidia.is_ok(), is_required) {
        (true, true) => {
            ("only for NVIDIA's devices".into(), "will run only on NVIDIA's devices".into())
        }
        (true, false) => (format!("for {sm} only on NVIDIA's devices"), String::new()),
        (false, _) => {
            (format!("only for other architectures than {sm}"), format!("cannot run as {sm}"))
        }
    };
    // The portable code is right on NVIDIA's devices too, should their own fail.
    let nvidia = Some(nvidia).filter(|it| it.is_ok() || portable.usual.is_err());
    let code = |result: TranslationResult| match result {
        Ok(translation) => complete(translation, instances),
        Err(error) => Ok(partial(error, &problem)),
    };
    let with_forms =
        |Forms { usual, resumable }| code(usual).map(|it| DeviceCode { resumable, ..it });
    let mut targets = vec![with_forms(portable)?];
    if let Some((_, reasons)) = targets[0].problem.split_once(':').filter(|_| !warning.is_empty()) {
        let source = match version.input {
            Input::File(path) => path.display().to_string(),
            Input::Text { name, .. } => name.to_owned(),
        };
        warn(&format!("{source}: {} {warning}:{reasons}", missing_kernels(&targets[0], instances)));
    }
    let nvidia = nvidia.map(code).transpose()?.filter(|it| it.opencl != targets[0].opencl);
    targets.extend(nvidia.map(|code| DeviceCode { target: Target::Nvidia, ..code }));
    targets.push(DeviceCode { uses_arenas: true, ..with_forms(in_arenas)? });
    targets.iter().try_for_each(|code| require_host_sides(code, instances))?;
    Ok(targets)
}

/// The file's device text, to be translated at the link, where its errors show.
pub fn relocatable_text(version: &Version, is_required: bool) -> Result<Option<String>> {
    let result = pipeline::preprocessed_text(&version.settings, version.input, true);
    if is_required {
        messages::report(&result.diagnostics);
        ensure!(result.output.is_some(), Reported);
    }
    Ok(result.output)
}

/// The results for the portable target and for NVIDIA's.
fn for_both<T: Send>(settings: &Settings, work: impl Fn(&Settings) -> T + Sync) -> (T, T) {
    let for_target = |target| work(&settings.for_target(target));
    thread::scope(|scope| {
        let nvidia = scope.spawn(|| for_target(Target::Nvidia));
        (for_target(Target::Portable), finish(nvidia))
    })
}

fn complete(translation: Translation, instances: &Instances) -> Result<DeviceCode> {
    let code = DeviceCode::new(translation);
    let missing = missing_kernels(&code, instances);
    ensure!(missing.is_empty(), "the device pass did not find {missing}, which the host pass did");
    Ok(code)
}

/// Keeps what did translate.
fn partial(error: Error, limit: &str) -> DeviceCode {
    let errors = error.diagnostics.iter().filter(|it| it.is_error());
    let reasons: String = errors.map(|diagnostic| format!("\n  {diagnostic}")).collect();
    let translated = error.partial.map(|it| DeviceCode::new(*it)).unwrap_or_default();
    DeviceCode { problem: format!("it translates {limit}:{reasons}"), ..translated }
}

fn missing_kernels(code: &DeviceCode, instances: &Instances) -> String {
    let kernels =
        code.requested_kernels(instances.kernels.len()).into_iter().zip(&instances.kernels);
    let missing = kernels.filter(|(kernel, _)| kernel.is_none());
    missing.map(|(_, instance)| format!("`{}`", instance.name)).collect::<Vec<_>>().join(", ")
}

/// Refuses a variable that the host may be taking for another.
fn require_host_sides(code: &DeviceCode, instances: &Instances) -> Result<()> {
    let template = |name: &str| name.split_once('<').map(|(template, _)| template.to_owned());
    let requests = instances.variables.iter().zip(&code.manifest.requested_variables);
    let unmatched: Vec<_> =
        requests.filter(|(_, it)| it.is_none()).map(|(it, _)| &it.name).collect();
    let variables = code.manifest.variables.iter().zip(code.host_variables());
    for (variable, _) in variables.filter(|(_, on_host)| on_host.is_none()) {
        let name = &variable.source_name;
        let own = template(name);
        if let Some(other) = unmatched.iter().find(|it| own.is_some() && template(it) == own) {
            bail!(
                "cannot tell whether the host's `{other}` is the device's `{name}`\n\
                 help: use template arguments that device code can name too"
            );
        }
        // The host may leave a template's instance unnamed, and cannot name a function's variable.
        let start = match variable.kind {
            VariableKind::Texture => "`texture<…>` or `surface<…>`",
            VariableKind::Managed if own.is_none() && !name.contains("()::") => "`__managed__`",
            _ => continue,
        };
        bail!("cannot find the host's side of `{name}`\nhelp: begin its declaration with {start}");
    }
    Ok(())
}
