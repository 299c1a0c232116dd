//! Calls of functions and builtins, and inline PTX.

use super::{Caller, Flow, Frame, LOADED, followed};
use crate::ir::{Asm, Expr, FunctionId, NodeId, Type};
use crate::marks::{Collective, Group};
use crate::rewrite::interface::access::facts::{Fact, Memory, Value};
use crate::rewrite::interface::access::loops::{ANY_LOOP, Direction, ReadKind};
use crate::rewrite::interface::access::operations::Operation;
use crate::source::Span;

/// After this many expressions, each further function is followed once for all its calls.
const MOST_EXPRESSIONS: usize = 50_000;

impl Flow<'_> {
    pub(super) fn call(&mut self, expr: &Expr, callee: FunctionId, arguments: &[Expr]) -> Value {
        let (function, one) = (&self.module.functions[callee], Caller::One(self.site(expr.id())));
        // The first visit settles it, and later ones have passed the limit if that did.
        let is_own = self.calls.contains_key(&one) || self.expressions < MOST_EXPRESSIONS;
        let next = self.calls.len() + 1;
        let call =
            *self.calls.entry(if is_own { one } else { Caller::All(callee) }).or_insert(next);
        for (argument, &parameter) in arguments.iter().zip(&function.parameters) {
            let value = self.passed(argument);
            self.bind(call, function, parameter, &value);
            self.note_sign(Memory::Local(call, parameter), argument);
        }
        if is_own || self.visited.insert(call) {
            let takes_pointer = arguments.iter().any(|it| it.ty.as_pointer().is_some());
            let frame = Frame {
                call,
                user_call: self
                    .frame
                    .user_call
                    .or(Some(expr.span))
                    .filter(|_| function.origin.is_library),
                outer_loop: if is_own { self.innermost_loop() } else { Some(ANY_LOOP) },
                is_for_system: self.frame.is_for_system || function.origin.marks.has_system_scope,
                is_in_operation: function.origin.is_library
                    && (takes_pointer || self.frame.is_in_operation),
                ..Frame::default()
            };
            let is_for_system = self.function(callee, frame).is_for_system;
            self.frame.is_for_system |= is_for_system && self.frame.is_in_operation;
        }
        self.contents.load(&self.whole(Memory::Result(call), &expr.ty), self.size(&expr.ty))
    }

    /// Any of the operands may end up in the result, or in the memory that another points to.
    pub(super) fn operate(&mut self, operation: &Operation, operands: &[(&Expr, Value)]) -> Value {
        let inside = self.innermost_loop();
        match operation.collective {
            Some(Collective::Poll) => self.passed.poll = true,
            Some(Collective::NamedArrival | Collective::Convergence) | None => {}
            Some(kind) => {
                self.passed.barrier |= kind.group() == Group::Block;
                self.loops.claims.note_barrier();
            }
        }
        if operation.fence.is_some() && self.frame.is_in_operation {
            self.frame.is_for_system |= operation.is_for_system;
        } else if let Some(scope) = operation.fence {
            self.has_system_fence |= operation.is_for_system;
            self.loops.claims.note_fence();
            inside.into_iter().for_each(|id| self.loops.note_fence(id, scope));
        }
        let values = || operands.iter().map(|operand| operand.1.computed());
        let step = operands.get(1).and_then(|operand| self.sign(operand.0));
        let (kind, direction) = counting(operation, operands, step);
        let mut result = values().fold(Value::default(), Value::and);
        for (index, (operand, value)) in operands.iter().enumerate() {
            let Some(pointer) = operand.ty.as_pointer() else { continue };
            let place = followed(value.clone()).computed();
            let updating = inside.filter(|_| kind == Some(ReadKind::Update));
            updating.into_iter().for_each(|id| self.loops.note_update(id));
            let claim = updating
                .map(|_| (self.frame.user_call.unwrap_or(operand.span), self.loop_statement()));
            if operation.writes && !pointer.is_const {
                let others = values().enumerate().filter(|other| other.0 != index);
                let stored = others.map(|other| other.1).fold(Value::default(), Value::and);
                let is_load = operation.counts.is_some() && direction.is_none();
                let is_signal = !is_load && (operation.is_for_system || self.frame.is_for_system);
                if !is_load {
                    let is_strong = operation.read != Some(ReadKind::Plain);
                    self.loops.claims.note_write(&place, claim, is_strong);
                }
                self.write(&place, &pointer.pointee, stored.without_trend(), is_signal);
            }
            result = result.without_trend().and(self.read(&place, &pointer.pointee, kind));
            self.note_count(&place, direction);
            if let (true, Some(inside), Some(next)) =
                (operation.swaps, inside, operands.get(index + 1))
            {
                self.loops.note_swap(inside, &place, &next.1);
            }
        }
        let reads_memory = operands.iter().any(|operand| operand.0.ty.as_pointer().is_some());
        result.map(|fact| (fact != Fact::Altered || !reads_memory).then_some(fact))
    }

    fn note_count(&mut self, place: &Value, direction: Option<Direction>) {
        if let Some((inside, direction)) = self.innermost_loop().zip(direction) {
            self.loops.note_count(inside, place, direction);
        }
    }

    /// PTX takes addresses as integers too, and heeds no `const`.
    pub(super) fn asm(&mut self, node: NodeId, asm: &Asm) {
        let operation = Operation::of_asm(asm);
        let own_loop = operation.repeats.then(|| self.enter_loop(Some(node), Span::default()));
        let both = asm.outputs.iter().filter(|(constraint, _)| constraint.contains('+'));
        let inputs = both.chain(&asm.inputs).map(|(_, input)| (input, self.passed(input)));
        let inputs: Vec<_> = inputs.collect();
        let mut result = self
            .operate(&Operation { read: None, writes: false, counts: None, ..operation }, &inputs);
        let (kind, direction) = counting(&operation, &inputs, None);
        for (input, value) in inputs.iter().filter(|_| operation.read.is_some()) {
            let place = match input.ty {
                Type::Pointer(_) => followed(value.computed()),
                Type::LONG | Type::ULONG => value.computed().with(Fact::anywhere_in(LOADED)),
                _ => continue,
            };
            if operation.writes {
                let claim =
                    (kind == Some(ReadKind::Update)).then(|| (input.span, self.loop_statement()));
                self.loops.claims.note_write(&place, claim, true);
                self.write(&place, &Type::ULONG, result.clone(), operation.is_for_system);
            }
            result = result.and(self.read(&place, &Type::ULONG, kind));
            self.note_count(&place, direction);
        }
        if let Some(id) = own_loop {
            self.loops.note_exit(id, result.reads());
            self.frame.loops.pop();
        }
        for (_, output) in &asm.outputs {
            let place = self.place(output);
            self.write(&place, &output.ty, result.map(Some), self.module.is_volatile(output));
        }
    }
}

/// How an operation reads, given these operands, and which way it seems to move a counter.
/// `step` is the sign that its operand is sure to have.
fn counting(
    operation: &Operation,
    operands: &[(&Expr, Value)],
    step: Option<Direction>,
) -> (Option<ReadKind>, Option<Direction>) {
    let has = |fact| operands.iter().any(|operand| operand.1.has(fact));
    let direction = match (operation.counts, has(Fact::Negated)) {
        (None, _) => return (operation.read, None),
        _ if has(Fact::Zero) => return (Some(ReadKind::Fresh), None),
        (Some(Direction::Up), false) | (Some(Direction::Down), true) => Direction::Up,
        _ => Direction::Down,
    };
    let trend =
        step.map(|it| if operation.counts == Some(Direction::Up) { it } else { it.reversed() });
    (Some(ReadKind::Count(trend)), Some(direction))
}
