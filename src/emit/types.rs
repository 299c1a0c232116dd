//! Types and declarators, which C writes from the inside out.

use super::conversions::Demand;
use super::{Printer, layout};
use crate::ir::{AliasId, Pointer, Space, Struct, Type, Variable};

/// A declaration in three parts, so that `int a` and `int* b` can be seen to share their first.
pub struct Declaration {
    specifiers: String,
    /// The stars that the specifiers are followed by at once, with their qualifiers.
    stars: String,
    pub declarator: String,
}

impl Declaration {
    pub fn text(&self) -> String {
        let Self { specifiers, stars, declarator } = self;
        let gap = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        format!("{specifiers}{stars}{gap}{declarator}")
    }

    /// Whether `next` can follow this one after a comma, and still be read at a glance.
    pub fn takes(&self, next: &Self) -> bool {
        self.specifiers == next.specifiers && self.stars.is_empty() && next.stars.is_empty()
    }
}

/// What is said of an object, as opposed to its type.
#[derive(Clone, Copy, Default)]
struct Qualifiers {
    space: Space,
    is_const: bool,
    is_volatile: bool,
    is_restrict: bool,
    may_alias: bool,
}

impl Qualifiers {
    fn behind(pointer: &Pointer) -> Self {
        let &Pointer { space, is_const, is_volatile, may_alias, .. } = pointer;
        Self { space, is_const, is_volatile, is_restrict: false, may_alias }
    }

    fn words(self) -> Vec<String> {
        let words = [
            (self.space != Space::Private, format!("__{}", self.space.name())),
            (self.is_const && self.space != Space::Constant, "const".to_owned()),
            (self.is_volatile, "volatile".to_owned()),
            (self.is_restrict, "restrict".to_owned()),
        ];
        words.into_iter().filter_map(|(is_present, word)| is_present.then_some(word)).collect()
    }
}

impl Printer<'_> {
    pub(super) fn type_name(&self, ty: &Type) -> String {
        self.declare(ty, None, "").text()
    }

    pub(super) fn declare(&self, ty: &Type, alias: Option<AliasId>, name: &str) -> Declaration {
        self.declare_variable(&Variable {
            name: name.to_owned(),
            ty: ty.clone(),
            alias,
            ..Variable::default()
        })
    }

    pub(super) fn declare_variable(&self, variable: &Variable) -> Declaration {
        let mut qualifiers = Qualifiers {
            space: variable.space,
            is_const: variable.is_const,
            is_volatile: variable.is_volatile,
            is_restrict: variable.is_restrict
                && variable.ty.without_arrays().as_pointer().is_some(),
            may_alias: false,
        };
        let (mut stars, mut declarator) = (String::new(), variable.name.clone());
        let mut bounds = variable.bounds.iter();
        let mut ty = &variable.ty;
        let base = loop {
            match ty {
                Type::Array(element, length) => {
                    if !stars.is_empty() {
                        let gap =
                            if stars.ends_with('*') || declarator.is_empty() { "" } else { " " };
                        declarator = format!("({}{gap}{declarator})", std::mem::take(&mut stars));
                    }
                    declarator += &match bounds.next() {
                        Some(Some(bound)) => {
                            format!(
                                "[{}]",
                                layout::flat(&self.expression(bound, Demand::Value).item())
                            )
                        }
                        _ => format!("[{length}]"),
                    };
                    ty = element;
                }
                _ if qualifiers.may_alias && self.needs_alias_type(ty) => {
                    break self.alias_type(ty);
                }
                Type::Pointer(pointer) => {
                    let words: String =
                        qualifiers.words().iter().flat_map(|word| [" ", word]).collect();
                    stars = format!("*{words}{stars}");
                    bounds = [].iter();
                    qualifiers = Qualifiers::behind(pointer);
                    ty = &pointer.pointee;
                }
                Type::Void => break "void".to_owned(),
                Type::Struct(id) => break self.module.structs[*id].name.clone(),
                Type::Scalar(scalar) => match variable.alias.map(|id| &self.module.aliases[id]) {
                    Some(alias) if alias.scalar == *scalar => break alias.name.clone(),
                    _ => break scalar.name().to_owned(),
                },
            }
        };
        if let Some(alignment) = variable.alignment {
            declarator += &format!(" __attribute__((aligned({alignment})))");
        }
        let mut words = qualifiers.words();
        words.push(base);
        Declaration { specifiers: words.join(" "), stars, declarator }
    }

    /// Bytes may touch anything as they are, and compilers let vectors do so too.
    fn needs_alias_type(&self, ty: &Type) -> bool {
        match ty {
            Type::Struct(id) => !Struct::is_predefined(&self.module.structs[*id]),
            _ => self.module.size_and_alignment(ty).0 > 1,
        }
    }

    /// The name of a typedef of `ty` that may touch objects of other types. The typedef is written
    /// before the declaration that is being printed, if it is new.
    fn alias_type(&self, ty: &Type) -> String {
        if let Some(name) = self.alias_types.borrow().names.get(ty) {
            return name.clone();
        }
        let mut name = match ty {
            Type::Pointer(_) => "pointer".to_owned(),
            _ => self.type_name(ty),
        };
        if ty.as_pointer().is_some() {
            // The types that this one is made of take their numbers first.
            self.type_name(ty);
            name += &format!("_{}", self.alias_types.borrow().count);
        }
        name = format!("may_alias_{name}");
        let declaration = self.declare(ty, None, &name).text();
        let mut types = self.alias_types.borrow_mut();
        types.count += 1;
        types.names.insert(ty.clone(), name.clone());
        types
            .unwritten
            .push((ty.clone(), format!("typedef {declaration} __attribute__((may_alias));")));
        name
    }
}
