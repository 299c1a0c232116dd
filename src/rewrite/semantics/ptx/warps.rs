//! Shuffles and votes, as calls of the helpers behind CUDA's own warp functions.

use super::registers::literal;
use super::{Form, Lowering, Refusal, Result};
use crate::headers::Snippet;
use crate::ir::ptx::Operand;
use crate::ir::{BinaryOp, Expr, Marks, Scalar, Type, snippet};
use crate::marks::{Collective, Intrinsic};

impl Lowering<'_> {
    pub(super) fn warp_operation(&mut self, form: &mut Form) -> Result<()> {
        form.take_type()?;
        let opcode = form.opcode;
        match opcode {
            "activemask" => {
                let [destination] = form.operands()?;
                let lanes =
                    self.exchange(Collective::ActiveMask, snippet!("cu2cl_activemask"), Vec::new());
                self.write(destination, lanes)
            }
            "shfl" if form.take("sync") => self.shuffle(form),
            "vote" if form.take("sync") => self.vote(form),
            _ => Err(Refusal::instruction()),
        }
    }

    /// Every mode is a shuffle from a lane that is worked out first.
    fn shuffle(&mut self, form: &mut Form) -> Result<()> {
        let [destination, value, step, bounds, mask] = form.operands()?;
        let (source, limit) = match form.modifiers.pop() {
            Some("up") => ("$0 - ($1 & 31)", ">="),
            Some("down") => ("$0 + ($1 & 31)", "<="),
            Some("bfly") => ("$0 ^ ($1 & 31)", "<="),
            Some("idx") => ("bitselect($1 & 31, $0, ($2 >> 8) & 31)", "<="),
            _ => return Err(Refusal::instruction()),
        };
        let [mask, value, step, bounds] =
            [mask, value, step, bounds].map(|operand| self.read(operand, Scalar::Int));
        let bounds = bounds?;
        let lane = self.read(&Operand::Name("%laneid".to_owned()), Scalar::Int)?;
        let lane = self.simple("lane", lane);

        let source = self.opencl(source, vec![lane.clone(), step?, bounds.clone()], Scalar::Int);
        let source = self.simple("source", source);
        let test = format!("$1 {limit} bitselect($2 & 31, $0, ($2 >> 8) & 31)");
        let is_inside =
            self.opencl(&test, vec![lane.clone(), source.clone(), bounds], Scalar::Bool);
        let is_inside = self.simple("is_inside", is_inside);
        let source =
            self.opencl("$0 ? $1 : $2", vec![is_inside.clone(), source, lane], Scalar::Int);

        let (mask, value) = (mask?.cast(Type::UINT), value?.cast(Type::UINT));
        let operands = vec![mask, value, source, literal(32, Scalar::Int)];
        let value = self.exchange(Collective::Shuffle, snippet!("cu2cl_shfl"), operands);
        match destination {
            Operand::List(pair) => pair
                .iter()
                .zip([value, is_inside])
                .try_for_each(|(to, value)| self.write(to, value)),
            _ => self.write(destination, value),
        }
    }

    fn vote(&mut self, form: &mut Form) -> Result<()> {
        let [destination, predicate, mask] = form.operands()?;
        let (mask, predicate) =
            (self.read(mask, Scalar::UInt)?, self.read(predicate, Scalar::Bool)?);
        let mode = form.take_one_of(&["ballot", "any", "all"]).ok_or_else(Refusal::instruction)?;
        let votes = if mode == "all" { self.not(predicate) } else { predicate };
        let ballot = self.exchange(
            Collective::Ballot,
            snippet!("cu2cl_ballot"),
            vec![mask, votes.cast(Type::INT)],
        );
        let result = match mode {
            "any" => ballot.binary(BinaryOp::NotEqual, literal(0, Scalar::UInt)),
            "all" => ballot.binary(BinaryOp::Equal, literal(0, Scalar::UInt)),
            _ => ballot,
        };
        self.write(destination, result)
    }

    fn exchange(
        &mut self,
        kind: Collective,
        helper: &'static Snippet,
        operands: Vec<Expr>,
    ) -> Expr {
        self.builtin(Marks::helper(helper).doing(Intrinsic::Collective(kind)), operands, Type::UINT)
    }
}
