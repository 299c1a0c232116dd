//! Expressions. Each is printed for what its place wants of it, which decides the casts it needs.

use super::Printer;
use super::conversions::{self, Demand, common, holds, promoted, unconverted};
use super::layout::{self, BREAK, CLOSE, HANG};
use super::literals;
use super::operators::{self, Precedence, Text};
use crate::ir::{BinaryOp, Expr, ExprKind, Notation, Scalar, Space, Type, UnaryOp, WorkItem};

impl Printer<'_> {
    pub(super) fn expression(&self, expr: &Expr, demand: Demand) -> Text {
        let scalar = expr.ty.as_scalar().unwrap_or(Scalar::Int);
        match &expr.kind {
            ExprKind::Integer(value, notation) => integer(*value, *notation, scalar, demand),
            // Clang 14 to 19, and so PoCL 3.1 and 7.1, define a `NAN` that is no constant.
            ExprKind::Float(value, _) if value.is_nan() && self.function.is_none() => {
                let zero = || literals::float(0.0, None, scalar);
                zero().binary(BinaryOp::Divide, zero())
            }
            ExprKind::Float(value, digits) => literals::float(*value, digits.as_deref(), scalar),
            ExprKind::String(bytes) => {
                Text::primary(literals::string(bytes.strip_suffix(&[0]).unwrap_or(bytes)))
            }
            ExprKind::Null if demand == Demand::Type => self.cast(Text::primary("0"), &expr.ty),
            ExprKind::Null => Text::primary("0"),
            ExprKind::Constant(id) => {
                let name = Text::primary(&self.module.constants[*id].name);
                let is_right =
                    demand != Demand::Type || self.printed_type(expr) == promoted(scalar);
                if is_right { name } else { name.cast(scalar.name()) }
            }
            ExprKind::SizeOf(ty) => self.size_of(ty, demand),
            ExprKind::Local(id) => Text::primary(&self.local(*id).name),
            ExprKind::Global(id) => Text::primary(&self.module.globals[*id].variable.name),
            ExprKind::WorkItem(item, dimension) => work_item(*item, *dimension, demand),
            ExprKind::Member(object, index) => self.member(object, *index),
            ExprKind::Index(pointer, index) => {
                let index = self.expression(index, Demand::Value).item();
                let mut start = self.typed(pointer);
                // In `(&v.x)[i]` clang assumes that only `x` is accessed. A cast makes it forget.
                if conversions::is_from_member(pointer) {
                    start = self.cast(start, &pointer.ty);
                }
                start.suffixed(&format!("[{index}]"))
            }
            ExprKind::Dereference(pointer) => match &pointer.kind {
                ExprKind::AddressOf(object) if object.ty == expr.ty => self.typed(object),
                _ => self.typed(pointer).prefixed("*"),
            },
            ExprKind::AddressOf(object) => match &object.kind {
                ExprKind::Dereference(pointer) => self.typed(pointer),
                _ => self.typed(object).prefixed("&"),
            },
            ExprKind::Decay(array) => self.typed(array),
            ExprKind::Cast { operand, is_explicit } => {
                self.conversion(operand, &expr.ty, *is_explicit, demand)
            }
            ExprKind::Unary(UnaryOp::Not, operand) => self.truth(operand).prefixed("!"),
            ExprKind::Unary(UnaryOp::Negate, operand) => self.typed(operand).prefixed("-"),
            ExprKind::Unary(UnaryOp::Complement, operand) => self.typed(operand).prefixed("~"),
            ExprKind::Binary(op, left, right) => match conversions::global_index(expr) {
                Some(dimension) => {
                    let call = Text::primary(format!("get_global_id({dimension})"));
                    if demand == Demand::LowBits { call } else { call.cast("uint") }
                }
                None => self.binary(*op, left, right, demand),
            },
            ExprKind::Conditional(condition, then, otherwise) => {
                let (then, otherwise) = self.operands(then, otherwise);
                self.selector(condition).conditional(then, otherwise)
            }
            ExprKind::Comma(first, second) => {
                let (first, second) =
                    (self.effect(first).text, self.expression(second, demand).text);
                Text::new(format!("{first},{BREAK}{second}"), Precedence::Comma)
            }
            ExprKind::Assign(op, target, value) => self.assignment(*op, target, value),
            ExprKind::Step { target, is_increment, is_prefix } => {
                let (target, symbol) =
                    (self.typed(target), if *is_increment { "++" } else { "--" });
                if *is_prefix { target.prefixed(symbol) } else { target.suffixed(symbol) }
            }
            ExprKind::Call(id, arguments) => {
                let arguments = arguments.iter().map(|argument| self.converted(argument).item());
                Text::primary(&self.module.functions[*id].name)
                    .suffixed(&layout::list("(", arguments, ")"))
            }
            ExprKind::Builtin(id, arguments) => self.builtin(*id, arguments),
            ExprKind::Composite(_) | ExprKind::Union(..) => self.compound_literal(expr),
        }
    }

    pub(super) fn typed(&self, expr: &Expr) -> Text {
        self.expression(expr, Demand::Type)
    }

    /// For a place that converts it to its type anyway: an assignment, argument or `return`.
    pub(super) fn converted(&self, expr: &Expr) -> Text {
        let demand = Demand::for_conversion_to(&expr.ty);
        match (&expr.kind, &expr.ty) {
            (ExprKind::Null, _) => Text::primary("0"),
            (ExprKind::Cast { operand, is_explicit: false }, Type::Pointer(to)) => {
                match (&operand.kind, operand.ty.as_pointer()) {
                    (ExprKind::Null, _) => Text::primary("0"),
                    (_, Some(from)) if conversions::is_assignable(to, from) => self.typed(operand),
                    _ => self.typed(expr),
                }
            }
            // A `double` literal would make a device without doubles warn.
            (ExprKind::Cast { operand, .. }, &Type::FLOAT) if is_float_literal(operand) => {
                self.typed(expr)
            }
            _ => self.expression(unconverted(expr), demand),
        }
    }

    /// For a place that only asks whether it is zero.
    pub(super) fn truth(&self, expr: &Expr) -> Text {
        match &expr.kind {
            ExprKind::Cast { operand, is_explicit: false } if expr.ty == Type::BOOL => {
                self.expression(operand, Demand::Value)
            }
            _ => self.expression(expr, Demand::Value),
        }
    }

    /// For a place that ignores its value.
    pub(super) fn effect(&self, expr: &Expr) -> Text {
        match &expr.kind {
            ExprKind::Comma(first, second) => {
                let (first, second) = (self.effect(first).text, self.effect(second).text);
                Text::new(format!("{first},{BREAK}{second}"), Precedence::Comma)
            }
            ExprKind::Cast { operand, is_explicit: false } => self.effect(operand),
            ExprKind::Assign(..) | ExprKind::Step { .. } | ExprKind::Call(..) => self.typed(expr),
            ExprKind::Builtin(..) | ExprKind::Conditional(..) => self.typed(expr),
            _ if expr.ty == Type::Void => self.typed(expr),
            _ => self.expression(expr, Demand::Value).cast("void"),
        }
    }

    /// The condition of `?:`, which OpenCL C does not let be a floating-point number.
    fn selector(&self, condition: &Expr) -> Text {
        let is_float = unconverted(condition).ty.as_scalar().is_some_and(Scalar::is_float);
        if is_float { self.typed(condition) } else { self.truth(condition) }
    }

    fn cast(&self, operand: Text, ty: &Type) -> Text {
        operand.cast(&self.type_name(ty))
    }

    /// The promoted type that the text of an arithmetic expression has with no cast. An enumerator
    /// is an `int` in C, whatever it was in C++.
    fn printed_type(&self, expr: &Expr) -> Scalar {
        match expr.kind {
            ExprKind::Constant(id) if self.module.is_enumerable(id) => Scalar::Int,
            _ => promoted(expr.ty.as_scalar().unwrap_or(Scalar::Int)),
        }
    }

    /// The text whose type is [`Self::printed_type`].
    fn uncast(&self, expr: &Expr) -> Text {
        let is_name = matches!(expr.kind, ExprKind::Constant(_));
        self.expression(expr, if is_name { Demand::Value } else { Demand::Type })
    }

    fn conversion(&self, operand: &Expr, ty: &Type, is_explicit: bool, demand: Demand) -> Text {
        match (ty, &operand.ty) {
            _ if *ty == operand.ty => self.expression(operand, demand),
            (Type::Scalar(to), Type::Scalar(from)) => {
                self.arithmetic_conversion(operand, *to, *from, is_explicit, demand)
            }
            (&Type::BOOL, _) => self.typed(operand).binary(BinaryOp::NotEqual, Text::primary("0")),
            (Type::Pointer(to), Type::Pointer(from))
                if conversions::is_interchangeable(to, from) =>
            {
                self.typed(operand)
            }
            // From OpenCL C 2.0 on, a plain pointer is generic, and has the driver's own tag.
            (Type::Scalar(to), Type::Pointer(from)) if from.space == Space::Private => {
                let address = self.typed(operand).cast("__private void*").cast("ulong");
                if *to == Scalar::ULong { address } else { address.cast(to.name()) }
            }
            (Type::Pointer(to), Type::Scalar(_)) if to.space == Space::Private => {
                let address = self.typed(&operand.clone().cast(Type::ULONG));
                self.cast(address.cast("__private void*"), ty)
            }
            // A narrower integer would draw a warning.
            (Type::Scalar(to), Type::Pointer(_)) if to.size() < 8 => {
                self.typed(operand).cast("ulong").cast(to.name())
            }
            (Type::Pointer(_), Type::Scalar(from)) if from.size() < 8 => {
                self.cast(self.expression(operand, Demand::Value).cast("ulong"), ty)
            }
            _ => self.cast(self.expression(operand, Demand::Value), ty),
        }
    }

    fn arithmetic_conversion(
        &self,
        operand: &Expr,
        to: Scalar,
        from: Scalar,
        is_explicit: bool,
        demand: Demand,
    ) -> Text {
        let keeps_low_bits = !to.is_float() && !from.is_float() && to.size() >= 4;
        match &operand.kind {
            ExprKind::Integer(value, notation) if to.contains(*value) => {
                return integer(*value, *notation, to, demand);
            }
            ExprKind::Integer(value, _) if to.is_float() && value.abs() <= 1 << 24 => {
                return literals::float(*value as f64, None, to);
            }
            ExprKind::Unary(UnaryOp::Negate, digits)
                if from == Scalar::Int
                    && to.is_signed()
                    && to.size() >= 4
                    && matches!(digits.kind, ExprKind::Integer(1..=0xff_ffff, _)) =>
            {
                return self
                    .arithmetic_conversion(digits, to, from, is_explicit, demand)
                    .prefixed("-");
            }
            _ if to == Scalar::Float && is_float_literal(operand) => return narrowed(operand),
            _ if is_explicit => {}
            _ if demand != Demand::Type && holds(to, from) => {
                return self.expression(operand, demand);
            }
            _ if demand == Demand::LowBits && keeps_low_bits => {
                return self.expression(operand, demand);
            }
            _ if to.size() >= 4 && self.printed_type(operand) == to => return self.uncast(operand),
            _ if to == Scalar::Bool => {
                let operand = self.expression(operand, Demand::Value);
                return operand.binary(BinaryOp::NotEqual, Text::primary("0"));
            }
            _ => {}
        }
        self.expression(operand, Demand::for_conversion_to(&Type::Scalar(to))).cast(to.name())
    }

    fn binary(&self, op: BinaryOp, left: &Expr, right: &Expr, demand: Demand) -> Text {
        use BinaryOp::*;
        let is_test = matches!(op, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual);
        let (left, right) = match op {
            And | Or => (self.truth(left), self.truth(right)),
            ShiftLeft | ShiftRight => (self.typed(left), self.expression(right, Demand::Value)),
            _ if left.ty.as_pointer().is_some() && right.ty.as_scalar().is_some() => {
                (self.typed(left), self.expression(right, Demand::Value))
            }
            // The low bits of these depend on the operands' low bits alone, so a `size_t` may
            // take part. It makes the operation unsigned, as it was.
            Add | Subtract | Multiply
                if demand == Demand::LowBits
                    && left.ty == Type::UINT
                    && (has_size_type(left) || has_size_type(right)) =>
            {
                (self.expression(left, demand), self.expression(right, demand))
            }
            _ if self.are_natural_numbers(left, right)
                && (is_test
                    || demand != Demand::Type && matches!(op, Divide | Remainder | BitAnd)) =>
            {
                let value = |operand| self.expression(unconverted(operand), Demand::Value);
                (value(left), value(right))
            }
            _ => self.operands(left, right),
        };
        left.binary(op, right)
    }

    /// Whether these are a built-in index or size, and another or a constant that is not negative:
    /// operands that mean the same in any integer type.
    fn are_natural_numbers(&self, left: &Expr, right: &Expr) -> bool {
        let is_index = |expr: &Expr| match &expr.kind {
            ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::BitAnd, a, b) => {
                matches!(a.kind, ExprKind::WorkItem(..)) && self.are_natural_numbers(a, b)
            }
            kind => matches!(kind, ExprKind::WorkItem(..)),
        };
        let is_natural = |expr: &Expr| {
            let value = self.module.literal_value(unconverted(expr));
            is_index(expr) || value.is_some_and(|value| Scalar::UInt.contains(value))
        };
        (is_index(left) || is_index(right)) && is_natural(left) && is_natural(right)
    }

    /// Two operands of one type, without the casts that C's usual conversions make for them.
    fn operands(&self, left: &Expr, right: &Expr) -> (Text, Text) {
        let Some(scalar) = left.ty.as_scalar().map(promoted) else {
            return match (is_null(left), is_null(right)) {
                (false, true) => (self.typed(left), Text::primary("0")),
                (true, false) => (Text::primary("0"), self.typed(right)),
                _ => (self.typed(left), self.typed(right)),
            };
        };
        let (bare_left, bare_right) = (self.bare(left), self.bare(right));
        let type_of = |bare: Option<&Expr>| bare.map_or(scalar, |expr| self.printed_type(expr));
        let print = |bare: Option<&Expr>, whole| match bare {
            Some(expr) => self.uncast(expr),
            None => self.typed(whole),
        };
        let choices = [(bare_left, bare_right), (None, bare_right), (bare_left, None)];
        let (bare_left, bare_right) = (choices.into_iter())
            .find(|&(left, right)| common(type_of(left), type_of(right)) == scalar)
            .unwrap_or((None, None));
        (print(bare_left, left), print(bare_right, right))
    }

    /// The operand without its implicit conversion, unless that narrows it.
    fn bare<'e>(&self, operand: &'e Expr) -> Option<&'e Expr> {
        let bare = unconverted(operand);
        let (to, from) = (operand.ty.as_scalar()?, bare.ty.as_scalar()?);
        (to.size() >= 4 || holds(to, from)).then_some(bare)
    }

    fn assignment(&self, op: Option<BinaryOp>, target: &Expr, value: &Expr) -> Text {
        use BinaryOp::*;
        let value = match (op, target.ty.as_scalar(), value.ty.as_scalar()) {
            (None, ..) => self.converted(value),
            (Some(ShiftLeft | ShiftRight), ..) | (_, None, _) | (.., None) => {
                self.expression(value, Demand::Value)
            }
            (Some(Add | Subtract | Multiply), Some(Scalar::Int | Scalar::UInt), _)
                if has_size_type(value) =>
            {
                self.expression(value, Demand::LowBits)
            }
            (_, Some(target), Some(operation)) => match self.bare(value) {
                Some(bare) if common(target, self.printed_type(bare)) == operation => {
                    self.uncast(bare)
                }
                _ => self.typed(value),
            },
        };
        let symbol = op.map_or("", |op| operators::describe(op).0);
        let target = self.typed(target).at(Precedence::Unary);
        Text::new(assigned(&target, symbol, &value.item()), Precedence::Assignment)
    }

    fn member(&self, mut object: &Expr, index: usize) -> Text {
        let struct_of = |object: &Expr| object.ty.as_struct().expect("only a struct has members");
        let name = &self.module.structs[struct_of(object)].fields[index].variable.name;
        while let ExprKind::Member(whole, _) = &object.kind
            && self.module.anonymous(&object.ty).is_some()
        {
            object = whole;
        }
        let id = struct_of(object);
        match &object.kind {
            // OpenCL C defines only `.` for a vector's components.
            ExprKind::Dereference(pointer)
                if !matches!(pointer.kind, ExprKind::AddressOf(_))
                    && !self.module.structs[id].is_predefined() =>
            {
                self.typed(pointer).suffixed(&format!("->{name}"))
            }
            _ => self.typed(object).suffixed(&format!(".{name}")),
        }
    }

    /// OpenCL leaves the sizes of `size_t`, `bool` and pointers to the device.
    fn size_of(&self, ty: &Type, demand: Demand) -> Text {
        if matches!(ty.without_arrays(), Type::Void | Type::Pointer(_) | &Type::BOOL) {
            let size = self.module.size_and_alignment(ty).0;
            return integer(size.into(), Notation::Decimal, Scalar::ULong, demand);
        }
        let size = Text::primary(format!("sizeof({})", self.type_name(ty)));
        if demand == Demand::Type { size.cast("ulong") } else { size }
    }
}

