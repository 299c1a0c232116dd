//! Follows bodies. Control flow does not matter, but for `if constexpr`.

use super::{Certainty, HostBody, Visit};
use crate::sema::declarations::DeclaratorDecl;
use crate::sema::declarations::type_names::is_auto;
use crate::sema::expressions::initializers::Init;
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    pub(super) fn follow_body(&mut self, Visit { parameters, body, at, path, .. }: Visit<'a>) {
        self.host.follows_all = self.has_lead_argument();
        if !self.is_worth_following(at) {
            return;
        }
        self.host.path = path;
        self.host.deferred.clear();
        let classes =
            self.enclosing_scopes(self.frame.scope).flat_map(|it| self.class_of_scope(it));
        let class = { classes }.find(|&class| !self.program.classes[class].is_closure);
        let this = class.map(|class| self.class_type(class));
        self.set_this(this, at);
        self.frame.scope = self.new_scope(self.frame.scope, ScopeKind::Block);
        parameters.iter().for_each(|parameter| self.follow_parameter(parameter));
        match body {
            HostBody::Lambda(block) => self.follow_statement(block),
            HostBody::Function(body) => {
                let body = self.parser.host_body(body);
                body.initializers.iter().for_each(|it| self.follow_member_initializer(it));
                self.follow_statement(body.block);
            }
        }
    }

    fn is_worth_following(&self, at: TokenRange) -> bool {
        self.host.follows_all || self.spells_lead(at)
    }

    fn follow_parameter(&mut self, parameter: &'a ast::Parameter<'a>) {
        let Some(name) = parameter.ty.declarator.name else { return };
        if self.spells_lead(parameter.ty.at) {
            self.host.leads.add(name.last.text);
        }
        let ast::TypeName { specifiers, declarator, at } = &parameter.ty;
        if self.parameters(std::slice::from_ref(parameter)).is_err() {
            let ty = self.host_type(specifiers, declarator.derivations);
            self.bind_host_local(name.last.text, ty, *at);
        }
    }

    /// The name is visible after `at`.
    pub(super) fn bind_host_local(&mut self, name: &'a str, ty: Checked<Type>, at: TokenRange) {
        let entity = match ty {
            Ok(ty) => Entity::Local(self.new_local(name, ty, Spelling::default(), at)),
            Err(failure) => Entity::Failed { failure, arity: None },
        };
        self.bind(name, entity, at.end);
    }

    fn follow_member_initializer(&mut self, initializer: &'a ast::MemberInitializer<'a>) {
        let ty = match self.follow_name(initializer.name) {
            Ok(Operand::Value(member)) => Ok(member.ty),
            _ => self.named_type(initializer.name),
        };
        let _ = self.follow_construction(ty, Some(initializer.initializer), initializer.at);
    }

    pub(super) fn follow_statement(&mut self, syntax: &'a ast::Stmt<'a>) {
        use ast::StmtKind::*;
        match syntax.kind {
            Declaration(declaration) => self.follow_local_declaration(declaration),
            // A label opens no scope, so what it stands before may be needed later.
            Case(_, inner) | Label(_, inner) | Unroll(_, inner) => self.follow_statement(inner),
            Unread(unread) => self.follow_unread(unread, syntax.at),
            _ if !self.is_worth_following(syntax.at) => {}
            Expr(expr) | Return(Some(expr)) => self.follow_full_expression(expr),
            Block(statements) => self.in_block(|checker| {
                statements.iter().for_each(|statement| checker.follow_statement(statement))
            }),
            If { is_constexpr, init, condition, then, otherwise } => self.in_block(|checker| {
                init.inspect(|init| checker.follow_statement(init));
                checker.follow_condition(condition);
                let branches = [Some(then), otherwise];
                match is_constexpr.then(|| checker.decide(condition)) {
                    None => checker.follow_branches(&branches),
                    Some(Ok(holds)) => checker.follow_branches(&[branches[usize::from(!holds)]]),
                    Some(Err(failure)) => {
                        checker.unsure(failure, |it| it.follow_branches(&branches))
                    }
                }
            }),
            Switch { init, condition, body } => self.follow_loop(init, Some(condition), None, body),
            While(condition, body) => self.follow_loop(None, Some(condition), None, body),
            DoWhile(body, condition) => self.follow_loop(None, None, Some(condition), body),
            For { init, condition, step, body } => {
                self.follow_loop(Some(init), condition, step, body)
            }
            RangeFor { variable, range, body } => self.in_block(|checker| {
                checker.follow_full_expression(range);
                checker.follow_variables(variable, checker.is_worth_following(range.at));
                checker.follow_statement(body);
            }),
            Empty | Goto(_) | Break | Continue | Return(None) | Asm(_) | Try => {}
        }
    }

    fn follow_branches(&mut self, branches: &[Option<&'a ast::Stmt<'a>>]) {
        for branch in branches.iter().flatten() {
            match branch.kind {
                // A long chain of `else if` opens scopes enough.
                ast::StmtKind::If { .. } => self.follow_statement(branch),
                _ => self.in_block(|checker| checker.follow_statement(branch)),
            }
        }
    }

    fn follow_loop(
        &mut self,
        init: Option<&'a ast::Stmt<'a>>,
        condition: Option<ast::Condition<'a>>,
        step: Option<&'a ast::Expr<'a>>,
        body: &'a ast::Stmt<'a>,
    ) {
        self.in_block(|checker| {
            init.inspect(|init| checker.follow_statement(init));
            condition.inspect(|&condition| checker.follow_condition(condition));
            step.inspect(|step| checker.follow_full_expression(step));
            checker.follow_statement(body);
        })
    }

    fn follow_condition(&mut self, condition: ast::Condition<'a>) {
        match condition {
            ast::Condition::Expr(expr) => self.follow_full_expression(expr),
            ast::Condition::Declaration(simple) => self.follow_variables(simple, false),
        }
    }

    fn decide(&mut self, condition: ast::Condition<'a>) -> Checked<bool> {
        let syntax = match condition {
            ast::Condition::Expr(expr) => expr,
            ast::Condition::Declaration(simple) => {
                let name = simple.declarators.first().and_then(|it| it.declarator.name);
                let kind = ast::ExprKind::Name(name.ok_or(Failure::Silent)?);
                self.arena.alloc(ast::Expr { kind, at: simple.at })
            }
        };
        self.declare_deferred(syntax.at);
        let value = self.expression(syntax)?;
        let value = self.condition(value)?;
        Ok(self.integer_value(&value)? != 0)
    }

    /// Follows code that the host compiler may discard.
    fn unsure(&mut self, why: Failure, work: impl FnOnce(&mut Self)) {
        let outer = self.host.path.clone();
        if outer.certainty == Certainty::Sure {
            self.host.path.certainty = Certainty::Unsure;
        }
        if matches!(why, Failure::Error(..)) {
            self.host.path.gap = Some(why);
        }
        work(self);
        self.host.path = outer;
    }

    fn follow_unread(&mut self, unread: &'a ast::Unread<'a>, at: TokenRange) {
        let failure = self.error(Code::Syntax, at, unread.why);
        for name in unread.names {
            self.bind_failure(name, failure.clone(), at.start);
        }
        if !self.is_worth_following(at) {
            return;
        }
        let follow = |checker: &mut Self| {
            checker.in_block(|it| unread.parts.iter().for_each(|part| it.follow_statement(part)))
        };
        let outline = self.parser.outline();
        let may_discard = outline
            .outermost(at.indices())
            .any(|index| (outline.before(index), outline.text(index)) == ("if", "constexpr"));
        if may_discard { self.unsure(failure, follow) } else { follow(self) }
    }

    fn follow_full_expression(&mut self, syntax: &'a ast::Expr<'a>) {
        if self.is_worth_following(syntax.at) {
            self.declare_deferred(syntax.at);
            let _ = self.follow(syntax);
        }
    }

    fn follow_local_declaration(&mut self, declaration: &'a ast::Declaration<'a>) {
        match declaration.kind {
            ast::DeclarationKind::Simple(simple) => self.follow_variables(simple, false),
            ast::DeclarationKind::StaticAssert(..) => {}
            kind => {
                self.declare_deferred(declaration.at);
                if let ast::DeclarationKind::Alias(name, ..) = kind
                    && self.spells_lead(declaration.at)
                {
                    self.host.leads.add(name);
                }
                let _ = self.declare(declaration, &[], declaration.at);
            }
        }
    }

    /// Declares them, at once if they may lead to a kernel and else when something needs them.
    fn follow_variables(&mut self, simple: &'a ast::Simple<'a>, is_lead: bool) {
        let is_lead = is_lead || self.spells_lead(simple.at);
        let tag = match simple.specifiers.ty {
            ast::TypeSpecifier::Class(class) => Some(class.name),
            ast::TypeSpecifier::Enum(syntax) => Some(syntax.name),
            _ => None,
        };
        if let Some(name) = tag {
            self.declare_deferred(simple.specifiers.at);
            let _ = self.declare_tag(simple);
            name.filter(|_| is_lead).inspect(|name| self.host.leads.add(name.last.text));
        }
        for item in simple.declarators {
            let written = DeclaratorDecl { specifiers: &simple.specifiers, item, at: simple.at };
            for &name in item.bindings {
                let failure = self.error(Code::Unsupported, item.at, "it is a structured binding");
                self.bind_failure(name, failure, item.at.start);
            }
            if is_lead {
                self.host.leads.add(written.name());
            }
            if is_lead || self.host.follows_all {
                self.declare_host_local(written);
            } else {
                let scope = self.frame.scope;
                self.host.deferred.entry(written.name()).or_default().push((scope, written));
            }
        }
    }

    /// Declares the local variables and typedefs that these tokens may name.
    fn declare_deferred(&mut self, at: TokenRange) {
        for token in &self.tokens.all[at.indices()] {
            for (scope, written) in self.host.deferred.remove(token.text).unwrap_or_default() {
                let _ = self.nested(at, |checker| {
                    checker.in_scope(scope, |checker| checker.declare_host_local(written));
                    Ok(())
                });
            }
        }
    }

    fn declare_host_local(&mut self, written: DeclaratorDecl<'a>) {
        self.declare_deferred(written.specifiers.at);
        self.declare_deferred(written.item.at);
        let (name, position) = (written.name(), written.item.declarator.at.end);
        if written.has(Keywords::TYPEDEF) {
            let declarator = &written.item.declarator;
            return self.declare_typedef(
                name,
                written.specifiers,
                declarator,
                written.at,
                position,
            );
        }
        if written.signature().is_some() {
            return;
        }
        let ty = self.follow_variable(written);
        let may_be_constant = written.has(Keywords::CONSTEXPR)
            || written.has(Keywords::CONST)
                && ty.as_ref().ok().is_none_or(|&ty| self.program.arithmetic(ty).is_some());
        // The checker proper knows the constants. It binds the name before it can fail.
        let constant = may_be_constant.then(|| {
            self.in_block(|checker| {
                checker.automatic_variable(written, None, &mut Vec::new())?;
                let bound = checker.bindings(checker.frame.scope, name).first();
                bound.map(|binding| binding.entity.clone()).ok_or(Failure::Silent)
            })
        });
        match constant {
            Some(Ok(entity)) => self.bind(name, entity, position),
            Some(Err(failure)) if written.has(Keywords::CONSTEXPR) => {
                self.bind_failure(name, failure, position)
            }
            _ => self.bind_host_local(name, ty, written.item.declarator.at),
        }
    }

    /// Follows a variable's initialisation, and gives its type.
    pub(super) fn follow_variable(&mut self, written: DeclaratorDecl<'a>) -> Checked<Type> {
        let (initializer, at) = (written.item.initializer, written.place());
        let ty = self.host_variable_type(written);
        let is_deduced =
            is_auto(written.specifiers) || self.deduced_template(written.specifiers).is_some();
        let (true, &Ok(pattern)) = (is_deduced, &ty) else {
            return self.follow_construction(ty, initializer, at);
        };
        let operands = self.follow_initializer(initializer);
        let operands = operands.into_iter().collect::<Checked<_>>()?;
        let ty = self.deduce_variable(written, pattern, &Init::Parentheses(operands))?;
        self.follow_object(ty);
        Ok(ty)
    }

    /// Host code may size an array at run time.
    fn host_variable_type(&mut self, written: DeclaratorDecl<'a>) -> Checked<Type> {
        self.variable_type(written).map(|(ty, _)| ty).or_else(|_| {
            match written.item.declarator.derivations {
                [inner @ .., ast::Derivation::Array(_)] => {
                    let element = self.host_type(written.specifiers, inner)?;
                    Ok(self.program.types.array(element, None))
                }
                all => self.host_type(written.specifiers, all),
            }
        })
    }
}
