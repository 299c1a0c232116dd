//! Substitution failure ([temp.deduct]): what C++ forbids, though we could translate it.
//!
//! In ordinary code nvcc either rejects it or lets it pass. In a substitution it rules a template
//! out, and makes a trait or a constraint false, so there it is checked. Where nvcc is more lenient
//! than the standard even there, so are we.

use crate::sema::classes::special_members::SpecialMember;
use crate::sema::declarations::functions::CONSTRUCTOR;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// Does `work` as part of the substitution into the template of this name, or of none.
    pub fn substituting<T>(
        &mut self,
        name: Option<&'a str>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.templates.substitution, name);
        let result = work(self);
        self.templates.substitution = outer;
        result
    }

    /// The same for a function, whose friendships count.
    pub fn substituting_into<T>(
        &mut self,
        declared: FunctionDeclId,
        name: Option<&'a str>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.templates.substituted_function.replace(declared);
        let result = self.substituting(name, work);
        self.templates.substituted_function = outer;
        result
    }

    /// An error only in a substitution.
    pub fn substitution_error(&self, at: TokenRange, message: &str) -> Checked<()> {
        self.templates
            .substitution
            .map_or(Ok(()), |_| self.fail(Code::InvalidTemplate, at, message))
    }

    /// Checks that the bases from `first` on have no other member of the name that was found.
    pub fn expect_one_member(
        &mut self,
        class: ClassId,
        first: usize,
        name: &str,
        lookup_kind: LookupKind,
        found: &[Entity],
    ) -> Checked<()> {
        for index in first..self.classes[class].bases.len() {
            let other =
                self.lookup_member(self.classes[class].bases[index].0, name, lookup_kind)?;
            let is_same = match (found.first(), other.first()) {
                (None, _) | (_, None) => true,
                (Some(Entity::Failed { failure, .. }), _)
                | (_, Some(Entity::Failed { failure, .. })) => return Err(failure.clone()),
                (Some(&Entity::Typedef(a)), Some(&Entity::Typedef(b))) => {
                    self.typedef_type(a)? == self.typedef_type(b)?
                }
                (Some(&Entity::Function(a)), Some(&Entity::Function(b))) => {
                    a == b && self.function_decls[a].written.has(Keywords::STATIC)
                }
                (Some(&Entity::Tag(a)), Some(&Entity::Tag(b))) => {
                    a == b || self.template_of(a).is_some_and(|it| self.template_of(b) == Some(it))
                }
                (Some(Entity::Template(a)), Some(Entity::Template(b))) => a == b,
                (Some(Entity::Variable(a)), Some(Entity::Variable(b))) => a == b,
                (Some(Entity::Enumerator(a, _)), Some(Entity::Enumerator(b, _))) => a == b,
                _ => false,
            };
            if !is_same {
                return self.substitution_error(
                    self.program.classes[class].at,
                    &format!("several bases have a member `{name}`"),
                );
            }
        }
        Ok(())
    }

    /// The types of a complete class's bases, and of its fields with whether each has an initialiser.
    fn part_types(&mut self, class: ClassId) -> Vec<(Type, bool)> {
        let bases = self.program.classes[class].bases.clone();
        let mut all: Vec<_> =
            bases.iter().map(|base| (self.class_type(base.class), false)).collect();
        for (index, field) in self.program.classes[class].fields.iter().enumerate() {
            let item = self.data_member(class, index).and_then(|member| member.item);
            all.push((
                self.types().innermost(field.ty),
                item.is_some_and(|it| it.initializer.is_some()),
            ));
        }
        all
    }

    /// Checks that an implicit or defaulted special member is accessible, and not deleted.
    pub fn expect_special(
        &mut self,
        class: ClassId,
        special: SpecialMember,
        at: TokenRange,
    ) -> Checked<()> {
        if self.templates.substitution.is_none() {
            return Ok(());
        }
        let ty = self.class_type(class);
        if self.program.classes[class].marks.is_host_object {
            let what = format!("a test of how a `{}` can be built or assigned", self.show(ty));
            return self.refuse(at, &what, "write the answer as `true` or `false`");
        }
        let is_assignment =
            matches!(special, SpecialMember::CopyAssign | SpecialMember::MoveAssign);
        let own = self.own_functions(class, if is_assignment { "operator=" } else { CONSTRUCTOR });
        let defaulted = own.into_iter().find(|&it| {
            self.function_decls[it].is_defaulted()
                && self.function_decls[it].is_eligible
                && self.special_kind(ty, it) == Some(special)
        });
        let info = &self.classes[class];
        let is_deleted = match special {
            SpecialMember::Copy => info.special_members.declares_move,
            SpecialMember::Move => false,
            _ if info.closure.is_some() => {
                !self.has_cxx20 || !self.program.classes[class].fields.is_empty()
            }
            _ => special == SpecialMember::CopyAssign && info.special_members.declares_move,
        };
        match defaulted {
            Some(declared) => self.expect_declared_access(class, declared, at)?,
            None if is_deleted => {
                return self.substitution_error(at, "this special member is deleted");
            }
            None => {}
        }
        let parts = self.part_types(class);
        let is_trivial = |&(part, _): &(Type, bool)| {
            self.types().class(part).is_none_or(|part| {
                let special_members = self.classes[part].special_members;
                match special {
                    SpecialMember::Default => special_members.has_trivial_default,
                    _ if is_assignment => special_members.has_trivial_assignment,
                    _ => special_members.has_trivial_copy,
                }
            })
        };
        let is_chosen =
            special == SpecialMember::Default && parts.iter().any(|&(_, is_given)| is_given);
        if self.program.classes[class].is_union && !is_chosen && !parts.iter().all(is_trivial) {
            return self
                .substitution_error(at, "a member deletes this special member of its union");
        }
        let result = self.in_scope(self.classes[class].scope, |checker| {
            parts
                .into_iter()
                .filter(|&(_, is_given)| !is_given || special != SpecialMember::Default)
                .try_for_each(|(part, _)| checker.expect_part(part, special, at))
        });
        // A move that would be deleted leaves the copy.
        let copy = if is_assignment { SpecialMember::CopyAssign } else { SpecialMember::Copy };
        match result {
            Err(failure)
                if !failure.is_unknown()
                    && matches!(special, SpecialMember::Move | SpecialMember::MoveAssign)
                    && self.classes[class].special_members.is_implicit[copy as usize] =>
            {
                self.expect_special(class, copy, at)
            }
            result => result,
        }
    }

    fn expect_part(&mut self, ty: Type, special: SpecialMember, at: TokenRange) -> Checked<()> {
        let Some(class) = self.types().class(ty) else {
            let is_deleted = match special {
                SpecialMember::Copy => {
                    matches!(self.kind(ty), TypeKind::Reference { is_rvalue: true, .. })
                }
                SpecialMember::Move => false,
                _ => ty.is_const || self.types().referent(ty).is_some(),
            };
            return if is_deleted {
                self.substitution_error(at, "a member deletes this special member")
            } else {
                Ok(())
            };
        };
        let Some(&source) = self.special_parameters(class, special).first() else {
            return self.default_initialize(ty, at).map(drop);
        };
        let mut source = self.of_declared_type(ExprKind::Indeterminate, source, at);
        source.ty = source.ty.qualified_like(ty);
        let operands = vec![source.into()];
        match special {
            SpecialMember::Copy | SpecialMember::Move => {
                self.construct(ty.unqualified(), operands, true, Order::Unspecified, at)
            }
            _ => self.class_assignment(Expr::lvalue(ExprKind::Indeterminate, ty, at), operands, at),
        }
        .map(drop)
    }

    pub fn expect_destructible(&mut self, ty: Type, at: TokenRange) -> Checked<()> {
        let class = self.templates.substitution.and(self.types().class(self.types().innermost(ty)));
        let Some(class) = class.filter(|_| !self.is_member_pointer(ty)) else { return Ok(()) };
        self.complete_class(class, at)?;
        let own = self
            .own_functions(class, "~")
            .into_iter()
            .find(|&it| self.function_decls[it].is_eligible);
        if let Some(declared) = own {
            self.expect_declared_access(class, declared, at)?;
            if self.function_decls[declared].is_deleted() {
                return self.substitution_error(at, "this destructor is deleted");
            }
            if !self.function_decls[declared].is_defaulted() {
                return Ok(());
            }
        }
        let parts = self.part_types(class);
        self.in_scope(self.classes[class].scope, |checker| {
            parts.into_iter().try_for_each(|(part, _)| checker.expect_destructible(part, at))
        })
    }

    /// We see a class's definition from everywhere, so a test that precedes it has no answer.
    pub fn expect_defined_earlier(&self, ty: Type, at: TokenRange) -> Checked<()> {
        let class = self.templates.substitution.and(self.types().class(self.types().innermost(ty)));
        let is_later = class.map(|class| &self.classes[class]).is_some_and(|info| {
            let mut around = self.enclosing_scopes(info.scope).skip(1);
            info.syntax.is_some_and(|syntax| syntax.at.start > self.frame.point_of_instantiation)
                && around
                    .all(|it| self.is_namespace(it) || self.scopes.kind(it) == ScopeKind::Template)
        });
        if !is_later {
            return Ok(());
        }
        let what = format!("a test of the size of `{}` before its definition", self.show(ty));
        self.refuse(at, &what, "define the class first")
    }

    /// Checks an operand in braces.
    pub fn expect_no_narrowing(&mut self, operand: &Operand, to: Type) -> Checked<()> {
        let to = self.types().scalar(self.types().referent(to).unwrap_or(to));
        let (Some(_), Operand::Value(value), Some(to)) = (self.templates.substitution, operand, to)
        else {
            return Ok(());
        };
        let from = self.decay(value.ty);
        let is_narrowing = match self.program.arithmetic(from) {
            None => to == Scalar::Bool && self.types().pointee(from).is_some(),

            Some(from) if from.is_float() && !to.is_float() => true,
            Some(from) if holds_all(from, to) => false,
            Some(_) => match self.try_constant(&value.clone().loaded()).map(|it| it.kind) {
                Some(ExprKind::Integer(number)) => match to {
                    Scalar::Float => number as f32 as i128 != number,
                    Scalar::Double => number as f64 as i128 != number,
                    Scalar::LongDouble => false,
                    _ => to.wrap(number) != number,
                },
                Some(ExprKind::Float(number)) => {
                    to == Scalar::Float && number.is_finite() && (number as f32).is_infinite()
                }
                known => known.is_none(),
            },
        };
        if is_narrowing {
            self.substitution_error(value.at, "braces do not narrow a value")
        } else {
            Ok(())
        }
    }

    /// A class that converts to several numbers that a built-in operator takes makes it ambiguous.
    pub fn expect_one_number(&mut self, operand: &Expr, op: &str) -> Checked<()> {
        if self.templates.substitution.is_none() {
            return Ok(());
        }
        let takes_floats = !matches!(op, "%" | "&" | "|" | "^" | "<<" | ">>" | "~" | "[]");
        let types = self.scalar_conversions(operand);
        let numbers = types.iter().filter_map(|&ty| self.types().scalar(ty));
        match numbers.filter(|it| takes_floats || !it.is_float()).count() {
            0 | 1 => Ok(()),
            _ => self.substitution_error(operand.at, "this operand converts to several numbers"),
        }
    }

    /// Only `const_cast` drops qualifiers, and it does nothing else.
    pub fn expect_valid_cast(&mut self, keyword: &str, value: &Expr, to: Type) -> Checked<()> {
        if self.templates.substitution.is_none() {
            return Ok(());
        }
        let decayed = self.decay(value.ty);
        let targets = match self.types().referent(to) {
            Some(referent) => Some((value.ty, referent)),
            None => self.types().pointee(decayed).zip(self.types().pointee(to)),
        };

        let is_valid = match (keyword, targets) {
            ("const_cast", None) => false,
            ("const_cast", Some((from, to))) => {
                from.is(to) || self.types().pointee(from).and(self.types().pointee(to)).is_some()
            }
            ("reinterpret_cast", Some((from, to))) => to.is_as_qualified_as(from),

            ("static_cast", Some((from, target))) => {
                let is_view = self.types().pointee(to).is_some()
                    || self
                        .base_distance(from, target)
                        .or_else(|| self.base_distance(target, from))
                        .is_some();
                !is_view || target.is_as_qualified_as(from)
            }
            _ => true,
        };
        if is_valid {
            Ok(())
        } else {
            self.substitution_error(value.at, &format!("`{keyword}` cannot do this"))
        }
    }
}

/// Whether `to` has every value of `from`.
fn holds_all(from: Scalar, to: Scalar) -> bool {
    match (from, to) {
        _ if from.is_float() || to.is_float() => from.is_float() && from <= to,
        (Scalar::Bool, _) => true,
        (_, Scalar::Bool) => false,
        _ if from.is_signed() == to.is_signed() => from.size() <= to.size(),
        _ => to.is_signed() && from.size() < to.size(),
    }
}
