//! Solves functions' constraints, once for each signature that they are called with.
//!
//! A *signature* is the shapes of a function's parameters and result. Solving can only widen it. A
//! caller widens its own slots to match and asks again, until nothing changes; as answers are
//! remembered, the work is linear in the number of distinct signatures.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Input;
use super::constraints::{self, Common, Constraint, ESCAPED, Slot, System};
use super::shape::{Facts, Shape, Shapes};
use crate::ir::{Function, FunctionId, Space};

/// Each call can double the combinations of spaces that its callees are solved for.
pub const MOST_SIGNATURES: usize = 4096;

pub type Signature = Vec<Shape>;

pub struct Solution {
    pub system: Rc<System>,
    pub slots: Vec<Shape>,
}

impl Solution {
    fn shapes(&self, slots: &[Slot]) -> Signature {
        slots.iter().map(|&slot| self.slots[slot]).collect()
    }

    pub(super) fn signature(&self) -> Signature {
        self.shapes(&self.system.signature)
    }

    /// The signature of the function's call of this rank.
    pub(super) fn call(&self, rank: usize) -> Signature {
        match &self.system.constraints[self.system.calls[rank]] {
            Constraint::Call { signature, .. } => self.shapes(signature),
            _ => unreachable!("`calls` lists calls"),
        }
    }
}

pub struct Solver<'p> {
    pub input: &'p Input<'p>,
    pub shapes: Shapes,
    pub common: FxHashMap<Common, Shape>,
    /// A common shape has grown since a solution relied on it.
    is_stale: bool,
    /// The first function with too many signatures. From then on, no solution is complete.
    pub overused: Option<FunctionId>,
    signature_counts: FxHashMap<FunctionId, usize>,
    systems: FxHashMap<FunctionId, Rc<System>>,
    solutions: FxHashMap<(FunctionId, Signature), Rc<Solution>>,
}

impl<'p> Solver<'p> {
    /// Solves all that the module's roots reach.
    pub(super) fn new(input: &'p Input<'p>) -> Self {
        let mut solver = Self {
            input,
            shapes: Shapes::new(),
            common: FxHashMap::default(),
            is_stale: true,
            overused: None,
            signature_counts: FxHashMap::default(),
            systems: FxHashMap::default(),
            solutions: FxHashMap::default(),
        };
        while std::mem::take(&mut solver.is_stale) {
            solver.solutions.clear();
            solver.signature_counts.clear();
            for &root in &input.module.roots {
                let signature = solver.root_signature(root);
                solver.solve(root, signature);
            }
        }
        solver
    }

    /// The host passes pointers to global memory.
    pub(super) fn root_signature(&mut self, root: FunctionId) -> Signature {
        let module = self.input.module;
        let function = &module.functions[root];
        let mut signature = Vec::new();
        for &parameter in &function.parameters {
            let skeleton = self.shapes.skeleton(&module.structs, &function.locals[parameter].ty);
            signature.push(self.shapes.add(skeleton, Facts::GLOBAL));
        }
        signature.push(Shape::EMPTY);
        signature
    }

    pub(super) fn solve(&mut self, id: FunctionId, signature: Signature) -> Rc<Solution> {
        let key = (id, signature);
        if let Some(solution) = self.solutions.get(&key) {
            return solution.clone();
        }
        let count = self.signature_counts.entry(id).or_default();
        *count += 1;
        self.overused = self.overused.or((*count > MOST_SIGNATURES).then_some(id));
        let function = &self.input.module.functions[id];
        let system = (self.systems.entry(id))
            .or_insert_with(|| constraints::build(self.input, &mut self.shapes, function).into());
        let system = system.clone();
        let solution = self.solve_system(system, &key.1);
        self.solutions.insert((id, solution.signature()), solution.clone());
        self.solutions.insert(key, solution.clone());
        solution
    }

    /// Solves a function that is what remains of one of the module's.
    pub(super) fn solve_pruned(
        &mut self,
        function: &Function,
        signature: &[Shape],
    ) -> Rc<Solution> {
        let system = constraints::build(self.input, &mut self.shapes, function);
        self.solve_system(system.into(), signature)
    }

    /// The parameters whose space must be found out before the call, as the callee asks for it.
    pub(super) fn dispatched(&self, callee: FunctionId, signature: &[Shape]) -> Vec<usize> {
        if !self.input.is_dispatched(callee) {
            return Vec::new();
        }
        let function = &self.input.module.functions[callee];
        let is_tagged = |&index: &usize| {
            function.locals[function.parameters[index]].ty.as_pointer().is_some()
                && self.shapes.facts(signature[index]).is_tagged()
        };
        (0..function.parameters.len()).filter(is_tagged).collect()
    }

    pub(super) fn narrow(&mut self, pointer: Shape, space: Space) -> Shape {
        self.shapes.pointer(self.shapes.facts(pointer).narrowed(space), self.shapes.target(pointer))
    }

    fn solve_system(&mut self, system: Rc<System>, signature: &[Shape]) -> Rc<Solution> {
        let mut worklist = Worklist::new(&system);
        for (&slot, &shape) in system.signature.iter().zip(signature) {
            worklist.widen(&mut self.shapes, slot, shape);
        }
        for (key, slot) in &system.common {
            worklist.widen(
                &mut self.shapes,
                *slot,
                self.common.get(key).copied().unwrap_or_default(),
            );
        }
        while let Some(constraint) = worklist.next() {
            self.apply(constraint, &mut worklist);
        }
        let slots = worklist.slots;
        for &(key, slot) in &system.common {
            let known = *self.common.entry(key).or_insert(slots[slot]);
            let joined = self.shapes.join(known, slots[slot]);
            self.is_stale |= joined != known || joined != slots[slot];
            self.common.insert(key, joined);
        }
        Rc::new(Solution { system, slots })
    }

