//! Making implicit conversions ([conv], [dcl.init.ref]).

use crate::sema::overloads::{Call, Callee};
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// The value of an expression: arrays and functions decay, and scalars are read. A class
    /// object is left as it is.
    pub fn value(&mut self, expr: Expr) -> Checked<Expr> {
        let at = expr.at;
        Ok(match self.types().kind(expr.ty) {
            TypeKind::Array(..) | TypeKind::Function(_) => {
                let ty = self.decay(expr.ty);
                Expr::prvalue(ExprKind::Decay(Box::new(expr.materialized())), ty, at)
            }
            TypeKind::Class(_) | TypeKind::Void => expr,
            _ => expr.loaded(),
        })
    }

    /// The scalar types that a class converts to without being asked.
    pub fn scalar_conversions(&mut self, object: &Expr) -> Vec<Type> {
        let mut types = Vec::from_iter(self.closure_pointer_type(object));
        for declared in self.conversion_functions(object.ty) {
            if self.function_decls[declared].header.is_none()
                && !self.keywords(declared).has(Keywords::EXPLICIT)
                && let function = self.instance(declared, Vec::new())
                && let Some(function) = self.conversion_or_doubt(declared, function)
                && self.viable(function, &Call::new("", Some(object), &[], object.at)).is_ok()
                && let result = self.result_of(function, object.at)
                && let Some(result) = self.conversion_or_doubt(declared, result)
            {
                let ty = self.decay(self.types().referent(result).unwrap_or(result));
                if self.types().class(ty).is_none() && !types.contains(&ty) {
                    types.push(ty);
                }
            }
        }
        types
    }

    /// Like `value`, where only a scalar will do, so a class must convert to one.
    pub fn scalar_value(&mut self, expr: Expr) -> Checked<Expr> {
        if self.types().class(expr.ty).is_none() {
            return self.value(expr);
        }
        match self.scalar_conversions(&expr)[..] {
            [ty] => self.convert(expr.into(), ty),
            // Of `T*` and `const T*`, the object's own qualifiers choose.
            [a, b]
                if let (Some(x), Some(y)) = (self.types().pointee(a), self.types().pointee(b))
                    && x.is(y) =>
            {
                let ty = if x.is_const == expr.ty.is_const { a } else { b };
                self.convert(expr.into(), ty)
            }
            _ => self.fail(
                Code::TypeMismatch,
                expr.at,
                format!("a `{}` does not convert to one built-in type", self.show(expr.ty)),
            ),
        }
    }

    /// A prvalue scalar as another scalar type.
    pub fn converted(&self, value: Expr, to: Type, is_explicit: bool) -> Expr {
        let (to, at) = (to.unqualified(), value.at);
        if value.ty.is(to) {
            return value;
        }
        if self.program.arithmetic(to).is_none()
            && !to.is(Type::VOID)
            && matches!(value.kind, ExprKind::Integer(0) | ExprKind::Null)
        {
            return Expr::prvalue(ExprKind::Null, to, at);
        }
        Expr::prvalue(
            ExprKind::Convert { operand: Box::new(value), is_explicit, is_hierarchy: false },
            to,
            at,
        )
    }

    /// Like `converted`, but a pointer between a class and its base follows the object.
    pub(super) fn converted_in_hierarchy(
        &mut self,
        value: Expr,
        to: Type,
        is_explicit: bool,
    ) -> Checked<Expr> {
        self.refuse_extended_conversion(&value, to)?;
        let (from, at) = (value.ty, value.at);
        let mut result = self.converted(value, to, is_explicit);
        if let (Some(a), Some(b)) = (self.types().pointee(from), self.types().pointee(to))
            && !a.is(b)
            && (self.base_distance(a, b).is_some() || self.base_distance(b, a).is_some())
        {
            self.expect_base_access(a, b, at)?;
            self.expect_base_access(b, a, at)?;
            self.require_complete_type(a, at)?;
            self.require_complete_type(b, at)?;
            if let ExprKind::Convert { is_hierarchy, .. } = &mut result.kind {
                *is_hierarchy = true;
            }
        }
        Ok(result)
    }

    /// Applies the integer promotions.
    pub fn promoted(&self, value: Expr) -> Expr {
        match self.promotion(&value) {
            Some(scalar) => self.converted(value, Type::scalar(scalar), false),
            None => value,
        }
    }

    pub fn condition(&mut self, expr: Expr) -> Checked<Expr> {
        self.convert_as(expr.into(), Type::BOOL, true)
    }

    /// Copy-initialisation.
    pub fn convert(&mut self, operand: Operand, to: Type) -> Checked<Expr> {
        self.convert_as(operand, to, false)
    }

    /// `is_direct` admits `explicit` conversion functions.
    pub(super) fn convert_as(
        &mut self,
        operand: Operand,
        to: Type,
        is_direct: bool,
    ) -> Checked<Expr> {
        if let TypeKind::Reference { to, is_rvalue } = self.kind(to) {
            return self.bind_reference(operand, to, is_rvalue, is_direct);
        }
        let to = to.unqualified();
        let value = match operand {
            Operand::List(elements, at) => return self.list_initialize(to, elements, false, at),
            Operand::OverloadSet(functions) if self.types().class(to).is_none() => {
                self.function_for(&functions, to)?
            }
            other => self.resolved_operand(other)?,
        };
        let at = value.at;
        if self.frame.is_unevaluated
            && self.is_member_pointer(to)
            && (self.is_null_constant(&value)
                || value.ty.is(to)
                || self.drops_noexcept(value.ty, to))
        {
            return Ok(Expr::prvalue(ExprKind::Indeterminate, to, at));
        }
        if self.types().element(to).is_some() {
            return self.string_initialize(to, value);
        }
        if self.types().class(to).is_some() && self.base_distance(value.ty, to).is_some() {
            if value.category == Category::Prvalue && value.ty.is(to) {
                return Ok(Expr { ty: to, ..value });
            }
            return self.construct(to, vec![value.into()], is_direct, Order::Unspecified, at);
        }
        if self.types().class(to).or(self.types().class(value.ty)).is_some() {
            return self.convert_by_user(value, to, is_direct);
        }
        if value.ty.is(Type::NULL_PTR) && to == Type::BOOL && is_direct {
            return Ok(Expr::integer(0, to, at));
        }
        if self.standard_conversion(&value, to).is_none() {
            return Err(self.mismatch(&value, to));
        }
        let value = self.value(value)?;
        self.converted_in_hierarchy(value, to, false)
    }

    pub(super) fn mismatch(&self, value: &Expr, to: Type) -> Failure {
        self.error(
            Code::TypeMismatch,
            value.at,
            format!("a `{}` does not convert to `{}`", self.show(value.ty), self.show(to)),
        )
    }

    fn convert_by_user(&mut self, value: Expr, to: Type, is_direct: bool) -> Checked<Expr> {
        if let Some(operator) = self.closure_operator(&value, to) {
            let pointer = self.closure_pointer(&value, operator)?;
            return Ok(self.converted(pointer, to, false));
        }
        let (at, operand) = (value.at, Operand::Value(value));
        if self.types().class(to).is_some() {
            self.require_complete_type(to, at)?;
        }
        let candidates = self.user_conversions(&operand, to, is_direct);
        let (is_ambiguous, chosen) = (!candidates.is_empty(), self.best_candidate(candidates));
        let value = self.resolved_operand(operand)?;
        match (chosen, self.types().class(to)) {
            (Some(chosen), _)
                if let (Some(_), Callee::Function(function)) = (chosen.after, chosen.callee) =>
            {
                let result =
                    self.build_call(function, Some(value), Vec::new(), Order::Unspecified, at)?;
                self.convert(result.into(), to)
            }
            (Some(chosen), Some(class)) => {
                self.build_object(class, &chosen, vec![value.into()], Order::Unspecified, at)
            }
            _ if is_ambiguous => self.fail(
                Code::AmbiguousCall,
                at,
                format!(
                    "a `{}` converts to `{}` in more than one way",
                    self.show(value.ty),
                    self.show(to)
                ),
            ),
            _ => {
                let failure = self.mismatch(&value, to);
                Err(match self.lacking_conversion(&value.into(), to) {
                    Some((class, name)) => self.unless_lacking(failure, class, name),
                    None => failure,
                })
            }
        }
    }

    fn bind_reference(
        &mut self,
        operand: Operand,
        to: Type,
        is_rvalue: bool,
        is_direct: bool,
    ) -> Checked<Expr> {
        let reference = self.program.types.reference(to, is_rvalue);
        let takes_temporary = is_rvalue || (to.is_const && !to.is_volatile);
        let operand = match operand {
            Operand::List(mut elements, _) if matches!(&elements[..], [Operand::Value(only)] if only.ty.is(to)) => {
                elements.swap_remove(0)
            }
            Operand::OverloadSet(functions) if self.types().function(to).is_some() => {
                self.function_for(&functions, to)?.into()
            }
            other => other,
        };
        match operand {
            Operand::Value(value) if self.drops_noexcept(value.ty, to) => {
                Ok(Expr { ty: to, ..value })
            }
            Operand::Value(value) if self.base_distance(value.ty, to).is_some() => {
                let is_bit_field = self.bit_field_width(&value).is_some();
                if self.types().function(to).is_none()
                    && !Self::binds_directly(&value, to, is_rvalue)
                    || (is_bit_field && !takes_temporary)
                {
                    return Err(self.mismatch(&value, reference));
                }
                self.expect_base_access(value.ty, to, value.at)?;
                let object = if is_bit_field { value.loaded() } else { value };
                let object = self.as_base(object.materialized(), to)?;
                Ok(if matches!(object.kind, ExprKind::Materialize { .. }) {
                    Expr { ty: to, ..object }
                } else {
                    object.qualified_as(to)
                })
            }
            Operand::Value(value) if self.converts_to_reference(&value, reference) => {
                self.convert_by_user(value, reference, is_direct)
            }
            operand if takes_temporary => {
                let value = self.convert_as(operand, to, is_direct)?;
                let ty = self.sized_by(to, &value);
                Ok(Expr { ty, ..value.materialized() })
            }
            operand => {
                let value = self.resolved_operand(operand)?;
                Err(self.mismatch(&value, reference))
            }
        }
    }

    /// Whether a conversion function gives an lvalue that the reference can be bound to.
    fn converts_to_reference(&mut self, value: &Expr, reference: Type) -> bool {
        self.types().class(value.ty).is_some()
            && self.user_conversions(&value.clone().into(), reference, false).iter().any(
                |candidate| {
                    let result = candidate
                        .function()
                        .map(|function| self.functions[function].signature.result);
                    result
                        .and_then(|result| self.types().referent(result))
                        .zip(self.types().referent(reference))
                        .is_some_and(|(a, b)| a.is(b))
                },
            )
    }

    /// A glvalue's base of type `base`, or the glvalue itself if that is its type.
    pub(super) fn as_base(&mut self, mut object: Expr, base: Type) -> Checked<Expr> {
        let (Some(derived), Some(wanted)) =
            (self.types().class(object.ty), self.types().class(base))
        else {
            return Ok(object);
        };
        let Some(path) = self.base_path(derived, wanted) else {
            return Err(self.mismatch(&object, base));
        };
        if !path.is_empty() {
            self.complete_class(derived, object.at)?;
        }
        for index in path {
            object = self.base_of(object, index);
        }
        Ok(object)
    }

    pub fn base_of(&mut self, object: Expr, index: usize) -> Expr {
        let Some(class) = self.types().class(object.ty) else { return object };
        let ty = self
            .class_type(self.program.classes[class].bases[index].class)
            .qualified_like(object.ty);
        let (category, at) = (object.category, object.at);
        Expr { kind: ExprKind::Base(Box::new(object), index), ty, category, at }
    }
}
