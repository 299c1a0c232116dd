//! The language's own operators ([expr.compound]).

use crate::sema::prelude::*;

fn binary_op(spelling: &str) -> Option<BinaryOp> {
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
    fn bad_operands<T>(&self, op: &str, left: &Expr, right: &Expr, at: TokenRange) -> Checked<T> {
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

    fn is_integer(&self, value: &Expr) -> bool {
        self.promotion(value).is_some_and(|scalar| !scalar.is_float())
    }

    /// An operand's value. A class that converts to several types takes the other operand's.
    fn operand_value(&mut self, operand: Expr, other: Type) -> Checked<Expr> {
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
    fn measure_step(&mut self, pointee: Type, at: TokenRange) -> Checked<()> {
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
    fn operation_types(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Option<(Type, Type)> {
        use BinaryOp::*;
        let (a, b) = (self.promotion(left)?, self.promotion(right)?);
        let both = common(a, b);
        match op {
            Remainder | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight if both.is_float() => None,
            ShiftLeft | ShiftRight => Some((Type::scalar(a), Type::scalar(b))),
            _ => Some((Type::scalar(both), Type::scalar(both))),
        }
    }

    fn common_pointer(&mut self, left: &Expr, right: &Expr) -> Option<Type> {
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

    pub(super) fn refuse_constant_write(&self, target: &Expr) -> Checked<()> {
        let mut root = target;
        loop {
            root = match &root.kind {
                ExprKind::Field(object, index)
                    if self
                        .field(object.ty, *index)
                        .is_some_and(|field| self.types().referent(field.ty).is_none()) =>
                {
                    object
                }
                ExprKind::Base(object, _) => object,
                ExprKind::Index(pointer, _) | ExprKind::Dereference(pointer)
                    if let ExprKind::Decay(array) = &pointer.kind =>
                {
                    array
                }
                &ExprKind::Global(global)
                    if self.program.globals[global].storage == Storage::Constant
                        && self.frame.function.is_some()
                        && !self.frame.is_unevaluated =>
                {
                    let message = format!(
                        "device code cannot write the `__constant__` variable `{}`",
                        self.program.globals[global].naming.source
                    );
                    return Err(self
                        .error(Code::ConstantWritten, target.at, message)
                        .help("make it `__device__`, or let the host write it"));
                }
                _ => return Ok(()),
            };
        }
    }

    fn check_assignable(&self, target: &Expr) -> Checked<()> {
        self.refuse_constant_write(target)?;
        match self.types().kind(target.ty) {
            TypeKind::Array(..) | TypeKind::Function(_) | TypeKind::Class(_) | TypeKind::Void => {
                self.fail(
                    Code::NotAssignable,
                    target.at,
                    format!("a `{}` cannot be changed in this way", self.show(target.ty)),
                )
            }
            _ if target.category != Category::Lvalue => self.fail(
                Code::NotAssignable,
                target.at,
                "this is a value, not a place that can be changed",
            ),
            _ if target.ty.is_const => self.fail(
                Code::NotAssignable,
                target.at,
                "this is `const`, so it cannot be changed",
            ),
            _ => Ok(()),
        }
    }

    pub fn assignment(&mut self, target: Expr, value: Operand, at: TokenRange) -> Checked<Expr> {
        self.check_assignable(&target)?;
        let (ty, value) = (target.ty, self.convert(value, target.ty)?);
        Ok(Expr::lvalue(ExprKind::Assign(Box::new(target), Box::new(value)), ty, at))
    }

    fn compound(
        &mut self,
        spelling: &str,
        target: Expr,
        value: Expr,
        at: TokenRange,
    ) -> Checked<Expr> {
        self.check_assignable(&target)?;
        let value = self.operand_value(value, target.ty)?;
        let (ty, Some(op)) = (target.ty, spelling.strip_suffix('=').and_then(binary_op)) else {
            return self.bad_operands(spelling, &target, &value, at);
        };
        if self.types().pointee(ty).is_some_and(|to| to.is(Type::VOID))
            && (self.frame.is_unevaluated || !target.may_have_effects())
        {
            let stepped = self.builtin_binary(&spelling[..1], target.clone(), value, at)?;
            return self.assignment(target, stepped.into(), at);
        }
        let (through, value) =
            match (self.types().pointee(ty), self.operation_types(op, &target, &value)) {
                (Some(pointee), _)
                    if matches!(op, BinaryOp::Add | BinaryOp::Subtract)
                        && self.is_integer(&value) =>
                {
                    self.measure_step(pointee, at)?;
                    (ty.unqualified(), self.promoted(value))
                }
                (_, Some((through, right))) if self.types().scalar(ty).is_some() => {
                    (through, self.converted(value, right, false))
                }
                _ => return self.bad_operands(spelling, &target, &value, at),
            };
        Ok(Expr::lvalue(
            ExprKind::Compound { op, target: Box::new(target), value: Box::new(value), through },
            ty,
            at,
        ))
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

    pub fn conditional(
        &mut self,
        condition: Expr,
        then: Expr,
        otherwise: Expr,
        at: TokenRange,
    ) -> Checked<Expr> {
        let condition = self.condition(condition)?;
        let (then, otherwise) = self.conditional_operands(then, otherwise, at)?;
        let (ty, category) = (then.ty, then.category);
        Ok(Expr {
            kind: ExprKind::Conditional(Box::new(condition), Box::new(then), Box::new(otherwise)),
            ty,
            category,
            at,
        })
    }

    /// Gives the two sides of `?:` one type and category.
    fn conditional_operands(&mut self, a: Expr, b: Expr, at: TokenRange) -> Checked<(Expr, Expr)> {
        if a.ty.is(Type::VOID) || b.ty.is(Type::VOID) {
            return Ok((
                self.converted(a, Type::VOID, false),
                self.converted(b, Type::VOID, false),
            ));
        }
        let is_bit_field = self.bit_field_width(&a).or(self.bit_field_width(&b)).is_some();
        let base = [(a.ty, b.ty), (b.ty, a.ty)]
            .into_iter()
            .find_map(|(derived, base)| self.base_distance(derived, base).map(|_| base));
        if let Some(base) = base.filter(|_| {
            a.category == b.category && a.category != Category::Prvalue && !is_bit_field
        }) {
            let ty = base.qualified_like(a.ty).qualified_like(b.ty);
            return Ok((
                self.as_base(a, ty)?.qualified_as(ty),
                self.as_base(b, ty)?.qualified_as(ty),
            ));
        }
        let has_class = self.types().class(a.ty).or(self.types().class(b.ty)).is_some();
        if has_class {
            let (a_type, b_type) = (self.decay(a.ty), self.decay(b.ty));
            let targets = [(&b, a_type), (&a, b_type)].map(|(from, to)| {
                self.implicit_conversion(&from.clone().into(), to, true).map(|_| to)
            });
            // The library's wide integers convert both ways, and outrank every other integer.
            let is_wide = |ty: Type| {
                self.types()
                    .class(ty)
                    .is_some_and(|class| self.program.classes[class].marks.is_wide_integer)
            };
            let is_narrow = |ty: Type| self.program.arithmetic(ty).is_some_and(|it| !it.is_float());
            let wide = [(a_type, b_type), (b_type, a_type)]
                .into_iter()
                .find_map(|(ty, other)| (is_wide(ty) && is_narrow(other)).then_some(ty));
            if let Some(ty) = base.or(wide).or(targets[0].xor(targets[1])) {
                return Ok((self.convert(a.into(), ty)?, self.convert(b.into(), ty)?));
            }
        }
        if has_class
            && [(&a, b.ty), (&b, a.ty)].iter().all(|&(from, to)| {
                self.implicit_conversion(&from.clone().into(), to, true).is_some()
            })
        {
            self.substitution_error(at, "each side of `?:` converts to the other")?;
        }
        let a = self.operand_value(a, b.ty)?;
        let b = self.operand_value(b, a.ty)?;
        let ty = match self.operation_types(BinaryOp::Add, &a, &b) {
            _ if a.ty.is(b.ty) => a.ty,
            Some((ty, _)) => ty,
            None => self
                .common_pointer(&a, &b)
                .map_or_else(|| self.bad_operands("?:", &a, &b, at), Ok)?,
        };
        Ok((self.converted_in_hierarchy(a, ty, false)?, self.converted_in_hierarchy(b, ty, false)?))
    }
}
