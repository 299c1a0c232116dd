//! Proves that flags pair threads at barriers and warp operations as CUDA does.
//!
//! In CUDA a thread waits at such an operation until each thread that it names has come to one of
//! the same kind and mask, anywhere, or has exited. Flags pair only the threads that come to one
//! place together. That is the same unless a thread that misses an operation comes to its like
//! later:
//!
//! ```text
//! if (odd) a = __shfl_sync(mask, x, 0);    // The even lanes miss this,
//! else b = __shfl_sync(mask, y, 1);        // and meet the odd ones here.
//! ```
//!
//! This is an abstract interpretation of one kernel, through all its calls. Those that leave the
//! running threads wait at a target further on ([`flow`]), and are told what they miss meanwhile
//! ([`collectives`]). They miss nothing if they left in whole runs of lanes that the mask stays
//! within ([`bits`]), or if the mask was made without them ([`values`]).

mod bits;
mod collectives;
mod expressions;
mod flow;
mod statements;
mod values;

use rustc_hash::FxHashSet;

use super::outline::Outline;
use crate::ir::{FunctionId, Module, Reason};
use crate::manifest::BlockShape;
use crate::source::Span;
use bits::Extent;
use flow::{State, Target};
use values::{Numbers, Variable};

/// Calls and loops multiply the work, so it needs a bound. A step is about one expression.
const MOST_STEPS: usize = 2_000_000;

#[derive(Clone, Copy)]
pub enum Doubt {
    At(Reason, Span),
    TooLarge,
}

/// What is taken for granted of a block's rows.
#[derive(Clone, Copy)]
enum Rows {
    Any,
    One,
    WholeWarps,
}

enum End {
    Reached,
    Unreachable,
}

/// The blocks for which flags are exact. As little is asked of them as the proof needs.
pub fn prove(module: &Module, outline: &Outline, root: FunctionId) -> Result<BlockShape, Doubt> {
    let attempt = |rows| attempt(module, outline, root, rows);
    match attempt(Rows::Any) {
        // Only a kernel can tell its host.
        Err(doubt @ Doubt::At(Reason::DivergentLanes, _))
            if module.functions[root].kernel.is_some() =>
        {
            // A kernel that asserts another shape is of no use in these.
            let holds = |rows| matches!(attempt(rows), Ok(End::Reached));
            match holds(Rows::WholeWarps) {
                true if holds(Rows::One) => Ok(BlockShape::OneRowOrWholeWarps),
                true => Ok(BlockShape::WholeWarps),
                false => Err(doubt),
            }
        }
        result => result.map(|_| BlockShape::Any),
    }
}

fn attempt(module: &Module, outline: &Outline, root: FunctionId, rows: Rows) -> Result<End, Doubt> {
    let function = &module.functions[root];
    let mut prover = Prover {
        module,
        outline,
        rows,
        numbers: Numbers::default(),
        escaped: FxHashSet::default(),
        function: root,
        user_call: function.origin.span,
        running: None,
        targets: Vec::new(),
        steps: 0,
        doubt: None,
    };
    let extent = if function.kernel.is_some() { Extent::BLOCK } else { Extent::LANE };
    loop {
        let escaped = prover.escaped.len();
        let arguments =
            function.parameters.iter().map(|_| prover.numbers.unknown(extent)).collect();
        prover.running = Some(State::default());
        prover.call(root, arguments, function.origin.span);
        match prover.doubt {
            Some(doubt) => return Err(doubt),
            None if prover.escaped.len() == escaped => {
                return Ok(if prover.running.is_some() { End::Reached } else { End::Unreachable });
            }
            None => {}
        }
    }
}

struct Prover<'o, 'm> {
    module: &'m Module,
    outline: &'o Outline,
    rows: Rows,
    numbers: Numbers,
    /// The variables whose addresses have gone where they are not followed.
    escaped: FxHashSet<Variable>,
    function: FunctionId,
    /// The innermost call that is written in the user's code.
    user_call: Span,
    /// None where no thread can be.
    running: Option<State>,
    /// Innermost last.
    targets: Vec<Target<'m>>,
    steps: usize,
    doubt: Option<Doubt>,
}

impl Prover<'_, '_> {
    /// Whether to go on.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps += steps;
        if self.steps > MOST_STEPS {
            self.doubt.get_or_insert(Doubt::TooLarge);
        }
        self.doubt.is_none()
    }

    /// The place to show for something in the function at hand.
    fn place(&self, span: Span) -> Span {
        if self.module.functions[self.function].origin.is_library { self.user_call } else { span }
    }
}
