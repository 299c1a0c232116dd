//! `__func__` and `__PRETTY_FUNCTION__`, as nvcc spells them in device code. Programs hash and
//! search these texts, so a form whose spelling we do not know is refused.

use crate::sema::declarations::TemplateHead;
use crate::sema::declarations::functions::FunctionDecl;
use crate::sema::prelude::*;

/// Spells types in terms of these template parameters. `None` is a form that we do not know.
struct PrettyPrinter<'c, 'a> {
    checker: &'c Checker<'a>,
    header: TemplateHead<'a>,
}

impl<'a> Checker<'a> {
    pub fn function_name(&mut self, function: FunctionId, at: TokenRange) -> Checked<String> {
        let result = self.functions[function].signature.result;
        let name = PrettyPrinter { checker: self, header: &[] }.name(function, result);
        name.ok_or_else(|| {
            self.refusal(at, "`__func__` in this conversion", "write the name as a string")
        })
    }

    pub fn pretty_function(&mut self, function: FunctionId, at: TokenRange) -> Checked<String> {
        match self.exact_pretty_function(function) {
            Some(text) => Ok(text),
            None if self.is_in_assertion()? => Ok(self.show_function(function)),
            None => self.refuse(
                at,
                "`__PRETTY_FUNCTION__` in a function of this form",
                "use `__func__`; to tell types apart, give each a constant of its own",
            ),
        }
    }

    fn is_in_assertion(&self) -> Checked<bool> {
        let Some(callee) = self.frame.body.callee else { return Ok(false) };
        Ok(self.marks(self.function_decls[callee].written.attributes())?.reports_assertion)
    }

    fn exact_pretty_function(&mut self, function: FunctionId) -> Option<String> {
        let declared = self.functions[function].declared?;
        let FunctionDecl { written, header, context, scope, lambda_body: None, .. } =
            self.function_decls[declared]
        else {
            return None;
        };
        let syntax =
            written.signature().filter(|it| it.trailing_return.is_none() && !it.is_variadic)?;
        let mut header = header.unwrap_or_default();
        let mut arguments = self.functions[function].arguments.clone();
        let (mut owner, mut general) = (None, declared);
        let class = self.class_of_scope(context);
        if let Some(class) = class
            && let Some((template, given)) = self.classes[class].instance.clone()
        {
            // The signature is read again with the class's parameters open, and without its members.
            let mut words = self.tokens.all
                [written.specifiers.at.start as usize..written.item.declarator.at.end as usize]
                .iter()
                .zip(written.specifiers.at.start..);
            let names_member = words.any(|(word, index)| {
                index != written.place().start
                    && index + 1 != written.place().end
                    && !self.bindings(context, word.text).is_empty()
            });
            let (outer, parent) = self.template_header(template);
            let is_primary =
                matches!(self.classes[class].chosen, Some((None, _))) && self.is_namespace(parent);
            (is_primary && !names_member && self.definition(function) == Some(declared))
                .then_some(())?;
            let names: Vec<_> = outer.iter().map(|it| it.name).collect::<Option<_>>()?;
            let prefix = PrettyPrinter { checker: self, header }.prefix(parent)?;
            owner =
                Some(format!("{prefix}{}<{}>::", self.templates[template].name, names.join(", ")));
            header = self.arena.alloc_slice_copy(&[header, outer].concat());
            arguments.extend(given.iter().cloned());
            general = self.new_declared(written, Some(header), parent, context);
        } else if self
            .enclosing_scopes(scope)
            .any(|it| matches!(self.scopes[it].kind, ScopeKind::Template | ScopeKind::Function(_)))
        {
            return None;
        }
        let signature = self.pattern(general).ok()?;
        let (keywords, kind) = (self.keywords(declared), self.program.functions[function].kind);
        let printer = PrettyPrinter { checker: self, header };
        let owner = match owner {
            Some(owner) => owner,
            None if written.has(Keywords::FRIEND) => {
                printer.prefix(self.enclosing_namespace(context))?
            }
            None => printer.prefix(context)?,
        };
        let mut text = format!(
            "{owner}{}({})",
            printer.name(function, signature.result)?,
            printer.list(&signature.parameters)?
        );
        text += &qualifiers(signature.this.unwrap_or(Type::VOID))
            .map(|word| format!(" {word}"))
            .collect::<String>();
        text += signature.rvalue_qualifier.map_or("", |it| if it { " &&" } else { " &" });
        text += match syntax.noexcept {
            None if kind != FunctionKind::Destructor => "",
            None => " noexcept",
            Some(condition) => {
                (condition.at.end == condition.at.start + 1).then_some(" noexcept")?
            }
        };
        text = match written.specifiers.ty {
            ast::TypeSpecifier::Missing => text,
            ast::TypeSpecifier::Auto(None) if written.item.declarator.derivations.len() == 1 => {
                format!("auto {text}")
            }

            _ if crate::sema::declarations::type_names::is_auto(written.specifiers) => return None,
            _ => printer.declaration(signature.result, &text)?,
        };
        let storage = match (
            keywords.has(Keywords::STATIC) && class.is_some(),
            keywords.has(Keywords::CONSTEXPR),
        ) {
            (true, true) => "static constexpr ",
            (true, false) => "static ",
            (false, true) => "constexpr ",
            (false, false) => "",
        };
        let bindings: Vec<_> = header
            .iter()
            .zip(&arguments)
            .map(|(parameter, argument)| printer.binding(parameter, argument))
            .collect::<Option<_>>()?;
        Some(match bindings.is_empty() {
            true => format!("{storage}{text}"),
            false => format!("{storage}{text} [with {}]", bindings.join("; ")),
        })
    }
}

