//! C++20's comparisons: those that another operator stands in for, and a defaulted `==`
//! ([over.match.oper], [class.eq]).

use super::{Call, Candidate};
use crate::sema::prelude::*;

/// The best of the operators of one name, for the operands in one order.
struct RewrittenCandidate {
    op: &'static str,
    is_reversed: bool,
    /// Its conversions are in the order that the operands are written in.
    candidate: Candidate,
}

impl<'a> Checker<'a> {
    /// `a != b` as `!(a == b)`, and `a == b` as `b == a`, where that fits better than as written.
    pub(super) fn rewritten_comparison(
        &mut self,
        op: &str,
        [a, b]: [&Operand; 2],
        at: TokenRange,
    ) -> Checked<Option<Expr>> {
        // Of those that fit equally well, the first counts.
        let forms: &[_] = match op {
            "==" => &[("==", true), ("<=>", false), ("<=>", true)],
            "!=" => &[("==", false), ("==", true), ("<=>", false), ("<=>", true)],
            "<" | "<=" | ">" | ">=" => &[("<=>", false), ("<=>", true)],
            "<=>" => return Err(self.three_way_refusal(at)),
            _ => return Ok(None),
        };
        let is_class = |operand: &Operand| match operand {
            Operand::Value(value) => self.types().class(value.ty).is_some(),
            _ => false,
        };
        if !is_class(a) && !is_class(b) {
            return Ok(None);
        }
        let ordered = |is_reversed| if is_reversed { [b, a] } else { [a, b] }.map(Operand::clone);
        let direct = self.best_comparison(op, &ordered(false), at)?;
        let mut best: Option<RewrittenCandidate> = None;
        for &(other, is_reversed) in forms {
            let operands = ordered(is_reversed);
            let Some(mut candidate) = self.best_comparison(other, &operands, at)? else { continue };
            let declared = candidate.function().and_then(|it| self.functions[it].declared);
            let is_defaulted = declared.is_some_and(|it| self.function_decls[it].is_defaulted());
            if other == "<=>" && matches!(op, "==" | "!=") && !is_defaulted {
                continue;
            }
            if is_reversed {
                candidate.conversions.reverse();
            }
            let holder = best.as_ref().map(|it| (&it.candidate, it.is_reversed));
            if let Some((holder, was_reversed)) = holder.or(direct.as_ref().map(|it| (it, false)))
                && self.preference(&candidate, holder, is_reversed != was_reversed) != Some(true)
            {
                continue;
            }
            best = Some(RewrittenCandidate { op: other, is_reversed, candidate });
        }
        let Some(best) = best else { return Ok(None) };
        if let Some(builtin) = self.builtin_candidate(op, &ordered(false))
            && self.preference(&builtin, &best.candidate, false) == Some(true)
        {
            return Ok(None);
        }
        if best.op == "<=>" {
            return Err(self.three_way_refusal(at));
        }
        let function = best.candidate.function().ok_or(Failure::Silent)?;
        let is_equal = self.call_operator("==", function, ordered(best.is_reversed).into(), at)?;
        if op == "==" { Ok(is_equal) } else { self.unary("!", is_equal, true, at) }.map(Some)
    }

    fn three_way_refusal(&self, at: TokenRange) -> Failure {
        self.refusal(at, "a three-way comparison, `<=>`,", "define `<` and `==`, and use those")
    }

    /// The best operator of this name. An ambiguous one is none, since another name may beat it.
    fn best_comparison(
        &mut self,
        op: &str,
        operands: &[Operand; 2],
        at: TokenRange,
    ) -> Checked<Option<Candidate>> {
        let name = format!("operator{op}");
        let mut call = Call::new(&name, None, operands, at);
        let candidates = self.operator_candidates(op, &mut call)?;
        let Some(best) = self.best_candidate(candidates) else {
            let builtin = self.builtin_candidate(op, operands);
            return self.settle_doubts(builtin.as_ref(), &call).map(|()| None);
        };
        let mut best = self.choose_candidate(vec![best], &call)?;
        // Against an operator of another name or order, a base's member pays for the conversion.
        if let (Some(function), Operand::Value(object)) = (best.function(), &operands[0])
            && let Some(this) = self.program.functions[function].this
            && let Some(class) = self.types().class(object.ty).filter(|_| !this.is(object.ty))
            && let Some(declared) = self.functions[function].declared
            && !self.own_functions(class, &name).contains(&declared)
        {
            let object = Expr::lvalue(ExprKind::Indeterminate, object.ty, at).into();
            let parameter = self.program.types.reference(this, false);
            best.conversions[0] =
                self.implicit_conversion(&object, parameter, false).ok_or(Failure::Silent)?;
        }
        Ok(Some(best))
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
        self.require_complete_type(a.ty, at)?;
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
