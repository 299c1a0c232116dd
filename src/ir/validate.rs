//! Checks the rules of the intermediate form, so that a faulty pass fails instead of miscompiling.

use rustc_hash::FxHashSet;

use super::{
    BinaryOp, Block, Expr, ExprKind, Function, LocalId, Module, Space, Stmt, StmtKind, Type,
    UnaryOp,
};

type Result = std::result::Result<(), String>;

/// Whether pointers have their address spaces yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spaces {
    Unknown,
    /// Pointers that meet have one space, an address has its object's, and no cast changes it.
    Inferred,
}

impl Module {
    /// Describes the first broken rule in what the roots reach. Pointers' qualifiers are not compared.
    pub fn validate(&self, spaces: Spaces) -> Result {
        for id in self.callee_first(&self.roots) {
            let function = &self.functions[id];
            let mut validator = Validator {
                module: self,
                function,
                spaces,
                in_scope: function.parameters.iter().copied().collect(),
                labels: FxHashSet::default(),
            };
            validator.run().map_err(|rule| format!("in `{}`, {rule}", function.name))?;
        }
        Ok(())
    }
}

struct Validator<'m> {
    module: &'m Module,
    function: &'m Function,
    spaces: Spaces,
    in_scope: FxHashSet<LocalId>,
    labels: FxHashSet<String>,
}

/// Where `break`, `continue` and `case` may stand.
#[derive(Clone, Copy, Default)]
struct Jumps {
    can_break: bool,
    can_continue: bool,
    takes_cases: bool,
}

