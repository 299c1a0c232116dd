//! Declaring classes and their members.

mod captures;
mod closure_sizes;
mod constructors;
mod lambdas;
mod layout;
pub mod special_members;
mod virtuals;

use super::declarations::Written;
use super::names::lookup::Want;
use super::prelude::*;
use lambdas::Closure;
use special_members::Specials;

const ANCESTOR_LIMIT: usize = 4096;

pub struct ClassInfo<'a> {
    /// Its members. The parent is where it was declared, or binds its template's parameters.
    pub scope: ScopeId,
    /// The friends that it defines, which only argument-dependent lookup finds.
    pub friends: ScopeId,
    pub syntax: Option<&'a ast::Class<'a>>,
    /// Those of the declarations before its definition.
    pub early_attributes: Vec<&'a ast::Attribute<'a>>,
    /// Its template and the arguments, with packs spread out.
    pub instance: Option<(TemplateId, Rc<[Argument]>)>,
    /// The pattern of the partial specialisation that it comes from, and the arguments of the
    /// definition's own parameters.
    pub chosen: Option<(Option<Vec<Argument>>, Vec<Argument>)>,
    /// It is only a pattern, such as `Vec<T>`.
    pub is_dependent: bool,
    /// The class and the member's type, if it stands for a pointer to a member.
    pub member_pointer: Option<[Type; 2]>,
    /// Each with whether it depends on a template parameter.
    pub bases: Vec<(ClassId, bool)>,
    pub base_access: Vec<ast::Access>,
    /// How many bases it has, direct and indirect.
    ancestors: usize,
    /// How many fields it has, with those of its fields' classes but not of its bases.
    pub nested_fields: usize,
    /// Its data members, unnamed bit-fields included.
    pub members: Vec<DataMember<'a>>,
    /// The bases whose constructors it inherits.
    pub inherited: Vec<ClassId>,
    /// For an anonymous struct or union, the field or variable that holds it.
    pub holder: Option<Entity>,
    pub closure: Option<Rc<Closure>>,
    /// The access of each declaration of data members.
    data_access: Vec<ast::Access>,
    pub has_packed_fields: bool,
    pub is_layout_pod: bool,
    pub specials: Specials,
    /// The names of the functions that it declares `virtual`.
    pub virtual_names: Vec<&'a str>,
    /// Why it can have no layout.
    pub defect: Option<Failure>,
    pub members_state: Lazy<()>,
    pub layout_state: Lazy<()>,
}

#[derive(Clone, Copy)]
pub struct DataMember<'a> {
    pub specifiers: &'a ast::Specifiers<'a>,
    /// An anonymous struct or union has none.
    pub item: Option<&'a ast::InitDeclarator<'a>>,
    /// Its index among the class's fields. An unnamed bit-field has none.
    pub field: Option<usize>,
    pub at: TokenRange,
}

fn default_access(class: &ast::Class) -> ast::Access {
    if class.key == "class" { ast::Access::Private } else { ast::Access::Public }
}

