//! Statements, and which reads decide whether each runs.

use super::{Flow, Frame};
use crate::ir::{Block, Expr, Function, Loop, NodeId, Stmt, StmtKind};
use crate::rewrite::interface::access::facts::{Memory, Value};
use crate::rewrite::interface::access::strides::Strides;

impl Flow<'_> {
    pub(super) fn function(&mut self, function: &Function, frame: Frame) -> Frame {
        let (caller, guards) = (std::mem::replace(&mut self.frame, frame), self.guards.len());
        if jumps_back(function) {
            let id = self.loops.enter((self.frame.call, None), self.innermost_loop());
            self.frame.loops.push(id);
        }
        self.block(function, &function.body);
        self.guards.truncate(guards);
        std::mem::replace(&mut self.frame, caller)
    }

    fn block(&mut self, function: &Function, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(function, statement));
    }

    fn statement(&mut self, function: &Function, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) => _ = self.value(expr),
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    let Some(initializer) = initializer else { continue };
                    let value = self.assigned(initializer);
                    self.bind(self.frame.call, function, *id, &value);
                }
            }
            StmtKind::Block(body) => self.block(function, body),
            StmtKind::If { condition, then, otherwise } => self.branch(condition, |flow| {
                std::iter::once(then).chain(otherwise).for_each(|it| flow.block(function, it));
            }),
            StmtKind::Switch { value, body } => self.branch(value, |flow| {
                let outer = std::mem::replace(&mut flow.frame.is_in_switch, true);
                flow.block(function, body);
                flow.frame.is_in_switch = outer;
            }),
            StmtKind::Loop(repeat) => self.repeat(function, statement.id(), repeat),
            StmtKind::Continue => self.frame.jumps += 1,
            StmtKind::Break if self.frame.is_in_switch => self.frame.jumps += 1,
            StmtKind::Break => self.leave(1),
            StmtKind::Return(Some(result)) => {
                let value = self.value(result);
                let place = self.whole(Memory::Result(self.frame.call), &result.ty);
                self.store(&place, &result.ty, value);
                self.leave(usize::MAX);
            }
            StmtKind::Return(None) | StmtKind::Goto(_) => self.leave(usize::MAX),
            StmtKind::Asm(asm) => self.asm(statement.id(), asm),
            StmtKind::Empty | StmtKind::DeclareGlobal(_) | StmtKind::Case(_) => {}
            StmtKind::Label(_) => {}
        }
    }

    fn guard(&mut self, condition: &Value) {
        for read in condition.reads() {
            if !self.guards.contains(&read) {
                self.guards.push(read);
            }
        }
    }

    /// A condition with a jump under it also decides whether what follows runs.
    fn branch(&mut self, condition: &Expr, visit: impl FnOnce(&mut Self)) {
        let (condition, guards) = (self.value(condition), self.guards.len());
        let jumps = self.frame.jumps;
        self.guard(&condition);
        visit(self);
        if self.frame.jumps == jumps {
            self.guards.truncate(guards);
        }
    }

    fn repeat(&mut self, function: &Function, node: NodeId, repeat: &Loop) {
        repeat.init.iter().for_each(|init| self.statement(function, init));
        let id = self.loops.enter(self.site(node), self.innermost_loop());
        let (guards, jumps, far_jumps) =
            (self.guards.len(), self.frame.jumps, self.frame.far_jumps);
        let is_in_switch = std::mem::take(&mut self.frame.is_in_switch);
        self.frame.loops.push(id);
        let strides =
            self.strides.entry(node).or_insert_with(|| Strides::of(function, repeat).into());
        let outer_strides = self.frame.strides.replace((id, strides.clone()));
        if let Some(condition) = &repeat.condition {
            let condition = self.value(condition);
            self.loops.note_exit(id, condition.reads());
            self.guard(&condition);
        }
        repeat.step.iter().for_each(|step| _ = self.value(step));
        self.block(function, &repeat.body);
        self.frame.loops.pop();
        self.frame.strides = outer_strides;
        self.frame.is_in_switch = is_in_switch;
        if self.frame.far_jumps == far_jumps {
            self.guards.truncate(guards);
            self.frame.jumps = jumps;
        }
    }

    /// A jump out of at most so many loops.
    fn leave(&mut self, count: usize) {
        self.frame.jumps += 1;
        self.frame.far_jumps += usize::from(count > 1);
        for &id in self.frame.loops.iter().rev().take(count) {
            self.loops.note_exit(id, self.guards.iter().copied());
        }
    }
}

fn jumps_back(function: &Function) -> bool {
    let (mut labels, mut found) = (Vec::new(), false);
    function.body.walk_statements(&mut |statement| match &statement.kind {
        StmtKind::Label(name) => labels.push(name.clone()),
        StmtKind::Goto(name) => found |= labels.contains(name),
        _ => {}
    });
    found
}
