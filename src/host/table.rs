//! Writes a file's device code as the table that `runtime/source/modules.cpp` reads: 64-bit
//! numbers, and text and lists that start with their length.
//!
//! Kernels, and the variables that the host knows, stand at the numbers that the host's object has
//! for them. Variables that only the device knows come after.

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::device_code::DeviceCode;
use super::instances::Instances;
use crate::emit::Definition;
use crate::manifest::{Capability, Kernel, Parameter, ParameterKind, Type, Variable, VariableKind};

pub fn write(targets: &[DeviceCode], instances: &Instances) -> Result<Vec<u8>> {
    let mut table = Table::default();
    table.count(targets.len());
    for code in targets {
        let places = place_variables(&code.manifest.variables, &instances.variables)?;
        table.text(&code.opencl);
        table.text(code.manifest.build_options.join(" "));
        table.text(code.manifest.exact_division_option.as_deref().unwrap_or_default());

        table.count(code.definitions.len());
        for Definition { start, body, end, .. } in &code.definitions {
            [start, body, end].into_iter().for_each(|&offset| table.count(offset));
        }
        let definitions: FxHashMap<_, _> =
            code.definitions.iter().map(|it| (it.name.as_str(), it)).collect();

        table.count(instances.kernels.len());
        let kernels = code.requested_kernels(instances.kernels.len());
        for (kernel, instance) in kernels.into_iter().zip(&instances.kernels) {
            table.text(&instance.name);
            table.text(if kernel.is_some() { "" } else { &code.problem });
            table.kernel(kernel.unwrap_or(&Kernel::default()), &places);

            let found = kernel.and_then(|it| Some((*definitions.get(it.name.as_str())?, it)));
            table.count(found.map_or(0, |(definition, _)| definition.body));
            let constants = found.map(|(it, kernel)| constants(it, kernel));
            let constants = constants.unwrap_or_default();
            table.count(constants.len());
            for (parameter, variable) in constants {
                table.text(parameter);
                table.count(places[variable]);
            }
        }

        let mut variables: Vec<_> = instances.variables.iter().map(|name| (name, None)).collect();
        for (variable, &place) in code.manifest.variables.iter().zip(&places) {
            match variables.get_mut(place) {
                Some((_, known)) => *known = Some(variable),
                None => variables.push((&variable.source_name, Some(variable))),
            }
        }
        table.count(variables.len());
        for (name, variable) in variables {
            table.text(name);
            table.variable(variable, &places)?;
        }
    }
    Ok(table.bytes)
}

/// The names of the kernel's `__constant` parameters that stand for variables, with the indices of
/// those. Variables past OpenCL's limit are `__global` parameters.
fn constants<'k>(definition: &Definition, kernel: &'k Kernel) -> Vec<(&'k str, usize)> {
    let parameters = kernel.parameters.iter().zip(&definition.constant_parameters);
    let constants = parameters.filter_map(|(parameter, &is_constant)| match parameter.kind {
        ParameterKind::Variable { variable } if is_constant => {
            Some((parameter.name.as_str(), variable))
        }
        _ => None,
    });
    constants.collect()
}

/// The index in the table of each of the manifest's variables.
fn place_variables(variables: &[Variable], on_host: &[String]) -> Result<Vec<usize>> {
    let mut unmatched: FxHashMap<_, _> =
        on_host.iter().map(|name| normalise(name)).zip(0..).collect();
    let matches: Vec<_> =
        variables.iter().map(|it| unmatched.remove(&normalise(&it.source_name))).collect();
    let mut device_only = on_host.len()..;
    let mut places = Vec::new();
    for (variable, place) in variables.iter().zip(matches) {
        if place.is_none() && variable.kind == VariableKind::Texture {
            bail!(
                "cannot find the host's side of `{}`\n\
                 help: begin its declaration with `texture<…>` or `surface<…>`",
                variable.source_name
            );
        }
        places.extend(place.or_else(|| device_only.next()));
    }
    Ok(places)
}

