//! Pointers whose space is known only at run time.
//!
//! Such a pointer is a `ulong` with a tag in its top three bits. Null and global addresses have no
//! tag, so memory that the host shares means the same either way. Each use of one goes through a
//! generated function that tests the tag and does the work on a plain pointer.

use std::rc::Rc;

use super::integers;
use super::shape::{Facts, Shape};
use super::specialise::Specialiser;
use super::types::space_word;
use crate::ir::{
    Alias, AliasId, BinaryOp, Block, Comments, Constant, ConstantId, ConstantKind, Expr, ExprKind,
    Function, Notation, Origin, Pointer, Scalar, Space, Stmt, StmtKind, Type, UnaryOp, build,
};
use crate::source::Span;

/// Addresses begin with `0000`, or with `1111` on devices that extend their sign. Those of shared
/// memory are small.
const TAG_SHIFT: u32 = 61;

/// The names that tagged pointers have added to the module.
#[derive(Default)]
pub struct TagNames {
    alias: Option<AliasId>,
    /// By their bits.
    tags: [Option<ConstantId>; 8],
}

/// An argument of a dispatching function.
pub struct Argument {
    pub name: String,
    pub value: Expr,
    /// For a tagged pointer: its original type, its shape, and the spaces to provide for.
    pub tagged: Option<(Type, Shape, Vec<Space>)>,
}

