//! Expressions ([expr]) and initialisation ([dcl.init]).
//!
//! This file has the dispatch on their syntax, and names as values.

mod aggregates;
mod assignments;
mod building;
mod builtin_operators;
mod calls;
mod casts;
mod conditional;
pub mod constants;
mod conversions;
pub mod initializers;
mod literals;
mod long_double;
mod members;
mod placement_new;

use super::names::lookup::{LookupKind, LookupResult};
use super::prelude::*;
use members::Member;

/// An expression that may need its target to have a type.
#[derive(Clone, Debug)]
pub enum Operand {
    Value(Expr),
    List(Vec<Operand>, TokenRange),
    OverloadSet(OverloadSet),
    /// `.member = value` or `[index] = value` in a list.
    Designated(Designator, Box<Operand>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Designator {
    Member(String),
    Index(i128),
}

/// An overload set.
#[derive(Clone, Debug)]
pub struct OverloadSet {
    pub found: LookupResult,
    pub explicit: Option<Vec<TemplateArgument>>,
    is_address: bool,
    pub at: TokenRange,
}

impl Operand {
    pub fn at(&self) -> TokenRange {
        match self {
            Self::Value(Expr { at, .. })
            | Self::List(_, at)
            | Self::OverloadSet(OverloadSet { at, .. }) => *at,
            Self::Designated(_, value) => value.at(),
        }
    }
}

impl From<Expr> for Operand {
    fn from(value: Expr) -> Self {
        Self::Value(value)
    }
}

fn between_commas<'a>(list: &ast::Expr<'a>) -> Vec<ast::Expr<'a>> {
    match list.kind {
        ast::ExprKind::Binary(",", first, &last) => [between_commas(first), vec![last]].concat(),
        _ => vec![*list],
    }
}

impl<'a> Checker<'a> {
    pub fn expression(&mut self, syntax: &'a ast::Expr<'a>) -> Checked<Expr> {
        let operand = self.operand(syntax)?;
        self.resolved_operand(operand)
    }

