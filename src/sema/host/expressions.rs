//! Follows expressions, and gives each a type where its operands allow.
//!
//! Every operand is followed, whether or not the others have types. A value stands only for its type
//! and its category, so no class needs a layout.

use super::Certainty;
use super::calls::Explicit;
use crate::sema::declarations::functions::CONSTRUCTOR;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

/// How many `operator->` may follow one another.
const ARROW_LIMIT: usize = 16;

/// An operand, or why its type is not known.
pub type HostOperand = Checked<Operand>;

pub fn type_of(operand: &HostOperand) -> Option<Type> {
    if let Ok(Operand::Value(value)) = operand { Some(value.ty) } else { None }
}

fn without_parentheses<'a>(mut syntax: &'a ast::Expr<'a>) -> &'a ast::Expr<'a> {
    while let ast::ExprKind::Parentheses(inner) = syntax.kind {
        syntax = inner;
    }
    syntax
}

impl<'a> Checker<'a> {
    pub(super) fn follow(&mut self, syntax: &'a ast::Expr<'a>) -> HostOperand {
        use ast::ExprKind::*;
        let at = syntax.at;
        match syntax.kind {
            Name(name) => self.follow_name(name),
            Parentheses(inner) => self.follow(inner),
            Call(callee, arguments) | Launch(callee, arguments) => {
                self.follow_call(callee, arguments, at)
            }
            Member { object, is_arrow, name } => {
                let object = self.follow_member_object(object, is_arrow)?;
                let found = self.members_of(&object, name)?;
                self.host_entity(found, Some(object), name)
            }
            Prefix("&", inner) => {
                let object = self.follow_value(inner)?;
                Ok(self.address_of(object).into())
            }
            Prefix(op, inner) | Postfix(op, inner) => self.follow_operator(op, &[inner], at),
            Binary(op, left, right) => self.follow_operator(op, &[left, right], at),
            Index(array, index) => self.follow_operator("[]", &[array, index], at),
            Conditional(condition, then, otherwise) => {
                let first = self.follow_value(condition);
                let then = then.map_or(first, |then| self.follow_value(then));
                let otherwise = self.follow_value(otherwise);
                let (condition, then) = (Expr::integer(1, Type::BOOL, at), then?);
                Ok(self.unevaluated(|it| it.conditional(condition, then, otherwise?, at))?.into())
            }
            Cast(_, ty, inner) => {
                let ty = self.type_name(ty);
                let _ = self.follow_as(inner, ty.as_ref().ok().copied());
                self.stand_in(ty?, at)
            }
            Construct(ty, initializer) => {
                match (ast::TemplateArgument::Type(ty).bare_name(), initializer) {
                    // The parser may have taken a function for a type.
                    (Some(name), ast::Initializer::Parentheses(arguments)) => {
                        self.follow_named_call(name, arguments, at)
                    }
                    _ => {
                        let ty = self.type_name(ty);
                        let ty = self.follow_construction(ty, Some(initializer), at)?;
                        self.stand_in(ty, at)
                    }
                }
            }
            New { ty, initializer, .. } => {
                let derivations = match ty.declarator.derivations {
                    [inner @ .., ast::Derivation::Array(_)] | inner => inner,
                };
                let ty = self.host_type(&ty.specifiers, derivations);
                let ty = self.follow_construction(ty, initializer, at)?;
                let pointer = self.program.types.pointer(ty);
                self.stand_in(pointer, at)
            }
            List(elements) => {
                let elements = self.follow_all(elements).into_iter().collect::<Checked<_>>()?;
                Ok(Operand::List(elements, at))
            }
            Designated(_, inner) | Indexed(_, inner) | Expansion(inner) => {
                self.follow(inner).and(Err(Failure::Silent))
            }
            Fold { left, right, .. } => {
                left.into_iter().chain(right).for_each(|side| drop(self.follow_expansion(side)));
                Err(Failure::Silent)
            }
            Lambda(lambda) => self.follow_lambda(lambda, at),
            Statements(block) => {
                self.follow_statement(block);
                Err(Failure::Silent)
            }
            SizeOf(_) | AlignOf(_) | OffsetOf(..) => self.stand_in(Type::SIZE, at),
            Number(_) | Character(_) | String(_) | Bool(_) | NullPtr | This | SizeOfPack(_)
            | NoExcept(_) | Requires(..) | Refused(_) => self.unevaluated(|it| it.operand(syntax)),
        }
    }

    fn follow_value(&mut self, syntax: &'a ast::Expr<'a>) -> Checked<Expr> {
        let operand = self.follow(syntax)?;
        self.resolved_operand(operand)
    }

