//! Functions, and the comment that tells a host how to launch each kernel.

use super::{Printer, layout};
use crate::ir::{Function, FunctionId, Kernel, snippet};
use crate::manifest::{self, BlockShape, Capability, Manifest, ParameterKind, VariableKind};

impl Printer<'_> {
    pub(super) fn define_function(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        self.function = Some(function);
        self.output.comments_above(&function.origin.comments.before);
        if let Some(kernel) = self.kernels.get(function.name.as_str()) {
            for paragraph in launch_notes(kernel, self.manifest) {
                self.output.paragraph(&paragraph);
            }
        }
        let attribute = inlining(function).map(|name| format!("__attribute__(({name}))"));
        attribute.iter().for_each(|attribute| self.output.code(attribute));
        let marks = self.marks(function);
        let start = (!marks.is_empty()).then(|| {
            self.output.code(&marks);
            self.output.last_code.start
        });
        self.locate(function.origin.span);
        self.output.trail(function.origin.comments.after.as_deref());
        self.output.code(&self.head(function, self.parameters(function)));
        let head = start.unwrap_or(self.output.last_code.start)..self.output.last_code.end;
        self.template_arguments(id);
        self.statements(&function.body.statements);
        self.output.close("}");
        if let Some(kernel) = self.kernels.get(function.name.as_str()) {
            self.definitions.push(self.definition(function, kernel, head));
        }
        self.function = None;
    }

    pub(super) fn declare_function(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        self.output.code(&(self.prototype(function, self.parameters(function)) + ";"));
    }

    pub(super) fn parameters(&self, function: &Function) -> Vec<String> {
        let declare = |&id| self.declare_variable(&function.locals[id]).text();
        function.parameters.iter().map(declare).collect()
    }

    /// A definition up to its opening brace.
    pub(super) fn head(&self, function: &Function, parameters: Vec<String>) -> String {
        self.prototype(function, parameters) + " {"
    }

    fn prototype(&self, function: &Function, mut parameters: Vec<String>) -> String {
        if parameters.is_empty() {
            parameters.push("void".to_owned());
        }
        let declarator = layout::list(&format!("{}(", function.name), parameters, ")");
        let text = self.declare(&function.result, function.result_alias, &declarator).text();
        let kernel = if function.kernel.is_some() { "__kernel " } else { "" };
        format!("{kernel}{text}")
    }

    /// The macros that stand above a definition. Of two limits on a group, the first counts, so this
    /// one overrides that for which `__kernel` stands.
    pub(super) fn marks(&self, function: &Function) -> String {
        let kernel = function.kernel.as_ref();
        let marks = [
            function.is_kept_as_written.then(|| snippet!("CU2CL_AS_WRITTEN").name.to_owned()),
            kernel.is_some_and(|it| it.uses_warps).then(|| snippet!("CU2CL_WARPS").name.to_owned()),
            (kernel.and_then(Kernel::largest_group).filter(|_| !self.abilities.takes_ptx))
                .map(|threads| format!("{}({threads})", snippet!("CU2CL_LAUNCH_BOUNDS").name)),
        ];
        marks.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

fn inlining(function: &Function) -> Option<&'static str> {
    match function {
        Function { kernel: Some(_), .. } | Function { is_kept_as_written: true, .. } => None,
        Function { is_no_inline: true, .. } => Some("noinline"),
        Function { is_force_inline: true, .. } if !function.origin.is_library => {
            Some("always_inline")
        }
        _ => None,
    }
}

/// What a host must know beyond the CUDA kernel's own signature.
fn launch_notes(kernel: &manifest::Kernel, manifest: &Manifest) -> Vec<String> {
    let mut notes = Vec::new();
    if kernel.name != kernel.source_name {
        notes.push(format!("In CUDA: `{}`.", kernel.source_name));
    }
    let added: Vec<String> = (kernel.parameters.iter().enumerate())
        .filter_map(|(index, parameter)| {
            let meaning = added_meaning(&parameter.kind, kernel, manifest)?;
            Some(format!("{index} `{}`, {meaning}", parameter.name))
        })
        .collect();
    if !added.is_empty() {
        notes.push(format!("Added arguments: {}.", added.join("; ")));
    }
    notes.extend(kernel.max_block.map(|most| format!("At most {most} work-items in a group.")));
    notes.extend(match kernel.block_shape {
        BlockShape::Any => None,
        BlockShape::OneRowOrWholeWarps => {
            Some("A group must have one row, or a width that is a multiple of 32.".to_owned())
        }
        BlockShape::WholeWarps => Some("A group's width must be a multiple of 32.".to_owned()),
    });
    notes.extend(kernel.capabilities.iter().filter_map(|capability| match capability {
        Capability::SharedVirtualMemory => Some("Needs shared virtual memory.".to_owned()),
        Capability::ResidentGrid => Some("All groups must be resident at once.".to_owned()),
        Capability::DistinctBuffers => {
            let names: Vec<_> = kernel
                .distinct_parameters
                .iter()
                .map(|&index| format!("`{}`", kernel.parameters[index].name))
                .collect();
            Some(format!("Each of {} needs a buffer of its own.", names.join(", ")))
        }
        Capability::PoclCbs => {
            Some("On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.".to_owned())
        }
        _ => None,
    }));
    notes
}

fn added_meaning(
    kind: &ParameterKind,
    kernel: &manifest::Kernel,
    manifest: &Manifest,
) -> Option<String> {
    Some(match kind {
        ParameterKind::Value | ParameterKind::Buffer => return None,
        ParameterKind::MemberPointer { parameter, offset } => {
            format!("the pointer at byte {offset} of `{}`", kernel.parameters[*parameter].name)
        }
        ParameterKind::State => "the threads' state, as the manifest says".to_owned(),
        ParameterKind::DynamicShared => "the launch's dynamic shared bytes".to_owned(),
        ParameterKind::Variable { variable } => {
            let variable = &manifest.variables[*variable];
            let size = variable.size;
            match variable.kind {
                VariableKind::Grid => {
                    format!("{size} new bytes for each launch, as the manifest says")
                }
                VariableKind::Texture => format!("{size} bytes that refer to a texture"),
                VariableKind::Assertions => format!("{size} zeroed bytes for a failed assertion"),
                _ if variable.initial_bytes.is_empty() && variable.addresses.is_empty() => {
                    format!("{size} bytes")
                }
                _ => format!("{size} bytes, initialised as the manifest says"),
            }
        }
    })
}
