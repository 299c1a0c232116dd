//! Follows declarators, and declares their names.

use super::Classifier;
use super::frame::{Frame, Place, Shape, State};
use crate::syntax::actions::range;
use crate::syntax::ast::{BodyId, Derivation, Initializer, Keywords};
use crate::syntax::context::{Body, Cursor, ParseResult};
use crate::syntax::names::NameLookup;
use crate::syntax::scopes::{Entity, Kind};
use crate::syntax::terminal::Terminal;

impl<'a> Classifier<'_, 'a> {
    /// The frame whose declaration the current declarator belongs to.
    pub(super) fn owner(&mut self) -> &mut Frame<'a> {
        owner(&mut self.frame, &mut self.outer)
    }

    pub(super) fn begin_declaration(&mut self) {
        let frame = &mut self.frame;
        if frame.state == State::Start {
            frame.state = State::Specifiers;
            frame.progress.is_declaration = frame.place.is_outer() || frame.place.is_local();
        }
    }

    pub(super) fn declare(&mut self, name: &'a str, kind: Kind, position: u32) {
        let scopes = &mut self.context.scopes;
        let owner = owner(&mut self.frame, &mut self.outer);
        let home = owner.home(scopes);
        let members = owner.progress.members.filter(|_| kind.is_type());
        match owner.place {
            Place::TemplateParameters => {
                scopes.insert(name, Entity { kind, members, position, home })
            }
            _ => scopes.declare(home, name, kind, members, position),
        }
    }

    pub(super) fn declarator_name(&mut self, reading: NameLookup<'a>) {
        let name = reading.name;
        let has_type = self.frame.state == State::Typed;
        self.begin_declaration();
        let owner = self.owner();
        let (keywords, scope, parameter) =
            (owner.progress.keywords, owner.scope, owner.progress.parameter);
        owner.progress.has_declarator = true;
        // A deduction guide has its class's name too.
        let is_constructor = !has_type && (owner.place == Place::Member || reading.is_type());
        let is_new = name.qualifiers.is_empty() && name.last.arguments.is_none() && !is_constructor;
        if let Some(class) = reading.owner {
            let entered = self.context.scopes.enter(scope, class);
            self.owner().scope = entered;
            self.frame.scope = entered;
        } else if is_new && !keywords.has(Keywords::FRIEND) {
            let kind = match parameter {
                Some(kind) => kind,
                None if keywords.has(Keywords::TYPEDEF) => Kind::Type,
                None if keywords.has(Keywords::CONCEPT) => Kind::Concept,
                None => Kind::Variable,
            };
            self.declare(name.last.text, kind, name.at.start);
            if kind == Kind::Variable {
                self.owner().progress.variable = Some((name.last.text, name.at.start));
            }
        }
        self.emit(Terminal::Declared(name), reading.end);
        self.frame.state = State::Declared;
    }

    pub(super) fn pointer(&mut self, derivation: Derivation<'a>, end: u32) {
        if self.frame.place == Place::Group {
            self.frame.progress.shape = Shape::Pointer;
        }
        self.emit(Terminal::Pointer(derivation), Cursor::at(end));
    }

    pub(super) fn bindings(&mut self) -> ParseResult<()> {
        let list = self.context.inside(self.cursor.index);
        let mut names = Vec::new();
        for index in (list.start..list.end.max(list.start + 1)).step_by(2) {
            names.push(self.context.identifier(index)?.last.text);
            self.context.expect(index + 1, if index + 1 < list.end { "," } else { "]" })?;
            self.declare(self.context.text(index), Kind::Variable, index);
        }
        self.operand(Terminal::Bindings(self.context.builder.slice(names)), list.end + 1);
        Ok(())
    }

    /// The first parameter list after a name makes a function, whose body sees those parameters.
    pub(super) fn close_parameters(&mut self, parameters: &Frame<'a>) {
        let owner = self.owner();
        if owner.progress.shape != Shape::Unknown || !owner.progress.has_declarator {
            return;
        }
        owner.progress.shape = Shape::Function;
        if owner.place.is_outer() || owner.place == Place::Lambda {
            owner.scope = parameters.scope;
        }
        if let Some((name, position)) = owner.progress.variable.take() {
            self.declare(name, Kind::Function, position);
        }
    }

    pub(super) fn close_group(&mut self, group: &Frame<'a>) {
        let owner = self.owner();
        if owner.progress.shape == Shape::Unknown {
            owner.progress.shape = group.progress.shape;
        }
    }

    /// Sets the body that starts here aside, to be parsed when it is needed.
    pub(super) fn body(&mut self) -> ParseResult<()> {
        let at = range(self.cursor.index, self.context.after_body(self.cursor.index)?);
        let id = BodyId(self.context.bodies.len() as u32);
        self.context.bodies.push(Body::new(at, self.frame.scope, self.frame.progress.keywords));
        self.definition(Initializer::Body(id), at.end);
        Ok(())
    }

    pub(super) fn definition(&mut self, definition: Initializer<'a>, end: u32) {
        self.emit(Terminal::Body(definition), Cursor::at(end));
        self.stop = Some(end);
    }
}

fn owner<'f, 'a>(frame: &'f mut Frame<'a>, outer: &'f mut [Frame<'a>]) -> &'f mut Frame<'a> {
    match outer.iter_mut().rfind(|outer| outer.place != Place::Group) {
        Some(owner) if frame.place == Place::Group => owner,
        _ => frame,
    }
}
