//! Builds the manifest while the passes run. Its types are CUDA's, as hosts see them; its kernels'
//! names are the final ones.

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{Accesses, Source};
use super::parameters::{self, MemberPointer};
use super::variables::{self, Group};
use super::{driver_needs, hidden, large_parameters};
use crate::ir::{self, FunctionId, GlobalId, Module, Space, Storage, StructId};
use crate::manifest::{
    self, Access, Capability, Lifetime, Manifest, Parameter, ParameterKind, VariableKind,
};
use crate::numbering::Numbering;
use crate::rewrite::semantics::{floats, printf};
use crate::rewrite::spaces::Findings;
use crate::settings::Settings;

const POINTER_SIZE: u64 = 8;

/// What a kernel takes.
struct Interface {
    /// One that the passes add has no name until they are done.
    parameters: Vec<Parameter>,
    member_pointers: Vec<MemberPointer>,
    follows_foreign_addresses: bool,
    accesses: Accesses,
    /// To what it reaches by pointers that are no parameters.
    loaded_access: Access,
    shared_bytes: u64,
}

#[derive(Default)]
pub struct Description {
    is_whole_program: bool,
    has_limited_parameters: bool,
    interfaces: FxHashMap<FunctionId, Interface>,
    variables: Vec<manifest::Variable>,
    variable_indices: FxHashMap<GlobalId, usize>,
    variable_names: Names,
    /// The variables with their types in CUDA, in case a pass makes a parameter of one more.
    variable_types: FxHashMap<GlobalId, ir::Type>,
    structs: Vec<manifest::Struct>,
    struct_names: FxHashMap<StructId, String>,
    taken_struct_names: Names,
}

impl Description {
    pub fn new(
        module: &Module,
        host_variables: &[GlobalId],
        mut accesses: FxHashMap<FunctionId, Accesses>,
        settings: &Settings,
    ) -> Self {
        let types = module.globals.iter().map(|(id, global)| (id, global.variable.ty.clone()));
        let mut description = Self {
            is_whole_program: settings.is_whole_program,
            has_limited_parameters: large_parameters::are_limited(settings),
            variable_types: types.collect(),
            ..Self::default()
        };
        let mut globals = host_variables.to_vec();
        variables::sort(module, &mut globals);
        for &id in &globals {
            description.variable(module, id);
        }
        for (variable, id) in description.variables.iter_mut().zip(globals) {
            for &(offset, target, addend) in
                module.globals[id].image.iter().flat_map(|i| &i.addresses)
            {
                let Some(&target) = description.variable_indices.get(&target) else { continue };
                variable.addresses.push(manifest::Address { offset, variable: target, addend });
            }
        }
        for &root in module.roots.iter().filter(|&&id| module.functions[id].kernel.is_some()) {
            let accesses = accesses.remove(&root).unwrap_or_default();
            let interface = description.interface(module, &module.functions[root], accesses);
            description.interfaces.insert(root, interface);
        }
        description
    }

    /// Ties the interfaces to the copies that inference has made of the roots.
    pub fn replace_roots(&mut self, old: &[FunctionId], new: &[FunctionId], findings: &Findings) {
        let mut interfaces = std::mem::take(&mut self.interfaces);
        for (old, new) in old.iter().zip(new) {
            if let Some(mut interface) = interfaces.remove(old) {
                interface.follows_foreign_addresses |=
                    findings.follow_foreign_addresses.contains(new);
                self.interfaces.insert(*new, interface);
            }
        }
    }

    pub fn member_pointers(&self, kernel: FunctionId) -> &[MemberPointer] {
        self.interfaces.get(&kernel).map_or(&[], |interface| &interface.member_pointers)
    }

