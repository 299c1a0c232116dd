//! What is known of a value in the threads that run together, and of their variables.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bits::{Bits, Extent};
use crate::ir::{BinaryOp, FunctionId, LocalId, Scalar, WorkItem};

/// Orders the events of the analysis.
pub type Time = u32;

/// As in value numbering: where two values have one number, they are equal in each thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    id: Time,
    is_negated: bool,
    /// When the last of the unknowns that it is made of arose.
    pub birth: Time,
}

impl Number {
    /// Of a `bool`.
    pub fn negation(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Constant(i128),
    WorkItem(WorkItem, u8),
    Field(usize),
    Cast(Scalar),
    Binary(BinaryOp, Option<Scalar>),
}

#[derive(Default)]
pub struct Numbers {
    clock: Time,
    known: FxHashMap<(Operation, [Option<Number>; 2]), Number>,
}

impl Numbers {
    pub fn now(&mut self) -> Time {
        self.clock += 1;
        self.clock
    }

    pub fn fresh(&mut self) -> Number {
        let id = self.now();
        Number { id, is_negated: false, birth: id }
    }

    pub fn of(&mut self, operation: Operation, operands: &[Number]) -> Number {
        let birth = operands.iter().map(|it| it.birth).max().unwrap_or(0);
        let new = Number { birth, ..self.fresh() };
        let operands = [operands.first().copied(), operands.get(1).copied()];
        *self.known.entry((operation, operands)).or_insert(new)
    }

    pub fn unknown(&mut self, extent: Extent) -> Value {
        Value::new(Bits::unknown(extent), self.fresh())
    }

    pub fn constant(&mut self, value: i128) -> Value {
        Value::new(Bits::constant(value), self.of(Operation::Constant(value), &[]))
    }
}

/// No function is recursive, so a variable has one instance at a time.
pub type Variable = (FunctionId, LocalId);

/// A variable, or a field of one at any depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub variable: Variable,
    pub path: Vec<usize>,
}

/// The lanes that a value names, if it is used as a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes {
    /// They are all in one aligned run of this extent.
    pub span: Extent,
    /// They were all running at this time.
    pub present_at: Option<Time>,
    /// This holds in all of them.
    pub condition: Option<Number>,
    /// There is one at least.
    pub is_some: bool,
}

impl Lanes {
    pub const ANY: Self =
        Self { span: Extent::WARP, present_at: None, condition: None, is_some: false };

    pub fn intersection(self, other: Self) -> Self {
        Self {
            span: self.span.min(other.span),
            present_at: self.present_at.max(other.present_at),
            condition: self.condition.or(other.condition),
            is_some: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Value {
    pub bits: Bits,
    pub number: Number,
    pub lanes: Lanes,
    /// It is the value of this number, plus something that is the same throughout the block.
    pub base: Option<Number>,
    /// The threads' own objects that it may point into.
    pub objects: Vec<Object>,
    /// It points to the only one of those, as a whole and with that one's type.
    pub is_exact: bool,
    /// A struct's, if they are known apart. The rest of the value then says nothing.
    pub fields: Option<Rc<[Value]>>,
}

impl Value {
    pub fn new(bits: Bits, number: Number) -> Self {
        Self {
            bits,
            number,
            lanes: Lanes::ANY,
            base: None,
            objects: Vec::new(),
            is_exact: false,
            fields: None,
        }
    }

    /// Something that is computed from these, or is a part of them.
    pub fn made_of<'v>(parts: impl IntoIterator<Item = &'v Self>, number: Number) -> Self {
        let mut whole = Self::new(Bits::unknown(Extent::BLOCK), number);
        parts.into_iter().for_each(|part| whole.absorb(part));
        whole
    }

    fn absorb(&mut self, part: &Self) {
        match &part.fields {
            Some(fields) => fields.iter().for_each(|field| self.absorb(field)),
            None => {
                self.bits = self.bits.varied(part.bits.extent());
                self.add_objects(&part.objects);
            }
        }
    }

    fn add_objects(&mut self, objects: &[Object]) {
        for object in objects {
            if !self.objects.contains(object) {
                self.objects.push(object.clone());
            }
        }
    }

    pub fn field(&self, index: usize, numbers: &mut Numbers) -> Self {
        match self.fields.as_ref().and_then(|fields| fields.get(index)) {
            Some(field) => field.clone(),
            None => Self::made_of([self], numbers.of(Operation::Field(index), &[self.number])),
        }
    }

    /// This in some threads and `other` in the rest, where runs of this extent chose alike.
    pub fn join(&self, other: &Self, extent: Extent, numbers: &mut Numbers) -> Self {
        let (number, extent) = match self.number == other.number {
            true => (self.number, Extent::BLOCK),
            false => (numbers.fresh(), extent),
        };
        let mut joined = match (&self.fields, &other.fields) {
            (None, None) => Self::new(self.bits.join(other.bits).varied(extent), number),
            (Some(fields), _) | (_, Some(fields)) => {
                let fields = (0..fields.len()).map(|index| {
                    let (own, others) = (self.field(index, numbers), other.field(index, numbers));
                    own.join(&others, extent, numbers)
                });
                return Self { fields: Some(fields.collect()), ..Self::made_of([], number) };
            }
        };
        joined.lanes = match self.lanes == other.lanes {
            true => self.lanes,
            false => Lanes { span: self.span_of_lanes().max(other.span_of_lanes()), ..Lanes::ANY },
        };
        joined.base = Some(self.base())
            .filter(|&it| it == other.base() && extent == Extent::BLOCK && it != number);
        joined.is_exact = self.is_exact && other.is_exact && self.objects == other.objects;
        joined.add_objects(&self.objects);
        joined.add_objects(&other.objects);
        joined
    }

    pub fn base(&self) -> Number {
        self.base.unwrap_or(self.number)
    }

    pub fn span_of_lanes(&self) -> Extent {
        self.lanes.span.min(self.bits.span_of_lanes())
    }

    /// Takes in what a loop's iteration has made of it, and says whether that adds anything.
    pub fn widen(&mut self, next: &Self, start: Time, numbers: &mut Numbers) -> bool {
        let before = std::mem::replace(self, self.join(next, Extent::BLOCK, numbers));
        self.widen_from(&before, start)
    }

    fn widen_from(&mut self, before: &Self, start: Time) -> bool {
        let has_grown = match (&mut self.fields, &before.fields) {
            (Some(fields), Some(before)) => {
                let pairs = Rc::make_mut(fields).iter_mut().zip(before.iter());
                pairs.fold(false, |grown, (field, before)| field.widen_from(before, start) | grown)
            }
            (None, None) => {
                self.bits = self.bits.widened(before.bits);
                (self.bits, self.lanes, self.is_exact)
                    != (before.bits, before.lanes, before.is_exact)
                    || self.objects != before.objects
                    || before.base.is_some() && self.base != before.base
            }
            _ => true,
        };
        has_grown || (before.number.birth < start && self.number.birth > start)
    }

    /// Runs of this extent have left a loop, which began at `start`, in different iterations.
    pub fn leave_loop(&mut self, start: Time, extent: Extent) {
        if let Some(fields) = &mut self.fields {
            Rc::make_mut(fields).iter_mut().for_each(|field| field.leave_loop(start, extent));
        } else if self.number.birth > start {
            self.bits = self.bits.varied(extent);
            (self.lanes.condition, self.base) = (None, None);
        }
    }
}
