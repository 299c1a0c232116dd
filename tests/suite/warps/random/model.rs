//! Runs a program as CUDA defines it: each thread by itself, until it comes to something that it
//! must wait for. [`super::meetings`] says when it goes on.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::task::{Context, Poll, Waker};

use super::meetings::{Grid, Wait};
use super::tree::*;

/// Each thread's output and then each lock's total, unless the program deadlocks.
pub fn run(source: &Source, table: &[u32], arguments: [u32; 2]) -> Option<Vec<u32>> {
    let grid = &RefCell::new(Grid::new(source.counts));
    let start = |rank| async move {
        let mut thread = Thread { source, table, grid, rank, position: Vec::new() };
        thread.call(source.functions.len() - 1, arguments).await;
        grid.borrow_mut().waits[rank] = Wait::Ended;
    };
    let mut threads: Vec<_> = (0..BLOCKS * THREADS).map(|rank| Box::pin(start(rank))).collect();
    loop {
        threads.retain_mut(|it| {
            it.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending()
        });
        if threads.is_empty() {
            return Some(grid.borrow().results.clone());
        }
        if !grid.borrow_mut().settle() {
            return None;
        }
    }
}

struct Thread<'m> {
    source: &'m Source,
    table: &'m [u32],
    grid: &'m RefCell<Grid>,
    rank: usize,
    /// Its calls, statements, turns and operands, outermost first. It grows as the thread goes on.
    position: Vec<usize>,
}

type Variables = BTreeMap<usize, u32>;

enum Jump {
    Break,
    Continue,
    Goto(usize),
    Return(u32),
}

