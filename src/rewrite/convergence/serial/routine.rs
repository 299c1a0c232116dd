//! Rewrites statements as a function that does them for all lanes of a warp.
//!
//! Each variable becomes an array with an element for each lane, and each statement a loop over the
//! lanes. A shuffle becomes a copy of what the lanes offer, and then a look into that copy. Loops and
//! branches that depend on constants alone stay as they are, around those loops.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::scratch::WARP_SIZE;
use super::arithmetic::{Arithmetic, has_variable_index, is_empty, shuffle_kind};
use super::helpers::Helpers;
use crate::ir::build::{address_of, decay, declare, local, variable, zero};
use crate::ir::{
    BinaryOp, Block, Expr, ExprKind, Function, LocalId, Loop, LoopForm, Module, Space, Stmt,
    StmtKind, Type, Unroll, Variable, build,
};
use crate::marks::Shuffle;
use crate::source::Span;

/// How many turns a loop is taken to have, as a ladder of shuffles does.
const TURNS: usize = 5;
/// Unrolled, small routines become vector code. Large ones would only take long to compile.
const UNROLLED_SIZE: usize = 400;

pub struct Routine<'a> {
    module: &'a Module,
    arithmetic: &'a Arithmetic,
    helpers: &'a Helpers,
    source: &'a Function,
    /// The source's `const` variables whose values are made of constants.
    constants: &'a FxHashMap<LocalId, Expr>,
    pub function: Function,
    lane: LocalId,
    /// Which lanes take part.
    pub active: LocalId,
    /// What the arrays stand for: variables of the source, and values such as `threadIdx.x`.
    pub arrays: Vec<(Expr, LocalId)>,
    array_of: FxHashMap<LocalId, LocalId>,
    /// The variables that all lanes share, such as the counters of loops.
    counters: FxHashMap<LocalId, LocalId>,
    pub declared: FxHashSet<LocalId>,
    pub written: FxHashSet<LocalId>,
    /// About how many words the shuffles exchange.
    pub exchanges: usize,
    size: usize,
    turns: usize,
    statement: InStatement,
}

/// What has been met so far in the statement at hand.
#[derive(Default)]
struct InStatement {
    /// The statements that copy what its shuffles are offered.
    offers: Vec<Stmt>,
    written: FxHashSet<LocalId>,
    addressed: Vec<LocalId>,
    /// Only some lanes may come here, so that there can be no shuffle.
    is_conditional: bool,
    has_variable_index: bool,
}

impl<'a> Routine<'a> {
    pub fn new(
        module: &'a Module,
        arithmetic: &'a Arithmetic,
        helpers: &'a Helpers,
        source: &'a Function,
        constants: &'a FxHashMap<LocalId, Expr>,
    ) -> Self {
        let mut function = Function::default();
        Self {
            module,
            arithmetic,
            helpers,
            source,
            constants,
            lane: function.locals.alloc(variable("lane", Type::INT)),
            active: function.locals.alloc(lanes_of(&variable("active", Type::UINT))),
            function,
            arrays: Vec::new(),
            array_of: FxHashMap::default(),
            counters: FxHashMap::default(),
            declared: FxHashSet::default(),
            written: FxHashSet::default(),
            exchanges: 0,
            size: 0,
            turns: 1,
            statement: InStatement::default(),
        }
    }

    /// The statements for all lanes, unless one work-item cannot do them for the others.
    pub fn build(&mut self, statements: &[Stmt]) -> Option<Block> {
        let mut block = self.block(statements)?;
        if self.size > UNROLLED_SIZE {
            block.walk_statements_mut(&mut |statement| {
                if let StmtKind::Loop(repeat) = &mut statement.kind {
                    repeat.unroll = None;
                }
            });
        }
        Some(block)
    }

    fn block(&mut self, statements: &[Stmt]) -> Option<Block> {
        let mut built = Vec::new();
        for statement in statements {
            self.statement(statement, &mut built)?;
        }
        Some(built.into())
    }

