//! Specifiers and declarators to types ([dcl.type], [dcl.meaning]).

use crate::sema::checked::types::FunctionQualifiers;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

/// The largest object, far beyond any device's memory, so that sizes never overflow.
const SIZE_LIMIT: u64 = 1 << 46;
const PART_LIMIT: u32 = 4096;

pub fn qualify(mut ty: Type, keywords: Keywords) -> Type {
    ty.is_const |= keywords.has(Keywords::CONST);
    ty.is_volatile |= keywords.has(Keywords::VOLATILE);
    ty
}

fn qualify_pointer(ty: Type, keywords: Keywords) -> Type {
    qualify(ty, keywords).restricted_if(keywords.has(Keywords::RESTRICT))
}

pub fn is_auto(specifiers: &ast::Specifiers) -> bool {
    matches!(specifiers.ty, ast::TypeSpecifier::Auto(_) | ast::TypeSpecifier::DecltypeAuto)
}

impl<'a> Checker<'a> {
    pub fn type_name(&mut self, ty: &'a ast::TypeName<'a>) -> Checked<Type> {
        self.refuse_attributes(ty.declarator.attributes)?;
        let base = self.specified_type(&ty.specifiers)?;
        self.derive(base, ty.declarator.derivations, ty.at, &mut Spelling::default())
    }

    pub fn declared_type(
        &mut self,
        specifiers: &'a ast::Specifiers<'a>,
        declarator: &'a ast::Declarator<'a>,
    ) -> Checked<(Type, Spelling)> {
        self.refuse_attributes(declarator.attributes)?;
        let base = self.specified_type(specifiers)?;
        let mut spelling = Spelling { alias: self.alias(specifiers), ..Spelling::default() };
        let ty = self.derive(base, declarator.derivations, declarator.at, &mut spelling)?;
        spelling.is_restrict |=
            specifiers.keywords.has(Keywords::RESTRICT) && self.types().pointee(ty).is_some();
        Ok((ty, spelling))
    }

    /// The user's typedef that the specifiers name, if the output can keep it.
    fn alias(&mut self, specifiers: &'a ast::Specifiers<'a>) -> Option<(String, TokenRange)> {
        let ast::TypeSpecifier::Named(name) = specifiers.ty else { return None };
        if !name.qualifiers.is_empty() {
            return None;
        }
        let [Entity::Typedef(id)] = self.lookup_part(None, &name.last, LookupKind::Type).ok()?[..]
        else {
            return None;
        };
        let ty = self.typedef_type(id).ok()?;
        let typedef = &self.declarations.typedefs[id];
        let is_kept = self.is_namespace(typedef.scope)
            && !self.is_library(typedef.at)
            && self.types().scalar(ty).is_some();
        is_kept.then(|| (typedef.name.to_owned(), typedef.at))
    }

    /// `auto` is the first template parameter, so that its type can be deduced.
    pub fn specified_type(&mut self, specifiers: &'a ast::Specifiers<'a>) -> Checked<Type> {
        use ast::TypeSpecifier::*;
        self.refuse_attributes(specifiers.attributes)?;
        let ty = match specifiers.ty {
            Missing => Ok(Type::INT),
            Fundamental(words) => self.fundamental(words, specifiers.at),
            Auto(_) | DecltypeAuto => Ok(self.dependent(Dependent::Parameter(0))),
            Decltype(expr) => {
                let ty = self.decltype(expr);
                self.dependent_on_error(ty)
            }
            Typeof(operand) => self.measured_type(operand),
            Named(name) => match self.named_type(name) {
                Err(_) if let Some(recovered) = self.recovery_type(name) => Ok(recovered),
                ty if self.frame.recovers => self.dependent_on_error(ty),
                ty => ty,
            },
            Class(class) => self.class_specifier(class, false),
            Enum(syntax) => self.enum_specifier(syntax),
        };
        let ty = match ty {
            Err(Failure::Dependent) => self.dependent(Dependent::Unknown),
            other => other?,
        };
        Ok(match *self.types().kind(ty) {
            TypeKind::Function(_) => ty,
            TypeKind::Reference { .. } => {
                ty.restricted_if(specifiers.keywords.has(Keywords::RESTRICT))
            }
            TypeKind::Enum(id) => {
                self.complete_enum(id).map(|()| qualify(ty, specifiers.keywords))?
            }
            TypeKind::Pointer(_) | TypeKind::Dependent(_) => {
                qualify_pointer(ty, specifiers.keywords)
            }
            _ => qualify(ty, specifiers.keywords),
        })
    }

