//! Built-in assignment, simple and compound ([expr.ass]).

use super::builtin_operators::binary_op;
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    pub(super) fn refuse_constant_write(&self, target: &Expr) -> Checked<()> {
        let mut root = target;
        loop {
            root = match &root.kind {
                ExprKind::Field(object, index)
                    if self
                        .field(object.ty, *index)
                        .is_some_and(|field| self.types().referent(field.ty).is_none()) =>
                {
                    object
                }
                ExprKind::Base(object, _) => object,
                ExprKind::Index(pointer, _) | ExprKind::Dereference(pointer)
                    if let ExprKind::Decay(array) = &pointer.kind =>
                {
                    array
                }
                &ExprKind::Global(global)
                    if self.program.globals[global].storage == Storage::Constant
                        && self.frame.function.is_some()
                        && !self.frame.is_unevaluated =>
                {
                    let message = format!(
                        "device code cannot write the `__constant__` variable `{}`",
                        self.program.globals[global].naming.source
                    );
                    return Err(self
                        .error(Code::ConstantWritten, target.at, message)
                        .help("make it `__device__`, or let the host write it"));
                }
                _ => return Ok(()),
            };
        }
    }

    pub(super) fn check_assignable(&self, target: &Expr) -> Checked<()> {
        self.refuse_constant_write(target)?;
        match self.types().kind(target.ty) {
            TypeKind::Array(..) | TypeKind::Function(_) | TypeKind::Class(_) | TypeKind::Void => {
                self.fail(
                    Code::NotAssignable,
                    target.at,
                    format!("a `{}` cannot be changed in this way", self.show(target.ty)),
                )
            }
            _ if target.category != Category::Lvalue => self.fail(
                Code::NotAssignable,
                target.at,
                "this is a value, not a place that can be changed",
            ),
            _ if target.ty.is_const => self.fail(
                Code::NotAssignable,
                target.at,
                "this is `const`, so it cannot be changed",
            ),
            _ => Ok(()),
        }
    }

    pub fn assignment(&mut self, target: Expr, value: Operand, at: TokenRange) -> Checked<Expr> {
        self.check_assignable(&target)?;
        let (ty, value) = (target.ty, self.convert(value, target.ty)?);
        Ok(Expr::lvalue(ExprKind::Assign(Box::new(target), Box::new(value)), ty, at))
    }

    pub(super) fn compound(
        &mut self,
        spelling: &str,
        target: Expr,
        value: Expr,
        at: TokenRange,
    ) -> Checked<Expr> {
        self.check_assignable(&target)?;
        let value = self.operand_value(value, target.ty)?;
        let (ty, Some(op)) = (target.ty, spelling.strip_suffix('=').and_then(binary_op)) else {
            return self.bad_operands(spelling, &target, &value, at);
        };
        if self.types().pointee(ty).is_some_and(|to| to.is(Type::VOID))
            && (self.frame.is_unevaluated || !target.may_have_effects())
        {
            let stepped = self.builtin_binary(&spelling[..1], target.clone(), value, at)?;
            return self.assignment(target, stepped.into(), at);
        }
        let (through, value) =
            match (self.types().pointee(ty), self.operation_types(op, &target, &value)) {
                (Some(pointee), _)
                    if matches!(op, BinaryOp::Add | BinaryOp::Subtract)
                        && self.is_integer(&value) =>
                {
                    self.measure_step(pointee, at)?;
                    (ty.unqualified(), self.promoted(value))
                }
                (_, Some((through, right))) if self.types().scalar(ty).is_some() => {
                    (through, self.converted(value, right, false))
                }
                _ => return self.bad_operands(spelling, &target, &value, at),
            };
        Ok(Expr::lvalue(
            ExprKind::Compound { op, target: Box::new(target), value: Box::new(value), through },
            ty,
            at,
        ))
    }
}
