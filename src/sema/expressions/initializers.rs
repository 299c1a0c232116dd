//! Initialisation: by copy, with parentheses, and with braces ([dcl.init], [dcl.init.list]).

use std::collections::VecDeque;

use super::Designator;
use crate::sema::declarations::functions::CONSTRUCTOR;
use crate::sema::overloads::{Call, Candidate};
use crate::sema::prelude::*;

/// An initialiser whose expressions have been checked.
pub enum Init {
    None,
    Copy(Operand),
    Parentheses(Vec<Operand>),
    Braces(Vec<Operand>),
}

impl Init {
    pub fn operands(&self) -> &[Operand] {
        match self {
            Self::None => &[],
            Self::Copy(Operand::List(operands, _))
            | Self::Parentheses(operands)
            | Self::Braces(operands) => operands,
            Self::Copy(operand) => std::slice::from_ref(operand),
        }
    }
}

impl<'a> Checker<'a> {
    pub fn init(&mut self, written: Option<ast::Initializer<'a>>) -> Checked<Init> {
        Ok(match written {
            Some(ast::Initializer::Copy(value)) => Init::Copy(self.operand(value)?),
            Some(ast::Initializer::Parentheses(values)) => {
                Init::Parentheses(self.operands(values)?)
            }
            Some(ast::Initializer::Braces(&ast::Expr {
                kind: ast::ExprKind::List(values),
                ..
            })) => Init::Braces(self.operands(values)?),
            _ => Init::None,
        })
    }

    pub fn initialize(&mut self, ty: Type, init: Init, at: TokenRange) -> Checked<Expr> {
        let is_class = self.types().class(ty).is_some();
        match init {
            Init::None => self.default_initialize(ty, at),
            Init::Copy(operand) => self.convert(operand, ty),
            Init::Braces(operands) if self.types().referent(ty).is_some() => {
                self.convert(Operand::List(operands, at), ty)
            }
            Init::Braces(operands) => self.list_initialize(ty.unqualified(), operands, true, at),
            Init::Parentheses(mut operands) => match &operands[..] {
                [] => self.value_initialize(ty, at),
                [Operand::Value(only)] if only.ty.is(ty) => {
                    self.convert_as(operands.swap_remove(0), ty, true)
                }
                [_] if !is_class => self.convert_as(operands.swap_remove(0), ty, true),
                _ if is_class => self.construct_directly(ty.unqualified(), operands, at),
                _ => self.fail(
                    Code::TypeMismatch,
                    at,
                    format!("a `{}` takes one initialiser", self.show(ty)),
                ),
            },
        }
    }

    /// Where no constructor fits, an `explicit` conversion function may supply the object, or in
    /// C++20 the operands are an aggregate's parts.
    fn construct_directly(
        &mut self,
        ty: Type,
        operands: Vec<Operand>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let source = match &operands[..] {
            [Operand::Value(only)] if !self.conversion_functions(only.ty).is_empty() => {
                Some(only.clone())
            }
            _ => None,
        };
        self.require_complete_type(ty, at)?;
        let parts = (self.has_cxx20 && self.is_aggregate(ty)).then(|| operands.clone());
        self.construct(ty, operands, true, Order::Unspecified, at).or_else(|failure| {
            if failure.is_unknown() {
                return Err(failure);
            }
            let converted = source.map(|source| self.convert_as(source.into(), ty, true));
            let converted = converted.and_then(|result| self.or_doubt(result));
            converted.or_else(|| self.aggregate_from_parentheses(ty, parts?, at)).ok_or(failure)
        })
    }

    /// The `T` of `std::initializer_list<T>`.
    pub fn initializer_list_element(&self, ty: Type) -> Option<Type> {
        let (template, arguments) = self.classes[self.types().class(ty)?].instance.as_ref()?;
        match arguments[..] {
            [TemplateArgument::Type(element)] if self.is_initializer_list(*template) => {
                Some(element)
            }
            _ => None,
        }
    }

