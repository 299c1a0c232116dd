//! Splits a pointer variable that is reused into one variable for each unrelated use.
//!
//! Assignments that reach a common use form a *web*. Each web but the first gets a variable of its
//! own, so that inference can give it its own space; [`rejoin`] then merges those that agree.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Block, Expr, ExprKind, Function, LocalId, Loop, LoopForm, NodeMap, Space, Stmt, StmtKind,
    build, post_order,
};

/// Each branch copies the state of all candidates. A variable that is not split is still right: at
/// worst it gets a tag.
const MOST_CANDIDATES: usize = 64;

/// Each new variable, with the one that it was split from.
pub type Splits = Vec<(LocalId, LocalId)>;

pub fn split(function: &mut Function) -> Splits {
    let candidates = candidates(function);
    if candidates.is_empty() {
        return Vec::new();
    }
    // Version `n` is what the `n`th candidate starts with.
    let mut webs = Webs {
        state: Some((0..candidates.len()).collect()),
        merged: vec![Vec::new(); candidates.len()],
        candidates,
        occurrences: NodeMap::default(),
        used: Vec::new(),
        breaks: Vec::new(),
        continues: Vec::new(),
        switch_entry: None,
    };
    webs.block(&function.body);
    let web_of = webs.connect();
    let mut variables: FxHashMap<usize, LocalId> =
        webs.candidates.iter().map(|(&id, &index)| (web_of[index], id)).collect();
    let mut splits = Vec::new();
    function.body.walk_expressions_mut(&mut |expr| {
        let node = expr.id();
        if let ExprKind::Local(id) = &mut expr.kind
            && webs.candidates.contains_key(id)
            && let Some(version) = webs.occurrences[node]
        {
            *id = *variables.entry(web_of[version]).or_insert_with(|| {
                let part = function.locals.alloc(function.locals[*id].clone());
                splits.push((part, *id));
                part
            });
        }
    });
    splits
}

/// Merges the parts that got the same type, and declares the others.
pub fn rejoin(function: &mut Function, splits: &Splits, word: impl Fn(LocalId) -> String) {
    let mut kept: FxHashMap<LocalId, Vec<LocalId>> = FxHashMap::default();
    let mut replacements = FxHashMap::default();
    let unset = unset_variables(function);
    for &(part, original) in splits {
        let parts = kept.entry(original).or_default();
        if parts.is_empty() && unset.contains(&original) {
            function.locals[original] = function.locals[part].clone();
        }
        let has_its_type = |id: &&LocalId| function.locals[**id].ty == function.locals[part].ty;
        if parts.is_empty() {
            parts.push(original);
        }
        if let Some(&same) = parts.iter().find(has_its_type) {
            replacements.insert(part, same);
        } else {
            function.locals[part].name += &format!("_{}", word(part));
            parts.push(part);
        }
    }
    function.body.walk_expressions_mut(&mut |expr| {
        if let ExprKind::Local(id) = &mut expr.kind {
            *id = replacements.get(id).copied().unwrap_or(*id);
        }
    });
    let mut added: Vec<_> = kept.values().flat_map(|parts| &parts[1..]).copied().collect();
    added.sort_unstable();
    added.into_iter().for_each(|part| declare(&mut function.body, part));
}

/// Declares a variable in the outermost block, at the first statement that names it.
fn declare(body: &mut Block, id: LocalId) {
    let is_it = |expr: &Expr| expr.as_local() == Some(id);
    let mentions = |statement: &Stmt| {
        let mut count = 0;
        let alone = Block::from(vec![statement.clone()]);
        alone.walk_expressions(&mut |expr| count += usize::from(is_it(expr)));
        count
    };
    let mut counts = body.statements.iter().map(mentions).enumerate();
    let Some((index, mentions)) = counts.find(|&(_, count)| count > 0) else { return };
    if let StmtKind::Expr(Expr { kind: ExprKind::Assign(None, target, value), .. }) =
        &mut body.statements[index].kind
        && is_it(target)
        && mentions == 1
    {
        body.statements[index].kind = StmtKind::Declare(vec![(id, Some(value.take()))]);
    } else {
        body.statements.insert(index, build::declare(id, None));
    }
}

/// The variables that are declared without a value and never named again.
fn unset_variables(function: &Function) -> FxHashSet<LocalId> {
    let mut unset = FxHashSet::default();
    function.body.walk_statements(&mut |statement| {
        if let StmtKind::Declare(variables) = &statement.kind {
            unset.extend(variables.iter().filter(|(_, value)| value.is_none()).map(|(id, _)| *id));
        }
    });
    function.body.walk_expressions(&mut |expr| {
        if let ExprKind::Local(id) = &expr.kind {
            unset.remove(id);
        }
    });
    unset
}

/// The pointer variables that statements assign, and whose address is never taken, each numbered.
fn candidates(function: &Function) -> FxHashMap<LocalId, usize> {
    let (mut assigned, mut has_labels) = (BTreeSet::new(), false);
    function.body.walk_statements(&mut |statement| match &statement.kind {
        StmtKind::Expr(expr) => assigned.extend(assignment(expr).map(|(id, ..)| id)),
        StmtKind::Label(_) => has_labels = true,
        _ => {}
    });
    if has_labels || assigned.is_empty() {
        return FxHashMap::default();
    }
    function.body.walk_expressions(&mut |expr| {
        if let ExprKind::AddressOf(operand) = &expr.kind
            && let ExprKind::Local(id) = operand.kind
        {
            assigned.remove(&id);
        }
    });
    // A resumable thread finds in these what an earlier call left there.
    assigned
        .retain(|&id| !function.locals[id].is_saved && function.locals[id].space != Space::Global);
    assigned.into_iter().zip(0..MOST_CANDIDATES).collect()
}

