//! Statements and the declarations of automatic variables.

mod lifetimes;
mod loops;
mod tidy;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Lowerer;
use super::expressions::order::Footprint;
use super::functions::{ReturnConvention, Usage};
use super::walk::{Node, contains, is_glvalue, same_object};
use crate::ir::{self, build};
use crate::sema::checked::program::{LocalId, Storage};
use crate::sema::checked::tree::{Asm, Expr, ExprKind, Stmt, StmtKind};
use crate::sema::checked::types::Type;
pub use lifetimes::ScopeKind;
pub use tidy::drop_unused_tags;

/// What jumps and declarations depend on.
#[derive(Default)]
pub struct FrameState<'p> {
    usage: Rc<Usage>,
    scopes: Vec<lifetimes::Scope<'p>>,
    /// Inside an operand that may be skipped: the declarations that must come before the test.
    hoisted: Option<Vec<ir::Stmt>>,
    /// The token at which each label stands.
    labels: FxHashMap<&'p str, u32>,
}

impl<'p> FrameState<'p> {
    pub(super) fn new(body: &'p Stmt, usage: Rc<Usage>) -> Self {
        let mut labels = FxHashMap::default();
        Node::Stmt(body).walk(&mut |node| {
            if let Node::Stmt(statement) = node
                && let StmtKind::Label(name) = &statement.kind
            {
                labels.insert(name.as_str(), statement.at.start);
            }
        });
        Self { usage, labels, ..Self::default() }
    }
}

impl<'p> Lowerer<'p> {
    /// The body of a function, branch or loop.
    pub(super) fn block(&mut self, body: &'p Stmt) -> ir::Block {
        let statements = self.scoped(body.at.end, |this| this.contents(body));
        ir::Block { statements, is_bare: self.token_text(body.at.start) != "{" }
    }

    /// Lowers a block's statements in the current scope.
    pub(super) fn contents(&mut self, body: &'p Stmt) {
        let StmtKind::Block(statements) = &body.kind else { return self.statement(body) };
        statements.iter().for_each(|statement| self.statement(statement));
        self.closing_comments(body.at);
    }

    /// Emits statements in braces, if they declare anything.
    fn emit_block(&mut self, statements: Vec<ir::Stmt>) {
        use ir::StmtKind::{Declare, DeclareGlobal};
        if statements
            .iter()
            .any(|statement| matches!(statement.kind, Declare(_) | DeclareGlobal(_)))
        {
            self.emit(ir::StmtKind::Block(statements.into()));
        } else {
            self.emit_all(statements);
        }
    }

    pub(super) fn statement(&mut self, statement: &'p Stmt) {
        let span = self.span(statement.at);
        let outer = std::mem::replace(&mut self.frame.span, span);
        let comments = self.statement_comments(statement);
        let first = self.frame.statements.len();
        self.uncommented(statement);
        self.attach(comments, first);
        self.frame.span = outer;
    }

