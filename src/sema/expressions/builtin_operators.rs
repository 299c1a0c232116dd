//! The language's own unary and binary operators, and subscripts ([expr.compound]).

use crate::sema::prelude::*;

pub(super) fn binary_op(spelling: &str) -> Option<BinaryOp> {
    use BinaryOp::*;
    Some(match spelling {
        "+" => Add,
        "-" => Subtract,
        "*" => Multiply,
        "/" => Divide,
        "%" => Remainder,
        "<<" => ShiftLeft,
        ">>" => ShiftRight,
        "&" => BitAnd,
        "|" => BitOr,
        "^" => BitXor,
        "==" => Equal,
        "!=" => NotEqual,
        "<" => Less,
        "<=" => LessEqual,
        ">" => Greater,
        ">=" => GreaterEqual,
        "&&" => And,
        "||" => Or,
        _ => return None,
    })
}

fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

/// The usual arithmetic conversions, of two promoted types.
fn common(a: Scalar, b: Scalar) -> Scalar {
    let (low, high) = (a.min(b), a.max(b));
    if (low, high) == (Scalar::ULong, Scalar::LongLong) { Scalar::ULongLong } else { high }
}

impl<'a> Checker<'a> {
    pub(super) fn bad_operands<T>(
        &self,
        op: &str,
        left: &Expr,
        right: &Expr,
        at: TokenRange,
    ) -> Checked<T> {
        self.fail(
            Code::TypeMismatch,
            at,
            format!(
                "`{op}` cannot take a `{}` and a `{}`",
                self.show(left.ty),
                self.show(right.ty)
            ),
        )
    }

    pub(super) fn is_integer(&self, value: &Expr) -> bool {
        self.promotion(value).is_some_and(|scalar| !scalar.is_float())
    }

    /// An operand's value. A class that converts to several types takes the other operand's.
    pub(super) fn operand_value(&mut self, operand: Expr, other: Type) -> Checked<Expr> {
        let types = self.scalar_conversions(&operand);
        let preferred = [other.unqualified(), Type::scalar(Scalar::Float), Type::INT]
            .into_iter()
            .find(|ty| types.len() > 1 && types.contains(ty));
        match preferred {
            Some(ty) => self.convert(operand.into(), ty),
            None => self.scalar_value(operand),
        }
    }

