//! The conditional operator ([expr.cond]).

use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    pub fn conditional(
        &mut self,
        condition: Expr,
        then: Expr,
        otherwise: Expr,
        at: TokenRange,
    ) -> Checked<Expr> {
        let condition = self.condition(condition)?;
        let (then, otherwise) = self.conditional_operands(then, otherwise, at)?;
        let (ty, category) = (then.ty, then.category);
        Ok(Expr {
            kind: ExprKind::Conditional(Box::new(condition), Box::new(then), Box::new(otherwise)),
            ty,
            category,
            at,
        })
    }

    /// Gives the two sides of `?:` one type and category.
    fn conditional_operands(&mut self, a: Expr, b: Expr, at: TokenRange) -> Checked<(Expr, Expr)> {
        if a.ty.is(Type::VOID) || b.ty.is(Type::VOID) {
            return Ok((
                self.converted(a, Type::VOID, false),
                self.converted(b, Type::VOID, false),
            ));
        }
        let is_bit_field = self.bit_field_width(&a).or(self.bit_field_width(&b)).is_some();
        let base = [(a.ty, b.ty), (b.ty, a.ty)]
            .into_iter()
            .find_map(|(derived, base)| self.base_distance(derived, base).map(|_| base));
        if let Some(base) = base.filter(|_| {
            a.category == b.category && a.category != Category::Prvalue && !is_bit_field
        }) {
            let ty = base.qualified_like(a.ty).qualified_like(b.ty);
            return Ok((
                self.as_base(a, ty)?.qualified_as(ty),
                self.as_base(b, ty)?.qualified_as(ty),
            ));
        }
        let has_class = self.types().class(a.ty).or(self.types().class(b.ty)).is_some();
        if has_class {
            let (a_type, b_type) = (self.decay(a.ty), self.decay(b.ty));
            let targets = [(&b, a_type), (&a, b_type)].map(|(from, to)| {
                self.implicit_conversion(&from.clone().into(), to, true).map(|_| to)
            });
            // The library's wide integers convert both ways, and outrank every other integer.
            let is_wide = |ty: Type| {
                self.types()
                    .class(ty)
                    .is_some_and(|class| self.program.classes[class].marks.is_wide_integer)
            };
            let is_narrow = |ty: Type| self.program.arithmetic(ty).is_some_and(|it| !it.is_float());
            let wide = [(a_type, b_type), (b_type, a_type)]
                .into_iter()
                .find_map(|(ty, other)| (is_wide(ty) && is_narrow(other)).then_some(ty));
            if let Some(ty) = base.or(wide).or(targets[0].xor(targets[1])) {
                return Ok((self.convert(a.into(), ty)?, self.convert(b.into(), ty)?));
            }
        }
        if has_class
            && [(&a, b.ty), (&b, a.ty)].iter().all(|&(from, to)| {
                self.implicit_conversion(&from.clone().into(), to, true).is_some()
            })
        {
            self.substitution_error(at, "each side of `?:` converts to the other")?;
        }
        let a = self.operand_value(a, b.ty)?;
        let b = self.operand_value(b, a.ty)?;
        let ty = match self.operation_types(BinaryOp::Add, &a, &b) {
            _ if a.ty.is(b.ty) => a.ty,
            Some((ty, _)) => ty,
            None => self
                .common_pointer(&a, &b)
                .map_or_else(|| self.bad_operands("?:", &a, &b, at), Ok)?,
        };
        Ok((self.converted_in_hierarchy(a, ty, false)?, self.converted_in_hierarchy(b, ty, false)?))
    }
}
