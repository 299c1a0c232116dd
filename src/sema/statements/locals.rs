//! Declarations inside functions ([stmt.dcl]).

use crate::sema::classes::anonymous_class;
use crate::sema::declarations::DeclaratorDecl;
use crate::sema::declarations::type_names::{is_auto, qualify};
use crate::sema::declarations::variables::MEMORY;
use crate::sema::expressions::initializers::Init;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

pub struct LocalInfo {
    pub owner: Option<FunctionId>,
    /// It is a reference only to stand for a structured binding.
    pub is_binding: bool,
    /// From its specifiers to the end of its declarator, if it is written so.
    pub declaration: Option<TokenRange>,
}

pub type Declarators = Vec<(LocalId, Option<Expr>)>;

/// Makes the temporaries that a variable's references bind to live as long as it does.
pub(super) fn extend_lifetime(expr: &mut Expr) {
    match &mut expr.kind {
        ExprKind::Materialize { value, is_extended } => {
            *is_extended = true;
            extend_lifetime(value);
        }
        ExprKind::Field(inner, _)
        | ExprKind::Base(inner, _)
        | ExprKind::Derived(inner, _)
        | ExprKind::Comma(_, inner)
        | ExprKind::Decay(inner)
        | ExprKind::Index(inner, _) => extend_lifetime(inner),
        ExprKind::Convert { operand, .. } if expr.category != Category::Prvalue => {
            extend_lifetime(operand)
        }
        ExprKind::Conditional(_, then, otherwise) => {
            extend_lifetime(then);
            extend_lifetime(otherwise);
        }
        ExprKind::Aggregate { elements, .. } => elements.iter_mut().for_each(extend_lifetime),
        _ => {}
    }
}

impl<'a> Checker<'a> {
    pub fn new_local(
        &mut self,
        name: &str,
        ty: Type,
        spelling: Spelling,
        at: TokenRange,
    ) -> LocalId {
        let local = self.program.locals.alloc(Local {
            name: name.to_owned(),
            ty,
            spelling,
            value: None,
            at,
        });
        self.locals.insert(
            local,
            LocalInfo { owner: self.frame.function, is_binding: false, declaration: None },
        );
        local
    }

    /// A variable of the compiler's own, and its declaration.
    pub fn hidden_local(
        &mut self,
        name: &str,
        ty: Type,
        mut initializer: Expr,
    ) -> (Expr, (LocalId, Option<Expr>)) {
        let at = initializer.at;
        let local = self.new_local(name, ty, Spelling::default(), at);
        extend_lifetime(&mut initializer);
        (self.own_local(local, at), (local, Some(initializer)))
    }

    pub fn own_local(&self, local: LocalId, at: TokenRange) -> Expr {
        let ty = self.program.locals[local].ty;
        Expr::lvalue(ExprKind::Local(local), self.types().referent(ty).unwrap_or(ty), at)
    }

    /// A local variable, which may belong to an enclosing function.
    pub fn local_value(&mut self, local: LocalId, at: TokenRange) -> Checked<Expr> {
        let Local { ty, name, value, .. } = &self.program.locals[local];
        if self.is_dependent(*ty) {
            return Err(Failure::Dependent);
        }
        if self.locals[local].owner == self.frame.function {
            return Ok(self.own_local(local, at));
        }
        if self.frame.is_unevaluated {
            let own = self.own_local(local, at);
            return Ok(Expr { ty: self.type_if_captured(local, own.ty, at), ..own });
        }
        let (ty, name, value) = (*ty, name.clone(), value.clone());
        match (self.captured(Some(local), at), value) {
            (Some(capture), _) => Ok(capture),
            // The declaration of a static variable keeps the name, for its bounds.
            (None, Some(_)) if self.frame.function.is_none() => Ok(self.own_local(local, at)),
            (None, Some(value)) => Ok(Expr::lvalue(
                ExprKind::Materialize { value: Box::new(Expr { at, ..value }), is_extended: false },
                ty,
                at,
            )),
            (None, None) => Err(self
                .error(Code::Undeclared, at, format!("`{name}` belongs to an enclosing function"))
                .help("capture it, or pass it as an argument")),
        }
    }

