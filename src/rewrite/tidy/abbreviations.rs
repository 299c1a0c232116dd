//! Analyses see the library's sums of built-in indices in full. A reader sees them as calls again.

use rustc_hash::FxHashMap;

use crate::ir::{Expr, ExprKind, Function, Module, StmtKind, build};

pub fn restore(module: &mut Module) {
    let abbreviations = std::mem::take(&mut module.abbreviations);
    if abbreviations.is_empty() {
        return;
    }
    let mut defined = FxHashMap::default();
    for id in module.callee_first(&module.roots) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        // Of two with the same value, the later is the one that the author called.
        let mut abbreviate = |expr: &mut Expr| {
            let Some(index) = abbreviations.iter().rposition(|it| are_alike(&it.value, expr))
            else {
                return;
            };
            let function = defined.entry((index, expr.ty.clone())).or_insert_with(|| {
                module.functions.alloc(Function {
                    name: abbreviations[index].name.clone(),
                    origin: abbreviations[index].origin.clone(),
                    result: expr.ty.clone(),
                    body: vec![build::statement(StmtKind::Return(Some(expr.clone())))].into(),
                    ..Function::default()
                })
            });
            expr.kind = ExprKind::Call(*function, Vec::new());
        };
        body.walk_statements_mut(&mut |statement| {
            statement.each_expression_mut(&mut |expr| outermost_first(expr, &mut abbreviate));
        });
        module.functions[id].body = body;
    }
}

fn outermost_first(expr: &mut Expr, visit: &mut impl FnMut(&mut Expr)) {
    visit(expr);
    expr.each_operand_mut(&mut |operand| outermost_first(operand, visit));
}

/// Passes have numbered the structs anew, so only other types are compared.
fn are_alike(one: &Expr, other: &Expr) -> bool {
    use ExprKind::{Binary, Cast, Composite, Integer, WorkItem};
    one.ty.as_scalar() == other.ty.as_scalar()
        && match (&one.kind, &other.kind) {
            (Integer(a, _), Integer(b, _)) => a == b,
            (WorkItem(a, i), WorkItem(b, j)) => (a, i) == (b, j),
            (Cast { operand: a, .. }, Cast { operand: b, .. }) => are_alike(a, b),
            (Binary(op, a, x), Binary(other, b, y)) => {
                op == other && are_alike(a, b) && are_alike(x, y)
            }
            (Composite(a), Composite(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b))
            }
            _ => false,
        }
}
