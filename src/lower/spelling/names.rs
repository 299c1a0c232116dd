//! Names that a reader can trace to the source: `reduce_float_256`, `Vec3_dot`, `float3_add`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lower::{Lowerer, objects};
use crate::operators::operator_symbol;
use crate::sema::checked::program::{CheckedProgram, ClassId, Function, FunctionKind, Naming};
use crate::sema::checked::types::{Scalar, Type, TypeKind};

/// Deep templates have names without bound. A helper's is cut here, and numbered if it clashes.
const LONGEST_HELPER: usize = 72;

/// Scopes, name and template arguments.
pub fn whole(naming: &Naming) -> String {
    joined(
        &naming.scopes,
        if naming.name.is_empty() { "anonymous" } else { &naming.name },
        &naming.arguments,
    )
}

pub fn helper(naming: &Naming) -> String {
    shortened(whole(naming))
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

fn joined(scopes: &[String], name: &str, arguments: &[String]) -> String {
    let parts =
        scopes.iter().map(String::as_str).chain([name]).chain(arguments.iter().map(String::as_str));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
}

fn shortened(name: String) -> String {
    if name.len() <= LONGEST_HELPER { name } else { name.chars().take(LONGEST_HELPER).collect() }
}

/// A type as part of an identifier. Only an exact name tells all types apart.
pub fn of_type(program: &CheckedProgram, ty: Type, is_exact: bool) -> String {
    let inner = |ty| of_type(program, ty, is_exact);
    let name = match program.types.kind(ty) {
        TypeKind::Void | TypeKind::Dependent(_) => "void".to_owned(),
        TypeKind::NullPtr => "nullptr".to_owned(),
        TypeKind::Scalar(scalar) => of_scalar(*scalar).to_owned(),
        TypeKind::Enum(id) => whole(&program.enums[*id].naming),
        TypeKind::Class(id) => {
            whole(&program.classes[*id].naming).trim_start_matches('_').to_owned()
        }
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

fn of_operator(symbol: &str, operands: usize) -> String {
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

impl Lowerer<'_> {
    fn parameter_names(&self, function: &Function, is_exact: bool) -> Vec<String> {
        let signature = self.program.types.function(function.ty);
        let parameters = signature.iter().flat_map(|signature| &signature.parameters);
        parameters.map(|&ty| of_type(self.program, ty, is_exact)).collect()
    }

    pub fn class_name(&self, id: ClassId) -> String {
        let naming = &self.program.classes[id].naming;
        match self.spelling.closures.get(&id) {
            Some(variable) => {
                shortened(joined(&naming.scopes, &format!("{variable}_captures"), &[]))
            }
            None => helper(naming),
        }
    }

    /// A kernel's name depends on nothing but the kernel, as hosts look it up.
    pub fn function_name(&mut self, function: &Function) -> String {
        let Naming { scopes, name, arguments, .. } = &function.naming;
        if function.kind == FunctionKind::Kernel {
            let types = if function.is_overloaded {
                self.parameter_names(function, true)
            } else {
                Vec::new()
            };
            return joined(&[], &whole(&function.naming), &types);
        }
        let closure = function
            .this
            .and_then(|this| self.spelling.closures.get(&self.program.types.class(this)?));
        if let (Some(variable), Some((_, outer)), "operator()") =
            (closure, scopes.split_last(), name.as_str())
        {
            return shortened(joined(outer, variable, arguments));
        }
        let name = match (function.kind, operator_symbol(name)) {
            (FunctionKind::Constructor, _) => "construct".to_owned(),
            (FunctionKind::Destructor, _) => "destroy".to_owned(),
            (_, Some(symbol)) => self.operator_name(function, symbol),
            _ => name.clone(),
        };
        shortened(joined(scopes, &name, arguments))
    }

    fn operator_name(&self, function: &Function, symbol: &str) -> String {
        let types = &self.program.types;
        let Some(signature) = types.function(function.ty) else { return String::new() };
        if function.this.is_some() && symbol.starts_with(' ') {
            return format!("to_{}", of_type(self.program, signature.result, false));
        }
        let word = of_operator(
            symbol.trim(),
            signature.parameters.len() + usize::from(function.this.is_some()),
        );
        let mut operands = signature.parameters.iter().map(|&ty| types.referent(ty).unwrap_or(ty));
        let subject =
            operands.find(|&ty| matches!(types.kind(ty), TypeKind::Class(_) | TypeKind::Enum(_)));
        match subject.and_then(|ty| self.class(ty)).filter(|_| function.this.is_none()) {
            Some(class)
                if !function
                    .naming
                    .scopes
                    .last()
                    .is_some_and(|scope| scope.starts_with(&class.naming.name)) =>
            {
                format!("{}_{word}", class.naming.name)
            }
            _ => word,
        }
    }

    /// Adds their parameter types to the helpers that would otherwise share a name.
    pub fn name_overloads(&mut self) {
        let emitted: FxHashSet<_> =
            self.module.callee_first(&self.module.roots).into_iter().collect();
        let mut namesakes: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for &(id, lowered) in
            self.functions.used().iter().filter(|(_, lowered)| emitted.contains(lowered))
        {
            let function = &self.program.functions[id];
            if function.kind != FunctionKind::Kernel {
                namesakes
                    .entry(self.module.functions[lowered].name.clone())
                    .or_default()
                    .push((function, lowered));
            }
        }
        for (name, functions) in namesakes {
            let types: Vec<_> = functions
                .iter()
                .map(|(function, _)| self.parameter_names(function, false))
                .collect();
            // What they all have in common tells none from another.
            let shared = (0..types[0].len())
                .take_while(|&index| {
                    types.iter().all(|other| other.get(index) == types[0].get(index))
                })
                .count();
            let types_differ = types.iter().any(|other| other.len() > shared);
            let is_const = |function: &Function| function.this.is_some_and(|this| this.is_const);
            let some_write = functions.iter().any(|(function, _)| !is_const(function));
            for ((function, lowered), mut words) in functions.iter().zip(types) {
                words.drain(..shared);
                words.extend(
                    (!types_differ && is_const(function) && some_write).then(|| "const".to_owned()),
                );
                self.module.functions[*lowered].name = shortened(joined(&[], &name, &words));
            }
        }
    }
}
