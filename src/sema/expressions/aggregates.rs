//! Initialising aggregates and arrays of characters ([dcl.init.aggr], [dcl.init.string]).

use super::Designator;
use crate::sema::prelude::*;
use std::collections::VecDeque;

/// The elements before a designated one are spelled out, so its index has a limit.
const DESIGNATOR_LIMIT: u64 = 1 << 16;

impl<'a> Checker<'a> {
    /// Unlike braces, parentheses hold exactly one operand for each part that they initialise.
    pub(super) fn aggregate_from_parentheses(
        &mut self,
        ty: Type,
        operands: Vec<Operand>,
        at: TokenRange,
    ) -> Option<Expr> {
        let class = &self.program.classes[self.types().class(ty)?];
        let bases: Vec<_> = class.bases.iter().map(|base| base.class).collect();
        let fields: Vec<_> = class.fields.iter().map(|field| field.ty).collect();
        let bases: Vec<_> = bases.into_iter().map(|base| self.class_type(base)).collect();
        let mut parts = bases.into_iter().chain(fields).zip(&operands);
        if parts.any(|(part, operand)| self.elides_braces(part, Some(operand))) {
            return None;
        }
        let result = self.list_initialize(ty, operands, true, at);
        self.or_doubt(result)
    }

    pub fn is_aggregate(&self, ty: Type) -> bool {
        self.types().element(ty).is_some()
            || self
                .types()
                .class(ty)
                .is_some_and(|class| self.classes[class].special_members.is_aggregate)
    }

    pub(super) fn is_string_for(&self, array: Type, value: &Expr) -> bool {
        let is_character = |(element, _)| {
            matches!(
                self.types().scalar(element),
                Some(Scalar::Char | Scalar::SChar | Scalar::UChar)
            )
        };
        matches!(value.kind, ExprKind::String(_))
            && self.types().element(array).is_some_and(is_character)
    }

    pub(super) fn string_initialize(&mut self, ty: Type, value: Expr) -> Checked<Expr> {
        let (ExprKind::String(bytes), Some((element, length)), true) =
            (&value.kind, self.types().element(ty), self.is_string_for(ty, &value))
        else {
            return self.fail(
                Code::TypeMismatch,
                value.at,
                "an array is initialised with braces, or with a string if it holds characters",
            );
        };
        let length = length.unwrap_or(bytes.len() as u64);
        if length < bytes.len() as u64 {
            return self.fail(
                Code::TypeMismatch,
                value.at,
                format!("this string does not fit in {length} characters"),
            );
        }
        let ty = self.program.types.array(element.unqualified(), Some(length));
        if value.ty.is(ty) {
            return Ok(value.loaded());
        }
        let scalar = self.types().scalar(element).unwrap_or(Scalar::Char);
        let character =
            |byte: u8| Expr::integer(scalar.wrap(byte.into()), element.unqualified(), value.at);
        let elements = bytes.iter().copied().map(character).collect();
        Ok(Expr::prvalue(
            ExprKind::Aggregate { elements, filler: Some(Box::new(character(0))) },
            ty,
            value.at,
        ))
    }

