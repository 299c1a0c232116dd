//! Follows which variables are surely set, through one function in the order in which it runs.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::fills::filled_arrays;
use crate::ir::{
    BinaryOp, Block, Expr, ExprKind, Function, FunctionId, LocalId, LoopForm, Module, Stmt,
    StmtKind, Type,
};

/// The pointer parameters, by index, whose object is set in full and not read before, as a
/// constructor's is.
pub type Setters = FxHashSet<(FunctionId, usize)>;

/// A field of a struct, or all of any other object. The variable is the object, or a parameter that
/// points to it.
type Part = (LocalId, usize);

/// The variables without initialisers that may be read early. Taking an address counts as reading,
/// unless it goes to one of the `setters`, which this function's own then join.
pub fn read_early(module: &Module, id: FunctionId, setters: &mut Setters) -> FxHashSet<LocalId> {
    let function = &module.functions[id];
    let mut flow = Flow {
        module,
        function,
        setters,
        unset: FxHashSet::default(),
        set: Vec::new(),
        depth: 0,
        read_early: FxHashSet::default(),
    };
    for &parameter in function.parameters.iter().filter(|_| function.kernel.is_none()) {
        flow.declare(parameter);
    }
    flow.block(&function.body);
    flow.leave();
    let mut read_early = flow.read_early;
    for (index, parameter) in function.parameters.iter().enumerate() {
        let is_pointer = function.locals[*parameter].ty.as_pointer().is_some();
        if !read_early.remove(parameter) && is_pointer {
            setters.insert((id, index));
        }
    }
    read_early
}

struct Flow<'m> {
    module: &'m Module,
    function: &'m Function,
    setters: &'m Setters,
    unset: FxHashSet<Part>,
    /// Those that have left `unset`, in order, each with the `depth` at which it did.
    set: Vec<(usize, Part)>,
    /// How many branches that may not run are open.
    depth: usize,
    read_early: FxHashSet<LocalId>,
}

