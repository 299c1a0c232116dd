//! Declaring class, alias and variable templates, and their specialisations ([temp.decls]).

use super::{Definition, Specialization, Template};
use crate::sema::declarations::{DeclaratorDecl, TemplateHead};
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;
use rustc_hash::FxHashMap;

impl<'a> Checker<'a> {
    pub fn declare_class_template(
        &mut self,
        class: &'a ast::Class<'a>,
        header: TemplateHead<'a>,
    ) -> Checked<()> {
        match class.name {
            // `template<> struct Outer<int>::Inner { … };`
            Some(name) if header.is_empty() && name.last.arguments.is_none() => {
                self.class_specifier(class, false).map(drop)
            }
            Some(name) => self.declare_template(
                name,
                header,
                Definition::Class(class),
                class.members.is_some(),
                class.at.start + 1,
            ),
            None => Ok(()),
        }
    }

    pub fn declare_variable_template(
        &mut self,
        written: DeclaratorDecl<'a>,
        header: TemplateHead<'a>,
    ) -> Checked<()> {
        let Some(name) = written.item.declarator.name else { return Ok(()) };
        self.declare_template(
            name,
            header,
            Definition::Variable(written),
            !written.has(Keywords::EXTERN),
            name.at.end,
        )
    }

    pub fn declare_alias_template(
        &mut self,
        name: &'a str,
        header: TemplateHead<'a>,
        ty: &'a ast::TypeName<'a>,
        attributes: &'a [ast::Attribute<'a>],
        at: TokenRange,
    ) {
        self.new_template(name, header, Definition::Alias(ty, attributes), at, at.end);
    }

    fn new_template(
        &mut self,
        name: &'a str,
        header: TemplateHead<'a>,
        primary: Definition<'a>,
        at: TokenRange,
        position: u32,
    ) -> TemplateId {
        let headers = vec![(header, self.frame.scope)];
        let template = self.templates.all.push(Template {
            name,
            headers,
            primary,
            specializations: Vec::new(),
            guides: Vec::new(),
            unread_guide: None,
            implied_guides: None,
            is_defined: false,
            has_adopted: false,
            index: None,
            unread: None,
            instances: FxHashMap::default(),
            at,
        });
        self.bind(name, Entity::Template(template), position);
        template
    }

    fn declare_template(
        &mut self,
        name: &'a ast::Name<'a>,
        header: TemplateHead<'a>,
        definition: Definition<'a>,
        is_definition: bool,
        position: u32,
    ) -> Checked<()> {
        let within = self.qualifier(name.is_global, name.qualifiers)?;
        let scope = within.unwrap_or(self.frame.scope);
        let earlier = match self.lookup_qualified(
            scope,
            name.last.text,
            if name.last.arguments.is_some() { position } else { u32::MAX },
            LookupKind::Tag,
        )?[..]
        {
            [Entity::Template(template)] => Some(template),
            _ => None,
        };
        if let Some(arguments) = name.last.arguments {
            let Some(template) = earlier else {
                return Err(self.undeclared(within, &name.last, LookupKind::Type));
            };
            if is_definition || matches!(definition, Definition::Class(_)) {
                let scope = self.templates[template].headers[0].1;
                let scope = if self.is_namespace(scope) { self.frame.scope } else { scope };
                let specialization = Specialization {
                    header,
                    scope,
                    arguments,
                    definition,
                    pattern: Lazy::Pending,
                    at: name.at,
                };
                self.templates[template].specializations.push(specialization);
                self.templates[template].index = None;
            }
            return Ok(());
        }
        let is_same = |template: &TemplateId| {
            let template = &self.templates[*template];
            let is_foreign = self.is_library(template.at) != self.is_library(name.at)
                || (template.is_defined && !self.is_same_unit(template.at, name.at));
            let is_replaced = is_definition && is_foreign;
            template.headers[0].1 == scope && !is_replaced
        };
        let template = match earlier.filter(is_same) {
            Some(template) => {
                let known = &mut self.templates[template];
                known
                    .headers
                    .insert(if is_definition { 0 } else { known.headers.len() }, (header, scope));
                self.bind_in(scope, name.last.text, Entity::Template(template), position);
                template
            }
            None => self.new_template(name.last.text, header, definition, name.at, position),
        };
        if is_definition {
            let template = &mut self.templates[template];
            (template.primary, template.is_defined, template.at) = (definition, true, name.at);
        }
        Ok(())
    }

    /// A class template's member template may be defined, or specialised, after that class.
    pub(super) fn adopt_out_of_line_templates(&mut self, template: TemplateId) {
        let (name, context) = (self.templates[template].name, self.template_header(template).1);
        if self.is_namespace(context)
            || std::mem::replace(&mut self.templates[template].has_adopted, true)
        {
            return;
        }
        for (written, scope, header) in self.out_of_line_members(context, name) {
            let (definition, name) = match written.specifiers.ty {
                ast::TypeSpecifier::Class(class) => (Definition::Class(class), class.name),
                _ => (Definition::Variable(written), written.item.declarator.name),
            };
            let (Some(header), at, template) =
                (header, written.place(), &mut self.templates[template])
            else {
                continue;
            };
            match name.and_then(|name| name.last.arguments) {
                Some(arguments) => template.specializations.push(Specialization {
                    header,
                    scope,
                    arguments,
                    definition,
                    pattern: Lazy::Pending,
                    at,
                }),
                // A variable finds its own definition.
                None if template.is_variable() => {}
                None => {
                    template.primary = definition;
                    template.headers.insert(0, (header, scope));
                }
            }
        }
        if let Err(failure) = self.expect_specializations_read(context, name) {
            self.templates[template].unread = Some(failure);
        }
    }
}
