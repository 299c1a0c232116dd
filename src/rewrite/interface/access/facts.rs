//! What is known of values, and of the memory that holds them, at any time in a launch.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use super::loops::{Direction, LoopId, Part, Read};
use crate::ir::{GlobalId, LocalId, StructId};

/// One call of a function, as reached from the kernel by one chain of calls.
pub type CallId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Memory {
    Persistent(Source),
    Shared(GlobalId),
    DynamicShared,
    Local(CallId, LocalId),
    Result(CallId),
}

impl Memory {
    fn is_private(self) -> bool {
        matches!(self, Self::Local(..) | Self::Result(_))
    }
}

/// Some of the bytes of a value or a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes {
    start: u64,
    end: u64,
}

impl Bytes {
    pub const ANY: Self = Self { start: 0, end: u64::MAX };

    pub(super) fn at(start: u64, size: u64) -> Self {
        Self { start, end: start + size.max(1) }
    }

    fn size(self) -> u64 {
        self.end - self.start
    }

    /// These, for an access of this size, which may be larger after a cast.
    fn holding(self, size: u64) -> Self {
        if size > self.size() { Self::ANY } else { self }
    }

    /// The bytes that `part` is of an object of this size, which lies somewhere in these.
    pub(super) fn part(self, size: u64, part: Self) -> Self {
        match self.size() == size && part.end <= size {
            true => Self::at(self.start + part.start, part.size()),
            false => self.holding(size),
        }
    }