    pub fn builtin_binary(
        &mut self,
        spelling: &str,
        left: Expr,
        right: Expr,
        at: TokenRange,
    ) -> Checked<Expr> {
        if spelling == "," {
            return Ok(Expr { at, ..left.then(right) });
        }
        let binary = |op, left, right, ty| {
            Expr::prvalue(ExprKind::Binary(op, Box::new(left), Box::new(right)), ty, at)
        };
        let op = match binary_op(spelling) {
            Some(op @ (BinaryOp::And | BinaryOp::Or)) => {
                return Ok(binary(op, self.condition(left)?, self.condition(right)?, Type::BOOL));
            }
            None if spelling != "[]" => return self.compound(spelling, left, right, at),
            op => op,
        };
        [&left, &right].into_iter().try_for_each(|it| self.expect_one_number(it, spelling))?;
        let is_temporary_array =
            left.category != Category::Lvalue && self.types().element(left.ty).is_some();
        let left = self.operand_value(left, right.ty)?;
        let right = self.operand_value(right, left.ty)?;
        let swaps =
            matches!(op, None | Some(BinaryOp::Add)) && self.types().pointee(right.ty).is_some();
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        let pointee = self.types().pointee(left.ty);
        if matches!(op, Some(BinaryOp::Add | BinaryOp::Subtract))
            && pointee.is_some_and(|to| to.is(Type::VOID))
        {
            if self.types().pointee(right.ty).is_some() {
                self.substitution_error(at, "pointers to `void` have no difference")?;
            }
            let (ty, left, right) = (left.ty, self.as_bytes(left), self.as_bytes(right));
            let result = self.builtin_binary(spelling, left, right, at)?;
            return Ok(if result.ty == Type::LONG {
                result
            } else {
                self.converted(result, ty, false)
            });
        }
        match (op, pointee) {
            (None | Some(BinaryOp::Add | BinaryOp::Subtract), Some(pointee))
                if self.is_integer(&right) =>
            {
                match op {
                    Some(_) => self.measure_step(pointee, at)?,
                    None => drop(self.require_complete_type(pointee, at)?),
                }
                let (ty, right) = (left.ty, self.promoted(right));
                let category = if is_temporary_array { Category::Xvalue } else { Category::Lvalue };
                Ok(match op {
                    Some(op) => binary(op, left, right, ty),
                    None => Expr {
                        kind: ExprKind::Index(Box::new(left), Box::new(right)),
                        ty: pointee,
                        category,
                        at,
                    },
                })
            }
            (Some(op), _) if let Some((a, b)) = self.operation_types(op, &left, &right) => {
                let ty = if is_comparison(op) { Type::BOOL } else { a };
                let (left, right) =
                    (self.converted(left, a, false), self.converted(right, b, false));
                self.refuse_extended_constant(op, &left, &right, at)?;
                Ok(binary(op, left, right, ty))
            }
            (Some(op), _)
                if is_comparison(op)
                    && left.ty.is(right.ty)
                    && let Some(underlying) = self.program.arithmetic(left.ty) =>
            {
                let ty = Type::scalar(underlying.promoted());
                Ok(binary(
                    op,
                    self.converted(left, ty, false),
                    self.converted(right, ty, false),
                    Type::BOOL,
                ))
            }
            (Some(op), _)
                if (is_comparison(op) || op == BinaryOp::Subtract && pointee.is_some())
                    && let Some(ty) = self.common_pointer(&left, &right) =>
            {
                if let (BinaryOp::Subtract, Some(pointee)) = (op, pointee) {
                    self.require_complete_type(pointee, at)?;
                }
                let (left, right) = (
                    self.converted_in_hierarchy(left, ty, false)?,
                    self.converted_in_hierarchy(right, ty, false)?,
                );
                Ok(binary(
                    op,
                    left,
                    right,
                    if op == BinaryOp::Subtract { Type::LONG } else { Type::BOOL },
                ))
            }
            _ => self.bad_operands(spelling, &left, &right, at),
        }
    }

    /// Checks what a pointer steps over. nvcc adds to a function's address, as GNU C does.
    pub(super) fn measure_step(&mut self, pointee: Type, at: TokenRange) -> Checked<()> {
        match self.types().function(pointee) {
            Some(_) if self.frame.is_unevaluated => Ok(()),
            Some(_) => self.refuse(
                at,
                "arithmetic on a pointer to a function",
                "index an array of such pointers",
            ),
            None => self.require_complete_type(pointee, at).map(drop),
        }
    }

    /// nvcc steps a `void*` by bytes, as GNU C does.
    fn as_bytes(&mut self, value: Expr) -> Expr {
        match self.types().pointee(value.ty).filter(|to| to.is(Type::VOID)) {
            Some(to) => {
                let bytes =
                    self.program.types.pointer(Type::scalar(Scalar::Char).qualified_like(to));
                self.converted(value, bytes, true)
            }
            None => value,
        }
    }

    /// The types in which an operator takes two arithmetic operands.
    pub(super) fn operation_types(
        &self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
    ) -> Option<(Type, Type)> {
        use BinaryOp::*;
        let (a, b) = (self.promotion(left)?, self.promotion(right)?);
        let both = common(a, b);
        match op {
            Remainder | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight if both.is_float() => None,
            ShiftLeft | ShiftRight => Some((Type::scalar(a), Type::scalar(b))),
            _ => Some((Type::scalar(both), Type::scalar(both))),
        }
    }

    pub(super) fn common_pointer(&mut self, left: &Expr, right: &Expr) -> Option<Type> {
        match (self.types().pointee(left.ty), self.types().pointee(right.ty)) {
            (Some(a), Some(b)) => [a, b].into_iter().find_map(|to| {
                let ty = self.program.types.pointer(to.qualified_like(a).qualified_like(b));
                self.standard_conversion(left, ty)
                    .and(self.standard_conversion(right, ty))
                    .map(|_| ty)
            }),
            (Some(_), None) => self.is_null_constant(right).then_some(left.ty),
            (None, Some(_)) => self.is_null_constant(left).then_some(right.ty),
            (None, None) => (self.is_null_constant(left) && self.is_null_constant(right))
                .then_some(Type::NULL_PTR),
        }
    }

