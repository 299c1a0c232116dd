//! Finds the kernels in printed OpenCL C, so that the runtime can build one of them alone.

use crate::manifest::{Kernel, ParameterKind};

/// Byte offsets in the text.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub name: &'a str,
    pub start: usize,
    /// Just after the opening brace.
    pub body: usize,
    pub end: usize,
}

/// Relies on the printer's layout: only a kernel's first and last lines are not indented.
pub fn find(opencl: &str) -> Vec<Definition<'_>> {
    let starts = opencl.match_indices("__kernel void ");
    let starts = starts.filter(|&(start, _)| start == 0 || opencl[..start].ends_with('\n'));
    let definitions = starts.filter_map(|(start, prefix)| {
        let rest = &opencl[start + prefix.len()..];
        let offset_of =
            |text: &str| Some(opencl.len() - rest.len() + rest.find(text)? + text.len());
        let name = rest.split_once('(')?.0;
        Some(Definition { name, start, body: offset_of("{")?, end: offset_of("\n}\n")? })
    });
    definitions.collect()
}

/// The names of the kernel's `__constant` parameters that stand for variables, with the indices of
/// those. Variables past OpenCL's limit are `__global` parameters.
pub fn constants<'k>(
    opencl: &str,
    definition: Definition,
    kernel: &'k Kernel,
) -> Vec<(&'k str, usize)> {
    let declarations = opencl[definition.start..definition.body].split(',');
    let parameters = kernel.parameters.iter().zip(declarations);
    let constants = parameters.filter_map(|(parameter, declaration)| match parameter.kind {
        ParameterKind::Variable { variable } if declaration.contains("__constant ") => {
            Some((parameter.name.as_str(), variable))
        }
        _ => None,
    });
    constants.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_printers_kernels_and_their_constants_are_found() {
        let cuda = "__constant__ int table[2]; __device__ int total;
            __global__ void first() {}
            __global__ void second(int n) { if (n) { total = table[n]; } }";
        let translation = crate::Translator::new().translate_source("test.cu", cuda).unwrap();
        let (opencl, kernels) = (&translation.opencl, &translation.manifest.kernels);
        let [first, second] = find(opencl)[..] else { panic!("{opencl}") };
        assert_eq!((first.name, opencl[first.body..first.end].trim()), ("first", "}"));
        assert_eq!((second.name, second.end), ("second", opencl.len()));
        assert_eq!(constants(opencl, second, &kernels[1]), [("table", 0)]);
    }
}