fn qualifiers<'t>(ty: Type) -> impl Iterator<Item = &'t str> {
    [
        ty.is_const.then_some("const"),
        ty.is_volatile.then_some("volatile"),
        ty.is_restrict.then_some("__restrict__"),
    ]
    .into_iter()
    .flatten()
}

impl PrettyPrinter<'_, '_> {
    fn name(&self, function: FunctionId, result: Type) -> Option<String> {
        let Function { naming, kind, this, .. } = &self.checker.program.functions[function];
        let class = || {
            Some(
                self.checker.program.classes[self.checker.types().class((*this)?)?]
                    .naming
                    .name
                    .clone(),
            )
        };
        let is_conversion = self.checker.functions[function]
            .declared
            .is_some_and(|it| self.checker.function_decls[it].written.name() == "operator");
        match kind {
            FunctionKind::Constructor => class(),
            FunctionKind::Destructor => Some(format!("~{}", class()?)),
            _ if is_conversion => Some(format!("operator {}", self.declaration(result, "")?)),
            _ => Some(naming.name.clone()),
        }
    }

    /// What stands before the name of a member of `scope`.
    fn prefix(&self, scope: ScopeId) -> Option<String> {
        let Some(parent) = self.checker.scopes[scope].parent else { return Some(String::new()) };
        match self.checker.scopes[scope].kind {
            ScopeKind::Namespace { name: "", .. } => Some(self.prefix(parent)? + "<unnamed>::"),
            ScopeKind::Namespace { name, .. } => Some(self.prefix(parent)? + name + "::"),
            ScopeKind::Class(class) => Some(self.class(class)? + "::"),
            ScopeKind::Template => self.prefix(parent),
            _ => None,
        }
    }

    /// The library's classes have other names and parameters in CUDA's own headers.
    fn class(&self, class: ClassId) -> Option<String> {
        let (Class { naming, marks, at, .. }, info) =
            (&self.checker.program.classes[class], &self.checker.classes[class]);
        let is_known = !self.checker.is_library(*at) || marks.is_vector;
        let name = self.prefix(self.checker.scopes[info.scope].parent?).filter(|_| is_known)?
            + &naming.name;
        let Some((template, arguments)) = &info.instance else {
            return info.syntax?.name.map(|_| name);
        };
        self.checker
            .template_header(*template)
            .0
            .iter()
            .all(|it| it.default.is_none())
            .then_some(())?;
        let arguments: Vec<_> =
            arguments.iter().map(|it| self.argument(it)).collect::<Option<_>>()?;
        Some(format!("{name}<{}>", arguments.join(", ")))
    }