impl Validator<'_> {
    fn run(&mut self) -> Result {
        let mut are_unique = true;
        self.function.body.walk_statements(&mut |statement| {
            if let StmtKind::Label(name) = &statement.kind {
                are_unique &= self.labels.insert(name.clone());
            }
        });
        require(are_unique, "a label is defined twice")?;
        self.block(&self.function.body, Jumps::default())
    }

    fn block(&mut self, block: &Block, jumps: Jumps) -> Result {
        block.statements.iter().try_for_each(|statement| self.statement(statement, jumps))?;
        block.statements.iter().for_each(|statement| self.leave(statement));
        Ok(())
    }

    fn leave(&mut self, statement: &Stmt) {
        if let StmtKind::Declare(variables) = &statement.kind {
            for (id, _) in variables {
                self.in_scope.remove(id);
            }
        }
    }

    fn statement(&mut self, statement: &Stmt, jumps: Jumps) -> Result {
        let inner = Jumps { takes_cases: false, ..jumps };
        match &statement.kind {
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    let variable = &self.function.locals[*id];
                    let is_new = self.in_scope.insert(*id);
                    require(is_new, "a variable is declared twice")?;
                    if let Some(value) = initializer {
                        self.initializes(&variable.ty, value, "an initialiser")?;
                    }
                }
            }
            StmtKind::Block(block) => self.block(block, inner)?,
            StmtKind::If { condition, then, otherwise } => {
                self.agrees(&Type::BOOL, condition, "a condition")?;
                [then]
                    .into_iter()
                    .chain(otherwise)
                    .try_for_each(|block| self.block(block, inner))?;
            }
            StmtKind::Switch { body, .. } => {
                self.block(body, Jumps { can_break: true, takes_cases: true, ..jumps })?;
            }
            StmtKind::Loop(repeat) => {
                repeat.init.iter().try_for_each(|init| self.statement(init, inner))?;
                let mut condition = repeat.condition.iter();
                condition.try_for_each(|test| self.agrees(&Type::BOOL, test, "a condition"))?;
                self.block(&repeat.body, Jumps { can_break: true, can_continue: true, ..inner })?;
            }
            StmtKind::Case(_) => require(jumps.takes_cases, "a case is not directly in a switch")?,
            StmtKind::Goto(name) => require(self.labels.contains(name), "a `goto` has no label")?,
            StmtKind::Break => require(jumps.can_break, "a `break` has nothing to leave")?,
            StmtKind::Continue => require(jumps.can_continue, "a `continue` is in no loop")?,
            StmtKind::Return(Some(value)) => {
                self.agrees(&self.function.result, value, "a result")?
            }
            _ => {}
        }
        let mut result = Ok(());
        statement.each_expression(&mut |expr| {
            expr.walk(&mut |node| {
                if result.is_ok() {
                    result = self.node(node).and_then(|()| self.address_space(node));
                }
            });
        });
        if let StmtKind::Loop(repeat) = &statement.kind {
            repeat.init.iter().for_each(|init| self.leave(init));
        }
        result
    }

    /// Checks one operation against its operands.
    fn node(&self, expr: &Expr) -> Result {
        let is_lvalue = |operand: &Expr| require(operand.is_lvalue(), "an operand is no lvalue");
        match &expr.kind {
            ExprKind::Integer(value, _) => {
                let fits = expr.ty.as_scalar().is_some_and(|scalar| scalar.contains(*value));
                require(fits, "an integer is outside its type")
            }
            ExprKind::Local(id) => {
                let variable = &self.function.locals[*id];
                if !self.in_scope.contains(id) {
                    return Err(format!("`{}` is out of scope", variable.name));
                }
                self.agrees(&variable.ty, expr, "a variable")
            }
            ExprKind::Member(object, index) => {
                let record = object.ty.as_struct().map(|id| &self.module.structs[id]);
                let field = record.and_then(|record| record.fields.get(*index));
                self.agrees(&field.ok_or("a member has no field")?.variable.ty, expr, "a member")
            }
            ExprKind::Index(pointer, _) | ExprKind::Dereference(pointer) => {
                let pointer = pointer.ty.as_pointer().ok_or("what is followed is no pointer")?;
                self.agrees(&pointer.pointee, expr, "a dereference")
            }
            ExprKind::AddressOf(object) => {
                let pointer = expr.ty.as_pointer().ok_or("an address is no pointer")?;
                is_lvalue(object).and(self.agrees(&pointer.pointee, object, "an addressed object"))
            }
            ExprKind::Unary(UnaryOp::Not, operand) => self.agrees(&Type::BOOL, operand, "`!`"),
            ExprKind::Unary(_, operand) => self.agrees(&expr.ty, operand, "an operand"),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.agrees(&Type::BOOL, condition, "a condition")?;
                [then, otherwise].iter().try_for_each(|arm| self.agrees(&expr.ty, arm, "an arm"))
            }
            ExprKind::Assign(None, target, value) => {
                is_lvalue(target).and(self.agrees(&target.ty, value, "an assigned value"))
            }
            ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } => is_lvalue(target),
            ExprKind::Call(id, arguments) => {
                let callee = &self.module.functions[*id];
                require(callee.kernel.is_none(), "a kernel is called")?;
                require(arguments.len() == callee.parameters.len(), "a call lacks arguments")?;
                for (&parameter, argument) in callee.parameters.iter().zip(arguments) {
                    self.agrees(&callee.locals[parameter].ty, argument, "an argument")?;
                }
                self.agrees(&callee.result, expr, "a call")
            }
            ExprKind::Composite(values) => self.composite(&expr.ty, values),
            _ => Ok(()),
        }
    }

    /// Checks the space of a pointer that is made from an object or from another pointer.
    fn address_space(&self, expr: &Expr) -> Result {
        let Some(pointer) = expr.ty.as_pointer().filter(|_| self.spaces == Spaces::Inferred) else {
            return Ok(());
        };
        let source = match &expr.kind {
            ExprKind::AddressOf(object) | ExprKind::Decay(object) => Some(self.space_of(object)),
            ExprKind::Cast { operand, .. }
            | ExprKind::Binary(_, operand, _)
            | ExprKind::Comma(_, operand) => operand.ty.as_pointer().map(|it| it.space),
            _ => None,
        };
        match source {
            Some(space) if space != pointer.space => {
                let (from, to) = (space.name(), pointer.space.name());
                Err(format!("a {from} address is taken for a {to} one: {:?}", expr.kind))
            }
            _ => Ok(()),
        }
    }

    fn space_of(&self, object: &Expr) -> Space {
        match &object.kind {
            ExprKind::Local(id) => self.function.locals[*id].space,
            ExprKind::Global(id) => self.module.globals[*id].variable.space,
            ExprKind::String(_) => Space::Constant,
            ExprKind::Member(whole, _) => self.space_of(whole),
            ExprKind::Index(pointer, _) | ExprKind::Dereference(pointer) => {
                pointer.ty.as_pointer().map_or(Space::Private, |pointer| pointer.space)
            }
            _ => Space::Private,
        }
    }

    fn binary(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Result {
        match op {
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => Ok(()),
            BinaryOp::Add | BinaryOp::Subtract if left.ty.as_pointer().is_some() => Ok(()),
            BinaryOp::And | BinaryOp::Or => {
                [left, right].iter().try_for_each(|side| self.agrees(&Type::BOOL, side, "a test"))
            }
            _ => self.agrees(&left.ty, right, "a right operand"),
        }
    }

    fn composite(&self, ty: &Type, values: &[Expr]) -> Result {
        values.iter().enumerate().try_for_each(|(index, value)| {
            let part = match ty {
                Type::Array(element, length) => ((index as u64) < *length).then_some(&**element),
                Type::Struct(id) => {
                    self.module.structs[*id].fields.get(index).map(|field| &field.variable.ty)
                }
                _ => None,
            };
            self.initializes(part.ok_or("a composite has too many parts")?, value, "a part")
        })
    }

    /// A string may be shorter than the array that it fills.
    fn initializes(&self, ty: &Type, value: &Expr, what: &str) -> Result {
        if matches!(value.kind, ExprKind::String(_)) {
            Ok(())
        } else {
            self.agrees(ty, value, what)
        }
    }

    fn agrees(&self, wanted: &Type, expr: &Expr, what: &str) -> Result {
        if are_compatible(wanted, &expr.ty, self.spaces) {
            return Ok(());
        }
        Err(format!("{what} is a {:?} where a {wanted:?} is due: {:?}", expr.ty, expr.kind))
    }
}

