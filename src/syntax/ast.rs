//! The syntax tree: C++20 with CUDA's qualifiers, as written. Nodes live in an arena.
//!
//! The parser's idea of a name's kind is a guess that `sema` checks. Where both readings have the
//! same shape, `sema` takes either: a callee, a template argument or the operand of `sizeof` may be
//! an [`ExprKind::Name`] that names a type, or a [`TypeSpecifier::Named`] that names a value.

use crate::diagnostics::Problem;
pub use crate::outline::Keywords;
use crate::preprocess::TokenRange;

pub struct Unit<'a> {
    pub declarations: &'a [Declaration<'a>],
    /// Why each [`DeclarationKind::Broken`] outside function bodies did not parse.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    /// Starts with `::`.
    pub is_global: bool,
    pub qualifiers: &'a [NamePart<'a>],
    pub last: NamePart<'a>,
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub struct NamePart<'a> {
    /// An identifier; `operator+`, `operator()` or `operator new[]`, with no other spaces; `~` for
    /// any destructor; `operator` for a conversion; `decltype` for `decltype(e)::`.
    pub text: &'a str,
    /// The type of a conversion, or the `decltype(e)`.
    pub ty: Option<&'a TypeName<'a>>,
    pub arguments: Option<&'a [TemplateArgument<'a>]>,
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument<'a> {
    /// Also a template's bare name. In `T...`, the declarator's `is_pack` is set.
    Type(&'a TypeName<'a>),
    Value(&'a Expr<'a>),
}

impl<'a> TemplateArgument<'a> {
    /// The name that it consists of, whichever kind the parser took that for.
    pub fn bare_name(self) -> Option<&'a Name<'a>> {
        match self {
            Self::Value(&Expr { kind: ExprKind::Name(name), .. }) => Some(name),
            Self::Type(&TypeName {
                specifiers:
                    Specifiers { ty: TypeSpecifier::Named(name), keywords, attributes: [], .. },
                declarator: Declarator { derivations: [], .. },
                ..
            }) if keywords == Keywords::default() && name.last.ty.is_none() => Some(name),
            _ => None,
        }
    }
}

/// `[[scope::name(…)]]` and `__attribute__((name(…)))`, with no `__` around `name`; `alignas` and
/// `__align__` as `aligned` (`alignas(T*)` holds `alignof(T*)`); `__launch_bounds__` as
/// `launch_bounds`. Only `aligned`, `launch_bounds`, `vector_size` and `cu2cl::…` have arguments.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub scope: Option<&'a str>,
    pub name: &'a str,
    pub arguments: &'a [Expr<'a>],
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub struct Specifiers<'a> {
    /// With the CUDA qualifiers that stand inside the declarator, as in `int* __device__ f()`.
    pub keywords: Keywords,
    pub ty: TypeSpecifier<'a>,
    pub attributes: &'a [Attribute<'a>],
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeSpecifier<'a> {
    /// A constructor, destructor or conversion, or early CUDA's `__device__ a[100];`.
    Missing,
    /// The keywords in source order, such as `["unsigned", "long", "long"]`, unchecked.
    Fundamental(&'a [&'a str]),
    /// With the concept that stands before it.
    Auto(Option<&'a Name<'a>>),
    DecltypeAuto,
    Decltype(&'a Expr<'a>),
    /// GNU's, which never gives a reference.
    Typeof(TemplateArgument<'a>),
    /// With or without `typename`.
    Named(&'a Name<'a>),
    Class(&'a Class<'a>),
    Enum(&'a Enum<'a>),
}

/// A definition, or `struct S` alone.
#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    /// `struct`, `class` or `union`.
    pub key: &'a str,
    pub name: Option<&'a Name<'a>>,
    pub attributes: &'a [Attribute<'a>],
    pub bases: &'a [Base<'a>],
    pub members: Option<&'a [Declaration<'a>]>,
    /// The `#pragma pack` in force.
    pub pack: Option<u32>,
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub struct Base<'a> {
    /// In `Bases...`, the declarator's `is_pack` is set.
    pub ty: &'a TypeName<'a>,
    pub is_virtual: bool,
    pub access: Option<Access>,
}

/// From the most open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Public,
    Protected,
    Private,
}

