//! The grammar's longer actions: they assemble declarators, and keep the tree's depth in bounds.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;

use super::ast::*;
use super::context::ParseResult;
use crate::diagnostics::{Code, Problem};
use crate::preprocess::{TokenRange, Tokens};

/// Later stages walk the tree by recursion.
const DEEPEST_TREE: u32 = 10_000;
const MOST_DERIVATIONS: usize = 256;

pub fn range(start: u32, end: u32) -> TokenRange {
    TokenRange { start, end }
}

/// The result for each [`super::terminal::Entry`].
pub enum Parsed<'a> {
    Declaration(&'a Declaration<'a>),
    Body(&'a FunctionBody<'a>),
    Statement(&'a Stmt<'a>),
    Expression(&'a Expr<'a>),
    Type(&'a TypeName<'a>),
    TemplateArguments(&'a [TemplateArgument<'a>]),
    TemplateParameters(&'a [TemplateParameter<'a>]),
    Enumerators(&'a [Enumerator<'a>]),
}

pub enum Specifier<'a> {
    Type(TypeSpecifier<'a>, TokenRange),
    Keyword(Keywords, TokenRange),
    Attributes(&'a [Attribute<'a>], TokenRange),
}

/// What stands before or after a declarator's name.
pub enum Piece<'a> {
    Derivation(Derivation<'a>),
    /// A parameter list, and whether it ends in C's `...`.
    Parameters(&'a [Parameter<'a>], bool),
    Keyword(Keywords),
    Attributes(&'a [Attribute<'a>]),
    ReferenceQualifier(bool),
    NoExcept(&'a Expr<'a>),
    TrailingReturn(&'a TypeName<'a>),
    Pack,
}

/// A declarator, with the keywords inside it that belong to the specifiers.
pub struct ParsedDeclarator<'a> {
    item: InitDeclarator<'a>,
    strays: Keywords,
}

impl<'a> ParsedDeclarator<'a> {
    pub fn empty(position: u32) -> Self {
        let at = range(position, position);
        let declarator =
            Declarator { name: None, derivations: &[], is_pack: false, attributes: &[], at };
        let item = InitDeclarator::bare(declarator);
        Self { item, strays: Keywords::default() }
    }

    pub fn named(name: &'a Name<'a>) -> Self {
        let mut written = Self::empty(name.at.start);
        written.item.declarator.name = Some(name);
        written
    }

    pub fn binding(position: u32, names: &'a [&'a str]) -> Self {
        let mut written = Self::empty(position);
        written.item.bindings = names;
        written
    }

    pub fn constrained(mut self, clause: Option<&'a Expr<'a>>) -> Self {
        self.item.clause = clause;
        self
    }
}

const POINTER_QUALIFIERS: Keywords =
    Keywords::CONST.union(Keywords::VOLATILE).union(Keywords::RESTRICT);

pub struct Builder<'a> {
    arena: &'a Bump,
    tokens: &'a Tokens<'a>,
    /// The first token and depth of each node that has no parent yet.
    roots: RefCell<Vec<(u32, u32)>>,
    too_deep: Cell<Option<u32>>,
}

impl<'a> Builder<'a> {
    pub fn new(arena: &'a Bump, tokens: &'a Tokens<'a>) -> Self {
        Self { arena, tokens, roots: RefCell::default(), too_deep: Cell::default() }
    }

    /// Ends an outermost phrase.
    pub fn finish(&self) -> ParseResult<()> {
        self.roots.borrow_mut().clear();
        let Some(position) = self.too_deep.take() else { return Ok(()) };
        let span = self.tokens.span(range(position, position + 1));
        let problem =
            Problem::new(Code::LimitExceeded, span, "this code nests too deeply").help(format!(
                "split it: a chain may have {DEEPEST_TREE} operators or branches, \
                 and a declarator {MOST_DERIVATIONS} parts"
            ));
        Err(problem.into())
    }