fn are_compatible(a: &Type, b: &Type, spaces: Spaces) -> bool {
    match (a, b) {
        (Type::Pointer(a), Type::Pointer(b)) => {
            (spaces == Spaces::Unknown || a.space == b.space)
                && are_compatible(&a.pointee, &b.pointee, spaces)
        }
        (Type::Array(a, m), Type::Array(b, n)) => m == n && are_compatible(a, b, spaces),
        _ => a == b,
    }
}

fn require(holds: bool, broken_rule: &str) -> Result {
    if holds { Ok(()) } else { Err(broken_rule.to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Variable;

    /// Validates a function with one undeclared `int`, which `body` is given.
    fn validate(body: impl FnOnce(LocalId) -> Vec<StmtKind>) -> Result {
        let mut function = Function { name: "f".to_owned(), ..Function::default() };
        let x = Variable { name: "x".to_owned(), ty: Type::INT, ..Variable::default() };
        let statements = body(function.locals.alloc(x)).into_iter();
        function.body.statements =
            statements.map(|kind| Stmt::new(kind, Default::default())).collect();
        let mut module = Module::default();
        module.roots.push(module.functions.alloc(function));
        module.validate(Spaces::Inferred)
    }

    #[test]
    fn broken_rules_are_found() {
        let declare = |x| StmtKind::Declare(vec![(x, None)]);
        let set = |x, ty| StmtKind::Expr(Expr::local(x, Type::INT).assign(Expr::integer(1, ty)));
        assert_eq!(validate(|x| vec![declare(x), set(x, Type::INT)]), Ok(()));
        assert_eq!(
            validate(|x| vec![set(x, Type::INT)]).unwrap_err(),
            "in `f`, `x` is out of scope"
        );
        let unconverted = validate(|x| vec![declare(x), set(x, Type::UINT)]).unwrap_err();
        assert!(unconverted.contains("an assigned value"), "{unconverted}");
        assert!(validate(|_| vec![StmtKind::Break]).unwrap_err().contains("`break`"));
    }

    #[test]
    fn an_address_keeps_its_space() {
        let pointer = |space| Type::pointer_to(Type::INT, space);
        let address = |x, space| {
            let kind = ExprKind::AddressOf(Box::new(Expr::local(x, Type::INT)));
            Expr::new(kind, pointer(space), Default::default())
        };
        let check = |expr: &dyn Fn(LocalId) -> Expr| {
            validate(|x| vec![StmtKind::Declare(vec![(x, None)]), StmtKind::Expr(expr(x))])
        };
        assert_eq!(check(&|x| address(x, Space::Private)), Ok(()));
        let taken = check(&|x| address(x, Space::Local)).unwrap_err();
        assert!(taken.contains("a private address is taken for a local one"), "{taken}");
        let cast = check(&|x| address(x, Space::Private).cast(pointer(Space::Global))).unwrap_err();
        assert!(cast.contains("a private address is taken for a global one"), "{cast}");
        let null = Expr::new(ExprKind::Null, pointer(Space::Global), Default::default());
        let compared = check(&|x| address(x, Space::Private).binary(BinaryOp::Equal, null.clone()));
        assert!(compared.unwrap_err().contains("a right operand"));
    }
}