impl Access {
    pub fn of(word: &str) -> Option<Self> {
        match word {
            "public" => Some(Self::Public),
            "protected" => Some(Self::Protected),
            "private" => Some(Self::Private),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub is_scoped: bool,
    pub name: Option<&'a Name<'a>>,
    pub underlying: Option<&'a TypeName<'a>>,
    pub attributes: &'a [Attribute<'a>],
    pub enumerators: Option<&'a [Enumerator<'a>]>,
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator<'a> {
    pub name: &'a str,
    pub value: Option<&'a Expr<'a>>,
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator<'a> {
    pub name: Option<&'a Name<'a>>,
    /// In the order in which they wrap the specifiers' type: `int* a[2][3]` has a pointer, an array
    /// of 3 and an array of 2.
    pub derivations: &'a [Derivation<'a>],
    /// Has `...` before its name, or after it where it is abstract.
    pub is_pack: bool,
    pub attributes: &'a [Attribute<'a>],
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub enum Derivation<'a> {
    Pointer(Keywords),
    MemberPointer(&'a Name<'a>, Keywords),
    Reference { is_rvalue: bool, is_restrict: bool },
    Array(Option<&'a Expr<'a>>),
    Function(&'a Signature<'a>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Signature<'a> {
    /// `(void)` is one parameter, as written.
    pub parameters: &'a [Parameter<'a>],
    /// Ends in C's `...`.
    pub is_variadic: bool,
    /// After the parameters: `const`, `volatile`; a lambda's `mutable`, `constexpr`, `__device__`.
    pub keywords: Keywords,
    /// `Some(false)` for a member's `&`, `Some(true)` for `&&`.
    pub rvalue_qualifier: Option<bool>,
    /// The condition of its `noexcept`, which is `true` where none is written, and for `throw()`.
    pub noexcept: Option<&'a Expr<'a>>,
    pub trailing_return: Option<&'a TypeName<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeName<'a> {
    pub specifiers: Specifiers<'a>,
    pub declarator: Declarator<'a>,
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub ty: TypeName<'a>,
    pub default: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter<'a> {
    pub name: Option<&'a str>,
    pub kind: TemplateParameterKind<'a>,
    pub is_pack: bool,
    pub default: Option<TemplateArgument<'a>>,
    /// The concept that stands in place of `class`.
    pub concept: Option<&'a Name<'a>>,
    /// The last parameter holds the `requires` clause of its list.
    pub clause: Option<&'a Expr<'a>>,
}

impl<'a> TemplateParameter<'a> {
    pub fn unnamed(kind: TemplateParameterKind<'a>) -> Self {
        Self { name: None, kind, is_pack: false, default: None, concept: None, clause: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParameterKind<'a> {
    Type,
    Value(&'a TypeName<'a>),
    Template,
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub kind: DeclarationKind<'a>,
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclarationKind<'a> {
    /// Variables, members, typedefs, classes, enums and functions, with or without a body. A
    /// deduction guide is a function with no type before it and one after it.
    Simple(&'a Simple<'a>),
    /// `template<…> declaration`; `template<>` has no parameters.
    Template(&'a [TemplateParameter<'a>], &'a Declaration<'a>),
    /// `template void f<int>(int*);`
    Instantiation {
        is_extern: bool,
        declaration: &'a Simple<'a>,
    },
    /// `namespace a::b { … }` is two of these. An unnamed one is `""`.
    Namespace {
        name: &'a str,
        is_inline: bool,
        declarations: &'a [Declaration<'a>],
    },
    NamespaceAlias(&'a str, &'a Name<'a>),
    UsingNamespace(&'a Name<'a>),
    UsingEnum(&'a Name<'a>),
    /// `using a::b, c::d;`
    Using(&'a [Name<'a>]),
    /// `using Bases::name...;`
    UsingPack(&'a Name<'a>),
    /// `using Name = type;`
    Alias(&'a str, &'a TypeName<'a>, &'a [Attribute<'a>]),
    /// `extern "C"`, with or without braces.
    Linkage {
        declarations: &'a [Declaration<'a>],
    },
    StaticAssert(&'a Expr<'a>, Option<&'a Expr<'a>>),
    /// `public:`, or one of the other two.
    Access(Access),
    /// `friend class X;`
    Friend(&'a Specifiers<'a>),
    /// A lone `;`.
    Empty,
    Broken(&'a Broken<'a>),
    /// A deduction guide for this class that does not parse, and its index in [`Unit::problems`].
    BrokenGuide(&'a str, usize),
}

/// A declaration that does not parse, which is an error only if device code needs it.
#[derive(Clone, Copy, Debug)]
pub struct Broken<'a> {
    /// The unqualified names that it seems to declare.
    pub names: &'a [&'a str],
    /// For each name, how many arguments it takes if it is a function's.
    pub arities: &'a [Option<Arity>],
    /// The template, or the member of one, that it seems to specialise.
    pub specialized: Option<&'a str>,
    /// The keywords outside its brackets.
    pub keywords: Keywords,
    /// It may be a non-static data member, or a macro for some, so its class has no known layout.
    pub may_hold_data: bool,
    /// It may be a special member that device code would run without naming it.
    pub may_be_special: bool,
    /// Its index in [`Unit::problems`]. A body with a broken declaration fails as a whole.
    pub problem: usize,
    /// If it is the user's host code: its function's body, or else all of it.
    pub host_body: Option<BodyId>,
}

