//! `noexcept`: in a function's type, and as an operator ([except.spec], [expr.unary.noexcept]).
//! Device code never throws, but it may ask.

use super::functions::{CONSTRUCTOR, FunctionDecl};
use crate::sema::prelude::*;

/// Whether both hold. One that does not settles it, even if the other is not known.
fn both(first: Checked<bool>, second: Checked<bool>) -> Checked<bool> {
    match (first, second) {
        (Ok(false), _) | (_, Ok(false)) => Ok(false),
        (first, second) => first.and(second),
    }
}

impl<'a> Checker<'a> {
    /// What a declarator says, with its parameters in scope.
    pub(super) fn written_exceptions(
        &mut self,
        signature: &'a ast::Signature<'a>,
    ) -> Checked<Exceptions> {
        let Some(condition) = signature.noexcept.filter(|_| self.has_cxx17) else {
            return Ok(Exceptions::Possible);
        };
        if let Some(index) = self.as_value_parameter(condition)? {
            return Ok(Exceptions::Parameter(index));
        }
        let holds = self.noexcept_condition(condition);
        Ok(match self.dependent_on_error(holds) {
            Err(Failure::Dependent) => Exceptions::Parameter(u32::MAX),
            holds => {
                if holds? {
                    Exceptions::Never
                } else {
                    Exceptions::Possible
                }
            }
        })
    }

    fn noexcept_condition(&mut self, condition: &'a ast::Expr<'a>) -> Checked<bool> {
        let value = self.expression(condition)?;
        let value = self.condition(value)?;
        Ok(self.integer_value(&value)? != 0)
    }

    /// The value of a function's own `noexcept`, if it has one.
    fn exception_specification(&mut self, function: FunctionId) -> Checked<Option<bool>> {
        let Some(declared) = self.functions[function].declared else { return Ok(None) };
        let written = self.function_decls[declared].written;
        let Some(&ast::Signature { parameters, noexcept: Some(condition), .. }) =
            written.signature()
        else {
            return Ok(None);
        };
        if let ast::ExprKind::Bool(holds) = condition.kind {
            return Ok(Some(holds));
        }
        let scope = self.instance_scope(function, declared);
        let scope = self.new_scope(scope, ScopeKind::Block);
        let holds = self.substituting(None, |checker| {
            checker.in_new_frame(scope, condition.at, |checker| {
                checker.set_this(checker.program.functions[function].this, condition.at);
                checker.parameters(parameters)?;
                checker.noexcept_condition(condition)
            })
        });
        holds.map(Some).map_err(|failure| failure.because(Cause::Unknown))
    }

    /// The type that a function's name has in an expression.
    pub fn type_of_function(&mut self, function: FunctionId, at: TokenRange) -> Checked<Type> {
        self.result_of(function, at)?;
        let ty = self.program.functions[function].ty;
        let is_noexcept = self.has_cxx17 && self.exception_specification(function)? == Some(true);
        Ok(if is_noexcept { self.program.types.with_exceptions(ty, Exceptions::Never) } else { ty })
    }

    /// Whether `to` is the function, or the pointer to a member function, `from` without `noexcept`.
    pub fn drops_noexcept(&mut self, from: Type, to: Type) -> bool {
        let parts = |ty| self.classes[self.types().class(ty)?].member_pointer;
        match parts(from).zip(parts(to)) {
            Some((from, to)) => from[0] == to[0] && self.drops_noexcept(from[1], to[1]),
            None => {
                !from.is(to)
                    && self.program.types.with_exceptions(from, Exceptions::Possible).is(to)
            }
        }
    }

    pub fn noexcept_operator(&mut self, operand: &'a ast::Expr<'a>) -> Checked<bool> {
        let value = self.unevaluated(|checker| checker.expression(operand))?;
        self.never_throws(&value)
    }

