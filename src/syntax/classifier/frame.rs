//! What the classifier remembers of each construct that it is inside.

use crate::syntax::ast::Keywords;
use crate::syntax::scopes::{Kind, ScopeId, Scopes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// One declaration at namespace scope.
    Namespace,
    /// One declaration in a class.
    Member,
    /// A constructor's initializers, up to the function's block.
    Body,
    Block,
    /// An `if`, up to its `else`.
    Then,
    /// A loop, a `switch` or an `else`.
    Controlled,
    Do,
    /// The parentheses after `if`, `for`, `while` or `switch`.
    Head,
    Parameters,
    TemplateParameters,
    TemplateArguments,
    Enumerators,
    Type,
    /// The parentheses in `int (*p)[3]`.
    Group,
    /// Parentheses around an expression or a type.
    Parentheses,
    /// Brackets that hold only expressions.
    List,
    Lambda,
    Captures,
    Asm,
    OffsetOf,
}

impl Place {
    pub fn holds_statements(self) -> bool {
        matches!(self, Self::Block | Self::Then | Self::Controlled | Self::Do)
    }

    /// Whether a declaration or an expression may start here.
    pub fn is_local(self) -> bool {
        self.holds_statements() || self == Self::Head
    }

    pub fn is_outer(self) -> bool {
        matches!(self, Self::Namespace | Self::Member)
    }

    pub fn holds_parameters(self) -> bool {
        matches!(self, Self::Parameters | Self::TemplateParameters)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Start,
    /// A type must come.
    Specifiers,
    /// After the type, and before the declarator's name.
    Typed,
    /// After the declarator's name, or the place where it would stand.
    Declared,
    /// An operand must come.
    Operand,
    /// After an operand.
    Operator,
    /// After `.` or `->`.
    Member,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Unknown,
    Function,
    /// In parentheses with a `*` or `&`, so that parameters after it make no function.
    Pointer,
}

/// What is known of the current declaration or statement.
#[derive(Default)]
pub struct Progress<'a> {
    pub keywords: Keywords,
    /// A comma starts another declarator.
    pub is_declaration: bool,
    pub is_auto: bool,
    /// The scope of the specifiers' type, which a typedef inherits.
    pub members: Option<ScopeId>,
    /// The kind of a template parameter that is not a value.
    pub parameter: Option<Kind>,
    /// The position of the name after `using`, which is not yet declared.
    pub alias: Option<u32>,
    /// The current declarator's name and position, if it was declared as a variable.
    pub variable: Option<(&'a str, u32)>,
    pub shape: Shape,
    /// A declarator has begun, so what follows are only parts of it.
    pub has_declarator: bool,
    /// Between `new` and its initializer.
    pub is_allocating: bool,
    /// Between `case`, `default` or a label and its colon.
    pub is_label: bool,
    pub open_conditionals: u32,
}

pub struct Frame<'a> {
    pub place: Place,
    pub state: State,
    /// Where names are looked up.
    pub scope: ScopeId,
    /// Where names are declared. It is made on first use, which keeps chains of scopes short.
    pub home: Option<ScopeId>,
    pub progress: Progress<'a>,
}

impl Frame<'_> {
    pub fn new(place: Place, state: State, scope: ScopeId) -> Self {
        Self { place, state, scope, home: None, progress: Progress::default() }
    }

    pub fn home(&mut self, scopes: &mut Scopes) -> ScopeId {
        *self.home.get_or_insert_with(|| {
            self.scope = scopes.block(self.scope);
            self.scope
        })
    }
}
