//! Runs a divergent program on one block in lock step: a set of threads, as bits, does each
//! operation at once. A lane that takes no part offers zero to a shuffle.

use std::collections::BTreeMap;

use super::tree::{Expr, LoopForm, Source, Stmt};

type Threads = u128;
type Values = Vec<u32>;

pub struct Machine<'s> {
    pub source: &'s Source,
    pub block: u32,
    pub table: &'s [u32],
    /// One for each thread.
    pub out: Values,
}

/// One call's variables, and the threads that are on their way somewhere by a jump.
#[derive(Default)]
struct Frame {
    variables: BTreeMap<usize, Values>,
    result: Values,
    breaking: Threads,
    continuing: Threads,
    going_to: BTreeMap<usize, Threads>,
}

fn has(threads: Threads, thread: usize) -> bool {
    threads >> thread & 1 == 1
}

fn those(threads: Threads, values: &[u32], test: impl Fn(u32) -> bool) -> Threads {
    threads & (0..values.len()).map(|at| Threads::from(test(values[at])) << at).sum::<Threads>()
}

fn write(threads: Threads, target: &mut [u32], values: &[u32]) {
    (0..target.len()).filter(|&at| has(threads, at)).for_each(|at| target[at] = values[at]);
}

/// Those of the threads that share a warp with this one.
fn warp(threads: Threads, thread: usize) -> impl Iterator<Item = usize> {
    (thread / 32 * 32..).take(32).filter(move |&other| has(threads, other))
}

/// The thread that a shuffle reads. With `xor` it may be in an earlier part of the warp.
fn source(name: &str, thread: usize, step: usize, width: usize) -> usize {
    let first = thread / width * width;
    let source = match name {
        "__shfl" => Some(first + step % width),
        "__shfl_up" => thread.checked_sub(step).filter(|&source| source >= first),
        "__shfl_down" => Some(thread + step),
        _ => Some(thread ^ step),
    };
    source.filter(|&source| source < first + width).unwrap_or(thread)
}