    /// A list of arguments, with its packs expanded.
    pub fn operands(&mut self, syntax: &'a [ast::Expr<'a>]) -> Checked<Vec<Operand>> {
        let mut operands = Vec::with_capacity(syntax.len());
        for argument in syntax {
            match argument.kind {
                ast::ExprKind::Expansion(pattern) => operands.extend(
                    self.expand_if(true, argument.at, |checker| checker.operand(pattern))?.0,
                ),
                _ => operands.push(self.operand(argument)?),
            }
        }
        Ok(operands)
    }

    /// An operand that has a type of its own.
    pub fn resolved_operand(&mut self, operand: Operand) -> Checked<Expr> {
        let functions = match operand {
            Operand::Value(value) => return Ok(value),
            Operand::OverloadSet(functions) => functions,
            other => {
                return self.fail(Code::TypeMismatch, other.at(), "a braced list has no type here");
            }
        };
        let function = self.only_function(&functions)?;
        let value = self.function_value(function, functions.at)?;
        Ok(if functions.is_address { self.address_of(value) } else { value })
    }

    pub fn only_function(&mut self, functions: &OverloadSet) -> Checked<FunctionId> {
        let specialize = |declared, checker: &mut Self| {
            checker.specialize(declared, functions.explicit.as_deref(), functions.at, |_, _, _| {
                Some(())
            })
        };
        let results: Vec<_> = self
            .canonical_functions(&functions.found)
            .into_iter()
            .map(|declared| specialize(declared, self))
            .collect();
        match (&results[..], &results.iter().flatten().collect::<Vec<_>>()[..]) {
            (_, [function]) => Ok(**function),
            ([Err(failure @ (Failure::Error(..) | Failure::Dependent))], _) => Err(failure.clone()),
            _ => Err(self
                .error(Code::AmbiguousName, functions.at, "this does not name one function")
                .help("cast it to the type of the overload that you mean")),
        }
    }

    pub fn function_value(&mut self, function: FunctionId, at: TokenRange) -> Checked<Expr> {
        if self.program.functions[function].this.is_some() {
            return Err(self.member_pointer_refusal(at));
        }
        Ok(Expr::lvalue(ExprKind::Function(function), self.type_of_function(function, at)?, at))
    }

    pub fn operand(&mut self, syntax: &'a ast::Expr<'a>) -> Checked<Operand> {
        let at = syntax.at;
        Ok(match syntax.kind {
            ast::ExprKind::Name(name) => return self.name(name),
            ast::ExprKind::Parentheses(inner) => match self.operand(inner)? {
                Operand::Value(value) => Expr { at, ..value }.into(),
                other => other,
            },
            ast::ExprKind::List(elements) => Operand::List(self.operands(elements)?, at),
            ast::ExprKind::Designated(name, value) => Operand::Designated(
                Designator::Member(name.to_owned()),
                Box::new(self.operand(value)?),
            ),
            ast::ExprKind::Indexed(index, value) => {
                let index = Designator::Index(self.constant_integer(index)?.1);
                Operand::Designated(index, Box::new(self.operand(value)?))
            }
            ast::ExprKind::Prefix("&", &ast::Expr { kind: ast::ExprKind::Name(name), .. })
                if let Some(pointer) = self.member_pointer(name, at) =>
            {
                pointer?.into()
            }
            ast::ExprKind::Prefix(op, inner) => match self.operand(inner)? {
                Operand::OverloadSet(functions) if op == "&" => {
                    Operand::OverloadSet(OverloadSet { is_address: true, at, ..functions })
                }
                operand => {
                    let value = self.resolved_operand(operand)?;
                    self.unary(op, value, true, at)?.into()
                }
            },
            ast::ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                self.binary(op, left, right, at)?.into()
            }
            _ => self.typed_expression(syntax)?.into(),
        })
    }

    /// The forms that always have a type.
    fn typed_expression(&mut self, syntax: &'a ast::Expr<'a>) -> Checked<Expr> {
        use ast::ExprKind::*;
        let at = syntax.at;
        match syntax.kind {
            Number(text) if let Some(start) = text.find('_') => {
                self.user_literal(text.split_at(start), at)
            }
            Number(text) => self.number(text, at),
            Character(text) => self.character(text, at),
            String(pieces) => {
                let bytes = self.string_bytes(pieces, at)?;
                Ok(self.string(bytes, at))
            }
            Bool(value) => Ok(Expr::integer(value.into(), Type::BOOL, at)),
            NullPtr => Ok(Expr::prvalue(ExprKind::Null, Type::NULL_PTR, at)),
            This => {
                let object = self.this_object(at)?;
                Ok(self.address_of(object))
            }
            Postfix(op, inner) => {
                let value = self.expression(inner)?;
                self.unary(op, value, false, at)
            }
            Index(array, index) => {
                let (array, index) = (self.operand(array)?, self.operand(index)?);
                self.binary("[]", array, index, at)
            }
            Conditional(first, None, otherwise) => {
                let (first, otherwise) = (self.expression(first)?, self.expression(otherwise)?);
                self.first_or(first, otherwise, at)
            }
            Conditional(condition, Some(then), otherwise) => {
                let (condition, then, otherwise) = (
                    self.expression(condition)?,
                    self.expression(then)?,
                    self.expression(otherwise)?,
                );
                self.conditional(condition, then, otherwise, at)
            }
            Call(callee, arguments) => self.call(callee, arguments, at),
            Member { object, is_arrow, name } => self.member_value(object, is_arrow, name, at),
            // The parser takes the `(T::f)` of `(T::f)(a, b)` for a type.
            Cast("", ty, &ast::Expr { kind: Parentheses(list), .. })
                if let Some(name) = ast::TemplateArgument::Type(ty).bare_name()
                    && self
                        .require(name, LookupKind::Ordinary)
                        .is_ok_and(|found| matches!(found[0], Entity::Function(_))) =>
            {
                let callee = self.arena.alloc(ast::Expr { kind: Name(name), at: name.at });
                let callee = self.arena.alloc(ast::Expr { kind: Parentheses(callee), at: ty.at });
                self.call(callee, self.arena.alloc_slice_copy(&between_commas(list)), at)
            }
            Cast(keyword, ty, inner) => {
                let (ty, operand) = (self.type_name(ty)?, self.operand(inner)?);
                self.cast(keyword, ty, operand, at)
            }
            Construct(ty, initializer) => self.construction(ty, initializer, at),
            SizeOf(operand) => {
                let ty = self.measured_type(operand)?;
                // nvcc gives these a size, as GNU C does.
                if matches!(self.kind(ty), TypeKind::Void | TypeKind::Function(_)) {
                    return Ok(Expr::integer(1, Type::SIZE, at));
                }
                if ty.is(Type::LONG_DOUBLE) {
                    return Ok(Expr::integer(16, Type::SIZE, at));
                }
                self.require_complete_type(ty, at)?;
                self.expect_defined_earlier(ty, at)?;
                self.refuse_sizeless(ty, at)?;
                self.expect_exact_captures(ty, at)?;
                self.expect_real_size(ty, at)?;
                Ok(Expr::prvalue(ExprKind::SizeOf(ty), Type::SIZE, at))
            }
            AlignOf(operand) => {
                Ok(Expr::integer(self.align_of(operand, at)?.into(), Type::SIZE, at))
            }
            SizeOfPack(name) => {
                match &self.lookup_unqualified(name, at.start, LookupKind::Ordinary)?[..] {
                    [Entity::Pack { is_open: true, .. }] => Err(Failure::Dependent),
                    [Entity::Pack { elements, .. }] => {
                        Ok(Expr::integer(elements.len() as i128, Type::SIZE, at))
                    }
                    _ => self.fail(Code::InvalidTemplate, at, format!("`{name}` is not a pack")),
                }
            }
            OffsetOf(ty, designator) => {
                let ty = self.type_name(ty)?;
                self.require_complete_type(ty, at)?;
                Ok(Expr::integer(self.offset_of(ty, designator)?.1, Type::SIZE, at))
            }
            NoExcept(operand) => {
                Ok(Expr::integer(self.noexcept_operator(operand)?.into(), Type::BOOL, at))
            }
            Fold { op, left, right } => self.fold(op, left, right, at),
            Lambda(lambda) => self.lambda(lambda, at),
            Requires(parameters, requirements) => {
                let is_met = self.satisfies_requirements(parameters, requirements)?;
                Ok(Expr::integer(is_met.into(), Type::BOOL, at))
            }
            Statements(block) => self.statement_expression(block, at),
            New { placement: [place], ty, initializer } => {
                self.placement_new(place, ty, initializer, at)
            }
            New { .. } | Refused("delete") => self.refuse(
                at,
                "`new` and `delete` on the device",
                "allocate on the host and pass the memory in, or use a local variable",
            ),
            Launch(..) => {
                self.refuse(at, "a launch from the device", "launch both kernels from the host")
            }
            Refused("throw") => {
                self.refuse(at, "an exception", "return an error code, or use `assert`")
            }
            Refused("noexcept") => {
                self.fail(Code::Syntax, at, "the condition of this `noexcept` does not parse")
            }
            Refused("typeid") => {
                self.refuse(at, "`typeid`", "use a tag that says which class it is")
            }
            Refused(what) => {
                self.refuse(at, &format!("`{what}`"), "device code cannot use it in CUDA either")
            }
            Expansion(_) => self.fail(Code::InvalidTemplate, at, "a pack cannot be expanded here"),
            Name(_) | Parentheses(_) | List(_) | Designated(..) | Indexed(..) | Prefix(..)
            | Binary(..) => self.expression(syntax),
        }
    }

    fn member_value(
        &mut self,
        object: &'a ast::Expr<'a>,
        is_arrow: bool,
        name: &'a ast::Name<'a>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let object = self.member_object(object, is_arrow)?;
        match self.member(object, name, at)? {
            Member::Value(value) => Ok(value),
            Member::OverloadSet(..) => self.fail(
                Code::TypeMismatch,
                at,
                format!("the member function `{}` must be called", name.last.text),
            ),
        }
    }

    fn construction(
        &mut self,
        written: &'a ast::TypeName<'a>,
        initializer: ast::Initializer<'a>,
        at: TokenRange,
    ) -> Checked<Expr> {
        // The parser may have taken a function for a type.
        if let (Some(name), ast::Initializer::Parentheses(arguments)) =
            (ast::TemplateArgument::Type(written).bare_name(), initializer)
        {
            return self.call(
                self.arena.alloc(ast::Expr { kind: ast::ExprKind::Name(name), at: name.at }),
                arguments,
                at,
            );
        }
        let init = self.init(Some(initializer))?;
        let ty = match self.deduced_template(&written.specifiers) {
            Some(template) => self.deduce_class(template, &init, at)?,
            None => self.type_name(written)?,
        };
        self.functional_cast(ty, init, at)
    }

    pub fn measured_type(&mut self, operand: ast::TemplateArgument<'a>) -> Checked<Type> {
        let ty = match (operand.bare_name(), operand) {
            (None, ast::TemplateArgument::Type(ty)) => self.type_name(ty)?,
            (Some(name), _) => self.type_of(
                self.arena.alloc(ast::Expr { kind: ast::ExprKind::Name(name), at: name.at }),
            )?,
            (None, ast::TemplateArgument::Value(value)) => self.type_of(value)?,
        };
        Ok(self.types().referent(ty).unwrap_or(ty))
    }

    fn type_of(&mut self, syntax: &'a ast::Expr<'a>) -> Checked<Type> {
        self.as_type(syntax)?.map_or_else(
            || {
                let value = self.unevaluated(|checker| checker.expression(syntax))?;
                if self.bit_field_width(&value).is_some() && value.category != Category::Prvalue {
                    self.substitution_error(value.at, "a bit-field cannot be measured")?;
                }
                Ok(value.ty)
            },
            Ok,
        )
    }

    pub fn name(&mut self, name: &'a ast::Name<'a>) -> Checked<Operand> {
        match (self.require(name, LookupKind::Ordinary), self.frame.function) {
            (Err(_), Some(function))
                if matches!(
                    name.last.text,
                    "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__"
                ) =>
            {
                let text = match name.last.text {
                    "__PRETTY_FUNCTION__" => self.pretty_function(function, name.at)?,
                    _ => self.function_name(function, name.at)?,
                };
                Ok(self.string(text.into_bytes(), name.at).into())
            }
            (found, _) => self.entity_operand(found?, &name.last, name.at),
        }
    }

    pub fn entity_operand(
        &mut self,
        found: LookupResult,
        part: &'a ast::NamePart<'a>,
        at: TokenRange,
    ) -> Checked<Operand> {
        let value = match (&found[0], part.arguments) {
            (Entity::Function(_), _) => {
                return Ok(Operand::OverloadSet(OverloadSet {
                    explicit: self.explicit_arguments(part)?,
                    found,
                    is_address: false,
                    at,
                }));
            }
            (&Entity::Local(local), None) => self.local_value(local, at),
            (&Entity::Variable(variable), None) => self.variable_value(variable, at),
            (&Entity::Field(class, index), None) => self.field_through(None, class, index, at),
            (&Entity::Enumerator(id, index), None) => self.enumerator(id, index, at),
            (Entity::Argument(argument), None) => self.argument_value(argument, at),
            (&Entity::Template(template), Some(arguments))
                if self.templates[template].is_variable() =>
            {
                let arguments = self.template_arguments(arguments)?;
                self.template_variable(template, arguments, at)
            }
            (Entity::Failed { failure, .. }, _) => Err(failure.clone()),
            (entity, _) if self.is_type(entity) => Err(self
                .error(
                    Code::TypeMismatch,
                    at,
                    format!("expected a value, but `{}` is a type", part.text),
                )
                .help("if it depends on a template parameter, put `typename` before it")),
            _ => self.fail(Code::TypeMismatch, at, format!("`{}` is not a value here", part.text)),
        };
        value.map(Operand::Value)
    }
}
