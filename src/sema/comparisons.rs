//! C++20's comparisons: those that another operator stands in for, and a defaulted `==`.

use super::overloads::Call;
use super::prelude::*;

impl<'a> Checker<'a> {
    /// `a != b` as `!(a == b)`, and `a == b` as `b == a`, where the user declared only the latter.
    pub fn rewritten_comparison(
        &mut self,
        op: &str,
        [a, b]: [&Operand; 2],
        at: TokenRange,
    ) -> Checked<Option<Expr>> {
        let is_class = |operand: &Operand| match operand {
            Operand::Value(value) => self.types().class(value.ty).is_some(),
            _ => false,
        };
        let has_class = is_class(a) || is_class(b);
        let is_comparison = matches!(op, "==" | "!=" | "<" | "<=" | ">" | ">=");
        if op != "<=>" && (!is_comparison || !has_class || self.has_operator(op, [a, b], at)) {
            return Ok(None);
        }
        for [left, right] in [[a, b], [b, a]] {
            if matches!(op, "==" | "!=") && self.has_operator("==", [left, right], at) {
                let is_equal = self.binary("==", left.clone(), right.clone(), at)?;
                return if op == "==" { Ok(is_equal) } else { self.unary("!", is_equal, true, at) }
                    .map(Some);
            }
        }
        if op == "<=>" || [[a, b], [b, a]].iter().any(|&both| self.has_operator("<=>", both, at)) {
            return self.refuse(
                at,
                "a three-way comparison, `<=>`,",
                "define `<` and `==`, and use those",
            );
        }
        Ok(None)
    }

    fn has_operator(&mut self, op: &str, operands: [&Operand; 2], at: TokenRange) -> bool {
        let (name, operands) = (format!("operator{op}"), operands.map(Operand::clone));
        let candidates = self.operator_candidates(op, &mut Call::new(&name, None, &operands, at));
        candidates.is_ok_and(|candidates| !candidates.is_empty())
    }

    /// The body of a defaulted `==`, which is a member or a friend.
    pub fn memberwise_equality(
        &mut self,
        parameters: &[LocalId],
        at: TokenRange,
    ) -> Checked<Vec<Stmt>> {
        let mut objects = Vec::from_iter(self.this_object(at).ok());
        objects.extend(parameters.iter().map(|&parameter| self.own_local(parameter, at)));
        let [a, b] = &objects[..] else {
            return self.fail(Code::InvalidDeclaration, at, "`==` takes two operands");
        };
        self.measure(a.ty, at)?;
        let mut statements = Vec::new();
        for ((_, a), (_, b)) in self.subobjects(a).into_iter().zip(self.subobjects(b)) {
            self.return_if_unequal(a, b, &mut statements)?;
        }
        statements.push(returning(true, at));
        Ok(statements)
    }

    fn return_if_unequal(&mut self, a: Expr, b: Expr, out: &mut Vec<Stmt>) -> Checked<()> {
        if let Some((left, right)) = self.elements_of(&a)?.zip(self.elements_of(&b)?) {
            return left
                .into_iter()
                .zip(right)
                .try_for_each(|(a, b)| self.return_if_unequal(a, b, out));
        }
        let at = a.at;
        let is_equal = self.binary("==", a.into(), b.into(), at)?;
        let condition = self.builtin_unary("!", is_equal, true, at)?;
        let then = Box::new(returning(false, at));
        out.push(Stmt { kind: StmtKind::If { condition, then, otherwise: None }, at });
        Ok(())
    }
}

fn returning(value: bool, at: TokenRange) -> Stmt {
    Stmt { kind: StmtKind::Return(Some(Expr::integer(value.into(), Type::BOOL, at))), at }
}
