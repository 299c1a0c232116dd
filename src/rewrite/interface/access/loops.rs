//! Which reads make a loop wait for someone else.
//!
//! Such a read is inside the loop, sees others' writes, and can decide whether the loop goes on.
//! The loop may then wait, unless one of these is shown:
//!
//! - It reads a counter, which each turn moves towards an exit and none takes back.
//! - It goes on only if a compare-and-swap of what it last found fails.
//! - It updates a new place in each turn, and nothing else writes such places.
//! - It is a scan, which never comes back to a place, or follows links that nothing writes.
//! - It has a barrier, and reads only its block's memory.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::{Change, Claims};
use super::facts::{Fact, Memory, Value};
use super::turns::Turns;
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
    /// The old value of a counter, and the way in which that is sure to move.
    Count(Option<Direction>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    Up,
    Down,
}

impl Direction {
    pub fn reversed(self) -> Self {
        if self == Self::Up { Self::Down } else { Self::Up }
    }
}

/// Which loops a read may keep waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Waits {
    Never,
    Always,
    /// Those around this one, which start its scan again.
    Outside(LoopId),
    /// Those that count this part of the memory both up and down, or not towards an exit.
    IfUndone {
        part: Part,
        stays: bool,
    },
    /// Any that tries one slot after another, if slots are given up again.
    IfReleased,
    /// Any, but that is not sure.
    Perhaps,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Ends,
    /// Unless two of the kernel's pointers lead into one buffer.
    EndsIfDistinct,
    MayWait,
    Waits,
}

/// What lies on every path from the start of an iteration.
#[derive(Clone, Copy, Default)]
pub struct Passed {
    pub barrier: bool,
    /// The library's own way to let other threads run.
    pub poll: bool,
}

impl Passed {
    /// As where no path leads.
    pub const ALL: Self = Self { barrier: true, poll: true };

    pub fn meet(self, other: Self) -> Self {
        Self { barrier: self.barrier && other.barrier, poll: self.poll && other.poll }
    }
}

/// Tells apart the counters in one piece of memory.
pub type Part = u64;

#[derive(Default)]
struct Loop {
    outer: Option<LoopId>,
    fence: Option<Scope>,
    has_swap: bool,
    has_update: bool,
    only_retries: bool,
    expects_found: bool,
    may_come_round: bool,
    passes: Passed,
}

/// All of one loop's reads of some memory that are alike, which keeps large loops cheap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Read {
    inside: LoopId,
    memory: Memory,
    waits: Waits,
    /// Where the value goes as a counter moves on. A condition that goes up comes true.
    trend: Option<Direction>,
}

impl Read {
    pub(super) fn trending(self, change: impl Fn(Direction) -> Option<Direction>) -> Self {
        Self { trend: self.trend.and_then(change), ..self }
    }

    pub(super) fn has_trend(self) -> bool {
        self.trend.is_some()
    }
}

/// `Site` tells apart the loops of a kernel's calls.
pub struct Loops<Site> {
    loops: Vec<Loop>,
    loop_ids: FxHashMap<Site, LoopId>,
    decisions: FxHashSet<(LoopId, Read)>,
    /// With each, whether the swap expects something other than what was found.
    retries: FxHashMap<(LoopId, Memory), bool>,
    /// The swaps that expect nothing that was found.
    hopes: FxHashSet<(LoopId, Memory)>,
    pub claims: Claims,
    counts: FxHashSet<(LoopId, Memory, Part, Direction)>,
    /// Reads are judged by what their places lack, so only once all else is known.
    pub judges_reads: bool,
    /// Whether counters, retries, probes and scans are taken to end.
    exempts: bool,
}

/// Stands for any of the loops around the calls of a function that is followed once for them all.
pub const ANY_LOOP: LoopId = 0;

