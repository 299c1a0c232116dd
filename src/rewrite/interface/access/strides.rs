//! Which addresses are new in each iteration of a loop, as `p[i]` is where `i++` ends every one.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BinaryOp, Expr, ExprKind, Function, LocalId, Loop, Stmt, StmtKind, Type};

/// How many variables a cursor may pass through in one iteration.
const LONGEST_CYCLE: usize = 3;

pub struct Strides {
    /// How many places in the loop may set each variable.
    changes: FxHashMap<LocalId, usize>,
    /// Those that each iteration moves the same way.
    induction_variables: FxHashSet<LocalId>,
    /// Those that each iteration loads from where they lead, as in following a list.
    cursors: FxHashSet<LocalId>,
    /// It has a cursor that may be led in a circle.
    pub may_come_round: bool,
    /// What its induction variables are moved by, other than one. Any may be zero.
    pub amounts: Vec<Expr>,
}

impl Strides {
    pub(super) fn of(function: &Function, repeat: &Loop) -> Self {
        let mut changes = FxHashMap::<_, usize>::default();
        let mut note = |place: &Expr, count: usize| {
            if let Some(id) = place.local_under_members() {
                *changes.entry(id).or_default() += count;
            }
        };
        function.body.walk_expressions(&mut |expr| {
            if let ExprKind::AddressOf(place) | ExprKind::Decay(place) = &expr.kind {
                note(place, 2);
            }
        });
        let mut note_change = |expr: &Expr| {
            if let Some(target) = expr.assigned_place() {
                note(target, 1);
            }
        };
        repeat.condition.iter().chain(&repeat.step).for_each(|it| it.walk(&mut note_change));
        repeat.body.walk_expressions(&mut note_change);
        let (mut declared, mut may_skip) = (Vec::new(), false);
        repeat.body.walk_statements(&mut |statement| match &statement.kind {
            StmtKind::Declare(variables) => declared.extend(variables.iter().map(|it| it.0)),
            StmtKind::Asm(asm) => asm.outputs.iter().for_each(|output| note(&output.1, 2)),
            StmtKind::Continue | StmtKind::Goto(_) => may_skip = true,
            _ => {}
        });
        declared.into_iter().for_each(|id| *changes.entry(id).or_default() += 2);

        let mut strides = Self {
            changes,
            induction_variables: FxHashSet::default(),
            cursors: FxHashSet::default(),
            may_come_round: false,
            amounts: Vec::new(),
        };
        let body = repeat.body.statements.iter().filter(|_| !may_skip).filter_map(expression);
        repeat.step.iter().chain(body).for_each(|step| strides.note_step(step));
        if !may_skip {
            strides.find_cursors(repeat);
        }
        strides
    }

    fn find_cursors(&mut self, repeat: &Loop) {
        let mut sources = FxHashMap::default();
        let mut note = |expr: &Expr| {
            if let ExprKind::Assign(None, target, value) = &expr.kind
                && let Some(id) = target.as_local().filter(|id| self.changes[id] == 1)
            {
                sources.insert(id, Origin::of(value));
            }
        };
        repeat.condition.iter().chain(&repeat.step).for_each(|it| it.walk(&mut note));
        repeat.body.statements.iter().filter_map(expression).for_each(note);
        for statement in &repeat.body.statements {
            if let StmtKind::Declare(variables) = &statement.kind {
                let unchanged = variables.iter().filter(|(id, _)| self.changes[id] == 2);
                sources.extend(
                    unchanged.filter_map(|(id, value)| Some((*id, Origin::of(value.as_ref()?)))),
                );
            }
        }
        for &id in sources.keys() {
            let mut reached = FxHashSet::from_iter([(id, false)]);
            for _ in 0..LONGEST_CYCLE {
                let steps =
                    reached.iter().filter_map(|(id, has_load)| Some((sources.get(id)?, *has_load)));
                let next = steps.flat_map(|(origin, has_load)| {
                    origin.variables.iter().map(move |&id| (id, has_load || origin.is_load))
                });
                reached = next.collect();
                self.cursors.extend(reached.contains(&(id, true)).then_some(id));
            }
        }
        let is_ordered = ordered_pair(repeat).is_some_and(|(cursor, next)| {
            self.cursors.contains(&cursor)
                && self.changes[&next] == 1
                && !sources[&cursor].is_load
                && sources[&cursor].variables == [next]
        });
        self.may_come_round = !self.cursors.is_empty() && !is_ordered;
    }