/// Bounds on the number of a function's arguments.
#[derive(Clone, Copy, Debug)]
pub struct Arity {
    pub least: usize,
    pub most: usize,
}

impl Arity {
    pub const ANY: Self = Self { least: 0, most: usize::MAX };
}

#[derive(Clone, Copy, Debug)]
pub struct Simple<'a> {
    pub specifiers: Specifiers<'a>,
    pub declarators: &'a [InitDeclarator<'a>],
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub struct InitDeclarator<'a> {
    /// Has no name for an unnamed bit-field or a structured binding.
    pub declarator: Declarator<'a>,
    /// The names of a structured binding.
    pub bindings: &'a [&'a str],
    pub bit_width: Option<&'a Expr<'a>>,
    /// A function's trailing `requires` clause.
    pub clause: Option<&'a Expr<'a>>,
    pub initializer: Option<Initializer<'a>>,
    pub at: TokenRange,
}

impl<'a> InitDeclarator<'a> {
    /// The declarator with nothing after it.
    pub fn bare(declarator: Declarator<'a>) -> Self {
        let at = declarator.at;
        Self { declarator, bindings: &[], bit_width: None, clause: None, initializer: None, at }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Initializer<'a> {
    /// `= e`, `= {…}`, and a pure function's `= 0`.
    Copy(&'a Expr<'a>),
    /// `(a, b)`
    Parentheses(&'a [Expr<'a>]),
    /// `{…}`, always an [`ExprKind::List`].
    Braces(&'a Expr<'a>),
    Body(BodyId),
    Default,
    Delete,
}