/// Removes what two spellings of one name may differ in: spaces, and the types of its constants.
fn normalise(name: &str) -> String {
    let name = name.replace("(anonymous namespace)::", "").replace(' ', "");
    let normalise_argument = |argument: &str| {
        let is_cast = argument.starts_with('(');
        let argument = argument.split_once(')').filter(|_| is_cast).map_or(argument, |it| it.1);
        match argument.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            true => argument.replace(['u', 'l', 'U', 'L'], ""),
            false => argument.to_owned(),
        }
    };
    name.split_inclusive(['<', ',']).map(normalise_argument).collect()
}

#[derive(Default)]
struct Table {
    bytes: Vec<u8>,
}

impl Table {
    fn number(&mut self, number: impl Into<u64>) {
        self.bytes.extend(number.into().to_le_bytes());
    }

    fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    fn text(&mut self, text: impl AsRef<[u8]>) {
        self.count(text.as_ref().len());
        self.bytes.extend_from_slice(text.as_ref());
    }

    fn kernel(&mut self, kernel: &Kernel, places: &[usize]) {
        self.text(&kernel.name);
        self.number(kernel.local_bytes);
        self.number(kernel.max_block.unwrap_or(0));
        for capability in [Capability::SharedVirtualMemory, Capability::PoclCbs, Capability::Printf]
        {
            self.number(kernel.capabilities.contains(&capability));
        }
        self.count(kernel.extensions.len());
        kernel.extensions.iter().for_each(|extension| self.text(extension));
        self.count(kernel.parameters.len());
        for (position, parameter) in kernel.parameters.iter().enumerate() {
            self.parameter(parameter, position, places);
        }
    }

    fn parameter(&mut self, parameter: &Parameter, position: usize, places: &[usize]) {
        let (kind, index, offset) = match parameter.kind {
            ParameterKind::Value => (0, position, 0),
            ParameterKind::Buffer => (1, position, 0),
            ParameterKind::MemberPointer { parameter, offset } => (1, parameter, offset),
            ParameterKind::DynamicShared => (2, 0, 0),
            ParameterKind::Variable { variable } => (3, places[variable], 0),
        };
        self.count(kind);
        self.number(parameter.size);
        self.count(index);
        self.number(offset);
        self.number(!matches!(parameter.ty, Type::Pointer { is_const: true, .. }));
    }

    /// `None` stands for a variable that no kernel takes.
    fn variable(&mut self, variable: Option<&Variable>, places: &[usize]) -> Result<()> {
        self.count(match variable.map(|variable| variable.kind) {
            None => 0,
            Some(VariableKind::Device | VariableKind::Texture) => 1,
            Some(VariableKind::Managed) => 2,
            Some(VariableKind::Assertions) => 3,
            Some(VariableKind::Constant) => 4,
        });
        self.number(variable.map_or(0, |variable| variable.size));
        self.text(variable.map(Variable::first_bytes).unwrap_or_default());
        let addresses = variable.map_or(&[][..], |variable| &variable.addresses);
        self.count(addresses.len());
        for address in addresses {
            self.number(address.offset);
            self.count(places[address.variable]);
            self.number(address.addend.cast_unsigned());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_instance_agree() {
        assert_eq!(
            normalise("v<unsigned long, (unsigned int)3>"),
            normalise("v<unsigned long,3u>")
        );
        assert_ne!(normalise("v<long>"), normalise("v<unsigned long>"));
    }

    #[test]
    fn kernels_and_their_constants_are_where_the_printer_says() {
        let cuda = "__constant__ int table[2]; __device__ int total;
            __global__ void first() {}
            __global__ void second(int n) { if (n) { total = table[n]; } }";
        let translation = crate::Translator::new().translate_source("test.cu", cuda).unwrap();
        let (opencl, kernels) = (&translation.opencl, &translation.manifest.kernels);
        let [first, second] = &translation.definitions[..] else { panic!("{opencl}") };
        assert_eq!(&opencl[first.start..first.body], "__kernel void first(void) {");
        assert_eq!((&opencl[first.body..first.end], second.end), ("\n}\n", opencl.len()));
        assert_eq!(constants(second, &kernels[1]), [("table", 0)]);
    }
}