    fn note_step(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Comma(first, second) => {
                [first, second].into_iter().for_each(|it| self.note_step(it))
            }
            kind => {
                let Some(id) = self.stepped(expr) else { return };
                self.induction_variables.insert(id);
                if let ExprKind::Assign(_, _, amount) = kind {
                    self.amounts.push((**amount).clone());
                }
            }
        }
    }

    /// The variable that this moves by a fixed amount, and nothing else in the loop changes.
    fn stepped(&self, expr: &Expr) -> Option<LocalId> {
        let target = match &expr.kind {
            ExprKind::Step { target, .. } => target,
            ExprKind::Assign(Some(BinaryOp::Add | BinaryOp::Subtract), target, amount)
                if self.is_fixed(amount) =>
            {
                target
            }
            _ => return None,
        };
        let ExprKind::Local(id) = target.kind else { return None };
        (self.changes.get(&id) == Some(&1) && is_wide(&target.ty)).then_some(id)
    }

    fn is_fixed(&self, expr: &Expr) -> bool {
        use ExprKind::*;
        let mut is_fixed = match &expr.kind {
            Local(id) => !self.changes.contains_key(id),
            kind => matches!(
                kind,
                Integer(..)
                    | Constant(_)
                    | SizeOf(_)
                    | WorkItem(..)
                    | Member(..)
                    | Cast { .. }
                    | Unary(..)
                    | Binary(..)
            ),
        };
        expr.each_operand(&mut |operand| is_fixed = is_fixed && self.is_fixed(operand));
        is_fixed
    }

    /// Whether a number, a pointer or an element's place is never the same in two iterations.
    pub(super) fn moves_on(&self, expr: &Expr) -> bool {
        use BinaryOp::{Add, Multiply, Subtract};
        match &expr.kind {
            ExprKind::Index(_, index)
                if index
                    .contains(|it| it.as_local().is_some_and(|id| self.cursors.contains(&id))) =>
            {
                true
            }
            ExprKind::Local(id) => {
                self.induction_variables.contains(id) || self.cursors.contains(id)
            }
            ExprKind::Step { .. } => self.stepped(expr).is_some(),
            ExprKind::Cast { operand, .. } => is_wide(&expr.ty) && self.moves_on(operand),
            ExprKind::Index(left, right)
            | ExprKind::Binary(Add | Subtract | Multiply, left, right) => {
                let is_part =
                    |part: &Expr| !matches!(part.kind, ExprKind::Index(..)) && self.moves_on(part);
                // An array stays where it is, and so does a pointer that the loop only loads.
                let stays = |part: &Expr| match &part.kind {
                    ExprKind::Decay(_) | ExprKind::Member(..) if part.ty.as_pointer().is_some() => {
                        true
                    }
                    _ => self.is_fixed(part),
                };
                stays(left) && is_part(right) || stays(right) && is_part(left)
            }
            _ => false,
        }
    }
}

/// What a variable is copied from, or the variables in the address that it is loaded from.
struct Origin {
    variables: Vec<LocalId>,
    is_load: bool,
}

impl Origin {
    fn of(value: &Expr) -> Self {
        let (value, mut variables) = (value.without_casts(), Vec::new());
        if value.is_lvalue() {
            value.walk(&mut |part| variables.extend(part.as_local()));
        }
        Self { variables, is_load: value.local_under_members().is_none() }
    }
}

/// The variables of a condition such as `at > (next = …)`.
fn ordered_pair(repeat: &Loop) -> Option<(LocalId, LocalId)> {
    let ExprKind::Binary(BinaryOp::Less | BinaryOp::Greater, left, right) =
        &repeat.condition.as_ref()?.kind
    else {
        return None;
    };
    let pair = |at: &Expr, next: &Expr| at.as_local().zip(next.assigned_place()?.as_local());
    pair(left, right).or(pair(right, left))
}

/// A narrower variable soon comes round again.
fn is_wide(ty: &Type) -> bool {
    ty.as_pointer().is_some() || ty.as_scalar().is_some_and(|it| !it.is_float() && it.size() >= 4)
}

fn expression(statement: &Stmt) -> Option<&Expr> {
    if let StmtKind::Expr(expr) = &statement.kind { Some(expr) } else { None }
}
