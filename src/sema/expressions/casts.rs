//! Explicit conversions ([expr.cast], [expr.static.cast]).

use super::initializers::Init;
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// `T(…)` or `T{…}`.
    pub(super) fn functional_cast(
        &mut self,
        ty: Type,
        init: Init,
        at: TokenRange,
    ) -> Checked<Expr> {
        if !self.is_dependent(ty) {
            self.expect_destructible(ty, at)?;
        }
        match init {
            _ if self.is_dependent(ty) => Err(Failure::Dependent),
            Init::Parentheses(mut operands)
                if operands.len() == 1 && !matches!(operands[0], Operand::List(..)) =>
            {
                self.cast("", ty, operands.swap_remove(0), at)
            }
            Init::Parentheses(ref operands)
                if operands.is_empty()
                    && self.templates.is_substituting()
                    && self.types().element(ty).is_some() =>
            {
                self.fail(Code::InvalidTemplate, at, "nvcc builds no array from `()`")
            }
            _ if ty.is(Type::VOID) && !init.operands().is_empty() => {
                self.fail(Code::TypeMismatch, at, "`void` takes no initialiser")
            }
            _ if ty.is(Type::VOID) => Ok(self.converted(Expr::integer(0, Type::INT, at), ty, true)),
            init => Ok(Expr { at, ..self.initialize(ty, init, at)? }),
        }
    }

    /// A named cast, or C's if `keyword` is empty.
    pub(super) fn cast(
        &mut self,
        keyword: &str,
        to: Type,
        operand: Operand,
        at: TokenRange,
    ) -> Checked<Expr> {
        if self.is_dependent(to) {
            return Err(Failure::Dependent);
        }
        if let Operand::Value(value) = &operand {
            self.expect_valid_cast(keyword, value, to)?;
        }
        let result = match (keyword, operand) {
            ("dynamic_cast", _) => {
                return self.refuse(
                    at,
                    "`dynamic_cast`",
                    "use `static_cast`, and a tag that says which class it is",
                );
            }
            (_, Operand::List(operands, _)) => self.initialize(to, Init::Braces(operands), at)?,
            ("reinterpret_cast" | "const_cast", operand) => {
                let value = self.resolved_operand(operand)?;
                self.reinterpret(value, to)?
            }
            ("static_cast", operand) => self.static_cast(operand, to, at)?,
            (_, Operand::Value(value)) if !self.is_static_cast(&value, to) => {
                self.reinterpret(value, to)?
            }
            // C's cast reaches a private base too.
            (_, operand) if self.types().pointee(to).or(self.types().referent(to)).is_some() => {
                self.substituting(None, |checker| checker.static_cast(operand, to, at))?
            }
            (_, operand) => self.static_cast(operand, to, at)?,
        };
        Ok(Expr { at, ..result })
    }

    fn are_related(&mut self, a: Type, b: Type) -> bool {
        self.base_distance(a, b).or_else(|| self.base_distance(b, a)).is_some()
    }

    /// Whether C's cast means a `static_cast`, which may drop qualifiers, and no reinterpretation.
    fn is_static_cast(&mut self, value: &Expr, to: Type) -> bool {
        let from = self.decay(value.ty);
        match (self.kind(from), self.kind(to)) {
            (_, TypeKind::Reference { to: referent, .. }) => {
                self.are_related(value.ty, referent)
                    || self.implicit_conversion(&value.clone().into(), to, true).is_some()
            }
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) => self.are_related(a, b),
            (TypeKind::Pointer(_) | TypeKind::NullPtr, TypeKind::Scalar(_) | TypeKind::Enum(_)) => {
                to.is(Type::BOOL)
            }
            (TypeKind::Scalar(_) | TypeKind::Enum(_), TypeKind::Pointer(_)) => false,
            _ => true,
        }
    }

    fn static_cast(&mut self, operand: Operand, to: Type, at: TokenRange) -> Checked<Expr> {
        let Operand::Value(value) = operand else {
            return if to.is(Type::VOID) {
                self.functional_cast(to, Init::None, at)
            } else {
                self.convert(operand, to)
            };
        };
        let from = self.decay(value.ty);
        match (self.kind(from), self.kind(to)) {
            (_, TypeKind::Void) => Ok(self.converted(value, to, true)),
            (_, TypeKind::Reference { to: referent, .. }) => {
                let object = match value.category {
                    _ if self.bit_field_width(&value).is_some() => {
                        self.convert_as(value.into(), to, true)?
                    }
                    _ if self.base_distance(value.ty, referent).is_some() => {
                        self.expect_base_access(value.ty, referent, at)?;
                        self.as_base(value.materialized(), referent)?
                    }
                    Category::Lvalue | Category::Xvalue
                        if self.base_distance(referent, value.ty).is_some() =>
                    {
                        self.expect_base_access(referent, value.ty, at)?;
                        self.as_derived(value, referent)?
                    }
                    _ => self.convert_as(value.into(), to, true)?,
                };
                let view = self.of_declared_type(ExprKind::Indeterminate, to, at);
                Ok(if (object.ty, object.category) == (view.ty, view.category) {
                    object
                } else {
                    object.viewed_as(view.ty, view.category)
                })
            }
            (TypeKind::Scalar(_) | TypeKind::Enum(_), TypeKind::Scalar(_) | TypeKind::Enum(_)) => {
                let value = self.value(value)?;
                self.refuse_extended_conversion(&value, to)?;
                Ok(self.explicitly(value, to))
            }
            (TypeKind::Pointer(a), TypeKind::Pointer(b))
                if a.is(Type::VOID) || b.is(Type::VOID) || self.are_related(a, b) =>
            {
                let value = self.value(value)?;
                self.converted_in_hierarchy(value, to, true)
            }
            _ => self.initialize(to, Init::Parentheses(vec![value.into()]), at),
        }
    }

    /// A cast to its own type still ends a bit-field's promotion, and a zero's being a pointer.
    fn explicitly(&self, value: Expr, to: Type) -> Expr {
        if value.ty.is(to) && self.bit_field_width(&value).is_some() {
            let at = value.at;
            return Expr::prvalue(
                ExprKind::Convert {
                    operand: Box::new(value),
                    is_explicit: true,
                    is_hierarchy: false,
                },
                to.unqualified(),
                at,
            );
        }
        self.converted(value, to, true)
    }

    fn as_derived(&mut self, mut object: Expr, derived: Type) -> Checked<Expr> {
        let (Some(mut class), Some(base)) =
            (self.types().class(derived), self.types().class(object.ty))
        else {
            return Ok(object);
        };
        self.complete_class(class, object.at)?;
        let mut steps = Vec::new();
        for index in self.base_path(class, base).unwrap_or_default() {
            steps.push((class, index));
            class = self.program.classes[class].bases[index].class;
        }
        for (class, index) in steps.into_iter().rev() {
            let (ty, category, at) =
                (self.class_type(class).qualified_like(object.ty), object.category, object.at);
            object = Expr { kind: ExprKind::Derived(Box::new(object), index), ty, category, at };
        }
        Ok(object)
    }

    fn reinterpret(&mut self, value: Expr, to: Type) -> Checked<Expr> {
        let at = value.at;
        if let Some(referent) = self.types().referent(to) {
            if self.bit_field_width(&value).is_some() {
                return self.fail(Code::TypeMismatch, at, "a bit-field has no address");
            }
            let view = self.of_declared_type(ExprKind::Indeterminate, to, at);
            if value.ty.is(referent) {
                return Ok(value.materialized().viewed_as(view.ty, view.category));
            }
            let (address, pointer) =
                (self.address_of(value.materialized()), self.program.types.pointer(referent));
            return Ok(Expr {
                kind: ExprKind::Dereference(Box::new(self.converted(address, pointer, true))),
                ..view
            });
        }
        let value = self.value(value)?;
        let is_pointer = |ty: Type| self.types().pointee(ty).is_some() || ty.is(Type::NULL_PTR);
        let is_integer =
            |ty: Type| self.program.arithmetic(ty).is_some_and(|scalar| !scalar.is_float());
        let fits = value.ty.is(to)
            || (is_pointer(value.ty) && (is_pointer(to) || is_integer(to)))
            || (is_integer(value.ty) && is_pointer(to));
        if fits { Ok(self.converted(value, to, true)) } else { Err(self.mismatch(&value, to)) }
    }
}
