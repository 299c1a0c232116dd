//! Which values and branches are the same throughout a block.
//!
//! One walk turns a function into a graph: a node for each assignment, condition and jump, much as
//! in SSA form, so that a variable that is reused may be uniform in one place and not in another.
//! The graph also foresees the rewrite. Where a flag is in force, only what is speculatable is left
//! for all work-items to compute, and anything else is at best [`Level::Agreed`].
//!
//! A plain load from a uniform address is uniform: to be otherwise, it would have to race.

mod control;
mod values;

pub use control::labels;

use rustc_hash::{FxHashMap, FxHashSet};

use super::escape;
use super::levels::{Edge, Graph, Level, Node, Solution};
use super::module_info::{Collectives, ModuleInfo, ParameterSummary, Summary};
use crate::ir::{BinaryOp, Expr, ExprKind, Function, LocalId, NodeId, NodeMap, Stmt, StmtKind};

/// What a jump leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exit<'m> {
    Function,
    /// A loop or a switch.
    Break(NodeId),
    /// One iteration of a loop.
    Continue(NodeId),
    /// The statements of a block that precede this label.
    Label(&'m str),
}

/// The graph of one function, and the nodes that the rewrite asks about.
pub struct Uniformity<'m> {
    pub collectives: Collectives,
    /// Where the function's last statements begin, which need no flags: no collective follows.
    pub tail: usize,
    graph: Graph,
    parameters: Vec<Node>,
    /// Whether all work-items make the call.
    entry: Node,
    /// Whether all work-items take the same path through `goto`s that lead backwards or into
    /// blocks.
    unstructured: Node,
    /// Conditions, the arguments of calls, and what expression statements assign.
    values: NodeMap<Node>,
    /// Whether all work-items leave each construct together.
    exits: FxHashMap<Exit<'m>, Node>,
    /// The jumps that lead out of each statement.
    jumps: NodeMap<Vec<Node>>,
}

/// The answers for one way of calling a function.
pub struct Facts<'u, 'm> {
    uniformity: &'u Uniformity<'m>,
    solution: Solution,
}

impl<'m> Uniformity<'m> {
    pub fn of(info: &ModuleInfo<'m>, function: &'m Function) -> (Self, Summary) {
        let escapes = escape::find(info, function);
        let mut builder = Builder::new(info, function, &escapes.escaped);
        builder.function(function);
        let (uniformity, result) = (builder.built, builder.result);

        let sources: FxHashSet<Node> = uniformity.graph.sources(result).into_iter().collect();
        let parameters = function.parameters.iter().zip(&uniformity.parameters);
        let summary = Summary {
            group: uniformity.collectives.in_block(&function.body),
            result: uniformity.graph.solve([])[result],
            parameters: parameters
                .map(|(id, node)| ParameterSummary {
                    bears_on_result: sources.contains(node),
                    is_captured: escapes.captured.contains(id),
                })
                .collect(),
            may_skip_collectives: uniformity.may_skip_collectives(info, function),
            is_speculatable: matches!(
                &function.body.statements[..],
                [Stmt { kind: StmtKind::Return(Some(value)), .. }] if info.is_speculatable(value)
            ),
        };
        (uniformity, summary)
    }

    /// Whether it has a `return` inside a statement that comes before or holds a collective, or
    /// returns a value that only may need one.
    fn may_skip_collectives(&self, info: &ModuleInfo, function: &Function) -> bool {
        function.body.statements[..self.tail].iter().any(|statement| match &statement.kind {
            StmtKind::Return(Some(value)) => {
                let mut may_skip = false;
                value.walk(&mut |part| {
                    may_skip |= match part.kind {
                        ExprKind::Call(callee, _) => info.summary(callee).may_skip_collectives,
                        ExprKind::Conditional(..)
                        | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => {
                            self.collectives.in_expression(part).is_some()
                        }
                        _ => false,
                    };
                });
                may_skip
            }
            _ => !self.jumps[statement.id()].is_empty(),
        })
    }

    pub fn solve(&self, arguments: &[Level], is_flagged: bool) -> Facts<'_, 'm> {
        let entry = is_flagged.then_some((self.entry, Level::Agreed));
        let given = self.parameters.iter().copied().zip(arguments.iter().copied());
        Facts { uniformity: self, solution: self.graph.solve(given.chain(entry)) }
    }
}

impl<'m> Facts<'_, 'm> {
    pub fn value(&self, expr: &Expr) -> Level {
        self.solution[self.uniformity.values[expr.id()]]
    }

    pub fn exit(&self, exit: Exit<'m>) -> Level {
        self.solution[self.uniformity.exits[&exit]]
    }

    pub fn unstructured(&self) -> Level {
        self.solution[self.uniformity.unstructured]
    }

    /// For each jump out of the statement, whether all work-items make it together.
    pub fn jumps(&self, statement: &Stmt) -> impl Iterator<Item = bool> {
        self.uniformity.jumps[statement.id()].iter().map(|&node| self.solution[node].is_uniform())
    }
}

