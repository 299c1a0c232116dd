//! Constant evaluation: an interpreter of the checked tree ([expr.const]).

mod builtins;
mod expressions;
mod forms;
mod memory;
pub mod number;
mod places;
mod statements;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::checked::program::{CheckedProgram, FunctionId, GlobalId, LocalId};
use super::checked::tree::{Body, Category, Expr};
use crate::preprocess::TokenRange;
use memory::{Memory, Place, Value};

const MOST_STEPS: u64 = 20_000_000;
const DEEPEST_CALLS: u32 = 512;
const DEEPEST_NESTING: u32 = 8192;
/// What creating or copying one element costs, which bounds memory as well as time.
const STEPS_PER_ELEMENT: u64 = 4;

/// What evaluation needs from the checker, which checks things only when they are asked for.
pub trait Definitions {
    fn program(&mut self) -> &mut CheckedProgram;

    /// The body of a function, if it has a valid one.
    fn body(&mut self, function: FunctionId) -> Option<Rc<Body>>;

    /// Fills in the variable's `value`, and says whether constant expressions may read it.
    fn is_readable(&mut self, global: GlobalId) -> bool;
}

/// Why an expression is not constant.
#[derive(Debug)]
pub struct NotConstant {
    pub at: TokenRange,
    pub reason: &'static str,
    /// It ran past a limit on steps, depth or memory.
    pub is_limit: bool,
}

/// The constant form of `expr`, which keeps its type, category and range. Only `constexpr`
/// functions are called, and the builtins that have a `fold` mark.
pub fn evaluate(definitions: &mut dyn Definitions, expr: &Expr) -> Result<Expr, NotConstant> {
    let mut evaluator = Evaluator {
        definitions,
        memory: Memory::default(),
        frame: Frame::default(),
        building: Vec::new(),
        steps: 0,
        calls: 0,
        nesting: 0,
        at: expr.at,
    };
    let value = evaluator.bound(expr)?;
    evaluator.at = expr.at;
    let form = match value {
        Value::Pointer(reference) if expr.category != Category::Prvalue => {
            evaluator.object_form(&reference.place)?
        }
        value => evaluator.form(&value, expr.ty)?,
    };
    Ok(Expr { ty: expr.ty, category: expr.category, ..form })
}

type Evaluated<T> = Result<T, NotConstant>;

struct Evaluator<'d> {
    definitions: &'d mut dyn Definitions,
    memory: Memory,
    frame: Frame,
    /// The aggregates that are being built, outermost first.
    building: Vec<Place>,
    steps: u64,
    calls: u32,
    nesting: u32,
    /// What is being evaluated.
    at: TokenRange,
}

/// One call. The expression that evaluation starts from has an empty one.
#[derive(Default)]
struct Frame {
    /// The object that each name stands for.
    places: FxHashMap<LocalId, Place>,
    object: Option<Place>,
    result: Option<Place>,
}

impl Evaluator<'_> {
    fn program(&mut self) -> &mut CheckedProgram {
        self.definitions.program()
    }

    fn fail<T>(&self, reason: &'static str) -> Evaluated<T> {
        Err(NotConstant { at: self.at, reason, is_limit: false })
    }

    fn checked<T>(&self, result: Result<T, &'static str>) -> Evaluated<T> {
        result.or_else(|reason| self.fail(reason))
    }

    fn limit(&self, is_exceeded: bool, reason: &'static str) -> Evaluated<()> {
        if is_exceeded { Err(NotConstant { at: self.at, reason, is_limit: true }) } else { Ok(()) }
    }

    fn spend(&mut self, steps: u64) -> Evaluated<()> {
        self.steps = self.steps.saturating_add(steps);
        self.limit(self.steps > MOST_STEPS, "it takes more than 20,000,000 steps")
    }

    /// Evaluates a piece of source, within the limits.
    fn step<T>(
        &mut self,
        at: TokenRange,
        work: impl FnOnce(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let outer = std::mem::replace(&mut self.at, at);
        self.spend(1)?;
        self.nesting += 1;
        self.limit(self.nesting > DEEPEST_NESTING, "its calls and expressions nest too deeply")?;
        let result = work(self)?;
        self.nesting -= 1;
        self.at = outer;
        Ok(result)
    }
}
