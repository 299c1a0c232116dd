//! Classifies keywords and names.

use super::frame::{Place, Shape, State};
use super::{Classifier, Until};
use crate::diagnostics::{Code, Problem};
use crate::lex::TokenKind;
use crate::outline::Word;
use crate::syntax::actions::range;
use crate::syntax::ast::{
    Derivation, Expr, ExprKind, Keywords, Name, TemplateParameter, TemplateParameterKind,
    TypeSpecifier,
};
use crate::syntax::context::{Cursor, ParseResult};
use crate::syntax::names::{NameLookup, Role};
use crate::syntax::scopes::{Kind, ScopeId, ScopeKind};
use crate::syntax::terminal::Terminal;

impl<'a> Classifier<'_, 'a> {
    pub(super) fn word(&mut self, text: &'a str) -> ParseResult<()> {
        let index = self.cursor.index;
        let is_after_declarator = self.frame.state == State::Declared
            || (self.frame.state == State::Typed && self.frame.progress.has_declarator);
        match self.context.word(index) {
            Word::Name if is_after_declarator && matches!(text, "override" | "final") => {
                self.cursor.index += 1;
            }
            Word::Name if is_after_declarator && text == "requires" => {
                let (clause, end) = self.context.requires_clause(index, self.frame.scope)?;
                self.emit(Terminal::Constraint(clause), Cursor::at(end));
            }
            Word::Name
                if matches!(self.frame.state, State::Start | State::Operand)
                    && let Some(brace) = self.context.requirements_brace(index) =>
            {
                let requires = self.context.requires_expression(index, brace, self.frame.scope)?;
                self.operand(Terminal::Literal(requires), self.context.after(brace));
            }
            Word::Name
                if text == "concept"
                    && self.frame.state == State::Start
                    && self.context.scopes.kind(self.frame.scope) == ScopeKind::TemplateHeader
                    && self.peek(2) == "=" =>
            {
                self.specifier(Keywords::CONCEPT | Keywords::CONSTEXPR);
                self.type_specifier(TypeSpecifier::Fundamental(&["bool"]), None, self.cursor);
            }
            _ if self.context.starts_name(index) => return self.name(false),
            Word::Specifier(Keywords::EXPLICIT) if self.peek(1) == "(" => {
                return self.conditional_explicit();
            }
            Word::Noise => self.cursor.index += 1,
            Word::Specifier(keyword) => self.specifier(keyword),
            Word::Fundamental => {
                let indices = (index..).take_while(|&i| self.context.word(i) == Word::Fundamental);
                let words = indices.map(|i| self.context.text(i).trim_matches('_'));
                let words = words.map(|word| if word == "int128" { "__int128" } else { word });
                let words = self.context.builder.slice(words.collect());
                let end = Cursor::at(index + words.len() as u32);
                self.type_specifier(TypeSpecifier::Fundamental(words), None, end);
            }
            Word::Decltype => {
                let ty = self.context.decltype(index, self.frame.scope)?;
                self.type_specifier(ty, None, Cursor::at(self.context.after(index + 1)));
            }
            _ if self.starts_type_parameter(text) => {
                self.type_parameter(TemplateParameterKind::Type, None, Cursor::at(index + 1))
            }
            Word::ClassKey => {
                let home = self.frame.home(&mut self.context.scopes);
                let is_friend = self.frame.progress.keywords.has(Keywords::FRIEND);
                let tagged = self.context.tagged(index, home, is_friend)?;
                self.begin_declaration();
                self.type_specifier(tagged.ty, tagged.members, tagged.end);
            }
            _ if is_after_declarator && matches!(text, "noexcept" | "throw") => {
                self.exception_specification(text)
            }
            // An assembler name.
            _ if is_after_declarator && matches!(text, "asm" | "__asm" | "__asm__") => {
                self.cursor.index = self.context.after(index + 1)
            }
            _ => return self.keyword(text),
        }
        Ok(())
    }

    /// A condition that does not parse matters only if something asks for its value.
    fn exception_specification(&mut self, keyword: &str) {
        let index = self.cursor.index;
        let has_operand = self.peek(1) == "(";
        let at = range(index, self.context.after(index + u32::from(has_operand)));
        let plain = |kind| self.context.builder.keep(Expr { kind, at });
        let condition = match (keyword, has_operand) {
            ("noexcept", true) => {
                let unread = plain(ExprKind::Refused("noexcept"));
                let inside = self.context.inside(index + 1);
                self.context.expression(inside, self.frame.scope).unwrap_or(unread)
            }
            _ => plain(ExprKind::Bool(!has_operand || self.peek(2) == ")")),
        };
        self.emit(Terminal::NoExcept(condition), Cursor::at(at.end));
    }

    fn specifier(&mut self, keyword: Keywords) {
        self.begin_declaration();
        self.frame.progress.keywords |= keyword;
        self.take(Terminal::Keyword(keyword), self.frame.state);
        if keyword == Keywords::EXTERN && self.context.kind(self.cursor.index) == TokenKind::String
        {
            self.cursor.index += 1;
        }
    }

    fn keyword(&mut self, text: &'a str) -> ParseResult<()> {
        let index = self.cursor.index;
        match text {
            "if" => {
                let is_constexpr = self.peek(1) == "constexpr";
                self.emit(
                    Terminal::If(is_constexpr),
                    Cursor::at(index + 1 + u32::from(is_constexpr)),
                );
                return self.head(Place::Then);
            }
            "for" | "while" | "switch" => {
                self.take_plain(State::Start);
                return self.head(Place::Controlled);
            }
            "do" => {
                self.take_plain(State::Start);
                self.push(Place::Do, State::Start);
            }
            "else" => self.take_plain(State::Start),
            "case" | "default" => {
                self.frame.progress.is_label = true;
                self.take_plain(State::Operand);
            }
            "goto" => self.take_plain(State::Member),
            "try" if self.frame.progress.shape == Shape::Function => return self.body(),
            "try" => {
                self.emit(Terminal::Plain("try"), Cursor::at(self.context.after_body(index)?));
                self.end_statement();
            }
            "asm" | "__asm" | "__asm__" => return self.asm(),
            "auto" => self.auto(None, index + 1),
            "typename" => return self.name(true),
            "template" if self.frame.state == State::Member => return self.name(false),
            "template" if self.frame.place == Place::TemplateParameters => {
                self.context.expect(index + 1, "<")?;
                let header =
                    self.context.scopes.open(ScopeKind::TemplateHeader, self.frame.scope, "");
                self.cursor = self.context.template_parameters(index + 2, header)?.1;
                self.type_parameter(
                    TemplateParameterKind::Template,
                    None,
                    Cursor::at(self.cursor.index + 1),
                );
            }
            "using" => return self.using(),
            "namespace" => return self.namespace_alias(),
            "true" | "false" => {
                self.operand(Terminal::Literal(ExprKind::Bool(text == "true")), index + 1)
            }
            "nullptr" => self.operand(Terminal::Literal(ExprKind::NullPtr), index + 1),
            "this" => self.take_plain(State::Operator),
            "typeid" => {
                self.context.expect(index + 1, "(")?;
                self.operand(
                    Terminal::Literal(ExprKind::Refused(text)),
                    self.context.after(index + 1),
                );
            }
            "sizeof" if self.peek(1) == "..." => {
                self.context.expect(index + 2, "(")?;
                let pack = self.context.identifier(index + 3)?.last.text;
                self.context.expect(index + 4, ")")?;
                self.operand(Terminal::Literal(ExprKind::SizeOfPack(pack)), index + 5);
            }
            "__alignof" | "__alignof__" => self.take(Terminal::Plain("alignof"), State::Operand),
            "static_cast" | "reinterpret_cast" | "const_cast" | "dynamic_cast" => {
                self.context.expect(index + 1, "<")?;
                let (ty, end) = self.context.type_id(index + 2, Until::Angle, self.frame.scope)?;
                self.emit(Terminal::Cast(ty), end);
                self.frame.state = State::Operator;
            }
            "__builtin_offsetof" => {
                self.take_plain(State::Operator);
                return self.open_parenthesis(Place::OffsetOf, State::Specifiers);
            }
            "new" => {
                self.frame.progress.is_allocating = true;
                self.take_plain(State::Specifiers);
            }
            "delete" => {
                let end = if (self.peek(1), self.peek(2)) == ("[", "]") { 3 } else { 1 };
                self.emit(Terminal::Plain(text), Cursor::at(index + end));
                self.frame.state = State::Operand;
            }
            "static_assert" | "noexcept" => self.take_plain(State::Operator),
            _ => self.take_plain(State::Operand),
        }
        Ok(())
    }

    fn open_parenthesis(&mut self, place: Place, state: State) -> ParseResult<()> {
        self.context.expect(self.cursor.index, "(")?;
        self.take_plain(self.frame.state);
        self.push(place, state);
        Ok(())
    }

    fn head(&mut self, statement: Place) -> ParseResult<()> {
        self.push(statement, State::Start);
        self.open_parenthesis(Place::Head, State::Start)
    }

    fn asm(&mut self) -> ParseResult<()> {
        let (mut end, mut is_volatile) = (self.cursor.index + 1, false);
        while let Word::Specifier(keyword) = self.context.word(end) {
            is_volatile |= keyword == Keywords::VOLATILE;
            end += 1;
        }
        self.operand(Terminal::Asm(is_volatile), end);
        self.open_parenthesis(Place::Asm, State::Operand)
    }

    /// Whether this `class` or `typename` introduces a parameter, rather than a parameter's type.
    fn starts_type_parameter(&self, text: &str) -> bool {
        let after = if self.context.is_name(self.cursor.index + 1) { 2 } else { 1 };
        (self.frame.place, self.frame.state) == (Place::TemplateParameters, State::Start)
            && matches!(text, "class" | "typename")
            && matches!(self.peek(after), "," | ">" | ">>" | "=" | "...")
    }

    fn type_parameter(
        &mut self,
        kind: TemplateParameterKind<'a>,
        concept: Option<&'a Name<'a>>,
        end: Cursor,
    ) {
        let is_template = matches!(kind, TemplateParameterKind::Template);
        self.frame.progress.parameter =
            Some(if is_template { Kind::TypeTemplate } else { Kind::Type });
        self.emit(
            Terminal::ParameterKind(TemplateParameter {
                concept,
                ..TemplateParameter::unnamed(kind)
            }),
            end,
        );
        self.frame.state = State::Typed;
    }

    fn auto(&mut self, concept: Option<&'a Name<'a>>, end: u32) {
        self.frame.progress.is_auto = true;
        self.type_specifier(TypeSpecifier::Auto(concept), None, Cursor::at(end));
    }

    fn conditional_explicit(&mut self) -> ParseResult<()> {
        let index = self.cursor.index;
        let keyword = match (self.peek(2), self.peek(3)) {
            ("true", ")") => Keywords::EXPLICIT,
            ("false", ")") => Keywords::default(),
            _ => {
                let span = self.context.tokens.span(range(index, index + 1));
                let problem = Problem::new(
                    Code::Unsupported,
                    span,
                    "`explicit` with a condition cannot be translated",
                );
                return Err(problem.help("write one overload for each case").into());
            }
        };
        self.specifier(keyword);
        self.cursor = Cursor::at(index + 4);
        Ok(())
    }

    fn using(&mut self) -> ParseResult<()> {
        self.take_plain(State::Operator);
        let index = self.cursor.index;
        let home = self.frame.home(&mut self.context.scopes);
        if self.peek(0) == "namespace" {
            self.take_plain(State::Operator);
            if let Some(namespace) = self.value(Role::Tag)?.members() {
                self.context.scopes.use_namespace(home, namespace, index);
            }
        } else if self.peek(0) == "enum" {
            self.take_plain(State::Operator);
            if let Some(enumerators) = self.value(Role::Tag)?.members() {
                self.context.scopes.link(home, enumerators);
            }
        } else if self.context.text(self.context.after_attributes(index + 1)) == "=" {
            self.frame.progress.alias = Some(index);
            self.take(Terminal::Declared(self.context.identifier(index)?), State::Declared);
        } else {
            loop {
                let says_typename = self.peek(0) == "typename";
                self.cursor.index += u32::from(says_typename);
                let reading = self.value(Role::Declaration)?;
                self.context.import(reading, home, says_typename);
                if self.peek(0) != "," {
                    break;
                }
                self.take_plain(State::Operator);
            }
        }
        Ok(())
    }

    fn namespace_alias(&mut self) -> ParseResult<()> {
        self.take_plain(State::Operator);
        let alias = self.context.identifier(self.cursor.index)?;
        self.take(Terminal::Declared(alias), State::Operator);
        self.context.expect(self.cursor.index, "=")?;
        self.take_plain(State::Operator);
        let members = self.value(Role::Tag)?.members();
        let home = self.frame.home(&mut self.context.scopes);
        if members.is_some() {
            self.context.scopes.declare(
                home,
                alias.last.text,
                Kind::Namespace,
                members,
                alias.at.start,
            );
        }
        Ok(())
    }

    /// Hands on the next name as a value, whatever it stands for.
    fn value(&mut self, role: Role) -> ParseResult<NameLookup<'a>> {
        let reading = self.context.name(self.cursor.index, role, self.frame.scope)?;
        self.emit(Terminal::Value(reading.name), reading.end);
        self.frame.state = State::Operator;
        Ok(reading)
    }

    pub(super) fn name(&mut self, says_typename: bool) -> ParseResult<()> {
        let index = self.cursor.index;
        let (place, state) = (self.frame.place, self.frame.state);
        match (place, state) {
            (_, State::Member) => return self.value(Role::Member).map(drop),
            (Place::Body, _) => return self.value(Role::Declaration).map(drop),
            (Place::Enumerators | Place::Captures, State::Start) => {
                let name = self.context.identifier(index)?;
                self.declare(name.last.text, Kind::Variable, index);
                self.take(Terminal::Declared(name), State::Operator);
                return Ok(());
            }
            (_, State::Start) if place.holds_statements() && self.peek(1) == ":" => {
                self.frame.progress.is_label = true;
                self.take(Terminal::Label(self.peek(0)), State::Operator);
                return Ok(());
            }
            _ => {}
        }
        let must_declare = matches!(state, State::Specifiers | State::Typed | State::Declared)
            || (state == State::Start && (place.is_outer() || place.holds_parameters()));
        let role = if must_declare || says_typename { Role::Declaration } else { Role::Any };
        let reading =
            self.context.name(index + u32::from(says_typename), role, self.frame.scope)?;
        let next = self.context.text_at(reading.end);

        if next == "::" {
            let pointer = Derivation::MemberPointer(reading.name, Keywords::default());
            self.pointer(pointer, reading.end.index + 2);
        } else if next == "auto" {
            self.auto(Some(reading.name), reading.end.index + 1);
        } else if (place, state) == (Place::TemplateParameters, State::Start)
            && reading.entity.is_some_and(|entity| entity.kind == Kind::Concept)
        {
            self.type_parameter(TemplateParameterKind::Type, Some(reading.name), reading.end);
        } else if matches!(state, State::Typed | State::Declared)
            || (must_declare && !says_typename && self.has_no_type(reading))
        {
            self.declarator_name(reading);
        } else {
            if reading.is_undeclared && next != "(" {
                self.undeclared = self.undeclared.or(Some(reading.name));
            }
            if role == Role::Declaration || reading.is_type() || self.seems_type(reading) {
                self.type_specifier(
                    TypeSpecifier::Named(reading.name),
                    reading.members(),
                    reading.end,
                );
            } else {
                self.emit(Terminal::Value(reading.name), reading.end);
                self.frame.state = State::Operator;
            }
        }
        Ok(())
    }

    fn type_specifier(&mut self, ty: TypeSpecifier<'a>, members: Option<ScopeId>, end: Cursor) {
        if self.is_functional_cast(end) {
            self.frame.state = State::Operator;
        } else {
            self.begin_declaration();
            self.frame.state = State::Typed;
            if !self.frame.progress.is_allocating {
                self.frame.progress.members = members;
            }
        }
        self.emit(Terminal::Type(ty), end);
    }
}
