//! Types and entities as text: in C++ for messages and manifests, and as parts of identifiers.

use crate::sema::prelude::*;

/// Names of nested instances can double at each level, so they are cut here.
const SOURCE_LIMIT: usize = 4096;
const IDENTIFIER_LIMIT: usize = 160;

fn cut(mut text: String, limit: usize) -> String {
    text.truncate(text.floor_char_boundary(limit));
    text
}

fn scalar_names(scalar: Scalar) -> (&'static str, &'static str) {
    use Scalar::*;
    match scalar {
        Bool => ("bool", "bool"),
        Char => ("char", "char"),
        SChar => ("signed char", "schar"),
        UChar => ("unsigned char", "uchar"),
        Short => ("short", "short"),
        UShort => ("unsigned short", "ushort"),
        Char16 => ("char16_t", "char16"),
        Char32 => ("char32_t", "char32"),
        WChar => ("wchar_t", "wchar"),
        Int => ("int", "int"),
        UInt => ("unsigned int", "uint"),
        Long => ("long", "long"),
        ULong => ("unsigned long", "ulong"),
        LongLong => ("long long", "llong"),
        ULongLong => ("unsigned long long", "ullong"),
        Float => ("float", "float"),
        Double => ("double", "double"),
        LongDouble => ("long double", "ldouble"),
    }
}

/// The name with its template arguments, as one identifier.
fn joined(naming: &Naming) -> String {
    let name = if naming.name == "operator()" { "call" } else { &naming.name };
    let name: String = name.chars().filter(|&c| c == '_' || c.is_alphanumeric()).collect();
    cut(
        [name].iter().chain(&naming.arguments).map(String::as_str).collect::<Vec<_>>().join("_"),
        IDENTIFIER_LIMIT,
    )
}

/// The same, after the scopes around it.
fn qualified(naming: &Naming) -> String {
    cut([&naming.scopes[..], &[joined(naming)]].concat().join("_"), IDENTIFIER_LIMIT)
}

impl<'a> Checker<'a> {
    pub fn naming(&self, scope: ScopeId, name: &str, arguments: &[TemplateArgument]) -> Naming {
        if !arguments.is_empty() {
            return self.instance_naming(scope, name, arguments);
        }
        let mut scopes: Vec<_> = self
            .enclosing_scopes(scope)
            .filter_map(|scope| self.scope_identifier(scope))
            .filter(|name| !name.is_empty())
            .collect();
        scopes.reverse();
        let outer = self.show_scope(scope);
        let source = if outer.is_empty() { name.to_owned() } else { format!("{outer}::{name}") };
        let is_in_instance =
            self.enclosing_scopes(scope).any(|scope| match self.scopes[scope].kind {
                ScopeKind::Class(class) => self.program.classes[class].naming.is_in_instance,
                ScopeKind::Function(function) => {
                    self.program.functions[function].naming.is_in_instance
                }
                _ => false,
            });
        let parent = self.enclosing_scopes(scope).find_map(|scope| match self.scopes[scope].kind {
            ScopeKind::Class(class) => Some(Parent::Class(class)),
            ScopeKind::Function(function) => Some(Parent::Function(function)),
            _ => None,
        });
        let name = name.to_owned();
        Naming { scopes, name, parent, source, is_in_instance, ..Naming::default() }
    }

    pub fn instance_naming(
        &self,
        scope: ScopeId,
        name: &str,
        arguments: &[TemplateArgument],
    ) -> Naming {
        let plain = self.naming(scope, name, &[]);
        let shown: Vec<_> = arguments.iter().map(|argument| self.show_argument(argument)).collect();
        Naming {
            source: cut(format!("{}<{}>", plain.source, shown.join(", ")), SOURCE_LIMIT),
            arguments: arguments
                .iter()
                .map(|argument| self.argument_identifier(argument))
                .collect(),
            argument_types: (arguments.iter())
                .map(|it| if let TemplateArgument::Type(ty) = it { Some(*ty) } else { None })
                .collect(),
            is_in_instance: true,
            ..plain
        }
    }

    fn scope_identifier(&self, scope: ScopeId) -> Option<String> {
        match self.scopes[scope].kind {
            ScopeKind::Namespace { name, is_inline: false } => Some(name.to_owned()),
            ScopeKind::Class(class) => Some(joined(&self.program.classes[class].naming)),
            ScopeKind::Function(function) => Some(joined(&self.program.functions[function].naming)),
            _ => None,
        }
    }

    pub(super) fn show_scope(&self, scope: ScopeId) -> String {
        let outer =
            || self.scopes[scope].parent.map(|parent| self.show_scope(parent)).unwrap_or_default();
        match self.scopes[scope].kind {
            ScopeKind::Class(class) => self.program.classes[class].naming.source.clone(),
            ScopeKind::Function(function) => {
                format!("{}()", self.program.functions[function].naming.source)
            }
            ScopeKind::Namespace { name, .. } if !name.is_empty() => {
                format!("{}::{name}", outer()).trim_start_matches("::").to_owned()
            }
            _ => outer(),
        }
    }