/// The variable, target and value of `pointer = value`.
fn assignment(expr: &Expr) -> Option<(LocalId, &Expr, &Expr)> {
    let ExprKind::Assign(None, target, value) = &expr.kind else { return None };
    let ExprKind::Local(id) = target.kind else { return None };
    target.ty.as_pointer().map(|_| (id, &**target, &**value))
}

/// Each candidate's current version, or nothing where control cannot be.
type State = Option<Vec<usize>>;

struct Webs {
    candidates: FxHashMap<LocalId, usize>,
    state: State,
    /// For each version, those that meet in it. An assignment's has none.
    merged: Vec<Vec<usize>>,
    /// The version at each mention of a candidate that control can reach.
    occurrences: NodeMap<Option<usize>>,
    /// The versions that are mentioned.
    used: Vec<usize>,
    breaks: Vec<State>,
    continues: Vec<State>,
    switch_entry: State,
}

impl Webs {
    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) => self.full_expression(expr),
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    initializer.iter().for_each(|value| self.uses(value));
                    if let (Some(&index), Some(state)) = (self.candidates.get(id), &mut self.state)
                    {
                        state[index] = index;
                    }
                }
            }
            StmtKind::Block(body) => self.block(body),
            StmtKind::If { condition, then, otherwise } => {
                self.uses(condition);
                let entry = self.state.clone();
                self.block(then);
                let after_then = std::mem::replace(&mut self.state, entry);
                otherwise.iter().for_each(|otherwise| self.block(otherwise));
                self.meet([after_then]);
            }
            StmtKind::Switch { value, body } => {
                self.uses(value);
                let outer_breaks = std::mem::take(&mut self.breaks);
                let outer_entry = std::mem::replace(&mut self.switch_entry, self.state.take());
                self.block(body);
                let mut exits = std::mem::replace(&mut self.breaks, outer_breaks);
                exits.push(std::mem::replace(&mut self.switch_entry, outer_entry));
                self.meet(exits);
            }
            StmtKind::Case(_) => self.meet([self.switch_entry.clone()]),
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Break => self.breaks.push(self.state.take()),
            StmtKind::Continue => self.continues.push(self.state.take()),
            _ => {
                statement.each_expression(&mut |expr| self.uses(expr));
                if let StmtKind::Return(_) = statement.kind {
                    self.state = None;
                }
            }
        }
    }

    fn repeat(&mut self, repeat: &Loop) {
        repeat.init.iter().for_each(|init| self.statement(init));
        let entry = self.state.take();
        let head: State =
            entry.map(|state| state.into_iter().map(|from| self.version(vec![from])).collect());
        self.state.clone_from(&head);
        let outer = (std::mem::take(&mut self.breaks), std::mem::take(&mut self.continues));
        let test = |webs: &mut Self| {
            repeat.condition.iter().for_each(|condition| webs.uses(condition));
            webs.breaks.push(webs.state.clone());
        };
        if repeat.form != LoopForm::DoWhile {
            test(self);
        }
        self.block(&repeat.body);
        let continues = std::mem::replace(&mut self.continues, outer.1);
        self.meet(continues);
        repeat.step.iter().for_each(|step| self.full_expression(step));
        if repeat.form == LoopForm::DoWhile {
            test(self);
        }
        for (head, end) in head.into_iter().flatten().zip(self.state.take().into_iter().flatten()) {
            self.merged[head].push(end);
        }
        let breaks = std::mem::replace(&mut self.breaks, outer.0);
        self.meet(breaks);
    }

    fn full_expression(&mut self, expr: &Expr) {
        let Some((id, target, value)) = assignment(expr) else { return self.uses(expr) };
        self.uses(value);
        let version = self.version(Vec::new());
        if let (Some(&index), Some(state)) = (self.candidates.get(&id), &mut self.state) {
            state[index] = version;
        }
        self.uses(target);
    }

    /// An assignment inside an expression counts as a use: it stays in the current web.
    fn uses(&mut self, expr: &Expr) {
        expr.walk(&mut |expr| {
            if let Some(&index) = expr.as_local().and_then(|id| self.candidates.get(&id)) {
                let version = self.state.as_ref().map(|state| state[index]);
                self.occurrences.insert(expr.id(), version);
                self.used.extend(version);
            }
        });
    }

    fn meet(&mut self, others: impl IntoIterator<Item = State>) {
        for other in others.into_iter().flatten() {
            let mut state = self.state.take().unwrap_or_else(|| other.clone());
            for (mine, theirs) in state.iter_mut().zip(other) {
                if *mine != theirs {
                    *mine = self.version(vec![*mine, theirs]);
                }
            }
            self.state = Some(state);
        }
    }

    fn version(&mut self, merged: Vec<usize>) -> usize {
        self.merged.push(merged);
        self.merged.len() - 1
    }

    /// Each version's web. Versions that meet are connected only if something uses the result.
    fn connect(&self) -> Vec<usize> {
        let mut neighbours = vec![Vec::new(); self.merged.len()];
        let used = self.used.iter().copied();
        for version in post_order(used, |version| self.merged[version].clone()) {
            for &source in &self.merged[version] {
                neighbours[version].push(source);
                neighbours[source].push(version);
            }
        }
        let mut web_of = vec![None; self.merged.len()];
        for first in 0..web_of.len() {
            let mut pending = vec![first];
            while let Some(version) = pending.pop() {
                if web_of[version].is_none() {
                    web_of[version] = Some(first);
                    pending.extend(&neighbours[version]);
                }
            }
        }
        web_of.into_iter().flatten().collect()
    }
}
