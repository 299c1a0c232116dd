//! How far a value may differ within a block, and the graph along which that spreads.

use la_arena::{Arena, ArenaMap, Idx};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Made of constants and the block's size alone.
    #[default]
    Fixed,
    /// The same in all work-items, even in those that are inactive.
    Uniform,
    /// The same in all active work-items; the others have not computed it.
    Agreed,
    Divergent,
}

impl Level {
    pub fn is_uniform(self) -> bool {
        self <= Self::Uniform
    }
}

/// How one node bears on another.
#[derive(Clone, Copy, Debug)]
pub enum Edge {
    /// The other is computed from it, or chosen by it.
    Value,
    /// It decides which work-items compute the other.
    Activity,
}

impl Edge {
    fn carry(self, from: Level) -> Level {
        match self {
            Self::Value => from,
            Self::Activity if from.is_uniform() => Level::Fixed,
            Self::Activity => Level::Agreed,
        }
    }
}

#[derive(Default)]
pub struct Vertex {
    own: Level,
    dependants: Vec<(Edge, Node)>,
    sources: Vec<Node>,
}

pub type Node = Idx<Vertex>;

/// The values and branches of one function. It is built once and solved for each way of calling it.
#[derive(Default)]
pub struct Graph {
    vertices: Arena<Vertex>,
}

impl Graph {
    pub fn node(&mut self) -> Node {
        self.vertices.alloc(Vertex::default())
    }

    pub fn raise(&mut self, node: Node, level: Level) {
        self.vertices[node].own = level.max(self.vertices[node].own);
    }

    pub fn connect(&mut self, from: Node, edge: Edge, to: Node) {
        self.vertices[from].dependants.push((edge, to));
        self.vertices[to].sources.push(from);
    }

    pub fn join(&mut self, first: Node, second: Node) -> Node {
        let both = self.node();
        self.connect(first, Edge::Value, both);
        self.connect(second, Edge::Value, both);
        both
    }

    /// Every node's level, given those of some. A node is visited again only when its level
    /// rises, so this takes linear time.
    pub fn solve(&self, given: impl IntoIterator<Item = (Node, Level)>) -> Solution {
        let mut solution: Solution = self.vertices.iter().map(|(id, it)| (id, it.own)).collect();
        for (node, level) in given {
            solution[node] = level.max(solution[node]);
        }
        let mut pending: Vec<Node> = self.vertices.iter().map(|(id, _)| id).collect();
        while let Some(node) = pending.pop() {
            let level = solution[node];
            for &(edge, dependant) in &self.vertices[node].dependants {
                if edge.carry(level) > solution[dependant] {
                    solution[dependant] = edge.carry(level);
                    pending.push(dependant);
                }
            }
        }
        solution
    }

    /// The nodes that bear on this one, directly or not.
    pub fn sources(&self, node: Node) -> Vec<Node> {
        crate::ir::post_order([node], |next| self.vertices[next].sources.clone())
    }
}

pub type Solution = ArenaMap<Node, Level>;
