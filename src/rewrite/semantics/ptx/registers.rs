//! Operands: where their bits are kept, and how an instruction reads and writes them as its type.

use super::{Lowering, Refusal, Result, integer, scalar};
use crate::ir::ptx::{Operand, Statement};
use crate::ir::{
    Asm, BinaryOp, Builtin, Expr, ExprKind, LocalId, Marks, Notation, Scalar, Space, StmtKind,
    Type, UnaryOp, Variable, WorkItem,
};

impl Lowering<'_> {
    /// Gives `%0`, `%1`… their meanings. Returns the assignments that deliver the outputs.
    pub(super) fn bind_operands(&mut self, asm: &Asm, statements: &[Statement]) -> Vec<Expr> {
        // One instruction reads all its inputs before it writes, so it may write to an operand.
        let is_direct = asm.outputs.len() <= 1
            && statements.len() <= 1
            && !asm.inputs.iter().any(|(constraint, _)| constraint == "0");
        let mut operands = Vec::new();
        let mut write_backs = Vec::new();
        for (constraint, target) in &asm.outputs {
            let target = self.stable_place(target);
            operands.push(if is_direct {
                target
            } else {
                let first = constraint.starts_with('+').then(|| target.clone());
                let name = match target.kind {
                    ExprKind::Local(id) => self.locals[id].name.clone(),
                    _ => "output".to_owned(),
                };
                let register = self.temporary(&name, target.ty.clone(), first);
                write_backs.push(target.assign(register.clone()));
                register
            });
        }
        for (index, (constraint, value)) in asm.inputs.iter().enumerate() {
            // A digit makes an input the first value of that output.
            let operand = match constraint.parse::<usize>().ok().and_then(|tied| operands.get(tied))
            {
                Some(output) => {
                    let output: Expr = output.clone();
                    self.emit(output.clone().assign(value.clone().cast(output.ty.clone())));
                    output
                }
                None if !is_written(statements, asm.outputs.len() + index) => {
                    self.simple("input", value.clone())
                }
                None => self.temporary("input", value.ty.clone(), Some(value.clone())),
            };
            operands.push(operand);
        }
        let numbered = operands.into_iter().enumerate();
        self.scopes.push(numbered.map(|(index, operand)| (format!("%{index}"), operand)).collect());
        write_backs
    }

    pub(super) fn declare_registers(&mut self, ty: &str, names: &[String]) -> Result<()> {
        let bits = if matches!(ty, "f16" | "bf16") { Some(Scalar::UShort) } else { scalar(ty) };
        let ty = Type::Scalar(bits.ok_or_else(|| Refusal::new(format!("`.reg .{ty}`")))?);
        for name in names {
            let hint = name.trim_start_matches('%');
            if self.scopes.len() > 2 {
                let register = self.temporary(hint, ty.clone(), None);
                let innermost = self.scopes.len() - 1;
                self.scopes[innermost].insert(name.clone(), register);
            } else {
                let id = self.variable(hint, ty.clone());
                self.lasting.push(id);
                self.scopes[0].insert(name.clone(), Expr::local(id, ty.clone()));
            }
        }
        Ok(())
    }

    pub(super) fn variable(&mut self, name: &str, ty: Type) -> LocalId {
        self.locals.alloc(Variable { name: name.to_owned(), ty, ..Variable::default() })
    }

    pub(super) fn temporary(&mut self, name: &str, ty: Type, value: Option<Expr>) -> Expr {
        let id = self.variable(name, ty.clone());
        self.push(StmtKind::Declare(vec![(id, value)]));
        Expr::local(id, ty)
    }

    /// The value in a form that can be repeated.
    pub(super) fn simple(&mut self, name: &str, value: Expr) -> Expr {
        if is_simple(&value) { value } else { self.temporary(name, value.ty.clone(), Some(value)) }
    }

    /// The lvalue in a form that means the same place however often, and whenever, it is used.
    fn stable_place(&mut self, place: &Expr) -> Expr {
        if is_simple(place) {
            return place.clone();
        }
        let pointer = Type::pointer_to(place.ty.clone(), Space::Private);
        let address = self.expr(ExprKind::AddressOf(place.clone().into()), pointer.clone());
        let address = self.temporary("place", pointer, Some(address));
        self.expr(ExprKind::Dereference(address.into()), place.ty.clone())
    }

    pub(super) fn register(&self, operand: &Operand) -> Result<Expr> {
        let Operand::Name(name) = operand else { return Err(Refusal::instruction()) };
        let found = self.scopes.iter().rev().find_map(|scope| scope.get(name)).cloned();
        found.ok_or_else(|| Refusal::new(format!("`{name}`")))
    }

    /// The operand's low bits as a `ty`. The result can be repeated.
    pub(super) fn read(&mut self, operand: &Operand, ty: Scalar) -> Result<Expr> {
        let value = match operand {
            Operand::Integer(value) if !ty.is_float() => return Ok(literal(*value, ty)),
            Operand::Float(value) if ty.is_float() => {
                return Ok(self.expr(ExprKind::Float(*value, None), Type::Scalar(ty)));
            }
            Operand::Single(bits) if ty == Scalar::Double => {
                return self.read(&Operand::Float(f32::from_bits(*bits).into()), ty);
            }
            Operand::Single(bits) => literal((*bits).into(), Scalar::UInt),
            Operand::Not(predicate) => {
                let predicate = self.read(predicate, Scalar::Bool)?;
                self.expr(ExprKind::Unary(UnaryOp::Not, predicate.into()), Type::BOOL)
            }
            Operand::Name(name) => match self.register(operand) {
                Ok(register) => register,
                Err(refusal) => self.special_register(name).ok_or(refusal)?,
            },
            _ => return Err(Refusal::instruction()),
        };
        self.reinterpret(value, &Type::Scalar(ty))
    }

    /// Stores a result, extended as its own type says if the register is wider.
    pub(super) fn write(&mut self, operand: &Operand, value: Expr) -> Result<()> {
        if *operand == Operand::Name("_".to_owned()) {
            return Ok(());
        }
        let register = self.register(operand)?;
        if !register.is_lvalue() {
            return Err(Refusal::new("a write to a constant operand"));
        }
        let value = self.reinterpret(value, &register.ty)?;
        self.emit(register.assign(value));
        Ok(())
    }

    fn reinterpret(&mut self, value: Expr, ty: &Type) -> Result<Expr> {
        Ok(match (&value.ty, ty) {
            (from, to) if from == to => value,
            (Type::Pointer(_), Type::Pointer(_)) => value.cast(ty.clone()),
            (Type::Pointer(_), _) => return self.reinterpret(value.cast(Type::ULONG), ty),
            (_, Type::Pointer(_)) => self.reinterpret(value, &Type::ULONG)?.cast(ty.clone()),
            (&Type::Scalar(from), _) if from.is_float() => {
                let bits = integer(from.size(), false);
                let bits = self.opencl(&format!("as_{}", bits.name()), vec![value], bits);
                return self.reinterpret(bits, ty);
            }
            (Type::Scalar(_), &Type::Scalar(to)) if to.is_float() => {
                let bits = convert(value, integer(to.size(), false));
                self.opencl(&format!("as_{}", to.name()), vec![bits], to)
            }
            (Type::Scalar(_), &Type::Scalar(to)) => convert(value, to),
            _ => return Err(Refusal::new("an operand that is no number or pointer")),
        })
    }

    fn special_register(&mut self, name: &str) -> Option<Expr> {
        let index = |item, axis| self.expr(ExprKind::WorkItem(item, axis), Type::UINT);
        if let Some((stem, axis)) = name.split_once('.') {
            let axis = ["x", "y", "z"].iter().position(|known| *known == axis)? as u8;
            let items = [
                ("%tid", WorkItem::ThreadIdx),
                ("%ntid", WorkItem::BlockDim),
                ("%ctaid", WorkItem::BlockIdx),
                ("%nctaid", WorkItem::GridDim),
            ];
            return items
                .iter()
                .find(|(known, _)| *known == stem)
                .map(|&(_, item)| index(item, axis));
        }
        let thread = [1, 0].into_iter().fold(index(WorkItem::ThreadIdx, 2), |outer, axis| {
            let row = outer.binary(BinaryOp::Multiply, index(WorkItem::BlockDim, axis));
            row.binary(BinaryOp::Add, index(WorkItem::ThreadIdx, axis))
        });
        let number = |value| literal(value, Scalar::UInt);
        let lane = thread.clone().binary(BinaryOp::Remainder, number(32));
        let shifted = |bits| number(bits).binary(BinaryOp::ShiftLeft, lane.clone());
        Some(match name {
            "WARP_SZ" => number(32),
            "%laneid" => lane,
            "%warpid" => thread.binary(BinaryOp::Divide, number(32)),
            "%lanemask_eq" => shifted(1),
            "%lanemask_lt" => shifted(1).binary(BinaryOp::Subtract, number(1)),
            "%lanemask_le" => shifted(2).binary(BinaryOp::Subtract, number(1)),
            "%lanemask_ge" => shifted(0xffff_ffff),
            "%lanemask_gt" => shifted(0xffff_fffe),
            _ => return None,
        })
    }

    /// OpenCL C with no effect, written as an `opencl` mark is, except that it may repeat operands.
    pub(super) fn opencl(&mut self, template: &str, operands: Vec<Expr>, result: Scalar) -> Expr {
        self.pure(Marks::opencl(template), operands, result)
    }

    pub(super) fn pure(&mut self, marks: Marks, operands: Vec<Expr>, result: Scalar) -> Expr {
        self.builtin(marks.pure(), operands, Type::Scalar(result))
    }

    pub(super) fn builtin(&mut self, marks: Marks, operands: Vec<Expr>, result: Type) -> Expr {
        let Self { module, shared, .. } = self;
        let known = shared.builtins.iter().copied().find(|&id| module.builtins[id].marks == marks);
        let id = known.unwrap_or_else(|| {
            let id = module.builtins.alloc(Builtin { name: "asm".to_owned(), marks });
            shared.builtins.push(id);
            id
        });
        self.expr(ExprKind::Builtin(id, operands), result)
    }
}