    pub fn local_declaration(
        &mut self,
        simple: &'a ast::Simple<'a>,
        at: TokenRange,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        self.declare_tag(simple)?;
        let (mut locals, mut globals) = (Vec::new(), Vec::new());
        if let Some(class) = anonymous_class(simple) {
            let item = self.bare_declarator(self.plain_name("unnamed", at));
            let holder = self.in_block(|checker| {
                let ty = checker.in_scope(
                    checker.scopes.parent(checker.frame.scope).unwrap_or(checker.frame.scope),
                    |checker| checker.class_specifier(class, false),
                )?;
                checker.declarations.define_type(class.at, checker.frame.scope, ty);
                checker.local_declarator(
                    DeclaratorDecl { specifiers: &simple.specifiers, item, at },
                    &mut locals,
                    &mut globals,
                )?;
                Ok(checker.bindings(checker.frame.scope, "unnamed")[0].entity.clone())
            })?;
            self.expose_members(class, holder)?;
        }
        for item in simple.declarators {
            let written = DeclaratorDecl { specifiers: &simple.specifiers, item, at };
            if let Err(failure) = self.local_declarator(written, &mut locals, &mut globals) {
                self.frame.body.failures.push(failure);
                for &name in item.bindings.iter().chain([&written.name()]) {
                    self.bind_failure(name, Failure::Silent, item.at.start);
                }
            }
        }
        if !globals.is_empty() {
            out.push(Stmt { kind: StmtKind::DeclareGlobal(globals), at });
        }
        if !locals.is_empty() {
            out.push(Stmt { kind: StmtKind::Declare(locals), at });
        }
        Ok(())
    }

    pub fn plain_name(&self, text: &'a str, at: TokenRange) -> &'a ast::Name<'a> {
        self.arena.alloc(ast::Name {
            is_global: false,
            qualifiers: &[],
            last: ast::NamePart { text, ty: None, arguments: None, at },
            at,
        })
    }

    fn local_declarator(
        &mut self,
        written: DeclaratorDecl<'a>,
        locals: &mut Declarators,
        globals: &mut Vec<GlobalId>,
    ) -> Checked<()> {
        let (item, name, position) = (written.item, written.name(), written.item.declarator.at.end);
        // In early CUDA, a qualifier on a pointer that is given a value names what it points to.
        let is_pointer =
            matches!(item.declarator.derivations.last(), Some(ast::Derivation::Pointer(_)));
        let names_pointee = (is_pointer && item.initializer.is_some())
            || written.has(Keywords::LOCAL) && !written.has(Keywords::SHARED | Keywords::CONSTANT);
        let is_variable = |binding: &crate::sema::names::scopes::Binding| {
            matches!(binding.entity, Entity::Local(_) | Entity::Variable(_))
        };
        if !written.has(Keywords::EXTERN)
            && self.bindings(self.frame.scope, name).iter().any(is_variable)
        {
            return self.fail(
                Code::InvalidDeclaration,
                written.place(),
                format!("`{name}` is already declared in this scope"),
            );
        }
        if written.has(Keywords::TYPEDEF) {
            self.declare_typedef(name, written.specifiers, &item.declarator, written.at, position);
        } else if written.signature().is_some()
            || (written.has(Keywords::EXTERN) && !written.has(Keywords::SHARED))
        {
            let namespace = self.enclosing_namespace(self.frame.scope);
            for entity in self.lookup_qualified(namespace, name, u32::MAX, LookupKind::Ordinary)? {
                self.bind(name, entity, position);
            }
        } else if written.has(Keywords::STATIC | Keywords::THREAD_LOCAL)
            || (written.has(MEMORY) && !names_pointee)
        {
            let variable = self.new_variable(written, self.frame.scope, Vec::new());
            let global = self.global(variable)?;
            globals.extend(self.referent_of(global).is_none().then_some(global));
            self.bind(name, Entity::Variable(variable), position);
        } else {
            self.automatic_variable(written, None, locals)?;
        }
        Ok(())
    }

