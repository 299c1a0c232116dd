//! Classifies brackets, separators and operators.

use super::frame::{Place, Shape, State};
use super::{Classifier, Until};

use crate::syntax::ast::{Derivation, Initializer, Keywords};
use crate::syntax::context::{Cursor, ParseResult};
use crate::syntax::scopes::{Kind, ScopeKind};
use crate::syntax::terminal::Terminal;

impl<'a> Classifier<'_, 'a> {
    pub(super) fn punctuator(&mut self, text: &'a str) -> ParseResult<()> {
        let index = self.cursor.index;
        let (place, state) = (self.frame.place, self.frame.state);
        let in_declarator = matches!(state, State::Typed | State::Declared);
        let ends_function_head =
            in_declarator && place.is_outer() && self.frame.progress.shape == Shape::Function;
        match text {
            "(" => self.parenthesis(),
            ")" | "]" | "}" => self.close(),
            ";" => self.semicolon(),
            _ if place == Place::Parentheses && self.fold(text) => {}
            "," => self.comma(),
            "[" => return self.bracket(),
            "{" | ":" if ends_function_head => return self.body(),
            "{" => self.brace(),
            "=" if ends_function_head && matches!(self.peek(1), "default" | "delete") => {
                self.context.expect(index + 2, ";")?;
                let is_default = self.peek(1) == "default";
                self.definition(
                    if is_default { Initializer::Default } else { Initializer::Delete },
                    index + 3,
                );
            }
            "=" => {
                let progress = &self.frame.progress;
                let takes_type = progress.alias.is_some() || progress.parameter.is_some();
                self.take_plain(if takes_type { State::Specifiers } else { State::Operand });
            }
            "*" if state == State::Typed => {
                self.pointer(Derivation::Pointer(Keywords::default()), index + 1)
            }
            "&" | "&&" if state == State::Typed => {
                let is_rvalue = text == "&&";
                self.pointer(Derivation::Reference { is_rvalue, is_restrict: false }, index + 1);
            }
            "&" | "&&" if state == State::Declared => {
                self.take(Terminal::ReferenceQualifier(text == "&&"), state);
            }
            "&" | "..." if (place, state) == (Place::Captures, State::Start) => {
                self.take_plain(state)
            }
            "..." if in_declarator => self.take(Terminal::Pack, state),
            "..." if self.frame.progress.is_label => self.take_plain(State::Operand),
            "..." => self.take_plain(State::Operator),
            "<" if (place, state) == (Place::Lambda, State::Declared) => {
                let header =
                    self.context.scopes.open(ScopeKind::TemplateHeader, self.frame.scope, "");
                let (parameters, end) = self.context.template_parameters(index + 1, header)?;
                self.frame.scope = header;
                self.emit(Terminal::TemplateHeader(parameters), end);
            }
            "->" if state == State::Declared => {
                self.take(Terminal::TrailingReturn, State::Specifiers)
            }
            "." | "->" => self.take_plain(State::Member),
            "?" => {
                self.frame.progress.open_conditionals += 1;
                self.take_plain(State::Operand);
            }
            ":" if in_declarator && place == Place::Member => {
                self.take(Terminal::Width, State::Operand)
            }
            ":" => self.colon(),
            "::" if place == Place::Asm => {
                self.ready.push_back((index, Terminal::Plain(":"), index + 1));
                self.take(Terminal::Plain(":"), State::Operand);
            }
            "::" if matches!(self.peek(1), "new" | "delete") => self.cursor.index += 1,
            "::" => return self.name(false),
            "~" if state == State::Member
                || (place == Place::Member
                    && matches!(state, State::Start | State::Specifiers)) =>
            {
                return self.name(false);
            }
            "++" | "--" if state == State::Operator => self.take(Terminal::Step, state),
            _ => match self.context.outline.after_configuration(index as usize) {
                Some(arguments) => self.operand(Terminal::Launch, arguments as u32),
                None => self.take(Terminal::operator(text), State::Operand),
            },
        }
        Ok(())
    }

    fn open(&mut self, terminal: Terminal<'a>, afterwards: State, place: Place, state: State) {
        self.take(terminal, afterwards);
        self.push(place, state);
    }

    fn parenthesis(&mut self) {
        let plain = Terminal::Plain("(");
        let state = self.frame.state;
        let in_declarator = matches!(state, State::Typed | State::Declared);
        if self.frame.progress.is_allocating {
            self.frame.progress.is_allocating = !in_declarator;
            self.open(
                plain,
                if in_declarator { State::Operator } else { state },
                Place::List,
                State::Operand,
            );
        } else if state == State::Typed && self.opens_group() {
            self.open(Terminal::OpenGroup, State::Declared, Place::Group, State::Typed);
        } else if state == State::Typed || (state == State::Declared && self.opens_parameters()) {
            self.open(Terminal::OpenParameters, State::Declared, Place::Parameters, State::Start);
        } else if matches!(state, State::Start | State::Operand) {
            self.open(plain, State::Operator, Place::Parentheses, State::Start);
        } else {
            self.open(plain, State::Operator, Place::List, State::Operand);
        }
    }

    fn bracket(&mut self) -> ParseResult<()> {
        let may_bind = self.frame.place.is_local() || self.frame.place == Place::Namespace;
        match self.frame.state {
            State::Typed if may_bind && self.frame.progress.is_auto => return self.bindings(),
            State::Typed | State::Declared => {
                self.open(Terminal::OpenBound, State::Declared, Place::List, State::Operand);
            }
            State::Operand if self.context.text(self.context.after(self.cursor.index)) == "=" => {
                let inside = self.context.inside(self.cursor.index);
                let index = self.context.expression(inside, self.frame.scope)?;
                self.operand(Terminal::Designator(index), inside.end + 1);
            }
            State::Start | State::Operand => {
                self.open(Terminal::OpenCaptures, State::Operator, Place::Lambda, State::Declared);
                self.frame.progress.has_declarator = true;
                self.push(Place::Captures, State::Start);
            }
            _ => self.open(Terminal::Plain("["), State::Operator, Place::List, State::Operand),
        }
        Ok(())
    }

    fn brace(&mut self) {
        let (place, state) = (self.frame.place, self.frame.state);
        let is_block = match place {
            Place::Lambda => true,
            Place::Body => {
                state == State::Start
                    || matches!(self.context.text_before(self.cursor.index), ")" | "}" | "...")
            }
            _ => state == State::Start && (place.holds_statements() || place == Place::Parentheses),
        };
        self.frame.progress.is_allocating = false;
        if is_block {
            self.open(Terminal::OpenBlock, State::Operator, Place::Block, State::Start);
        } else {
            self.open(Terminal::Plain("{"), State::Operator, Place::List, State::Operand);
        }
    }

    fn close(&mut self) {
        self.take_plain(self.frame.state);
        let Some(closed) = self.pop() else { return };
        match closed.place {
            Place::Block if self.frame.place == Place::Lambda => drop(self.pop()),
            Place::Block if self.frame.place.holds_statements() => self.end_statement(),
            Place::Head | Place::Captures => self.frame.scope = closed.scope,
            Place::Parameters => self.close_parameters(&closed),
            Place::Group => self.close_group(&closed),
            Place::Parentheses => {
                let is_cast = matches!(closed.state, State::Typed | State::Declared)
                    && !closed.progress.is_allocating;
                if is_cast {
                    self.frame.state = State::Operand;
                }
            }
            _ => {}
        }
    }

    fn semicolon(&mut self) {
        if let Some(position) = self.frame.progress.alias {
            self.declare(self.context.text(position), Kind::Type, position);
        }
        self.take_plain(State::Start);
        if self.outer.is_empty() && matches!(self.until, Until::Complete(_)) {
            self.stop = Some(self.cursor.index);
        }
        self.end_statement();
    }

    fn comma(&mut self) {
        let progress = &mut self.frame.progress;
        progress.is_allocating = false;
        if progress.is_declaration && progress.open_conditionals == 0 {
            (progress.shape, progress.has_declarator, progress.variable) =
                (Shape::Unknown, false, None);
            self.frame.scope = self.frame.home.unwrap_or(self.frame.scope);
            return self.take_plain(State::Typed);
        }
        self.take_plain(State::Operand);
        match self.frame.place {
            Place::Parameters
            | Place::TemplateParameters
            | Place::TemplateArguments
            | Place::Enumerators
            | Place::Captures => self.restart(),
            Place::OffsetOf => self.frame.state = State::Member,
            _ => {}
        }
    }

    fn colon(&mut self) {
        self.take_plain(State::Operand);
        let progress = &mut self.frame.progress;
        if progress.open_conditionals > 0 {
            progress.open_conditionals -= 1;
        } else if progress.is_label {
            self.restart();
            // nvcc lets a block end in a label.
            if self.peek(0) == "}" {
                let index = self.cursor.index;
                self.ready.push_back((index, Terminal::Plain(";"), index));
            }
        } else {
            progress.is_declaration = false;
        }
    }

    /// Joins an operator with the `...` beside it, and says whether there was one.
    fn fold(&mut self, text: &'a str) -> bool {
        let (operator, length) = if text == "..." && self.frame.state == State::Start {
            (self.peek(1), 2)
        } else if self.peek(1) == "..." && self.frame.state == State::Operator {
            (text, if self.peek(2) == text { 3 } else { 2 })
        } else {
            return false;
        };
        if matches!(operator, "(" | ")" | "[" | "{" | "") {
            return false;
        }
        self.emit(Terminal::Fold(operator), Cursor::at(self.cursor.index + length));
        self.frame.state = State::Operand;
        true
    }
}
