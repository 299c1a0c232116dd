//! Lifetimes: temporaries, and the destructors that run on every way out of a scope.

use super::loops::Epilogue;
use crate::ir::{self, StmtKind, build};
use crate::lower::expressions::order::Footprint;
use crate::lower::{Lowerer, STATEMENT_COST};
use crate::sema::checked::program::ClassId;
use crate::sema::checked::tree::{Expr, ExprKind};
use crate::sema::checked::types::Type;

pub struct Scope<'p> {
    pub kind: ScopeKind<'p>,
    cleanups: Vec<Cleanup>,
}

pub enum ScopeKind<'p> {
    /// A block that ends before this token.
    Block(u32),
    FullExpression,
    /// These two hold no objects: they mark where `break` and `continue` go.
    Switch,
    Loop(Epilogue<'p>),
}

#[derive(Clone)]
struct Cleanup {
    place: ir::Expr,
    ty: Type,
    /// Only its fields and bases are left to destroy.
    is_members: bool,
    /// Whether it was built, if that depends on a condition.
    flag: Option<ir::Expr>,
    /// The token from which it lives.
    since: u32,
}

impl<'p> Lowerer<'p> {
    /// Does some work in a scope, and leaves the scope by its end.
    pub fn in_scope<T>(&mut self, kind: ScopeKind<'p>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.control.scopes.push(Scope { kind, cleanups: Vec::new() });
        let result = work(self);
        if !ir::ends_in_jump(&self.frame.statements) {
            self.leave_scopes(self.frame.control.scopes.len() - 1);
        }
        self.frame.control.scopes.pop();
        result
    }

    /// The statements of a block that ends before this token.
    pub fn scoped(&mut self, end: u32, work: impl FnOnce(&mut Self)) -> Vec<ir::Stmt> {
        self.capture(|this| this.in_scope(ScopeKind::Block(end), work)).0
    }

