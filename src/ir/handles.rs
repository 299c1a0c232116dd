//! The handles by which an analysis keeps facts about statements and expressions.
//!
//! A node keeps its handle when it is moved or changed. A clone gets a new one, so no two nodes
//! ever share a fact, and nothing has to be numbered before an analysis.

use std::cell::Cell;
use std::ops::Index;

use rustc_hash::FxHashMap;

/// Names one statement or expression. It has no order, so that no output can depend on its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u64);

/// A node's own [`NodeId`].
#[derive(Debug)]
pub struct Identity(pub(super) NodeId);

impl Identity {
    pub(super) fn new() -> Self {
        // A node cannot leave its thread, since its type holds an `Rc`.
        thread_local!(static NEXT: Cell<u64> = const { Cell::new(0) });
        Self(NodeId(NEXT.replace(NEXT.get() + 1)))
    }
}

impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::new()
    }
}

/// A fact for each node that an analysis saw.
///
/// To ask about any other, such as a clone, is a bug and panics. There is no `get`, which would let
/// a lost fact pass for "nothing to say": where a node may have none, the analysis stores a `None`.
pub struct NodeMap<T>(FxHashMap<NodeId, T>);

impl<T> NodeMap<T> {
    pub fn insert(&mut self, node: NodeId, fact: T) {
        self.0.insert(node, fact);
    }
}

impl<T> Default for NodeMap<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> Index<NodeId> for NodeMap<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, node: NodeId) -> &T {
        self.0.get(&node).expect("the analysis saw this node, and not one that it is a clone of")
    }
}

#[cfg(test)]
mod tests {
    use super::NodeMap;
    use crate::ir::{Expr, build};

    fn analysed() -> (Expr, NodeMap<i32>) {
        let (expr, mut facts) = (build::int(1), NodeMap::default());
        facts.insert(expr.id(), 7);
        (expr, facts)
    }

    #[test]
    fn a_fact_follows_its_node_through_a_move() {
        let (mut expr, facts) = analysed();
        let mut found = Vec::new();
        build::not(expr.take()).each_operand(&mut |operand| found.push(facts[operand.id()]));
        assert_eq!(found, [7]);
    }

    #[test]
    #[should_panic = "the analysis saw this node"]
    fn a_question_about_a_clone_fails() {
        let (expr, facts) = analysed();
        _ = facts[expr.clone().id()];
    }
}
