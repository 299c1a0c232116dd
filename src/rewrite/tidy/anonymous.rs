//! An anonymous struct or union stays so, unless something needs a name for it or for its type.

use rustc_hash::FxHashSet;

use crate::ir::{Expr, ExprKind, Module, Reach, StructId, Type};

pub fn name_where_needed(module: &mut Module, reach: &Reach) {
    if !reach.structs.iter().any(|&id| module.structs[id].is_anonymous) {
        return;
    }
    let mut named = FxHashSet::default();
    for function in reach.functions.iter().map(|&id| &module.functions[id]) {
        let variables = function.declared_locals().into_iter().map(|id| &function.locals[id].ty);
        named.extend(variables.chain([&function.result]).filter_map(|ty| ty.base().as_struct()));
        function.body.walk_statements(&mut |statement| {
            statement.each_expression(&mut |expr| find_whole_uses(expr, false, &mut named));
        });
    }
    for global in reach.globals.iter().map(|&id| &module.globals[id]) {
        named.extend(global.variable.ty.base().as_struct());
        global.initializer.iter().for_each(|value| find_whole_uses(value, false, &mut named));
    }
    for record in reach.structs.iter().map(|&id| &module.structs[id]) {
        let variables = record.fields.iter().map(|field| &field.variable);
        let indirect = variables
            .filter(|it| it.ty.as_struct().is_none() || it.alignment.is_some() || it.is_volatile);
        named.extend(indirect.filter_map(|it| it.ty.base().as_struct()));
    }
    for &id in &reach.structs {
        let record = &mut module.structs[id];
        // Such a pointer may need a declaration before the struct that holds it.
        let needs_declaration = |ty: &Type| {
            ty.may_alias() || ty.without_arrays().as_pointer().and(ty.base().as_struct()).is_some()
        };
        record.is_anonymous &= !named.contains(&id)
            && !record.fields.is_empty()
            && !record.fields.iter().any(|field| needs_declaration(&field.variable.ty));
    }
    // Those that are held come first, so what they give up is known to their holders.
    for &id in &reach.structs {
        let names = member_names(module, id);
        if FxHashSet::from_iter(&names).len() < names.len() {
            for held in module.held_structs(id) {
                module.structs[held].is_anonymous = false;
            }
        }
    }
}

/// Finds the structs that are used other than for a member, or in the braces of another.
fn find_whole_uses(expr: &Expr, is_passed_through: bool, found: &mut FxHashSet<StructId>) {
    let is_braced = |expr: &Expr| matches!(expr.kind, ExprKind::Composite(_) | ExprKind::Union(..));
    found.extend(expr.ty.base().as_struct().filter(|_| !is_passed_through));
    if let ExprKind::SizeOf(ty) = &expr.kind {
        found.extend(ty.base().as_struct());
    }
    expr.each_operand(&mut |operand| {
        let is_passed_through = is_braced(expr) && is_braced(operand)
            || matches!((&expr.kind, &operand.kind), (ExprKind::Member(..), ExprKind::Member(..)));
        find_whole_uses(operand, is_passed_through, found);
    });
}

/// With those of its anonymous members.
fn member_names(module: &Module, id: StructId) -> Vec<String> {
    let fields = module.structs[id].fields.iter();
    let names = fields.flat_map(|field| match module.anonymous(&field.variable.ty) {
        Some(inner) => member_names(module, inner),
        None => vec![field.variable.name.clone()],
    });
    names.collect()
}
