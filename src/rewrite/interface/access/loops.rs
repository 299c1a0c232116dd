//! Which reads make a loop wait for someone else.
//!
//! Such a read is inside the loop, sees others' writes, and can decide whether the loop goes on.
//! Counters are no such reads, as each use moves them on, unless the loop also takes its step back,
//! as at a semaphore. Neither are those of a loop that retries a compare-and-swap with what it last
//! found, atomic updates of a new place in each iteration, or a scan that never comes back to a
//! place.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use super::facts::{Fact, Value};

pub type LoopId = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadKind {
    /// It sees others' writes only after a fence.
    Plain,
    /// Volatile, atomic or uncached.
    Fresh,
    /// The old value of an atomic update.
    Update,
    /// The old value of a counter.
    Count,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    Up,
    Down,
}

/// Which loops a read may keep waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Waits {
    Never,
    Always,
    /// Those around this one, which start its scan again.
    Outside(LoopId),
    /// Those that count this part of the memory both up and down.
    IfUndone(Part),
}

/// Tells apart the counters in one piece of memory.
pub type Part = u64;

#[derive(Default)]
struct Loop {
    outer: Option<LoopId>,
    has_fence: bool,
    has_swap: bool,
}

/// All of one loop's reads of some memory that are alike, which keeps large loops cheap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Read {
    inside: LoopId,
    source: Source,
    waits: Waits,
}

/// `Site` tells apart the loops of a kernel's calls.
pub struct Loops<Site> {
    loops: Vec<Loop>,
    loop_ids: FxHashMap<Site, LoopId>,
    decisions: FxHashSet<(LoopId, Read)>,
    retries: FxHashSet<(LoopId, Source)>,
    counts: FxHashSet<(LoopId, Source, Part, Direction)>,
    /// Reads are judged by what their places lack, so only once all else is known.
    pub judges_reads: bool,
}

/// Stands for any of the loops around the calls of a function that is followed once for them all.
pub const ANY_LOOP: LoopId = 0;

impl<Site: Eq + Hash> Loops<Site> {
    pub(super) fn new() -> Self {
        Self {
            loops: vec![Loop::default()],
            loop_ids: FxHashMap::default(),
            decisions: FxHashSet::default(),
            retries: FxHashSet::default(),
            counts: FxHashSet::default(),
            judges_reads: false,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.loop_ids.is_empty()
    }

    pub(super) fn enter(&mut self, site: Site, outer: Option<LoopId>) -> LoopId {
        *self.loop_ids.entry(site).or_insert_with(|| {
            self.loops.push(Loop { outer, ..Loop::default() });
            self.loops.len() - 1
        })
    }

    pub(super) fn note_fence(&mut self, inside: LoopId) {
        self.loops[inside].has_fence = true;
    }

    pub(super) fn note_swap(&mut self, inside: LoopId, place: &Value, expected: &Value) {
        self.loops[inside].has_swap = true;
        // A lock's loop goes back to the value that it hopes for.
        if !expected.has(Fact::Reset(inside)) {
            let found = expected.reads().filter(|read| read.inside == inside);
            let swapped = found.filter(|read| place.sources().any(|it| it == read.source));
            self.retries.extend(swapped.map(|read| (inside, read.source)));
        }
    }

    pub(super) fn note_count(&mut self, inside: LoopId, place: &Value, direction: Direction) {
        self.counts.extend(place.sources().map(|source| (inside, source, place.part(), direction)));
    }

    /// What a value that is read from this place depends on, as far as that may matter.
    pub(super) fn reads(&self, inside: LoopId, place: &Value, kind: ReadKind) -> Value {
        let Loop { has_fence, has_swap, .. } = self.loops[inside];
        if !self.judges_reads || kind == ReadKind::Plain && !has_fence && !has_swap {
            return Value::default();
        }
        let stays = !place.has(Fact::Advances(inside));
        let waits = |source| match kind {
            ReadKind::Plain if has_fence && stays => Waits::Always,
            ReadKind::Fresh => {
                let scanning =
                    self.around(inside).take_while(|&id| place.has(Fact::Scans(id, source)));
                scanning.last().map_or(Waits::Always, Waits::Outside)
            }
            ReadKind::Update if stays => Waits::Always,
            ReadKind::Count if stays => Waits::IfUndone(place.part()),
            _ => Waits::Never,
        };
        let reads =
            place.sources().map(|source| Fact::Read(Read { inside, source, waits: waits(source) }));
        reads.fold(Value::default(), Value::with)
    }

    pub(super) fn note_exit(&mut self, of: LoopId, deciding: impl Iterator<Item = Read>) {
        self.decisions.extend(deciding.map(|read| (of, read)));
    }

    /// The memory on which some loop may wait.
    pub(super) fn awaited(&self) -> impl Iterator<Item = Source> {
        let waits = self.decisions.iter().filter(|&&(id, Read { inside, source, waits })| {
            let counts = |part, direction| self.counts.contains(&(inside, source, part, direction));
            let may_wait = match waits {
                Waits::Never => false,
                Waits::Always => true,
                Waits::Outside(scan) => !self.around(id).any(|it| it == scan),
                Waits::IfUndone(part) => {
                    counts(part, Direction::Up) && counts(part, Direction::Down)
                }
            };
            may_wait && self.is_within(inside, id) && !self.retries.contains(&(inside, source))
        });
        waits.map(|(_, read)| read.source)
    }

    fn is_within(&self, inner: LoopId, outer: LoopId) -> bool {
        self.around(inner).any(|id| id == outer || id == ANY_LOOP)
    }

    /// This loop, and then those that it is in.
    fn around(&self, inner: LoopId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(Some(inner), |&id| self.loops[id].outer)
    }
}