    /// A type as the demangler writes it.
    pub fn show(&self, ty: Type) -> String {
        let list =
            |types: &[Type]| types.iter().map(|&ty| self.show(ty)).collect::<Vec<_>>().join(", ");
        let noexcept = |function: &FunctionType| {
            if function.exceptions == Exceptions::Never { " noexcept" } else { "" }
        };
        let text = match self.types().kind(ty) {
            TypeKind::Void => "void".to_owned(),
            TypeKind::NullPtr => "std::nullptr_t".to_owned(),
            TypeKind::Scalar(scalar) => scalar_names(*scalar).0.to_owned(),
            TypeKind::Enum(id) => self.program.enums[*id].naming.source.clone(),
            TypeKind::Class(class) => self.program.classes[*class].naming.source.clone(),
            TypeKind::Pointer(to) if let Some(function) = self.types().function(*to) => {
                format!("{} (*)({})", self.show(function.result), list(&function.parameters))
                    + noexcept(&function)
            }
            TypeKind::Pointer(to) => format!("{}*", self.show(*to)),
            TypeKind::Reference { to, is_rvalue } => {
                format!("{}{}", self.show(*to), if *is_rvalue { "&&" } else { "&" })
            }
            TypeKind::Array(..) => {
                let lengths = std::iter::successors(self.types().element(ty), |(element, _)| {
                    self.types().element(*element)
                });
                let bounds: String = lengths
                    .map(|(_, length)| {
                        format!("[{}]", length.map(|length| length.to_string()).unwrap_or_default())
                    })
                    .collect();
                return format!("{} {bounds}", self.show(self.types().innermost(ty)));
            }
            TypeKind::Function(function) => {
                let qualifiers = function.qualifiers;
                format!("{} ({})", self.show(function.result), list(&function.parameters))
                    + if qualifiers.is_const { " const" } else { "" }
                    + if qualifiers.is_volatile { " volatile" } else { "" }
                    + qualifiers.rvalue_qualifier.map_or("", |it| if it { " &&" } else { " &" })
                    + noexcept(function)
            }
            TypeKind::Dependent(_) => "auto".to_owned(),
        };
        cut(text, SOURCE_LIMIT)
            + if ty.is_const { " const" } else { "" }
            + if ty.is_volatile { " volatile" } else { "" }
            + if ty.is_restrict { " restrict" } else { "" }
    }

    pub(super) fn show_function(&self, function: FunctionId) -> String {
        let signature = &self.functions[function].signature;
        let parameters: Vec<_> = signature.parameters.iter().map(|&ty| self.show(ty)).collect();
        format!(
            "{} {}({})",
            self.show(signature.result),
            self.program.functions[function].naming.source,
            parameters.join(", ")
        )
    }

    pub fn show_operands(&self, operands: &[Operand]) -> String {
        let show = |operand: &Operand| match operand {
            Operand::Value(value) => self.show(value.ty),
            Operand::OverloadSet(_) => "a function".to_owned(),
            _ => "{…}".to_owned(),
        };
        operands.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    fn enumerator_of(&self, value: i128, ty: Type) -> Option<(&Enum, &str)> {
        let TypeKind::Enum(id) = *self.types().kind(ty) else { return None };
        let enumeration = &self.program.enums[id];
        Some((enumeration, &enumeration.enumerators.iter().find(|one| one.value == value)?.name))
    }

    pub fn show_argument(&self, argument: &TemplateArgument) -> String {
        match *argument {
            TemplateArgument::Type(ty) => self.show(ty),
            TemplateArgument::Value(value, Type::BOOL) => (value != 0).to_string(),
            TemplateArgument::Value(value, ty) if self.types().scalar(ty).is_none() => {
                format!("({}){value}", self.show(ty))
            }
            TemplateArgument::Value(value, _) => value.to_string(),
            TemplateArgument::Function(function) => {
                format!("&{}", self.program.functions[function].naming.source)
            }
            TemplateArgument::Global(global, _) => {
                format!("&{}", self.program.globals[global].naming.source)
            }
            TemplateArgument::Template(template) => self.templates[template].name.to_owned(),
            TemplateArgument::Overloads(ref all) if let Some(&first) = all.first() => {
                self.function_decls[first].written.name().to_owned()
            }
            _ => "auto".to_owned(),
        }
    }

    fn argument_identifier(&self, argument: &TemplateArgument) -> String {
        match *argument {
            TemplateArgument::Type(ty) => self.type_identifier(ty),
            TemplateArgument::Value(value, ty)
                if let Some((_, name)) = self.enumerator_of(value, ty) =>
            {
                name.to_owned()
            }
            TemplateArgument::Value(value, _) if value < 0 => format!("minus{}", -value),
            TemplateArgument::Value(value, ty) if ty != Type::BOOL => value.to_string(),
            TemplateArgument::Function(function) => {
                qualified(&self.program.functions[function].naming)
            }
            TemplateArgument::Global(global, _) => qualified(&self.program.globals[global].naming),
            _ => self.show_argument(argument),
        }
    }

    fn type_identifier(&self, ty: Type) -> String {
        let text = match *self.types().kind(ty) {
            TypeKind::Scalar(scalar) => scalar_names(scalar).1.to_owned(),
            TypeKind::Enum(id) => qualified(&self.program.enums[id].naming),
            TypeKind::Class(class)
                if self.classes[class].closure.is_none()
                    && !self.is_library(self.program.classes[class].at) =>
            {
                qualified(&self.program.classes[class].naming)
            }
            TypeKind::Class(class) => {
                joined(&self.program.classes[class].naming).trim_start_matches('_').to_owned()
            }
            TypeKind::Pointer(to) => format!("{}_ptr", self.type_identifier(to)),
            TypeKind::Reference { to, .. } => format!("{}_ref", self.type_identifier(to)),
            TypeKind::Array(element, length) => {
                format!("{}_{}", self.type_identifier(element), length.unwrap_or(0))
            }
            TypeKind::Function(_) => "function".to_owned(),
            TypeKind::NullPtr => "nullptr".to_owned(),
            TypeKind::Void | TypeKind::Dependent(_) => "void".to_owned(),
        };
        cut(if ty.is_const { format!("const_{text}") } else { text }, IDENTIFIER_LIMIT)
    }
}
