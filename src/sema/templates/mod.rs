//! Class, alias and variable templates, and the choice among their specialisations.

pub mod arguments;
mod constraints;
mod deduction;
pub mod guides;
mod holes;
mod traits;

use rustc_hash::FxHashMap;

use super::declarations::{Header, Written};
use super::names::lookup::Want;
use super::prelude::*;
use arguments::{distribute, flatten};
use constraints::subsumes;

/// The explicit specialisations by their arguments, and those that must be matched.
type SpecializationIndex = (FxHashMap<Rc<[Argument]>, usize>, Vec<usize>);

pub struct Template<'a> {
    pub name: &'a str,
    /// The header of each declaration, and its scope. The definition's comes first.
    headers: Vec<(Header<'a>, ScopeId)>,
    primary: Definition<'a>,
    specializations: Vec<Specialization<'a>>,
    /// The user's deduction guides.
    pub guides: Vec<DeclaredId>,
    /// A guide that does not parse.
    pub unread_guide: Option<Failure>,
    /// The guides that its constructors imply.
    pub implied_guides: Option<Rc<[DeclaredId]>>,
    is_defined: bool,
    /// It has looked for definitions outside its class.
    has_adopted: bool,
    index: Option<Rc<SpecializationIndex>>,
    /// A specialisation that does not parse, and so may be the one that an instance needs.
    pub unread: Option<Failure>,
    /// By the arguments as given, and as completed with defaults.
    instances: FxHashMap<Vec<Argument>, Instance>,
    at: TokenRange,
}

#[derive(Clone, Copy)]
enum Definition<'a> {
    Class(&'a ast::Class<'a>),
    Alias(&'a ast::TypeName<'a>, &'a [ast::Attribute<'a>]),
    Variable(Written<'a>),
}

#[derive(Clone, Copy)]
enum Instance {
    Type(Type),
    Variable(VariableId),
    Concept(bool),
}

struct Specialization<'a> {
    header: Header<'a>,
    scope: ScopeId,
    arguments: &'a [ast::TemplateArgument<'a>],
    definition: Definition<'a>,
    pattern: Lazy<Rc<[Argument]>>,
    at: TokenRange,
}

/// The definition that an instance comes from.
struct Choice<'a> {
    definition: Definition<'a>,
    /// Binds the definition's parameters.
    scope: ScopeId,
    arguments: Vec<Argument>,
    pattern: Option<Vec<Argument>>,
}

impl Specialization<'_> {
    fn is_only_declared(&self) -> bool {
        matches!(self.definition, Definition::Class(class) if class.members.is_none())
    }
}

impl<'a> Template<'a> {
    pub fn members(&self) -> &'a [ast::Declaration<'a>] {
        match self.primary {
            Definition::Class(class) => class.members.unwrap_or_default(),
            _ => &[],
        }
    }

    /// Its constraint, if it is a concept.
    pub fn concept(&self) -> Option<&'a ast::Expr<'a>> {
        let Definition::Variable(written) = self.primary else { return None };
        let Some(ast::Initializer::Copy(constraint)) = written.item.initializer else {
            return None;
        };
        written.has(Keywords::CONCEPT).then_some(constraint)
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.primary, Definition::Variable(_))
    }
}

