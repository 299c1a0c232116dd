//! Deducing a class template's arguments from an initialiser ([over.match.class.deduct]). Each
//! constructor implies a guide, a function template that takes what it takes, and these compete
//! with the user's as overloads do.

use super::arguments::flatten;
use crate::sema::declarations::functions::CONSTRUCTOR;
use crate::sema::declarations::{DeclaratorDecl, TemplateHead};
use crate::sema::expressions::initializers::Init;
use crate::sema::names::lookup::LookupKind;
use crate::sema::overloads::Call;
use crate::sema::prelude::*;

#[derive(Clone, Copy)]
pub enum DeductionGuide<'a> {
    /// Its result is the class.
    UserDefined,
    /// Its first template parameters are the class's. Its signature may use these members' types.
    Implicit { members: &'a [ast::Declaration<'a>], is_template: bool },
}

impl DeductionGuide<'_> {
    /// Decides between guides that fit equally well.
    pub fn priority(self) -> u8 {
        match self {
            Self::UserDefined => 2,
            Self::Implicit { is_template, .. } => u8::from(!is_template),
        }
    }
}

/// A member's specifiers and declarators, and its template parameters.
fn unwrapped<'a>(member: &ast::Declaration<'a>) -> Option<(&'a ast::Simple<'a>, TemplateHead<'a>)> {
    match member.kind {
        ast::DeclarationKind::Simple(simple) => Some((simple, &[])),
        ast::DeclarationKind::Template(header, inner) => Some((unwrapped(inner)?.0, header)),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    /// Hands a declaration to its class template if it is a guide, and says whether it is.
    pub fn adopt_guide(&mut self, declared: FunctionDeclId) -> bool {
        let written = self.function_decls[declared].written;
        let is_guide = matches!(written.specifiers.ty, ast::TypeSpecifier::Missing)
            && written.signature().is_some_and(|signature| signature.trailing_return.is_some());
        if is_guide
            && let Ok([Entity::Template(template)]) =
                self.lookup_unqualified(written.name(), written.at.end, LookupKind::Type).as_deref()
        {
            self.mark_as_guide(declared, DeductionGuide::UserDefined);
            self.templates[*template].guides.push(declared);
        }
        is_guide
    }

    pub fn adopt_broken_guide(&mut self, class: &'a str, problem: usize, at: TokenRange) {
        if let Ok([Entity::Template(template)]) =
            self.lookup_unqualified(class, at.start, LookupKind::Type).as_deref()
        {
            let failure = Failure::new(self.syntax_problems[problem].clone(), at);
            self.templates[*template].unread_guide = Some(failure);
        }
    }

    fn mark_as_guide(&mut self, declared: FunctionDeclId, guide: DeductionGuide<'a>) {
        self.function_decls[declared].guide = Some(guide);
        self.function_decls[declared].group = Some([declared].into());
    }

    pub fn declare_guide_aliases(&mut self, declared: FunctionDeclId) {
        let Some(DeductionGuide::Implicit { members, .. }) = self.function_decls[declared].guide
        else {
            return;
        };
        for member in members {
            let is_typedef = unwrapped(member)
                .is_some_and(|(simple, _)| simple.specifiers.keywords.has(Keywords::TYPEDEF));
            if is_typedef || matches!(member.kind, ast::DeclarationKind::Alias(..)) {
                // A signature that needs a faulty one fails by itself.
                let _ = self.declare(member, &[], member.at);
            }
        }
    }

    fn implied_guide(
        &mut self,
        template: TemplateId,
        written: DeclaratorDecl<'a>,
        own: TemplateHead<'a>,
    ) -> FunctionDeclId {
        let (header, scope) = self.template_header(template);
        let header = self.arena.alloc_slice_copy(&[header, own].concat());
        let specifiers = self.arena.alloc(ast::Specifiers {
            ty: ast::TypeSpecifier::Fundamental(&["void"]),
            ..*written.specifiers
        });
        let declared = self.new_declared(
            DeclaratorDecl { specifiers, ..written },
            Some(header),
            scope,
            Scopes::GLOBAL,
        );
        let members = self.templates[template].members();
        self.mark_as_guide(
            declared,
            DeductionGuide::Implicit { members, is_template: !own.is_empty() },
        );
        declared
    }

    fn constructor_guides(&mut self, template: TemplateId) -> Rc<[FunctionDeclId]> {
        if let Some(known) = &self.templates[template].implied_guides {
            return known.clone();
        }
        let mut guides = Vec::new();
        for (simple, own) in self.templates[template].members().iter().filter_map(unwrapped) {
            for item in simple.declarators {
                let written =
                    DeclaratorDecl { specifiers: &simple.specifiers, item, at: simple.at };
                if Self::member_name(written) == CONSTRUCTOR
                    && written.signature().is_some_and(|it| it.trailing_return.is_none())
                {
                    guides.push(self.implied_guide(template, written, own));
                }
            }
        }
        self.templates[template].implied_guides.insert(guides.into()).clone()
    }

    /// C++20's guide for an aggregate, which takes its first `count` fields.
    fn aggregate_guide(&mut self, template: TemplateId, count: usize) -> Option<FunctionDeclId> {
        let members = self.templates[template].members().iter().filter_map(unwrapped);
        let all = members.flat_map(|(simple, _)| {
            simple.declarators.iter().map(|item| DeclaratorDecl {
                specifiers: &simple.specifiers,
                item,
                at: simple.at,
            })
        });
        let fields: Vec<_> = all
            .filter(|it| it.signature().is_none() && !it.has(Keywords::STATIC | Keywords::TYPEDEF))
            .take(count)
            .collect();
        let parameters = self.arena.alloc_slice_fill_iter(fields.iter().map(|field| {
            let ty = ast::TypeName {
                specifiers: *field.specifiers,
                declarator: field.item.declarator,
                at: field.at,
            };
            ast::Parameter { ty, default: None }
        }));
        let item = self
            .bare_declarator(self.plain_name(self.templates[template].name, fields.first()?.at));
        let written = self.with_parameters(DeclaratorDecl { item, ..fields[0] }, parameters);
        Some(self.implied_guide(template, written, &[]))
    }

    pub fn deduce_class(
        &mut self,
        template: TemplateId,
        init: &Init,
        at: TokenRange,
    ) -> Checked<Type> {
        if let Some(failure) = self.templates[template].unread_guide.clone() {
            let note = "this may need that deduction guide; write the template arguments here";
            return Err(self.noted(failure, at, note));
        }
        let mut guides = self.templates[template].guides.clone();
        let operands = init.operands();
        if let [Operand::Value(value)] = operands
            && self.template_of(value.ty) == Some(template)
        {
            // Only a guide that takes the class itself beats copying it.
            guides.retain(|&guide| {
                self.first_parameter(guide).is_some_and(|ty| self.template_of(ty) == Some(template))
            });
            let chosen = self.guided_type(template, &guides, operands, at);
            return chosen.unwrap_or(Ok(value.ty.unqualified()));
        }
        guides.extend(self.constructor_guides(template).iter());
        if guides.is_empty() {
            guides.extend(self.aggregate_guide(template, operands.len()));
        }
        if matches!(init, Init::Copy(Operand::Value(_))) {
            guides.retain(|&guide| !self.function_decls[guide].written.has(Keywords::EXPLICIT));
        }
        if matches!(init, Init::Braces(_) | Init::Copy(Operand::List(..))) {
            let mut from_lists = guides.clone();
            from_lists.retain(|&guide| self.takes_initializer_list(guide));
            let list = [Operand::List(operands.to_vec(), at)];
            if let Some(ty) = self.guided_type(template, &from_lists, &list, at) {
                return ty;
            }
        }
        match self.guided_type(template, &guides, operands, at) {
            Some(ty) => ty,
            None if operands.is_empty() || guides.iter().any(|&it| self.leaves_defaults(it)) => {
                self.template_type(template, Vec::new(), at)
            }
            None => {
                let what = format!(
                    "deducing the arguments of `{}` from this initialiser",
                    self.templates[template].name
                );
                self.refuse(at, &what, "write the template arguments")
            }
        }
    }

    /// Whether a guide names what only an instance has, such as a nested class, and no template
    /// parameter. It can then deduce nothing, and building the object shows whether it fits.
    fn leaves_defaults(&mut self, guide: FunctionDeclId) -> bool {
        let (header, at) = (
            self.function_decls[guide].header,
            self.function_decls[guide].written.item.declarator.at,
        );
        let tokens = &self.tokens.all[at.start as usize..at.end as usize];
        let is_spelled = |name| tokens.iter().any(|token| Some(token.text) == name);
        !header.unwrap_or_default().iter().any(|it| is_spelled(it.name))
            && self.pattern(guide).is_err()
    }

    /// The class that the best of the guides gives, if any of them fits.
    fn guided_type(
        &mut self,
        template: TemplateId,
        guides: &[FunctionDeclId],
        operands: &[Operand],
        at: TokenRange,
    ) -> Option<Checked<Type>> {
        let found: Vec<_> = guides.iter().copied().map(Entity::Function).collect();
        let mut call = Call::new(self.templates[template].name, None, operands, at);
        let candidates = self.candidates(&found, &mut call);
        (!candidates.is_empty() || !call.doubts.is_empty()).then(|| {
            let chosen = self.choose_candidate(candidates, &call)?;
            let guide = &self.functions[chosen.function().ok_or(Failure::Silent)?];
            if !guide.signature.result.is(Type::VOID) {
                return Ok(guide.signature.result);
            }
            let count = self.template_header(template).0.len();
            self.template_type(template, flatten(&guide.arguments[..count]), at)
        })
    }
}
