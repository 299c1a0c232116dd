//! Template arguments, and their binding to parameters ([temp.arg]).

use super::deduction::PACK;
use crate::sema::declarations::TemplateHead;
use crate::sema::declarations::type_names::is_auto;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Type(Type),
    /// An integer, an enumerator or a null pointer.
    Value(i128, Type),
    Function(FunctionId),
    /// An overload set, until its parameter's type chooses one.
    Overloads(Rc<[FunctionDeclId]>),
    /// A variable's address, or the variable if the type is a reference.
    Global(GlobalId, Type),
    Template(TemplateId),
    Pack(Rc<[TemplateArgument]>),
    /// In a pattern: the value or template parameter at this index.
    Parameter(u32),
    /// In a pattern: `argument...`.
    Expansion(Rc<TemplateArgument>),
    /// In a pattern: a value from which nothing can be deduced.
    Unknown,
}

impl TemplateArgument {
    pub fn as_type(&self) -> Option<Type> {
        if let Self::Type(ty) = *self { Some(ty) } else { None }
    }
}

/// The arguments with their packs spread out.
pub fn flatten(arguments: &[TemplateArgument]) -> Vec<TemplateArgument> {
    let spread = |argument: &TemplateArgument| match argument {
        TemplateArgument::Pack(elements) => elements.to_vec(),
        other => vec![other.clone()],
    };
    arguments.iter().flat_map(spread).collect()
}

/// One slot for each parameter, filled from the left. `None` if there are too many arguments.
pub fn distribute(
    header: TemplateHead,
    arguments: &[TemplateArgument],
) -> Option<Vec<Option<TemplateArgument>>> {
    let mut rest = arguments;
    let mut slots = Vec::new();
    for parameter in header {
        let (taken, left) =
            rest.split_at(if parameter.is_pack { rest.len() } else { rest.len().min(1) });
        slots.push(taken.first().map(|first| {
            if parameter.is_pack { TemplateArgument::Pack(taken.into()) } else { first.clone() }
        }));
        rest = left;
    }
    rest.is_empty().then_some(slots)
}