impl<'a> Checker<'a> {
    pub fn declare_class_template(
        &mut self,
        class: &'a ast::Class<'a>,
        header: Header<'a>,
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
        written: Written<'a>,
        header: Header<'a>,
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
        header: Header<'a>,
        ty: &'a ast::TypeName<'a>,
        attributes: &'a [ast::Attribute<'a>],
        at: TokenRange,
    ) {
        self.new_template(name, header, Definition::Alias(ty, attributes), at, at.end);
    }

    fn new_template(
        &mut self,
        name: &'a str,
        header: Header<'a>,
        primary: Definition<'a>,
        at: TokenRange,
        position: u32,
    ) -> TemplateId {
        let headers = vec![(header, self.frame.scope)];
        let template = self.templates.alloc(Template {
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
        header: Header<'a>,
        definition: Definition<'a>,
        is_definition: bool,
        position: u32,
    ) -> Checked<()> {
        let within = self.qualifier(name.is_global, name.qualifiers)?;
        let scope = within.unwrap_or(self.frame.scope);
        let earlier = match self.find_in(
            scope,
            name.last.text,
            if name.last.arguments.is_some() { position } else { u32::MAX },
            Want::Tag,
        )?[..]
        {
            [Entity::Template(template)] => Some(template),
            _ => None,
        };
        if let Some(arguments) = name.last.arguments {
            let Some(template) = earlier else {
                return Err(self.undeclared(within, &name.last, Want::Type));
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

    pub fn template_of(&self, ty: Type) -> Option<TemplateId> {
        self.classes[self.types().class(ty)?].instance.as_ref().map(|(template, _)| *template)
    }

    pub fn template_header(&self, template: TemplateId) -> (Header<'a>, ScopeId) {
        self.templates[template].headers[0]
    }

    /// One argument for each of the primary template's parameters.
    fn all_arguments(
        &mut self,
        template: TemplateId,
        given: &[Argument],
        at: TokenRange,
    ) -> Checked<Vec<Argument>> {
        let headers = self.templates[template].headers.clone();
        let header = headers[0].0;
        let spills = |(index, argument)| {
            matches!(argument, &Argument::Expansion(_))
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
        given: Vec<Argument>,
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
                let is_mixed = |argument: &Argument| matches!(argument, Argument::Pack(all) if all.len() > 1 && all.iter().any(|one| matches!(one, Argument::Expansion(_))));
                if arguments.iter().any(is_mixed) {
                    return Err(Failure::Dependent);
                }
                match self.computed_trait(attributes.iter())? {
                    Some(which) => self.type_trait(which, &flatten(&arguments), at)?,
                    None => {
                        let scope = self.bind_header(header, parent, &arguments);
                        self.within(scope, at, |checker| {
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
            (_, arguments) => self.class_instance(template, flatten(&arguments?)),
        };
        self.templates[template].instances.insert(given, Instance::Type(ty));
        Ok(ty)
    }

    fn class_instance(&mut self, template: TemplateId, arguments: Vec<Argument>) -> Type {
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
        let choice = self.choose(template, &arguments, self.program.classes[class].at)?;
        let info = &mut self.classes[class];
        if let Definition::Class(syntax) = choice.definition {
            info.syntax = Some(syntax).filter(|syntax| syntax.members.is_some());
        }
        info.chosen = Some((choice.pattern, choice.arguments));
        self.scopes[info.scope].parent = Some(choice.scope);
        Ok(())
    }

    pub fn template_variable(
        &mut self,
        template: TemplateId,
        given: Vec<Argument>,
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
                let choice = self.choose(template, &arguments, at)?;
                let Definition::Variable(written) = choice.definition else {
                    return Err(Failure::Silent);
                };
                if let Some(constraint) = self.templates[template].concept() {
                    let holds = self.substituting(Some(""), |checker| {
                        checker.within(choice.scope, at, |checker| checker.is_satisfied(constraint))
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

    /// A specialisation's arguments, with its parameters bound to `bound`.
    fn specialized_arguments(
        &mut self,
        template: TemplateId,
        index: usize,
        bound: &[Argument],
        leaves_holes: bool,
    ) -> Checked<Vec<Argument>> {
        let Specialization { header, scope, arguments, at, .. } =
            self.templates[template].specializations[index];
        let scope = self.bind_header(header, scope, bound);
        let given = self.within(scope, at, |checker| {
            checker.frame.leaves_holes = leaves_holes;
            checker.template_arguments(arguments)
        })?;
        match self.all_arguments(template, &given, at) {
            Err(Failure::Dependent) => Ok(given),
            all => Ok(flatten(&all?)),
        }
    }

    fn pattern_of(&mut self, template: TemplateId, index: usize) -> Checked<Rc<[Argument]>> {
        let Specialization { header, scope, at, .. } =
            self.templates[template].specializations[index];
        self.force(
            |checker| &mut checker.templates[template].specializations[index].pattern,
            scope,
            at,
            |checker| {
                let placeholders = checker.placeholders(header, &[]);
                Ok(checker.specialized_arguments(template, index, &placeholders, true)?.into())
            },
        )
    }

    /// The arguments of a specialisation's parameters, if it fits.
    fn match_specialization(
        &mut self,
        template: TemplateId,
        index: usize,
        arguments: &[Argument],
    ) -> Checked<Option<Vec<Argument>>> {
        let Specialization { header, scope, at, .. } =
            self.templates[template].specializations[index];
        let mut slots = vec![None; header.len()];
        let pattern = match self.pattern_of(template, index) {
            Err(failure) if failure.is_unknown() => return Err(failure),
            pattern => pattern.ok(),
        };
        if pattern.and_then(|it| self.unify_arguments(&it, arguments, &mut slots)).is_none() {
            return Ok(None);
        }
        let matched = self.substituting(Some(self.templates[template].name), |checker| {
            let bound = checker.complete_arguments(&[(header, scope)], slots, at)?;
            Ok::<_, Failure>(
                (checker.specialized_arguments(template, index, &bound, false)? == arguments)
                    .then_some(bound),
            )
        });
        match matched {
            // An explicit specialisation substitutes nothing.
            Err(failure) if failure.is_unknown() || header.is_empty() => {
                Err(failure.because(Cause::Unknown))
            }
            matched => Ok(matched.unwrap_or(None)),
        }
    }

    /// Whether whatever fits the first specialisation fits the second.
    fn is_as_specialized(&mut self, template: TemplateId, first: usize, second: usize) -> bool {
        let (Ok(narrow), Ok(wide)) =
            (self.pattern_of(template, first), self.pattern_of(template, second))
        else {
            return false;
        };
        let [first, second] = [first, second].map(|index| {
            let Specialization { header, scope, .. } =
                self.templates[template].specializations[index];
            (header.len(), self.alternatives(header, None, scope))
        });
        self.unify_arguments(&wide, &narrow, &mut vec![None; second.0]).is_some()
            && (narrow != wide || subsumes(&first.1, &second.1))
    }

    fn specialization_index(&mut self, template: TemplateId) -> Rc<SpecializationIndex> {
        if let Some(index) = &self.templates[template].index {
            return index.clone();
        }
        let (mut explicit, mut partial, mut is_whole) = (FxHashMap::default(), Vec::new(), true);
        for index in 0..self.templates[template].specializations.len() {
            let specialization = &self.templates[template].specializations[index];
            is_whole &= !matches!(specialization.pattern, Lazy::Busy);
            let pattern =
                specialization.header.is_empty().then(|| self.pattern_of(template, index));
            match pattern {
                Some(Ok(pattern)) if !pattern.iter().any(|it| self.is_dependent_argument(it)) => {
                    if !self.templates[template].specializations[index].is_only_declared()
                        || !explicit.contains_key(&pattern)
                    {
                        explicit.insert(pattern, index);
                    }
                }
                _ => partial.push(index),
            }
        }
        let index = Rc::new((explicit, partial));
        self.templates[template].index = is_whole.then(|| index.clone());
        index
    }

    /// A class template's member template may be defined, or specialised, after that class.
    fn adopt_outside_templates(&mut self, template: TemplateId) {
        let (name, home) = (self.templates[template].name, self.template_header(template).1);
        if self.is_namespace(home)
            || std::mem::replace(&mut self.templates[template].has_adopted, true)
        {
            return;
        }
        for (written, scope, header) in self.outside_members(home, name) {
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
        if let Err(failure) = self.expect_specializations_read(home, name) {
            self.templates[template].unread = Some(failure);
        }
    }

    fn choose(
        &mut self,
        template: TemplateId,
        arguments: &[Argument],
        at: TokenRange,
    ) -> Checked<Choice<'a>> {
        self.adopt_outside_templates(template);
        let (explicit, partial) = &*self.specialization_index(template);
        let (mut fitting, mut doubts) = (Vec::new(), Vec::new());
        if let Some(&index) = explicit.get(arguments) {
            fitting.push((index, Vec::new()));
        } else {
            self.templates[template].unread.clone().map_or(Ok(()), Err)?;
            for &index in partial {
                match self.match_specialization(template, index, arguments) {
                    Ok(bound) => fitting.extend(bound.map(|bound| (index, bound))),
                    Err(failure) => doubts.push((index, failure)),
                }
            }
        }
        // Of the declarations of one specialisation, the definition counts, or else the first.
        let mut seen = Vec::new();
        fitting.sort_by_key(|&(index, _)| {
            self.templates[template].specializations[index].is_only_declared()
        });
        fitting.retain(|&(index, _)| {
            let pattern = self.pattern_of(template, index).ok();
            let is_repeated = self.templates[template].specializations[index].is_only_declared()
                && seen.contains(&pattern);
            seen.push(pattern);
            !is_repeated
        });
        let indices: Vec<_> = fitting.iter().map(|(index, _)| *index).collect();
        let best = fitting.into_iter().find(|&(index, _)| {
            indices
                .iter()
                .all(|&other| other == index || self.is_as_specialized(template, index, other))
        });
        for (other, failure) in doubts {
            let is_beaten = best.as_ref().is_some_and(|&(index, _)| {
                self.is_as_specialized(template, index, other)
                    && !self.is_as_specialized(template, other, index)
            });
            if !is_beaten {
                let place = self.templates[template].specializations[other].at;
                return Err(self.noted(
                    failure,
                    place,
                    "whether this specialisation applies depends on it",
                ));
            }
        }
        if let Some((index, arguments)) = best {
            let Specialization { header, scope, definition, .. } =
                self.templates[template].specializations[index];
            let pattern = Some(self.pattern_of(template, index)?.to_vec());
            // Names in a specialisation are looked up where its template is.
            let home = self.template_header(template).1;
            let scope = if self.outwards(home).any(|outer| outer == scope) { home } else { scope };
            let scope =
                if header.is_empty() { scope } else { self.bind_header(header, scope, &arguments) };
            return Ok(Choice { definition, scope, arguments, pattern });
        }
        if !indices.is_empty() {
            return self.fail(
                Code::InvalidTemplate,
                at,
                format!(
                    "several specialisations of `{}` fit equally well",
                    self.templates[template].name
                ),
            );
        }
        let (header, parent) = self.template_header(template);
        let slots = distribute(header, arguments).unwrap_or_default();
        let arguments: Vec<_> =
            slots.into_iter().map(|slot| slot.unwrap_or(Argument::Pack([].into()))).collect();
        let scope = self.bind_header(header, parent, &arguments);
        Ok(Choice { definition: self.templates[template].primary, scope, arguments, pattern: None })
    }
}
