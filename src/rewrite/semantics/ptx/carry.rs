//! The carry flag of `add.cc`, `addc` and their kin.
//!
//! The flag is a variable of its function. Programs also wrap each instruction in a function of its
//! own and count on the flag to survive between them; then each caller lends its callees a pointer
//! to one flag. As on the hardware, a subtraction sets the flag when it does not borrow.

use rustc_hash::FxHashMap;

use super::registers::{convert, literal};
use super::{Form, Lowering, Refusal, Result, integer};
use crate::ir::{
    BinaryOp, Expr, ExprKind, Function, FunctionId, LocalId, Module, Scalar, Space, StmtKind, Type,
    UnaryOp, Variable, build,
};

#[derive(Clone, Copy)]
pub struct Flag {
    variable: LocalId,
    /// The function's first use of it is to read it.
    comes_from_outside: bool,
}

impl Lowering<'_> {
    pub(super) fn carried(&mut self, form: &mut Form, ty: Scalar) -> Result<()> {
        let (destination, sources) =
            form.operands.split_first().ok_or_else(Refusal::instruction)?;
        let (reads_flag, sets_flag) = (form.opcode.ends_with('c'), form.take("cc"));
        let work = integer(ty.size(), false);
        let is_subtraction = form.opcode.starts_with("sub");
        let [a, mut b] = match sources {
            _ if ty.size() < 4 || form.modifiers.contains(&"wide") => {
                return Err(Refusal::instruction());
            }
            [factors @ .., addend] if form.opcode.starts_with("mad") => {
                let (product, _) = self.product(form, factors, ty)?;
                [self.simple("product", product), self.read(addend, work)?]
            }
            _ => self.sources(sources, work, work)?,
        };
        if is_subtraction {
            b = self.expr(ExprKind::Unary(UnaryOp::Complement, b.into()), Type::Scalar(work));
        }
        let flag = match self.flag {
            Some(flag) => flag,
            None => Flag {
                variable: self.variable("carry", Type::BOOL),
                comes_from_outside: reads_flag,
            },
        };
        self.flag = Some(flag);
        let flag = Expr::local(flag.variable, Type::BOOL);
        let carry =
            if reads_flag { flag.clone() } else { literal(is_subtraction.into(), Scalar::Bool) };

        let mut sum = a.clone().binary(BinaryOp::Add, b);
        if reads_flag || is_subtraction {
            sum = sum.binary(BinaryOp::Add, convert(carry.clone(), work));
        }
        if sets_flag {
            sum = self.simple("sum", sum);
            let compare = |op| sum.clone().binary(op, a.clone());
            let (with, without) = (compare(BinaryOp::LessEqual), compare(BinaryOp::Less));
            let wrapped = match (reads_flag, is_subtraction) {
                (true, _) => self.expr(
                    ExprKind::Conditional(carry.into(), with.into(), without.into()),
                    Type::BOOL,
                ),
                (false, true) => with,
                (false, false) => without,
            };
            self.emit(flag.assign(wrapped));
        }
        self.write(destination, convert(sum, ty))
    }
}

/// Declares each function's flag, or makes it a parameter if flags cross calls anywhere.
pub fn declare_flags(module: &mut Module, flags: &FxHashMap<FunctionId, Flag>) {
    if flags.is_empty() {
        return;
    }
    let crosses_calls = flags.values().any(|flag| flag.comes_from_outside);
    let pointer = Type::pointer_to(Type::BOOL, Space::Private);
    let mut borrowers = rustc_hash::FxHashSet::default();
    for id in module.callee_first(&module.roots) {
        let function = &mut module.functions[id];
        let lends = function.callees().iter().any(|callee| borrowers.contains(callee));
        let variable = match flags.get(&id) {
            Some(flag) => flag.variable,
            None if lends => {
                let name = "carry".to_owned();
                function.locals.alloc(Variable { name, ty: Type::BOOL, ..Variable::default() })
            }
            None => continue,
        };
        let address = if crosses_calls && function.kernel.is_none() {
            borrowers.insert(id);
            borrow(function, variable, &pointer)
        } else {
            let declaration = StmtKind::Declare(vec![(variable, Some(literal(0, Scalar::Bool)))]);
            function.body.statements.insert(0, build::statement(declaration));
            let flag = Expr::local(variable, Type::BOOL);
            build::address_of(flag, pointer.clone())
        };
        function.body.walk_expressions_mut(&mut |expr| match &mut expr.kind {
            ExprKind::Call(callee, arguments) if borrowers.contains(callee) => {
                arguments.push(address.clone());
            }
            _ => {}
        });
    }
}

/// Turns a function's flag into a parameter that points to it, and returns that pointer.
fn borrow(function: &mut Function, variable: LocalId, pointer: &Type) -> Expr {
    function.locals[variable].ty = pointer.clone();
    function.parameters.push(variable);
    let address = Expr::local(variable, pointer.clone());
    function.body.walk_expressions_mut(&mut |expr| {
        if matches!(expr.kind, ExprKind::Local(id) if id == variable) {
            expr.kind = ExprKind::Dereference(address.clone().into());
        }
    });
    address
}
