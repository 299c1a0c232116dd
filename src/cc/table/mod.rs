//! Writes a file's device code as the table that the runtime reads.
//!
//! Kernels, and the variables that the host knows, stand at the numbers that the host's object has
//! for them. Variables that only the device knows come after.

mod encoding;
mod plan;
mod schema;
mod texts;

use rustc_hash::FxHashMap;

use super::device_code::DeviceCode;
use super::instances::{Instance, Instances};
use crate::emit::Definition;
use crate::manifest::{
    Access, Capability, Kernel, Parameter, ParameterKind, Variable, VariableKind,
};
use crate::settings::Target;
use encoding::{Stored, Writer};
pub use schema::version;

pub fn write(targets: &[DeviceCode], instances: &Instances) -> Vec<u8> {
    let translations: Vec<_> =
        targets.iter().flat_map(|code| translations(code, instances)).collect();
    let mut writer = Writer::default();
    translations.write(&mut writer);
    writer.finish(schema::version())
}

/// The code, and its resumable form if it has one. The two share their variables.
fn translations(code: &DeviceCode, instances: &Instances) -> Vec<schema::Translation> {
    let codes: Vec<_> = std::iter::once(code).chain(code.resumable.as_deref()).collect();
    let places = place_variables(&codes, instances.variables.len());
    let on_host = |it: &Instance| schema::VariableDescription {
        source_name: it.name.clone(),
        ..<_>::default()
    };
    let variables = || {
        let mut variables: Vec<_> = instances.variables.iter().map(on_host).collect();
        for (code, places) in codes.iter().zip(&places) {
            for (it, &place) in code.manifest.variables.iter().zip(places) {
                match variables.get_mut(place) {
                    Some(known) => *known = variable(it, &known.source_name, places),
                    None => variables.push(variable(it, &it.source_name, places)),
                }
            }
        }
        variables
    };
    let usual = match code.target {
        Target::Portable => schema::Target::Portable,
        Target::Nvidia => schema::Target::Nvidia,
    };
    let forms = codes.iter().zip(&places).zip([usual, schema::Target::Resumable]);
    let translations = forms.map(|((form, places), target)| schema::Translation {
        arch: code.arch,
        target,
        uses_arenas: code.uses_arenas,
        variables: variables(),
        ..translation(form, instances, places)
    });
    translations.collect()
}

fn translation(code: &DeviceCode, instances: &Instances, places: &[usize]) -> schema::Translation {
    let manifest = &code.manifest;
    let mut sections = FxHashMap::<_, Vec<_>>::default();
    for (index, definition) in code.definitions.iter().enumerate() {
        sections.entry(&definition.name).or_default().push(index);
    }

    let requested = code.requested_kernels(instances.kernels.len());
    let kernels = requested.into_iter().zip(&instances.kernels).map(|(found, instance)| {
        let described = match found {
            Some(it) => kernel(it, &sections[&it.name], &code.definitions, places),
            None => schema::KernelDescription { problem: code.problem.clone(), ..<_>::default() },
        };
        schema::KernelDescription { source_name: instance.name.clone(), ..described }
    });

    schema::Translation {
        sections: self::sections(&code.opencl, &code.definitions),
        options: manifest.options.iter().map(plan::option).collect(),
        samples_textures: manifest.kernels.iter().any(|kernel| kernel.samples_textures),
        kernels: kernels.collect(),
        ..<_>::default()
    }
}

fn sections(opencl: &str, definitions: &[Definition]) -> Vec<schema::Section> {
    let (text, mut start) = (opencl.as_bytes(), 0);
    let mut sections = Vec::new();
    for Definition { head, end, head_by_address, .. } in definitions {
        sections.push(schema::Section {
            shared: text[start..head.start].into(),
            head: text[head.clone()].into(),
            head_by_address: head_by_address.as_bytes().into(),
            body: text[head.end..*end].into(),
        });
        start = *end;
    }
    sections.push(schema::Section { shared: text[start..].into(), ..<_>::default() });
    sections
}

fn kernel(
    kernel: &Kernel,
    sections: &[usize],
    definitions: &[Definition],
    places: &[usize],
) -> schema::KernelDescription {
    let parameters = kernel.parameters.iter().enumerate();
    let constants = definitions[sections[0]].constants.iter().map(|it| schema::Constant {
        variable: places[it.variable],
        array: it.array.clone(),
        redirection: it.redirection.clone(),
    });
    schema::KernelDescription {
        source_name: kernel.source_name.clone(),
        problem: String::new(),
        name: kernel.name.clone(),
        local_bytes: kernel.local_bytes,
        shared_bytes: kernel.shared_bytes,
        max_block: kernel.max_block.unwrap_or(0).into(),
        block_shape: plan::block_shape(kernel.block_shape),
        is_resumable: kernel.resumable.is_some(),
        block_bytes: kernel.resumable.map_or(0, |it| it.block_bytes),
        thread_bytes: kernel.resumable.map_or(0, |it| it.thread_bytes),
        may_park: kernel.resumable.is_some_and(|it| it.may_park),
        needs_all_blocks: kernel.resumable.is_some_and(|it| it.needs_all_blocks),
        needs_resident_grid: kernel.capabilities.contains(&Capability::ResidentGrid),
        loads_pointers: kernel.capabilities.contains(&Capability::SharedVirtualMemory),
        writes_loaded: kernel.loaded_access.is_written,
        may_poll_loaded: kernel.loaded_access.may_poll,
        may_signal_loaded: kernel.loaded_access.may_signal,
        requirements: kernel.requirements.iter().map(plan::requirement).collect(),
        extensions: kernel.extensions.iter().map(|name| plan::extension(kernel, name)).collect(),
        slow_without: kernel.slow_without.iter().map(plan::notice).collect(),
        environment: kernel.environment.iter().map(plan::environment_variable).collect(),
        parameters: parameters.map(|(position, it)| parameter(it, position, places)).collect(),
        sections: sections.into(),
        constants: constants.collect(),
    }
}