    /// Takes as many operands as the aggregate has parts for. An index is its own only if it
    /// `is_braced`.
    pub(super) fn aggregate(
        &mut self,
        ty: Type,
        rest: &mut VecDeque<Operand>,
        is_braced: bool,
        at: TokenRange,
    ) -> Checked<Expr> {
        let ty = ty.unqualified();
        if let Some((element, length)) = self.types().element(ty) {
            self.require_complete_type(element, at)?;
            let mut elements = Vec::new();
            while length != Some(elements.len() as u64) {
                match rest.front() {
                    Some(Operand::Designated(Designator::Index(index), value))
                        if is_braced
                            && (elements.len() as i128
                                ..length
                                    .unwrap_or(DESIGNATOR_LIMIT)
                                    .min(DESIGNATOR_LIMIT)
                                    .into())
                                .contains(index) =>
                    {
                        elements.resize(*index as usize, self.omitted_part(element, at)?);
                        rest[0] = (**value).clone();
                    }
                    Some(Operand::Designated(..)) | None => break,
                    Some(_) => {}
                }
                let before = rest.len();
                elements.push(self.aggregate_part(element, rest, at)?);
                if rest.len() == before {
                    break;
                }
            }
            let is_full = length.is_none_or(|length| length == elements.len() as u64);
            let filler =
                if is_full { None } else { Some(Box::new(self.omitted_part(element, at)?)) };
            let ty = self.program.types.array(element, length.or(Some(elements.len() as u64)));
            return Ok(Expr::prvalue(ExprKind::Aggregate { elements, filler }, ty, at));
        }
        let Some(class) = self.types().class(ty) else { return Err(Failure::Silent) };
        if self.program.classes[class].is_union {
            return self.union(class, rest, at);
        }
        let mut elements = Vec::new();
        for index in 0..self.program.classes[class].bases.len() {
            let base = self.class_type(self.program.classes[class].bases[index].class);
            let is_given =
                rest.front().is_some_and(|next| !matches!(next, Operand::Designated(..)));
            elements.push(if is_given {
                self.aggregate_part(base, rest, at)?
            } else {
                self.omitted_part(base, at)?
            });
        }
        let object = Expr::lvalue(ExprKind::Initialised, ty, at);
        for index in 0..self.program.classes[class].fields.len() {
            let field = self.program.classes[class].fields[index].ty;
            elements.push(match self.is_next(class, index, rest) {
                true => self.aggregate_part(field, rest, at)?,
                false => self
                    .member_default(&object, index)?
                    .map_or_else(|| self.omitted_part(field, at), Ok)?,
            });
        }
        Ok(Expr::prvalue(ExprKind::Aggregate { elements, filler: None }, ty, at))
    }

    /// Whether the next operand is for this field. A designator that names the field is removed.
    fn is_next(&self, class: ClassId, index: usize, rest: &mut VecDeque<Operand>) -> bool {
        let field = &self.program.classes[class].fields[index];
        let (name, value) = match rest.front() {
            Some(Operand::Designated(Designator::Member(name), value)) => (name, value),
            Some(Operand::Designated(..)) | None => return false,
            Some(_) => return true,
        };
        if field.name.is_empty() {
            return self
                .types()
                .class(field.ty)
                .is_some_and(|inner| !self.bindings(self.classes[inner].scope, name).is_empty());
        }
        let is_named = *name == field.name;
        if is_named {
            rest[0] = (**value).clone();
        }
        is_named
    }

    fn union(
        &mut self,
        class: ClassId,
        rest: &mut VecDeque<Operand>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let ty = self.class_type(class);
        let Some(index) = (0..self.program.classes[class].fields.len())
            .find(|&index| self.is_next(class, index, rest))
        else {
            return self.value_initialize(ty, at);
        };
        let value = self.aggregate_part(self.program.classes[class].fields[index].ty, rest, at)?;
        Ok(Expr::prvalue(ExprKind::Union(index, Box::new(value)), ty, at))
    }

    /// A part takes the next operand if it can; an aggregate whose braces are left out takes several.
    fn aggregate_part(
        &mut self,
        ty: Type,
        rest: &mut VecDeque<Operand>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let is_elided = self.elides_braces(ty, rest.front());
        match rest.pop_front_if(|_| !is_elided) {
            Some(operand) => {
                self.expect_no_narrowing(&operand, ty)?;
                self.convert(operand, ty)
            }
            None => self.aggregate(ty, rest, false, at),
        }
    }

    fn elides_braces(&mut self, part: Type, next: Option<&Operand>) -> bool {
        self.is_aggregate(part)
            && match next {
                Some(Operand::List(..)) => false,
                Some(Operand::Value(value)) if self.is_string_for(part, value) => false,
                Some(operand) => {
                    self.types().element(part).is_some()
                        || self.implicit_conversion(operand, part, true).is_none()
                }
                None => true,
            }
    }

    fn omitted_part(&mut self, ty: Type, at: TokenRange) -> Checked<Expr> {
        match self.kind(ty) {
            TypeKind::Array(_, None) => Ok(Expr::prvalue(ExprKind::Zero, ty, at)),
            _ => self.value_initialize(ty, at),
        }
    }
}