    pub fn full_expression<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let hoisted = self.frame.control.hoisted.take();
        let result = self.in_scope(ScopeKind::FullExpression, work);
        self.frame.control.hoisted = hoisted;
        result
    }

    /// Lowers an operand that may be skipped. Its temporaries are declared before the test.
    pub fn conditional_operand<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> (Vec<ir::Stmt>, T) {
        if self.frame.control.hoisted.is_some() {
            return self.capture(lower);
        }
        self.frame.control.hoisted = Some(Vec::new());
        let lowered = self.capture(lower);
        let declarations = self.frame.control.hoisted.take().unwrap_or_default();
        self.emit_all(declarations);
        lowered
    }

    /// Emits a declaration, before the test if this operand may be skipped.
    pub fn emit_hoisted(&mut self, declaration: ir::StmtKind) {
        let declaration = ir::Stmt::new(declaration, self.frame.span);
        self.frame.control.hoisted.as_mut().unwrap_or(&mut self.frame.statements).push(declaration);
    }

    /// The value of a full expression, which outlasts its temporaries.
    pub(super) fn full_value(&mut self, expr: &'p Expr) -> ir::Expr {
        self.full_expression(|this| {
            let value = this.value(expr);
            if this.has_cleanups(this.frame.control.scopes.len() - 1) {
                this.save(value)
            } else {
                value
            }
        })
    }

    pub(super) fn full_effect(&mut self, expr: &'p Expr) {
        self.full_expression(|this| this.effect(expr));
    }

    /// Whether the scopes from this depth inwards have anything to destroy.
    pub(super) fn has_cleanups(&self, depth: usize) -> bool {
        self.frame.control.scopes[depth..].iter().any(|scope| !scope.cleanups.is_empty())
    }

    /// Destroys what lives in the scopes from this depth inwards.
    pub(super) fn leave_scopes(&mut self, depth: usize) {
        let cleanups = self.frame.control.scopes[depth..].iter().flat_map(|scope| &scope.cleanups);
        self.run(cleanups.cloned().collect());
    }

    /// Destroys what does not live at a label.
    pub(super) fn leave_for(&mut self, label: u32) {
        let cleanups = self.frame.control.scopes.iter().flat_map(|scope| {
            let end = if let ScopeKind::Block(end) = scope.kind { end } else { 0 };
            scope.cleanups.iter().filter(move |cleanup| !(cleanup.since..end).contains(&label))
        });
        self.run(cleanups.cloned().collect());
    }

    fn run(&mut self, cleanups: Vec<Cleanup>) {
        for Cleanup { place, ty, is_members, flag, .. } in cleanups.into_iter().rev() {
            let (statements, ()) = self.capture(|this| match this.program.types.class(ty) {
                Some(class) if is_members => this.destroy_members(&place, class),
                _ => this.destroy(place, ty),
            });
            match flag {
                Some(flag) => self.emit(build::folded_if(flag, statements, Vec::new())),
                None => self.emit_all(statements),
            }
        }
    }

    /// Has a variable destroyed at the end of the innermost block.
    pub(super) fn destroy_with_block(&mut self, place: ir::Expr, ty: Type, since: u32) {
        if self.needs_destruction(ty) {
            self.schedule(Cleanup { place, ty, is_members: false, flag: None, since }, true);
        }
    }

    /// Has a destructor end by destroying its object's fields and bases.
    pub fn destroy_members_last(&mut self, place: ir::Expr, ty: Type) {
        self.schedule(Cleanup { place, ty, is_members: true, flag: None, since: 0 }, true);
    }

    fn schedule(&mut self, cleanup: Cleanup, is_extended: bool) {
        // Past the limit, each further object would still slow down every later exit.
        if !self.may_copy(0, self.frame.span) {
            return;
        }
        let mut scopes = self.frame.control.scopes.iter_mut().rev();
        if let Some(scope) =
            scopes.find(|scope| !is_extended || matches!(scope.kind, ScopeKind::Block(_)))
        {
            scope.cleanups.push(cleanup);
        }
    }

    /// Builds a temporary object, and gives its place.
    pub fn temporary(&mut self, value: &'p Expr, is_extended: bool) -> ir::Expr {
        let ty = self.ty(value.ty);
        let id = self.variable("temp", ty);
        let (place, span) = (self.local(id), self.frame.span);
        match &mut self.frame.control.hoisted {
            Some(hoisted) => {
                hoisted.push(ir::Stmt::new(StmtKind::Declare(vec![(id, None)]), span));
                self.initialise(place.clone(), value);
            }
            None => self.define(id, value),
        }
        if self.needs_destruction(value.ty) {
            let flag = self.frame.control.hoisted.is_some().then(|| self.built_flag());
            let (ty, since) = (value.ty, value.at.start);
            self.schedule(
                Cleanup { place: place.clone(), ty, is_members: false, flag, since },
                is_extended,
            );
        }
        place
    }

    /// A flag that is set here, in an operand that may be skipped.
    fn built_flag(&mut self) -> ir::Expr {
        let id = self.variable("is_built", ir::Type::BOOL);
        let declaration = StmtKind::Declare(vec![(id, Some(build::boolean(false)))]);
        self.frame
            .control
            .hoisted
            .get_or_insert_default()
            .push(ir::Stmt::new(declaration, self.frame.span));
        self.emit_assignment(self.local(id), build::boolean(true));
        self.local(id)
    }

    /// Declares a variable, and builds a prvalue in it.
    pub(super) fn define(&mut self, id: ir::LocalId, value: &'p Expr) {
        if matches!(value.kind, ExprKind::Indeterminate) || self.needs_place(value) {
            self.define_in_place(id, value);
        } else {
            let value = self.value(value);
            self.declare_with(id, value);
        }
    }

    pub(super) fn define_in_place(&mut self, id: ir::LocalId, value: &'p Expr) {
        self.frame.locals[id].is_const = false;
        self.emit(StmtKind::Declare(vec![(id, None)]));
        self.initialise(self.local(id), value);
    }

    /// Destroys an object whose lvalue can be evaluated again and again.
    pub fn destroy(&mut self, place: ir::Expr, ty: Type) {
        if !self.needs_destruction(ty) || !self.may_copy(STATEMENT_COST, self.frame.span) {
            return;
        }
        self.note_effects(Footprint::CALL);
        if let Some((element, length)) = self.program.types.element(ty) {
            self.for_each_index(0..length.unwrap_or(0), true, &mut |this, index| {
                this.destroy(this.element(place.clone(), index), element);
            });
        } else if let Some(class) = self.program.types.class(ty) {
            self.destroy_class(place, class);
        }
    }

    fn destroy_class(&mut self, place: ir::Expr, class: ClassId) {
        match self.program.classes[class].destructor {
            Some(destructor) => {
                let call = self.invoke(destructor, false, vec![self.address_of(place)], false);
                self.discard(call);
            }
            None => self.destroy_members(&place, class),
        }
    }

    fn destroy_members(&mut self, place: &ir::Expr, id: ClassId) {
        let class = &self.program.classes[id];
        if class.is_union {
            return;
        }
        for (index, field) in class.fields.iter().enumerate().rev() {
            if let Some(member) = self.member_index(id, index) {
                self.destroy(self.member(place.clone(), member), field.ty);
            }
        }
        for (index, base) in class.bases.iter().enumerate().rev() {
            if self.program.classes[base.class].needs_destruction {
                let object = self.base_in(place.clone(), id, index);
                self.destroy_class(object, base.class);
            }
        }
    }
}
