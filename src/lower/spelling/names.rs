//! The names that hosts rely on, which depend on nothing else in the file: `reduce_float_256`.

use rustc_hash::FxHashMap;

use crate::lower::{Lowerer, objects};
use crate::sema::checked::program::{CheckedProgram, ClassId, Function, Naming};
use crate::sema::checked::types::{Scalar, Type, TypeKind};

/// Deep templates have names without bound. A struct's is cut here, and numbered if it clashes.
const LONGEST_STRUCT: usize = 72;

/// Scopes, name and template arguments.
pub fn whole(naming: &Naming) -> String {
    joined(
        &naming.scopes,
        if naming.name.is_empty() { "anonymous" } else { &naming.name },
        &naming.arguments,
    )
}

/// The first variable that holds each lambda, which names it better than its number would.
pub fn closures(program: &CheckedProgram) -> FxHashMap<ClassId, &str> {
    let mut closures = FxHashMap::default();
    for local in program.locals.values() {
        if let Some(id) = program.types.class(local.ty)
            && program.classes[id].is_closure
            && (local.at.start..=local.at.end + 1).contains(&program.classes[id].at.start)
        {
            closures.entry(id).or_insert(local.name.as_str());
        }
    }
    closures
}

pub(super) fn joined(scopes: &[String], name: &str, arguments: &[String]) -> String {
    let parts =
        scopes.iter().map(String::as_str).chain([name]).chain(arguments.iter().map(String::as_str));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
}

/// A type as part of an identifier. Only an exact name tells all types apart.
pub fn of_type(program: &CheckedProgram, ty: Type, is_exact: bool) -> String {
    type_name(program, ty, is_exact, &|id| {
        whole(&program.classes[id].naming).trim_start_matches('_').to_owned()
    })
}

/// The same, with other names for classes.
pub(super) fn type_name(
    program: &CheckedProgram,
    ty: Type,
    is_exact: bool,
    of_class: &dyn Fn(ClassId) -> String,
) -> String {
    let inner = |ty| type_name(program, ty, is_exact, of_class);
    let name = match program.types.kind(ty) {
        TypeKind::Void | TypeKind::Dependent(_) => "void".to_owned(),
        TypeKind::NullPtr => "nullptr".to_owned(),
        TypeKind::Scalar(scalar) => of_scalar(*scalar).to_owned(),
        TypeKind::Enum(id) => whole(&program.enums[*id].naming),
        TypeKind::Class(id) => of_class(*id),
        TypeKind::Pointer(to) => inner(*to) + "_ptr",
        TypeKind::Reference { to, .. } => inner(*to) + if is_exact { "_ref" } else { "" },
        TypeKind::Array(element, length) => format!("{}_{}", inner(*element), length.unwrap_or(0)),
        TypeKind::Function(function) => {
            let parameters: Vec<String> = function.parameters.iter().map(|&ty| inner(ty)).collect();
            joined(&[inner(function.result)], "of", &parameters)
        }
    };
    let qualifier = |is_there, word| if is_there && is_exact { word } else { "" };
    format!("{}{}{name}", qualifier(ty.is_const, "const_"), qualifier(ty.is_volatile, "volatile_"))
}

fn of_scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::SChar => "schar",
        Scalar::Char16 => "char16",
        Scalar::Char32 => "char32",
        Scalar::WChar => "wchar",
        Scalar::LongLong => "longlong",
        Scalar::ULongLong => "ulonglong",
        _ => objects::scalar(scalar).name(),
    }
}

pub(super) fn of_operator(symbol: &str, operands: usize) -> String {
    let word = match (symbol, operands) {
        ("+", 1) => "plus",
        ("-", 1) => "negate",
        ("*", 1) => "dereference",
        ("&", 1) => "address",
        ("++", 1) => "increment",
        ("--", 1) => "decrement",
        ("++", _) => "post_increment",
        ("--", _) => "post_decrement",
        ("+", _) => "add",
        ("-", _) => "subtract",
        ("*", _) => "multiply",
        ("/", _) => "divide",
        ("%", _) => "remainder",
        ("&", _) => "bit_and",
        ("|", _) => "bit_or",
        ("^", _) => "bit_xor",
        ("~", _) => "complement",
        ("!", _) => "not",
        ("<<", _) => "shift_left",
        (">>", _) => "shift_right",
        ("==", _) => "equal",
        ("!=", _) => "not_equal",
        ("<", _) => "less",
        ("<=", _) => "less_equal",
        (">", _) => "greater",
        (">=", _) => "greater_equal",
        ("&&", _) => "and",
        ("||", _) => "or",
        ("=", _) => "assign",
        (",", _) => "comma",
        ("->", _) => "arrow",
        ("()", _) => "call",
        ("[]", _) => "at",
        _ => match symbol.strip_suffix('=') {
            Some(operation) => return of_operator(operation, 2) + "_assign",
            None => "operator",
        },
    };
    word.to_owned()
}

/// A helper has this name only until it gets a short one.
pub fn of_function(program: &CheckedProgram, function: &Function) -> String {
    let signature = program.types.function(function.ty).filter(|_| function.is_overloaded);
    let parameters = signature.iter().flat_map(|signature| &signature.parameters);
    let types: Vec<_> = parameters.map(|&ty| of_type(program, ty, true)).collect();
    joined(&[], &whole(&function.naming), &types)
}

impl Lowerer<'_> {
    pub fn class_name(&self, id: ClassId) -> String {
        let naming = &self.program.classes[id].naming;
        let name = match self.spelling.closures.get(&id) {
            Some(variable) => joined(&naming.scopes, &format!("{variable}_captures"), &[]),
            None => whole(naming),
        };
        name.chars().take(LONGEST_STRUCT).collect()
    }
}
