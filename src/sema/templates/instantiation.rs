//! Naming and instantiating the instances of class, alias and variable templates ([temp.inst]).

use super::arguments::{distribute, flatten};
use super::{Definition, Instance, Template};
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// One argument for each of the primary template's parameters.
    pub(super) fn all_arguments(
        &mut self,
        template: TemplateId,
        given: &[TemplateArgument],
        at: TokenRange,
    ) -> Checked<Vec<TemplateArgument>> {
        let headers = self.templates[template].headers.clone();
        let header = headers[0].0;
        let spills = |(index, argument)| {
            matches!(argument, &TemplateArgument::Expansion(_))
                && index + 1
                    < header.len() + usize::from(header.last().is_none_or(|last| !last.is_pack))
        };
        if given.iter().enumerate().any(spills) {
            return Err(Failure::Dependent);
        }
        match distribute(header, given) {
            Some(slots) => self.complete_arguments(&headers, slots, at),
            None => self.fail(
                Code::InvalidTemplate,
                at,
                format!("`{}` has too many template arguments", self.templates[template].name),
            ),
        }
    }

    /// Names an instance of a class or alias template. A class is not instantiated yet.
    pub fn template_type(
        &mut self,
        template: TemplateId,
        given: Vec<TemplateArgument>,
        at: TokenRange,
    ) -> Checked<Type> {
        self.refuse_ambiguous_array(template, &given, at)?;
        if let Some(&Instance::Type(ty)) = self.templates[template].instances.get(&given) {
            return Ok(ty);
        }
        let (header, parent) = self.template_header(template);
        let ty = match (self.templates[template].primary, self.all_arguments(template, &given, at))
        {
            (Definition::Alias(ty, attributes), arguments) => {
                let arguments = arguments?;
                let is_mixed = |argument: &TemplateArgument| matches!(argument, TemplateArgument::Pack(all) if all.len() > 1 && all.iter().any(|one| matches!(one, TemplateArgument::Expansion(_))));
                if arguments.iter().any(is_mixed) {
                    return Err(Failure::Dependent);
                }
                match self.computed_trait(attributes.iter())? {
                    Some(which) => self.type_trait(which, &flatten(&arguments), at)?,
                    None => {
                        let scope = self.bind_header(header, parent, &arguments);
                        self.in_new_frame(scope, at, |checker| {
                            checker.refuse_attributes(attributes)?;
                            let named = checker.type_name(ty)?;
                            let all =
                                [attributes, ty.specifiers.attributes, ty.declarator.attributes];
                            checker.refuse_realignment(named, all.into_iter().flatten(), at)?;
                            Ok(named)
                        })?
                    }
                }
            }
            (_, Err(Failure::Dependent)) => self.class_instance(template, given.clone()),
            (_, arguments) => {
                let arguments = flatten(&arguments?);
                let defaults = arguments.len().saturating_sub(given.len());
                let ty = self.class_instance(template, arguments);
                if let Some(class) = self.types().class(ty) {
                    let naming = &mut self.program.classes[class].naming;
                    naming.defaults = naming.defaults.max(defaults);
                }
                ty
            }
        };
        self.templates[template].instances.insert(given, Instance::Type(ty));
        Ok(ty)
    }

    fn class_instance(&mut self, template: TemplateId, arguments: Vec<TemplateArgument>) -> Type {
        if let Some(&Instance::Type(ty)) = self.templates[template].instances.get(&arguments) {
            return ty;
        }
        let (parent, Template { name, at, .. }) =
            (self.template_header(template).1, &self.templates[template]);
        let (naming, at) = (self.instance_naming(parent, name, &arguments), *at);
        let class = self.new_class(parent, naming, at);
        self.classes[class].is_dependent =
            arguments.iter().any(|argument| self.is_dependent_argument(argument));
        self.classes[class].instance = Some((template, arguments[..].into()));
        let ty = self.class_type(class);
        self.templates[template].instances.insert(arguments, Instance::Type(ty));
        ty
    }

    pub fn choose_class_definition(&mut self, class: ClassId) -> Checked<()> {
        let Some((template, arguments)) = self.classes[class].instance.clone() else {
            return Ok(());
        };
        let choice =
            self.select_definition(template, &arguments, self.program.classes[class].at)?;
        let info = &mut self.classes[class];
        if let Definition::Class(syntax) = choice.definition {
            info.syntax = Some(syntax).filter(|syntax| syntax.members.is_some());
        }
        info.chosen = Some((choice.pattern, choice.arguments));
        self.scopes.reparent(info.scope, choice.scope);
        Ok(())
    }

    pub fn template_variable(
        &mut self,
        template: TemplateId,
        given: Vec<TemplateArgument>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let arguments = flatten(&self.all_arguments(template, &given, at)?);
        if arguments.iter().any(|argument| self.is_dependent_argument(argument)) {
            return Err(Failure::Dependent);
        }
        let variable = match self.templates[template].instances.get(&arguments) {
            Some(&Instance::Variable(variable)) => variable,
            Some(&Instance::Concept(holds)) => {
                return Ok(Expr::integer(holds.into(), Type::BOOL, at));
            }
            _ => {
                let choice = self.select_definition(template, &arguments, at)?;
                let Definition::Variable(written) = choice.definition else {
                    return Err(Failure::Silent);
                };
                if let Some(constraint) = self.templates[template].concept() {
                    let holds = self.substituting(Some(""), |checker| {
                        checker.in_new_frame(choice.scope, at, |checker| {
                            checker.is_satisfied(constraint)
                        })
                    })?;
                    self.templates[template].instances.insert(arguments, Instance::Concept(holds));
                    return Ok(Expr::integer(holds.into(), Type::BOOL, at));
                }
                if let Some(which) = self.computed_trait(written.attributes())? {
                    return Ok(Expr::integer(
                        self.value_trait(which, &arguments, at)?.into(),
                        Type::BOOL,
                        at,
                    ));
                }
                let variable = self.new_variable(written, choice.scope, arguments.clone());
                self.templates[template].instances.insert(arguments, Instance::Variable(variable));
                variable
            }
        };
        self.variable_value(variable, at)
    }
}
