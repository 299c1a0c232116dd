//! Builtins: which threads miss a collective, and whether they come to its like elsewhere.

use super::bits::{Bits, Extent};
use super::flow::Departure;
use super::values::{Lanes, Number, Time, Value};
use super::{Doubt, Prover};
use crate::ir::{BinaryOp, Expr, Marks, Reason, Type};
use crate::marks::{Collective, Direction, Intrinsic, Shuffle};
use crate::source::Span;

/// Threads meet only at operations that are the same in these respects.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Block,
    Warp { kind: Collective, shuffle: Option<Shuffle>, mask: Bits, span: Extent },
}

impl Operation {
    fn may_meet(self, other: Self) -> bool {
        use Operation::*;
        match (self, other) {
            (
                Warp { kind, shuffle, mask, span },
                Warp {
                    kind: other_kind,
                    shuffle: other_shuffle,
                    mask: other_mask,
                    span: other_span,
                },
            ) => {
                let is_wider =
                    |mask: Bits, span| mask.as_constant().is_some() && mask.span_of_lanes() > span;
                (kind, shuffle) == (other_kind, other_shuffle)
                    && mask.may_equal(other_mask)
                    && !is_wider(mask, other_span)
                    && !is_wider(other_mask, span)
            }
            _ => self == other,
        }
    }
}

/// An operation at which, in CUDA, other threads may still wait for some of these.
#[derive(Clone)]
pub struct Missed {
    operation: Operation,
    mask: Option<Number>,
    /// What holds in the threads that missed it.
    pub conditions: Vec<Number>,
    cause: Span,
}

impl Missed {
    pub fn is_like(&self, other: &Self) -> bool {
        (self.operation, self.cause) == (other.operation, other.cause)
    }

    /// Says whether that loses anything.
    pub fn join(&mut self, other: &Self) -> bool {
        let before = (self.conditions.len(), self.mask);
        self.conditions.retain(|condition| other.conditions.contains(condition));
        self.mask.take_if(|mask| Some(*mask) != other.mask);
        before != (self.conditions.len(), self.mask)
    }
}

/// The time of a mask that stands for whichever lanes come.
const ALWAYS: Option<Time> = Some(Time::MAX);

impl Prover<'_, '_> {
    pub(super) fn builtin(&mut self, marks: &Marks, arguments: &[Expr], values: &[Value]) -> Value {
        match marks.intrinsic {
            Some(Intrinsic::Collective(kind)) => self.collective(kind, marks.shuffle, values),
            Some(Intrinsic::LanesPresent) => {
                let lanes = Lanes { present_at: ALWAYS, ..Lanes::ANY };
                Value { lanes, ..self.numbers.unknown(Extent::WARP) }
            }
            Some(Intrinsic::Shift(direction)) => {
                let op = match direction {
                    Direction::Left => BinaryOp::ShiftLeft,
                    Direction::Right => BinaryOp::ShiftRight,
                };
                self.binary(op, &values[0], &values[1], &arguments[0].ty)
            }
            // Once it is true the launch has failed.
            Some(Intrinsic::MustStop) => self.numbers.constant(0),
            _ => {
                let effects = marks.effects();
                let mut parts = values.to_vec();
                let pointers = || {
                    arguments
                        .iter()
                        .zip(values)
                        .filter_map(|(it, value)| Some((it.ty.as_pointer()?, value)))
                };
                let as_bytes = |address: &Value| Value { is_exact: false, ..address.clone() };
                parts.extend(pointers().map(|(_, address)| self.contents(&as_bytes(address))));
                let mut result = self.made_of(&parts);
                let is_known = marks.is_pure || marks.intrinsic.is_some();
                if effects.varies || effects.uses_position || !is_known && values.is_empty() {
                    result.bits = Bits::unknown(Extent::LANE);
                }
                for (_, address) in
                    pointers().filter(|(pointer, _)| effects.writes && !pointer.is_const)
                {
                    let mut whole = as_bytes(address);
                    whole.objects.iter_mut().for_each(|object| object.path.clear());
                    self.store(&whole, result.clone());
                }
                self.running.take_if(|_| effects.may_stop);
                result
            }
        }
    }

