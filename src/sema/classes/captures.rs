//! Finds what a lambda's body uses of the function around it ([expr.prim.lambda.capture]).
//!
//! A generic lambda's body cannot be checked where it stands, so this walks the syntax, as C++
//! does. A name counts where it is evaluated and no declaration inside the lambda hides it.

use super::lambdas::locals_among;
use crate::sema::declarations::functions::CONSTRUCTOR;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

/// A variable, or `None` for `*this`, and where it is used.
type Use = (Option<LocalId>, TokenRange);

/// What a lambda's body names of the function around it, in order.
#[derive(Default)]
pub struct Uses {
    /// What needs an object ([basic.def.odr]). For a constant that is a prediction, since only
    /// overload resolution can tell whether a reference is bound to it.
    pub(super) objects: Vec<Use>,
    /// The scalar constants, whatever is needed of them.
    pub(super) constants: Vec<(LocalId, TokenRange)>,
}

/// What an expression's context needs of it. Reading a constant captures nothing.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Value,
    OdrUse,
}

struct CaptureFinder<'c, 'a> {
    checker: &'c mut Checker<'a>,
    /// The names that the lambda has declared and that are in scope.
    hidden: Vec<&'a str>,
    /// What `return` needs in the innermost lambda.
    result: Usage,
    uses: Uses,
}

impl<'a> Checker<'a> {
    pub(super) fn outer_uses(&mut self, lambda: &'a ast::Lambda<'a>) -> Uses {
        let mut finder = CaptureFinder {
            checker: self,
            hidden: Vec::new(),
            result: Usage::Value,
            uses: Uses::default(),
        };
        finder.body(lambda);
        finder.uses
    }

    pub(super) fn is_scalar_constant(&self, local: LocalId) -> bool {
        let Local { ty, value, .. } = &self.program.locals[local];
        value.is_some()
            && (self.program.arithmetic(*ty).is_some() || self.types().pointee(*ty).is_some())
    }
}

/// What a variable, parameter or result that is declared so needs of its initialiser.
fn usage_of(declarator: &ast::Declarator) -> Usage {
    match declarator.derivations.last() {
        Some(ast::Derivation::Reference { .. }) => Usage::OdrUse,
        _ => Usage::Value,
    }
}

fn is_void(ty: &ast::TypeName) -> bool {
    matches!(ty.specifiers.ty, ast::TypeSpecifier::Fundamental(["void"]))
        && ty.declarator.derivations.is_empty()
}

