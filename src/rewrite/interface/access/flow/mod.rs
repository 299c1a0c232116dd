//! Visits a kernel and each of its calls, again and again until no memory gains a fact.

mod calls;
mod expressions;
mod statements;
mod steps;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Bytes, CallId, Contents, Fact, Memory, Value};
use super::loops::{Direction, LoopId, Loops, Passed, Read, ReadKind, Verdict};
use super::strides::Strides;
use super::turns::Turns;
use super::{Accesses, Source, Wait, Waits};
use crate::ir::{Function, FunctionId, LocalId, Module, NodeId, Type};
use crate::rewrite::interface::parameters::member_pointers;
use crate::source::Span;

const LOADED: Memory = Memory::Persistent(Source::Loaded);

/// A statement or an expression in one call, or else the whole body.
type Site = (CallId, Option<NodeId>);

pub fn follow(module: &Module, root: FunctionId, exempts: bool) -> (Accesses, Waits) {
    let kernel = &module.functions[root];
    let mut flow = Flow {
        module,
        contents: Contents::default(),
        loops: Loops::new(exempts),
        strides: FxHashMap::default(),
        turns: FxHashMap::default(),
        changed: FxHashMap::default(),
        signs: FxHashMap::default(),
        calls: FxHashMap::default(),
        visited: FxHashSet::default(),
        expressions: 0,
        frame: Frame::default(),
        places: FxHashMap::default(),
        passed: Passed::default(),
        guards: Vec::new(),
        accesses: Accesses::default(),
        has_system_fence: false,
    };
    flow.bind_arguments(kernel);
    flow.run_to_fixed_point(root);
    if !flow.loops.is_empty() {
        flow.loops.judges_reads = true;
        flow.run_to_fixed_point(root);
    }
    let Flow { mut accesses, loops, has_system_fence, places, .. } = flow;
    let (mut waits, mut found) = (Waits::default(), BTreeMap::new());
    for (id, memory, verdict) in loops.waits() {
        let wait = found.entry(id).or_insert(places[&id]);
        wait.needs_alias &= verdict == Verdict::EndsIfDistinct;
        if verdict == Verdict::EndsIfDistinct {
            waits.apart.extend(loops.claims.possible_aliases(memory));
        }
        if let Memory::Persistent(source) = memory {
            wait.is_beyond_block = true;
            accesses.0.entry(source).or_default().may_poll |= verdict == Verdict::Waits;
        }
    }
    accesses.0.values_mut().for_each(|it| it.may_signal |= it.is_written && has_system_fence);
    (accesses, Waits { loops: found.into_values().collect(), ..waits })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Caller {
    One(Site),
    All(FunctionId),
}

struct Flow<'m> {
    module: &'m Module,
    contents: Contents,
    loops: Loops<Site>,
    strides: FxHashMap<NodeId, Rc<Strides>>,
    /// Of the loops that have an atomic update.
    turns: FxHashMap<NodeId, Turns>,
    changed: FxHashMap<FunctionId, FxHashSet<LocalId>>,
    /// Of the first values of variables, and of results.
    signs: FxHashMap<Memory, Option<Direction>>,
    calls: FxHashMap<Caller, CallId>,
    /// The calls that stand for all of a function's, and have had their turn in this visit.
    visited: FxHashSet<CallId>,
    expressions: usize,
    frame: Frame,
    /// Where each loop is.
    places: FxHashMap<LoopId, Wait>,
    passed: Passed,
    /// The reads that decide whether the present statement runs.
    guards: Vec<Read>,
    accesses: Accesses,
    has_system_fence: bool,
}

/// Where the visit is.
#[derive(Default)]
struct Frame {
    call: CallId,
    function: Option<FunctionId>,
    /// For a function of the library, the user's call that led to it.
    user_call: Option<Span>,
    /// What lies on every path to a `return` so far, and to a `continue` of the innermost loop.
    at_return: Passed,
    at_continue: Passed,
    /// The innermost loop around the call, and those inside it around the present statement.
    outer_loop: Option<LoopId>,
    loops: Vec<LoopId>,
    /// Of the innermost loop, if that is a statement of this call.
    strides: Option<(LoopId, Rc<Strides>)>,
    /// A `break` would leave a `switch`.
    is_in_switch: bool,
    /// How many jumps have been passed, and how many of those may leave several loops.
    jumps: usize,
    far_jumps: usize,
    /// Its atomic operations are meant for the host too.
    is_for_system: bool,
    /// In one of the library's operations on memory, whose fences are only for that.
    is_in_operation: bool,
}