    fn list(&self, types: &[Type]) -> Option<String> {
        let all: Vec<_> =
            types.iter().map(|&ty| self.declaration(ty, "")).collect::<Option<_>>()?;
        Some(all.join(", "))
    }

    fn declaration(&self, ty: Type, declarator: &str) -> Option<String> {
        let types = self.checker.types();
        let indirect = |to: Type, sign: &str| {
            let words: Vec<_> =
                qualifiers(ty).chain(Some(declarator).filter(|it| !it.is_empty())).collect();
            let inner = sign.to_owned() + &words.join(" ");
            match types.kind(to) {
                TypeKind::Array(..) | TypeKind::Function(_) => {
                    self.declaration(to, &format!("({inner})"))
                }
                _ => self.declaration(to, &inner),
            }
        };
        let name = match types.kind(ty) {
            TypeKind::Pointer(to) => return indirect(*to, "*"),
            TypeKind::Reference { to, is_rvalue } => {
                return indirect(*to, if *is_rvalue { "&&" } else { "&" });
            }
            TypeKind::Array(element, length) => {
                return self.declaration(
                    element.qualified_like(ty),
                    &format!("{declarator}[{}]", (*length)?),
                );
            }
            TypeKind::Function(function)
                if !function.is_variadic
                    && function.exceptions == Exceptions::Possible
                    && function.qualifiers == FunctionQualifiers::default() =>
            {
                return self.declaration(
                    function.result,
                    &format!("{declarator}({})", self.list(&function.parameters)?),
                );
            }
            TypeKind::Scalar(Scalar::Bool) => "__nv_bool".to_owned(),

            TypeKind::Void | TypeKind::Scalar(_) => self.checker.show(ty.unqualified()),
            TypeKind::Class(class) => self.class(*class)?,
            TypeKind::Enum(id) => {
                let info = &self.checker.enums[*id];
                let name = info.syntax.name.filter(|it| !self.checker.is_library(it.at))?;
                self.prefix(self.checker.scopes[info.scope].parent?)? + name.last.text
            }
            TypeKind::Dependent(Dependent::Parameter(index)) => {
                self.header.get(*index as usize)?.name?.to_owned()
            }
            _ => return None,
        };
        let words: Vec<_> = qualifiers(ty)
            .chain([&name[..]])
            .chain(Some(declarator).filter(|it| !it.is_empty()))
            .collect();
        Some(words.join(" "))
    }

    fn argument(&self, argument: &TemplateArgument) -> Option<String> {
        match *argument {
            TemplateArgument::Type(ty) => self.declaration(ty, ""),
            TemplateArgument::Parameter(index) => {
                Some(self.header.get(index as usize)?.name?.to_owned())
            }
            TemplateArgument::Value(value, Type::BOOL) => Some((value != 0).to_string()),
            TemplateArgument::Value(value, ty) => {
                let suffix = match self.checker.types().scalar(ty)? {
                    Scalar::Int if value > i32::MIN.into() => "",
                    Scalar::UInt => "U",
                    Scalar::Long if value > i64::MIN.into() => "L",
                    Scalar::ULong => "UL",
                    _ => return None,
                };
                Some(format!("{value}{suffix}"))
            }
            _ => None,
        }
    }

    /// `T = float`, or `int N = 3`.
    fn binding(
        &self,
        parameter: &ast::TemplateParameter,
        argument: &TemplateArgument,
    ) -> Option<String> {
        let name = parameter.name.filter(|name| !parameter.is_pack && !name.contains(':'))?;
        let declared = match (parameter.kind, argument) {
            (ast::TemplateParameterKind::Value(written), &TemplateArgument::Value(_, ty)) => {
                let is_plain = match written.specifiers.ty {
                    ast::TypeSpecifier::Named(name) => name.last.text == "size_t",
                    other => matches!(other, ast::TypeSpecifier::Fundamental(_)),
                };
                self.declaration(ty, name).filter(|_| is_plain)?
            }
            _ => name.to_owned(),
        };
        Some(format!("{declared} = {}", self.argument(argument)?))
    }
}