/// What a dispatching function does with plain arguments. Each pointer comes with its shape.
pub type Operation<'o, 'p> =
    dyn FnMut(&mut Specialiser<'p>, Vec<(Expr, Option<Shape>)>) -> Expr + 'o;

impl<'p> Specialiser<'p> {
    pub(super) fn tagged_alias(&mut self) -> AliasId {
        *self.tag_names.alias.get_or_insert_with(|| {
            let comment = "// A pointer whose address space is known only at run time, by its tag.";
            let comments = Comments { before: vec![comment.into()], after: None };
            let origin = Origin { comments, ..Origin::default() };
            self.output.aliases.alloc(Alias {
                name: "any_pointer".into(),
                scalar: Scalar::ULong,
                origin,
            })
        })
    }

    /// A value of one shape, as the `ty` of a shape that covers it.
    pub(super) fn convert(&mut self, value: Expr, from: Shape, ty: &Type, to: Shape) -> Expr {
        if ty.as_pointer().is_none() {
            return value;
        }
        let (ty, facts) = (self.retype(ty, to), self.solver.shapes.facts(from));
        let Some(pointer) = ty.as_pointer() else { return self.tag(value, facts) };
        if facts.spaces().next().is_none()
            && (integers::is_null(&value) || pointer.space != Space::Global)
        {
            let null = Expr::new(ExprKind::Null, ty, value.span);
            return build::after(value, null);
        }
        value.cast(ty)
    }

    /// Any pointer as a tagged one.
    pub(super) fn tag(&mut self, pointer: Expr, facts: Facts) -> Expr {
        let space = match pointer.ty.as_pointer().map(|pointer| pointer.space) {
            None => return pointer,
            _ if integers::is_null(&pointer) => return Expr::integer(0, Type::ULONG),
            Some(Space::Global) => return build::explicit_cast(pointer, Type::ULONG),
            Some(space) => space,
        };
        let is_volatile = pointer.ty.as_pointer().is_some_and(|pointer| pointer.is_volatile);
        let is_const = space != Space::Constant;
        let ty =
            Type::Pointer(Rc::new(Pointer { space, is_const, is_volatile, ..Pointer::default() }));
        let mut function = self.new_helper(format!("tag_{}", space_word(space)), Type::ULONG);
        function.result_alias = Some(self.tagged_alias());
        // Where this is inlined, Intel's CPU runtime 2026.2 loses the stores to the variable.
        function.is_no_inline = space == Space::Private;
        let parameter = function.locals.alloc(build::variable("pointer", ty.clone()));
        function.parameters.push(parameter);
        let mut address = build::explicit_cast(build::local(&function, parameter), Type::ULONG);
        if space != Space::Local {
            address = self.without_tag(address);
        }
        let mut value = address.binary(BinaryOp::BitOr, self.tag_of(space));
        // Shared memory may begin at address zero, so only a pointer that can be null is tested.
        if facts.intersects(Facts::NULL) {
            function.name += "_or_null";
            let is_set = build::local(&function, parameter).cast(Type::BOOL);
            let zero = Expr::integer(0, Type::ULONG);
            value.kind = ExprKind::Conditional(is_set.into(), value.clone().into(), zero.into());
        }
        function.body = returning(value).into();
        let span = pointer.span;
        Expr::new(ExprKind::Call(self.helper(function), vec![pointer.cast(ty)]), Type::ULONG, span)
    }

    /// A tagged pointer as one of this type, whose space it is in.
    pub(super) fn untag(&mut self, mut address: Expr, ty: Type) -> Expr {
        address = match ty.as_pointer().map(|pointer| pointer.space) {
            None | Some(Space::Global) => address,
            Some(Space::Local) => self.without_tag(address),
            Some(Space::Private | Space::Constant) => {
                let tag_bits = || Expr::integer((64 - TAG_SHIFT).into(), Type::INT);
                let raised = address.binary(BinaryOp::ShiftLeft, tag_bits());
                let signed = build::explicit_cast(raised, Type::LONG);
                signed.binary(BinaryOp::ShiftRight, tag_bits()).cast(Type::ULONG)
            }
        };
        if address.ty == ty { address } else { build::explicit_cast(address, ty) }
    }

    fn without_tag(&mut self, address: Expr) -> Expr {
        let mask = ExprKind::Unary(UnaryOp::Complement, self.tag_mask().into());
        address.binary(BinaryOp::BitAnd, Expr::new(mask, Type::ULONG, Span::default()))
    }

    /// Whether a tagged pointer is in this space.
    pub(super) fn is_in(&mut self, address: Expr, space: Space) -> Expr {
        if space == Space::Global {
            // The three tags are consecutive, and the first is 1.
            let past_first = address.binary(BinaryOp::Subtract, self.tag_of(Space::Local));
            return past_first.binary(BinaryOp::GreaterEqual, self.tag_of(Space::Constant));
        }
        address
            .binary(BinaryOp::BitAnd, self.tag_mask())
            .binary(BinaryOp::Equal, self.tag_of(space))
    }

    /// Calls a function that does `operation` in whichever spaces its arguments turn out to be.
    pub(super) fn dispatch(
        &mut self,
        name: String,
        arguments: Vec<Argument>,
        result: Type,
        operation: &mut Operation<'_, 'p>,
    ) -> Expr {
        let mut function = self.new_helper(name, result.clone());
        let (mut passed, mut inner) = (Vec::new(), Vec::new());
        for mut argument in arguments {
            // `printf` needs to see its format.
            if !is_string(&argument.value) {
                let mut variable = build::variable(&argument.name, argument.value.ty.clone());
                variable.alias = argument.tagged.is_some().then(|| self.tagged_alias());
                let parameter = function.locals.alloc(variable);
                function.parameters.push(parameter);
                let value = build::local(&function, parameter);
                passed.push(std::mem::replace(&mut argument.value, value));
            }
            inner.push(argument);
        }
        function.body = self.branches(&inner, Vec::new(), operation).into();
        let span = passed.first().map(|value| value.span).unwrap_or_default();
        Expr::new(ExprKind::Call(self.helper(function), passed), result, span)
    }

    fn branches(
        &mut self,
        arguments: &[Argument],
        mut plain: Vec<(Expr, Option<Shape>)>,
        operation: &mut Operation<'_, 'p>,
    ) -> Vec<Stmt> {
        let Some((argument, rest)) = arguments.split_first() else {
            return returning(operation(self, plain));
        };
        let Some((ty, shape, spaces)) = &argument.tagged else {
            plain.push((argument.value.clone(), None));
            return self.branches(rest, plain, operation);
        };
        let mut chain = Vec::new();
        for &space in spaces.iter().rev() {
            let shape = self.solver.narrow(*shape, space);
            let ty = self.retype(ty, shape);
            let pointer = (self.untag(argument.value.clone(), ty), Some(shape));
            let then = self.branches(rest, [plain.clone(), vec![pointer]].concat(), operation);
            if chain.is_empty() {
                chain = then;
                continue;
            }
            let bare = |statements| Block { statements, is_bare: true };
            let condition = self.is_in(argument.value.clone(), space);
            let test = StmtKind::If { condition, then: bare(then), otherwise: Some(bare(chain)) };
            chain = vec![build::statement(test)];
        }
        chain
    }

    fn new_helper(&self, name: String, result: Type) -> Function {
        Function { name, result, origin: generated(), ..Function::default() }
    }

    fn tag_of(&mut self, space: Space) -> Expr {
        match space {
            Space::Local => self.tag_constant("LOCAL_TAG", 1),
            Space::Private => self.tag_constant("PRIVATE_TAG", 2),
            Space::Constant => self.tag_constant("CONSTANT_TAG", 3),
            Space::Global => Expr::integer(0, Type::ULONG),
        }
    }

    fn tag_mask(&mut self) -> Expr {
        self.tag_constant("TAG_MASK", 7)
    }

    fn tag_constant(&mut self, name: &str, bits: usize) -> Expr {
        let id = *self.tag_names.tags[bits].get_or_insert_with(|| {
            let notation = Notation::Hexadecimal { digits: 16, is_upper: true };
            let value = ExprKind::Integer((bits as i128) << TAG_SHIFT, notation);
            self.output.constants.alloc(Constant {
                name: name.into(),
                kind: ConstantKind::Macro { pinned: None },
                value: Expr::new(value, Type::ULONG, Span::default()),
                origin: generated(),
            })
        });
        Expr::new(ExprKind::Constant(id), Type::ULONG, Span::default())
    }
}

/// The bytes that `count` objects of this size take.
pub fn scaled(count: Expr, size: u64) -> Expr {
    match count.kind {
        ExprKind::Integer(count @ 0..=0xFFFF_FFFF, _) if size <= u64::from(u32::MAX) => {
            Expr::integer(count * i128::from(size), Type::ULONG)
        }
        _ if size == 1 => count.cast(Type::ULONG),
        _ => {
            let size = Expr::integer(size.into(), Type::ULONG);
            count.cast(Type::ULONG).binary(BinaryOp::Multiply, size)
        }
    }
}

/// A tagged pointer, so many bytes further on.
pub fn advanced(address: Expr, bytes: Expr) -> Expr {
    if integers::is_null(&bytes) { address } else { address.binary(BinaryOp::Add, bytes) }
}

fn is_string(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Decay(inner) => matches!(inner.kind, ExprKind::String(_)),
        ExprKind::Cast { operand, .. } => expr.ty.as_pointer().is_some() && is_string(operand),
        _ => false,
    }
}

fn returning(value: Expr) -> Vec<Stmt> {
    let kind =
        if value.ty == Type::Void { StmtKind::Expr(value) } else { StmtKind::Return(Some(value)) };
    vec![build::statement(kind)]
}

fn generated() -> Origin {
    Origin { is_library: true, ..Origin::default() }
}