    fn statement(&mut self, statement: &Stmt, built: &mut Vec<Stmt>) -> Option<()> {
        let kind = match &statement.kind {
            StmtKind::Empty => return Some(()),
            StmtKind::Block(block) => StmtKind::Block(self.block(&block.statements)?),
            StmtKind::Loop(repeat) => StmtKind::Loop(self.repeat(repeat)?.into()),
            StmtKind::If { condition, then, otherwise } if self.is_shared(condition) => {
                let otherwise = match otherwise {
                    Some(block) => Some(self.block(&block.statements)?),
                    None => None,
                };
                let (condition, then) = (self.shared(condition)?, self.block(&then.statements)?);
                StmtKind::If { condition, then, otherwise }
            }
            _ => {
                let mut body = self.for_one_lane(statement)?;
                let InStatement { offers, has_variable_index, .. } = mem::take(&mut self.statement);
                if has_variable_index {
                    // What an idle lane holds may lead to an index that no thread comes to.
                    let (condition, then) = (self.is_active(), body.into());
                    body =
                        vec![build::statement(StmtKind::If { condition, then, otherwise: None })];
                }
                built.extend(offers);
                built.extend((!body.is_empty()).then(|| self.for_lanes(body)));
                return Some(());
            }
        };
        built.push(build::statement(kind));
        Some(())
    }

    fn repeat(&mut self, repeat: &Loop) -> Option<Loop> {
        let StmtKind::Declare(variables) = &repeat.init.as_ref()?.kind else { return None };
        let [(counter, Some(first))] = &variables[..] else { return None };
        let first = self.shared(first)?;
        let copy = self.function.locals.alloc(self.source.locals[*counter].clone());
        self.counters.insert(*counter, copy);
        let condition = self.shared(repeat.condition.as_ref()?)?;

        let mut step = repeat.step.clone()?;
        let (target, is_ladder) = match &mut step.kind {
            ExprKind::Step { target, .. } => (target, false),
            ExprKind::Assign(op, target, value) => {
                **value = self.shared(value)?;
                (target, op.is_some_and(|op| !matches!(op, BinaryOp::Add | BinaryOp::Subtract)))
            }
            _ => return None,
        };
        (target.underlying_local()? == *counter).then_some(())?;
        **target = self.shared(target)?;

        let outer = self.turns;
        self.turns = outer.saturating_mul(TURNS);
        let body = self.block(&repeat.body.statements)?;
        self.turns = outer;
        Some(Loop {
            may_wait: false,
            form: LoopForm::For,
            init: Some(declare(copy, Some(first))),
            condition: Some(condition),
            step: Some(step),
            body,
            unroll: is_ladder.then(Unroll::default),
        })
    }

    /// Whether it is made of constants and counters, and so is the same in every lane.
    pub fn is_shared(&self, expr: &Expr) -> bool {
        let mut is_shared = expr.ty.as_scalar().is_some();
        expr.walk(&mut |part| {
            is_shared &= match &part.kind {
                ExprKind::Local(id) => {
                    self.counters.contains_key(id) || self.constants.contains_key(id)
                }
                ExprKind::Assign(..) | ExprKind::Step { .. } => false,
                _ => {
                    let traits = self.arithmetic.operation(self.module, part);
                    part.ty.as_pointer().is_none() && traits.is_some_and(|it| !it.reads_index)
                }
            };
        });
        is_shared
    }

    /// The routine's form of an expression that is the same in every lane.
    pub fn shared(&self, expr: &Expr) -> Option<Expr> {
        let mut copy = self.is_shared(expr).then(|| expr.clone())?;
        copy.walk_mut(&mut |part| {
            if let ExprKind::Local(id) = part.kind {
                *part = match self.counters.get(&id) {
                    Some(&counter) => local(&self.function, counter),
                    None => self.constants[&id].clone(),
                };
            }
        });
        Some(copy)
    }

