//! The terms of expressions, and what they do to memory.

use super::terms::{Path, Term, TermId};
use super::{Frame, Run, Swap};
use crate::ir::{BinaryOp, Expr, ExprKind, FunctionId, Marks, Type, UnaryOp};
use crate::marks::{Atomic, Template};

/// After this many expressions, calls are no longer followed.
const MOST_EXPRESSIONS: usize = 20_000;

impl Run<'_> {
    pub(super) fn value_or_unknown(&mut self, path: &mut Path, expr: Option<&Expr>) -> TermId {
        match expr {
            Some(expr) => self.value(path, expr),
            None => self.terms.unknown(false),
        }
    }

    pub(super) fn value(&mut self, path: &mut Path, expr: &Expr) -> TermId {
        use ExprKind::*;
        self.expressions += 1;
        if let Some(value) = self.module.literal_value(expr) {
            return self.terms.of(Term::Integer(value));
        }
        match &expr.kind {
            _ if expr.is_lvalue() => {
                let place = self.place(path, expr);
                match self.module.is_volatile(expr) && expr.local_under_members().is_none() {
                    true => self.terms.unknown(true),
                    false => self.load(path, place),
                }
            }
            Member(whole, index) => {
                let whole = self.value(path, whole);
                self.terms.member(whole, *index)
            }
            AddressOf(place) => self.place(path, place),
            Cast { operand, .. } => {
                let value = self.value(path, operand);
                self.converted(value, &operand.ty, &expr.ty)
            }
            Unary(UnaryOp::Not, operand) => {
                let operand = self.value(path, operand);
                self.terms.of(Term::Not(operand))
            }
            Binary(operator @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let left = self.value(path, left);
                let goes_on = *operator == BinaryOp::And;
                let arms = if goes_on { [Some(&**right), None] } else { [None, Some(&**right)] };
                let right = self.arms(path, left, arms).pop().unwrap_or(left);
                self.terms.binary(*operator, left, right)
            }
            Binary(operator, left, right) => {
                let (left, right) = (self.value(path, left), self.value(path, right));
                self.terms.binary(*operator, left, right)
            }
            Conditional(condition, then, otherwise) => {
                let condition = self.value(path, condition);
                match self.arms(path, condition, [Some(&**then), Some(&**otherwise)])[..] {
                    [only] => only,
                    ref both => self.made_of(&[both, &[condition]].concat()),
                }
            }
            Comma(first, second) => {
                self.value(path, first);
                self.value(path, second)
            }
            Assign(operator, target, source) => {
                let source = self.value(path, source);
                self.assign(path, expr, target, |run, old| match operator {
                    Some(_) => run.made_of(&[old, source]),
                    None => source,
                })
            }
            Step { target, .. } => {
                let new = self.assign(path, expr, target, |run, old| run.made_of(&[old]));
                self.made_of(&[new])
            }
            Call(callee, arguments) => self.call(path, *callee, arguments),
            Builtin(id, arguments) => {
                self.builtin(path, &self.module.builtins[*id].marks, arguments)
            }
            _ => {
                let mut operands = Vec::new();
                expr.each_operand(&mut |operand| operands.push(self.value(path, operand)));
                self.made_of(&operands)
            }
        }
    }

    fn made_of(&mut self, operands: &[TermId]) -> TermId {
        let is_found = operands.iter().any(|&it| self.terms.is_found(it));
        self.terms.unknown(is_found)
    }

    fn converted(&mut self, value: TermId, from: &Type, to: &Type) -> TermId {
        let size = |ty: &Type| self.module.size_and_alignment(ty).0;
        if let Some((from, to)) = from.as_pointer().zip(to.as_pointer()) {
            let is_alike = size(&from.pointee) == size(&to.pointee);
            return if is_alike { value } else { self.made_of(&[value]) };
        }
        match from.as_scalar().zip(to.as_scalar()) {
            _ if *to == Type::BOOL => {
                let zero = self.terms.of(Term::Integer(0));
                self.terms.binary(BinaryOp::NotEqual, value, zero)
            }
            Some((a, b)) if a.is_float() == b.is_float() => match size(to) < size(from) {
                true => self.terms.of(Term::Narrowed(value, size(to))),
                false => value,
            },
            _ => self.made_of(&[value]),
        }
    }

    /// The values of those arms that a condition may choose, of which the first is for `true`.
    fn arms(
        &mut self,
        path: &mut Path,
        condition: TermId,
        arms: [Option<&Expr>; 2],
    ) -> Vec<TermId> {
        let (mut ends, mut values) = (Vec::new(), Vec::new());
        for (arm, truth) in arms.into_iter().zip([true, false]) {
            if let Some(mut end) = self.terms.assume(path.clone(), condition, truth) {
                values.extend(arm.map(|arm| self.value(&mut end, arm)));
                ends.push(end);
            }
        }
        *path = ends.into_iter().reduce(Path::join).unwrap_or_default();
        values
    }

    fn call(&mut self, path: &mut Path, callee: FunctionId, arguments: &[Expr]) -> TermId {
        let function = &self.module.functions[callee];
        let values: Vec<_> = arguments.iter().map(|it| self.value(path, it)).collect();
        if self.expressions > MOST_EXPRESSIONS || function.body.has_labels() {
            self.spoil_through(path, arguments);
            return self.terms.unknown(true);
        }
        self.calls += 1;
        let call = self.calls;
        let caller = std::mem::replace(&mut self.frame, Frame { call, ..Frame::default() });
        self.note_addresses(function);
        for (&id, value) in function.parameters.iter().zip(values) {
            self.declare(path, Term::Local(call, id), value);
        }
        let ends = self.block(vec![std::mem::take(path)], &function.body);
        let returned = std::mem::replace(&mut self.frame, caller).returned;
        let (returns, results): (Vec<_>, Vec<_>) = returned.into_iter().unzip();
        *path = returns.into_iter().chain(ends).reduce(Path::join).unwrap_or_default();
        path.memory
            .retain(|&it, _| !matches!(self.terms.get(it), Term::Local(of, _) if of == call));
        match results.first() {
            Some(&first) if results.iter().all(|&it| it == first) => first,
            _ => self.made_of(&results),
        }
    }

    fn builtin(&mut self, path: &mut Path, marks: &Marks, arguments: &[Expr]) -> TermId {
        let values: Vec<_> = arguments.iter().map(|it| self.value(path, it)).collect();
        match (marks.atomic(), &marks.opencl, &values[..]) {
            (Some(atomic), _, [place, operands @ ..]) => {
                path.memory.remove(&self.root(*place));
                let found = self.terms.unknown(true);
                let (Atomic::CompareAndSwap, &[expected, _]) = (atomic, operands) else {
                    return found;
                };
                self.swaps.push(Swap { expected, found });
                if self.swaps_succeed { expected } else { found }
            }
            (_, Some(Template::Standard(function)), [bits]) if function.is_bit_cast() => *bits,
            _ if marks.is_pure => self.made_of(&values),
            _ => {
                self.spoil_through(path, arguments);
                self.terms.unknown(true)
            }
        }
    }

    fn place(&mut self, path: &mut Path, expr: &Expr) -> TermId {
        match &expr.kind {
            ExprKind::Local(id) => self.terms.of(Term::Local(self.frame.call, *id)),
            ExprKind::Member(whole, index) => {
                let whole = self.place(path, whole);
                self.terms.of(Term::Field(whole, *index))
            }
            ExprKind::Dereference(pointer) => self.value(path, pointer),
            _ => {
                expr.each_operand(&mut |operand| _ = self.value(path, operand));
                self.terms.unknown(false)
            }
        }
    }

    /// The object that a place is, or is a field of.
    fn root(&self, place: TermId) -> TermId {
        if let Term::Field(whole, _) = self.terms.get(place) { self.root(whole) } else { place }
    }

    fn load(&mut self, path: &mut Path, place: TermId) -> TermId {
        let Term::Field(whole, index) = self.terms.get(place) else {
            return *path.memory.entry(place).or_insert_with(|| self.terms.unknown(false));
        };
        let whole = self.load(path, whole);
        self.terms.member(whole, index)
    }

    fn assign(
        &mut self,
        path: &mut Path,
        assignment: &Expr,
        target: &Expr,
        change: impl FnOnce(&mut Self, TermId) -> TermId,
    ) -> TermId {
        let place = self.place(path, target);
        let old = self.load(path, place);
        let new = change(self, old);
        if new != old && !self.terms.is_found(new) && !self.temporaries.contains(&self.root(place))
        {
            path.moved.insert(place);
            self.assignments.insert((assignment.id(), place));
        }
        self.store(path, place, new);
        new
    }

    fn store(&mut self, path: &mut Path, place: TermId, value: TermId) {
        if let Term::Field(whole, index) = self.terms.get(place) {
            let old = self.load(path, whole);
            let new = self.terms.of(Term::With(old, index, value));
            return self.store(path, whole, new);
        }
        self.forget(path, place);
        path.memory.insert(place, value);
    }

    /// Forgets what is in an object, and in all that may be the same.
    fn forget(&self, path: &mut Path, object: TermId) {
        let is_variable = |place| matches!(self.terms.get(place), Term::Local(..));
        let is_hidden = |place| is_variable(place) && !self.addressed.contains(&place);
        path.memory.remove(&object);
        if !is_hidden(object) {
            path.memory.retain(|&it, _| is_hidden(it) || is_variable(it) && is_variable(object));
        }
    }

    /// A write that is not followed.
    pub(super) fn spoil(&mut self, path: &mut Path, target: &Expr) {
        let object = match target.underlying_local() {
            Some(id) => self.terms.of(Term::Local(self.frame.call, id)),
            None => self.terms.unknown(false),
        };
        self.forget(path, object);
    }

    /// A call that is not followed.
    pub(super) fn spoil_through(&mut self, path: &mut Path, arguments: &[Expr]) {
        if arguments.iter().any(|it| it.ty.as_scalar().is_none()) {
            let anywhere = self.terms.unknown(false);
            self.forget(path, anywhere);
        }
    }
}