impl<'a> CaptureFinder<'_, 'a> {
    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let (outer, result) = (self.hidden.len(), self.result);
        work(self);
        self.hidden.truncate(outer);
        self.result = result;
    }

    fn body(&mut self, lambda: &'a ast::Lambda<'a>) {
        let ast::Signature { parameters, trailing_return, .. } = lambda.signature;
        self.hidden.extend(lambda.header.iter().filter_map(|parameter| parameter.name));
        self.hidden
            .extend(parameters.iter().filter_map(|it| Some(it.ty.declarator.name?.last.text)));
        self.result = trailing_return.map_or(Usage::Value, |ty| usage_of(&ty.declarator));
        self.statement(lambda.body);
    }

    fn inner_lambda(&mut self, lambda: &'a ast::Lambda<'a>) {
        for capture in lambda.captures {
            match capture.initializer {
                Some(initializer) => self.initializer(
                    initializer,
                    if capture.by_reference { Usage::OdrUse } else { Usage::Value },
                ),
                None if capture.name == "this" => self.uses.objects.push((None, capture.at)),
                None => self.name(self.checker.plain_name(capture.name, capture.at), Usage::OdrUse),
            }
        }
        self.scoped(|finder| {
            let declared = lambda.captures.iter().filter(|it| it.initializer.is_some());
            finder.hidden.extend(declared.map(|capture| capture.name));
            finder.body(lambda);
        });
    }

    /// What a name refers to outside the lambda. One that is not found is an error in the body.
    fn find(&mut self, name: &'a ast::Name<'a>) -> Vec<Entity> {
        if name.qualifiers.is_empty() && !name.is_global && self.hidden.contains(&name.last.text) {
            return Vec::new();
        }
        // A qualifier may depend on the lambda's parameters, and any member needs `this`.
        let found = self
            .checker
            .lookup_unqualified(name.last.text, name.at.start, LookupKind::Ordinary)
            .unwrap_or_default();
        let is_member = found.iter().any(|entity| self.needs_this(entity));
        match self.checker.qualifier(name.is_global, name.qualifiers) {
            Ok(None) => found,
            Ok(scope) => self
                .checker
                .lookup_part(scope, &name.last, LookupKind::Ordinary)
                .unwrap_or_default(),
            Err(_) => {
                if is_member {
                    found
                } else {
                    Vec::new()
                }
            }
        }
    }

    fn needs_this(&self, entity: &Entity) -> bool {
        match *entity {
            Entity::Function(declared) => {
                let declared = &self.checker.function_decls[declared];
                self.checker.class_of_scope(declared.context).is_some()
                    && !declared.written.has(Keywords::STATIC)
            }
            _ => matches!(entity, Entity::Field(..)),
        }
    }

    fn name(&mut self, name: &'a ast::Name<'a>, usage: Usage) {
        let mut found = self.find(name);
        while let [Entity::Field(class, _)] = found[..]
            && let Some(holder) = self.checker.classes[class].holder.clone()
        {
            found = vec![holder];
        }
        if found.iter().any(|entity| self.needs_this(entity)) {
            self.uses.objects.push((None, name.at));
        }
        for local in locals_among(&found) {
            let is_constant = self.checker.is_scalar_constant(local);
            self.uses.constants.extend(is_constant.then_some((local, name.at)));
            if usage == Usage::OdrUse || !is_constant {
                self.uses.objects.push((Some(local), name.at));
            }
        }
    }

    /// Whether it matters what is needed of this operand.
    fn names_constant(&mut self, operand: &'a ast::Expr<'a>) -> bool {
        use ast::ExprKind::*;
        match operand.kind {
            Name(name) => {
                locals_among(&self.find(name)).iter().any(|&it| self.checker.is_scalar_constant(it))
            }
            Parentheses(inner) | Expansion(inner) | Binary(",", _, inner) => {
                self.names_constant(inner)
            }
            Conditional(_, then, otherwise) => {
                then.into_iter().chain([otherwise]).any(|it| self.names_constant(it))
            }
            _ => false,
        }
    }

    /// The functions that a call may be of.
    fn callees(&mut self, callee: &'a ast::Expr<'a>) -> Vec<Entity> {
        match callee.kind {
            ast::ExprKind::Parentheses(inner) => self.callees(inner),
            ast::ExprKind::Name(name) => self.functions_named(name),
            ast::ExprKind::Member { object, name, .. } => {
                self.type_of(object).map_or(Vec::new(), |ty| self.members(ty, name.last.text))
            }
            _ => self.type_of(callee).map_or(Vec::new(), |ty| self.members(ty, "operator()")),
        }
    }

    fn functions_named(&mut self, name: &'a ast::Name<'a>) -> Vec<Entity> {
        let found = self.find(name);
        match found.first() {
            None | Some(Entity::Function(_)) => found,
            Some(entity) if self.checker.is_type(entity) => {
                let ty = self.checker.without_doubt(|checker| checker.named_type(name));
                ty.map_or(Vec::new(), |ty| self.members(ty, CONSTRUCTOR))
            }
            Some(_) => {
                let object = ast::Expr { kind: ast::ExprKind::Name(name), at: name.at };
                let ty = self.type_of(self.checker.arena.alloc(object));
                ty.map_or(Vec::new(), |ty| self.members(ty, "operator()"))
            }
        }
    }

    /// The type of an object that is written with outer names only, or that such a pointer points to.
    fn type_of(&mut self, object: &'a ast::Expr<'a>) -> Option<Type> {
        let (outline, words) = (self.checker.parser.outline(), object.at.indices());
        // A lambda must not be checked twice.
        if outline.has(words.clone(), &["{"]) || outline.has(words, &self.hidden) {
            return None;
        }
        let value =
            self.checker.without_doubt(|checker| checker.unevaluated(|it| it.expression(object)));
        value.ok().map(|value| self.checker.types().pointee(value.ty).unwrap_or(value.ty))
    }

    fn members(&mut self, ty: Type, name: &str) -> Vec<Entity> {
        self.checker.members_named(ty, name).unwrap_or_default()
    }

    /// An argument's object is needed if every function of the name takes a reference there.
    fn arguments(&mut self, found: &[Entity], arguments: &'a [ast::Expr<'a>]) {
        for (index, argument) in arguments.iter().enumerate() {
            let needs: Vec<_> = found
                .iter()
                .filter_map(|entity| match *entity {
                    Entity::Function(declared) => Some(usage_of(
                        &self.checker.function_decls[declared]
                            .parameters()
                            .get(index)?
                            .ty
                            .declarator,
                    )),
                    _ => None,
                })
                .collect();
            let is_bound = !needs.is_empty() && !needs.contains(&Usage::Value);
            self.expression(argument, if is_bound { Usage::OdrUse } else { Usage::Value });
        }
    }

    fn initializer(&mut self, initializer: ast::Initializer<'a>, usage: Usage) {
        match initializer {
            ast::Initializer::Braces(&ast::Expr { kind: ast::ExprKind::List(all), .. })
            | ast::Initializer::Parentheses(all) => {
                all.iter().for_each(|it| self.expression(it, usage))
            }
            ast::Initializer::Copy(value) => self.expression(value, usage),
            _ => {}
        }
    }

    pub(super) fn values(&mut self, all: impl IntoIterator<Item = &'a ast::Expr<'a>>) {
        all.into_iter().for_each(|value| self.expression(value, Usage::Value));
    }

    /// nvcc captures a constant whose value is dropped.
    fn discarded(&mut self, expr: &'a ast::Expr<'a>) {
        self.expression(expr, Usage::OdrUse);
    }

    fn expression(&mut self, expr: &'a ast::Expr<'a>, usage: Usage) {
        use ast::ExprKind::*;
        match expr.kind {
            This => self.uses.objects.push((None, expr.at)),
            Name(name) => self.name(name, usage),
            Parentheses(inner) | Expansion(inner) => self.expression(inner, usage),
            Prefix("&", inner) => self.expression(inner, Usage::OdrUse),
            Cast(_, ty, inner) if is_void(ty) => self.discarded(inner),
            Cast(_, ty, inner) => self.expression(inner, usage_of(&ty.declarator)),
            Prefix(_, inner)
            | Postfix(_, inner)
            | Designated(_, inner)
            | Indexed(_, inner)
            | Member { object: inner, .. } => self.values([inner]),
            Binary(",", first, second) => {
                self.discarded(first);
                self.expression(second, usage);
            }
            Binary(_, a, b) | Index(a, b) => self.values([a, b]),
            Conditional(condition, then, otherwise) => {
                self.values([condition]);
                then.into_iter().chain([otherwise]).for_each(|side| self.expression(side, usage));
            }
            Call(callee, arguments) | Launch(callee, arguments) => {
                self.values([callee]);
                if arguments.iter().any(|argument| self.names_constant(argument)) {
                    let found = self.callees(callee);
                    self.arguments(&found, arguments);
                } else {
                    self.values(arguments);
                }
            }
            // The parser may have taken a function or a variable for a type.
            Construct(ty, ast::Initializer::Parentheses(arguments)) => {
                let callee = ast::TemplateArgument::Type(ty).bare_name();
                callee.inspect(|name| self.name(name, Usage::Value));
                let found = callee.filter(|_| arguments.iter().any(|it| self.names_constant(it)));
                let found = found.map(|name| self.functions_named(name)).unwrap_or_default();
                self.arguments(&found, arguments);
            }
            Construct(_, initializer) => self.initializer(initializer, Usage::Value),
            List(elements) => self.values(elements),
            Fold { left, right, .. } => self.values(left.into_iter().chain(right)),
            Lambda(lambda) => self.inner_lambda(lambda),
            Statements(block) => self.statement(block),
            New { placement, initializer, .. } => {
                self.values(placement);
                initializer.inspect(|&it| self.initializer(it, Usage::Value));
            }
            Number(_) | Character(_) | String(_) | Bool(_) | NullPtr | SizeOf(_) | AlignOf(_)
            | SizeOfPack(_) | OffsetOf(..) | NoExcept(_) | Requires(..) | Refused(_) => {}
        }
    }

    fn simple(&mut self, simple: &'a ast::Simple<'a>) {
        match simple.specifiers.ty {
            ast::TypeSpecifier::Enum(syntax) if !syntax.is_scoped => {
                self.hidden.extend(syntax.enumerators.into_iter().flatten().map(|it| it.name))
            }
            ast::TypeSpecifier::Class(class) => {
                self.hidden.extend(class.members.and(class.name).map(|name| name.last.text));
                let exposed = super::anonymous_class(simple).and_then(|it| it.members);
                for member in exposed.into_iter().flatten() {
                    self.declaration(member);
                }
            }
            _ => {}
        }
        for item in simple.declarators {
            self.hidden.extend(item.declarator.name.map(|name| name.last.text));
            item.initializer.inspect(|&it| self.initializer(it, usage_of(&item.declarator)));
            self.hidden.extend(item.bindings);
        }
    }

    fn declaration(&mut self, declaration: &'a ast::Declaration<'a>) {
        match declaration.kind {
            ast::DeclarationKind::Simple(simple) => self.simple(simple),
            ast::DeclarationKind::Alias(name, ..) => self.hidden.push(name),
            ast::DeclarationKind::Using(names) => {
                self.hidden.extend(names.iter().map(|name| name.last.text))
            }
            _ => {}
        }
    }

    fn condition(&mut self, condition: ast::Condition<'a>) {
        match condition {
            ast::Condition::Expr(value) => self.values([value]),
            ast::Condition::Declaration(simple) => self.simple(simple),
        }
    }

    /// In a template's instance, nvcc captures nothing for a branch that it already can discard.
    fn known_truth(&mut self, condition: ast::Condition<'a>) -> Option<bool> {
        let ast::Condition::Expr(condition) = condition else { return None };
        let words =
            &self.checker.tokens.all[condition.at.start as usize..condition.at.end as usize];
        if !self.checker.is_in_template()
            || words.iter().any(|word| self.hidden.contains(&word.text))
        {
            return None;
        }
        let value = self.checker.without_doubt(|checker| {
            let value = checker.expression(condition)?;
            let value = checker.condition(value)?;
            checker.integer_value(&value)
        });
        Some(value.ok()? != 0)
    }

    /// Statements that are each a scope of their own.
    fn branches(&mut self, all: impl IntoIterator<Item = &'a ast::Stmt<'a>>) {
        all.into_iter().for_each(|branch| self.scoped(|finder| finder.statement(branch)));
    }

    fn statement(&mut self, statement: &'a ast::Stmt<'a>) {
        use ast::StmtKind::*;
        match statement.kind {
            Expr(value) => self.discarded(value),
            Return(Some(value)) => self.expression(value, self.result),
            Declaration(declaration) => self.declaration(declaration),
            Block(all) => self.scoped(|finder| all.iter().for_each(|it| finder.statement(it))),
            If { is_constexpr, init, condition, then, otherwise } => self.scoped(|finder| {
                init.inspect(|init| finder.statement(init));
                finder.condition(condition);
                let truth = is_constexpr.then(|| finder.known_truth(condition)).flatten();
                finder.branches(Some(then).filter(|_| truth != Some(false)));
                finder.branches(otherwise.filter(|_| truth != Some(true)));
            }),
            Switch { init, condition, body } => self.scoped(|finder| {
                init.inspect(|init| finder.statement(init));
                finder.condition(condition);
                finder.statement(body);
            }),
            While(condition, body) => self.scoped(|finder| {
                finder.condition(condition);
                finder.statement(body);
            }),
            DoWhile(body, condition) => {
                self.branches([body]);
                self.values([condition]);
            }
            For { init, condition, step, body } => self.scoped(|finder| {
                finder.statement(init);
                condition.inspect(|&it| finder.condition(it));
                finder.values(step);
                finder.statement(body);
            }),
            RangeFor { variable, range, body } => self.scoped(|finder| {
                finder.values([range]);
                finder.simple(variable);
                finder.statement(body);
            }),
            Unroll(_, inner) | Case(_, inner) | Label(_, inner) => self.statement(inner),
            Asm(asm) => {
                self.values(asm.outputs.iter().chain(asm.inputs).map(|(_, operand)| operand))
            }
            Empty | Goto(_) | Break | Continue | Return(None) | Try | Unread(_) => {}
        }
    }
}