    pub fn dependent(&mut self, dependent: Dependent) -> Type {
        self.program.types.intern(TypeKind::Dependent(dependent))
    }

    fn fundamental(&mut self, words: &[&str], at: TokenRange) -> Checked<Type> {
        use Scalar::*;
        let count = |word| words.iter().filter(|&&other| other == word).count();
        let is_unsigned = count("unsigned") > 0;
        let by_sign = |signed, unsigned| if is_unsigned { unsigned } else { signed };
        let is_signed = words.iter().any(|word| word.contains("signed")) && !is_unsigned;
        let mut cores = words
            .iter()
            .filter(|word| !word.contains("signed") && !matches!(**word, "long" | "short"));
        let scalar = match (cores.next().copied(), cores.next(), count("short"), count("long")) {
            (Some("void"), None, 0, 0) => return Ok(Type::VOID),
            (Some("bool" | "_Bool"), None, 0, 0) => Bool,
            (Some("char"), None, 0, 0) => by_sign(if is_signed { SChar } else { Char }, UChar),
            (Some("char16_t"), None, 0, 0) => Char16,
            (Some("char32_t"), None, 0, 0) => Char32,
            (Some("wchar_t"), None, 0, 0) => WChar,
            (Some("float"), None, 0, 0) if words.len() == 1 => Float,
            (Some("double"), None, 0, 0) if words.len() == 1 => Double,
            (Some("double"), None, 0, 1) => LongDouble,
            (Some("int") | None, None, 0, 0) => by_sign(Int, UInt),
            (Some("int") | None, None, 1, 0) => by_sign(Short, UShort),
            (Some("int") | None, None, 0, 1) => by_sign(Long, ULong),
            (Some("int") | None, None, 0, 2) => by_sign(LongLong, ULongLong),
            (Some("__int128"), None, 0, 0) => {
                let name = if is_unsigned { "__uint128_t" } else { "__int128_t" };
                let name = self.plain_name(name, at);
                return self.in_scope(Scopes::GLOBAL, |checker| checker.named_type(name));
            }
            _ => {
                return self.fail(
                    Code::InvalidDeclaration,
                    at,
                    format!("`{}` is not a type", words.join(" ")),
                );
            }
        };
        Ok(Type::scalar(scalar))
    }

    pub fn named_type(&mut self, name: &'a ast::Name<'a>) -> Checked<Type> {
        if let (Some(ty), "decltype") = (name.last.ty, name.last.text) {
            return self.type_name(ty);
        }
        let entity = self.require(name, LookupKind::Type)?.swap_remove(0);
        self.entity_type(entity, &name.last)
    }

    /// Whether naming the entity gives a type.
    pub fn is_type(&self, entity: &Entity) -> bool {
        match entity {
            Entity::Template(template) | Entity::Argument(TemplateArgument::Template(template)) => {
                !self.templates[*template].is_variable()
            }
            _ => matches!(
                entity,
                Entity::Tag(_) | Entity::Typedef(_) | Entity::Argument(TemplateArgument::Type(_))
            ),
        }
    }

    /// The type that an entity names, with the template arguments that follow it.
    pub fn entity_type(&mut self, entity: Entity, part: &'a ast::NamePart<'a>) -> Checked<Type> {
        let template = match (entity, part.arguments) {
            (Entity::Tag(ty) | Entity::Argument(TemplateArgument::Type(ty)), None) => {
                return Ok(ty);
            }
            (Entity::Typedef(typedef), None) => return self.typedef_type(typedef),
            (Entity::Argument(TemplateArgument::Parameter(index)), Some(arguments)) => {
                let arguments = self.template_arguments(arguments)?;
                let list = self.templates.intern(arguments);
                return Ok(self.dependent(Dependent::Applied(index, list)));
            }
            (Entity::Tag(ty), Some(_)) => self.template_of(ty),
            (
                Entity::Template(template) | Entity::Argument(TemplateArgument::Template(template)),
                _,
            ) => Some(template),
            _ => None,
        };
        match (template.filter(|&template| !self.templates[template].is_variable()), part.arguments)
        {
            (Some(template), Some(arguments)) => {
                let arguments = self.template_arguments(arguments)?;
                self.template_type(template, arguments, part.at)
            }
            (Some(_), None) => self.fail(
                Code::InvalidTemplate,
                part.at,
                format!("the template `{}` needs its arguments here", part.text),
            ),
            (None, _) => self.fail(
                Code::TypeMismatch,
                part.at,
                format!("`{}` does not name a type here", part.text),
            ),
        }
    }