    pub fn keep<T>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    pub fn slice<T: Copy>(&self, nodes: Vec<T>) -> &'a [T] {
        self.arena.alloc_slice_copy(&nodes)
    }

    pub fn list<T: Copy>(&self, nodes: Option<Vec<T>>) -> &'a [T] {
        self.slice(nodes.unwrap_or_default())
    }

    pub fn text(&self, position: u32) -> &'a str {
        self.tokens.all[position as usize].text
    }

    /// Nodes are made from the leaves up, so a node's children are the roots that start inside it.
    fn measure_depth(&self, start: u32) {
        let mut roots = self.roots.borrow_mut();
        let mut depth = 1;
        while let Some((_, child)) = roots.pop_if(|(first, _)| *first >= start) {
            depth = depth.max(child + 1);
        }
        if depth > DEEPEST_TREE && self.too_deep.get().is_none() {
            self.too_deep.set(Some(start));
        }
        roots.push((start, depth));
    }

    pub fn expr(&self, start: u32, kind: ExprKind<'a>, end: u32) -> Expr<'a> {
        self.measure_depth(start);
        Expr { kind, at: range(start, end) }
    }

    pub fn stmt(&self, start: u32, kind: StmtKind<'a>, end: u32) -> Stmt<'a> {
        self.measure_depth(start);
        Stmt { kind, at: range(start, end) }
    }

    pub fn binary(&self, left: Expr<'a>, operator: u32, right: Expr<'a>) -> Expr<'a> {
        let kind = ExprKind::Binary(self.text(operator), self.keep(left), self.keep(right));
        self.expr(left.at.start, kind, right.at.end)
    }

    /// The operand of `sizeof`. A bare name loses its parentheses, as it may yet be a type.
    pub fn measured(&self, operand: Expr<'a>) -> TemplateArgument<'a> {
        TemplateArgument::Value(match operand.kind {
            ExprKind::Parentheses(inner @ Expr { kind: ExprKind::Name(_), .. }) => inner,
            _ => self.keep(operand),
        })
    }

    pub fn lambda(
        &self,
        mut captures: Vec<Capture<'a>>,
        header: &'a [TemplateParameter<'a>],
        pieces: Vec<Piece<'a>>,
        clause: Option<&'a Expr<'a>>,
        body: Stmt<'a>,
    ) -> ExprKind<'a> {
        let default = captures.iter().find(|capture| capture.name.is_empty());
        let default_by_reference = default.map(|capture| capture.by_reference);
        captures.retain(|capture| !capture.name.is_empty());
        let mut signature = Signature::default();
        for piece in &pieces {
            add_to_signature(&mut signature, piece);
        }
        ExprKind::Lambda(self.keep(Lambda {
            default_by_reference,
            captures: self.slice(captures),
            header,
            clause,
            signature: self.keep(signature),
            body: self.keep(body),
        }))
    }

    pub fn declarator(
        &self,
        start: u32,
        before: Vec<Piece<'a>>,
        mut core: ParsedDeclarator<'a>,
        after: Vec<Piece<'a>>,
        end: u32,
    ) -> ParsedDeclarator<'a> {
        let mut derivations = Vec::new();
        for piece in &before {
            match (piece, derivations.last_mut()) {
                (Piece::Derivation(derivation), _) => derivations.push(*derivation),
                (
                    Piece::Keyword(keyword),
                    Some(Derivation::Pointer(keywords) | Derivation::MemberPointer(_, keywords)),
                ) => *keywords |= *keyword & POINTER_QUALIFIERS,
                (Piece::Keyword(keyword), Some(Derivation::Reference { is_restrict, .. })) => {
                    *is_restrict |= keyword.has(Keywords::RESTRICT)
                }
                _ => {}
            }
        }
        // Suffixes apply from the last, and a signature's qualifiers follow its parameters.
        let mut signature = Signature::default();
        for piece in after.iter().rev() {
            add_to_signature(&mut signature, piece);
            match piece {
                Piece::Derivation(derivation) => derivations.push(*derivation),
                Piece::Parameters(..) => {
                    let complete = std::mem::take(&mut signature);
                    derivations.push(Derivation::Function(self.keep(complete)));
                }
                _ => {}
            }
        }
        for piece in before.iter().chain(&after) {
            match piece {
                Piece::Keyword(keyword) => core.strays |= keyword.difference(POINTER_QUALIFIERS),
                Piece::Attributes(attributes) => {
                    core = self.with_attributes(core, Some(attributes))
                }
                Piece::Pack => core.item.declarator.is_pack = true,
                _ => {}
            }
        }
        derivations.extend(core.item.declarator.derivations);
        if derivations.len() > MOST_DERIVATIONS {
            self.too_deep.set(Some(start));
        }
        core.item.declarator.derivations = self.slice(derivations);
        core.item.declarator.at = range(start, end);
        core.item.at = range(start, end);
        core
    }

    pub fn with_attributes(
        &self,
        mut written: ParsedDeclarator<'a>,
        attributes: Option<&'a [Attribute<'a>]>,
    ) -> ParsedDeclarator<'a> {
        if let Some(attributes) = attributes {
            written.strays |= qualifiers_among(attributes);
            let declarator = &mut written.item.declarator;
            declarator.attributes = self.slice([declarator.attributes, attributes].concat());
        }
        written
    }

    pub fn init_declarator(
        &self,
        mut written: ParsedDeclarator<'a>,
        bit_width: Option<&'a Expr<'a>>,
        initializer: Option<Initializer<'a>>,
        end: u32,
    ) -> ParseResult<ParsedDeclarator<'a>> {
        let item = written.item;
        if item.declarator.name.is_none() && item.bindings.is_empty() && bit_width.is_none() {
            return Err(self.problem(item.at, "expected a name in this declarator"));
        }
        written.item =
            InitDeclarator { bit_width, initializer, at: range(item.at.start, end), ..item };
        Ok(written)
    }

    pub fn simple(
        &self,
        start: u32,
        specifiers: Vec<Specifier<'a>>,
        declarators: Vec<ParsedDeclarator<'a>>,
        end: u32,
    ) -> ParseResult<&'a Simple<'a>> {
        let mut specifiers = self.specifiers(start, specifiers)?;
        for written in &declarators {
            specifiers.keywords |= written.strays;
        }
        let declarators = self.slice(declarators.iter().map(|written| written.item).collect());
        Ok(self.keep(Simple { specifiers, declarators, at: range(start, end) }))
    }

    fn specifiers(&self, start: u32, list: Vec<Specifier<'a>>) -> ParseResult<Specifiers<'a>> {
        let mut all = Specifiers {
            keywords: Keywords::default(),
            ty: TypeSpecifier::Missing,
            attributes: &[],
            at: range(start, start),
        };
        for specifier in list {
            let (Specifier::Type(_, at) | Specifier::Keyword(_, at) | Specifier::Attributes(_, at)) =
                specifier;
            all.at.end = at.end;
            match (specifier, all.ty) {
                (Specifier::Keyword(keyword, _), _) => all.keywords |= keyword,
                (Specifier::Attributes(more, _), _) => {
                    all.keywords |= qualifiers_among(more);
                    all.attributes = self.slice([all.attributes, more].concat());
                }
                (Specifier::Type(ty, _), TypeSpecifier::Missing) => all.ty = ty,
                (
                    Specifier::Type(TypeSpecifier::Fundamental(more), _),
                    TypeSpecifier::Fundamental(words),
                ) if words.len() < 4 => {
                    all.ty = TypeSpecifier::Fundamental(self.slice([words, more].concat()));
                }
                (Specifier::Type(..), _) => {
                    return Err(self.problem(at, "expected `;` or a name before this second type"));
                }
            }
        }
        Ok(all)
    }

    pub fn type_name(
        &self,
        start: u32,
        specifiers: Vec<Specifier<'a>>,
        declarator: Option<ParsedDeclarator<'a>>,
        end: u32,
    ) -> ParseResult<TypeName<'a>> {
        let mut specifiers = self.specifiers(start, specifiers)?;
        if matches!(specifiers.ty, TypeSpecifier::Missing) {
            return Err(self.problem(specifiers.at, "expected a type"));
        }
        let written = declarator.unwrap_or_else(|| ParsedDeclarator::empty(end));
        specifiers.keywords |= written.strays;
        Ok(TypeName { specifiers, declarator: written.item.declarator, at: range(start, end) })
    }

    pub fn type_id(&self, ty: TypeName<'a>) -> ParseResult<&'a TypeName<'a>> {
        match ty.declarator.name {
            Some(name) => Err(self.problem(name.at, "a type has no name here")),
            None => Ok(self.keep(ty)),
        }
    }

    pub fn plain_type(&self, ty: TypeSpecifier<'a>, at: TokenRange) -> &'a TypeName<'a> {
        let specifiers = Specifiers { keywords: Keywords::default(), ty, attributes: &[], at };
        self.keep(TypeName {
            specifiers,
            declarator: ParsedDeclarator::empty(at.end).item.declarator,
            at,
        })
    }

    /// The type after `new`.
    pub fn allocated(
        &self,
        start: u32,
        keywords: Keywords,
        ty: TypeSpecifier<'a>,
        mut derivations: Vec<Derivation<'a>>,
        bounds: Vec<&'a Expr<'a>>,
        end: u32,
    ) -> &'a TypeName<'a> {
        let mut name = *self.plain_type(ty, range(start, end));
        name.specifiers.keywords = keywords;
        derivations.extend(bounds.into_iter().rev().map(|bound| Derivation::Array(Some(bound))));
        name.declarator.derivations = self.slice(derivations);
        self.keep(name)
    }

    pub fn value_parameter(&self, parameter: Parameter<'a>) -> TemplateParameter<'a> {
        TemplateParameter {
            name: parameter.ty.declarator.name.map(|name| name.last.text),

            is_pack: parameter.ty.declarator.is_pack,
            default: parameter.default.map(TemplateArgument::Value),
            ..TemplateParameter::unnamed(TemplateParameterKind::Value(self.keep(parameter.ty)))
        }
    }

    fn problem(&self, at: TokenRange, message: &str) -> Box<Problem> {
        Problem::new(Code::Syntax, self.tokens.span(at), message).into()
    }
}

