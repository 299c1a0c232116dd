//! Template arguments are literals to every analysis. Here they become their function's constants.

use rustc_hash::FxHashMap;

use crate::ir::{Expr, ExprKind, FunctionId, Module, Notation};

pub fn name(module: &mut Module, function: FunctionId) {
    let (constants, function) = (&mut module.constants, &mut module.functions[function]);
    // Each function has copies, as it may need other names for them.
    let mut own = FxHashMap::default();
    let mut name = |expr: &mut Expr| {
        if let ExprKind::Integer(value, Notation::Argument(id)) = expr.kind
            && matches!(constants[id].value.kind, ExprKind::Integer(known, _) if known == value)
            && constants[id].value.ty == expr.ty
        {
            let copy = own.entry(id).or_insert_with(|| constants.alloc(constants[id].clone()));
            expr.kind = ExprKind::Constant(*copy);
        }
    };
    function.body.walk_expressions_mut(&mut name);
    for id in function.declared_locals().into_iter().skip(function.parameters.len()) {
        function.locals[id].bounds.iter_mut().flatten().for_each(|it| it.walk_mut(&mut name));
    }
}