    /// The class template that a declaration names without its arguments.
    pub fn deduced_template(&mut self, specifiers: &'a ast::Specifiers<'a>) -> Option<TemplateId> {
        let ast::TypeSpecifier::Named(
            name @ ast::Name { last: ast::NamePart { arguments: None, ty: None, .. }, .. },
        ) = specifiers.ty
        else {
            return None;
        };
        match self.require(name, LookupKind::Type).ok()?[..] {
            [Entity::Template(template)] => Some(template),
            _ => None,
        }
    }

    pub fn deduce_variable(
        &mut self,
        written: DeclaratorDecl<'a>,
        pattern: Type,
        init: &Init,
    ) -> Checked<Type> {
        if let Some(template) = self.deduced_template(written.specifiers) {
            let ty = self.deduce_class(template, init, written.place())?;
            return Ok(qualify(ty, written.specifiers.keywords).qualified_like(pattern));
        }
        match (init, init.operands(), written.specifiers.ty, written.item.initializer) {
            (
                _,
                [Operand::Value(value)],
                ast::TypeSpecifier::DecltypeAuto,
                Some(ast::Initializer::Copy(syntax)),
            ) => Ok(self.decltype_of(syntax, value)),
            (Init::Copy(Operand::List(..)), ..) => self.refuse(
                written.place(),
                "`auto` with a braced list",
                "name the type, or use an array",
            ),
            (_, [operand], ..) => self.deduce_auto(pattern, operand),
            _ => {
                self.fail(Code::InvalidDeclaration, written.place(), "`auto` needs one initialiser")
            }
        }
    }

    /// Declares a variable with the initialiser that is written, or with `given`.
    pub fn automatic_variable(
        &mut self,
        written: DeclaratorDecl<'a>,
        mut given: Option<Init>,
        out: &mut Declarators,
    ) -> Checked<()> {
        let (item, at) = (written.item, written.place());
        let (mut ty, mut spelling) = self.variable_type(written)?;
        if is_auto(written.specifiers) || self.is_dependent(ty) {
            let init = given.take().map_or_else(|| self.init(item.initializer), Ok)?;
            ty = match init.operands() {
                [Operand::Value(array)]
                    if !item.bindings.is_empty()
                        && self.types().element(array.ty).is_some()
                        && item.declarator.derivations.is_empty() =>
                {
                    array.ty.unqualified().qualified_like(ty)
                }
                _ => self.deduce_variable(written, ty, &init)?,
            };
            given = Some(init);
        }
        spelling.alignment = self.alignment(written.attributes())?;
        let name = if item.bindings.is_empty() { written.name() } else { "parts" };
        let local = self.new_local(name, ty, spelling, at);
        self.locals[local].declaration =
            Some(TokenRange { start: written.specifiers.at.start, end: item.declarator.at.end });
        if item.bindings.is_empty() {
            self.bind(name, Entity::Local(local), item.declarator.at.end);
        }
        let init = given.map_or_else(|| self.init(item.initializer), Ok)?;
        let mut initializer = match init {
            Init::Copy(Operand::Value(array))
                if !item.bindings.is_empty() && self.types().element(ty).is_some() =>
            {
                self.copy_object(array)?
            }
            init => self.initialize(ty, init, at)?,
        };
        let ty = self.sized_by(ty, &initializer);
        self.require_complete_type(ty, at)?;
        self.program.locals[local].ty = ty;
        let is_scalar = self.types().class(self.types().innermost(ty)).is_none()
            && self.types().element(ty).is_none();
        if written.has(Keywords::CONSTEXPR) {
            let value = self.constant(&initializer)?;
            if !is_scalar {
                initializer = value.clone();
            }
            self.program.locals[local].value = Some(value);
        } else if ty.is_const
            && !ty.is_volatile
            && self.program.arithmetic(ty).is_some()
            && let Some(value) = self.try_constant(&initializer)
        {
            self.program.evaluated.extend(
                Some(initializer.at).filter(|_| {
                    self.program.arithmetic(ty).is_some_and(|scalar| !scalar.is_float())
                }),
            );
            self.program.locals[local].value = Some(value);
        }
        extend_lifetime(&mut initializer);
        out.push((
            local,
            Some(initializer).filter(|value| !matches!(value.kind, ExprKind::Indeterminate)),
        ));
        if item.bindings.is_empty() { Ok(()) } else { self.bind_parts(local, item, out) }
    }
}