/// A function body that has not been parsed yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct FunctionBody<'a> {
    pub initializers: &'a [MemberInitializer<'a>],
    /// A [`StmtKind::Block`].
    pub block: &'a Stmt<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct MemberInitializer<'a> {
    pub name: &'a Name<'a>,
    pub initializer: Initializer<'a>,
    pub is_pack: bool,
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Empty,
    Expr(&'a Expr<'a>),
    Declaration(&'a Declaration<'a>),
    Block(&'a [Stmt<'a>]),
    If {
        is_constexpr: bool,
        init: Option<&'a Stmt<'a>>,
        condition: Condition<'a>,
        then: &'a Stmt<'a>,
        otherwise: Option<&'a Stmt<'a>>,
    },
    Switch {
        init: Option<&'a Stmt<'a>>,
        condition: Condition<'a>,
        body: &'a Stmt<'a>,
    },
    While(Condition<'a>, &'a Stmt<'a>),
    DoWhile(&'a Stmt<'a>, &'a Expr<'a>),
    For {
        init: &'a Stmt<'a>,
        condition: Option<Condition<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
    },
    RangeFor {
        variable: &'a Simple<'a>,
        range: &'a Expr<'a>,
        body: &'a Stmt<'a>,
    },
    /// `#pragma unroll`, its count, and the statement after it.
    Unroll(Option<&'a Expr<'a>>, &'a Stmt<'a>),
    /// `case e:`, or `default:`, and the statement after it. A range is a binary `...`.
    Case(Option<&'a Expr<'a>>, &'a Stmt<'a>),
    Label(&'a str, &'a Stmt<'a>),
    Goto(&'a str),
    Break,
    Continue,
    Return(Option<&'a Expr<'a>>),
    Asm(&'a Asm<'a>),
    /// `try` with its handlers, which device code cannot have.
    Try,
    /// Only in host code.
    Unread(&'a Unread<'a>),
}

/// A statement of host code that does not parse.
#[derive(Clone, Copy, Debug)]
pub struct Unread<'a> {
    pub why: &'a str,
    /// What it seems to declare.
    pub names: &'a [&'a str],
    /// Its names, its blocks and the items in its parentheses, each read on its own.
    pub parts: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum Condition<'a> {
    Expr(&'a Expr<'a>),
    Declaration(&'a Simple<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Asm<'a> {
    pub is_volatile: bool,
    /// An [`ExprKind::String`], as are the constraints and clobbers.
    pub text: &'a Expr<'a>,
    /// Each is a constraint and an operand.
    pub outputs: &'a [(Expr<'a>, Expr<'a>)],
    pub inputs: &'a [(Expr<'a>, Expr<'a>)],
    pub clobbers: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub at: TokenRange,
}

/// Operators are their spelling: `"+"`, `"<<="`, `","`, `".*"`.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// Literals are their tokens' text.
    Number(&'a str),
    Character(&'a str),
    String(&'a [&'a str]),
    Bool(bool),
    NullPtr,
    This,
    Name(&'a Name<'a>),
    Parentheses(&'a Expr<'a>),
    Prefix(&'a str, &'a Expr<'a>),
    Postfix(&'a str, &'a Expr<'a>),
    /// Also assignments and the comma.
    Binary(&'a str, &'a Expr<'a>, &'a Expr<'a>),
    /// GNU's `a ?: b` has no second operand.
    Conditional(&'a Expr<'a>, Option<&'a Expr<'a>>, &'a Expr<'a>),
    Call(&'a Expr<'a>, &'a [Expr<'a>]),
    /// `kernel<<<…>>>(arguments)`, without its configuration.
    Launch(&'a Expr<'a>, &'a [Expr<'a>]),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    Member {
        object: &'a Expr<'a>,
        is_arrow: bool,
        name: &'a Name<'a>,
    },
    /// The keyword of a named cast, or `""` for `(T)e`. In `(T){…}` the operand is a list.
    Cast(&'a str, &'a TypeName<'a>, &'a Expr<'a>),
    /// `T(a, b)` or `T{a, b}`.
    Construct(&'a TypeName<'a>, Initializer<'a>),
    List(&'a [Expr<'a>]),
    /// `.member = e` in a list.
    Designated(&'a str, &'a Expr<'a>),
    /// `[index] = e` in a list.
    Indexed(&'a Expr<'a>, &'a Expr<'a>),
    SizeOf(TemplateArgument<'a>),
    AlignOf(TemplateArgument<'a>),
    SizeOfPack(&'a str),
    /// `__builtin_offsetof(T, a.b[1])`; the designator is a name under members and indices.
    OffsetOf(&'a TypeName<'a>, &'a Expr<'a>),

    NoExcept(&'a Expr<'a>),
    /// `e...` in a list of arguments.
    Expansion(&'a Expr<'a>),
    /// `(left op ... op right)`, where one side may be missing.
    Fold {
        op: &'a str,
        left: Option<&'a Expr<'a>>,
        right: Option<&'a Expr<'a>>,
    },
    Lambda(&'a Lambda<'a>),
    /// `requires (parameters) { requirements }`
    Requires(&'a [Parameter<'a>], &'a [Requirement<'a>]),
    /// GNU's `({ … })`.
    Statements(&'a Stmt<'a>),
    /// `new (place) T(…)`; `new T[n]` has an array type.
    New {
        placement: &'a [Expr<'a>],
        ty: &'a TypeName<'a>,
        initializer: Option<Initializer<'a>>,
    },
    /// What is only ever refused, by its spelling: `delete`, `throw` or `typeid`.
    Refused(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub enum Requirement<'a> {
    /// `e;` or `{ e } -> Concept;`
    Expr(&'a Expr<'a>, Option<&'a Name<'a>>),
    /// The `noexcept` of `{ e } noexcept;`, after the requirement for `e`.
    NoExcept(&'a Expr<'a>),
    /// `typename T::type;`
    Type(&'a TypeName<'a>),
    /// `requires e;`
    Nested(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Lambda<'a> {
    /// `Some(true)` for `[&]`, `Some(false)` for `[=]`.
    pub default_by_reference: Option<bool>,
    pub captures: &'a [Capture<'a>],
    pub header: &'a [TemplateParameter<'a>],
    pub clause: Option<&'a Expr<'a>>,
    /// Empty where none is written.
    pub signature: &'a Signature<'a>,
    /// A [`StmtKind::Block`].
    pub body: &'a Stmt<'a>,
}

/// `this` is captured by reference and `*this` is not; both have the name `this`.
#[derive(Clone, Copy, Debug)]
pub struct Capture<'a> {
    pub name: &'a str,
    pub by_reference: bool,
    /// `...name = pattern`
    pub is_pack: bool,
    pub initializer: Option<Initializer<'a>>,
    pub at: TokenRange,
}
