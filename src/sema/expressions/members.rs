//! Member access, and `this` ([expr.ref]).

use crate::sema::names::lookup::{LookupKind, LookupResult};
use crate::sema::prelude::*;

/// How many `operator->` may follow one another.
const ARROW_LIMIT: usize = 64;

pub enum Member {
    Value(Expr),
    /// The object, and the overloads to call on it.
    OverloadSet(Expr, LookupResult),
}

impl<'a> Checker<'a> {
    /// `*this`. In a lambda it is the captured one.
    pub fn this_object(&mut self, at: TokenRange) -> Checked<Expr> {
        let object = if self.closure().is_some() {
            self.captured(None, at)
        } else {
            self.frame.object.clone()
        };
        match object {
            Some(Expr { kind: ExprKind::Dereference(this), ty, .. }) => {
                Ok(Expr::lvalue(ExprKind::Dereference(Box::new(Expr { at, ..*this })), ty, at))
            }
            Some(object) => Ok(Expr { at, ..object }),
            None => self.fail(Code::InvalidStatement, at, "there is no `this` here"),
        }
    }

    /// `&name`, if that is a pointer to a member. Only its type is of any use.
    pub(super) fn member_pointer(
        &mut self,
        name: &'a ast::Name<'a>,
        at: TokenRange,
    ) -> Option<Checked<Expr>> {
        name.qualifiers.first()?;
        let found = self.require(name, LookupKind::Ordinary).ok()?;
        let (class, member) = match self
            .unevaluated(|checker| checker.entity_operand(found.clone(), &name.last, at))
            .ok()?
        {
            Operand::Value(value)
                if let [Entity::Field(class, _)] = found[..]
                    && self.bit_field_width(&value).is_none() =>
            {
                (self.class_type(class), value.ty)
            }
            Operand::OverloadSet(functions) => {
                let function = self.only_function(&functions);
                let function = self.or_doubt(function)?;
                let this = self.program.functions[function].this?;
                let ty = match self.type_of_function(function, at) {
                    Ok(ty) => ty,
                    Err(failure) => return Some(Err(failure)),
                };
                let rvalue_qualifier = self.functions[function].signature.rvalue_qualifier;
                (this, self.program.types.for_object(ty, this, rvalue_qualifier))
            }
            _ => return None,
        };
        Some(match self.frame.is_unevaluated {
            true => self
                .member_pointer_type(class, member, at)
                .map(|ty| Expr::prvalue(ExprKind::Indeterminate, ty, at)),
            false => Err(self.member_pointer_refusal(at)),
        })
    }

    /// What stands before `.`, or what the left side of `->` points to.
    pub(super) fn member_object(
        &mut self,
        object: &'a ast::Expr<'a>,
        is_arrow: bool,
    ) -> Checked<Expr> {
        let mut object = self.expression(object)?;
        if !is_arrow {
            return Ok(object);
        }
        for _ in 0..ARROW_LIMIT {
            let (found, at) = (self.members_named(object.ty, "operator->")?, object.at);
            if found.is_empty() {
                break;
            }
            object = self.call_found("operator->", &found, None, Some(object), Vec::new(), at)?;
        }
        let (at, ty, pointer) = (object.at, object.ty, self.value(object)?);
        self.dereference(pointer, at)
            .map_err(|failure| self.unless_lacking(failure, ty, "operator->"))
    }

    pub(super) fn member(
        &mut self,
        mut object: Expr,
        name: &'a ast::Name<'a>,
        at: TokenRange,
    ) -> Checked<Member> {
        let Some(mut class) = self.types().class(object.ty) else {
            let failure = self.error(
                Code::UnknownMember,
                name.at,
                format!("a `{}` has no member `{}`", self.show(object.ty), name.last.text),
            );
            return Err(if self.types().pointee(object.ty).is_some() {
                failure.help("use `->` on a pointer")
            } else {
                failure
            });
        };
        self.declare_members(class)
            .map_err(|failure| self.noted(failure, at, "device code looks inside it here"))?;
        if !name.qualifiers.is_empty() {
            let inside = self.in_scope(self.classes[class].scope, |checker| {
                checker.qualifier(name.is_global, name.qualifiers)
            });
            let scope = inside.or_else(|_| self.qualifier(name.is_global, name.qualifiers))?;
            class = scope.and_then(|scope| self.class_of_scope(scope)).unwrap_or(class);
            let base = self.class_type(class);
            self.expect_base_access(object.ty, base, at)?;
            object = self.as_base(object.materialized(), base)?;
        }
        if name.last.text == "operator=" {
            return Ok(Member::OverloadSet(
                object,
                self.lookup_member(class, "operator=", LookupKind::Ordinary)?,
            ));
        }
        let mut found =
            self.require_part(Some(self.classes[class].scope), &name.last, LookupKind::Ordinary)?;
        if let Some(ty) = name.last.ty {
            let wanted = self.type_name(ty)?;
            found = self
                .conversion_functions(object.ty)
                .into_iter()
                .filter(|&declared| {
                    self.pattern(declared).is_ok_and(|signature| signature.result == wanted)
                })
                .map(Entity::Function)
                .collect();
        }
        Ok(match found.first() {
            Some(&Entity::Field(owner, index)) => {
                Member::Value(self.field_through(Some(object), owner, index, at)?)
            }
            None | Some(Entity::Function(_)) => Member::OverloadSet(object, found),
            Some(_) => {
                let operand = self.entity_operand(found, &name.last, at)?;
                let value = self.resolved_operand(operand)?;
                Member::Value(if object.may_have_effects() { object.then(value) } else { value })
            }
        })
    }

