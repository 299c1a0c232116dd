//! Makes a thread that has failed an `assert` or reached a `__trap` return, so that it does not go
//! on to the access that the check guards.
//!
//! ```text
//! // Before                // After
//! if (i >= n) __trap();    if (i >= n) { __trap(); return; }
//! …                        …
//! check(i, n);             check(i, n);
//! out[i] = 1;              if (cu2cl_must_stop(&assertions.kind)) return;
//!                          out[i] = 1;
//! ```
//!
//! The function with the check returns at once, and each caller returns after the call, which
//! lowering has made a statement of its own. So nothing uses the zeros that they return. Where a
//! barrier follows, `convergence` makes the return a flag. On NVIDIA's devices the library ends the
//! thread itself.

mod trap;

use rustc_hash::FxHashSet;

use crate::ir::{
    Block, Expr, ExprKind, FunctionId, Marks, Module, Stmt, StmtKind, Type, build, snippet,
};
use crate::marks::Intrinsic;
use crate::rewrite::Context;
pub use trap::report_address;

pub fn run(module: &mut Module, _context: &mut Context) {
    let functions = module.callee_first(&module.roots);
    trap::define(module, &functions);
    let is_stop = |id: &FunctionId| module.functions[*id].origin.marks.stops_thread;
    let stops: FxHashSet<FunctionId> = functions.iter().copied().filter(is_stop).collect();
    if stops.is_empty() {
        return;
    }
    let marks = Marks::helper(snippet!("cu2cl_must_stop")).doing(Intrinsic::MustStop);
    let must_stop =
        build::call_builtin(module.add_builtin(marks), vec![report_address(module)], Type::BOOL);
    let mut may_stop = stops.clone();
    for id in functions {
        let function = &module.functions[id];
        if !function.callees().iter().any(|callee| may_stop.contains(callee)) {
            continue;
        }
        may_stop.insert(id);
        let result = match &function.result {
            Type::Void => None,
            &Type::BOOL => Some(build::boolean(false)),
            ty @ Type::Scalar(_) => Some(Expr::integer(0, Type::INT).cast(ty.clone())),
            ty => Some(build::zero(ty.clone())),
        };
        let leave = build::statement(StmtKind::Return(result));
        let exits = Exits { stops: &stops, may_stop: &may_stop, must_stop: &must_stop, leave };
        exits.add_to(&mut module.functions[id].body);
    }
}

struct Exits<'e> {
    stops: &'e FxHashSet<FunctionId>,
    may_stop: &'e FxHashSet<FunctionId>,
    must_stop: &'e Expr,
    leave: Stmt,
}

impl Exits<'_> {
    fn add_to(&self, block: &mut Block) {
        let mut statements = std::mem::take(&mut block.statements).into_iter().peekable();
        while let Some(mut statement) = statements.next() {
            match &mut statement.kind {
                StmtKind::Block(body) | StmtKind::Switch { body, .. } => self.add_to(body),
                StmtKind::Loop(repeat) => self.add_to(&mut repeat.body),
                StmtKind::If { then, otherwise, .. } => {
                    std::iter::once(then).chain(otherwise).for_each(|branch| self.add_to(branch));
                }
                _ => {}
            }
            let is_bare_return = |next: &Stmt| matches!(next.kind, StmtKind::Return(None));
            let is_last = matches!(statement.kind, StmtKind::Return(_))
                || statements.peek().is_some_and(is_bare_return);
            let exit = if is_last { None } else { self.exit_after(&statement) };
            block.statements.push(statement);
            block.statements.extend(exit);
        }
    }

    fn is_stop(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Call(callee, _) if self.stops.contains(callee))
    }

    fn exit_after(&self, statement: &Stmt) -> Option<Stmt> {
        if matches!(&statement.kind, StmtKind::Expr(expr) if self.is_stop(expr)) {
            return Some(self.leave.clone());
        }
        let mut may_stop = false;
        statement.each_expression(&mut |whole| {
            may_stop |= whole.contains(
                |expr| matches!(&expr.kind, ExprKind::Call(id, _) if self.may_stop.contains(id)),
            );
        });
        may_stop.then(|| {
            let then = Block { statements: vec![self.leave.clone()], is_bare: true };
            let condition = self.must_stop.clone();
            build::statement(StmtKind::If { condition, then, otherwise: None })
        })
    }
}