fn parameter(parameter: &Parameter, position: usize, places: &[usize]) -> schema::Parameter {
    use schema::ParameterKind::{DynamicShared, Pointer, State, Value, Variable};
    let (kind, index, offset) = match parameter.kind {
        ParameterKind::Value => (Value, position, 0),
        ParameterKind::Buffer => (Pointer, position, 0),
        ParameterKind::MemberPointer { parameter, offset } => (Pointer, parameter, offset),
        ParameterKind::DynamicShared => (DynamicShared, 0, 0),
        ParameterKind::State => (State, 0, 0),
        ParameterKind::Variable { variable } => (Variable, places[variable], 0),
    };
    let Access { is_written, may_poll, may_signal, needs_own_buffer } = parameter.access;
    let (bytes, is_in_buffer) = (parameter.size, parameter.is_in_buffer);
    schema::Parameter {
        kind,
        bytes,
        index,
        offset,
        is_written,
        may_poll,
        may_signal,
        needs_own_buffer,
        is_in_buffer,
    }
}

fn variable(variable: &Variable, name: &str, places: &[usize]) -> schema::VariableDescription {
    let addresses = variable.addresses.iter().map(|it| schema::Address {
        offset: it.offset,
        variable: places[it.variable],
        addend: it.addend,
    });
    schema::VariableDescription {
        source_name: name.into(),
        kind: match variable.kind {
            VariableKind::Managed => schema::VariableKind::Managed,
            VariableKind::Constant => schema::VariableKind::Constant,
            VariableKind::Grid => schema::VariableKind::Grid,
            _ => schema::VariableKind::Device,
        },
        bytes: variable.size,
        alignment: variable.alignment,
        initial_bytes: variable.first_bytes().into(),
        addresses: addresses.collect(),
        lifetime: plan::lifetime(variable.lifetime),
        after_launch: variable.after_launch.iter().map(plan::step).collect(),
    }
}

/// For each translation of one source, the index in the table of each of its manifest's variables.
/// Those that the host does not know are told by their name, size and bytes, and then their order.
fn place_variables(codes: &[&DeviceCode], known_to_host: usize) -> Vec<Vec<usize>> {
    let mut device_only = FxHashMap::default();
    let mut all = Vec::new();
    for code in codes {
        let mut counts = FxHashMap::<_, usize>::default();
        let variables = code.manifest.variables.iter().zip(code.host_variables());
        let places = variables.map(|(variable, on_host)| {
            on_host.unwrap_or_else(|| {
                let identity = (&variable.source_name, variable.size, &variable.initial_bytes);
                let count = counts.entry(identity).and_modify(|it| *it += 1).or_default();
                let next = known_to_host + device_only.len();
                *device_only.entry((identity, *count)).or_insert(next)
            })
        });
        all.push(places.collect());
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_make_up_the_text_and_use_its_names() {
        let cuda = "__constant__ int local[2]; __device__ int total;
            __global__ void first() {}
            __global__ void second(int n, int (*rows)[2]) { total = local[n] + rows[1][1]; }";
        let translation = crate::Translator::new().translate_source("test.cu", cuda).unwrap();
        let sections = sections(&translation.opencl, &translation.definitions);
        let pieces = sections.iter().flat_map(|it| [&it.shared[..], &it.head, &it.body]);
        assert_eq!(pieces.collect::<Vec<_>>().concat(), translation.opencl.as_bytes());
        assert_eq!(&*sections[0].head, b"__kernel void first(void) {");
        assert_eq!(&*sections[0].body, b"\n}\n");

        let second = &translation.definitions[1];
        assert_eq!(
            second.head_by_address,
            "__kernel void second(int n, ulong cu2cl_address_1, __constant int* local_, \
             __global int* total) {\n__global int (*rows)[2] = (__global void*)cu2cl_address_1;"
        );
        let [constant] = &second.constants[..] else { panic!("{:?}", second.constants) };
        assert_eq!(constant.redirection, "\nlocal_ = (__constant void*)cu2cl_values_2;");
    }
}
