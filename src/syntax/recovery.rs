//! Guesses what a declaration that did not parse declares.

use super::actions::range;
use super::ast::{Arity, BodyId, Broken, Declaration, DeclarationKind, Keywords};
use super::context::{Body, Context};
use super::scopes::{Kind, Query, ScopeId, ScopeKind};
use crate::diagnostics::Problem;
use crate::outline::{self, Word};

#[derive(Default)]
pub struct Recovered {
    /// The positions of the names that seem to be declared, and whether each is a class's.
    pub names: Vec<(u32, bool)>,
    pub end: u32,
    keywords: Keywords,
    is_template: bool,
    is_alias: bool,
    is_function: bool,
    operator: Option<u32>,
    specialized: Option<u32>,
    body: Option<u32>,
}

impl<'a> Context<'a> {
    pub fn broken(
        &mut self,
        start: u32,
        limit: u32,
        scope: ScopeId,
        problem: Problem,
    ) -> Declaration<'a> {
        let problem = self.blame_unknown_macro(problem, start, scope);
        let recovered = self.recover(start, limit);
        self.declare_recovered(&recovered, scope);
        let mut names: Vec<_> =
            recovered.names.iter().map(|&(position, _)| self.text(position)).collect();
        let mut arities: Vec<_> = recovered
            .names
            .iter()
            .map(|&(position, _)| self.arity(self.after_attributes(position + 1)))
            .collect();
        if let Some(position) = recovered.operator {
            // A member's object is an operand too, and a conversion has no symbol.
            names.push(self.operator_name(position).map_or("operator", |(name, _)| name));
            arities.push(Some(Arity::ANY));
        }
        let keywords = recovered.keywords;
        let body =
            Body::new(range(recovered.body.unwrap_or(start), recovered.end), scope, keywords);
        let host_body = (body.is_host && start >= self.tokens.user.start).then(|| {
            self.bodies.push(body);
            BodyId(self.bodies.len() as u32 - 1)
        });
        let holds_nothing = recovered.is_template
            || recovered.is_function
            || matches!(self.text(start), "using" | "static_assert")
            || keywords.has(Keywords::STATIC | Keywords::TYPEDEF | Keywords::FRIEND);
        let class = (self.scopes.kind(scope) == ScopeKind::Class).then(|| self.scopes.name(scope));
        let first = self.text(start);
        let is_macro =
            self.text(start + 1) == "(" && Some(first) != class && names.contains(&first);
        let is_special = |class| {
            let copies = first != "template" && self.takes_own_class(class, start, &recovered);
            names.iter().zip(&arities).any(|(&name, arity)| {
                name == class && arity.is_some_and(|arity| arity.least == 0)
                    || (name == class || name == "operator=") && copies
            })
        };
        let may_be_special =
            keywords.has(Keywords::DEVICE | Keywords::CONSTEXPR) && class.is_some_and(is_special);
        let broken = self.arena.alloc(Broken {
            names: self.builder.slice(names),
            arities: self.builder.slice(arities),
            specialized: recovered.specialized.map(|position| self.text(position)),
            keywords,
            may_hold_data: class.is_some() && (is_macro || !holds_nothing),
            may_be_special,
            problem: self.problems.len(),
            host_body,
        });
        self.problems.push(problem);
        Declaration { kind: DeclarationKind::Broken(broken), at: range(start, recovered.end) }
    }

    /// Whether a member's parameters seem to hold a reference to its own class.
    fn takes_own_class(&self, class: &str, start: u32, member: &Recovered) -> bool {
        let head = start..member.body.unwrap_or(member.end);
        head.skip_while(|&index| self.text(index) != "(").any(|index| {
            self.text(index) == class && matches!(self.text(index + 1), "&" | "&&" | "const" | "<")
        })
    }

    /// Counts the parameters in the parentheses at `index`, if there are any. A comma after a `<` may
    /// or may not separate two.
    fn arity(&self, index: u32) -> Option<Arity> {
        let list = (self.text(index) == "(").then(|| self.inside(index))?;
        let (mut least, mut most, mut angles, mut is_optional) = (0, 1usize, 0u32, false);
        let mut index = list.start;
        while index < list.end {
            match self.text(index) {
                "<" => angles += 1,
                text @ (">" | ">>") => angles = angles.saturating_sub(text.len() as u32),
                "=" => is_optional = true,
                "..." => (most, is_optional) = (usize::MAX, true),
                "," => {
                    most = most.saturating_add(1);
                    least += usize::from(angles == 0 && !is_optional);
                }
                _ => {}
            }
            index = self.after(index);
        }
        let is_empty =
            list.start == list.end || self.text(list.start) == "void" && list.start + 1 == list.end;
        Some(Arity { least: least + usize::from(!is_optional && !is_empty), most })
    }

    /// A declaration that starts with an unknown word in capitals likely starts with a macro.
    fn blame_unknown_macro(&self, problem: Problem, start: u32, scope: ScopeId) -> Problem {
        let name = self.text(start);
        let query = Query { name, position: start, skips_values: false };
        if !self.is_name(start)
            || name.contains(char::is_lowercase)
            || self.scopes.unqualified(scope, query).is_some()
        {
            return problem;
        }
        problem.help(format!(
            "`{name}` is not declared; if it is a macro, define it with `-D` \
             or give its header's directory with `-I`"
        ))
    }

    /// The syntax errors in device functions, and that of a brace that is never closed.
    pub fn errors_up_to(&mut self, unclosed_brace: Problem) -> Vec<Problem> {
        let end = self.tokens.user.end;
        // What is wrong with the last tokens follows from the brace.
        let last_spans = [1, 2].map(|back| self.tokens.span(range(end - back, end - back + 1)));
        let mut problems = Vec::new();
        for index in 0..self.bodies.len() {
            let (at, scope) = (self.bodies[index].at, self.bodies[index].scope);
            if at.start >= self.tokens.user.start
                && !self.bodies[index].is_host
                && let Err(problem) = self.function_body(at, scope)
                && !last_spans.contains(&problem.span)
            {
                problems.push(*problem);
            }
        }
        problems.push(unclosed_brace);
        problems
    }

    /// Declares the names that the failed parse did not reach, so that their uses still parse.
    pub fn declare_recovered(&mut self, recovered: &Recovered, scope: ScopeId) {
        for &(position, is_class) in &recovered.names {
            let name = self.text(position);
            let earlier = self.scopes.own(scope, Query { name, position, skips_values: false });
            if earlier.is_some_and(|entity| entity.position == position) {
                continue;
            }
            let is_type =
                is_class || recovered.is_alias || recovered.keywords.has(Keywords::TYPEDEF);
            let kind = match (is_type, recovered.is_template) {
                (true, true) => Kind::TypeTemplate,
                (true, false) => Kind::Type,
                _ if recovered.is_function => Kind::Function,
                (false, true) => Kind::VariableTemplate,
                (false, false) => Kind::Variable,
            };
            let members = earlier.filter(|_| is_class).and_then(|entity| entity.members);
            self.scopes.declare(scope, name, kind, members, position);
        }
    }

    pub fn recover(&self, start: u32, limit: u32) -> Recovered {
        let extent = self.outline.declaration(start as usize..limit as usize);
        let head_end = extent.head.end as u32;
        let body =
            matches!(extent.kind, outline::DeclarationKind::Function { .. }).then_some(head_end);
        let mut recovered =
            Recovered { end: extent.tokens.end as u32, body, ..Recovered::default() };
        let (mut angles, mut in_initializer, mut in_class_head) = (0u32, false, false);
        let mut template_name = None;
        let mut index = start;
        while index < head_end {
            let (text, next) = (self.text(index), self.text(index + 1));
            let previous = if index == start { "" } else { self.text_before(index) };
            let in_head = angles == 0 && !in_initializer;
            if in_head
                && recovered.is_template
                && !recovered.is_function
                && recovered.names.is_empty()
                && recovered.specialized.is_none()
            {
                let is_explicit = self.text(start + 2) == ">";
                match (previous, text) {
                    (_, "<") if self.is_name(index - 1) => template_name = Some(index - 1),
                    (">" | ">>", "(" | "{" | ":" | "=" | "final") => {
                        recovered.specialized = template_name
                    }
                    ("::", _) if is_explicit && matches!(next, "(" | "=" | "[") => {
                        recovered.specialized = Some(index)
                    }
                    _ => {}
                }
            }
            match (text, self.word(index)) {
                ("template", _) if next == "<" && in_head => recovered.is_template = true,
                ("{", _) => (in_class_head, angles) = (false, 0),
                ("operator", _) if in_head => {
                    (recovered.is_function, recovered.operator) = (true, Some(index));
                    if self.word(index + 1) == Word::None {
                        index = self.after(index + 1) - 1;
                    }
                }
                ("using", _) => recovered.is_alias = true,
                ("<", _) if !in_initializer => angles += 1,
                (">" | ">>", _) => angles = angles.saturating_sub(text.len() as u32),
                ("=", _) if in_head => in_initializer = true,
                (",", _) => in_initializer = false,
                ("(", _) if in_head && matches!(next, "*" | "&") && self.is_name(index + 2) => {
                    recovered.names.push((index + 2, false));
                }
                (_, Word::Specifier(keyword)) if in_head => recovered.keywords |= keyword,
                (_, Word::ClassKey) if in_head && !recovered.is_function => in_class_head = true,
                (_, Word::Name) if in_head && !recovered.is_function => {
                    self.recover_name(index, &mut in_class_head, &mut recovered);
                }
                // What seemed to be the function may have been a macro before it.
                (_, Word::Name)
                    if in_head
                        && next == "("
                        && (matches!(previous, "*" | "&" | ">")
                            || self.word(index - 1) == Word::Fundamental
                            || self.is_name(index - 1))
                        && recovered.operator.is_none() =>
                {
                    recovered.names.push((index, false))
                }
                _ => {}
            }
            index = self.after(index);
        }
        recovered
    }

    fn recover_name(&self, index: u32, in_class_head: &mut bool, recovered: &mut Recovered) {
        let next = self.text(self.after_attributes(index + 1));
        let is_qualified = self.text_before(index) == "::" && !recovered.is_alias;
        if next == "(" && !matches!(self.text(index + 2), "*" | "&") {
            (recovered.is_function, *in_class_head) = (true, false);
        } else if !matches!(next, "[" | "=" | ";" | "," | "{" | ":" | "final") {
            return;
        }
        let is_class = *in_class_head && matches!(next, "{" | ":" | "final");
        let is_base = *in_class_head
            && recovered.names.last().is_some_and(|&(_, is_class)| is_class)
            || recovered.specialized.is_some();
        if !is_qualified && !is_base {
            recovered.names.push((index, is_class));
        }
    }
}
