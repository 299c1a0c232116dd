//! Classes ([class]): their members, layout, special members and constructors; and closures.

mod captures;
mod closure_sizes;
mod constructors;
mod lambdas;
mod layout;
mod members;
mod opaque_types;
pub mod special_members;
mod virtuals;

use std::ops::{Index, IndexMut};

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use super::names::lookup::LookupKind;
use super::prelude::*;
use lambdas::Closure;
use special_members::SpecialMembers;

pub struct ClassInfo<'a> {
    /// Its members. The parent is where it was declared, or binds its template's parameters.
    pub scope: ScopeId,
    /// The friends that it defines, which only argument-dependent lookup finds.
    pub friends: ScopeId,
    pub syntax: Option<&'a ast::Class<'a>>,
    /// Those of the declarations before its definition.
    early_attributes: Vec<&'a ast::Attribute<'a>>,
    /// Its template and the arguments, with packs spread out.
    pub instance: Option<(TemplateId, Rc<[TemplateArgument]>)>,
    /// The pattern of the partial specialisation that it comes from, and the arguments of the
    /// definition's own parameters.
    pub chosen: Option<(Option<Vec<TemplateArgument>>, Vec<TemplateArgument>)>,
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
    nested_fields: usize,
    /// Its data members, unnamed bit-fields included.
    members: Vec<DataMember<'a>>,
    /// The bases whose constructors it inherits.
    pub inherited: Vec<ClassId>,
    /// For an anonymous struct or union, the field or variable that holds it.
    pub holder: Option<Entity>,
    pub closure: Option<Rc<Closure>>,
    /// The access of each declaration of data members.
    data_access: Vec<ast::Access>,
    pub has_packed_fields: bool,
    is_layout_pod: bool,
    pub special_members: SpecialMembers,
    /// The names of the functions that it declares `virtual`.
    virtual_names: Vec<&'a str>,
    /// Why it can have no layout.
    defect: Option<Failure>,
    pub members_state: Lazy<()>,
    pub layout_state: Lazy<()>,
}

#[derive(Clone, Copy)]
pub struct DataMember<'a> {
    pub specifiers: &'a ast::Specifiers<'a>,
    /// An anonymous struct or union has none.
    pub item: Option<&'a ast::InitDeclarator<'a>>,
    /// Its index among the class's fields. An unnamed bit-field has none.
    field: Option<usize>,
    at: TokenRange,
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

/// What only the checker needs to know of classes. The rest is in the checked program.
#[derive(Default)]
pub struct Classes<'a> {
    all: ArenaMap<ClassId, ClassInfo<'a>>,
    /// The plain function that stands for each call operator of a lambda without captures.
    closure_functions: FxHashMap<FunctionId, FunctionId>,
    /// The classes that stand for types that cannot be read.
    refused_types: FxHashMap<String, ClassId>,
    /// The classes that stand for pointers to members, by their class and the member's type.
    member_pointers: FxHashMap<[Type; 2], ClassId>,
}

impl<'a> Index<ClassId> for Classes<'a> {
    type Output = ClassInfo<'a>;

    fn index(&self, id: ClassId) -> &Self::Output {
        &self.all[id]
    }
}

impl IndexMut<ClassId> for Classes<'_> {
    fn index_mut(&mut self, id: ClassId) -> &mut Self::Output {
        &mut self.all[id]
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
            special_members: SpecialMembers::default(),
            virtual_names: Vec::new(),
            defect: None,
            members_state: Lazy::Pending,
            layout_state: Lazy::Pending,
        };
        self.classes.all.insert(class, info);
        class
    }

    /// The class that `struct S` or a definition names. `is_alone` is for `struct S;`.
    pub fn class_specifier(&mut self, syntax: &'a ast::Class<'a>, is_alone: bool) -> Checked<Type> {
        let here = self.frame.scope;
        if let Some(ty) = self.declarations.defined_type(syntax.at, here) {
            return Ok(ty);
        }
        let is_definition = syntax.members.is_some();
        let (mut context, mut earlier) = (here, None);
        if let Some(name) = syntax.name {
            let within = self.qualifier(name.is_global, name.qualifiers)?;
            let found = if within.is_none() && (is_definition || is_alone) {
                let tags = self
                    .bindings(here, name.last.text)
                    .iter()
                    .filter(|binding| matches!(binding.entity, Entity::Tag(_)));
                tags.map(|binding| binding.entity.clone()).next_back()
            } else {
                context = self
                    .enclosing_scopes(here)
                    .find(|&scope| self.is_namespace(scope))
                    .unwrap_or(here);
                let visible = self.lookup_part(within, &name.last, LookupKind::Tag)?.pop();
                visible.or_else(|| self.tag_of_another_unit(context, name.last.text, syntax.at))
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
            let naming = self.naming(context, name, &[]);
            self.new_class(context, naming, syntax.at)
        });
        let ty = self.class_type(class);
        if !name.is_empty()
            && (earlier.is_none()
                || syntax.name.is_some_and(|name| {
                    name.qualifiers.is_empty() && name.last.arguments.is_none()
                }))
        {
            self.bind_in(context, name, Entity::Tag(ty), syntax.at.start + 1);
        }
        if is_definition {
            self.classes[class].syntax = Some(syntax);
            self.classes[class].members_state = Lazy::Pending;
            self.classes[class].layout_state = Lazy::Pending;
            self.declarations.define_type(syntax.at, here, ty);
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
