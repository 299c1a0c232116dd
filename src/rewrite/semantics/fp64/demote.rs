//! `--fp64 demote`: computes `double` as `float`, for devices that have no doubles.
//!
//! ```text
//! // Before                          // After
//! double tenth = (double)x * 0.1;    float tenth = x * 0.1f;
//! ```
//!
//! Nothing that a host sees may change. A `double` argument still arrives as its eight bytes, and
//! `sizeof` keeps its value. Doubles in memory that the host shares, or that the program also views
//! as another type, are refused.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::{Code, Problem};
use crate::ir::{
    BuiltinId, ConstantKind, Expr, ExprKind, Function, Marks, Module, Scalar, Storage, StructId,
    Type, Variable, build, post_order, snippet,
};
use crate::marks::{Extension, Standard};
use crate::rewrite::Context;
use crate::source::Span;

pub fn demote(module: &mut Module, context: &mut Context) {
    if !context.settings.demote_fp64 {
        return;
    }
    let extensions = module.extensions();
    for &root in &module.roots {
        if extensions.needs(root, Extension::Fp64) {
            let origin = &module.functions[root].origin;
            let message = format!("`{}` computes `double` as `float`", origin.source_name);
            context.problems.push((root, Problem::new(Code::Fp64Demoted, origin.span, message)));
        }
    }
    let demotion = Demotion::new(module);
    for id in module.callee_first(&module.roots) {
        let mut function = std::mem::take(&mut module.functions[id]);
        demotion.check(module, &function, &mut |span, what| {
            let message = format!("`double` cannot become `float`: {what}");
            let span = if span == Span::default() { function.origin.span } else { span };
            context.problems.push((id, Problem::new(Code::Fp64Layout, span, message)));
        });
        demotion.function(module, &mut function);
        module.functions[id] = function;
    }
    demotion.declarations(module);
}

struct Demotion {
    /// The structs that hold a `double`, or point to one.
    structs: FxHashSet<StructId>,
    /// From the bits of a `double` to a `float`, and back.
    narrow: BuiltinId,
    widen: BuiltinId,
}

impl Demotion {
    fn new(module: &mut Module) -> Self {
        let (mut users, mut holders) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (id, record) in module.structs.iter() {
            for base in record.fields.iter().map(|field| field.variable.ty.base()) {
                match base {
                    Type::Struct(used) => users.entry(*used).or_default().push(id),
                    _ => holders.extend((*base == Type::DOUBLE).then_some(id)),
                }
            }
        }
        let structs = post_order(holders, |id| users.get(&id).cloned().unwrap_or_default());
        let mut support = |snippet| module.add_builtin(Marks::helper(snippet));
        Self {
            structs: structs.into_iter().collect(),
            narrow: support(snippet!("cu2cl_float_from_double_bits")),
            widen: support(snippet!("cu2cl_double_bits_from_float")),
        }
    }

    fn has_doubles(&self, ty: &Type) -> bool {
        let base = ty.base();
        *base == Type::DOUBLE || base.as_struct().is_some_and(|id| self.structs.contains(&id))
    }

    fn check(&self, module: &Module, function: &Function, refuse: &mut impl FnMut(Span, String)) {
        let parameters = function.parameters.iter().filter(|_| function.kernel.is_some());
        for parameter in parameters.map(|&id| &function.locals[id]) {
            if parameter.ty != Type::DOUBLE && self.has_doubles(&parameter.ty) {
                refuse(parameter.span, format!("the host lays out `{}`", parameter.name));
            }
        }
        function.body.walk_expressions(&mut |expr| match &expr.kind {
            ExprKind::Global(id) if self.has_doubles(&expr.ty) => {
                let global = &module.globals[*id];
                if !matches!(
                    global.storage,
                    Storage::Frozen | Storage::Shared | Storage::ExternShared
                ) {
                    refuse(expr.span, format!("the host lays out `{}`", global.variable.name));
                }
            }
            ExprKind::Cast { operand, .. } if self.reinterprets(operand, &expr.ty) => {
                refuse(expr.span, "this cast views its memory as another type".into());
            }
            ExprKind::Member(whole, _) if self.is_union(module, &whole.ty) => {
                refuse(expr.span, "it shares its memory in a union".into());
            }
            ExprKind::Builtin(id, arguments)
                if arguments.iter().chain([expr]).any(|part| self.has_doubles(&part.ty))
                    && !works_on_floats(&module.builtins[*id].marks) =>
            {
                refuse(expr.span, format!("`{}` has no such form", module.builtins[*id].name));
            }
            _ => {}
        });
    }