impl Thread<'_> {
    async fn wait(&self, wait: Wait) -> u32 {
        self.grid.borrow_mut().waits[self.rank] = wait;
        poll_fn(|_| match self.grid.borrow().waits[self.rank] {
            Wait::Over(result) => Poll::Ready(result),
            _ => Poll::Pending,
        })
        .await
    }

    async fn call(&mut self, function: usize, [a, b]: [u32; 2]) -> u32 {
        let mut variables =
            [a, b, 2, (self.rank % THREADS) as u32].into_iter().enumerate().collect();
        match self.block(usize::MAX, &self.source.functions[function], &mut variables).await {
            Err(Jump::Return(value)) => value,
            _ => 0,
        }
    }

    /// `part` is its place in the statement or expression that it belongs to, as for [`Self::value`].
    async fn block(
        &mut self,
        part: usize,
        block: &[Stmt],
        variables: &mut Variables,
    ) -> Result<(), Jump> {
        for (index, statement) in block.iter().enumerate() {
            self.position.extend([part, index]);
            let outcome = Box::pin(self.statement(statement, variables)).await;
            self.position.truncate(self.position.len() - 2);
            outcome?;
        }
        Ok(())
    }

    async fn statement(&mut self, statement: &Stmt, variables: &mut Variables) -> Result<(), Jump> {
        let add = |to: &mut u32, more: u32| *to = to.wrapping_add(more);
        match statement {
            Stmt::Assign(index, value) => {
                _ = variables.insert(*index, self.value(0, value, variables).await)
            }
            Stmt::Record(value) => {
                let more = self.value(0, value, variables).await.wrapping_add(1);
                add(&mut self.grid.borrow_mut().results[self.rank], more);
            }
            &Stmt::Meet(index, distance) => {
                let more = self.wait(Wait::Barrier { value: variables[&index], distance }).await;
                add(variables.get_mut(&index).unwrap(), more);
            }
            &Stmt::Message(index, distance) => {
                let wait = self.grid.borrow_mut().send(self.rank, variables[&index], distance);
                add(variables.get_mut(&index).unwrap(), self.wait(wait).await);
            }
            Stmt::Locked { lock, value, .. } => {
                let more = self.value(0, value, variables).await;
                add(&mut self.grid.borrow_mut().results[BLOCKS * THREADS + lock], more);
            }
            Stmt::Ladder { counter, first, body } => {
                for turn in 0..=first.ilog2() {
                    variables.insert(*counter, first >> turn);
                    self.block(turn as usize, body, variables).await?;
                }
            }
            Stmt::If(test, then, otherwise) => match self.value(0, test, variables).await {
                0 => self.block(2, otherwise, variables).await?,
                _ => self.block(1, then, variables).await?,
            },
            Stmt::Loop { form, counter, limit, body } => {
                for turn in 0.. {
                    let is_tested = turn > 0 || *form != LoopForm::DoWhile;
                    if is_tested && turn as u32 >= self.value(2 * turn, limit, variables).await {
                        break;
                    }
                    variables.insert(*counter, turn as u32 + u32::from(*form != LoopForm::For));
                    match self.block(2 * turn + 1, body, variables).await {
                        Err(Jump::Break) => break,
                        Err(Jump::Continue) => {}
                        other => other?,
                    }
                }
            }
            Stmt::Switch(value, cases) => {
                let first = (self.value(0, value, variables).await as usize).min(cases.len() - 1);
                for (index, case) in cases.iter().enumerate().skip(first) {
                    match self.block(1 + index, case, variables).await {
                        Err(Jump::Break) => break,
                        other => other?,
                    }
                }
            }
            Stmt::Labelled(body, label) => match self.block(0, body, variables).await {
                Err(Jump::Goto(target)) if target == *label => {}
                other => other?,
            },
            Stmt::Goto(label) => return Err(Jump::Goto(*label)),
            Stmt::Break => return Err(Jump::Break),
            Stmt::Continue => return Err(Jump::Continue),
            Stmt::Return(None) => return Err(Jump::Return(0)),
            Stmt::Return(Some(value)) => {
                return Err(Jump::Return(self.value(0, value, variables).await));
            }
        }
        Ok(())
    }

    async fn value(&mut self, part: usize, expr: &Expr, variables: &Variables) -> u32 {
        self.position.push(part);
        let value = Box::pin(self.operation(expr, variables)).await;
        self.position.pop();
        value
    }

    async fn operation(&mut self, expr: &Expr, variables: &Variables) -> u32 {
        match expr {
            Expr::Number(value) => *value,
            Expr::Variable(index) => variables[index],
            Expr::Thread => (self.rank % THREADS) as u32,
            Expr::Warp => (self.rank % THREADS / 32) as u32,
            Expr::Block => (self.rank / THREADS) as u32,
            Expr::Load(index) => {
                self.table[self.value(0, index, variables).await as usize % TABLE_LENGTH]
            }
            Expr::Remainder(value, by) => self.value(0, value, variables).await % by,
            Expr::Binary(op, left, right) => {
                let a = self.value(0, left, variables).await;
                if matches!((*op, a), ("&&", 0) | ("||", 1..)) {
                    return (a != 0).into();
                }
                let b = self.value(1, right, variables).await;
                match *op {
                    "+" => a.wrapping_add(b),
                    "*" => a.wrapping_mul(b),
                    "^" => a ^ b,
                    "&" => a & b,
                    "<" => (a < b).into(),
                    _ => (b != 0).into(),
                }
            }
            Expr::Choice(test, then, otherwise) => match self.value(0, test, variables).await {
                0 => self.value(2, otherwise, variables).await,
                _ => self.value(1, then, variables).await,
            },
            &Expr::Together(lanes, operation, ref value, ref step) => {
                let value = self.value(0, value, variables).await;
                let step = self.value(1, step, variables).await as usize % 32;
                let position = [&self.position[..], &[2]].concat();
                self.wait(Wait::Warp { lanes, operation, position, value, step }).await
            }
            Expr::Call(function, a, b) => {
                let arguments =
                    [self.value(0, a, variables).await, self.value(1, b, variables).await];
                self.call(*function, arguments).await
            }
        }
    }
}