    /// Notes that a kernel takes dynamic shared memory, and then those of `used` that are buffers.
    pub fn add_variables(
        &mut self,
        module: &Module,
        id: FunctionId,
        dynamic: bool,
        used: &[GlobalId],
    ) {
        let mut more = Vec::new();
        if dynamic {
            more.push(added_pointer(ParameterKind::DynamicShared, manifest::Type::Void, false));
        }
        for &global in used.iter().filter(|&&id| !module.globals[id].storage.is_shared()) {
            let variable = self.variable(module, global);
            let to = match &self.variables[variable].ty {
                manifest::Type::Array { of, .. } => (**of).clone(),
                other => other.clone(),
            };
            let is_const = module.globals[global].storage == Storage::Constant;
            let accesses = self.interfaces.get(&id).map(|interface| &interface.accesses);
            let access = accesses.map(|it| it.to(Source::Variable(global))).unwrap_or_default();
            let pointer = added_pointer(ParameterKind::Variable { variable }, to, is_const);
            more.push(Parameter { access, ..pointer });
        }
        if let Some(interface) = self.interfaces.get_mut(&id) {
            interface.parameters.extend(more);
            let globals = used.iter().map(|&id| &module.globals[id]);
            let shared =
                globals.filter(|it| it.storage == Storage::Shared && !it.origin.is_library);
            interface.shared_bytes = total_bytes(module, shared.map(|it| &it.variable));
        }
    }

    /// Notes that a kernel takes the buffer of its resumable threads.
    pub fn add_state(&mut self, id: FunctionId) {
        let state = added_pointer(ParameterKind::State, manifest::Type::Void, false);
        self.interfaces.get_mut(&id).into_iter().for_each(|it| it.parameters.push(state.clone()));
    }

    pub fn pass_in_buffer(&mut self, kernel: FunctionId, parameter: usize) {
        if let Some(interface) = self.interfaces.get_mut(&kernel) {
            interface.parameters[parameter].is_in_buffer = true;
        }
    }

    pub fn finish(mut self, module: &Module, settings: &Settings) -> Manifest {
        let extensions = module.extensions();
        let printing = module.callers_of(|id| printf::is_printf(&module.builtins[id]));
        let sampling = module.callers_of(|id| module.builtins[id].marks.is_texture_setting);
        let computing = module
            .functions_with(|expr| floats::tiny::needs_denormals(module, expr, settings.floats));
        let mut kernels = Vec::new();
        for &root in &module.roots {
            let function = &module.functions[root];
            let (Some(kernel), Some(interface)) = (&function.kernel, self.interfaces.remove(&root))
            else {
                continue;
            };
            let (mut parameters, mut names) = (interface.parameters, Names::default());
            for (parameter, &id) in parameters.iter_mut().zip(&function.parameters) {
                let is_named = !parameter.name.is_empty();
                let hint = if is_named { &parameter.name } else { &function.locals[id].name };
                parameter.name = names.unique(hint);
            }
            let has_grid = parameters.iter().any(|it| {
                matches!(it.kind, ParameterKind::Variable { variable }
                    if self.variables[variable].kind == VariableKind::Grid)
            });
            let numbered = parameters.iter().enumerate();
            let distinct_parameters: Vec<_> = numbered
                .filter_map(|(index, it)| it.access.needs_own_buffer.then_some(index))
                .collect();
            let capabilities = [
                (Capability::SharedVirtualMemory, interface.follows_foreign_addresses),
                (Capability::PoclCbs, kernel.needs_pocl_cbs),
                (Capability::Printf, printing.contains(&root)),
                // Elsewhere, blocks that meet are resumable.
                (Capability::ResidentGrid, has_grid && settings.abilities.schedules_threads),
                (Capability::DistinctBuffers, !distinct_parameters.is_empty()),
            ];
            let (mut requirements, mut slow_without) = (Vec::new(), Vec::new());
            match (computing.contains(&root), &module.without_denormals) {
                (false, _) => {}
                (true, None) => requirements.push(driver_needs::denormals(settings)),
                (true, Some(_)) => slow_without.push(driver_needs::software_denormals(settings)),
            }
            let bound = kernel.launch_bounds.map(|(threads, _)| threads);
            kernels.push(manifest::Kernel {
                name: function.name.clone(),
                source_name: function.origin.source_name.clone(),
                parameters,
                resumable: kernel.resumable.as_ref().map(|form| manifest::Resumable {
                    block_bytes: form.block_bytes,
                    thread_bytes: form.thread_bytes,
                    may_park: form.may_park,
                    needs_all_blocks: form.needs_all_blocks,
                }),
                local_bytes: local_bytes(module, function),
                shared_bytes: interface.shared_bytes,
                extra_cpu_local_bytes: kernel.extra_cpu_local_bytes,
                max_block: bound.into_iter().chain(kernel.scratch_threads).min(),
                block_shape: kernel.block_shape,
                distinct_parameters,
                extensions: extensions.of_function(root),
                capabilities: capabilities
                    .iter()
                    .filter(|need| need.1)
                    .map(|need| need.0)
                    .collect(),
                requirements,
                environment: kernel
                    .needs_pocl_cbs
                    .then(driver_needs::pocl_cbs)
                    .into_iter()
                    .collect(),
                slow_without,
                extension_uses: Vec::new(),
                requests: kernel.requests.clone(),
                loaded_access: interface.loaded_access,
                samples_textures: settings.is_whole_program && sampling.contains(&root),
            });
        }
        let float_options = floats::build_options(module, settings);
        Manifest {
            format_version: manifest::FORMAT_VERSION,
            target: settings.abilities.target(),
            options: driver_needs::options(&float_options, &module.snippets()),
            build_options: [vec![driver_needs::STANDARD.into()], float_options.always].concat(),
            exact_division_option: float_options.exact_division,
            kernels,
            variables: self.variables,
            structs: self.structs,
            requested_variables: (module.requested_variables.iter())
                .map(|global| self.variable_indices.get(global.as_ref()?).copied())
                .collect(),
        }
    }

