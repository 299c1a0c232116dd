//! A function's parameters, result and `this`, from its declarator ([dcl.fct]).

use super::functions::{CONSTRUCTOR, FunctionDecl, Signature};
use super::type_names::{is_auto, qualify};
use crate::sema::prelude::*;
use crate::sema::templates::guides::DeductionGuide;

pub struct Parameter {
    pub(super) ty: Type,
    pub(super) local: LocalId,
    position: usize,
}

impl<'a> Checker<'a> {
    /// Declares parameters in the current scope.
    pub fn parameters(&mut self, list: &'a [ast::Parameter<'a>]) -> Checked<Vec<Parameter>> {
        let mut parameters = Vec::new();
        for (position, ast::Parameter { ty: written, .. }) in list.iter().enumerate() {
            let (declarator, name) =
                (&written.declarator, written.declarator.name.map(|name| name.last.text));
            let (types, is_open) = self.expand_if(declarator.is_pack, written.at, |checker| {
                checker.declared_type(&written.specifiers, declarator)
            })?;
            let mut elements = Vec::new();
            for (ty, mut spelling) in types {
                if ty.is(Type::VOID) {
                    if list.len() == 1 && name.is_none() && !declarator.is_pack {
                        return Ok(parameters);
                    }
                    return self.fail(
                        Code::InvalidDeclaration,
                        written.at,
                        "a parameter cannot be `void`",
                    );
                }
                let passed = self.decay(ty);
                if !passed.is(ty) {
                    spelling.bounds.clear();
                }
                let local = self.new_local(
                    name.unwrap_or(""),
                    if passed.is(ty) { ty } else { passed },
                    spelling,
                    written.at,
                );
                self.locals[local].declaration = Some(written.at);
                elements.push(Entity::Local(local));
                let ty =
                    if is_open { self.dependent(Dependent::Expansion(passed)) } else { passed };
                parameters.push(Parameter { ty, local, position });
            }
            if let Some(name) = name {
                let entity = if declarator.is_pack {
                    Entity::Pack { elements: elements.into(), is_open }
                } else {
                    elements.swap_remove(0)
                };
                self.bind(name, entity, written.at.end);
            }
        }
        Ok(parameters)
    }

    /// What `this` points to in a declared function.
    fn this_type(&mut self, declared: FunctionDeclId) -> Option<Type> {
        let FunctionDecl { written, context, .. } = self.function_decls[declared];
        let class = self.class_of_scope(context).filter(|_| !written.has(Keywords::STATIC))?;
        Some(qualify(self.class_type(class), written.signature()?.keywords))
    }

    pub fn set_this(&mut self, this: Option<Type>, at: TokenRange) {
        self.frame.object = this.map(|ty| {
            let pointer = Expr::prvalue(ExprKind::This, self.program.types.pointer(ty), at);
            Expr::lvalue(ExprKind::Dereference(Box::new(pointer)), ty, at)
        });
    }

    fn result_type(
        &mut self,
        declared: FunctionDeclId,
        signature: &'a ast::Signature<'a>,
    ) -> Checked<Type> {
        let written = self.function_decls[declared].written;
        let declarator = &written.item.declarator;
        if let Some(ty) =
            signature.trailing_return.or(declarator.name.and_then(|name| name.last.ty))
        {
            return self.type_name(ty);
        }
        if matches!(self.bound_name(declared), CONSTRUCTOR | "~") {
            return Ok(Type::VOID);
        }
        self.refuse_attributes(declarator.attributes)?;
        let base = self.specified_type(written.specifiers)?;
        self.derive(
            base,
            &declarator.derivations[..declarator.derivations.len() - 1],
            declarator.at,
            &mut Spelling::default(),
        )
    }

    /// The signature, with the template's parameters bound to `arguments`.
    pub fn signature(
        &mut self,
        declared: FunctionDeclId,
        arguments: &[TemplateArgument],
    ) -> Checked<Rc<Signature>> {
        let is_pattern = arguments.iter().any(|argument| self.is_dependent_argument(argument));
        self.resolve_signature(declared, arguments, is_pattern)
    }

    /// As much as can be known of a signature that cannot be resolved.
    pub fn recovered_signature(
        &mut self,
        declared: FunctionDeclId,
        arguments: &[TemplateArgument],
    ) -> Checked<Rc<Signature>> {
        self.resolve_signature(declared, arguments, true)
    }

    fn resolve_signature(
        &mut self,
        declared: FunctionDeclId,
        arguments: &[TemplateArgument],
        is_pattern: bool,
    ) -> Checked<Rc<Signature>> {
        let FunctionDecl { written, header, scope, guide, .. } = self.function_decls[declared];
        let Some(syntax) = written.signature() else { return Err(Failure::Silent) };
        let scope = header.map_or(scope, |header| self.bind_header(header, scope, arguments));
        let scope = self.new_scope(scope, ScopeKind::Block);
        let name = (header.is_some() || written.item.clause.is_some()).then(|| written.name());
        let resolve = |checker: &mut Self| {
            checker.frame.recovers =
                is_pattern && !matches!(guide, Some(DeductionGuide::Implicit { .. }));
            let this = checker.this_type(declared);
            checker.set_this(this, written.place());
            checker.declare_guide_aliases(declared);
            let parameters = checker.parameters(syntax.parameters)?;
            if !is_pattern && let Some(clause) = written.item.clause {
                checker.require_satisfied(clause)?;
            }
            let is_deduced = is_auto(
                syntax.trailing_return.map_or(written.specifiers, |result| &result.specifiers),
            );
            let result = match checker.result_type(declared, syntax) {
                result if is_pattern && (is_deduced || result.is_err()) => {
                    checker.dependent(Dependent::Unknown)
                }
                result => result?,
            };
            if matches!(checker.kind(result), TypeKind::Array(..) | TypeKind::Function(_)) {
                return checker.fail(
                    Code::InvalidDeclaration,
                    written.place(),
                    "a function cannot return an array or a function",
                );
            }
            Ok(Rc::new(Signature {
                positions: parameters.iter().map(|parameter| parameter.position).collect(),
                parameters: parameters.iter().map(|parameter| parameter.ty).collect(),
                result,
                is_variadic: syntax.is_variadic,
                this,
                rvalue_qualifier: syntax.rvalue_qualifier,
            }))
        };
        self.substituting_into(declared, name, |checker| {
            checker.in_new_frame(scope, written.place(), resolve)
        })
    }

    /// The signature, in terms of the template's parameters if it has any.
    pub fn pattern(&mut self, declared: FunctionDeclId) -> Checked<Rc<Signature>> {
        let FunctionDecl { written, header, scope, .. } = self.function_decls[declared];
        self.force(
            |checker| &mut checker.function_decls[declared].pattern,
            scope,
            written.place(),
            |checker| {
                let placeholders = checker.placeholders(header.unwrap_or_default(), &[]);
                checker.signature(declared, &placeholders)
            },
        )
        .map_err(|failure| match (written.item.clause, failure.code()) {
            (Some(_), Some(Code::InvalidTemplate)) => failure.because(Cause::Invalid),
            _ => failure,
        })
    }
}
