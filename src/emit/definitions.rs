//! The pieces from which the runtime puts together other builds of a kernel, so that it never has
//! to read OpenCL C.

use std::ops::Range;

use super::{Printer, layout};
use crate::ir::{Function, Space};
use crate::manifest::{self, ParameterKind};

/// One kernel's pieces. Places are bytes of the printed text.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `cu2cl cc` reads it"))]
pub struct Definition {
    pub name: String,
    /// Up to the opening brace, and with it.
    pub head: Range<usize>,
    /// Just after the line of the closing brace.
    pub end: usize,
    /// Another head, which takes the caller's pointers as integers.
    pub head_by_address: String,
    pub constants: Vec<Constant>,
}

/// A `__constant` parameter that stands for a variable, whose values may be built in.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `cu2cl cc` reads it"))]
pub struct Constant {
    /// An index into the manifest's variables.
    pub variable: usize,
    /// The name for an array of those values.
    pub array: String,
    /// A statement to follow the head, after which the kernel reads that array.
    pub redirection: String,
}

impl Printer<'_> {
    /// Of the kernel that has just been printed.
    pub(super) fn definition(
        &self,
        function: &Function,
        kernel: &manifest::Kernel,
        head: Range<usize>,
    ) -> Definition {
        let mut parameters = self.parameters(function);
        let (mut pointers, mut constants) = (String::new(), Vec::new());
        for (index, (&id, described)) in
            function.parameters.iter().zip(&kernel.parameters).enumerate()
        {
            let local = &function.locals[id];
            let is_constant = local.ty.as_pointer().is_some_and(|it| it.space == Space::Constant);
            match described.kind {
                ParameterKind::Buffer | ParameterKind::MemberPointer { .. }
                    if local.ty.as_pointer().is_some() =>
                {
                    let address = format!("cu2cl_address_{index}");
                    pointers += &format!("\n{} = (__global void*){address};", parameters[index]);
                    parameters[index] = format!("ulong {address}");
                }
                // Variables past OpenCL's limit are `__global` parameters.
                ParameterKind::Variable { variable } if is_constant => {
                    let array = format!("cu2cl_values_{index}");
                    let redirection = format!("\n{} = (__constant void*){array};", local.name);
                    constants.push(Constant { variable, array, redirection });
                }
                _ => {}
            }
        }
        let by_address =
            format!("{}\n{}{pointers}", self.marks(function), self.head(function, parameters));
        Definition {
            name: function.name.clone(),
            head,
            end: self.output.last_code.end + 1,
            head_by_address: layout::flat(by_address.trim_start()),
            constants,
        }
    }
}