impl<Site: Eq + Hash> Loops<Site> {
    pub(super) fn new(exempts: bool) -> Self {
        Self {
            loops: vec![Loop::default()],
            loop_ids: FxHashMap::default(),
            decisions: FxHashSet::default(),
            retries: FxHashMap::default(),
            hopes: FxHashSet::default(),
            claims: Claims::default(),
            counts: FxHashSet::default(),
            judges_reads: false,
            exempts,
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

    pub(super) fn note_course(&mut self, of: LoopId, may_come_round: bool) {
        self.loops[of].may_come_round = may_come_round;
    }

    pub(super) fn note_iteration(&mut self, of: LoopId, passes: Passed) {
        self.loops[of].passes = passes;
    }

    pub(super) fn note_swap(&mut self, inside: LoopId, place: &Value, expected: &Value) {
        self.loops[inside].has_swap = true;
        for memory in place.open_memory() {
            let is_found = expected.reads().any(|it| it.inside == inside && it.memory == memory);
            // A lock's loop goes back to the value that it hopes for.
            if is_found && !expected.has(Fact::Reset(inside)) {
                *self.retries.entry((inside, memory)).or_default() |= expected.has(Fact::Altered);
            } else {
                self.hopes.insert((inside, memory));
            }
        }
    }

    pub(super) fn note_update(&mut self, inside: LoopId) {
        self.loops[inside].has_update = true;
    }

    pub(super) fn has_update(&self, id: LoopId) -> bool {
        self.loops[id].has_update
    }

    pub(super) fn note_retries(&mut self, of: LoopId, turns: &Turns) {
        self.loops[of].only_retries = turns.only_retries;
        self.loops[of].expects_found = turns.expects_found;
    }

    pub(super) fn note_count(&mut self, inside: LoopId, place: &Value, direction: Direction) {
        self.counts.extend(place.open_memory().map(|it| (inside, it, place.part(), direction)));
    }

    pub(super) fn begin_visit(&mut self) {
        self.claims.begin_visit();
        self.hopes.clear();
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
            ReadKind::Update if place.has(Fact::Probes(inside)) => Waits::IfReleased,
            ReadKind::Update => Waits::Perhaps,
            ReadKind::Count(_) => Waits::IfUndone { part: place.part(), stays },
        };
        let trend = if let ReadKind::Count(trend) = kind { trend } else { None };
        let reads =
            place.open_memory().map(|memory| Read { inside, memory, waits: waits(memory), trend });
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

    fn judge(&self, id: LoopId, read: Read) -> Verdict {
        let Read { inside, memory, waits, .. } = read;
        let comes_to_exit =
            self.decisions.contains(&(id, Read { trend: Some(Direction::Up), ..read }));
        let counts = |part, direction| self.counts.contains(&(inside, memory, part, direction));
        let exempt = if self.exempts { Verdict::Ends } else { Verdict::MayWait };
        let unless = |change| match change {
            Change::No => exempt,
            Change::IfAliased => exempt.max(Verdict::EndsIfDistinct),
            Change::Maybe => Verdict::MayWait,
        };
        let verdict = match waits {
            Waits::Always => Verdict::Waits,
            Waits::Perhaps => Verdict::MayWait,
            Waits::Outside(scan) if !self.around(id).any(|it| it == scan) => Verdict::Waits,
            Waits::Outside(_) if self.loops[id].may_come_round => {
                unless(self.claims.changing(memory))
            }
            Waits::IfReleased => unless(self.claims.undoing(memory)),
            Waits::IfUndone { part, stays }
                if counts(part, Direction::Up) && counts(part, Direction::Down) =>
            {
                if stays {
                    Verdict::Waits
                } else {
                    Verdict::MayWait
                }
            }
            Waits::IfUndone { .. } if !comes_to_exit => Verdict::MayWait,
            Waits::Never => Verdict::Ends,
            _ => exempt,
        };
        let Loop { only_retries, expects_found, .. } = self.loops[inside];
        let only_retries = only_retries && id == inside && !self.hopes.contains(&(inside, memory));
        let passes = self.loops[id].passes;
        let is_shared = !matches!(memory, Memory::Persistent(_));
        match self.retries.get(&(inside, memory)) {
            _ if passes.poll || passes.barrier && is_shared => Verdict::Ends,
            // A swap of what was last found fails only if another thread has got further.
            Some(&is_altered) if only_retries && (expects_found || !is_altered) => exempt,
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
