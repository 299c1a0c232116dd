//! The nodes for expressions and variables.

use super::super::levels::{Edge, Level, Node};
use super::{Binding, Builder};
use crate::ir::{BinaryOp, Expr, ExprKind, LocalId, WorkItem};
use crate::marks::Collective;

impl Builder<'_, '_> {
    /// The node for an expression's value as the active work-items see it.
    pub(super) fn value(&mut self, expr: &Expr) -> Node {
        let node = self.node();
        self.flow(expr, node);
        node
    }

    /// The node for a condition or initialiser, which all work-items compute if it is speculatable.
    pub(super) fn value_for_all(&mut self, expr: &Expr) -> Node {
        let node = self.recorded_value(expr);
        if !self.info.is_speculatable(expr) {
            self.only_if_active(node);
        }
        node
    }

    fn recorded_value(&mut self, expr: &Expr) -> Node {
        let node = self.value(expr);
        self.built.values.insert(expr.id(), node);
        node
    }

    /// Reads an expression whose value is unused. `may_run_for_all` says that the rewrite will meet
    /// it by itself, and not inside a larger statement that it guards as a whole.
    pub(super) fn effect(&mut self, expr: &Expr, may_run_for_all: bool) {
        if let ExprKind::Comma(first, second) = &expr.kind {
            self.effect(first, may_run_for_all);
            self.effect(second, may_run_for_all);
        } else if self.info.is_speculatable_update(expr) {
            let node = self.update(expr, may_run_for_all);
            self.built.values.insert(expr.id(), node);
        } else {
            self.value(expr);
        }
    }

    fn flow(&mut self, expr: &Expr, into: Node) {
        match &expr.kind {
            ExprKind::Local(id) => match self.variables.get(id) {
                Some(binding) if !self.escaped.contains(id) => {
                    self.connect(binding.value, Edge::Value, into);
                }
                _ => self.raise(into, Level::Divergent),
            },
            ExprKind::WorkItem(WorkItem::ThreadIdx, _) => {
                self.raise(into, Level::Divergent);
            }
            ExprKind::WorkItem(WorkItem::BlockIdx | WorkItem::GridDim, _) => {
                self.raise(into, Level::Uniform);
            }
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.address(place, into),
            ExprKind::Global(_) | ExprKind::Dereference(_) | ExprKind::Index(..) => {
                self.load(expr, into);
            }
            ExprKind::Member(whole, _) => {
                if self.info.module.is_volatile(expr) {
                    self.raise(into, Level::Divergent);
                }
                self.flow(whole, into);
            }
            ExprKind::Assign(..) | ExprKind::Step { .. } => {
                let node = self.update(expr, false);
                self.connect(node, Edge::Value, into);
            }
            ExprKind::Comma(first, second) => {
                self.effect(first, false);
                self.flow(second, into);
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, condition, arm) => {
                self.choice(condition, &[arm], into);
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.choice(condition, &[then, otherwise], into);
            }
            ExprKind::Call(callee, arguments) => {
                let summary = self.info.summary(*callee);
                self.built.graph.raise(into, summary.result);
                for (index, argument) in arguments.iter().enumerate() {
                    let node = self.recorded_value(argument);
                    if summary.depends_on(index) {
                        self.connect(node, Edge::Value, into);
                    }
                }
            }
            ExprKind::Builtin(id, arguments) if arguments.is_empty() || !self.info.is_pure(*id) => {
                for argument in arguments {
                    self.value(argument);
                }
                let is_vote = self.info.collective(*id) == Some(Collective::BlockVote);
                self.raise(into, if is_vote { Level::Uniform } else { Level::Divergent });
            }
            _ => expr.each_operand(&mut |operand| self.flow(operand, into)),
        }
    }

    fn choice(&mut self, condition: &Expr, arms: &[&Expr], into: Node) {
        let decision = self.recorded_value(condition);
        self.connect(decision, Edge::Value, into);
        for arm in arms {
            // Such a choice becomes statements, for which only a loop that votes has room.
            if let Some(header) = self.header
                && self.built.collectives.in_expression(arm).is_some()
            {
                self.connect(decision, Edge::Activity, header);
            }
            self.open(decision, None);
            self.flow(arm, into);
            self.close();
        }
    }

    fn load(&mut self, place: &Expr, into: Node) {
        let address = self.node();
        self.address(place, address);
        self.connect(address, Edge::Value, into);
        let may_change = self.info.module.is_volatile(place);
        self.raise(into, if may_change { Level::Divergent } else { Level::Uniform });
    }

    /// A private variable's address varies as its value does, since loads are judged by addresses.
    fn address(&mut self, place: &Expr, into: Node) {
        match &place.kind {
            ExprKind::Global(_) => {}
            ExprKind::Member(whole, _) => self.address(whole, into),
            ExprKind::Dereference(_) | ExprKind::Index(..) => {
                place.each_operand(&mut |operand| self.flow(operand, into));
            }
            _ => self.flow(place, into),
        }
    }

    /// The node for what an assignment or a step stores.
    fn update(&mut self, expr: &Expr, may_run_for_all: bool) -> Node {
        let node = self.node();
        let target = match &expr.kind {
            ExprKind::Assign(op, target, value) => {
                self.flow(value, node);
                if op.is_some() || !matches!(target.kind, ExprKind::Local(_)) {
                    self.flow(target, node);
                }
                target
            }
            ExprKind::Step { target, .. } => {
                self.flow(target, node);
                target
            }
            _ => return node,
        };
        if !may_run_for_all {
            self.only_if_active(node);
        }
        self.store(target, node);
        node
    }

    pub(super) fn store(&mut self, target: &Expr, node: Node) {
        let Some(id) = target.local_under_members() else { return };
        let Some(&Binding { value: old, depth }) = self.variables.get(&id) else { return };
        self.decided_since(depth, node);
        if self.escaped.contains(&id) {
            self.raise(node, Level::Divergent);
        }
        if self.has_labels {
            self.connect(self.built.unstructured, Edge::Value, node);
            self.connect(node, Edge::Value, old);
            self.connect(old, Edge::Value, node);
        } else {
            self.rebind(id, node);
        }
    }

    /// Gives a variable a new value, of which the innermost loop around must learn.
    pub(super) fn rebind(&mut self, id: LocalId, value: Node) {
        let Binding { value: old, depth } = self.variables[&id];
        self.variables.insert(id, Binding { value, depth });
        let regions = &mut self.regions[depth..];
        if let Some(&merge) = regions.iter().rev().find_map(|region| region.merges.get(&id)) {
            self.built.graph.connect(value, Edge::Value, merge);
        }
        if let Some(region) = regions.last_mut() {
            region.overwritten.push((id, old));
        }
    }
}
