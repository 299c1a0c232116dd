//! Shifts by a type's width or more.
//!
//! ```text
//! // Before            // After
//! 1u << bits           cu2cl_uint_shift_left(1u, bits)
//! 1u << (bits & 31)    1u << (bits & 31)
//! ```
//!
//! C++ leaves them undefined, but NVIDIA's hardware shifts every bit out, and real code relies on
//! it, as in `(1u << bits) - 1`. OpenCL C takes the count modulo the width instead. So a shift whose
//! count is not plainly smaller becomes a call of a helper.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    BinaryOp, BuiltinId, Expr, ExprKind, Function, LocalId, Loop, Marks, Module, Scalar, StmtKind,
    Type, snippet,
};
use crate::marks::{Direction, Intrinsic};
use crate::rewrite::Context;

pub fn run(module: &mut Module, _: &mut Context) {
    let mut helpers = FxHashMap::default();
    for id in module.callee_first(&module.roots) {
        if module.functions[id].origin.is_library {
            continue;
        }
        let bounds = Bounds::new(module, &module.functions[id]);
        let mut body = std::mem::take(&mut module.functions[id].body);
        body.walk_expressions_mut(&mut |expr| {
            let Some((op, scalar)) = bounds.unbounded_shift(module, expr) else { return };
            let helper = *helpers.entry((op, scalar)).or_insert_with(|| helper(module, op, scalar));
            let (ty, span) = (Type::Scalar(scalar), expr.span);
            let call = |value: Expr, count: Expr| {
                let operands = vec![value.cast(ty.clone()), count.cast(Type::UINT)];
                Expr::new(ExprKind::Builtin(helper, operands), ty.clone(), span)
            };
            *expr = match expr.take().kind {
                ExprKind::Binary(_, value, count) => call(*value, *count),
                // Lowering has made the target safe to evaluate twice, and before the count.
                ExprKind::Assign(_, target, count) => {
                    let shifted = call((*target).clone(), *count).cast(target.ty.clone());
                    target.assign(shifted)
                }
                _ => unreachable!("only these two are shifts"),
            };
        });
        module.functions[id].body = body;
    }
}

fn helper(module: &mut Module, op: BinaryOp, scalar: Scalar) -> BuiltinId {
    let [left, right] = match (scalar.size(), scalar.is_signed()) {
        (8, true) => [snippet!("cu2cl_long_shift_left"), snippet!("cu2cl_long_shift_right")],
        (8, false) => [snippet!("cu2cl_ulong_shift_left"), snippet!("cu2cl_ulong_shift_right")],
        (_, true) => [snippet!("cu2cl_int_shift_left"), snippet!("cu2cl_int_shift_right")],
        (_, false) => [snippet!("cu2cl_uint_shift_left"), snippet!("cu2cl_uint_shift_right")],
    };
    let (snippet, direction) =
        if op == BinaryOp::ShiftLeft { (left, Direction::Left) } else { (right, Direction::Right) };
    module.add_builtin(Marks::helper(snippet).pure().doing(Intrinsic::Shift(direction)))
}

/// The variable that an expression changes, or takes the address of.
fn changed(expr: &Expr) -> Option<LocalId> {
    let (ExprKind::Assign(_, target, _)
    | ExprKind::Step { target, .. }
    | ExprKind::AddressOf(target)) = &expr.kind
    else {
        return None;
    };
    target.as_local()
}

/// The greatest values of a function's small variables: those that never change, and counters.
struct Bounds(FxHashMap<LocalId, i128>);

impl Bounds {
    fn new(module: &Module, function: &Function) -> Self {
        let (mut changed_once, mut changed_again) = (FxHashSet::default(), FxHashSet::default());
        let mut note = |id| !changed_once.insert(id) && changed_again.insert(id);
        function.body.walk_expressions(&mut |expr| _ = changed(expr).map(&mut note));
        function.body.walk_statements(&mut |statement| {
            let StmtKind::Asm(asm) = &statement.kind else { return };
            for (_, output) in &asm.outputs {
                if let ExprKind::Local(id) = output.kind {
                    note(id);
                }
            }
        });
        let mut bounds = Self(FxHashMap::default());
        function.body.walk_statements(&mut |statement| match &statement.kind {
            StmtKind::Declare(variables) => {
                for (id, value) in variables.iter().filter(|(id, _)| !changed_once.contains(id)) {
                    let bound = value.as_ref().and_then(|value| bounds.of(module, value));
                    bounds.0.extend(bound.map(|bound| (*id, bound)));
                }
            }
            StmtKind::Loop(repeat) => {
                let counter = bounds.counter(module, repeat);
                bounds.0.extend(counter.filter(|(id, _)| !changed_again.contains(id)));
            }
            _ => {}
        });
        bounds
    }