    /// A field of `owner`, which is the object's class, a base of it, or an anonymous member. With
    /// no object it is a field of `*this`, or of a function's anonymous union.
    pub(super) fn field_through(
        &mut self,
        object: Option<Expr>,
        owner: ClassId,
        index: usize,
        at: TokenRange,
    ) -> Checked<Expr> {
        let ty = self.class_type(owner);
        let is_own = object.as_ref().is_some_and(|object| object.ty.is(ty));
        let holder = match (self.classes[owner].holder.clone().filter(|_| !is_own), object) {
            (Some(Entity::Field(outer, which)), object) => {
                self.field_through(object, outer, which, at)?
            }
            (Some(Entity::Local(local)), _) => self.local_value(local, at)?,
            (Some(Entity::Variable(variable)), _) => self.variable_value(variable, at)?,
            (_, Some(object)) => object.materialized(),
            (_, None) => match self.this_object(at) {
                Ok(object) if self.base_distance(object.ty, ty).is_some() => object,
                _ if self.frame.is_unevaluated => {
                    let null = Expr::prvalue(ExprKind::Null, self.program.types.pointer(ty), at);
                    Expr::lvalue(ExprKind::Dereference(Box::new(null)), ty, at)
                }
                _ => return self.fail(Code::UnknownMember, at, "this member needs an object"),
            },
        };
        // Inside its class, an earlier member may be measured before the class is complete.
        if !(matches!(self.classes[owner].layout_state, Lazy::Busy)
            && index < self.program.classes[owner].fields.len())
        {
            self.complete_class(owner, at)?;
        }
        let holder = self.as_base(holder, ty)?;
        Ok(self.field_of(holder, index, at))
    }

    /// A field of a glvalue of a complete class.
    pub fn field_of(&self, object: Expr, index: usize, at: TokenRange) -> Expr {
        let Some((class, field)) = self.types().class(object.ty).zip(self.field(object.ty, index))
        else {
            return object;
        };
        let is_mutable = || {
            self.data_member(class, index)
                .is_some_and(|member| member.specifiers.keywords.has(Keywords::MUTABLE))
        };
        let mut ty = field.ty.qualified_like(object.ty);
        ty.is_const &= !object.ty.is_const || !is_mutable();
        let (ty, category) = self
            .types()
            .referent(field.ty)
            .map_or((ty, object.category), |to| (to, Category::Lvalue));
        Expr { kind: ExprKind::Field(Box::new(object), index), ty, category, at }
    }

    /// The width of the bit-field that an expression is, reads or assigns.
    pub fn bit_field_width(&self, expr: &Expr) -> Option<u32> {
        match &expr.kind {
            ExprKind::Field(object, index) => {
                self.field(object.ty, *index)?.bits.map(|(_, width)| width)
            }
            ExprKind::Load(inner)
            | ExprKind::Comma(_, inner)
            | ExprKind::Assign(inner, _)
            | ExprKind::Compound { target: inner, .. }
            | ExprKind::Step { target: inner, .. } => self.bit_field_width(inner),
            _ => None,
        }
    }

    pub(super) fn offset_of(
        &mut self,
        ty: Type,
        designator: &'a ast::Expr<'a>,
    ) -> Checked<(Type, i128)> {
        let (outer, offset, name) = match designator.kind {
            ast::ExprKind::Name(name) => (ty, 0, name),
            ast::ExprKind::Member { object, is_arrow: false, name } => {
                let (outer, offset) = self.offset_of(ty, object)?;
                (outer, offset, name)
            }
            ast::ExprKind::Index(array, index)
                if let (array, offset) = self.offset_of(ty, array)?
                    && let Some((element, _)) = self.types().element(array) =>
            {
                let size = self.require_complete_type(element, designator.at)?.0;
                return Ok((element, offset + self.constant_integer(index)?.1 * i128::from(size)));
            }
            _ => return self.fail(Code::Syntax, designator.at, "expected a member"),
        };
        let object = Expr::lvalue(ExprKind::Initialised, outer, designator.at);
        let Member::Value(member) = self.member(object, name, designator.at)? else {
            return self.fail(Code::UnknownMember, name.at, "a function has no offset");
        };
        let (mut inner, mut total) = (&member, offset);
        while let ExprKind::Field(object, index) | ExprKind::Base(object, index) = &inner.kind {
            let class =
                &self.program.classes[self.types().class(object.ty).ok_or(Failure::Silent)?];
            total += i128::from(if matches!(inner.kind, ExprKind::Base(..)) {
                class.bases[*index].offset
            } else {
                class.fields[*index].offset
            });
            inner = object;
        }
        Ok((member.ty, total))
    }
}