    /// The type that an expression turns out to name, if it is only a type's name.
    pub fn as_type(&mut self, expr: &'a ast::Expr<'a>) -> Checked<Option<Type>> {
        match expr.kind {
            ast::ExprKind::Parentheses(inner) => self.as_type(inner),
            ast::ExprKind::Name(name) => match self
                .require(name, LookupKind::Ordinary)?
                .swap_remove(0)
            {
                entity if self.is_type(&entity) => self.entity_type(entity, &name.last).map(Some),
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// The declared type of what a name or member access refers to; of any other expression, its
    /// type as a reference of its category.
    pub fn decltype(&mut self, syntax: &'a ast::Expr<'a>) -> Checked<Type> {
        let expr = self.unevaluated(|checker| checker.expression(syntax))?;
        Ok(self.decltype_of(syntax, &expr))
    }

    pub fn decltype_of(&mut self, syntax: &ast::Expr, expr: &Expr) -> Type {
        if matches!(syntax.kind, ast::ExprKind::Name(_) | ast::ExprKind::Member { .. }) {
            return match &expr.kind {
                ExprKind::Local(local) if !self.locals[*local].is_binding => {
                    self.program.locals[*local].ty
                }
                ExprKind::Global(global) => self.program.globals[*global].ty,
                ExprKind::Field(object, index) => {
                    self.field(object.ty, *index).map_or(expr.ty, |field| field.ty)
                }
                _ => expr.ty,
            };
        }
        match expr.category {
            Category::Prvalue => expr.ty,
            category => self.program.types.reference(expr.ty, category == Category::Xvalue),
        }
    }

    pub fn derive(
        &mut self,
        mut ty: Type,
        derivations: &'a [ast::Derivation<'a>],
        at: TokenRange,
        spelling: &mut Spelling,
    ) -> Checked<Type> {
        for derivation in derivations {
            let is_reference = self.types().referent(ty).is_some();
            if !matches!(derivation, ast::Derivation::Array(_)) {
                spelling.bounds.clear();
            }
            spelling.is_restrict = false;
            ty = match *derivation {
                ast::Derivation::Pointer(_) | ast::Derivation::Array(_) if is_reference => {
                    return self.fail(
                        Code::InvalidDeclaration,
                        at,
                        "there are no pointers to references or arrays of them",
                    );
                }
                ast::Derivation::Pointer(keywords) => {
                    spelling.is_restrict = keywords.has(Keywords::RESTRICT);
                    qualify_pointer(self.program.types.pointer(ty), keywords)
                }
                ast::Derivation::MemberPointer(class, keywords) => {
                    let ty = match self.named_type(class) {
                        Err(Failure::Dependent) => self.dependent(Dependent::Unknown),
                        class => self.member_pointer_type(class?, ty, at)?,
                    };
                    qualify(ty, keywords)
                }
                ast::Derivation::Reference { .. } if ty.is(Type::VOID) => {
                    return self.fail(
                        Code::InvalidDeclaration,
                        at,
                        "there are no references to `void`",
                    );
                }
                ast::Derivation::Reference { is_rvalue, is_restrict } => {
                    self.program.types.reference(ty, is_rvalue).restricted_if(is_restrict)
                }
                ast::Derivation::Array(bound) => {
                    if matches!(self.kind(ty), TypeKind::Void | TypeKind::Function(_)) {
                        self.substitution_error(at, "an array's elements must be objects")?;
                    }
                    self.array_type(ty, bound, spelling)?
                }
                ast::Derivation::Function(signature) => self.in_block(|checker| {
                    let parameters = checker
                        .parameters(signature.parameters)?
                        .iter()
                        .map(|parameter| parameter.ty)
                        .collect();
                    let result = signature
                        .trailing_return
                        .map_or(Ok(ty), |result| checker.type_name(result))?;
                    if matches!(checker.kind(result), TypeKind::Array(..) | TypeKind::Function(_)) {
                        checker.substitution_error(
                            at,
                            "a function cannot return an array or a function",
                        )?;
                    }
                    let ty = checker.function_type(result, parameters, signature.is_variadic);
                    let exceptions = checker.written_exceptions(signature)?;
                    let ty = checker.program.types.with_exceptions(ty, exceptions);
                    let this = qualify(Type::VOID, signature.keywords);
                    Ok(checker.program.types.for_object(ty, this, signature.rvalue_qualifier))
                })?,
            };
            if !self.has_parts_within(ty, &mut { PART_LIMIT }) {
                return self.fail(
                    Code::LimitExceeded,
                    at,
                    format!("this type has more than {PART_LIMIT} parts"),
                );
            }
        }
        Ok(ty)
    }

    /// Typedefs of functions that take one another can double a type at each step.
    fn has_parts_within(&self, ty: Type, left: &mut u32) -> bool {
        *left = left.saturating_sub(1);
        *left > 0
            && match self.types().kind(ty) {
                TypeKind::Pointer(to) | TypeKind::Reference { to, .. } | TypeKind::Array(to, _) => {
                    self.has_parts_within(*to, left)
                }
                TypeKind::Function(function) => function
                    .parameters
                    .iter()
                    .chain([&function.result])
                    .all(|&part| self.has_parts_within(part, left)),
                _ => true,
            }
    }

    pub(super) fn function_type(
        &mut self,
        result: Type,
        parameters: Vec<Type>,
        is_variadic: bool,
    ) -> Type {
        self.program.types.intern(TypeKind::Function(Rc::new(FunctionType {
            result,
            parameters,
            is_variadic,
            qualifiers: FunctionQualifiers::default(),
            exceptions: Exceptions::Possible,
        })))
    }

    fn array_type(
        &mut self,
        element: Type,
        bound: Option<&'a ast::Expr<'a>>,
        spelling: &mut Spelling,
    ) -> Checked<Type> {
        let Some(bound) = bound else {
            spelling.bounds.insert(0, None);
            return Ok(self.program.types.array(element, None));
        };
        if let Some(index) = self.as_value_parameter(bound)? {
            return Ok(self
                .dependent(Dependent::Array(element.unqualified(), index))
                .qualified_like(element));
        }
        let length = self.constant_integer(bound);
        let (expr, length) = match self.dependent_on_error(length) {
            Err(Failure::Dependent) => {
                return Ok(self
                    .dependent(Dependent::Array(element.unqualified(), u32::MAX))
                    .qualified_like(element));
            }
            other => other?,
        };
        let Some(length) = u64::try_from(length).ok().filter(|&length| length <= SIZE_LIMIT) else {
            return self.fail(
                Code::InvalidDeclaration,
                bound.at,
                format!("an array cannot have {length} elements"),
            );
        };
        if length == 0 {
            self.substitution_error(bound.at, "an array cannot be empty")?;
        }
        spelling.bounds.insert(0, Some(expr));
        Ok(self.program.types.array(element, Some(length)))
    }

    /// The type of a value of type `ty`: arrays and functions become pointers, and qualifiers go.
    pub fn decay(&mut self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Array(element, _) | TypeKind::Dependent(Dependent::Array(element, _)) => {
                self.program.types.pointer(element.qualified_like(ty))
            }
            TypeKind::Function(_) => self.program.types.pointer(ty),
            _ => ty.unqualified(),
        }
    }

    /// Requires a complete type, and gives its size and alignment.
    pub fn require_complete_type(&mut self, ty: Type, at: TokenRange) -> Checked<(u64, u64)> {
        match self.kind(ty) {
            _ if self.is_dependent(ty) => return Err(Failure::Dependent),
            TypeKind::Scalar(Scalar::LongDouble) => {
                let way_round = "use `double`, which is what nvcc computes it in";
                return self.refuse(at, "an object of type `long double`", way_round);
            }
            TypeKind::Class(class) => self.complete_class(class, at)?,
            TypeKind::Enum(id) => self.complete_enum(id)?,
            TypeKind::Array(element, Some(_)) => drop(self.require_complete_type(element, at)?),
            TypeKind::Void | TypeKind::Array(_, None) | TypeKind::Function(_) => {
                return self.fail(
                    Code::IncompleteType,
                    at,
                    format!("`{}` has no size", self.show(ty)),
                );
            }
            _ => {}
        }
        let measures = self.program.size_and_alignment(ty);
        if measures.0 > SIZE_LIMIT {
            return self.fail(
                Code::LimitExceeded,
                at,
                format!("`{}` is larger than 64 TiB", self.show(ty)),
            );
        }
        Ok(measures)
    }

    pub fn is_dependent(&self, ty: Type) -> bool {
        match self.types().kind(ty) {
            TypeKind::Dependent(_) => true,
            TypeKind::Class(class) => self.classes[*class].is_dependent,
            TypeKind::Pointer(to) | TypeKind::Reference { to, .. } | TypeKind::Array(to, _) => {
                self.is_dependent(*to)
            }
            TypeKind::Function(function) => {
                matches!(function.exceptions, Exceptions::Parameter(_))
                    || function
                        .parameters
                        .iter()
                        .chain([&function.result])
                        .any(|&ty| self.is_dependent(ty))
            }
            _ => false,
        }
    }
}