impl Flow<'_> {
    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Declare(variables) => {
                for (local, value) in variables {
                    match value {
                        Some(value) => self.expression(value),
                        None => self.declare(*local),
                    }
                }
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                self.expression(condition);
                let by_then = FxHashSet::from_iter(self.conditionally(|flow| flow.block(then)));
                let by_otherwise =
                    self.conditionally(|flow| otherwise.iter().for_each(|it| flow.block(it)));
                by_otherwise
                    .iter()
                    .filter(|it| by_then.contains(it))
                    .for_each(|&it| self.assign(it));
            }
            StmtKind::Switch { value, body } => {
                self.expression(value);
                for case in body.statements.split(|it| matches!(it.kind, StmtKind::Case(_))) {
                    self.conditionally(|flow| case.iter().for_each(|it| flow.statement(it)));
                }
            }
            StmtKind::Loop(repeat) => {
                repeat.init.iter().for_each(|init| self.statement(init));
                let (before, after) = match repeat.form {
                    LoopForm::DoWhile => (&None, &repeat.condition),
                    LoopForm::For | LoopForm::While => (&repeat.condition, &repeat.step),
                };
                before.iter().for_each(|condition| self.expression(condition));
                self.conditionally(|flow| flow.block(&repeat.body));
                self.conditionally(|flow| after.iter().for_each(|it| flow.expression(it)));
                filled_arrays(self.module, repeat).into_iter().for_each(|array| self.store(array));
            }
            // A jump may have passed any assignment.
            StmtKind::Label(_) => self.unset.extend(self.set.drain(..).map(|(_, part)| part)),
            StmtKind::Return(value) => {
                value.iter().for_each(|value| self.expression(value));
                self.leave();
            }
            _ => statement.each_expression(&mut |expr| self.expression(expr)),
        }
    }

    fn expression(&mut self, expr: &Expr) {
        if let Some((local, parts)) = self.parts(expr) {
            return self.read(local, parts);
        }
        match &expr.kind {
            // The pointer goes where we do not follow it.
            ExprKind::Local(parameter) => self.read(*parameter, self.all_parts(*parameter)),
            ExprKind::Assign(None, target, value) => {
                self.expression(value);
                self.locate(target);
                self.store(target);
            }
            ExprKind::Call(callee, arguments) => {
                let mut set = Vec::new();
                for (index, argument) in arguments.iter().enumerate() {
                    match self.pointee_parts(argument) {
                        Some(parts) if self.setters.contains(&(*callee, index)) => set.push(parts),
                        _ => self.expression(argument),
                    }
                }
                for (local, parts) in set {
                    parts.for_each(|part| self.assign((local, part)));
                }
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                self.expression(left);
                self.conditionally(|flow| flow.expression(right));
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.expression(condition);
                self.conditionally(|flow| flow.expression(then));
                self.conditionally(|flow| flow.expression(otherwise));
            }
            _ => expr.each_operand(&mut |operand| self.expression(operand)),
        }
    }

    /// Follows what is read to find a place.
    fn locate(&mut self, place: &Expr) {
        match &place.kind {
            _ if self.parts(place).is_some() => {}
            ExprKind::Member(whole, _) => self.locate(whole),
            ExprKind::Index(pointer, index) => {
                match &pointer.kind {
                    ExprKind::Decay(array) => self.locate(array),
                    _ => self.expression(pointer),
                }
                self.expression(index);
            }
            _ => self.expression(place),
        }
    }

    /// The parts that a place consists of, if it is followed.
    fn parts(&self, place: &Expr) -> Option<(LocalId, Range<usize>)> {
        match &place.kind {
            ExprKind::Local(id) if !self.is_parameter(*id) => Some((*id, self.all_parts(*id))),
            ExprKind::Dereference(pointer) => self.pointee_parts(pointer),
            ExprKind::Member(whole, index) if !matches!(whole.kind, ExprKind::Member(..)) => {
                let (local, parts) = self.parts(whole)?;
                let is_split = parts == self.all_parts(local)
                    && whole.ty == *self.object_type(local)
                    && !self.module.structs[whole.ty.as_struct()?].is_union;
                is_split.then_some((local, *index..index + 1))
            }
            _ => None,
        }
    }

    fn pointee_parts(&self, pointer: &Expr) -> Option<(LocalId, Range<usize>)> {
        match &pointer.kind {
            ExprKind::Local(id) if self.is_parameter(*id) => Some((*id, self.all_parts(*id))),
            ExprKind::AddressOf(place) => self.parts(place),
            _ => None,
        }
    }

    fn is_parameter(&self, id: LocalId) -> bool {
        self.function.parameters.contains(&id)
    }

    fn object_type(&self, id: LocalId) -> &Type {
        let ty = &self.function.locals[id].ty;
        ty.as_pointer().filter(|_| self.is_parameter(id)).map_or(ty, |pointer| &pointer.pointee)
    }

    fn all_parts(&self, id: LocalId) -> Range<usize> {
        let record = self.object_type(id).as_struct().map(|id| &self.module.structs[id]);
        0..record.filter(|record| !record.is_union).map_or(1, |record| record.fields.len())
    }

    fn declare(&mut self, local: LocalId) {
        self.unset.extend(self.all_parts(local).map(|part| (local, part)));
    }

    fn read(&mut self, local: LocalId, mut parts: Range<usize>) {
        if parts.any(|part| self.unset.contains(&(local, part))) {
            self.read_early.insert(local);
        }
    }

    fn store(&mut self, place: &Expr) {
        if let Some((local, parts)) = self.parts(place) {
            parts.for_each(|part| self.assign((local, part)));
        }
    }

    fn assign(&mut self, part: Part) {
        if self.unset.remove(&part) {
            self.set.push((self.depth, part));
        }
    }

    /// The caller may read all that it has passed.
    fn leave(&mut self) {
        self.function.parameters.iter().for_each(|&id| self.read(id, self.all_parts(id)));
    }

    /// Follows code that may not run, and returns the parts that it would have set.
    fn conditionally(&mut self, follow: impl FnOnce(&mut Self)) -> Vec<Part> {
        self.depth += 1;
        follow(self);
        self.depth -= 1;
        let first_inner = self.set.partition_point(|&(depth, _)| depth <= self.depth);
        let inner: Vec<_> = self.set.drain(first_inner..).map(|(_, part)| part).collect();
        self.unset.extend(&inner);
        inner
    }
}