    fn never_throws(&mut self, expr: &Expr) -> Checked<bool> {
        let mut verdict = match &expr.kind {
            ExprKind::Call { function, .. } | ExprKind::Construct { constructor: function, .. } => {
                self.is_noexcept(*function, expr.at)
            }
            ExprKind::CallPointer(pointer, _) => {
                // The call has converted the pointer to its plain type.
                let written = match &pointer.kind {
                    ExprKind::Convert { operand, is_explicit: false, .. } => operand.ty,
                    _ => pointer.ty,
                };
                let function =
                    self.types().pointee(written).and_then(|to| self.types().function(to));
                Ok(function.is_some_and(|it| it.exceptions == Exceptions::Never))
            }
            ExprKind::Destroy(object) => self.is_nothrow_destructible(object.ty, expr.at),
            ExprKind::Statements(..) => {
                self.refuse(expr.at, "`noexcept` of statements", "write `true` or `false`")
            }
            _ => Ok(true),
        };
        if expr.category == Category::Prvalue {
            verdict = both(verdict, self.is_nothrow_destructible(expr.ty, expr.at));
        }
        expr.each_operand(&mut |operand| {
            // A bytewise assignment makes no temporary.
            let operand = match (&expr.kind, &operand.kind) {
                (ExprKind::Assign(..), ExprKind::Load(source)) => source,
                _ => operand,
            };
            verdict = both(verdict.clone(), self.never_throws(operand));
        });
        self.refuse_defaulted_specification(expr, verdict)
    }

    /// A defaulted member is checked as an implicit one, without the `noexcept` that it may have.
    fn refuse_defaulted_specification(&self, expr: &Expr, verdict: Checked<bool>) -> Checked<bool> {
        let is_special = match expr.kind {
            ExprKind::Call { function, .. } | ExprKind::Construct { constructor: function, .. } => {
                self.functions[function].declared.is_none()
            }
            _ => matches!(
                expr.kind,
                ExprKind::Aggregate { .. } | ExprKind::Assign(..) | ExprKind::Load(_)
            ),
        };
        let (Some(class), true, Ok(holds)) = (self.types().class(expr.ty), is_special, &verdict)
        else {
            return verdict;
        };
        let mut members =
            [CONSTRUCTOR, "operator="].into_iter().flat_map(|name| self.own_functions(class, name));
        let may_differ = members.any(|it| {
            let declared = &self.function_decls[it];
            declared.is_defaulted()
                && declared.written.signature().and_then(|it| it.noexcept).is_some_and(
                    |it| !matches!(it.kind, ast::ExprKind::Bool(said) if said == *holds),
                )
        });
        match may_differ {
            true => self.refuse(
                expr.at,
                "`noexcept` of a defaulted member whose own `noexcept` may differ from its parts'",
                "write that member out",
            ),
            false => verdict,
        }
    }

    fn is_noexcept(&mut self, function: FunctionId, at: TokenRange) -> Checked<bool> {
        if let Some(holds) = self.exception_specification(function)? {
            return Ok(holds);
        }
        match (self.functions[function].declared, self.program.functions[function].body.clone()) {
            (Some(declared), _) if self.is_library(self.function_decls[declared].written.at) => {
                let FunctionDecl { written, .. } = self.function_decls[declared];
                self.refuse(
                    at,
                    &format!("`noexcept` of the library's `{}`", written.name()),
                    "write `true` or `false`",
                )
            }
            // An implicit member throws what its parts' do.
            (None, Some(body)) => {
                let statements = match &body.block.kind {
                    StmtKind::Block(all) => &all[..],
                    _ => &[],
                };
                let effects = statements.iter().filter_map(|statement| match &statement.kind {
                    StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => Some(expr),
                    _ => None,
                });
                let all = body.initializers.iter().map(|(_, value)| value).chain(effects);
                all.map(|expr| self.never_throws(expr)).reduce(both).unwrap_or(Ok(true))
            }
            _ => Ok(false),
        }
    }

    fn is_nothrow_destructible(&mut self, ty: Type, at: TokenRange) -> Checked<bool> {
        let class = self.types().class(self.types().innermost(ty));
        let Some(class) = class.filter(|_| !self.is_member_pointer(ty)) else { return Ok(true) };
        self.complete_class(class, at)?;
        let Class { destructor, needs_destruction, ref bases, ref fields, .. } =
            self.program.classes[class];
        let (bases, mut parts): (_, Vec<_>) =
            (bases.clone(), fields.iter().map(|it| it.ty).collect());
        if !needs_destruction {
            return Ok(true);
        }
        if let Some(holds) =
            destructor.map(|it| self.exception_specification(it)).transpose()?.flatten()
        {
            return Ok(holds);
        }
        parts.extend(bases.iter().map(|base| self.class_type(base.class)));
        parts.into_iter().map(|part| self.is_nothrow_destructible(part, at)).fold(Ok(true), both)
    }
}