    /// The type of a pointer that is initialised may choose a function's instance ([over.over]).
    fn follow_as(&mut self, syntax: &'a ast::Expr<'a>, target: Option<Type>) -> HostOperand {
        let (ast::ExprKind::Prefix("&", &ast::Expr { kind, .. }) | kind) =
            without_parentheses(syntax).kind;
        let pointee = target.and_then(|ty| self.types().pointee(ty));
        if let (ast::ExprKind::Name(name), Some(function)) =
            (kind, pointee.and_then(|to| self.types().function(to)))
            && let Ok(found @ [Entity::Function(_), ..]) =
                self.require(name, LookupKind::Ordinary).as_deref()
        {
            let operands: Vec<_> =
                function.parameters.iter().map(|&ty| self.stand_in(ty, name.at)).collect();
            let explicit = self.host_arguments(&name.last);
            let callee = self.follow_overloads(found, explicit, None, Some(&operands), name.at)?;
            return self.callee_value(&callee, name.at);
        }
        self.follow(syntax)
    }

    pub(super) fn follow_all(&mut self, all: &'a [ast::Expr<'a>]) -> Vec<HostOperand> {
        let mut operands = Vec::new();
        for syntax in all {
            match syntax.kind {
                ast::ExprKind::Expansion(pattern) => {
                    operands.extend(self.follow_expansion(pattern))
                }
                _ => operands.push(self.follow(syntax)),
            }
        }
        operands
    }

    fn follow_expansion(&mut self, pattern: &'a ast::Expr<'a>) -> Vec<HostOperand> {
        let expanded = self.expand_if(true, pattern.at, |checker| match checker.follow(pattern) {
            Err(Failure::PackExhausted) => Err(Failure::PackExhausted),
            operand => Ok(operand),
        });
        expanded.map_or_else(|failure| vec![Err(failure)], |(operands, _)| operands)
    }

    pub(super) fn follow_initializer(
        &mut self,
        initializer: Option<ast::Initializer<'a>>,
    ) -> Vec<HostOperand> {
        use ast::Initializer::*;
        match initializer {
            Some(Parentheses(all))
            | Some(
                Copy(&ast::Expr { kind: ast::ExprKind::List(all), .. })
                | Braces(&ast::Expr { kind: ast::ExprKind::List(all), .. }),
            ) => self.follow_all(all),
            Some(Copy(value)) => vec![self.follow(value)],
            _ => Vec::new(),
        }
    }

    /// Follows the making of an object, and gives its type back.
    pub(super) fn follow_construction(
        &mut self,
        ty: Checked<Type>,
        initializer: Option<ast::Initializer<'a>>,
        at: TokenRange,
    ) -> Checked<Type> {
        let operands = match initializer {
            Some(ast::Initializer::Copy(value))
                if !matches!(value.kind, ast::ExprKind::List(_)) =>
            {
                vec![self.follow_as(value, ty.as_ref().ok().copied())]
            }
            other => self.follow_initializer(other),
        };
        let ty = ty?;
        self.follow_object(ty);
        if let Some(class) = self.types().class(ty).filter(|_| self.is_lead_type(ty)) {
            let found = self.host_members(class, CONSTRUCTOR);
            let is_copy = matches!(&operands[..], [Ok(Operand::Value(only))] if only.ty.is(ty));
            if !is_copy && initializer.is_some() {
                let _ =
                    self.follow_overloads(&found, Explicit::default(), None, Some(&operands), at);
            }
        }
        Ok(ty)
    }

    /// A value that has this declared type.
    pub(super) fn stand_in(&self, ty: Type, at: TokenRange) -> HostOperand {
        match self.is_dependent(ty) {
            true => Err(Failure::Dependent),
            false => Ok(self.of_declared_type(ExprKind::Indeterminate, ty, at).into()),
        }
    }

    pub(super) fn follow_name(&mut self, name: &'a ast::Name<'a>) -> HostOperand {
        let found = self.require(name, LookupKind::Ordinary)?;
        self.host_entity(found, None, name)
    }

    fn host_entity(
        &mut self,
        found: Vec<Entity>,
        object: Option<Expr>,
        name: &'a ast::Name<'a>,
    ) -> HostOperand {
        match found[0] {
            Entity::Field(class, index) => {
                let ty = self.host_field_type(class, index)?;
                let ty = match (self.types().referent(ty), object) {
                    (None, Some(object)) => ty.qualified_like(object.ty),
                    _ => ty,
                };
                let place = self.program.types.reference(ty, false);
                self.stand_in(place, name.at)
            }
            Entity::Function(_) => {
                let explicit = self.host_arguments(&name.last);
                let callee = self.follow_overloads(&found, explicit, None, None, name.at)?;
                self.callee_value(&callee, name.at)
            }
            _ => {
                if let Entity::Variable(variable) = found[0] {
                    self.follow_static_member(variable);
                }
                let operand =
                    self.unevaluated(|it| it.entity_operand(found, &name.last, name.at))?;
                if let Operand::Value(value) = &operand {
                    self.follow_constant(value, name.at);
                }
                Ok(operand)
            }
        }
    }

    fn follow_member_object(&mut self, object: &'a ast::Expr<'a>, is_arrow: bool) -> Checked<Expr> {
        let (mut object, at) = (self.follow_value(object)?, object.at);
        if !is_arrow {
            return Ok(object);
        }
        for _ in 0..ARROW_LIMIT {
            if self.types().class(object.ty).is_some() {
                let pointer = self.follow_member_call(object, "operator->", &[], at)?;
                object = self.resolved_operand(pointer)?;
            }
        }
        let pointer = self.value(object)?;
        self.dereference(pointer, at)
    }

    fn members_of(&mut self, object: &Expr, name: &'a ast::Name<'a>) -> Checked<Vec<Entity>> {
        let named = self.qualifier_of(name)?.and_then(|scope| self.class_of_scope(scope));
        let class = named.or(self.types().class(object.ty));
        let found = class.map(|class| self.host_members(class, name.last.text));
        found
            .filter(|found| !found.is_empty())
            .ok_or_else(|| self.no_member(object, name.last.text))
    }

    fn no_member(&self, object: &Expr, name: &str) -> Failure {
        let message = format!("`{}` has no known member `{name}`", self.show(object.ty));
        self.error(Code::UnknownMember, object.at, message)
    }

    fn follow_call(
        &mut self,
        callee: &'a ast::Expr<'a>,
        arguments: &'a [ast::Expr<'a>],
        at: TokenRange,
    ) -> HostOperand {
        let callee = without_parentheses(callee);
        let target = match callee.kind {
            ast::ExprKind::Name(name) => return self.follow_named_call(name, arguments, at),
            ast::ExprKind::Member { object, is_arrow, name } => {
                let object = self.follow_member_object(object, is_arrow);
                if let Ok(object) = &object
                    && let Some(result) = self.container_result(object.ty, name.last.text)
                {
                    self.follow_all(arguments);
                    return self.stand_in(result, at);
                }
                match object.and_then(|object| Ok((self.members_of(&object, name)?, object))) {
                    Ok((found, object)) if matches!(found[0], Entity::Function(_)) => {
                        let operands = self.follow_all(arguments);
                        let explicit = self.host_arguments(&name.last);
                        return self.follow_result(&found, explicit, Some(&object), &operands, at);
                    }
                    Ok((found, object)) => self.host_entity(found, Some(object), name),
                    Err(failure) => {
                        let operands = self.follow_all(arguments);
                        return self.follow_unknown_call(failure, &name.last, &operands);
                    }
                }
            }
            _ => self.follow(callee),
        };
        let operands = self.follow_all(arguments);
        self.follow_value_call(target, &operands, at)
    }

    fn follow_named_call(
        &mut self,
        name: &'a ast::Name<'a>,
        arguments: &'a [ast::Expr<'a>],
        at: TokenRange,
    ) -> HostOperand {
        let found = self.require(name, LookupKind::Ordinary);
        if let Ok([entity, ..]) = found.as_deref()
            && self.is_type(entity)
        {
            let initializer = Some(ast::Initializer::Parentheses(arguments));
            let ty = self.entity_type(entity.clone(), &name.last);
            let ty = self.follow_construction(ty, initializer, at)?;
            return self.stand_in(ty, at);
        }
        if found.is_err() && self.follow_dispatch(name, arguments) {
            return Err(Failure::Silent);
        }
        let operands = self.follow_all(arguments);
        if let Ok(found @ [entity, ..]) = found.as_deref()
            && !matches!(entity, Entity::Function(_))
        {
            let target = self.host_entity(found.to_vec(), None, name);
            return self.follow_value_call(target, &operands, at);
        }
        let mut all = found.clone().unwrap_or_default();
        if name.qualifiers.is_empty() && !name.is_global {
            all.extend(self.found_by_operands(name.last.text, &operands));
        }
        match found {
            Err(failure) if all.is_empty() => {
                self.follow_unknown_call(failure, &name.last, &operands)
            }
            _ => {
                let explicit = self.host_arguments(&name.last);
                self.follow_result(&all, explicit, None, &operands, name.at)
            }
        }
    }

    fn found_by_operands(&mut self, name: &str, operands: &[HostOperand]) -> Vec<Entity> {
        let known: Vec<_> = operands.iter().flatten().cloned().collect();
        self.lookup_argument_dependent(name, &known, u32::MAX)
    }

    fn follow_value_call(
        &mut self,
        target: HostOperand,
        operands: &[HostOperand],
        at: TokenRange,
    ) -> HostOperand {
        let target = target.and_then(|target| self.resolved_operand(target));
        let target = target.inspect_err(|why| self.follow_callbacks(operands, why))?;
        let pointee = self.types().pointee(target.ty).unwrap_or(target.ty);
        match self.types().function(pointee) {
            Some(function) => self.stand_in(function.result, at),
            None => self.follow_member_call(target, "operator()", operands, at),
        }
    }

    fn follow_member_call(
        &mut self,
        object: Expr,
        name: &str,
        operands: &[HostOperand],
        at: TokenRange,
    ) -> HostOperand {
        if let Some(result) = self.container_result(object.ty, name) {
            return self.stand_in(result, at);
        }
        let class = self.types().class(object.ty);
        match class.map(|class| self.host_members(class, name)).unwrap_or_default() {
            found if found.is_empty() => Err(self.no_member(&object, name)),
            found => self.follow_result(&found, Explicit::default(), Some(&object), operands, at),
        }
    }

    /// A function that we do not know may make objects of its template arguments.
    fn follow_unknown_call(
        &mut self,
        why: Failure,
        name: &'a ast::NamePart<'a>,
        operands: &[HostOperand],
    ) -> HostOperand {
        let arguments = self.host_arguments(name).arguments.unwrap_or_default();
        let types: Vec<_> = arguments.iter().filter_map(TemplateArgument::as_type).collect();
        types.iter().for_each(|&ty| self.follow_object(ty));
        self.follow_callbacks(operands, &why);
        let is_used = self.host.path.certainty != Certainty::Unused;
        if is_used && self.host.leads.is_templated_function(name.text) {
            let cause = Some(why.clone()).filter(|it| matches!(it, Failure::Error(..)));
            let cause = cause.or(self.host.path.gap.clone()).unwrap_or(Failure::Silent);
            self.host.uses.unknown_calls.push((name.at, cause));
        }
        let result = self.library_result(name.text, &types, operands).ok_or(why)?;
        self.stand_in(result, name.at)
    }

    fn follow_operator(
        &mut self,
        op: &str,
        syntax: &[&'a ast::Expr<'a>],
        at: TokenRange,
    ) -> HostOperand {
        let mut operands = vec![self.follow(syntax[0])];
        let first = type_of(&operands[0]);
        operands
            .extend(syntax.get(1).map(|right| self.follow_as(right, first.filter(|_| op == "="))));
        let name = format!("operator{op}");
        if let Some(class) = first.and_then(|ty| self.types().class(ty))
            && let Ok(Operand::Value(object)) = operands[0].clone()
            && (!self.host_members(class, &name).is_empty()
                || self.container_result(object.ty, &name).is_some())
        {
            return self.follow_member_call(object, &name, &operands[1..], at);
        }
        if operands
            .iter()
            .filter_map(type_of)
            .any(|ty| self.types().class(ty).is_some() && self.is_lead_type(ty))
        {
            let mut found = self.lookup_unqualified(&name, at.start, LookupKind::Ordinary)?;
            found.extend(self.found_by_operands(&name, &operands));
            if !found.is_empty() {
                return self.follow_result(&found, Explicit::default(), None, &operands, at);
            }
        }
        let is_pointer = first
            .is_some_and(|ty| matches!(self.kind(ty), TypeKind::Pointer(_) | TypeKind::Array(..)));
        let mut operands = operands.into_iter();
        let value = match (operands.next().ok_or(Failure::Silent)?, operands.next()) {
            (Err(_), Some(right)) if op == "," => return right,
            // Whatever its type, an offset leaves that of the pointer.
            (Ok(pointer), Some(Err(_))) if is_pointer && matches!(op, "+" | "[]") => {
                let offset = Expr::integer(0, Type::INT, at).into();
                self.unevaluated(|checker| checker.binary(op, pointer, offset, at))
            }
            (left, Some(right)) => {
                self.unevaluated(|checker| checker.binary(op, left?, right?, at))
            }
            (operand, None) => {
                let operand = self.resolved_operand(operand?)?;
                self.unevaluated(|checker| checker.unary(op, operand, true, at))
            }
        };
        value.map(Operand::Value)
    }
}