    pub fn builtin_unary(
        &mut self,
        op: &str,
        operand: Expr,
        is_prefix: bool,
        at: TokenRange,
    ) -> Checked<Expr> {
        let unary = |op, value: Expr| Expr {
            ty: value.ty,
            kind: ExprKind::Unary(op, Box::new(value)),
            category: Category::Prvalue,
            at,
        };
        match op {
            "!" => Ok(unary(UnaryOp::Not, self.condition(operand)?)),
            "&" if operand.category != Category::Lvalue
                || self.bit_field_width(&operand).is_some() =>
            {
                self.fail(Code::TypeMismatch, at, "this has no address")
            }
            "&" => Ok(Expr { at, ..self.address_of(operand) }),
            "++" | "--" => {
                self.check_assignable(&operand)?;
                match self.kind(operand.ty) {
                    TypeKind::Pointer(to) => drop(self.require_complete_type(to, at)?),
                    TypeKind::Scalar(scalar) if scalar != Scalar::Bool => {}
                    // nvcc still takes it.
                    TypeKind::Scalar(_) if op == "++" => {
                        if !self.frame.is_unevaluated {
                            return self.refuse(at, "`++` of a `bool`", "assign `true`");
                        }
                    }
                    _ => {
                        return self.fail(
                            Code::TypeMismatch,
                            at,
                            format!("`{op}` cannot take a `{}`", self.show(operand.ty)),
                        );
                    }
                }
                let (ty, kind) = (
                    operand.ty,
                    ExprKind::Step {
                        target: Box::new(operand),
                        is_increment: op == "++",
                        is_prefix,
                    },
                );
                Ok(if is_prefix {
                    Expr::lvalue(kind, ty, at)
                } else {
                    Expr::prvalue(kind, ty.unqualified(), at)
                })
            }
            _ => {
                self.expect_one_number(&operand, op)?;
                let value = self.operand_value(operand, Type::VOID)?;
                match (op, self.promotion(&value)) {
                    ("*", _) => self.dereference(value, at),
                    ("+", promoted)
                        if promoted.is_some() || self.types().pointee(value.ty).is_some() =>
                    {
                        Ok(Expr { at, ..self.promoted(value) })
                    }
                    ("-", Some(_)) => Ok(unary(UnaryOp::Negate, self.promoted(value))),
                    ("~", Some(scalar)) if !scalar.is_float() => {
                        Ok(unary(UnaryOp::Complement, self.promoted(value)))
                    }
                    _ => self.fail(
                        Code::TypeMismatch,
                        at,
                        format!("`{op}` cannot take a `{}`", self.show(value.ty)),
                    ),
                }
            }
        }
    }

    pub fn address_of(&mut self, object: Expr) -> Expr {
        let (ty, at) = (self.program.types.pointer(object.ty), object.at);
        match object.kind {
            ExprKind::Dereference(pointer) if pointer.ty == ty => *pointer,
            _ => Expr::prvalue(ExprKind::AddressOf(Box::new(object)), ty, at),
        }
    }

    pub fn dereference(&mut self, pointer: Expr, at: TokenRange) -> Checked<Expr> {
        match self.types().pointee(pointer.ty).filter(|to| !to.is(Type::VOID)) {
            Some(to) => {
                if to.is(Type::LONG_DOUBLE) && !self.frame.is_unevaluated {
                    self.require_complete_type(to, at)?;
                }
                Ok(Expr::lvalue(ExprKind::Dereference(Box::new(pointer)), to, at))
            }
            None => self.fail(
                Code::TypeMismatch,
                at,
                format!("a `{}` does not point to an object", self.show(pointer.ty)),
            ),
        }
    }

    pub fn element_at(&mut self, array: Expr, index: u64) -> Checked<Expr> {
        let at = array.at;
        self.builtin_binary("[]", array, Expr::integer(index.into(), Type::INT, at), at)
    }
}