    fn apply(&mut self, constraint: &Constraint, worklist: &mut Worklist) {
        let shapes = &mut self.shapes;
        match *constraint {
            Constraint::Same(a, b) => {
                worklist.widen(shapes, a, worklist.slots[b]);
                worklist.widen(shapes, b, worklist.slots[a]);
            }
            Constraint::Copy { from, to } => {
                let source = worklist.slots[from];
                worklist.widen_pointer(shapes, to, shapes.facts(source), shapes.target(source));
                worklist.widen_pointer(
                    shapes,
                    from,
                    Facts::empty(),
                    shapes.target(worklist.slots[to]),
                );
            }
            Constraint::Within { whole, part } => {
                let facts = shapes.facts(worklist.slots[whole]).difference(Facts::MEMBER);
                worklist.widen_pointer(shapes, part, facts, Shape::EMPTY);
            }
            Constraint::Moves(pointer) => {
                if shapes.facts(worklist.slots[pointer]).intersects(Facts::MEMBER) {
                    let memory = shapes.collapse(shapes.target(worklist.slots[pointer]));
                    worklist.widen_pointer(shapes, pointer, Facts::empty(), memory);
                }
            }
            Constraint::Distance(a, b) => {
                if (shapes.facts(worklist.slots[a]) | shapes.facts(worklist.slots[b])).is_tagged() {
                    worklist.widen_pointer(shapes, ESCAPED, Facts::BRIDGED, Shape::EMPTY);
                }
            }
            Constraint::Displaced(address) => {
                if shapes.facts(worklist.slots[ESCAPED]).intersects(Facts::BRIDGED) {
                    self.apply(&Constraint::Copy { from: ESCAPED, to: address }, worklist);
                }
            }
            Constraint::Target { pointer, memory } => {
                worklist.widen_pointer(shapes, pointer, Facts::empty(), worklist.slots[memory]);
                worklist.widen(shapes, memory, shapes.target(worklist.slots[pointer]));
            }
            Constraint::Field { whole, index, field, is_opaque } => {
                let mut part = worklist.slots[field];
                if part != Shape::EMPTY {
                    if is_opaque {
                        part = shapes.collapse(part);
                    }
                    let joined = shapes.join_field(worklist.slots[whole], index, part);
                    worklist.widen(shapes, whole, joined);
                }
                if part != Shape::EMPTY || !is_opaque {
                    worklist.widen(shapes, field, shapes.field(worklist.slots[whole], index));
                }
            }
            Constraint::Bytes(memory) if worklist.slots[memory] == Shape::EMPTY => {}
            Constraint::Bytes(memory) => {
                let both = shapes.join(worklist.slots[memory], worklist.slots[ESCAPED]);
                let both = shapes.collapse(both);
                worklist.widen(shapes, memory, both);
                worklist.widen(shapes, ESCAPED, both);
            }
            Constraint::Call { .. } if self.overused.is_some() => {}
            Constraint::Call { callee, ref signature } => self.call(callee, signature, worklist),
        }
    }

    fn call(&mut self, callee: FunctionId, slots: &[Slot], worklist: &mut Worklist) {
        let mut variants =
            vec![slots.iter().map(|&slot| worklist.slots[slot]).collect::<Signature>()];
        for index in self.dispatched(callee, &variants[0]) {
            for variant in std::mem::take(&mut variants) {
                for space in self.shapes.facts(variant[index]).spaces() {
                    let mut narrowed = variant.clone();
                    narrowed[index] = self.narrow(variant[index], space);
                    variants.push(narrowed);
                }
            }
        }
        for variant in variants {
            for (&slot, shape) in slots.iter().zip(self.solve(callee, variant).signature()) {
                worklist.widen(&mut self.shapes, slot, shape);
            }
        }
    }
}

/// The slots of one system, and the constraints that may not hold yet.
struct Worklist<'s> {
    system: &'s System,
    slots: Vec<Shape>,
    is_pending: Vec<bool>,
    pending: VecDeque<usize>,
    /// Calls wait for all else and go in order, so that few are solved with half-known arguments.
    pending_calls: BTreeSet<usize>,
}

impl<'s> Worklist<'s> {
    fn new(system: &'s System) -> Self {
        let mut worklist = Self {
            system,
            slots: system.initial.clone(),
            is_pending: vec![false; system.constraints.len()],
            pending: VecDeque::new(),
            pending_calls: BTreeSet::new(),
        };
        (0..system.constraints.len()).for_each(|index| worklist.schedule(index));
        worklist
    }

    fn schedule(&mut self, index: usize) {
        if std::mem::replace(&mut self.is_pending[index], true) {
            return;
        }
        if let Constraint::Call { .. } = self.system.constraints[index] {
            self.pending_calls.insert(index);
        } else {
            self.pending.push_back(index);
        }
    }

    fn next(&mut self) -> Option<&'s Constraint> {
        let index = self.pending.pop_front().or_else(|| self.pending_calls.pop_first())?;
        self.is_pending[index] = false;
        Some(&self.system.constraints[index])
    }

    fn widen(&mut self, shapes: &mut Shapes, slot: Slot, shape: Shape) {
        let joined = shapes.join(self.slots[slot], shape);
        if std::mem::replace(&mut self.slots[slot], joined) != joined {
            self.system.watchers[slot].iter().for_each(|&index| self.schedule(index));
        }
    }

    fn widen_pointer(&mut self, shapes: &mut Shapes, slot: Slot, facts: Facts, target: Shape) {
        if facts != Facts::empty() || target != Shape::EMPTY {
            let pointer = shapes.pointer(facts, target);
            self.widen(shapes, slot, pointer);
        }
    }
}