    fn interface(
        &mut self,
        module: &Module,
        kernel: &ir::Function,
        accesses: Accesses,
    ) -> Interface {
        let mut parameters = Vec::new();
        for (parameter, &id) in kernel.parameters.iter().enumerate() {
            let variable = &kernel.locals[id];
            let access = accesses.to(Source::Argument { parameter, offset: 0 });
            let is_buffer = variable.ty.as_pointer().is_some();
            parameters.push(Parameter {
                name: variable.name.clone(),
                kind: if is_buffer { ParameterKind::Buffer } else { ParameterKind::Value },
                ty: self.ty(module, &variable.ty),
                size: module.size_and_alignment(&variable.ty).0,
                access: if is_buffer { access } else { Access::default() },
                is_in_buffer: false,
            });
        }
        let (mut member_pointers, mut has_hidden_pointers) =
            parameters::member_pointers(module, kernel);
        let mut loaded_access = accesses.to(Source::Loaded);
        if self.has_limited_parameters
            && member_pointers.len() > large_parameters::MOST_MEMBER_POINTERS
        {
            has_hidden_pointers = true;
            for MemberPointer { parameter, offset, .. } in member_pointers.drain(..) {
                let access = accesses.to(Source::Argument { parameter, offset });
                loaded_access.is_written |= access.is_written;
                loaded_access.may_poll |= access.may_poll;
                loaded_access.may_signal |= access.may_signal;
                parameters[parameter].access.needs_own_buffer |= access.needs_own_buffer;
            }
        }
        for &MemberPointer { parameter, offset, ref ty, .. } in &member_pointers {
            let (kind, ty) =
                (ParameterKind::MemberPointer { parameter, offset }, self.ty(module, ty));
            let access = accesses.to(Source::Argument { parameter, offset });
            parameters.push(Parameter { access, ..added(kind, ty) });
        }
        Interface {
            parameters,
            member_pointers,
            follows_foreign_addresses: has_hidden_pointers,
            accesses,
            loaded_access,
            shared_bytes: 0,
        }
    }

