//! Checking a function's definition ([dcl.fct.def]).

use super::DeclaratorDecl;
use super::functions::FunctionDecl;
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// Gives the function its body. One with errors keeps what was valid, and fails with the first.
    pub fn check_body(&mut self, function: FunctionId) -> Checked<()> {
        let Function { at, ref marks, .. } = self.program.functions[function];
        if marks.is_builtin() || self.functions[function].declared.is_none() {
            return Ok(());
        }
        self.force(
            |checker| &mut checker.functions[function].state,
            Scopes::GLOBAL,
            at,
            |checker| {
                let outcome = checker.check_definition(function);
                let (mut failures, calls) = std::mem::take(&mut checker.frame.body).finish();
                failures.extend(outcome.err());
                let Some(first) = failures.first().cloned() else { return Ok(()) };
                let info = &mut checker.functions[function];
                (info.failures, info.attempted_calls) = (failures, calls);
                Err(first)
            },
        )
    }

    fn check_definition(&mut self, function: FunctionId) -> Checked<()> {
        let Function { at, this, kind, .. } = self.program.functions[function];
        let definition = self.definition(function).filter(|&found| {
            self.function_decls[found].has_body() || self.function_decls[found].is_defaulted()
        });
        self.expect_definition_read(function)?;
        let Some(declared) = definition else {
            let place = self.functions[function]
                .declared
                .map_or(at, |declared| self.function_decls[declared].written.place());
            let message = format!(
                "`{}` is declared but not defined in this file",
                self.program.functions[function].naming.source
            );
            return Err(self.error(Code::Undefined, place, message).help("include the file that defines it, or build the files together with `cu2cl cc -rdc=true`"));
        };
        let FunctionDecl { written, lambda_body, .. } = self.function_decls[declared];
        self.program.functions[function].at = written.at;
        let Some(signature) = written.signature() else { return Err(Failure::Silent) };
        if signature.is_variadic {
            return self.refuse(
                written.place(),
                "a function with C's `...`",
                "make it a variadic template",
            );
        }
        if kind == FunctionKind::Kernel {
            self.check_kernel(function, declared)?;
        }
        let scope = self.instance_scope(function, declared);
        self.frame.scope = self.new_scope(scope, ScopeKind::Function(function));
        self.frame.function = Some(function);
        self.set_this(this, written.place());
        let parameters: Vec<_> = self
            .parameters(signature.parameters)?
            .iter()
            .map(|parameter| parameter.local)
            .collect();
        for &parameter in &parameters {
            let Local { ty, at, .. } = self.program.locals[parameter];
            self.require_complete_type(ty, at)?;
        }
        let result = self.functions[function].signature.result;
        if !self.functions[function].is_result_pending && !result.is(Type::VOID) {
            self.require_complete_type(result, written.place())?;
        }
        let Some(syntax) = self.body_syntax(written.item.initializer, lambda_body, written.at)
        else {
            return Ok(());
        };
        let initializers = match this.filter(|_| kind == FunctionKind::Constructor) {
            Some(class)
                if self.function_decls[declared].is_defaulted() && !parameters.is_empty() =>
            {
                self.copy_initializers(class, parameters[0], written.place())?
            }
            Some(class) => self.member_initializers(class, syntax.initializers, written.place())?,
            None => Vec::new(),
        };
        let is_operator =
            kind == FunctionKind::Plain && self.function_decls[declared].is_defaulted();
        let block = match is_operator {
            true => self.defaulted_operator(written, &parameters)?,
            false => self.inner_statement(syntax.block),
        };
        self.check_labels();
        if self.functions[function].is_result_pending && !self.frame.body.has_failed() {
            self.set_result(function, Type::VOID);
        }
        self.program.functions[function].body =
            Some(Rc::new(Body { parameters, initializers, block }));
        Ok(())
    }

    fn defaulted_operator(
        &mut self,
        written: DeclaratorDecl<'a>,
        parameters: &[LocalId],
    ) -> Checked<Stmt> {
        let at = written.place();
        let statements = match (written.name(), parameters) {
            ("operator=", &[source]) => self.memberwise_assignment(source, at)?,
            ("operator==", _) => self.memberwise_equality(parameters, at)?,
            (name, _) => {
                return self.refuse(
                    at,
                    &format!("a defaulted `{name}`"),
                    "write the comparison out",
                );
            }
        };
        Ok(Stmt { kind: StmtKind::Block(statements), at })
    }

    /// Records the syntax errors of a body that does not parse.
    fn body_syntax(
        &mut self,
        initializer: Option<ast::Initializer<'a>>,
        lambda_body: Option<&'a ast::Stmt<'a>>,
        at: TokenRange,
    ) -> Option<ast::FunctionBody<'a>> {
        let Some(ast::Initializer::Body(body)) = initializer else {
            let block = lambda_body.unwrap_or_else(|| {
                self.arena.alloc(ast::Stmt { kind: ast::StmtKind::Block(&[]), at })
            });
            return Some(ast::FunctionBody { initializers: &[], block });
        };
        match self.parser.body(body) {
            Ok(body) => Some(*body),
            Err(problems) => {
                for problem in problems {
                    self.frame.body.add_failure(Failure::new(problem, at));
                }
                self.frame.body.add_failure(Failure::Silent);
                None
            }
        }
    }

    fn check_kernel(&mut self, kernel: FunctionId, definition: FunctionDeclId) -> Checked<()> {
        let written = self.function_decls[definition].written;
        let signature = self.functions[kernel].signature.clone();
        if !signature.result.is(Type::VOID) && !self.functions[kernel].is_result_pending {
            let failure = self.error(
                Code::InvalidKernel,
                written.place(),
                format!("the kernel `{}` must return `void`", written.name()),
            );
            self.frame
                .body
                .failures
                .push(failure.help("store the result through a pointer parameter"));
        }
        if written.has(Keywords::DEVICE | Keywords::HOST) {
            return self.fail(
                Code::InvalidKernel,
                written.place(),
                "a `__global__` function cannot also be `__device__` or `__host__`",
            );
        }
        for &ty in &signature.parameters {
            self.describe_for_hosts(ty, written.place());
        }
        let group = self.functions[kernel].declared.map(|declared| self.redeclarations(declared));
        for &declared in [definition].iter().chain(group.iter().flat_map(|group| group.iter())) {
            let (scope, attributes) = (
                self.instance_scope(kernel, declared),
                self.function_decls[declared].written.attributes(),
            );
            if let Some(bounds) =
                self.in_scope(scope, |checker| checker.launch_bounds(attributes))?
            {
                self.program.functions[kernel].launch_bounds = Some(bounds);
                break;
            }
        }
        Ok(())
    }

    /// Lays out the classes that a parameter points to, where they have a layout, so that the
    /// manifest is whole even if the kernel never looks inside them.
    fn describe_for_hosts(&mut self, mut ty: Type, at: TokenRange) {
        while let Some(to) = self.types().pointee(ty).or(self.types().referent(ty)) {
            ty = to;
        }
        let _ = self.require_complete_type(ty, at);
    }
}