/// `target op= value`. A long value breaks within itself if the target is short.
pub fn assigned(target: &str, op: &str, value: &str) -> String {
    if target.len() < 32 && value.contains(BREAK) {
        format!("{target} {op}= {value}")
    } else {
        format!("{HANG}{target} {op}={BREAK}{value}{CLOSE}")
    }
}

fn integer(value: i128, notation: Notation, scalar: Scalar, demand: Demand) -> Text {
    let is_plain = demand != Demand::Type && scalar != Scalar::Bool && Scalar::Int.contains(value);
    literals::integer(value, notation, if is_plain { Scalar::Int } else { scalar })
}

fn work_item(item: WorkItem, dimension: u8, demand: Demand) -> Text {
    let function = match item {
        WorkItem::ThreadIdx => "get_local_id",
        WorkItem::BlockIdx => "get_group_id",
        WorkItem::BlockDim => "get_local_size",
        WorkItem::GridDim => "get_num_groups",
    };
    let call = Text::primary(format!("{function}({dimension})"));
    if demand == Demand::Type { call.cast("uint") } else { call }
}

/// Whether this `uint` is a `size_t` when only its low bits are wanted.
fn has_size_type(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::WorkItem(..) => true,
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply, left, right) => {
            expr.ty == Type::UINT && (has_size_type(right) || has_size_type(left))
        }
        _ => false,
    }
}

fn is_null(expr: &Expr) -> bool {
    matches!(expr.without_casts().kind, ExprKind::Null)
}

fn is_float_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(UnaryOp::Negate, operand) => is_float_literal(operand),
        kind => matches!(kind, ExprKind::Float(..)),
    }
}

/// A `double` literal, perhaps negated, as the nearest `float`.
fn narrowed(literal: &Expr) -> Text {
    match &literal.kind {
        ExprKind::Unary(_, operand) => narrowed(operand).prefixed("-"),
        ExprKind::Float(value, digits) => {
            let decimal = digits.as_deref().filter(|digits| !digits.contains(['x', 'X']));
            literals::float(*value, decimal, Scalar::Float)
        }
        _ => unreachable!("checked by `is_float_literal`"),
    }
}
