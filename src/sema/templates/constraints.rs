//! Concepts and `requires` ([temp.constr]). A constraint that is not satisfied rules its template
//! out, as an error in its signature would.

use crate::sema::declarations::TemplateHead;
use crate::sema::declarations::functions::FunctionDecl;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

/// The most alternatives of a constraint that ordering looks at.
const ALTERNATIVE_LIMIT: usize = 64;

/// Any one of its lists must hold. A condition is known by the token that it starts at, so two are
/// the same only if they come from one concept.
pub type NormalForm = Vec<Vec<u32>>;

fn both(first: &NormalForm, second: &NormalForm) -> NormalForm {
    let pairs = first.iter().flat_map(|a| second.iter().map(move |b| [&a[..], b].concat()));
    let distinct = pairs.take(ALTERNATIVE_LIMIT).map(|mut conditions| {
        conditions.sort_unstable();
        conditions.dedup();
        conditions
    });
    distinct.collect()
}

/// Whether `narrow` implies `wide`.
pub(super) fn subsumes(narrow: &NormalForm, wide: &NormalForm) -> bool {
    narrow.iter().all(|given| wide.iter().any(|wanted| wanted.iter().all(|it| given.contains(it))))
}

/// An error makes a condition false, unless it only shows that we cannot tell.
fn or_false(result: Checked<bool>) -> Checked<bool> {
    match result {
        Err(failure @ (Failure::Dependent | Failure::PackExhausted)) => Err(failure),
        Err(failure) if failure.is_unknown() => Err(failure),
        result => Ok(result.unwrap_or(false)),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn is_satisfied(&mut self, constraint: &'a ast::Expr<'a>) -> Checked<bool> {
        match constraint.kind {
            ast::ExprKind::Parentheses(inner) => self.is_satisfied(inner),
            ast::ExprKind::Binary("&&", a, b) => Ok(self.is_satisfied(a)? && self.is_satisfied(b)?),
            ast::ExprKind::Binary("||", a, b) => Ok(self.is_satisfied(a)? || self.is_satisfied(b)?),
            _ => match self.without_doubt(|checker| checker.expression(constraint)) {
                Err(failure) => or_false(Err(failure)),
                Ok(value) => {
                    let value = self.condition(value)?;
                    Ok(self.integer_value(&value)? != 0)
                }
            },
        }
    }

    pub fn require_satisfied(&mut self, clause: &'a ast::Expr<'a>) -> Checked<()> {
        let is_satisfied = self.is_satisfied(clause)?;
        self.unless(is_satisfied, clause.at)
    }

    fn unless(&self, is_satisfied: bool, at: TokenRange) -> Checked<()> {
        match is_satisfied {
            true => Ok(()),
            false => self.fail(Code::InvalidTemplate, at, "a constraint is not satisfied"),
        }
    }

    /// Checks a template's constraints, in a scope that binds its parameters to the arguments.
    pub(super) fn check_header(
        &mut self,
        header: TemplateHead<'a>,
        arguments: &[TemplateArgument],
    ) -> Checked<()> {
        for (parameter, argument) in header.iter().zip(arguments) {
            if let Some(concept) = parameter.concept {
                for element in super::arguments::flatten(std::slice::from_ref(argument)) {
                    let is_satisfied = self.models(concept, element)?;
                    self.unless(is_satisfied, concept.at)?;
                }
            }
            if let ast::TemplateParameterKind::Value(ty) = parameter.kind
                && let ast::TypeSpecifier::Auto(Some(concept)) = ty.specifiers.ty
            {
                for element in super::arguments::flatten(std::slice::from_ref(argument)) {
                    let ty = self.argument_value(&element, concept.at)?.ty;
                    let is_satisfied = self.models(concept, TemplateArgument::Type(ty))?;
                    self.unless(is_satisfied, concept.at)?;
                }
            }
            parameter.clause.map_or(Ok(()), |clause| self.require_satisfied(clause))?;
        }
        Ok(())
    }

    fn concept(&mut self, name: &'a ast::Name<'a>) -> Option<TemplateId> {
        match self.require(name, LookupKind::Ordinary).ok()?[..] {
            [Entity::Template(template)] => self.templates[template].concept().map(|_| template),
            _ => None,
        }
    }

    /// Whether a concept that is written without its first argument holds for this one.
    fn models(&mut self, name: &'a ast::Name<'a>, first: TemplateArgument) -> Checked<bool> {
        let Some(concept) = self.concept(name) else {
            let what = format!("the unknown concept `{}`", name.last.text);
            return self.refuse(name.at, &what, "define it");
        };
        let mut arguments = self.template_arguments(name.last.arguments.unwrap_or_default())?;
        arguments.insert(0, first);
        let value = self.template_variable(concept, arguments, name.at)?;
        Ok(self.integer_value(&value)? != 0)
    }

    /// The value of a `requires` expression.
    pub fn satisfies_requirements(
        &mut self,
        parameters: &'a [ast::Parameter<'a>],
        requirements: &[ast::Requirement<'a>],
    ) -> Checked<bool> {
        let check = |checker: &mut Self| {
            checker.parameters(parameters)?;
            for &requirement in requirements {
                let is_met = match requirement {
                    ast::Requirement::Nested(constraint) => checker.is_satisfied(constraint)?,
                    ast::Requirement::NoExcept(value) => checker.noexcept_operator(value)?,
                    ast::Requirement::Type(written) => {
                        let ty = checker.type_name(written)?;
                        if checker.is_dependent(ty) {
                            return Err(Failure::Dependent);
                        }
                        true
                    }
                    ast::Requirement::Expr(value, concept) => {
                        let kind = ast::ExprKind::Parentheses(value);
                        let ty = checker
                            .decltype(checker.arena.alloc(ast::Expr { kind, at: value.at }))?;
                        concept
                            .map_or(Ok(true), |it| checker.models(it, TemplateArgument::Type(ty)))?
                    }
                };
                if !is_met {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let name = self.templates.substitution.or(Some(""));
        or_false(
            self.substituting(name, |checker| {
                checker.in_block(|checker| checker.without_doubt(check))
            }),
        )
    }

    /// Whether `a` is, if one of the two functions asks for more than the other.
    pub fn is_more_constrained(&mut self, a: FunctionDeclId, b: FunctionDeclId) -> Option<bool> {
        let [first, second] = [a, b].map(|declared| {
            let FunctionDecl { header, written, scope, .. } = self.function_decls[declared];
            self.associated_constraints(header.unwrap_or_default(), written.item.clause, scope)
        });
        Some(subsumes(&first, &second)).filter(|&narrows| narrows != subsumes(&second, &first))
    }

    /// All that a declaration in `scope` asks for, with concepts replaced by their definitions.
    pub(super) fn associated_constraints(
        &mut self,
        header: TemplateHead<'a>,
        clause: Option<&'a ast::Expr<'a>>,
        scope: ScopeId,
    ) -> NormalForm {
        let mut all = vec![Vec::new()];
        for name in header.iter().filter_map(|parameter| parameter.concept) {
            let expr = self.arena.alloc(ast::Expr { kind: ast::ExprKind::Name(name), at: name.at });
            all = both(&all, &self.normal_form(expr, scope));
        }
        for clause in header.iter().filter_map(|parameter| parameter.clause).chain(clause) {
            all = both(&all, &self.normal_form(clause, scope));
        }
        all
    }

    fn normal_form(&mut self, constraint: &'a ast::Expr<'a>, scope: ScopeId) -> NormalForm {
        // The limits on instances also end a chain of concepts that doubles at each step.
        let inner = self.new_scope(scope, ScopeKind::Block);
        let form = self.in_new_frame(inner, constraint.at, |checker| {
            Ok(match constraint.kind {
                ast::ExprKind::Parentheses(inner) => checker.normal_form(inner, scope),
                ast::ExprKind::Binary("&&", a, b) => {
                    both(&checker.normal_form(a, scope), &checker.normal_form(b, scope))
                }
                ast::ExprKind::Binary("||", a, b) => {
                    [checker.normal_form(a, scope), checker.normal_form(b, scope)].concat()
                }
                ast::ExprKind::Name(name)
                    if let Some(concept) = checker.concept(name)
                        && let Some(definition) = checker.templates[concept].concept() =>
                {
                    checker.normal_form(definition, checker.template_header(concept).1)
                }
                _ => vec![vec![constraint.at.start]],
            })
        });
        form.unwrap_or_default()
    }
}