impl Flow<'_> {
    fn bind_arguments(&mut self, kernel: &Function) {
        let plain = kernel.parameters.iter().enumerate();
        let plain = plain.filter(|(_, id)| kernel.locals[**id].ty.as_pointer().is_some());
        let (members, has_hidden) = member_pointers(self.module, kernel);
        for &id in &kernel.parameters {
            let ty = &kernel.locals[id].ty;
            if matches!(*ty, Type::LONG | Type::ULONG) || has_hidden && ty.as_struct().is_some() {
                self.bind(0, kernel, id, &Value::of(Fact::anywhere_in(LOADED)));
            }
        }
        let members = members.into_iter();
        let pointers = plain.map(|it| (it.0, 0)).chain(members.map(|it| (it.parameter, it.offset)));
        for (parameter, offset) in pointers {
            let memory = Memory::Local(0, kernel.parameters[parameter]);
            let place = Fact::Address { memory, bytes: Bytes::at(offset, 8), is_array: false };
            let target = Memory::Persistent(Source::Argument { parameter, offset });
            self.contents.store(&Value::of(place), 8, &Value::of(Fact::anywhere_in(target)));
        }
    }

    fn run_to_fixed_point(&mut self, root: FunctionId) {
        self.contents.has_grown = true;
        while std::mem::take(&mut self.contents.has_grown) {
            self.visited.clear();
            self.accesses.0.clear();
            self.loops.begin_visit();
            self.function(root, Frame::default());
        }
    }

    fn size(&self, ty: &Type) -> u64 {
        self.module.size_and_alignment(ty).0.max(1)
    }

    fn site(&self, node: NodeId) -> Site {
        (self.frame.call, Some(node))
    }

    /// Enters a loop, or the function's loops of `goto`s.
    fn enter_loop(&mut self, statement: Option<NodeId>, span: Span) -> LoopId {
        let id = self.loops.enter((self.frame.call, statement), self.innermost_loop());
        let span = self.frame.user_call.unwrap_or(span);
        let place = self.frame.function.map(|function| Wait {
            function,
            statement,
            span,
            is_beyond_block: false,
            needs_alias: true,
        });
        self.places.extend(place.map(|place| (id, place)));
        self.frame.loops.push(id);
        id
    }

    fn innermost_loop(&self) -> Option<LoopId> {
        self.frame.loops.last().copied().or(self.frame.outer_loop)
    }

    fn loop_statement(&self) -> Option<NodeId> {
        self.places.get(&self.innermost_loop()?)?.statement
    }

    fn whole(&self, memory: Memory, ty: &Type) -> Value {
        Value::of(Fact::Address { memory, bytes: Bytes::at(0, self.size(ty)), is_array: false })
    }

    fn bind(&mut self, call: CallId, function: &Function, id: LocalId, value: &Value) {
        let ty = &function.locals[id].ty;
        self.contents.store(&self.whole(Memory::Local(call, id), ty), self.size(ty), value);
    }

    fn store(&mut self, place: &Value, ty: &Type, value: Value) {
        let guards = self.guards.iter().map(|read| Fact::Read(read.trending(|_| None)));
        let value = guards.fold(value, Value::with);
        self.contents.store(place, self.size(ty), &value);
    }

    fn write(&mut self, place: &Value, ty: &Type, value: Value, is_signal: bool) {
        for source in place.sources() {
            let access = self.accesses.0.entry(source).or_default();
            access.is_written = true;
            access.may_signal |= is_signal;
        }
        self.store(place, ty, value);
    }

    fn read(&self, place: &Value, ty: &Type, kind: Option<ReadKind>) -> Value {
        let mut value = self.contents.load(place, self.size(ty));
        // Any bytes may be an address's, which `memcpy` copies one by one.
        if place.sources().next().is_some() && !ty.as_scalar().is_some_and(|it| it.is_float()) {
            value = value.with(Fact::anywhere_in(LOADED));
        }
        match self.innermost_loop().zip(kind) {
            Some((inside, kind)) => value.and(self.loops.reads(inside, place, kind)),
            None => value,
        }
    }
}

/// A pointer of which nothing is known came in the bytes of something else.
fn followed(pointer: Value) -> Value {
    let is_known = pointer.targets().next().is_some();
    if is_known { pointer } else { pointer.with(Fact::anywhere_in(LOADED)) }
}
