//! Compiles one CUDA file to two objects: its host code, and its table of device code.

mod layouts;
mod own_stubs;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::{Driver, Source, renamed, write};
use crate::cc::device_code::DeviceCode;
use crate::cc::instances::Instances;
use crate::cc::options::{Goal, Language};
use crate::cc::{device_code, instances, linking, members, system_macros, table, text};
use crate::pipeline;
use crate::settings::{Settings, Target};

/// Warnings that dropping the device's code would cause.
const QUIETED_WARNINGS: [&str; 6] = [
    "-Wno-unknown-pragmas",
    "-Wno-unused-function",
    "-Wno-unused-parameter",
    "-Wno-unused-variable",
    "-Wno-pedantic",
    "-Wno-unused-const-variable",
];

/// A CUDA file's host code, compiled.
pub(super) struct HostSide {
    /// The symbol of its table.
    module: String,
    pub text: PathBuf,
    pub object: PathBuf,
    pub instances: Instances,
    /// With what the host compiler knows.
    pub settings: Settings,
}

impl Driver<'_> {
    pub(super) fn compile_host_side(&self, source: &Source) -> Result<HostSide> {
        let with_macros = self.compiler.output(self.reading_command(source).args(["-E", "-dD"]))?;
        let (preprocessed, reading) = system_macros::separate(&with_macros);
        system_macros::check_sign_of_char(&reading)?;
        let command = self.preprocessing_command(Language::Cuda);
        let probe = system_macros::Probe::new(
            &command,
            self.options,
            source.path,
            &self.headers(),
            reading,
        )?;
        // Two objects may share a module only if they were made from the same text in the same way.
        let mut hasher = DefaultHasher::new();
        (&preprocessed, fs::read(source.path)?, format!("{:?}", self.options)).hash(&mut hasher);
        let module = format!("__cu2cl_module_{:016x}", hasher.finish());

        let is_relocatable = self.options.is_relocatable;
        let kernel_templates = is_relocatable || self.options.shares_kernel_templates;
        let sharing = text::Sharing { variables: is_relocatable, kernel_templates };
        let host = text::rewrite(&preprocessed, &module, sharing);
        let [host_text, host_object] =
            ["ii", "o"].map(|it| source.folder.join(renamed(source.path, it)));
        write(&host_text, &host.text)?;
        self.keep(source, "host.ii", &host.text)?;
        let mut command = self.command(Language::Cuda);
        // The instances are read from the object's symbols, so it must hold machine code.
        command
            .args(QUIETED_WARNINGS)
            .args(["-fno-lto", "-c", "-o"])
            .args([&host_object, &host_text]);
        self.compiler.run(&mut command)?;

        let mut object = fs::read(&host_object)?;
        let instances = instances::number_instances(&mut object, &host.sites)
            .with_context(|| source.path.display().to_string())?;
        self.write_with_own_stubs(&host_object, object, &module)?;

        let settings =
            Settings { host_compiler: Some(Arc::new(probe)), ..self.options.settings.clone() };
        Ok(HostSide { module, text: host_text, object: host_object, instances, settings })
    }

    pub(super) fn compile_cuda(&self, source: &Source) -> Result<Vec<PathBuf>> {
        let HostSide { module, text: host_text, object: host_object, instances, ref settings } =
            self.compile_host_side(source)?;
        let architectures = &settings.architectures;
        let inputs: Vec<_> =
            architectures.iter().map(|&arch| (arch, pipeline::Input::File(source.path))).collect();
        let versions = device_code::versions(&inputs, settings, &instances);
        if self.options.is_relocatable {
            self.compare_layouts(source, &host_text, &versions, &instances)?;
            let unit = linking::Unit::new(
                module,
                source.path.display().to_string(),
                &versions,
                instances,
            )?;
            let opening = format!(".section {},\"\",%progbits\n", linking::SECTION);
            let unit = self.assemble(&source.folder, &opening, &serde_json::to_vec(&unit)?)?;
            return Ok(vec![host_object, unit]);
        }
        let targets = device_code::translate(&versions, &instances)?;
        for code in targets.iter().filter(|it| versions.iter().any(|v| v.settings.arch == it.arch))
        {
            require_distinct_variables(code, &instances)?;
            let is_first = code.arch == settings.arch;
            let sm = if is_first { String::new() } else { format!("sm_{}.", code.arch / 10) };
            let target = if code.target == Target::Nvidia { "nvidia." } else { "" };
            let sm = if code.uses_arenas { sm + "arenas." } else { sm };
            let extension = format!("{sm}{target}cl");
            self.keep(source, &extension, code.opencl.as_bytes())?;
            if let Some(resumable) = &code.resumable {
                self.keep(source, &format!("{sm}resumable.cl"), resumable.opencl.as_bytes())?;
            }
        }
        self.compare_layouts(source, &host_text, &versions, &instances)?;
        let table = table::write(&targets, &instances);
        let opening =
            format!(".data\n.balign 8\n.weak {module}\n.hidden {module}\n{module}:\n.quad 0\n");
        Ok(vec![host_object, self.assemble(&source.folder, &opening, &table)?])
    }

    /// Makes an object of some assembly and the bytes that follow it.
    pub(super) fn assemble(&self, folder: &Path, opening: &str, bytes: &[u8]) -> Result<PathBuf> {
        let [data, assembly, object] =
            ["table", "table.s", "table.module"].map(|it| folder.join(it));
        write(&data, bytes)?;
        let path: String =
            data.as_os_str().as_encoded_bytes().iter().map(|it| format!("\\{it:03o}")).collect();
        let text =
            format!("{opening}.incbin \"{path}\"\n.section .note.GNU-stack,\"\",%progbits\n");
        write(&assembly, text)?;
        self.compiler.run(self.compiler.command().args(["-c", "-o"]).args([&object, &assembly]))?;
        Ok(object)
    }

    /// An object with the table of the inputs' relocatable device code, if they have any.
    pub(super) fn link_device_code(&self, inputs: &[String]) -> Result<Option<PathBuf>> {
        let units = members::find_units(inputs, self.options.goal == Goal::Link)?;
        if units.is_empty() {
            return Ok(None);
        }
        let linked = linking::link(&units)?;
        let table = table::write(&linked.targets, &linked.instances);
        self.assemble(self.scratch, &linked.assembly(), &table).map(Some)
    }
}

/// Types that only the host tells apart would give two of its variables one place.
fn require_distinct_variables(code: &DeviceCode, instances: &Instances) -> Result<()> {
    let firsts = code.host_variables();
    for (request, variable) in code.manifest.requested_variables.iter().enumerate() {
        if let Some(first) = variable.and_then(|it| firsts[it]).filter(|&first| first != request) {
            let [first, second] = [first, request].map(|it| &instances.variables[it].name);
            bail!(
                "`{first}` and `{second}` are one variable to the device\n\
                 help: tell them apart by template arguments of your own types"
            );
        }
    }
    Ok(())
}
