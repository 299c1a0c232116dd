//! Statements and expressions.

use std::rc::Rc;

use super::handles::Identity;
use super::{
    BinaryOp, BuiltinId, Comments, ConstantId, FunctionId, GlobalId, LocalId, LoopForm, NodeId,
    Type, UnaryOp, WorkItem,
};
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub statements: Vec<Stmt>,
    /// The author wrote no braces; the printer leaves them out too, where it can.
    pub is_bare: bool,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
    pub comments: Comments,
    pub identity: Identity,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Prints only its comments.
    Empty,
    Expr(Expr),
    /// Variables declared together, each with its initialiser, if it has any. The printer splits
    /// them where their types need it.
    Declare(Vec<(LocalId, Option<Expr>)>),
    /// Where the author declared `__shared__` or static variables. Gone before printing.
    DeclareGlobal(Vec<GlobalId>),
    Block(Block),
    If {
        condition: Expr,
        then: Block,
        otherwise: Option<Block>,
    },
    /// Cases are the body's own statements, never nested deeper.
    Switch {
        value: Expr,
        body: Block,
    },
    /// A constant expression of C and its value, or `default`.
    Case(Option<(Expr, i128)>),
    Loop(Box<Loop>),
    Label(String),
    Goto(String),
    Break,
    Continue,
    Return(Option<Expr>),
    Asm(Box<Asm>),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub form: LoopForm,
    /// A `Declare` or an `Expr`. Only a `for` loop has this or a step, or lacks a condition.
    pub init: Option<Stmt>,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Block,
    pub unroll: Option<Unroll>,
    /// It may go on until another thread does something.
    pub may_wait: bool,
}

/// `#pragma unroll`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unroll {
    pub count: Option<u32>,
    /// It would make more barriers, on a device without warps.
    pub repeats_barriers: bool,
}

/// Inline PTX. Each operand has its constraint.
#[derive(Clone, Debug)]
pub struct Asm {
    pub is_volatile: bool,
    pub text: String,
    pub outputs: Vec<(String, Expr)>,
    pub inputs: Vec<(String, Expr)>,
    pub clobbers: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    pub identity: Identity,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Of any integer type or `bool`, and within its range.
    Integer(i128, Notation),
    /// With the author's digits, less any suffix, where OpenCL C reads them the same.
    Float(f64, Option<Rc<str>>),
    /// An array of `char` in constant memory; the bytes include the final zero.
    String(Rc<[u8]>),
    Null,
    Constant(ConstantId),
    /// A `ulong`: the size that the type has in CUDA.
    SizeOf(Type),
    Local(LocalId),
    Global(GlobalId),
    /// A component (0 to 2) of a built-in index, as a `uint`.
    WorkItem(WorkItem, u8),
    /// A field of a struct, which need not be an lvalue. `p->m` is a member of a dereference.
    Member(Box<Expr>, usize),
    /// A pointer (an array's `Decay`, often) and an integer.
    Index(Box<Expr>, Box<Expr>),
    Dereference(Box<Expr>),
    AddressOf(Box<Expr>),
    /// An array lvalue as a pointer to its first element.
    Decay(Box<Expr>),
    /// Between scalars and pointers, or to `void`.
    Cast {
        operand: Box<Expr>,
        is_explicit: bool,
    },
    Unary(UnaryOp, Box<Expr>),
    /// Also pointer arithmetic, with the pointer on the left, and the difference of pointers.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Comma(Box<Expr>, Box<Expr>),
    /// With an operator, the value has the type in which the operation is done (or is a shift's
    /// count or a pointer's step). Never of an array. In a shift, in a floating-point division,
    /// where the result becomes an integer again, and in all floating-point arithmetic under
    /// `-ftz`, the target can be evaluated twice and the value does not change it.
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    /// `++` or `--`.
    Step {
        target: Box<Expr>,
        is_increment: bool,
        is_prefix: bool,
    },
    Call(FunctionId, Vec<Expr>),
    Builtin(BuiltinId, Vec<Expr>),
    /// The first fields of a struct or elements of an array; the rest are zero, as is all of a
    /// union, which has none. An array occurs only in an initialiser or another composite.
    Composite(Vec<Expr>),
    /// A union with this field set.
    Union(usize, Box<Expr>),
}

/// How the author wrote an integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Decimal,
    Hexadecimal {
        digits: u8,
        is_upper: bool,
    },
    Character,
    /// As the name of a template's parameter, which the `tidy` pass restores.
    Argument(ConstantId),
    /// In an array's bound: likewise, as the name of the constant variable that is declared here.
    Variable(Span),
}

impl Stmt {
    pub fn new(kind: StmtKind, span: Span) -> Self {
        Self { kind, span, comments: Comments::default(), identity: Identity::new() }
    }

    pub fn id(&self) -> NodeId {
        self.identity.0
    }
}

impl From<Vec<Stmt>> for Block {
    fn from(statements: Vec<Stmt>) -> Self {
        Self { statements, is_bare: false }
    }
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { kind, ty, span, identity: Identity::new() }
    }

    pub fn id(&self) -> NodeId {
        self.identity.0
    }

    pub fn integer(value: i128, ty: Type) -> Self {
        Self::new(ExprKind::Integer(value, Notation::Decimal), ty, Span::default())
    }

    pub fn local(id: LocalId, ty: Type) -> Self {
        Self::new(ExprKind::Local(id), ty, Span::default())
    }

    /// This value as a `ty`, by an implicit cast if it needs one.
    pub fn cast(self, ty: Type) -> Self {
        let span = self.span;
        if self.ty == ty {
            self
        } else {
            Self::new(ExprKind::Cast { operand: Box::new(self), is_explicit: false }, ty, span)
        }
    }

    /// `self op right`: a `bool` for a comparison, and otherwise of this operand's type.
    pub fn binary(self, op: BinaryOp, right: Self) -> Self {
        use BinaryOp::*;
        let is_test = matches!(op, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual);
        let (ty, span) = (if is_test { Type::BOOL } else { self.ty.clone() }, self.span);
        Self::new(ExprKind::Binary(op, Box::new(self), Box::new(right)), ty, span)
    }

    pub fn assign(self, value: Self) -> Self {
        let (ty, span) = (self.ty.clone(), self.span);
        Self::new(ExprKind::Assign(None, Box::new(self), Box::new(value)), ty, span)
    }

    pub fn into_statement(self) -> Stmt {
        let span = self.span;
        Stmt::new(StmtKind::Expr(self), span)
    }

    pub fn is_lvalue(&self) -> bool {
        use ExprKind::{Dereference, Global, Index, Local, Member, String};
        match &self.kind {
            Member(object, _) => object.is_lvalue(),
            kind => matches!(kind, Local(_) | Global(_) | String(_) | Dereference(_) | Index(..)),
        }
    }

    /// Moves the expression out, so that something built from it can take its place.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(ExprKind::Null, Type::Void, Span::default()))
    }
}
