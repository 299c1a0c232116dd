//! The nodes for branches, loops and jumps.

use rustc_hash::FxHashMap;

use super::super::levels::{Edge, Level, Node};
use super::super::module_info::Collectives;
use super::{Binding, Builder, Exit};
use crate::ir::{Block, Expr, ExprKind, Function, Loop, LoopForm, Stmt, StmtKind};

/// The index in a function's body after which there is no collective, nor a label that an earlier
/// statement may jump to.
pub fn tail(body: &Block, collectives: &Collectives) -> usize {
    let after_last = |test: &dyn Fn(&Stmt) -> bool| {
        body.statements.iter().rposition(test).map_or(0, |index| index + 1)
    };
    let tail = after_last(&|statement| collectives.in_statement(statement).is_some());
    let after_labels = after_last(&|statement| matches!(statement.kind, StmtKind::Label(_)));
    if after_labels <= tail {
        return tail;
    }
    let mut has_goto = false;
    Block::from(body.statements[..tail].to_vec())
        .walk_statements(&mut |statement| has_goto |= matches!(statement.kind, StmtKind::Goto(_)));
    if has_goto { after_labels } else { tail }
}

/// The labels among some statements, in the order in which their regions open: the last one first.
pub fn labels(statements: &[Stmt]) -> impl Iterator<Item = &str> {
    statements.iter().rev().filter_map(|statement| match &statement.kind {
        StmtKind::Label(name) => Some(name.as_str()),
        _ => None,
    })
}