/// Code that some work-items may skip.
struct Region<'m> {
    /// Whether they all decide alike.
    node: Node,
    exit: Option<Exit<'m>>,
    is_loop: bool,
    /// Whether they all decide alike on every region from the one at this depth to this one.
    since: FxHashMap<usize, Node>,
    /// Whether all work-items get here, leaving returns aside.
    reached: Node,
    /// For a loop or switch, the node that gathers every value of each variable that it assigns.
    merges: FxHashMap<LocalId, Node>,
    /// What the variables that it has assigned held before.
    overwritten: Vec<(LocalId, Node)>,
}

#[derive(Clone, Copy)]
struct Binding {
    value: Node,
    /// How many regions were open around its declaration.
    depth: usize,
}

struct Builder<'p, 'm> {
    info: &'p ModuleInfo<'m>,
    escaped: &'p FxHashSet<LocalId>,
    built: Uniformity<'m>,
    result: Node,
    variables: FxHashMap<LocalId, Binding>,
    /// With labels about, each variable has a single node for all its values.
    has_labels: bool,
    regions: Vec<Region<'m>>,
    /// Whether all work-items called the function and none has returned yet.
    present: Node,
    /// Each jump so far, with the depth of the outermost region that it leaves.
    jumps: Vec<(Node, usize)>,
    /// The outermost statement around this place that holds no collective.
    ordinary: Option<NodeId>,
    /// The loop whose condition or step is being read.
    header: Option<Node>,
}

impl<'p, 'm> Builder<'p, 'm> {
    fn new(info: &'p ModuleInfo<'m>, function: &Function, escaped: &'p FxHashSet<LocalId>) -> Self {
        let collectives = Collectives::find(info, function);
        let mut graph = Graph::default();
        let (entry, unstructured, result) = (graph.node(), graph.node(), graph.node());
        graph.connect(unstructured, Edge::Value, result);
        let built = Uniformity {
            tail: control::tail(&function.body, &collectives),
            collectives,
            parameters: function.parameters.iter().map(|_| graph.node()).collect(),
            graph,
            entry,
            unstructured,
            values: NodeMap::default(),
            exits: FxHashMap::default(),
            jumps: NodeMap::default(),
        };
        Self {
            info,
            escaped,
            built,
            result,
            variables: FxHashMap::default(),
            has_labels: function.body.has_labels(),
            regions: Vec::new(),
            present: entry,
            jumps: Vec::new(),
            ordinary: None,
            header: None,
        }
    }

    fn node(&mut self) -> Node {
        self.built.graph.node()
    }

    fn connect(&mut self, from: Node, edge: Edge, to: Node) {
        self.built.graph.connect(from, edge, to);
    }

    fn raise(&mut self, node: Node, level: Level) {
        self.built.graph.raise(node, level);
    }

    /// Notes that where a flag is in force, only the active work-items compute `node`.
    fn only_if_active(&mut self, node: Node) {
        self.connect(self.present, Edge::Activity, node);
        if let Some(region) = self.regions.last() {
            self.connect(region.reached, Edge::Activity, node);
        }
    }

    fn open(&mut self, node: Node, exit: Option<Exit<'m>>) {
        let reached = match self.regions.last() {
            Some(outer) => self.built.graph.join(outer.reached, node),
            None => node,
        };
        self.built.exits.extend(exit.map(|exit| (exit, node)));
        self.regions.push(Region {
            node,
            exit,
            is_loop: false,
            since: FxHashMap::default(),
            reached,
            merges: FxHashMap::default(),
            overwritten: Vec::new(),
        });
    }

    /// Ends the innermost region, after which a variable may hold its old value or a new one.
    fn close(&mut self) {
        let Some(region) = self.regions.pop() else { return };
        let mut seen = FxHashSet::default();
        for (id, old) in region.overwritten {
            let Binding { value, depth } = self.variables[&id];
            if depth <= self.regions.len() && seen.insert(id) {
                let merged = region.merges.get(&id).copied();
                let value = merged.unwrap_or_else(|| self.built.graph.join(old, value));
                self.variables.insert(id, Binding { value, depth });
                if let Some(outer) = self.regions.last_mut() {
                    outer.overwritten.push((id, old));
                }
            }
        }
    }

    /// Makes `node` depend on the decisions of the open regions, from the one at `depth` inwards.
    fn decided_since(&mut self, depth: usize, node: Node) {
        let known = (depth..self.regions.len())
            .rev()
            .find_map(|index| Some((index + 1, *self.regions[index].since.get(&depth)?)));
        let mut decisions = known.map(|(_, node)| node);
        for region in self.regions.iter_mut().skip(known.map_or(depth, |(next, _)| next)) {
            let all = decisions.map_or(region.node, |it| self.built.graph.join(it, region.node));
            region.since.insert(depth, all);
            decisions = Some(all);
        }
        if let Some(decisions) = decisions {
            self.connect(decisions, Edge::Value, node);
        }
    }
}
