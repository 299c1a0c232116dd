//! Leaves out what a person porting a template's instance would: the side of an `if` that its
//! arguments rule out, and variables and parameters that only carried a type.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{self, BinaryOp, Block, ExprKind, StmtKind, UnaryOp};
use crate::sema::constant::number::compare;

/// The statements of the only side that can run, or else the whole `if`.
pub fn taken_side(
    condition: ir::Expr,
    then: Block,
    otherwise: Option<Block>,
) -> Result<Vec<ir::Stmt>, Box<StmtKind>> {
    let is_entered = || then.has_labels() || otherwise.iter().any(Block::has_labels);
    match literal(&condition).filter(|_| !is_entered()) {
        Some(0) => Ok(otherwise.unwrap_or_default().statements),
        Some(_) => Ok(then.statements),
        None => Err(Box::new(StmtKind::If { condition, then, otherwise })),
    }
}

/// The value of a test of integer literals. Named constants are left for the reader to see.
fn literal(expr: &ir::Expr) -> Option<i128> {
    match &expr.kind {
        ExprKind::Integer(value, _) => Some(*value),
        ExprKind::Cast { operand, .. } if expr.ty == ir::Type::BOOL => {
            Some((literal(operand)? != 0).into())
        }
        ExprKind::Cast { operand, .. } => {
            let scalar = expr.ty.as_scalar().filter(|scalar| !scalar.is_float())?;
            literal(operand).filter(|&value| scalar.contains(value))
        }
        ExprKind::Unary(UnaryOp::Not, operand) => Some((literal(operand)? == 0).into()),
        ExprKind::Binary(op, left, right) => match (op, literal(left)?) {
            (BinaryOp::And, 0) => Some(0),
            (BinaryOp::Or, 1) => Some(1),
            (BinaryOp::And | BinaryOp::Or, _) => literal(right),
            (_, left) => compare(*op, left, literal(right)?).map(i128::from),
        },
        _ => None,
    }
}

/// Removes the variables and parameters of empty classes that nothing names.
pub fn drop_unused_tags(module: &mut ir::Module) {
    let order = module.callee_first(&module.roots);
    let mut with_effects = FxHashSet::default();
    let (mut is_defined, mut is_recursive) = (FxHashSet::default(), false);
    for &id in &order {
        module.functions[id].body.walk_expressions(&mut |expr| {
            if let ExprKind::Call(callee, arguments) = &expr.kind {
                is_recursive |= !is_defined.contains(callee);
                let places = (0..arguments.len()).filter(|&it| ir::has_effects(&arguments[it]));
                with_effects.extend(places.map(|place| (*callee, place)));
            }
        });
        is_defined.insert(id);
    }
    let is_tag = |ty: &ir::Type| {
        let object = ty.as_pointer().map_or(ty, |pointer| &pointer.pointee);
        object.as_struct().is_some_and(|id| module.structs[id].fields.is_empty())
    };
    let roots = FxHashSet::from_iter(&module.roots);
    let mut kept = FxHashMap::<_, Vec<bool>>::default();
    for id in order {
        let function = &mut module.functions[id];
        function.body.walk_expressions_mut(&mut |expr| {
            if let ExprKind::Call(callee, arguments) = &mut expr.kind
                && let Some(mut kept) = kept.get(callee).map(|it| it.iter())
            {
                arguments.retain(|_| kept.next() != Some(&false));
            }
        });
        let named = drop_unused_variables(function, is_tag);
        if !is_recursive && !roots.contains(&id) && !function.origin.marks.must_stay_a_call() {
            let is_kept = function.parameters.iter().enumerate().map(|(place, parameter)| {
                !is_tag(&function.locals[*parameter].ty)
                    || named.contains(parameter)
                    || with_effects.contains(&(id, place))
            });
            let mut is_kept = kept.entry(id).insert_entry(is_kept.collect()).into_mut().iter();
            function.parameters.retain(|_| is_kept.next() != Some(&false));
        }
    }
}

/// Gives the variables that are still named.
fn drop_unused_variables(
    function: &mut ir::Function,
    is_tag: impl Fn(&ir::Type) -> bool,
) -> FxHashSet<ir::LocalId> {
    let mut named = FxHashSet::default();
    function.body.walk_expressions(&mut |expr| named.extend(expr.as_local()));
    let mut has_changed = false;
    let mut headers = FxHashSet::default();
    function.body.walk_statements_mut(&mut |statement| match &statement.kind {
        // A loop's header cannot hold an empty statement.
        StmtKind::Loop(repeat) => headers.extend(repeat.init.as_ref().map(ir::Stmt::id)),
        _ if headers.contains(&statement.id()) => {}
        _ => {
            let StmtKind::Declare(variables) = &mut statement.kind else { return };
            let unused = variables.extract_if(.., |(id, value)| {
                is_tag(&function.locals[*id].ty)
                    && !named.contains(id)
                    && !value.as_ref().is_some_and(ir::has_effects)
            });
            has_changed |= unused.count() > 0;
            if variables.is_empty() {
                statement.kind = StmtKind::Empty;
                statement.comments.before.extend(statement.comments.after.take());
            }
        }
    });
    if has_changed { drop_unused_variables(function, is_tag) } else { named }
}