    /// What `held` is of the object of this size that lies somewhere in these, if they meet.
    pub(super) fn select(self, size: u64, held: Self) -> Option<Self> {
        let whole = self.holding(size);
        let is_part = whole.size() == size && whole.start <= held.start && held.end <= whole.end;
        match is_part {
            true => Some(Self::at(held.start - whole.start, held.size())),
            false => (held.start < whole.end && whole.start < held.end).then_some(Self::ANY),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact {
    /// It may point into these bytes. If they are an array's, arithmetic stays within them.
    Address { memory: Memory, bytes: Bytes, is_array: bool },
    /// It depends on such a read.
    Read(Read),
    /// It depends on a variable that this loop advances.
    Advances(LoopId),
    /// It depends on one that the loop advances on every way back to its head.
    Probes(LoopId),
    /// It is an address in the field at this offset of a struct.
    Field(StructId, u64),
    /// It may be a constant that this loop sets anew.
    Reset(LoopId),
    /// It may be a zero that a caller wrote out.
    Zero,
    /// It is computed from such a read, and not a copy of it.
    Altered,
    /// It may be an operand that a caller negated.
    Negated,
    /// It is an address in this memory that is new in each iteration of this loop.
    Scans(LoopId, Memory),
    /// It is the address of the field or element that a caller named.
    Part(Part),
}

impl Fact {
    pub(super) fn anywhere_in(memory: Memory) -> Self {
        Self::Address { memory, bytes: Bytes::ANY, is_array: false }
    }
}

/// Facts, each of some bytes of the value, in order. A place is the value of its address.
#[derive(Clone, Debug, Default)]
pub struct Value(Vec<(Bytes, Fact)>);

impl Value {
    pub(super) fn of(fact: Fact) -> Self {
        Self::default().with(fact)
    }

    pub(super) fn with(mut self, fact: Fact) -> Self {
        self.add(Bytes::ANY, fact);
        self
    }

    pub(super) fn add(&mut self, bytes: Bytes, fact: Fact) {
        if let Err(place) = self.0.binary_search(&(bytes, fact)) {
            self.0.insert(place, (bytes, fact));
        }
    }

    pub(super) fn and(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|(bytes, fact)| self.add(bytes, fact));
        self
    }

    pub(super) fn parts(&self) -> &[(Bytes, Fact)] {
        &self.0
    }

    fn facts(&self) -> impl Iterator<Item = Fact> {
        self.0.iter().map(|part| part.1)
    }

    pub(super) fn has(&self, fact: Fact) -> bool {
        self.facts().any(|it| it == fact)
    }

    pub(super) fn reads(&self) -> impl Iterator<Item = Read> {
        self.facts().filter_map(|fact| if let Fact::Read(it) = fact { Some(it) } else { None })
    }

    pub(super) fn part(&self) -> Part {
        self.facts()
            .map(|fact| if let Fact::Part(it) = fact { it } else { 0 })
            .fold(0, Part::wrapping_add)
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = (Memory, Bytes)> {
        self.facts().filter_map(|fact| match fact {
            Fact::Address { memory, bytes, .. } => Some((memory, bytes)),
            _ => None,
        })
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = Source> {
        self.targets().filter_map(|target| match target.0 {
            Memory::Persistent(source) => Some(source),
            _ => None,
        })
    }

    /// The memory that it may point to, if other threads can write that.
    pub(super) fn open_memory(&self) -> impl Iterator<Item = Memory> {
        self.targets().map(|target| target.0).filter(|memory| !memory.is_private())
    }

    pub(super) fn altered(self) -> Self {
        if self.reads().next().is_some() { self.with(Fact::Altered) } else { self }
    }

    pub(super) fn fields(&self) -> Vec<(StructId, u64)> {
        let field =
            |fact| if let Fact::Field(id, offset) = fact { Some((id, offset)) } else { None };
        self.facts().filter_map(field).collect()
    }

    /// As a value that follows the counters in this one in another way, or in none that is known.
    pub(super) fn trending(&self, change: impl Fn(Direction) -> Option<Direction>) -> Self {
        self.map(|fact| match fact {
            Fact::Read(read) => Some(Fact::Read(read.trending(&change))),
            _ => Some(fact),
        })
    }

    pub(super) fn reversed(&self) -> Self {
        self.trending(|trend| Some(trend.reversed()))
    }

    pub(super) fn without_trend(&self) -> Self {
        self.trending(|_| None)
    }

    /// The facts that `change` keeps, as those of a value with no parts.
    pub(super) fn map(&self, change: impl FnMut(Fact) -> Option<Fact>) -> Self {
        self.facts().filter_map(change).fold(Self::default(), Self::with)
    }

    /// What it passes on to a value that it only helps to choose, as an index or a condition does.
    pub(super) fn influence(&self) -> Self {
        self.map(|fact| {
            matches!(fact, Fact::Read(_) | Fact::Advances(_) | Fact::Probes(_)).then_some(fact)
        })
    }

    /// What it passes on to the result of arithmetic.
    pub(super) fn computed(&self) -> Self {
        self.map(|fact| match fact {
            Fact::Address { memory, is_array: false, .. } => Some(Fact::anywhere_in(memory)),
            Fact::Reset(_) | Fact::Zero | Fact::Negated => None,
            _ => Some(fact),
        })
    }

    /// As a place of this size: the place of a part of it.
    pub(super) fn narrowed(&self, size: u64, part: Bytes) -> Self {
        self.map(|fact| match fact {
            Fact::Address { memory, bytes, .. } => {
                Some(Fact::Address { memory, bytes: bytes.part(size, part), is_array: false })
            }
            _ => Some(fact),
        })
    }
}

/// All that is ever stored in each piece of memory.
#[derive(Default)]
pub struct Contents {
    held: FxHashMap<Memory, FxHashSet<(Bytes, Fact)>>,
    pub has_grown: bool,
}

impl Contents {
    pub(super) fn load(&self, place: &Value, size: u64) -> Value {
        let mut value = place.influence().without_trend();
        for (memory, bytes) in place.targets() {
            for &(held, fact) in self.held.get(&memory).into_iter().flatten() {
                bytes.select(size, held).into_iter().for_each(|part| value.add(part, fact));
            }
        }
        value
    }

    pub(super) fn store(&mut self, place: &Value, size: u64, value: &Value) {
        for (memory, bytes) in place.targets() {
            for &(part, fact) in value.parts() {
                // Persistent memory is too coarse for facts of single variables.
                let is_kept = match fact {
                    Fact::Read(_) => true,
                    Fact::Altered => memory.is_private(),
                    _ => !matches!(memory, Memory::Persistent(_)),
                };
                if is_kept {
                    let held = self.held.entry(memory).or_default();
                    self.has_grown |= held.insert((bytes.part(size, part), fact));
                }
            }
        }
    }
}