/// The class of a declaration such as `union { … };`.
pub fn anonymous_class<'a>(simple: &'a ast::Simple<'a>) -> Option<&'a ast::Class<'a>> {
    match simple.specifiers.ty {
        ast::TypeSpecifier::Class(class)
            if class.name.is_none() && simple.declarators.is_empty() =>
        {
            Some(class)
        }
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub fn new_class(&mut self, parent: ScopeId, naming: Naming, at: TokenRange) -> ClassId {
        let class = self.program.classes.alloc(Class {
            naming,
            at,
            size: 1,
            alignment: 1,
            ..Class::default()
        });
        let scope = self.new_scope(parent, ScopeKind::Class(class));
        let friends = self.new_scope(scope, ScopeKind::Block);
        let info = ClassInfo {
            scope,
            friends,
            syntax: None,
            early_attributes: Vec::new(),
            instance: None,
            chosen: None,
            is_dependent: false,
            member_pointer: None,
            bases: Vec::new(),
            base_access: Vec::new(),
            ancestors: 0,
            nested_fields: 0,
            members: Vec::new(),
            inherited: Vec::new(),
            holder: None,
            closure: None,
            data_access: Vec::new(),
            has_packed_fields: false,
            is_layout_pod: true,
            specials: Specials::default(),
            virtual_names: Vec::new(),
            defect: None,
            members_state: Lazy::Pending,
            layout_state: Lazy::Pending,
        };
        self.classes.insert(class, info);
        class
    }

    /// The class that `struct S` or a definition names. `is_alone` is for `struct S;`.
    pub fn class_specifier(&mut self, syntax: &'a ast::Class<'a>, is_alone: bool) -> Checked<Type> {
        let here = self.frame.scope;
        if let Some(&ty) = self.defined_types.get(&(syntax.at.start, here)) {
            return Ok(ty);
        }
        let is_definition = syntax.members.is_some();
        let (mut home, mut earlier) = (here, None);
        if let Some(name) = syntax.name {
            let within = self.qualifier(name.is_global, name.qualifiers)?;
            let found = if within.is_none() && (is_definition || is_alone) {
                let tags = self
                    .bindings(here, name.last.text)
                    .iter()
                    .filter(|binding| matches!(binding.entity, Entity::Tag(_)));
                tags.map(|binding| binding.entity.clone()).next_back()
            } else {
                home = self.outwards(here).find(|&scope| self.is_namespace(scope)).unwrap_or(here);
                let visible = self.find_part(within, &name.last, Want::Tag)?.pop();
                visible.or_else(|| self.tag_of_another_unit(home, name.last.text, syntax.at))
            };
            earlier = match found {
                Some(Entity::Failed { failure, .. }) => return Err(failure),
                Some(entity) => Some(self.entity_type(entity, &name.last)?),
                None => None,
            };
        }
        if let (Some(ty), false) = (earlier, is_definition) {
            if is_alone {
                self.note_attributes(ty, syntax);
            }
            // The earlier declaration may be another file's.
            if let Some(name) = syntax.name.filter(|name| {
                is_alone && name.qualifiers.is_empty() && name.last.arguments.is_none()
            }) {
                self.bind(name.last.text, Entity::Tag(ty), syntax.at.start + 1);
            }
            return Ok(ty);
        }
        let name = syntax.name.map_or("", |name| name.last.text);
        // `template <> struct Outer<int>::Inner { … };` replaces the member that the instance has.
        let is_qualified = syntax.name.is_some_and(|name| !name.qualifiers.is_empty());
        let earlier = earlier.and_then(|ty| self.types().class(ty)).filter(|&class| {
            self.classes[class].syntax.is_none()
                || is_qualified && matches!(self.classes[class].members_state, Lazy::Pending)
        });
        let class = earlier.unwrap_or_else(|| {
            let naming = self.naming(home, name, &[]);
            self.new_class(home, naming, syntax.at)
        });
        let ty = self.class_type(class);
        if !name.is_empty()
            && (earlier.is_none()
                || syntax.name.is_some_and(|name| {
                    name.qualifiers.is_empty() && name.last.arguments.is_none()
                }))
        {
            self.bind_in(home, name, Entity::Tag(ty), syntax.at.start + 1);
        }
        if is_definition {
            self.classes[class].syntax = Some(syntax);
            self.classes[class].members_state = Lazy::Pending;
            self.classes[class].layout_state = Lazy::Pending;
            self.defined_types.insert((syntax.at.start, here), ty);
        } else if is_alone {
            self.note_attributes(ty, syntax);
        }
        Ok(ty)
    }

    /// nvcc applies the attributes of `struct S;` to the definition that follows.
    fn note_attributes(&mut self, ty: Type, declaration: &'a ast::Class<'a>) {
        if let Some(class) =
            self.types().class(ty).filter(|&class| self.classes[class].syntax.is_none())
        {
            self.classes[class].early_attributes.extend(declaration.attributes);
        }
    }

    /// `struct S*` declares `S`, which another file may have defined.
    fn tag_of_another_unit(
        &mut self,
        namespace: ScopeId,
        name: &'a str,
        at: TokenRange,
    ) -> Option<Entity> {
        self.units.of(at.start)?;
        let tag = self
            .bindings(namespace, name)
            .iter()
            .map(|binding| binding.entity.clone())
            .find(|entity| matches!(entity, Entity::Tag(_)))?;
        self.bind_in(namespace, name, tag.clone(), at.start + 1);
        Some(tag)
    }

    /// Instantiates the class if need be, and enters its members' names.
    pub fn declare_members(&mut self, class: ClassId) -> Checked<()> {
        let info = &self.classes[class];
        match info.members_state {
            Lazy::Busy | Lazy::Done(Ok(())) => return Ok(()),
            _ if info.is_dependent => return Err(Failure::Dependent),
            _ => {}
        }
        let (scope, at) = (info.scope, self.program.classes[class].at);
        self.force(
            |checker| &mut checker.classes[class].members_state,
            scope,
            at,
            |checker| {
                checker.expect_class_read(class)?;
                checker.choose_class_definition(class)?;
                checker.adopt_outside_definition(class);
                let Some(syntax) = checker.classes[class].syntax else {
                    let name = &checker.program.classes[class].naming.source;
                    return checker.fail(
                        Code::IncompleteType,
                        at,
                        format!("`{name}` is declared but not defined"),
                    );
                };
                let marks = checker.marks(syntax.attributes.iter())?;
                checker.refuse_unsupported(&marks, at)?;
                let checked = &mut checker.program.classes[class];
                (checked.marks, checked.at, checked.is_union) =
                    (marks, syntax.at, syntax.key == "union");
                let outer = checker.scopes[scope].parent.unwrap_or(scope);
                checker.in_scope(outer, |checker| checker.declare_bases(class, syntax))?;
                if let Some(name) = syntax.name {
                    let ty = checker.class_type(class);
                    checker.bind(name.last.text, Entity::Tag(ty), 0);
                }
                checker.scopes[scope].access = default_access(syntax);
                for member in syntax.members.into_iter().flatten() {
                    let fields = checker.classes[class].members.len();
                    checker.declare_member(class, member)?;
                    if checker.classes[class].members.len() > fields {
                        checker.classes[class].data_access.push(checker.scopes[scope].access);
                    }
                }
                checker.scopes[scope].access = ast::Access::Public;
                Ok(())
            },
        )?;
        Ok(())
    }

    /// A class that an instance only declares may be defined after its template.
    fn adopt_outside_definition(&mut self, class: ClassId) {
        let scope = self.classes[class].scope;
        let (None, Some(home)) = (self.classes[class].syntax, self.scopes[scope].parent) else {
            return;
        };
        for (written, inner, header) in
            self.outside_members(home, &self.program.classes[class].naming.name.clone())
        {
            if let (ast::TypeSpecifier::Class(syntax), None) = (written.specifiers.ty, header) {
                self.classes[class].syntax = Some(syntax);
                self.scopes[scope].parent = Some(inner);
            }
        }
    }

    fn declare_bases(&mut self, class: ClassId, syntax: &'a ast::Class<'a>) -> Checked<()> {
        for base in syntax.bases {
            let at = base.ty.at;
            if base.is_virtual {
                return self.refuse(
                    at,
                    "a virtual base class",
                    "inherit without `virtual`, or hold the base as a member",
                );
            }
            let is_dependent = self.mentions_template_parameter(at);
            let access = base.access.unwrap_or(default_access(syntax));
            for ty in self
                .expand_if(base.ty.declarator.is_pack, at, |checker| checker.type_name(base.ty))?
                .0
            {
                let Some(base) = self.types().class(ty) else {
                    return self.fail(
                        Code::TypeMismatch,
                        at,
                        format!("the base `{}` is not a class", self.show(ty)),
                    );
                };
                self.declare_members(base)?;
                if base == class || self.base_path(base, class).is_some() {
                    return self.fail(Code::IncompleteType, at, "a class cannot be its own base");
                }
                self.classes[class].bases.push((base, is_dependent));
                self.classes[class].base_access.push(access);
                self.classes[class].ancestors += self.classes[base].ancestors + 1;
                if self.classes[class].ancestors > ANCESTOR_LIMIT {
                    return self.fail(
                        Code::LimitExceeded,
                        at,
                        format!(
                            "this class has more than {ANCESTOR_LIMIT} bases, direct and indirect"
                        ),
                    );
                }
            }
        }
        Ok(())
    }

    fn mentions_template_parameter(&self, at: TokenRange) -> bool {
        let tokens = &self.tokens.all[at.start as usize..at.end as usize];
        let mut templates = self
            .outwards(self.frame.scope)
            .map(|scope| &self.scopes[scope])
            .filter(|scope| scope.kind == ScopeKind::Template);
        templates.any(|scope| tokens.iter().any(|token| scope.names.contains_key(token.text)))
    }

    fn declare_member(&mut self, class: ClassId, member: &'a ast::Declaration<'a>) -> Checked<()> {
        const NOT_DATA: Keywords =
            Keywords(Keywords::STATIC.0 | Keywords::TYPEDEF.0 | Keywords::FRIEND.0);
        match member.kind {
            ast::DeclarationKind::Access(access) => {
                self.scopes[self.classes[class].scope].access = access
            }
            // Layout checks these, when every member is known.
            ast::DeclarationKind::StaticAssert(..) => {}
            ast::DeclarationKind::Using([name]) if self.names_constructors(name) => {
                let scope = self.qualifier(name.is_global, name.qualifiers)?;
                let base = scope.and_then(|scope| self.class_of_scope(scope));
                self.classes[class].inherited.extend(base);
            }
            ast::DeclarationKind::Simple(simple) if !simple.specifiers.keywords.has(NOT_DATA) => {
                self.declare_tag(simple)?;
                if let Some(syntax) = anonymous_class(simple) {
                    let index = self.add_data_member(
                        class,
                        DataMember {
                            specifiers: &simple.specifiers,
                            item: None,
                            field: Some(0),
                            at: member.at,
                        },
                    );
                    self.expose_members(syntax, Entity::Field(class, index))?;
                }
                for item in simple.declarators {
                    let written = Written { specifiers: &simple.specifiers, item, at: member.at };
                    if written.signature().is_some() {
                        self.note_virtual(
                            class,
                            simple.specifiers.keywords,
                            &[written.name()],
                            written.place(),
                        );
                        self.note_macro_call(class, written);
                        self.declare_function(written, None, self.frame.scope);
                        continue;
                    }
                    let field = item.declarator.name.map(|_| 0);
                    let index = self.add_data_member(
                        class,
                        DataMember {
                            specifiers: &simple.specifiers,
                            item: Some(item),
                            field,
                            at: member.at,
                        },
                    );
                    if field.is_some() {
                        self.bind(written.name(), Entity::Field(class, index), 0);
                    }
                }
            }
            _ => {
                if let ast::DeclarationKind::Broken(broken) = member.kind {
                    self.note_virtual(class, broken.keywords, broken.names, member.at);
                    if broken.may_hold_data || self.may_change_class(class, broken, member.at) {
                        let failure = self.broken_failure(broken, member.at);
                        self.classes[class].defect.get_or_insert(failure);
                    }
                }
                self.declare(member, &[], member.at)?;
            }
        }
        Ok(())
    }

    /// Whether a member that does not parse may be a macro that declares data, or a special member
    /// that device code would run without naming it.
    fn may_change_class(&self, class: ClassId, broken: &ast::Broken, at: TokenRange) -> bool {
        let own = self.program.classes[class].naming.name.as_str();
        let words: Vec<_> = self.tokens.all[at.start as usize..at.end as usize]
            .iter()
            .map(|token| token.text)
            .take_while(|&text| text != "{")
            .collect();
        let is_macro =
            matches!(words[..], [first, "(", ..] if first != own && broken.names.contains(&first));
        let takes_own = words
            .windows(2)
            .skip_while(|it| it[0] != "(")
            .any(|it| it[0] == own && matches!(it[1], "&" | "&&" | "const" | "<"));
        let is_special = broken.names.iter().zip(broken.arities).any(|(&name, arity)| {
            name == own && arity.is_some_and(|arity| arity.least == 0)
                || (name == own || name == "operator=") && takes_own && words[0] != "template"
        });
        is_macro || is_special && broken.keywords.has(Keywords::DEVICE | Keywords::CONSTEXPR)
    }

    /// Whether a using-declaration has the form `Base::Base`.
    fn names_constructors(&mut self, name: &'a ast::Name<'a>) -> bool {
        let base = self
            .qualifier(name.is_global, name.qualifiers)
            .ok()
            .flatten()
            .and_then(|scope| self.class_of_scope(scope));
        name.qualifiers.last().is_some_and(|part| part.text == name.last.text)
            || base.is_some_and(|base| self.program.classes[base].naming.name == name.last.text)
    }

    /// `NAME(a, b);` looks like a constructor, but is a macro that we lack, and may declare data.
    fn note_macro_call(&mut self, class: ClassId, written: Written<'a>) {
        let own = self.classes[class].syntax.and_then(|syntax| syntax.name);
        if Self::member_name(written) == super::declarations::functions::CONSTRUCTOR
            && own.is_none_or(|own| own.last.text != written.name())
            && written.signature().is_some_and(|it| it.trailing_return.is_none())
        {
            let message = format!("`{}` is neither a constructor nor a macro", written.name());
            let failure = self.error(Code::Undeclared, written.place(), message);
            let help = "define it with `-D`, or give its header's directory with `-I`";
            self.classes[class].defect.get_or_insert(failure.help(help));
        }
    }

    /// Numbers the member if it is a field, and gives that number.
    fn add_data_member(&mut self, class: ClassId, member: DataMember<'a>) -> usize {
        let members = &mut self.classes[class].members;
        let index = members.iter().rev().find_map(|member| member.field).map_or(0, |last| last + 1);
        members.push(DataMember { field: member.field.map(|_| index), ..member });
        index
    }

    /// Makes the fields of an anonymous struct or union, which `holder` holds, names of this scope.
    pub fn expose_members(&mut self, syntax: &'a ast::Class<'a>, holder: Entity) -> Checked<()> {
        let ty = self.class_specifier(syntax, false)?;
        let Some(class) = self.types().class(ty) else { return Ok(()) };
        self.declare_members(class)?;
        self.classes[class].holder = Some(holder);
        for (name, bindings) in self.scopes[self.classes[class].scope].names.clone() {
            for binding in
                bindings.into_iter().filter(|binding| matches!(binding.entity, Entity::Field(..)))
            {
                self.bind(name, binding.entity, syntax.at.end);
            }
        }
        Ok(())
    }

    pub fn has_bases(&mut self, class: ClassId) -> bool {
        let has_none =
            |checker: &Self| checker.classes[class].syntax.is_some_and(|it| it.bases.is_empty());
        // Only an instance's members show which definition it has.
        let _ = self.declare_members(class);
        !has_none(self) && self.has_members(class)
    }

    /// The indices of the bases that lead from `derived` to `base`; empty if they are the same.
    pub fn base_path(&mut self, derived: ClassId, base: ClassId) -> Option<Vec<usize>> {
        if derived == base {
            return Some(Vec::new());
        }
        self.has_bases(derived).then_some(())?;
        self.classes[derived].bases.clone().into_iter().enumerate().find_map(
            |(index, (direct, _))| {
                let mut path = self.base_path(direct, base)?;
                path.insert(0, index);
                Some(path)
            },
        )
    }

    /// How many steps of inheritance lead from one type to the other; zero for the same type.
    pub fn base_distance(&mut self, derived: Type, base: Type) -> Option<usize> {
        if derived.is(base) {
            return Some(0);
        }
        Some(self.base_path(self.types().class(derived)?, self.types().class(base)?)?.len())
    }

    pub fn field(&self, class: Type, index: usize) -> Option<&Field> {
        self.program.classes[self.types().class(class)?].fields.get(index)
    }

    pub fn data_member(&self, class: ClassId, field: usize) -> Option<DataMember<'a>> {
        self.classes[class]
            .members
            .iter()
            .skip(field)
            .find(|member| member.field == Some(field))
            .copied()
    }
}
