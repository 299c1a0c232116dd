//! Finds the code in `support/soft_*.cl` that takes the place of an operation on doubles.

use crate::headers::Snippet;
use crate::ir::{Marks, Scalar, snippet};
use crate::rewrite::semantics::operations;

/// A call of a snippet's function. `arguments` is a template in parentheses, or empty for all.
pub fn software(snippet: &'static Snippet, arguments: &str) -> Marks {
    let marks = Marks::opencl(&format!("{}{arguments}", snippet.name)).needing(snippet);
    Marks { is_software_double: true, ..marks }
}

/// OpenCL's suffixes for rounding, and the snippets' names for them.
const ROUNDINGS: [(&str, &str); 4] = [
    ("_rte", "CU2CL_TO_EVEN"),
    ("_rtz", "CU2CL_TO_ZERO"),
    ("_rtp", "CU2CL_UPWARD"),
    ("_rtn", "CU2CL_DOWNWARD"),
];

/// A conversion to or from `double`, rounded as C does unless `rounding` is given. One to an
/// integer saturates.
pub fn conversion(from: Scalar, to: Scalar, rounding: Option<&str>) -> Marks {
    let usual = ROUNDINGS[usize::from(!to.is_float())].1;
    let arguments = format!("($0, {})", rounding.unwrap_or(usual));
    match (from, to) {
        (Scalar::Float, _) => software(snippet!("cu2cl_soft_from_float"), ""),
        (Scalar::ULong, _) => software(snippet!("cu2cl_soft_from_ulong"), &arguments),
        (_, Scalar::Double) => software(snippet!("cu2cl_soft_from_long"), &arguments),
        (_, Scalar::Float) => software(snippet!("cu2cl_soft_to_float"), &arguments),
        (_, Scalar::ULong) => software(snippet!("cu2cl_soft_to_ulong"), &arguments),
        (_, Scalar::Long) => software(snippet!("cu2cl_soft_to_long"), &arguments),
        _ => {
            let wide = conversion(from, Scalar::Long, rounding);
            let call = wide.opencl.as_ref().map_or("", |it| it.text());
            Marks {
                opencl: Marks::opencl(&format!("convert_{}_sat({call})", to.name())).opencl,
                ..wide
            }
        }
    }
}

/// The rounding that one of OpenCL's conversions names.
pub fn rounding_of(marks: &Marks) -> Option<&'static str> {
    let name = marks.opencl.as_ref()?.text();
    ROUNDINGS.iter().find(|(suffix, _)| name.ends_with(suffix)).map(|it| it.1)
}

/// The counterpart of a function of OpenCL C or of a snippet. `types` are those of its first
/// operand and its result, if they are numbers.
pub fn counterpart(marks: &Marks, types: Option<(Scalar, Scalar)>) -> Option<Marks> {
    let template = marks.opencl.as_ref()?.text();
    if template.starts_with("convert_") && !template.contains('(') {
        let (from, to) = types.filter(|(from, to)| from != to)?;
        return Some(conversion(from, to, rounding_of(marks)));
    }
    Some(Marks { is_software_double: true, ..operations::counterpart(marks, "cu2cl_soft_")? })
}