    fn uncommented(&mut self, statement: &'p Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) => self.full_effect(expr),
            StmtKind::Declare(variables) => self.declaration(variables),
            StmtKind::DeclareGlobal(globals) => {
                let mut lowered = Vec::new();
                for &global in globals {
                    if self.program.globals[global].storage != Storage::Literal {
                        lowered.push(self.global(global));
                    }
                }
                if !lowered.is_empty() {
                    self.emit(ir::StmtKind::DeclareGlobal(lowered));
                }
            }
            StmtKind::Block(_) => {
                let block = self.block(statement);
                self.emit_block(block.statements);
            }
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.full_value(condition);
                let then = self.block(then);
                let otherwise = otherwise.as_deref().map(|otherwise| self.else_block(otherwise));
                let otherwise = otherwise.filter(|block| !block.statements.is_empty());
                match tidy::taken_side(condition, then, otherwise) {
                    Ok(side) => self.emit_block(side),
                    Err(branch) => self.emit(*branch),
                }
            }
            StmtKind::Switch { value, body } => {
                let value = self.full_value(value);
                let body = self.in_scope(ScopeKind::Switch, |this| this.block(body));
                self.emit_switch(value, body);
            }
            StmtKind::Case(label) => {
                let label = label.as_ref().map(|(written, value)| {
                    let known = ir::Expr::integer(*value, self.ty(written.ty));
                    (self.as_written(written).unwrap_or(known), *value)
                });
                self.emit(ir::StmtKind::Case(label));
            }
            StmtKind::Loop(repeat) => self.repeat(repeat, statement.at.end),
            StmtKind::Label(name) => self.emit(ir::StmtKind::Label(name.clone())),
            StmtKind::Goto(name) => {
                self.leave_for(self.frame.control.labels.get(name.as_str()).copied().unwrap_or(0));
                self.emit(ir::StmtKind::Goto(name.clone()));
            }
            StmtKind::Break => self.leave_loop_or_switch(),
            StmtKind::Continue => self.continue_loop(),
            StmtKind::Return(value) => {
                self.full_expression(|this| this.leave_function(value.as_ref()))
            }
            StmtKind::Asm(asm) => self.full_expression(|this| this.asm(asm)),
        }
    }

    fn emit_switch(&mut self, value: ir::Expr, mut body: ir::Block) {
        for statement in &mut body.statements {
            if let ir::StmtKind::Case(Some((label, number))) = &mut statement.kind {
                *label = match label.kind {
                    ir::ExprKind::Integer(_, notation) => {
                        let kind = ir::ExprKind::Integer(*number, notation);
                        ir::Expr::new(kind, value.ty.clone(), label.span)
                    }
                    _ => label.take().cast(value.ty.clone()),
                };
            }
        }
        self.emit(ir::StmtKind::Switch { value, body });
    }

    pub(super) fn leave_function(&mut self, value: Option<&'p Expr>) {
        let value = match (self.frame.result.clone(), value) {
            (ReturnConvention::Object, _) => self.frame.object.clone(),
            (ReturnConvention::Indirect { place, named: None }, Some(value)) => {
                self.initialise(place, value);
                None
            }
            (ReturnConvention::Indirect { .. }, _) | (ReturnConvention::Direct, None) => None,
            (ReturnConvention::Direct, Some(value)) if value.ty.is(Type::VOID) => {
                self.effect(value);
                None
            }
            (ReturnConvention::Direct, Some(value)) => {
                let value = self.bound(value);
                Some(if self.has_cleanups(0) {
                    self.save_as("result", value)
                } else {
                    self.unsaved(value).unwrap_or_else(|value| value)
                })
            }
        };
        self.leave_scopes(0);
        self.emit(ir::StmtKind::Return(value));
    }

    /// Variables that were declared together stay so, unless statements come between them.
    fn declaration(&mut self, variables: &'p [(LocalId, Option<Expr>)]) {
        let first = self.frame.statements.len();
        for (id, value) in variables {
            let (mut statements, ()) = self.capture(|this| this.automatic(*id, value.as_ref()));
            if let [ir::Stmt { kind: ir::StmtKind::Declare(next), .. }] = &mut statements[..]
                && let [.., last] = &mut self.frame.statements[first..]
                && let ir::StmtKind::Declare(earlier) = &mut last.kind
            {
                earlier.append(next);
            } else {
                self.emit_all(statements);
            }
        }
    }

    fn automatic(&mut self, id: LocalId, value: Option<&'p Expr>) {
        let local = &self.program.locals[id];
        if let ReturnConvention::Indirect { place, named: Some(named) } = self.frame.result.clone()
            && named == id
        {
            self.frame.places.insert(id, place.clone());
            return value.into_iter().for_each(|value| {
                self.full_expression(|this| this.initialise(place.clone(), value))
            });
        }
        let is_computed =
            |kind: &ExprKind| matches!(kind, ExprKind::Call { .. } | ExprKind::Construct { .. });
        let mut value = match (value, &local.value) {
            (Some(written), Some(known)) if contains(written, is_computed) => Some(known),
            _ => value,
        };
        // A reference to a temporary is that temporary under another name.
        let mut ty = local.ty;
        if let Some(ExprKind::Materialize { value: object, .. }) =
            value.map(|value| &same_object(value).kind)
        {
            (ty, value) = (object.ty, Some(&**object));
        }
        if let Some(object) = value.filter(|value| self.is_alias(id, value)) {
            let place = self.place(object);
            self.frame.places.insert(id, place);
            return;
        }
        let variable = self.named_variable(id, ty, value.is_some());
        match value {
            None => self.emit(ir::StmtKind::Declare(vec![(variable, None)])),
            Some(value) => self.full_expression(|this| this.define_named(id, variable, value)),
        }
        self.destroy_with_block(self.local(variable), ty, local.at.start);
    }

    /// The hidden reference of a range-for or structured binding needs no pointer if its object is
    /// a variable or a field of one.
    fn is_alias(&self, id: LocalId, value: &Expr) -> bool {
        let local = &self.program.locals[id];
        let mut object = same_object(value);
        while let ExprKind::Field(whole, index) = &object.kind
            && self.class(whole.ty).is_some_and(|class| !self.is_reference(class.fields[*index].ty))
        {
            object = same_object(whole);
        }
        matches!(object.kind, ExprKind::Local(other) if self.frame.places.contains_key(&other))
            && !(local.at.start..local.at.end).any(|index| self.token_text(index) == local.name)
    }

    fn define_named(&mut self, id: LocalId, variable: ir::LocalId, value: &'p Expr) {
        if contains(value, |kind| matches!(kind, ExprKind::Local(used) if *used == id)) {
            self.define_in_place(variable, value);
        } else if is_glvalue(value) {
            let address = self.address(value);
            self.declare_with(variable, address);
        } else {
            self.define(variable, value);
        }
    }

    /// Makes the variable for a parameter or local, which holds a `ty`.
    pub(super) fn named_variable(
        &mut self,
        id: LocalId,
        ty: Type,
        is_initialised: bool,
    ) -> ir::LocalId {
        let local = &self.program.locals[id];
        let name = local.name.trim_start_matches("__");
        let name = if name.is_empty() { "unnamed" } else { name };
        let mut variable = self.declared(name, ty, &local.spelling, local.at);
        // Destructors and `mutable` fields write to constant objects.
        let is_class = self.class(self.program.types.innermost(ty)).is_some();
        variable.is_const = ty.is_const && is_initialised && !is_class;
        let variable = self.frame.locals.alloc(variable);
        let mut place = self.local(variable);
        if self.is_reference(ty) {
            self.fix(&place);
            place = build::folded_dereference(place);
        } else if !self.frame.control.usage.aliased.contains(&id)
            && !self.is_reference(local.ty)
            && !self.is_immovable(ty)
        {
            self.note_unaliased(variable);
        }
        self.frame.places.insert(id, place);
        variable
    }

    fn asm(&mut self, asm: &'p Asm) {
        let mut outputs = Vec::new();
        for (constraint, output) in &asm.outputs {
            let place = self.operand(|this| this.place(output));
            outputs.push((constraint.clone(), self.repeatable(place)));
        }
        let inputs = asm.inputs.iter().map(|(_, input)| self.value_operand(input)).collect();
        let inputs = asm
            .inputs
            .iter()
            .map(|(constraint, _)| constraint.clone())
            .zip(self.in_sequence(inputs));
        self.note_effects(Footprint::ALL);
        self.emit(ir::StmtKind::Asm(Box::new(ir::Asm {
            is_volatile: asm.is_volatile,
            text: asm.text.clone(),
            outputs,
            inputs: inputs.collect(),
            clobbers: asm.clobbers.clone(),
        })));
    }
}
