//! Lets one work-item do a whole warp's shuffles, on a CPU.
//!
//! There each barrier is another pass over all work-items, and a ladder of shuffles has five. So
//! each region of shuffles and arithmetic gets a second form with two barriers: the lanes send
//! their variables to the warp's first, which runs a routine that does every lane's operations in
//! their order, and they take the results back. The device's compiler keeps one of the two forms.
//!
//! Regions are found before masking, while they are as the author wrote them, and become blocks
//! that open with a marker call. Masking passes it who is active. Then the second form is added.

mod arithmetic;
mod helpers;
mod regions;
mod room;
mod routine;

use std::mem;

use rustc_hash::FxHashSet;

use crate::ir::build::{address_of, declare, local, variable};
use crate::ir::{
    BinaryOp, Block, BuiltinId, Expr, ExprKind, Function, FunctionId, LocalId, Marks, Module,
    Space, Stmt, StmtKind, Type, build,
};
use crate::marks::{Collective, Intrinsic};
use crate::source::Span;
use arithmetic::Arithmetic;
use helpers::Helpers;

pub struct ShuffleRegions {
    helpers: Helpers,
    /// Opens a region, and has its index in `plans` as its argument.
    opening: BuiltinId,
    plans: Vec<Plan>,
}

/// The second form of one region.
struct Plan {
    routine: FunctionId,
    /// Each value or variable with the first word that it takes in a lane's staging.
    sent: Vec<(Expr, u64)>,
    received: Vec<(LocalId, u64)>,
}

impl ShuffleRegions {
    /// Marks the regions. `order` has callees before their callers.
    pub fn find(module: &mut Module, order: &[FunctionId], max_block: u32) -> Self {
        // It is never printed: the regions take its place.
        let kind = Intrinsic::Collective(Collective::ShuffleRegion);
        let opening = module.add_builtin(Marks::opencl("cu2cl_shuffle_region").doing(kind));
        let mut found = Self { helpers: Helpers::declare(module), opening, plans: Vec::new() };
        let mut arithmetic = Arithmetic::default();
        let without_room = room::functions_without_room(module, max_block);
        for &id in order {
            arithmetic.learn(module, id);
            let (function, mut has_shuffles) = (&module.functions[id], false);
            let mut note = |expr: &Expr| has_shuffles |= arithmetic.is_shuffle(module, expr);
            function.body.walk_expressions(&mut note);
            if has_shuffles
                && function.origin.marks.shuffle.is_none()
                && !without_room.contains(&id)
            {
                regions::mark(module, id, &arithmetic, &mut found);
            }
        }
        found
    }

    /// Gives each region of a masked function its second form.
    pub fn finish(&self, function: &mut Function) {
        let mut body = mem::take(&mut function.body);
        body.walk_statements_mut(&mut |statement| {
            let StmtKind::Block(block) = &mut statement.kind else { return };
            let Some((plan, active)) = block.statements.first().and_then(|it| self.opened(it))
            else {
                return;
            };
            block.statements.remove(0);
            if matches!(active.kind, ExprKind::Integer(..)) || !plan.concerns_idle_lanes(block) {
                statement.kind = StmtKind::If {
                    condition: build::call_builtin(self.helpers.is_serial, Vec::new(), Type::BOOL),
                    then: self.second_form(plan, active, function),
                    otherwise: Some(mem::take(block)),
                };
            }
        });
        function.body = body;
    }

    /// The plan of the region that this statement opens, and who is active there.
    fn opened(&self, statement: &Stmt) -> Option<(&Plan, Expr)> {
        let StmtKind::Expr(Expr { kind: ExprKind::Builtin(id, arguments), .. }) = &statement.kind
        else {
            return None;
        };
        match &arguments[..] {
            [Expr { kind: ExprKind::Integer(index, _), .. }, active] if *id == self.opening => {
                Some((&self.plans[*index as usize], active.clone()))
            }
            _ => None,
        }
    }

    fn second_form(&self, plan: &Plan, active: Expr, function: &mut Function) -> Block {
        let transfer = |builtin, place: Expr, word: u64| {
            let pointer = Type::pointer_to(place.ty.clone(), Space::Private);
            let arguments = vec![address_of(place, pointer), build::int(word)];
            build::call_builtin(builtin, arguments, Type::Void).into_statement()
        };
        let when = |condition, statements: Vec<Stmt>| {
            let then = Block { is_bare: statements.len() == 1, statements };
            build::statement(StmtKind::If { condition, then, otherwise: None })
        };

        let mut statements = Vec::new();
        for (value, word) in &plan.sent {
            let mut place = value.clone();
            if !place.is_lvalue() {
                let copy = function.locals.alloc(variable("index", value.ty.clone()));
                statements.push(declare(copy, Some(place)));
                place = local(function, copy);
            }
            statements.push(transfer(self.helpers.send, place, *word));
        }
        let warp = build::call_builtin(self.helpers.warp, Vec::new(), Type::UINT);
        let run = Expr::new(ExprKind::Call(plan.routine, vec![warp]), Type::Void, Span::default());
        let leads = build::call_builtin(self.helpers.meet, vec![active.clone()], Type::BOOL);
        statements.push(when(leads, vec![run.into_statement()]));
        statements
            .push(build::call_builtin(self.helpers.part, Vec::new(), Type::Void).into_statement());

        let receipts = plan.received.iter();
        let receipts =
            receipts.map(|&(id, word)| transfer(self.helpers.receive, local(function, id), word));
        match active.kind {
            ExprKind::Integer(..) => statements.extend(receipts),
            _ => statements.push(when(active, receipts.collect())),
        }
        statements.into()
    }
}

impl Plan {
    /// Whether masking has left a result for inactive work-items to compute too, because it is
    /// uniform and may steer them later. The second form gives them nothing.
    fn concerns_idle_lanes(&self, masked: &Block) -> bool {
        let mut assigned = FxHashSet::default();
        assigned_by_all(masked, &mut assigned);
        self.received.iter().any(|(id, _)| assigned.contains(id))
    }
}

/// The variables that are assigned outside every `if (flag)`.
fn assigned_by_all(block: &Block, assigned: &mut FxHashSet<LocalId>) {
    for statement in &block.statements {
        match &statement.kind {
            StmtKind::Expr(expr) => expr.walk(&mut |part| {
                if let ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } = &part.kind {
                    assigned.extend(target.underlying_local());
                }
            }),
            StmtKind::Block(body) => assigned_by_all(body, assigned),
            StmtKind::Loop(repeat) => assigned_by_all(&repeat.body, assigned),
            StmtKind::If { condition, then, otherwise } if !tests_flag(condition) => {
                assigned_by_all(then, assigned);
                otherwise.iter().for_each(|block| assigned_by_all(block, assigned));
            }
            _ => {}
        }
    }
}

/// Masking guards statements with `flag` or `flag && …`. A branch that it leaves to all
/// work-items under a flag names no variable.
fn tests_flag(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::Binary(BinaryOp::And, first, _) => tests_flag(first),
        ExprKind::Local(_) => true,
        _ => false,
    }
}