impl<'a> Checker<'a> {
    pub fn template_arguments(
        &mut self,
        written: &'a [ast::TemplateArgument<'a>],
    ) -> Checked<Vec<TemplateArgument>> {
        let mut arguments = Vec::new();
        for &argument in written {
            let (pattern, is_expansion, at) = match argument {
                ast::TemplateArgument::Type(ty) => (argument, ty.declarator.is_pack, ty.at),
                ast::TemplateArgument::Value(&ast::Expr {
                    kind: ast::ExprKind::Expansion(inner),
                    at,
                }) => (ast::TemplateArgument::Value(inner), true, at),
                ast::TemplateArgument::Value(value) => (argument, false, value.at),
            };
            let (elements, is_open) =
                self.expand_if(is_expansion, at, |checker| checker.template_argument(pattern))?;
            arguments.extend(elements.into_iter().map(|element| {
                if is_open { TemplateArgument::Expansion(Rc::new(element)) } else { element }
            }));
        }
        Ok(arguments)
    }

    fn template_argument(
        &mut self,
        written: ast::TemplateArgument<'a>,
    ) -> Checked<TemplateArgument> {
        let result = match (written.bare_name(), written) {
            (Some(name), _) => self.named_argument(name),
            (None, ast::TemplateArgument::Type(ty)) => {
                self.type_name(ty).map(TemplateArgument::Type)
            }
            (None, ast::TemplateArgument::Value(value)) => {
                self.operand(value).and_then(|operand| self.operand_argument(operand))
            }
        };
        if result.is_err()
            && let Some(recovered) = written.bare_name().and_then(|name| self.recovery_type(name))
        {
            return Ok(TemplateArgument::Type(recovered));
        }
        match (self.dependent_on_error(result), written) {
            (Err(Failure::Dependent), ast::TemplateArgument::Type(_)) => {
                Ok(TemplateArgument::Type(self.dependent(Dependent::Unknown)))
            }
            (Err(Failure::Dependent), ast::TemplateArgument::Value(_)) => {
                Ok(TemplateArgument::Unknown)
            }
            (result, _) => result,
        }
    }

    fn named_argument(&mut self, name: &'a ast::Name<'a>) -> Checked<TemplateArgument> {
        let found = self.require(name, LookupKind::Ordinary)?;
        match (&found[0], name.last.arguments) {
            (Entity::Argument(argument), None) => Ok(argument.clone()),
            (Entity::Template(template), None) => Ok(TemplateArgument::Template(*template)),
            (entity, _)
                if self.is_type(entity)
                    || matches!(entity, Entity::Argument(TemplateArgument::Parameter(_))) =>
            {
                self.entity_type(entity.clone(), &name.last).map(TemplateArgument::Type)
            }
            _ => {
                let operand = self.entity_operand(found, &name.last, name.at)?;
                self.operand_argument(operand)
            }
        }
    }

    fn operand_argument(&mut self, operand: Operand) -> Checked<TemplateArgument> {
        if let Operand::OverloadSet(functions) = &operand
            && functions.explicit.is_none()
            && self.only_function(functions).is_err()
        {
            return Ok(TemplateArgument::Overloads(
                self.canonical_functions(&functions.found).into(),
            ));
        }
        let value = self.resolved_operand(operand)?;
        let is_object = !matches!(value.kind, ExprKind::Global(_)) && self.is_plain_object(&value);
        if self.has_cxx20
            && (is_object || self.types().scalar(value.ty).is_some_and(Scalar::is_float))
        {
            let what = format!("a template argument of type `{}`", self.show(value.ty));
            return self.refuse(
                value.at,
                &what,
                "pass a class that has it as a `static constexpr` member",
            );
        }
        self.value_argument(value)
    }

    /// Whether it is a class object that does not convert to a scalar.
    fn is_plain_object(&mut self, value: &Expr) -> bool {
        self.types().class(value.ty).is_some() && self.scalar_conversions(value).is_empty()
    }

    fn value_argument(&mut self, value: Expr) -> Checked<TemplateArgument> {
        if let ExprKind::Global(global) = value.kind
            && (!self.globals[global].is_readable || self.is_plain_object(&value))
            && self.types().element(value.ty).is_none()
        {
            return Ok(TemplateArgument::Global(
                global,
                self.program.types.reference(value.ty, false),
            ));
        }
        let value = self.scalar_value(value)?;
        let known = self.constant(&value)?;
        match &known.kind {
            ExprKind::Integer(number) => return Ok(TemplateArgument::Value(*number, value.ty)),
            ExprKind::Null | ExprKind::Zero => return Ok(TemplateArgument::Value(0, value.ty)),
            ExprKind::AddressOf(target) | ExprKind::Decay(target) => match target.kind {
                ExprKind::Function(function) => return Ok(TemplateArgument::Function(function)),
                ExprKind::Global(global) => return Ok(TemplateArgument::Global(global, value.ty)),
                _ => {}
            },
            _ => {}
        }
        self.fail(
            Code::InvalidTemplate,
            value.at,
            format!("a `{}` cannot be a template argument", self.show(value.ty)),
        )
    }

    /// The index of the value parameter that an expression in a pattern consists of.
    pub fn as_value_parameter(&mut self, expr: &'a ast::Expr<'a>) -> Checked<Option<u32>> {
        let ast::ExprKind::Name(ast::Name { qualifiers: [], last, .. }) = expr.kind else {
            return Ok(None);
        };
        Ok(match self.lookup_part(None, last, LookupKind::Ordinary)?[..] {
            [Entity::Argument(TemplateArgument::Parameter(index))] => Some(index),
            _ => None,
        })
    }

    pub fn argument_value(&mut self, argument: &TemplateArgument, at: TokenRange) -> Checked<Expr> {
        Ok(match *argument {
            TemplateArgument::Value(_, ty) if self.program.arithmetic(ty).is_none() => {
                Expr::prvalue(ExprKind::Null, ty, at)
            }
            TemplateArgument::Value(value, ty) => match self.kind(ty) {
                TypeKind::Enum(id)
                    if let Some(index) = self.program.enums[id]
                        .enumerators
                        .iter()
                        .position(|one| one.value == value) =>
                {
                    Expr::prvalue(ExprKind::Enumerator(id, index), ty, at)
                }
                _ => {
                    self.program.template_parameters.insert((at.start, value));
                    Expr::integer(value, ty, at)
                }
            },
            TemplateArgument::Function(function) => {
                let function = self.function_value(function, at)?;
                self.value(function)?
            }
            TemplateArgument::Global(global, ty) => {
                let variable = self.global_value(global, at);
                match self.types().pointee(ty) {
                    Some(to) if to.is(variable.ty) => self.address_of(variable),
                    Some(_) => self.value(variable)?,
                    None => variable,
                }
            }
            TemplateArgument::Type(_) | TemplateArgument::Template(_) => {
                return self.fail(Code::TypeMismatch, at, "expected a value, but this is a type");
            }
            _ => return Err(Failure::Dependent),
        })
    }

    pub fn is_dependent_argument(&self, argument: &TemplateArgument) -> bool {
        match argument {
            TemplateArgument::Type(ty) => self.is_dependent(*ty),
            TemplateArgument::Pack(elements) => {
                elements.iter().any(|element| self.is_dependent_argument(element))
            }
            _ => matches!(
                argument,
                TemplateArgument::Parameter(_)
                    | TemplateArgument::Expansion(_)
                    | TemplateArgument::Unknown
            ),
        }
    }

    fn bind_parameter(
        &mut self,
        scope: ScopeId,
        parameter: &ast::TemplateParameter<'a>,
        argument: &TemplateArgument,
    ) {
        let Some(name) = parameter.name else { return };
        let entity = match argument {
            TemplateArgument::Pack(elements) => match &elements[..] {
                [TemplateArgument::Expansion(element)] => Entity::Pack {
                    elements: [Entity::Argument((**element).clone())].into(),
                    is_open: true,
                },
                _ => Entity::Pack {
                    elements: elements.iter().cloned().map(Entity::Argument).collect(),
                    is_open: false,
                },
            },
            other => Entity::Argument(other.clone()),
        };
        self.bind_in(scope, name, entity, 0);
    }

    /// A scope in which the header's parameters stand for the arguments, one for each.
    pub fn bind_header(
        &mut self,
        header: TemplateHead<'a>,
        parent: ScopeId,
        arguments: &[TemplateArgument],
    ) -> ScopeId {
        let scope = self.new_scope(parent, ScopeKind::Template);
        for (parameter, argument) in header.iter().zip(arguments) {
            self.bind_parameter(scope, parameter, argument);
        }
        scope
    }

    /// The arguments that make a pattern: each empty slot holds its own parameter.
    pub fn placeholders(
        &mut self,
        header: TemplateHead<'a>,
        slots: &[Option<TemplateArgument>],
    ) -> Vec<TemplateArgument> {
        let placeholder = |(parameter, index): (&ast::TemplateParameter, u32)| {
            slots.get(index as usize).cloned().flatten().unwrap_or_else(|| {
                let index = if parameter.is_pack { index | PACK } else { index };
                let argument = match parameter.kind {
                    ast::TemplateParameterKind::Type => {
                        TemplateArgument::Type(self.dependent(Dependent::Parameter(index)))
                    }
                    _ => TemplateArgument::Parameter(index),
                };
                if parameter.is_pack {
                    TemplateArgument::Pack([TemplateArgument::Expansion(Rc::new(argument))].into())
                } else {
                    argument
                }
            })
        };
        header.iter().zip(0..).map(placeholder).collect()
    }

    /// Fills empty slots from the defaults of any of a template's declarations, and converts each
    /// argument to its parameter's kind and type.
    pub fn complete_arguments(
        &mut self,
        headers: &[(TemplateHead<'a>, ScopeId)],
        slots: Vec<Option<TemplateArgument>>,
        at: TokenRange,
    ) -> Checked<Vec<TemplateArgument>> {
        let (header, parent) = headers[0];
        let scope = self.new_scope(parent, ScopeKind::Template);
        let mut arguments = Vec::new();
        for (index, (parameter, slot)) in header.iter().zip(slots).enumerate() {
            let default = headers
                .iter()
                .enumerate()
                .find_map(|(which, (header, _))| Some((which, header.get(index)?.default?)));
            let argument = match (slot, default) {
                (Some(argument), _) => argument,
                (None, _) if parameter.is_pack => TemplateArgument::Pack([].into()),
                (None, Some((which, default))) => {
                    let scope = if which == 0 {
                        scope
                    } else {
                        self.bind_header(headers[which].0, headers[which].1, &arguments)
                    };
                    self.in_new_frame(scope, at, |checker| checker.template_argument(default))?
                }
                (None, None) => {
                    return self.fail(
                        Code::InvalidTemplate,
                        at,
                        format!(
                            "there is no argument for the template parameter `{}`",
                            parameter.name.unwrap_or("(unnamed)")
                        ),
                    );
                }
            };
            let argument = self.convert_template_argument(parameter, argument, scope, at)?;
            self.bind_parameter(scope, parameter, &argument);
            arguments.push(argument);
        }
        let is_constrained = header.iter().any(|it| it.concept.is_some() || it.clause.is_some() || matches!(it.kind, ast::TemplateParameterKind::Value(ty) if matches!(ty.specifiers.ty, ast::TypeSpecifier::Auto(Some(_)))));
        if is_constrained && !arguments.iter().any(|argument| self.is_dependent_argument(argument))
        {
            self.in_new_frame(scope, at, |checker| checker.check_header(header, &arguments))?;
        }
        Ok(arguments)
    }

    pub fn convert_template_argument(
        &mut self,
        parameter: &ast::TemplateParameter<'a>,
        argument: TemplateArgument,
        scope: ScopeId,
        at: TokenRange,
    ) -> Checked<TemplateArgument> {
        use ast::TemplateParameterKind as Kind;
        let expected = match (parameter.kind, &argument) {
            (_, TemplateArgument::Pack(elements)) => {
                let fitted: Checked<_> = elements
                    .iter()
                    .map(|element| {
                        self.convert_template_argument(parameter, element.clone(), scope, at)
                    })
                    .collect();
                return fitted.map(TemplateArgument::Pack);
            }
            (_, other) if self.is_dependent_argument(other) => return Ok(argument),
            (Kind::Type, TemplateArgument::Type(_))
            | (Kind::Template, TemplateArgument::Template(_)) => {
                return Ok(argument);
            }
            (Kind::Template, TemplateArgument::Type(ty))
                if let Some(template) = self.template_of(*ty) =>
            {
                return Ok(TemplateArgument::Template(template));
            }
            (
                Kind::Value(written),
                TemplateArgument::Value(..)
                | TemplateArgument::Function(_)
                | TemplateArgument::Global(..),
            ) => {
                let ty = self
                    .in_new_frame(scope, at, |checker| checker.type_name(written))?
                    .unqualified();
                // A host compiler's symbols spell an array's decay as its address.
                if let TemplateArgument::Global(global, _) = argument
                    && let Some((element, _)) =
                        self.types().element(self.program.globals[global].ty)
                    && self.types().pointee(ty).is_some_and(|to| to.is(element))
                {
                    return Ok(TemplateArgument::Global(global, ty));
                }
                let TemplateArgument::Value(value, from) = argument else { return Ok(argument) };
                if self.is_dependent(ty) {
                    return Ok(argument);
                }
                self.require_complete_type(ty, at)?;
                let is_enum = |ty| matches!(self.kind(ty), TypeKind::Enum(_));
                match self.program.arithmetic(ty) {
                    Some(scalar) if !scalar.is_float() && (ty.is(from) || !is_enum(ty)) => {
                        return Ok(TemplateArgument::Value(scalar.wrap(value), ty));
                    }
                    None if value == 0 && self.types().class(ty).is_none() => {
                        return Ok(TemplateArgument::Value(0, ty));
                    }
                    _ => format!("a `{}`", self.show(ty)),
                }
            }
            (Kind::Value(written), TemplateArgument::Overloads(all)) => {
                let ty = self.in_new_frame(scope, at, |checker| checker.type_name(written))?;
                if self.is_dependent(ty) && !is_auto(&written.specifiers) {
                    return Ok(argument);
                }
                let ty = self.types().pointee(ty).or(self.types().referent(ty)).unwrap_or(ty);
                let found: Vec<_> = all.iter().copied().map(Entity::Function).collect();
                match self.function_of_type(&found, None, ty, at) {
                    Some(function) => return Ok(TemplateArgument::Function(function)),
                    None => format!("one function of type `{}`", self.show(ty)),
                }
            }
            (Kind::Type, _) => "a type".to_owned(),
            (Kind::Template, _) => "a template".to_owned(),
            (Kind::Value(_), _) => "a value".to_owned(),
        };
        self.fail(
            Code::InvalidTemplate,
            at,
            format!(
                "the template argument `{}` should be {expected}",
                self.show_argument(&argument)
            ),
        )
    }
}