impl Machine<'_> {
    pub fn run_kernel(mut self, arguments: [u32; 2]) -> Values {
        let arguments = arguments.map(|value| self.each(|_| value));
        self.call(self.source.0.len() - 1, arguments, (1 << self.out.len()) - 1);
        self.out
    }

    fn each(&self, value: impl Fn(usize) -> u32) -> Values {
        (0..self.out.len()).map(value).collect()
    }

    fn call(&mut self, function: usize, [a, b]: [Values; 2], threads: Threads) -> Values {
        let variables = [a, b, self.each(|_| 2), self.each(|at| at as u32)];
        let variables = variables.into_iter().enumerate().collect();
        let mut frame = Frame { variables, result: self.each(|_| 0), ..Frame::default() };
        self.block(&self.source.0[function], threads, &mut frame);
        frame.result
    }

    /// Returns the threads that reach the end.
    fn block(&mut self, block: &[Stmt], threads: Threads, frame: &mut Frame) -> Threads {
        block.iter().fold(threads, |threads, statement| self.statement(statement, threads, frame))
    }

    fn statement(&mut self, statement: &Stmt, threads: Threads, frame: &mut Frame) -> Threads {
        match statement {
            Stmt::Assign(index, value) => {
                let values = self.value(value, threads, frame);
                write(threads, frame.variables.get_mut(index).unwrap(), &values);
                return threads;
            }
            Stmt::Record(value) => {
                let more = self.value(value, threads, frame);
                let sums = self.each(|at| self.out[at].wrapping_add(more[at]).wrapping_add(1));
                write(threads, &mut self.out, &sums);
                return threads;
            }
            Stmt::Count(index, value) => {
                let count = self.passing(value, threads, frame).count_ones();
                let sums = self.each(|at| frame.variables[index][at].wrapping_add(count));
                write(threads, frame.variables.get_mut(index).unwrap(), &sums);
                return threads;
            }
            Stmt::Pass { variable, distance, .. } => {
                let values = frame.variables.get_mut(variable).unwrap();
                let offer = |source| if has(threads, source) { values[source] } else { 0 };
                let sums = self.each(|at| values[at].wrapping_add(offer(at ^ *distance as usize)));
                write(threads, values, &sums);
                return threads;
            }
            Stmt::Ladder { counter, first, body } => {
                for turn in 0..=first.ilog2() {
                    frame.variables.insert(*counter, self.each(|_| first >> turn));
                    self.block(body, threads, frame);
                }
                return threads;
            }
            Stmt::If(test, then, otherwise) => {
                let passing = self.passing(test, threads, frame);
                return self.block(then, passing, frame)
                    | self.block(otherwise, threads & !passing, frame);
            }
            Stmt::Loop { form, counter, limit, body } => {
                return self.repeat(*form, *counter, limit, body, threads, frame);
            }
            Stmt::Switch(value, cases) => {
                let values = self.value(value, threads, frame);
                let (outer, mut inside) = (std::mem::take(&mut frame.breaking), 0);
                for (index, case) in cases.iter().enumerate() {
                    inside |=
                        those(threads, &values, |it| (it as usize).min(cases.len() - 1) == index);
                    inside = self.block(case, inside, frame);
                }
                return inside | std::mem::replace(&mut frame.breaking, outer);
            }
            Stmt::Labelled(body, label) => {
                return self.block(body, threads, frame)
                    | frame.going_to.remove(label).unwrap_or(0);
            }
            Stmt::Goto(label) => *frame.going_to.entry(*label).or_default() |= threads,
            Stmt::Break => frame.breaking |= threads,
            Stmt::Continue => frame.continuing |= threads,
            Stmt::Return(None) => {}
            Stmt::Return(Some(value)) => {
                let values = self.value(value, threads, frame);
                write(threads, &mut frame.result, &values);
            }
        }
        0
    }

    fn repeat(
        &mut self,
        form: LoopForm,
        counter: usize,
        limit: &Expr,
        body: &[Stmt],
        mut threads: Threads,
        frame: &mut Frame,
    ) -> Threads {
        let outer = (std::mem::take(&mut frame.breaking), std::mem::take(&mut frame.continuing));
        for turn in 0.. {
            if turn > 0 || form != LoopForm::DoWhile {
                let staying = those(threads, &self.value(limit, threads, frame), |it| turn < it);
                frame.breaking |= threads & !staying;
                threads = staying;
            }
            if threads == 0 {
                break;
            }
            frame.variables.insert(counter, self.each(|_| turn + u32::from(form != LoopForm::For)));
            threads = self.block(body, threads, frame) | std::mem::take(&mut frame.continuing);
        }
        frame.continuing = outer.1;
        std::mem::replace(&mut frame.breaking, outer.0)
    }

    fn passing(&mut self, test: &Expr, threads: Threads, frame: &Frame) -> Threads {
        those(threads, &self.value(test, threads, frame), |value| value != 0)
    }

    fn value(&mut self, expr: &Expr, threads: Threads, frame: &Frame) -> Values {
        match expr {
            Expr::Number(value) => self.each(|_| *value),
            _ if threads == 0 => self.each(|_| 0),
            Expr::Variable(index) => frame.variables[index].clone(),
            Expr::Thread => self.each(|at| at as u32),
            Expr::Warp => self.each(|at| at as u32 / 32),
            Expr::Block => self.each(|_| self.block),
            Expr::Load(index) => {
                let indices = self.value(index, threads, frame);
                self.each(|at| self.table[indices[at] as usize % self.table.len()])
            }
            Expr::Remainder(value, by) => {
                self.value(value, threads, frame).iter().map(|value| value % by).collect()
            }
            Expr::Binary(op @ ("&&" | "||"), left, right) => {
                let left = self.passing(left, threads, frame);
                let passing = match *op {
                    "&&" => self.passing(right, left, frame),
                    _ => left | self.passing(right, threads & !left, frame),
                };
                self.each(|at| has(passing, at).into())
            }
            Expr::Binary(op, left, right) => {
                let (a, b) = (self.value(left, threads, frame), self.value(right, threads, frame));
                self.each(|at| match *op {
                    "+" => a[at].wrapping_add(b[at]),
                    "*" => a[at].wrapping_mul(b[at]),
                    "^" => a[at] ^ b[at],
                    _ => (a[at] < b[at]).into(),
                })
            }
            Expr::Choice(test, then, otherwise) => {
                let passing = self.passing(test, threads, frame);
                let mut values = self.value(otherwise, threads & !passing, frame);
                write(passing, &mut values, &self.value(then, passing, frame));
                values
            }
            Expr::Shuffle(name, value, step, width) => {
                let [values, steps] = [value, step].map(|it| self.value(it, threads, frame));
                let offer = |source| if has(threads, source) { values[source] } else { 0 };
                self.each(|at| offer(source(name, at, steps[at] as usize % 32, *width as usize)))
            }
            Expr::Sum(value) => {
                let values = self.value(value, threads, frame);
                self.each(|at| warp(threads, at).fold(0, |sum, it| values[it].wrapping_add(sum)))
            }
            Expr::Match(value) => {
                let values = self.value(value, threads, frame);
                let bit = |at: usize, other: usize| {
                    u32::from(values[at] == values[other]) << (other % 32)
                };
                self.each(|at| warp(threads, at).map(|other| bit(at, other)).sum())
            }
            Expr::Ballot(test) => {
                let passing = self.passing(test, threads, frame);
                self.each(|at| (passing >> (at / 32 * 32)) as u32)
            }
            Expr::Call(function, a, b) => {
                let arguments = [a, b].map(|argument| self.value(argument, threads, frame));
                self.call(*function, arguments, threads)
            }
        }
    }
}
