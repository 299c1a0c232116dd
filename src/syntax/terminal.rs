//! What the classifier hands to the grammar.

use super::ast::{
    Attribute, Derivation, Expr, ExprKind, Initializer, Keywords, Name, Stmt, TemplateParameter,
    TypeName, TypeSpecifier,
};

/// The phrase to parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Declaration,
    Body,
    Statement,
    Expression,
    Type,
    TemplateArguments,
    TemplateParameters,
    Enumerators,
}

#[derive(Clone, Copy, Debug)]
pub enum Terminal<'a> {
    Entry(Entry),
    /// A keyword or punctuator that has only one reading left.
    Plain(&'a str),

    Value(&'a Name<'a>),
    /// The name in a declarator.
    Declared(&'a Name<'a>),
    Type(TypeSpecifier<'a>),
    Keyword(Keywords),
    Attributes(&'a [Attribute<'a>]),
    /// An operand with no parts that matter.
    Literal(ExprKind<'a>),
    String(&'a [&'a str]),
    Label(&'a str),
    /// The `[a, b]` of a structured binding.
    Bindings(&'a [&'a str]),
    /// A function's body, `= default;` or `= delete;`.
    Body(Initializer<'a>),
    /// The `class`, `template<…> class` or concept that starts a template parameter.
    ParameterKind(TemplateParameter<'a>),
    /// A lambda's `<…>`.
    TemplateHeader(&'a [TemplateParameter<'a>]),
    /// The `requires …` after a declarator.
    Constraint(&'a Expr<'a>),
    /// The `[2]` of `{[2] = x}`.
    Designator(&'a Expr<'a>),
    /// `static_cast<T>` and its like.
    Cast(&'a TypeName<'a>),
    /// `op ...`, `... op` or `op ... op`.
    Fold(&'a str),
    Unroll(Option<&'a Expr<'a>>),
    /// Whether `volatile` follows.
    Asm(bool),
    /// Whether `constexpr` follows.
    If(bool),
    /// `<<<…>>>`
    Launch,
    /// A whole statement in a block of host code.
    Statement(&'a Stmt<'a>),

    /// A declarator's `*`, `&`, `&&` or `C::*`.
    Pointer(Derivation<'a>),
    /// `&` or `&&` after a parameter list, and whether it is the latter.
    ReferenceQualifier(bool),
    /// The condition of an exception specification.
    NoExcept(&'a Expr<'a>),
    Pack,
    OpenGroup,
    OpenParameters,
    OpenBound,
    OpenCaptures,
    OpenBlock,
    TrailingReturn,
    /// The colon of a bit-field.
    Width,

    CompoundAssignment,
    Equality,
    Relational,
    Shift,
    Additive,
    Division,
    MemberPointerAccess,
    Negation,
    Step,
}

impl<'a> Terminal<'a> {
    /// Operators that the grammar treats alike share a terminal.
    pub fn operator(text: &'a str) -> Self {
        match text {
            "+" | "-" => Self::Additive,
            "<" | ">" | "<=" | ">=" => Self::Relational,
            "/" | "%" => Self::Division,
            "++" | "--" => Self::Step,
            "==" | "!=" => Self::Equality,
            "<<" | ">>" | "<=>" => Self::Shift,
            "!" | "~" => Self::Negation,
            "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" => {
                Self::CompoundAssignment
            }
            ".*" | "->*" => Self::MemberPointerAccess,
            _ => Self::Plain(text),
        }
    }
}