    /// The `i` of `for (int i = first; i < end; i++)`, and its bound inside the body.
    fn counter(&self, module: &Module, repeat: &Loop) -> Option<(LocalId, i128)> {
        let StmtKind::Declare(variables) = &repeat.init.as_ref()?.kind else { return None };
        let ([(id, Some(first))], step) = (&variables[..], repeat.step.as_ref()?) else {
            return None;
        };
        let ExprKind::Binary(BinaryOp::Less, counter, end) = &repeat.condition.as_ref()?.kind
        else {
            return None;
        };
        let counts = matches!(counter.kind, ExprKind::Local(tested) if tested == *id)
            && matches!(step.kind, ExprKind::Step { is_increment: true, .. })
            && changed(step) == Some(*id);
        self.of(module, first)
            .and(self.of(module, end))
            .filter(|_| counts)
            .map(|end| (*id, (end - 1).max(0)))
    }

    /// The greatest value of a small expression that is not negative. A remainder is taken to be of
    /// something that is not negative either.
    fn of(&self, module: &Module, expr: &Expr) -> Option<i128> {
        let of = |operand| self.of(module, operand);
        let bound = module.literal_value(expr).or_else(|| match &expr.kind {
            ExprKind::Local(id) => self.0.get(id).copied(),
            ExprKind::Constant(id) => of(&module.constants[*id].value),
            ExprKind::SizeOf(ty) => Some(module.size_and_alignment(ty).0.into()),
            _ if expr.ty == Type::BOOL => Some(1),
            ExprKind::Cast { operand, .. } => of(operand),
            ExprKind::Conditional(_, a, b) => Some(of(a)?.max(of(b)?)),
            ExprKind::Binary(op, a, b) => match op {
                BinaryOp::BitAnd => of(a).into_iter().chain(of(b)).min(),
                BinaryOp::Remainder => of(b).map(|divisor| divisor - 1),
                BinaryOp::Add => Some(of(a)? + of(b)?),
                BinaryOp::Multiply => Some(of(a)? * of(b)?),
                BinaryOp::Subtract => {
                    module.literal_value(a).filter(|&from| of(b).is_some_and(|most| most <= from))
                }
                BinaryOp::ShiftRight => of(a),
                BinaryOp::Divide => of(b).and(of(a)),
                _ => None,
            },
            _ => None,
        });
        bound.filter(|bound| (0..=i8::MAX.into()).contains(bound))
    }

    /// The operation and its type, if `expr` is a shift that needs a helper.
    fn unbounded_shift(&self, module: &Module, expr: &Expr) -> Option<(BinaryOp, Scalar)> {
        let (op, count) = match &expr.kind {
            ExprKind::Binary(op, _, count) => (*op, count),
            ExprKind::Assign(Some(op), _, count) => (*op, count),
            _ => return None,
        };
        matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight).then_some(())?;
        let scalar =
            Some(expr.ty.as_scalar()?).filter(|scalar| scalar.size() >= 4).unwrap_or(Scalar::Int);
        let mut is_constant = true;
        count.walk(&mut |part| {
            is_constant &= matches!(
                part.kind,
                ExprKind::Integer(..)
                    | ExprKind::Constant(_)
                    | ExprKind::SizeOf(_)
                    | ExprKind::Cast { .. }
                    | ExprKind::Unary(..)
                    | ExprKind::Binary(..)
            )
        });
        let is_small =
            self.of(module, count).is_some_and(|most| most < 8 * i128::from(scalar.size()));
        // nvcc gives no particular result for a constant count that is too large.
        (!is_constant && !is_small).then_some((op, scalar))
    }
}
