//! Loops that plainly set every element of an array: `for (int i = 0; i < N; i++) a[i] = …`.

use crate::ir::{BinaryOp, Expr, ExprKind, LocalId, Loop, Module, Stmt, StmtKind, Type};

pub fn filled_arrays<'m>(module: &Module, repeat: &'m Loop) -> Vec<&'m Expr> {
    let Some((counter, count)) = counter(module, repeat) else { return Vec::new() };
    let places = repeat.body.statements.iter().flat_map(|it| assigned_places(module, it));
    let arrays = places.filter_map(|place| {
        let ExprKind::Index(pointer, index) = &place.kind else { return None };
        let ExprKind::Decay(array) = &pointer.kind else { return None };
        let is_whole = matches!(array.ty, Type::Array(_, length) if count >= length.into());
        (is_whole && index.as_local() == Some(counter)).then_some(&**array)
    });
    arrays.collect()
}

fn assigned_places<'m>(module: &Module, statement: &'m Stmt) -> Vec<&'m Expr> {
    match &statement.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Assign(None, target, _), .. }) => vec![target],
        StmtKind::Loop(repeat) => filled_arrays(module, repeat),
        _ => Vec::new(),
    }
}

/// The variable that counts from zero, and the number of turns, none of which is cut short.
fn counter(module: &Module, repeat: &Loop) -> Option<(LocalId, i128)> {
    let StmtKind::Declare(variables) = &repeat.init.as_ref()?.kind else { return None };
    let [(id, Some(first))] = &variables[..] else { return None };
    let ExprKind::Binary(BinaryOp::Less, tested, end) = &repeat.condition.as_ref()?.kind else {
        return None;
    };
    let ExprKind::Step { target, is_increment: true, .. } = &repeat.step.as_ref()?.kind else {
        return None;
    };
    let mut is_plain = module.literal_value(first) == Some(0)
        && tested.as_local() == Some(*id)
        && target.as_local() == Some(*id);
    repeat.body.walk_statements(&mut |statement| {
        use StmtKind::{Asm, Break, Continue, Goto, Label};
        is_plain &= !matches!(statement.kind, Asm(_) | Break | Continue | Goto(_) | Label(_));
    });
    repeat.body.walk_expressions(&mut |expr| {
        use ExprKind::{AddressOf, Assign, Step};
        if let Assign(_, target, _) | Step { target, .. } | AddressOf(target) = &expr.kind {
            is_plain &= target.as_local() != Some(*id);
        }
    });
    Some((*id, module.literal_value(end).filter(|_| is_plain)?))
}
