//! When the model's threads go on, and with what. A lane that takes no part offers zero to a shuffle.

use std::mem::discriminant;
use std::ops::Range;

use super::tree::*;

pub enum Wait {
    Over(u32),
    Ended,
    Barrier { value: u32, distance: usize },
    Message { from: usize, number: usize },
    Warp { lanes: Lanes, operation: Operation, position: Vec<usize>, value: u32, step: usize },
}

pub struct Grid {
    pub waits: Vec<Wait>,
    pub results: Vec<u32>,
    counts: bool,
    /// What each thread offered at its last even and odd barrier, and each block's count of them.
    boards: Vec<[u32; 2]>,
    turns: [usize; BLOCKS],
    messages: Vec<Vec<u32>>,
}

impl Grid {
    pub fn new(counts: bool) -> Self {
        Self {
            waits: (0..BLOCKS * THREADS).map(|_| Wait::Over(0)).collect(),
            results: vec![0; BLOCKS * THREADS + LOCKS],
            counts,
            boards: vec![[0; 2]; BLOCKS * THREADS],
            turns: [0; BLOCKS],
            messages: vec![Vec::new(); BLOCKS * THREADS],
        }
    }

    /// Gives the wait for the answer.
    pub fn send(&mut self, rank: usize, value: u32, distance: usize) -> Wait {
        let number = self.messages[rank].len();
        if number == MESSAGES {
            return Wait::Over(0);
        }
        self.messages[rank].push(value | 1);
        Wait::Message { from: (rank + distance) % (BLOCKS * THREADS), number }
    }

    /// Ends the waits that can end, and says whether there were any.
    pub fn settle(&mut self) -> bool {
        let mut results = Vec::new();
        for block in 0..BLOCKS {
            let threads = block * THREADS..(block + 1) * THREADS;
            results.extend(self.barrier(block, threads.clone()));
            for first in threads.clone().step_by(32) {
                let warp = first..threads.end.min(first + 32);
                results.extend(
                    warp.clone().filter_map(|it| Some((it, self.result(it, warp.clone())?))),
                );
            }
        }
        results.iter().for_each(|&(rank, result)| self.waits[rank] = Wait::Over(result));
        !results.is_empty()
    }

    fn live(&self, threads: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        threads.filter(|&rank| !matches!(self.waits[rank], Wait::Ended))
    }

    fn barrier(&mut self, block: usize, threads: Range<usize>) -> Vec<(usize, u32)> {
        let offer = |rank: usize| match self.waits[rank] {
            Wait::Barrier { value, distance } => Some((rank, value, distance)),
            _ => None,
        };
        let Some(offers) = self.live(threads.clone()).map(offer).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let board = self.turns[block] % 2;
        self.turns[block] += 1;
        offers.iter().for_each(|&(rank, value, _)| self.boards[rank][board] = value);
        let count: u32 = offers.iter().map(|(_, value, _)| value & u32::from(self.counts)).sum();
        let read = |rank: usize| self.boards[threads.start + rank % THREADS][board];
        offers.iter().map(|&(rank, _, by)| (rank, count.wrapping_add(read(rank + by)))).collect()
    }

    fn result(&self, rank: usize, warp: Range<usize>) -> Option<u32> {
        let (operation, value, step) = match self.waits[rank] {
            Wait::Message { from, number } => {
                let has_ended = matches!(self.waits[from], Wait::Ended);
                return self.messages[from].get(number).copied().or(has_ended.then_some(0));
            }
            Wait::Warp { operation, value, step, .. } => (operation, value, step),
            _ => return None,
        };
        let offers = self.offers(rank, warp.clone())?;
        let bits = |test: &dyn Fn(u32) -> bool| {
            offers.iter().map(|&(lane, value)| u32::from(test(value)) << lane).sum()
        };
        let read = |source| offers.iter().find(|(lane, _)| *lane == source).map_or(0, |it| it.1);
        let lane = rank - warp.start;
        Some(match operation {
            Operation::Shuffle(name, width) => read(source(name, lane, step, width as usize)),
            Operation::Pass => read(lane ^ step),
            Operation::Sum => offers.iter().fold(0, |sum, (_, value)| value.wrapping_add(sum)),
            Operation::Match => bits(&|other| other == value),
            Operation::Ballot => bits(&|other| other != 0),
        })
    }

    /// Each lane that does this thread's warp operation with it, and its value, if all have come.
    fn offers(&self, rank: usize, warp: Range<usize>) -> Option<Vec<(usize, u32)>> {
        let Wait::Warp { lanes, operation, position, .. } = &self.waits[rank] else { return None };
        let mut offers = Vec::new();
        for other in self.live(warp.clone()) {
            let (lane, differences) =
                (other - warp.start, (other - warp.start) ^ (rank - warp.start));
            let is_named = match lanes {
                Lanes::Present => false,
                Lanes::All => true,
                Lanes::Half => differences & 16 == 0,
                Lanes::EveryOther => differences & 1 == 0,
            };
            match &self.waits[other] {
                Wait::Warp { position: at, .. } if *lanes == Lanes::Present && at < position => {
                    return None;
                }
                Wait::Warp { position: at, value, .. }
                    if *lanes == Lanes::Present && at == position =>
                {
                    offers.push((lane, *value));
                }
                Wait::Warp { operation: its, value, .. }
                    if is_named && is_one_kind(*its, *operation) =>
                {
                    offers.push((lane, *value));
                }
                _ if is_named => return None,
                _ => {}
            }
        }
        Some(offers)
    }
}

fn is_one_kind(first: Operation, second: Operation) -> bool {
    match (first, second) {
        (Operation::Shuffle(first, _), Operation::Shuffle(second, _)) => first == second,
        _ => discriminant(&first) == discriminant(&second),
    }
}

/// The lane that a shuffle reads. With `xor` it may be in an earlier part of the warp.
fn source(name: &str, lane: usize, step: usize, width: usize) -> usize {
    let first = lane / width * width;
    let source = match name {
        "__shfl" => Some(first + step % width),
        "__shfl_up" => lane.checked_sub(step).filter(|&source| source >= first),
        "__shfl_down" => Some(lane + step),
        _ => Some(lane ^ step),
    };
    source.filter(|&source| source < first + width).unwrap_or(lane)
}