    pub(super) fn list_initialize(
        &mut self,
        ty: Type,
        mut operands: Vec<Operand>,
        is_direct: bool,
        at: TokenRange,
    ) -> Checked<Expr> {
        let class = self.types().class(ty);
        if let Some(class) = class {
            self.complete_class(class, at)?;
        }
        let is_whole = match &operands[..] {
            [Operand::Value(only)] if class.is_some() => {
                self.base_distance(only.ty, ty).is_some()
                    && (self.is_aggregate(ty) || only.ty.is(ty))
            }
            [Operand::Value(only)] if self.types().element(ty).is_some() => {
                self.is_string_for(ty, only)
            }
            _ => false,
        };
        if is_whole {
            return self.convert_as(operands.swap_remove(0), ty, is_direct);
        }
        if let Some(element) = self.initializer_list_element(ty) {
            return self.initializer_list(ty, element, operands, at);
        }
        if self.is_aggregate(ty) {
            let mut rest = VecDeque::from(operands);
            let value = self.aggregate(ty, &mut rest, true, at)?;
            return match rest.front() {
                Some(Operand::Designated(Designator::Index(_), value)) => self.refuse(
                    value.at(),
                    "an array designator that is out of order or out of bounds",
                    "list the elements in order",
                ),
                Some(Operand::Designated(Designator::Member(name), value)) => self.fail(
                    Code::UnknownMember,
                    value.at(),
                    format!(
                        "`{}` has no member `{name}` after those already initialised",
                        self.show(ty)
                    ),
                ),
                Some(extra) => self.fail(
                    Code::TypeMismatch,
                    extra.at(),
                    format!("there are too many initialisers for `{}`", self.show(ty)),
                ),
                None => Ok(value),
            };
        }
        let is_empty = operands.is_empty();
        let value = match (class, &operands[..]) {
            (_, []) => self.value_initialize(ty, at),
            (Some(class), _) => {
                let list = Operand::List(operands.clone(), at);
                match self.list_constructor(class, &list)? {
                    Some(chosen) => {
                        self.build_object(class, &chosen, vec![list], Order::LeftToRight, at)
                    }
                    None => self.construct(ty, operands, true, Order::LeftToRight, at),
                }
            }
            (None, [Operand::Value(only)])
                if is_direct
                    && matches!(self.kind(ty), TypeKind::Enum(_))
                    && self.types().scalar(only.ty).is_some() =>
            {
                if let TypeKind::Enum(id) = self.kind(ty) {
                    if !self.enums[id].is_fixed {
                        self.substitution_error(
                            at,
                            "this enumeration has no fixed underlying type",
                        )?;
                    }
                    self.expect_no_narrowing(
                        &operands[0],
                        Type::scalar(self.program.enums[id].underlying),
                    )?;
                }
                self.cast("static_cast", ty, operands.swap_remove(0), at)
            }
            (None, [only]) => {
                self.expect_no_narrowing(only, ty)?;
                self.convert_as(operands.swap_remove(0), ty, is_direct)
            }
            (None, _) => self.fail(
                Code::TypeMismatch,
                at,
                format!("there are too many initialisers for `{}`", self.show(ty)),
            ),
        }?;
        if let ExprKind::Construct { constructor, .. } = value.kind
            && !is_direct
            && self.functions[constructor]
                .declared
                .is_some_and(|it| self.function_decls[it].written.has(Keywords::EXPLICIT))
        {
            // nvcc passes over an overload whose parameter the list could make only explicitly.
            let message = "this constructor is `explicit`";
            if !is_empty {
                return self.fail(Code::TypeMismatch, at, message);
            }
            self.substitution_error(at, message)?;
        }
        Ok(value)
    }

    /// The best constructor that takes the list as a `std::initializer_list`, if any does.
    fn list_constructor(&mut self, class: ClassId, list: &Operand) -> Checked<Option<Candidate>> {
        let owners = [&[class], &self.classes[class].inherited[..]].concat();
        let mut own: Vec<_> =
            owners.iter().flat_map(|&owner| self.own_functions(owner, CONSTRUCTOR)).collect();
        own.retain(|&declared| self.takes_initializer_list(declared));
        let found: Vec<_> = own.into_iter().map(Entity::Function).collect();
        let name = self.program.classes[class].naming.source.clone();
        let mut call = Call::new(&name, None, std::slice::from_ref(list), list.at());
        let candidates = self.candidates(&found, &mut call);
        (!candidates.is_empty() || !call.doubts.is_empty())
            .then(|| self.choose_candidate(candidates, &call))
            .transpose()
    }

    pub fn takes_initializer_list(&mut self, declared: FunctionDeclId) -> bool {
        self.first_parameter(declared).is_some_and(|ty| self.initializer_list_element(ty).is_some())
    }

    /// The type of a function's first parameter, without any reference.
    pub fn first_parameter(&mut self, declared: FunctionDeclId) -> Option<Type> {
        let signature =
            self.pattern(declared).or_else(|failure| match self.function_decls[declared].header {
                None if failure.is_unknown() => self.recovered_signature(declared, &[]),
                _ => Err(failure),
            });
        let ty = *signature.ok()?.parameters.first()?;
        Some(self.types().referent(ty).unwrap_or(ty))
    }

    fn initializer_list(
        &mut self,
        ty: Type,
        element: Type,
        operands: Vec<Operand>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let length = operands.len() as u64;
        let first = if length == 0 {
            Expr::prvalue(ExprKind::Null, self.program.types.pointer(element.constant()), at)
        } else {
            let array = self.list_array(element, operands, at)?;
            self.value(array)?
        };
        Ok(Expr::prvalue(
            ExprKind::Aggregate {
                elements: vec![first, Expr::integer(length.into(), Type::SIZE, at)],
                filler: None,
            },
            ty,
            at,
        ))
    }

    /// A temporary array of constants that holds a list's elements.
    pub fn list_array(
        &mut self,
        element: Type,
        operands: Vec<Operand>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let ty = self.program.types.array(element.unqualified(), Some(operands.len() as u64));
        let elements = operands
            .into_iter()
            .map(|operand| self.convert(operand, element))
            .collect::<Checked<_>>()?;
        Ok(Expr {
            ty: ty.constant(),
            ..Expr::prvalue(ExprKind::Aggregate { elements, filler: None }, ty, at).materialized()
        })
    }
}
