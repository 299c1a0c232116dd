//! Which reads make a loop wait for someone else.
//!
//! Such a read is inside the loop, sees others' writes, and can decide whether the loop goes on.
//! Counters are no such reads, as each use moves them on, unless the loop also takes its step back,
//! as at a semaphore. Neither are those of a loop that retries a compare-and-swap with what it last
//! found, atomic updates of a new place in each iteration if no such place is ever given up, or a
//! scan that never comes back to a place. A loop that has a barrier need not wait for its block.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Fact, Memory, Value};
use crate::marks::Scope;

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
    IfUndone {
        part: Part,
        stays: bool,
    },
    /// Any that tries one slot after another, if slots are given up again.
    IfReleased,
    /// Any, but only for a thread of the same block.
    Perhaps,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Ends,
    MayWait,
    Waits,
}

/// What lies on every path from the start of an iteration.
#[derive(Clone, Copy, Default)]
pub struct Passed {
    pub swap: bool,
    pub barrier: bool,
    /// The library's own way to let other threads run.
    pub poll: bool,
}

impl Passed {
    /// As where no path leads.
    pub const ALL: Self = Self { swap: true, barrier: true, poll: true };

    pub fn meet(self, other: Self) -> Self {
        Self {
            swap: self.swap && other.swap,
            barrier: self.barrier && other.barrier,
            poll: self.poll && other.poll,
        }
    }
}

/// Tells apart the counters in one piece of memory.
pub type Part = u64;

#[derive(Default)]
struct Loop {
    outer: Option<LoopId>,
    fence: Option<Scope>,
    has_swap: bool,
    passes: Passed,
}

/// All of one loop's reads of some memory that are alike, which keeps large loops cheap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Read {
    inside: LoopId,
    memory: Memory,
    waits: Waits,
}

/// `Site` tells apart the loops of a kernel's calls.
pub struct Loops<Site> {
    loops: Vec<Loop>,
    loop_ids: FxHashMap<Site, LoopId>,
    decisions: FxHashSet<(LoopId, Read)>,
    /// With each, whether the swap expects something other than what was found.
    retries: FxHashMap<(LoopId, Memory), bool>,
    claimed: FxHashSet<Memory>,
    released: FxHashSet<Memory>,
    counts: FxHashSet<(LoopId, Memory, Part, Direction)>,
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
            retries: FxHashMap::default(),
            claimed: FxHashSet::default(),
            released: FxHashSet::default(),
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

    pub(super) fn note_fence(&mut self, inside: LoopId, scope: Scope) {
        self.loops[inside].fence = self.loops[inside].fence.max(Some(scope));
    }

    pub(super) fn note_iteration(&mut self, of: LoopId, passes: Passed) {
        self.loops[of].passes = passes;
    }

    pub(super) fn note_swap(&mut self, inside: LoopId, place: &Value, expected: &Value) {
        self.loops[inside].has_swap = true;
        // A lock's loop goes back to the value that it hopes for.
        if !expected.has(Fact::Reset(inside)) {
            let found = expected.reads().filter(|read| read.inside == inside);
            for read in found.filter(|read| place.open_memory().any(|it| it == read.memory)) {
                *self.retries.entry((inside, read.memory)).or_default() |=
                    expected.has(Fact::Altered);
            }
        }
    }

    pub(super) fn note_count(&mut self, inside: LoopId, place: &Value, direction: Direction) {
        self.counts.extend(place.open_memory().map(|it| (inside, it, place.part(), direction)));
    }

    /// An atomic update in a loop may take a slot.
    pub(super) fn note_claim(&mut self, place: &Value) {
        self.claimed.extend(place.open_memory());
    }

    /// A store of what may stand for a vacancy. Before any claim it only sets a table up.
    pub(super) fn note_release(&mut self, place: &Value) {
        self.released.extend(place.open_memory().filter(|it| self.claimed.contains(it)));
    }

    pub(super) fn begin_visit(&mut self) {
        self.claimed.clear();
    }

    /// What a value that is read from this place depends on, as far as that may matter.
    pub(super) fn reads(&self, inside: LoopId, place: &Value, kind: ReadKind) -> Value {
        let Loop { fence, has_swap, .. } = self.loops[inside];
        if !self.judges_reads || kind == ReadKind::Plain && fence.is_none() && !has_swap {
            return Value::default();
        }
        let stays = !place.has(Fact::Advances(inside));
        let waits = |memory| match kind {
            ReadKind::Plain if stays && fence > Some(Scope::Block) => Waits::Always,
            ReadKind::Plain if stays && fence.is_some() => Waits::Perhaps,
            ReadKind::Plain => Waits::Never,
            ReadKind::Fresh => {
                let scanning =
                    self.around(inside).take_while(|&id| place.has(Fact::Scans(id, memory)));
                scanning.last().map_or(Waits::Always, Waits::Outside)
            }
            ReadKind::Update if stays => Waits::Always,
            ReadKind::Update => Waits::IfReleased,
            ReadKind::Count => Waits::IfUndone { part: place.part(), stays },
        };
        let reads = place.open_memory().map(|memory| Read { inside, memory, waits: waits(memory) });
        reads.map(Fact::Read).fold(Value::default(), Value::with)
    }

    pub(super) fn note_exit(&mut self, of: LoopId, deciding: impl Iterator<Item = Read>) {
        self.decisions.extend(deciding.map(|read| (of, read)));
    }

    /// Each loop that may wait, what it polls, and how sure that is.
    pub(super) fn waits(&self) -> impl Iterator<Item = (LoopId, Memory, Verdict)> {
        let within = self.decisions.iter().filter(|(id, read)| self.is_within(read.inside, *id));
        within
            .map(|&(id, read)| (id, read.memory, self.judge(id, read)))
            .filter(|it| it.2 > Verdict::Ends)
    }

    fn judge(&self, id: LoopId, Read { inside, memory, waits }: Read) -> Verdict {
        let counts = |part, direction| self.counts.contains(&(inside, memory, part, direction));
        let verdict = match waits {
            Waits::Always => Verdict::Waits,
            Waits::Perhaps => Verdict::MayWait,
            Waits::Outside(scan) if !self.around(id).any(|it| it == scan) => Verdict::Waits,
            Waits::IfReleased if self.released.contains(&memory) => Verdict::MayWait,
            Waits::IfUndone { part, stays }
                if counts(part, Direction::Up) && counts(part, Direction::Down) =>
            {
                if stays {
                    Verdict::Waits
                } else {
                    Verdict::MayWait
                }
            }
            _ => Verdict::Ends,
        };
        let passes = self.loops[id].passes;
        let is_shared = !matches!(memory, Memory::Persistent(_));
        match self.retries.get(&(inside, memory)) {
            _ if passes.poll || passes.barrier && is_shared => Verdict::Ends,
            // A swap of what was last found fails only if another thread has got further.
            Some(false) if self.loops[inside].passes.swap => Verdict::Ends,
            Some(_) => verdict.min(Verdict::MayWait),
            None => verdict,
        }
    }

    fn is_within(&self, inner: LoopId, outer: LoopId) -> bool {
        self.around(inner).any(|id| id == outer || id == ANY_LOOP)
    }

    /// This loop, and then those that it is in.
    fn around(&self, inner: LoopId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(Some(inner), |&id| self.loops[id].outer)
    }
}
