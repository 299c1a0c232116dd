//! Puts a function's states together, and decides how each variable gets from one to the next.
//!
//! ```text
//! uint state = resume_at;
//! resume_at = 0;
//! dispatch: switch (state) { case 0: { … } case 1: { … } }
//! ```
//!
//! Every way back passes `dispatch`, since OpenCL C need not support a loop with several entries.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Block, Expr, ExprKind, Function, LocalId, Space, Stmt, StmtKind, Type, build, ends_in_jump,
};

pub const DISPATCH: &str = "dispatch";

/// Statements that are entered only at their start.
#[derive(Default)]
pub struct State {
    pub labels: Vec<String>,
    pub is_resumed: bool,
    pub statements: Vec<Stmt>,
}

pub struct Lifetimes {
    /// The variables that a pointer may lead to.
    pub addressed: FxHashSet<LocalId>,
    /// The last state in the scope of each variable that a state itself declares.
    pub scope_ends: FxHashMap<LocalId, usize>,
    /// The thread may go on in another launch, where private memory has other addresses.
    pub may_park: bool,
}

/// The variables whose addresses are taken, other than to index an array.
pub fn addressed_variables(body: &Block) -> FxHashSet<LocalId> {
    let mut uses = FxHashMap::<_, i32>::default();
    body.walk_expressions(&mut |expr| {
        let (place, count) = match &expr.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => (&**place, 1),
            ExprKind::Index(..) => (expr, -1),
            _ => return,
        };
        place.underlying_local().into_iter().for_each(|id| *uses.entry(id).or_default() += count);
    });
    uses.into_iter().filter(|&(_, count)| count > 0).map(|(id, _)| id).collect()
}

/// Each call passes the first values again, so a parameter that may change becomes a variable.
pub fn copy_changed_parameters(function: &mut Function, addressed: &FxHashSet<LocalId>) {
    let mut changed = addressed.clone();
    function.body.walk_statements(&mut |statement| {
        if let StmtKind::Asm(asm) = &statement.kind {
            changed.extend(asm.outputs.iter().filter_map(|(_, it)| it.underlying_local()));
        }
    });
    function.body.walk_expressions(&mut |expr| {
        changed.extend(expr.assigned_place().and_then(Expr::underlying_local));
    });
    for (index, id) in function.parameters.clone().into_iter().enumerate().rev() {
        if changed.contains(&id) {
            let argument =
                build::replace_parameter(function, index, function.locals[id].ty.clone());
            function.body.statements.insert(0, build::declare(id, Some(argument)));
        }
    }
}

pub fn assemble(
    function: &mut Function,
    mut states: Vec<State>,
    resume_at: LocalId,
    lifetimes: &Lifetimes,
) {
    let lasting = lasting_variables(&states, lifetimes);
    for &id in &lasting {
        let variable = &mut function.locals[id];
        variable.is_const = false;
        variable.is_saved = !(lifetimes.may_park && lifetimes.addressed.contains(&id));
        variable.space = if variable.is_saved { Space::Private } else { Space::Global };
    }
    let is_lasting = FxHashSet::from_iter(lasting.iter().copied());
    for state in &mut states {
        for statement in mem::take(&mut state.statements) {
            assign_instead(function, statement, &is_lasting, &mut state.statements);
        }
    }

    function.locals[resume_at].is_saved = true;
    let state = function.locals.alloc(build::variable("state", Type::UINT));
    let mut body: Vec<_> = lasting.iter().map(|&id| build::declare(id, None)).collect();
    let stored = build::local(function, resume_at);
    body.extend([
        build::declare(resume_at, None),
        build::declare(state, Some(stored.clone())),
        stored.assign(build::zero(Type::UINT)).into_statement(),
    ]);
    let runs_off_the_end = states.last().is_some_and(|last| !ends_in_jump(&last.statements));
    body.extend(dispatch(states, build::local(function, state)));
    if runs_off_the_end && function.result != Type::Void {
        body.push(leave(function));
    }
    function.body = body.into();
}

/// A return whose value nobody uses.
pub fn leave(function: &Function) -> Stmt {
    let result = (function.result != Type::Void).then(|| build::zero(function.result.clone()));
    build::statement(StmtKind::Return(result))
}