/// The low bits of `value` as a literal of an integer type or `bool`.
pub fn literal(value: i128, ty: Scalar) -> Expr {
    let modulus = 1 << (8 * ty.size());
    let value = match value.rem_euclid(modulus) {
        _ if ty == Scalar::Bool => i128::from(value != 0),
        low if ty.contains(low) => low,
        low => low - modulus,
    };
    let hexadecimal = Notation::Hexadecimal { digits: 1, is_upper: false };
    let notation = if value > 255 { hexadecimal } else { Notation::Decimal };
    Expr::new(ExprKind::Integer(value, notation), Type::Scalar(ty), Default::default())
}

/// C's conversion between integers, which a literal takes on at once.
pub fn convert(value: Expr, ty: Scalar) -> Expr {
    match value.kind {
        ExprKind::Integer(number, _) => literal(number, ty),
        _ => value.cast(Type::Scalar(ty)),
    }
}

/// Whether the expression has no effect, costs nothing, and is changed by no store to memory.
fn is_simple(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Integer(..) | ExprKind::Float(..) | ExprKind::Constant(_) => true,
        ExprKind::Local(_) | ExprKind::WorkItem(..) => true,
        ExprKind::Member(object, _) | ExprKind::Cast { operand: object, .. } => is_simple(object),
        // An element of a local array, as in an unrolled loop.
        ExprKind::Index(array, index) => {
            matches!(&array.kind, ExprKind::Decay(array) if is_simple(array))
                && matches!(index.kind, ExprKind::Integer(..))
        }
        _ => false,
    }
}

/// Whether some instruction's first operand, which is its destination, has this number in it.
fn is_written(statements: &[Statement], number: usize) -> bool {
    let name = Operand::Name(format!("%{number}"));
    statements.iter().any(|statement| match statement {
        Statement::Instruction(instruction) => match instruction.operands.first() {
            Some(Operand::List(parts)) => parts.contains(&name),
            first => first == Some(&name),
        },
        _ => false,
    })
}