    fn reinterprets(&self, operand: &Expr, to: &Type) -> bool {
        let [from, into] = [&operand.ty, to].map(|ty| Some(&ty.as_pointer()?.pointee));
        [from, into].into_iter().flatten().any(|ty| self.has_doubles(ty))
            && from.map(Type::without_arrays) != into.map(Type::without_arrays)
            && !matches!(operand.kind, ExprKind::Null)
            && !matches!(to, Type::Void | Type::Scalar(Scalar::Bool))
    }

    fn is_union(&self, module: &Module, ty: &Type) -> bool {
        ty.as_struct().is_some_and(|id| module.structs[id].is_union && self.structs.contains(&id))
    }

    fn function(&self, module: &Module, function: &mut Function) {
        let is_double =
            |&index: &usize| function.locals[function.parameters[index]].ty == Type::DOUBLE;
        let count = if function.kernel.is_some() { function.parameters.len() } else { 0 };
        let arguments: Vec<_> = (0..count).filter(is_double).collect();
        function.result = demoted(&function.result);
        function.locals.values_mut().for_each(|variable| self.variable(module, variable));
        function.body.walk_expressions_mut(&mut |expr| self.node(module, expr));
        for index in arguments.into_iter().rev() {
            let id = function.parameters[index];
            let bits = build::replace_parameter(function, index, Type::ULONG);
            let value = build::call_builtin(self.narrow, vec![bits], Type::FLOAT);
            function.body.statements.insert(0, build::declare(id, Some(value)));
        }
    }

    fn declarations(&self, module: &mut Module) {
        let before = Module { functions: Default::default(), ..module.clone() };
        for alias in module.aliases.values_mut().filter(|alias| alias.scalar == Scalar::Double) {
            alias.scalar = Scalar::Float;
        }
        for constant in module.constants.values_mut() {
            constant.value.walk_mut(&mut |expr| self.node(&before, expr));
        }
        for global in module.globals.values_mut() {
            self.variable(&before, &mut global.variable);
            if let Some(initializer) = &mut global.initializer {
                initializer.walk_mut(&mut |expr| self.node(&before, expr));
            }
        }
        // Fields keep their offsets, and the printer pads between them.
        for field in module.structs.values_mut().flat_map(|record| &mut record.fields) {
            self.variable(&before, &mut field.variable);
        }
    }

    fn variable(&self, module: &Module, variable: &mut Variable) {
        variable.ty = demoted(&variable.ty);
        for bound in variable.bounds.iter_mut().flatten() {
            bound.walk_mut(&mut |expr| self.node(module, expr));
        }
    }

    /// Demotes an expression whose operands are done.
    fn node(&self, module: &Module, expr: &mut Expr) {
        let was_double = expr.ty == Type::DOUBLE;
        expr.ty = demoted(&expr.ty);
        match &mut expr.kind {
            ExprKind::Float(value, digits) if was_double => {
                // `DBL_MAX` and `DBL_MIN` should stay finite and positive.
                let (least, most) = (f64::from(f32::MIN_POSITIVE), f64::from(f32::MAX));
                if value.is_finite() && *value != 0.0 && !(least..=most).contains(&value.abs()) {
                    (*value, *digits) = (value.abs().clamp(least, most).copysign(*value), None);
                }
                *value = f64::from(*value as f32);
            }
            ExprKind::Constant(id)
                if was_double && module.constants[*id].kind == ConstantKind::Predefined =>
            {
                *expr = module.constants[*id].value.clone();
                expr.walk_mut(&mut |part| self.node(module, part));
            }
            ExprKind::SizeOf(ty) if self.has_doubles(ty) => {
                *expr = Expr::integer(module.size_and_alignment(ty).0.into(), Type::ULONG);
            }
            ExprKind::Cast { operand, .. } if operand.ty == expr.ty => *expr = operand.take(),
            ExprKind::Builtin(id, arguments) => match module.builtins[*id].marks.standard() {
                Some(Standard::AsDouble) => {
                    *id = self.narrow;
                    arguments[0] = arguments[0].take().cast(Type::ULONG);
                }
                Some(Standard::AsLong | Standard::AsUlong) if arguments[0].ty == Type::FLOAT => {
                    *id = self.widen;
                    let ty = std::mem::replace(&mut expr.ty, Type::ULONG);
                    *expr = expr.take().cast(ty);
                }
                _ => {}
            },
            _ => {}
        }
    }
}

fn demoted(ty: &Type) -> Type {
    super::replace_double(ty, Scalar::Float)
}

/// Whether a builtin is one of OpenCL's overloaded functions, or a bit cast that can be emulated.
fn works_on_floats(marks: &Marks) -> bool {
    marks.support.is_empty() && !marks.has_fixed_types
}