/// The variables that matter in another state than the one that declares them, in their order.
fn lasting_variables(states: &[State], lifetimes: &Lifetimes) -> Vec<LocalId> {
    let mut declared = Vec::new();
    let mut used_in = FxHashMap::<_, (usize, usize)>::default();
    for (index, state) in states.iter().enumerate() {
        for statement in &state.statements {
            if let StmtKind::Declare(variables) = &statement.kind {
                declared.extend(variables.iter().map(|&(id, _)| (id, index)));
            }
            statement.walk_expressions(&mut |expr| {
                if let Some(id) = expr.as_local() {
                    used_in.entry(id).or_insert((index, index)).1 = index;
                }
            });
        }
    }
    let lasts = |&(id, index): &(LocalId, usize)| {
        used_in.get(&id).is_some_and(|&states| states != (index, index))
            || lifetimes.addressed.contains(&id) && lifetimes.scope_ends[&id] > index
    };
    declared.into_iter().filter(lasts).map(|(id, _)| id).collect()
}

/// Adds the statement, with assignments for the initialisers of variables that are declared earlier.
fn assign_instead(
    function: &mut Function,
    mut statement: Stmt,
    lasting: &FxHashSet<LocalId>,
    output: &mut Vec<Stmt>,
) {
    let variables = match &mut statement.kind {
        StmtKind::Declare(variables) if variables.iter().any(|(id, _)| lasting.contains(id)) => {
            mem::take(variables)
        }
        _ => return output.push(statement),
    };
    let first = output.len();
    for (id, initializer) in variables {
        let target = build::local(function, id);
        match initializer {
            _ if !lasting.contains(&id) => output.push(build::declare(id, initializer)),
            None => {}
            Some(value) if matches!(target.ty, Type::Array(..)) => {
                let name = format!("first_{}", function.locals[id].name);
                let source = function.locals.alloc(build::variable(name, target.ty.clone()));
                output.push(build::declare(source, Some(value)));
                output.push(copy(function, target, build::local(function, source)));
            }
            Some(value) => output.push(target.assign(value).into_statement()),
        }
    }
    if output.len() == first {
        output.push(build::statement(StmtKind::Empty));
    }
    (output[first].span, output[first].comments) = (statement.span, statement.comments);
}

/// An assignment, or for arrays a loop of them.
fn copy(function: &mut Function, to: Expr, from: Expr) -> Stmt {
    let Type::Array(_, length) = to.ty else { return to.assign(from).into_statement() };
    let id = function.locals.alloc(build::variable("i", Type::INT));
    let counter = Expr::local(id, Type::INT);
    let [to, from] =
        [to, from].map(|it| build::index(build::decay(it, Space::Private), counter.clone()));
    let body = Block { statements: vec![copy(function, to, from)], is_bare: true };
    build::statement(StmtKind::Loop(build::count(id, Type::INT, 0..length, false, body).into()))
}

/// The `switch` over all states, with its label if a jump leads back.
fn dispatch(mut states: Vec<State>, variable: Expr) -> Vec<Stmt> {
    let number = |index: usize| Expr::integer(index as i128, Type::UINT);
    let (mut passed, mut ahead) = (FxHashMap::default(), FxHashSet::default());
    let mut entered = FxHashSet::default();
    for (index, state) in states.iter_mut().enumerate() {
        passed.extend(state.labels.iter().map(|label| (label.clone(), index)));
        let mut block = Block::from(mem::take(&mut state.statements));
        block.expand_statements(&mut |mut statement, output| {
            if let StmtKind::Goto(label) = &mut statement.kind {
                if let Some(&target) = passed.get(label) {
                    entered.insert(target);
                    output.push(variable.clone().assign(number(target)).into_statement());
                    DISPATCH.clone_into(label);
                } else {
                    ahead.insert(label.clone());
                }
            }
            output.push(statement);
        });
        state.statements = block.statements;
    }

    let mut cases = Vec::new();
    for (index, state) in states.into_iter().enumerate() {
        if index == 0 || state.is_resumed || entered.contains(&index) {
            cases.push(build::statement(StmtKind::Case(Some((number(index), index as i128)))));
        }
        let labels = state.labels.into_iter().filter(|label| ahead.contains(label));
        cases.extend(labels.map(|label| build::statement(StmtKind::Label(label))));
        match state.statements.iter().any(|it| matches!(it.kind, StmtKind::Declare(_))) {
            true => cases.push(build::statement(StmtKind::Block(state.statements.into()))),
            false => cases.extend(state.statements),
        }
    }
    let label = (!entered.is_empty()).then(|| StmtKind::Label(DISPATCH.to_owned()));
    let switch = StmtKind::Switch { value: variable, body: cases.into() };
    label.into_iter().chain([switch]).map(build::statement).collect()
}