    fn for_one_lane(&mut self, statement: &Stmt) -> Option<Vec<Stmt>> {
        match &statement.kind {
            StmtKind::Empty => Some(Vec::new()),
            StmtKind::Expr(expr) => Some(vec![self.full_expression(expr)?.into_statement()]),
            StmtKind::Declare(variables) => {
                let mut assignments = Vec::new();
                for (id, value) in variables {
                    self.declared.insert(*id);
                    let Some(value) = value else { continue };
                    (!matches!(value.ty, Type::Array(..) | Type::Pointer(_))).then_some(())?;
                    if !self.constants.contains_key(id) {
                        let assignment = local(self.source, *id).assign(value.clone());
                        assignments.push(self.full_expression(&assignment)?.into_statement());
                    }
                }
                Some(assignments)
            }
            StmtKind::Block(block) => Some(self.block_for_one_lane(block)?.statements),
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.full_expression(condition)?;
                self.statement.is_conditional = true;
                let then = self.block_for_one_lane(then)?;
                let otherwise = match otherwise {
                    Some(block) => Some(self.block_for_one_lane(block)?),
                    None => None,
                };
                Some(vec![build::statement(StmtKind::If { condition, then, otherwise })])
            }
            _ => None,
        }
    }

    fn block_for_one_lane(&mut self, block: &Block) -> Option<Block> {
        let parts = block.statements.iter().map(|it| self.for_one_lane(it));
        let statements = parts.collect::<Option<Vec<_>>>()?.concat();
        Some(Block { statements, is_bare: block.is_bare })
    }

    fn full_expression(&mut self, expr: &Expr) -> Option<Expr> {
        let mut expr = self.arithmetic.unwrapped(self.module, expr)?;
        self.rewrite(&mut expr)?;
        Some(expr)
    }

    /// Makes an expression that of the lane at hand.
    fn rewrite(&mut self, expr: &mut Expr) -> Option<()> {
        if let Some(kind) = shuffle_kind(self.module, expr) {
            return self.shuffle(kind, expr);
        }
        if self.is_index(expr) {
            // Each lane works it out for itself, and sends it along.
            let array = self.array(expr.clone(), &variable("index", expr.ty.clone()));
            *expr = self.element(array);
            return Some(());
        }
        let traits = self.arithmetic.operation(self.module, expr).filter(|it| !it.reads_index)?;
        self.size = self.size.saturating_add(traits.size.saturating_mul(self.turns));
        let mut target = None;
        match &expr.kind {
            ExprKind::Local(id) => {
                *expr = self.shared(expr).or_else(|| self.variable(*id))?;
                return Some(());
            }
            ExprKind::Assign(_, place, _) | ExprKind::Step { target: place, .. } => {
                place.ty.as_pointer().is_none().then_some(())?;
                target = place.underlying_local();
            }
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => {
                (!self.is_shared(place)).then_some(())?;
                self.statement.addressed.extend(place.underlying_local());
            }
            ExprKind::Index(_, index) if has_variable_index(self.module, expr) => {
                self.is_shared(index).then_some(())?;
                self.statement.has_variable_index = true;
            }
            _ => {}
        }

        let has_arms = matches!(
            expr.kind,
            ExprKind::Conditional(..) | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..)
        );
        let (was_conditional, mut outcome) = (self.statement.is_conditional, Some(()));
        expr.each_operand_mut(&mut |operand| {
            outcome = outcome.and_then(|()| self.rewrite(operand));
            self.statement.is_conditional |= has_arms;
        });
        self.statement.is_conditional = was_conditional;

        let addressed = self.statement.addressed.iter().filter(|_| traits.writes_through_pointers);
        for &id in addressed.chain(&target) {
            self.array_of.contains_key(&id).then_some(())?;
            self.statement.written.insert(id);
            self.written.insert(id);
        }
        outcome
    }

    fn shuffle(&mut self, kind: Shuffle, expr: &mut Expr) -> Option<()> {
        let (ExprKind::Builtin(_, arguments) | ExprKind::Call(_, arguments)) = &mut expr.kind
        else {
            return None;
        };
        let [mask, value, step, width] = &mut arguments[..] else { return None };
        // The offers are copied before the statement, so it must not have changed them by now.
        let mut is_ready = !self.statement.is_conditional;
        value.walk(&mut |part| {
            is_ready &=
                part.underlying_local().is_none_or(|id| !self.statement.written.contains(&id));
        });
        let has_no_effect = |operand| self.arithmetic.has_no_effect(self.module, operand);
        (is_ready && has_no_effect(mask) && has_no_effect(value)).then_some(())?;
        (!self.arithmetic.holds_shuffle(self.module, mask)).then_some(())?;
        holds_no_pointer(self.module, &value.ty).then_some(())?;
        for operand in [&mut *value, step, width] {
            self.rewrite(operand)?;
        }
        let words = self.module.size_and_alignment(&value.ty).0.div_ceil(4) as usize;
        self.exchanges = self.exchanges.saturating_add(words.saturating_mul(self.turns));

        let ty = value.ty.clone();
        let offers = self.function.locals.alloc(lanes_of(&variable("offers", ty.clone())));
        let offer = ExprKind::Conditional(
            self.is_active().into(),
            value.take().into(),
            zero(ty.clone()).into(),
        );
        let copy = self.element(offers).assign(Expr::new(offer, ty, Span::default()));
        let copies = self.for_lanes(vec![copy.into_statement()]);
        self.statement.offers.extend([declare(offers, None), copies]);

        let operands = vec![local(&self.function, self.lane), step.take(), width.take()];
        *expr = self.element_at(
            offers,
            build::call_builtin(self.helpers.source(kind), operands, Type::INT),
        );
        Some(())
    }

    /// Whether it is made of built-in indices and constants, as `threadIdx.x % 32` is.
    fn is_index(&self, expr: &Expr) -> bool {
        let (mut reads_index, mut is_other) = (false, expr.ty.as_scalar().is_none());
        expr.walk(&mut |part| match self.arithmetic.operation(self.module, part) {
            Some(traits) if !matches!(part.kind, ExprKind::Local(_)) => {
                reads_index |= traits.reads_index;
            }
            _ => is_other = true,
        });
        reads_index && !is_other
    }

    /// The lane's own copy of a variable. A pointer to a functor with no state needs none.
    fn variable(&mut self, id: LocalId) -> Option<Expr> {
        let mut original = self.source.locals[id].clone();
        let pointer = original.ty.clone();
        if let Some(pointer) = pointer.as_pointer() {
            is_empty(self.module, &pointer.pointee).then_some(())?;
            original = variable(original.name, pointer.pointee.clone());
        }
        (!original.is_volatile && holds_no_pointer(self.module, &original.ty)).then_some(())?;
        if !self.array_of.contains_key(&id) {
            let array = self.array(local(self.source, id), &original);
            self.array_of.insert(id, array);
        }
        let element = self.element(self.array_of[&id]);
        Some(if pointer == element.ty { element } else { address_of(element, pointer) })
    }

    fn array(&mut self, value: Expr, like: &Variable) -> LocalId {
        let array = self.function.locals.alloc(lanes_of(like));
        self.arrays.push((value, array));
        array
    }

    fn element(&self, array: LocalId) -> Expr {
        self.element_at(array, local(&self.function, self.lane))
    }

    fn element_at(&self, array: LocalId, index: Expr) -> Expr {
        let first = decay(local(&self.function, array), Space::Private);
        let ty = first.ty.as_pointer().map(|it| it.pointee.clone()).unwrap_or_default();
        Expr::new(ExprKind::Index(first.into(), index.into()), ty, Span::default())
    }

    fn is_active(&self) -> Expr {
        self.element(self.active).cast(Type::BOOL)
    }

    fn for_lanes(&self, statements: Vec<Stmt>) -> Stmt {
        let lane = local(&self.function, self.lane);
        let step =
            ExprKind::Step { target: lane.clone().into(), is_increment: true, is_prefix: false };
        let is_bare = matches!(&statements[..], [Stmt { kind: StmtKind::Expr(_), .. }]);
        build::statement(StmtKind::Loop(Box::new(Loop {
            form: LoopForm::For,
            init: Some(declare(self.lane, Some(build::int(0)))),
            condition: Some(lane.binary(BinaryOp::Less, build::int(WARP_SIZE))),
            step: Some(Expr::new(step, Type::INT, Span::default())),
            body: Block { statements, is_bare },
            unroll: Some(Unroll::default()),
            may_wait: false,
        })))
    }
}

fn lanes_of(one: &Variable) -> Variable {
    let ty = Type::Array(one.ty.clone().into(), WARP_SIZE.into());
    Variable { alias: one.alias, ..variable(one.name.clone(), ty) }
}

fn holds_no_pointer(module: &Module, ty: &Type) -> bool {
    match ty.without_arrays() {
        Type::Struct(id) => {
            module.structs[*id].fields.iter().all(|it| holds_no_pointer(module, &it.variable.ty))
        }
        other => other.as_scalar().is_some(),
    }
}