/// CUDA's qualifiers are macros for attributes, which a program may also spell out.
fn qualifiers_among(attributes: &[Attribute]) -> Keywords {
    let plain = attributes.iter().filter(|attribute| attribute.scope.is_none());
    plain.fold(Keywords::default(), |all, attribute| match attribute.name {
        "global" => all | Keywords::GLOBAL,
        "device" => all | Keywords::DEVICE,
        "host" => all | Keywords::HOST,
        "shared" => all | Keywords::SHARED,
        "constant" => all | Keywords::CONSTANT,
        "managed" => all | Keywords::MANAGED,
        _ => all,
    })
}

fn add_to_signature<'a>(signature: &mut Signature<'a>, piece: &Piece<'a>) {
    match *piece {
        Piece::Parameters(parameters, is_variadic) => {
            signature.parameters = parameters;
            signature.is_variadic = is_variadic;
        }
        Piece::Keyword(keyword) => signature.keywords |= keyword,
        Piece::ReferenceQualifier(is_rvalue) => signature.rvalue_qualifier = Some(is_rvalue),
        Piece::NoExcept(condition) => signature.noexcept = Some(condition),
        Piece::TrailingReturn(ty) => signature.trailing_return = Some(ty),
        Piece::Derivation(_) | Piece::Attributes(_) | Piece::Pack => {}
    }
}