    fn collective(
        &mut self,
        kind: Collective,
        shuffle: Option<Shuffle>,
        values: &[Value],
    ) -> Value {
        use Collective::*;
        let present_at = Some(self.numbers.now());
        let (extent, lanes) = match (kind, values) {
            // Waiting for all who run together is only stricter than waiting for some of them.
            (Barrier | NamedBarrier | BlockVote, _) => {
                self.meet(Operation::Block, None);
                (Extent::BLOCK, Lanes::ANY)
            }
            (NamedArrival | NamedVote | GridBarrier | Poll, _) => {
                unreachable!("`forms` tries no proof for these")
            }
            (ActiveMask | Convergence | ShuffleRegion, _) | (_, []) => {
                (Extent::WARP, Lanes { present_at, is_some: true, ..Lanes::ANY })
            }
            (_, [mask, operands @ ..]) => {
                let span = mask.span_of_lanes();
                if mask.lanes.present_at != ALWAYS {
                    self.meet(Operation::Warp { kind, shuffle, mask: mask.bits, span }, Some(mask));
                }
                let among_members = mask.bits.extent().min(Extent::WARP);
                let members = Lanes { span, present_at, ..Lanes::ANY };
                match (kind, operands) {
                    (Ballot, [predicate]) => {
                        let condition =
                            Some(self.convert(predicate.clone(), &Type::INT, &Type::BOOL).number);
                        (among_members, Lanes { condition, ..members })
                    }
                    (Match, _) => (Extent::LANE, Lanes { is_some: true, ..members }),
                    (Shuffle, [_, source, width]) => {
                        let width = width.bits.as_constant().map_or(Extent::LANE, Extent::of_lanes);
                        let is_index = shuffle == Some(self::Shuffle::Index);
                        (
                            if is_index { width.min(source.bits.extent()) } else { Extent::LANE },
                            Lanes::ANY,
                        )
                    }
                    _ => (among_members, Lanes::ANY),
                }
            }
        };
        Value { lanes, ..self.opaque(values, extent) }
    }

    fn meet(&mut self, operation: Operation, mask: Option<&Value>) {
        let Some(state) = &mut self.running else { return };
        if let Some(missed) = state.missed.iter().find(|it| it.operation.may_meet(operation)) {
            let reason =
                if mask.is_some() { Reason::DivergentLanes } else { Reason::DivergentBarrier };
            let cause = missed.cause;
            return self.doubt(reason, cause);
        }
        // Had any of these missed a warp operation, its lanes and they would now wait for each
        // other.
        let waits_for_all =
            mask.is_none_or(|mask| mask.bits.as_constant() == Some(u32::MAX.into()));
        let number = mask.map(|mask| mask.number);
        state
            .missed
            .retain(|it| it.operation == Operation::Block || !waits_for_all && it.mask != number);

        for target in &mut self.targets {
            let Some(waiting) = &mut target.waiting else { continue };
            for departure in
                target.departures.iter().filter(|it| mask.is_none_or(|mask| may_name(mask, it)))
            {
                let (conditions, cause) = (departure.conditions.clone(), departure.cause);
                waiting.miss(&Missed { operation, mask: number, conditions, cause });
            }
        }
    }

    /// A barrier waits until those who miss it have exited, so it comes after all that they write.
    pub(super) fn note_write(&mut self) {
        let mut missed = self.running.iter().flat_map(|state| &state.missed);
        if let Some(cause) = missed.find(|it| it.operation == Operation::Block).map(|it| it.cause) {
            self.doubt(Reason::DivergentBarrier, cause);
        }
    }

    fn doubt(&mut self, reason: Reason, span: Span) {
        self.doubt.get_or_insert(Doubt::At(reason, span));
    }
}

/// Whether a mask may name some of the threads that have departed.
fn may_name(mask: &Value, departure: &Departure) -> bool {
    let Lanes { present_at, condition, .. } = mask.lanes;
    departure.extent < mask.span_of_lanes()
        && present_at.is_none_or(|time| time < departure.time)
        && condition.is_none_or(|it| !departure.conditions.contains(&it.negation()))
}