impl<'m> Builder<'_, 'm> {
    pub(super) fn function(&mut self, function: &'m Function) {
        for (&id, parameter) in function.parameters.iter().zip(self.built.parameters.clone()) {
            let value = self.node();
            self.connect(parameter, Edge::Value, value);
            self.variables.insert(id, Binding { value, depth: 0 });
        }
        let (head, tail) = function.body.statements.split_at(self.built.tail);
        self.statements(head);
        self.ordinary = tail.first().map(Stmt::id);
        self.statements(tail);
    }

    fn statements(&mut self, statements: &'m [Stmt]) {
        let depth = self.regions.len();
        for label in labels(statements) {
            let node = self.node();
            self.open(node, Some(Exit::Label(label)));
        }
        for statement in statements {
            self.statement(statement, depth);
        }
    }

    /// `depth` is that of the statement's block, which the variables that it declares live in.
    fn statement(&mut self, statement: &'m Stmt, depth: usize) {
        let (outer, first_jump) = (self.ordinary, self.jumps.len());
        if outer.is_none() && self.built.collectives.in_statement(statement).is_none() {
            self.ordinary = Some(statement.id());
        }
        match &statement.kind {
            StmtKind::Empty | StmtKind::DeclareGlobal(_) => {}
            StmtKind::Expr(expr) => self.effect(expr, outer.is_none()),
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    let value = match initializer {
                        Some(initializer) => self.value_for_all(initializer),
                        None => self.node(),
                    };
                    self.connect(self.built.unstructured, Edge::Value, value);
                    self.variables.insert(*id, Binding { value, depth });
                }
            }
            StmtKind::Block(block) => self.statements(&block.statements),
            StmtKind::If { condition, then, otherwise } => {
                let decision = self.branch(statement, condition);
                for arm in [Some(then), otherwise.as_ref()].into_iter().flatten() {
                    self.open(decision, None);
                    self.statements(&arm.statements);
                    self.close();
                }
            }
            StmtKind::Switch { value, body } => {
                let (decision, node) = (self.branch(statement, value), self.node());
                // PoCL 3.1 and 7.1 miscompile barriers among cases (see `pocl`), so these run in
                // turn even if all agree.
                if self.built.collectives.in_block(body).is_some()
                    && self.info.module.literal_value(value).is_none()
                {
                    self.raise(decision, Level::Agreed);
                }
                self.connect(decision, Edge::Value, node);
                self.open_merging(statement, node, body);
                self.statements(&body.statements);
                self.close();
                // Labels among the cases are entries too: all of these have flags, or none has.
                for label in labels(&body.statements) {
                    let before_label = self.built.exits[&Exit::Label(label)];
                    self.connect(before_label, Edge::Value, node);
                    self.connect(node, Edge::Value, before_label);
                }
            }
            StmtKind::Case(_) => self.restart(),
            StmtKind::Loop(repeat) => self.repeat(statement, repeat),
            StmtKind::Label(_) => self.close(),
            StmtKind::Goto(label) => self.goto(label),
            StmtKind::Break => self.leave(|exit| matches!(exit, Exit::Break(_))),
            StmtKind::Continue => self.leave(|exit| matches!(exit, Exit::Continue(_))),
            StmtKind::Return(value) => self.return_statement(value.as_ref()),
            StmtKind::Asm(asm) => {
                statement.each_expression(&mut |operand| _ = self.value(operand));
                for (_, target) in &asm.outputs {
                    let node = self.node();
                    self.raise(node, Level::Divergent);
                    self.store(target, node);
                }
            }
        }
        self.ordinary = outer;

        let open = self.regions.len();
        let inner = self.jumps.drain(first_jump..).filter(|&(_, depth)| depth <= open);
        let outward: Vec<_> = inner.collect();
        self.built.jumps.insert(statement.id(), outward.iter().map(|&(node, _)| node).collect());
        self.jumps.extend(outward);
    }

    /// Under a flag, even a uniform branch around a collective gets flags, unless the driver will
    /// fold it. PoCL 3.1 miscompiles such conditional barriers in loops that vote.
    fn branch(&mut self, statement: &Stmt, condition: &Expr) -> Node {
        let decision = self.value_for_all(condition);
        let mut is_constant = true;
        condition.walk(&mut |part| {
            is_constant &= !matches!(part.kind, ExprKind::Local(_) | ExprKind::WorkItem(..));
        });
        if !is_constant && self.built.collectives.in_statement(statement).is_some() {
            self.only_if_active(decision);
        }
        decision
    }

    fn repeat(&mut self, statement: &'m Stmt, repeat: &'m Loop) {
        if let Some(init) = &repeat.init {
            self.statement(init, self.regions.len());
        }
        let (node, iteration) = (self.node(), self.node());
        self.open_merging(statement, node, &repeat.body);
        if repeat.form != LoopForm::DoWhile {
            self.condition(repeat, node);
        }

        // Under a flag the step may move to the end of the body, where `continue` would skip it.
        self.only_if_active(iteration);
        self.open(iteration, Some(Exit::Continue(statement.id())));
        self.statements(&repeat.body.statements);
        self.close();
        self.restart();

        if let Some(step) = &repeat.step {
            self.header = Some(node);
            self.effect(step, self.ordinary.is_none());
            self.header = None;
        }
        if repeat.form == LoopForm::DoWhile {
            self.condition(repeat, node);
        }
        self.close();
    }

    fn condition(&mut self, repeat: &Loop, node: Node) {
        if let Some(condition) = &repeat.condition {
            self.header = Some(node);
            let decision = self.value_for_all(condition);
            self.header = None;
            self.connect(decision, Edge::Value, node);
        }
    }

    /// Opens a loop or switch, in which a variable may hold any value that it is given there.
    fn open_merging(&mut self, statement: &'m Stmt, node: Node, body: &Block) {
        let mut assigned = Vec::new();
        let mut note = |statement: &Stmt| {
            if let StmtKind::Asm(asm) = &statement.kind {
                assigned.extend(asm.outputs.iter().filter_map(|(_, it)| it.local_under_members()));
            }
            statement.each_expression(&mut |expr| {
                expr.walk(&mut |part| {
                    assigned.extend(part.assigned_place().and_then(Expr::local_under_members));
                });
            });
        };
        note(statement);
        body.walk_statements(&mut note);

        let mut merges = FxHashMap::default();
        for id in assigned {
            if let Some(&Binding { value, .. }) = self.variables.get(&id)
                && !self.has_labels
                && !merges.contains_key(&id)
            {
                let merge = self.node();
                self.connect(value, Edge::Value, merge);
                self.rebind(id, merge);
                merges.insert(id, merge);
            }
        }
        self.open(node, Some(Exit::Break(statement.id())));
        if let Some(region) = self.regions.last_mut() {
            region.merges = merges;
            region.is_loop = matches!(statement.kind, StmtKind::Loop(_));
        }
    }

    /// Comes to a place in the innermost loop or switch that has several predecessors.
    fn restart(&mut self) {
        for (id, &merge) in self.regions.last().into_iter().flat_map(|region| &region.merges) {
            self.variables.entry(*id).and_modify(|binding| binding.value = merge);
        }
    }

    fn goto(&mut self, label: &'m str) {
        if self.regions.iter().any(|region| region.exit == Some(Exit::Label(label))) {
            self.leave(|exit| exit == Exit::Label(label));
        } else {
            self.decided_since(0, self.built.unstructured);
            self.only_if_active(self.built.unstructured);
        }
    }

    /// Jumps to the end of the innermost region that `is_left` accepts.
    fn leave(&mut self, is_left: impl Fn(Exit<'m>) -> bool) {
        if let Some(index) = self.regions.iter().rposition(|it| it.exit.is_some_and(&is_left)) {
            let node = self.regions[index].node;
            self.jump(node, index + 1);
        }
    }

    fn return_statement(&mut self, value: Option<&Expr>) {
        if let Some(value) = value {
            let returned = self.value(value);
            self.connect(returned, Edge::Value, self.result);
        }
        let node = self.node();
        self.jump(node, 0);
        self.connect(node, Edge::Value, self.result);
        self.present = self.built.graph.join(self.present, node);
    }

    /// Notes a jump out of the regions from `depth` inwards. If only some work-items make it, the
    /// loops among those must count who is left.
    fn jump(&mut self, node: Node, depth: usize) {
        self.decided_since(depth, node);
        self.connect(self.built.unstructured, Edge::Value, node);
        for region in self.regions[depth..].iter().filter(|region| region.is_loop) {
            self.built.graph.connect(node, Edge::Value, region.node);
        }
        self.jumps.push((node, depth));
    }
}