    /// A variable's index in the manifest, which it joins if it is new.
    fn variable(&mut self, module: &Module, id: GlobalId) -> usize {
        if let Some(&index) = self.variable_indices.get(&id) {
            return index;
        }
        let global = &module.globals[id];
        let ty = self.variable_types.get(&id).unwrap_or(&global.variable.ty).clone();
        let (size, alignment) = module.size_and_alignment(&ty);
        let bytes = global.image.iter().flat_map(|image| &image.bytes);
        let group = variables::group(module, global);
        let mut variable = manifest::Variable {
            name: self.variable_names.unique(variables::name(global)),
            source_name: global.origin.source_name.clone(),
            kind: match (group, global.storage) {
                (Group::Texture, _) => VariableKind::Texture,
                (_, Storage::Managed) => VariableKind::Managed,
                (_, Storage::Constant | Storage::Frozen) => VariableKind::Constant,
                _ => VariableKind::Device,
            },
            ty: self.ty(module, &ty),
            size,
            alignment: global.variable.alignment.unwrap_or(alignment),
            initial_bytes: bytes.map(|byte| format!("{byte:02x}")).collect(),
            is_read_only: global.storage == Storage::Frozen,
            addresses: Vec::new(),
            lifetime: Lifetime::Module,
            after_launch: Vec::new(),
        };
        if let Group::Library(buffer) = group {
            hidden::describe(buffer, self.is_whole_program, &mut variable);
        }
        self.variables.push(variable);
        self.variable_indices.insert(id, self.variables.len() - 1);
        self.variables.len() - 1
    }

    fn ty(&mut self, module: &Module, ty: &ir::Type) -> manifest::Type {
        match ty {
            ir::Type::Void => manifest::Type::Void,
            ir::Type::Scalar(scalar) => manifest::Type::Scalar { name: scalar.name().into() },
            ir::Type::Pointer(pointer) => {
                let to = Box::new(self.ty(module, &pointer.pointee));
                manifest::Type::Pointer { to, is_const: pointer.is_const }
            }
            ir::Type::Array(element, length) => {
                manifest::Type::Array { of: Box::new(self.ty(module, element)), length: *length }
            }
            ir::Type::Struct(id) => manifest::Type::Struct { name: self.struct_name(module, *id) },
        }
    }

    fn struct_name(&mut self, module: &Module, id: StructId) -> String {
        if let Some(name) = self.struct_names.get(&id) {
            return name.clone();
        }
        let ir::Struct { host_name, is_union, fields, size, alignment, .. } = &module.structs[id];
        let name = self.taken_struct_names.unique(host_name);
        self.struct_names.insert(id, name.clone());
        let mut names = Names::default();
        let fields = fields.iter().map(|field| manifest::Field {
            name: names.unique(&field.variable.name),
            ty: self.ty(module, &field.variable.ty),
            offset: field.offset,
        });
        let (fields, is_union, size, alignment) = (fields.collect(), *is_union, *size, *alignment);
        self.structs.push(manifest::Struct {
            name: name.clone(),
            is_union,
            size,
            alignment,
            fields,
        });
        name
    }
}

fn added_pointer(kind: ParameterKind, to: manifest::Type, is_const: bool) -> Parameter {
    added(kind, manifest::Type::Pointer { to: Box::new(to), is_const })
}

fn added(kind: ParameterKind, ty: manifest::Type) -> Parameter {
    Parameter {
        name: String::new(),
        kind,
        ty,
        size: POINTER_SIZE,
        access: Access::default(),
        is_in_buffer: false,
    }
}

fn local_bytes(module: &Module, kernel: &ir::Function) -> u64 {
    let variables = kernel.declared_locals().into_iter().map(|id| &kernel.locals[id]);
    total_bytes(module, variables.filter(|variable| variable.space == Space::Local))
}

fn total_bytes<'v>(module: &Module, variables: impl Iterator<Item = &'v ir::Variable>) -> u64 {
    variables.fold(0, |bytes, variable| {
        let (size, alignment) = module.size_and_alignment(&variable.ty);
        bytes.next_multiple_of(variable.alignment.unwrap_or(alignment).max(1)) + size
    })
}

/// Hands out distinct identifiers.
#[derive(Default)]
struct Names {
    taken: FxHashSet<String>,
    numbering: Numbering,
}

impl Names {
    fn unique(&mut self, hint: &str) -> String {
        let is_foreign = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
        let words: Vec<_> = hint.split(is_foreign).filter(|word| !word.is_empty()).collect();
        let mut name = if words.is_empty() { "unnamed".to_owned() } else { words.join("_") };
        if self.taken.contains(&name) {
            name = self.numbering.next(&name, |name| self.taken.contains(name));
        }
        self.taken.insert(name.clone());
        name
    }
}
