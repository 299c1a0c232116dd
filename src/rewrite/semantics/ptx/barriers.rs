//! The barriers of a block, by their numbers, and that of a warp.

use super::registers::literal;
use super::{Form, Lowering, Refusal, Result};
use crate::ir::ptx::Operand;
use crate::ir::{BinaryOp, Expr, Marks, Scalar, Type, snippet};
use crate::marks::{Collective, Intrinsic};

/// As for `__syncthreads`.
const BARRIER: &str = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";

impl Lowering<'_> {
    pub(super) fn barrier(&mut self, form: &mut Form) -> Result<()> {
        form.modifiers.retain(|word| !["cta", "aligned"].contains(word));
        let is_for_warp = form.take("warp");
        let (kind, marks, operands) =
            match (form.take_one_of(&["sync", "arrive", "red"]), form.operands) {
                (Some("sync"), [mask]) if is_for_warp => {
                    let operands = vec![self.read(mask, Scalar::UInt)?];
                    (Collective::WarpBarrier, Marks::helper(snippet!("cu2cl_syncwarp")), operands)
                }
                _ if is_for_warp => return Err(Refusal::instruction()),
                (Some("sync"), [Operand::Integer(0)]) => {
                    (Collective::Barrier, Marks::opencl(BARRIER), Vec::new())
                }
                (Some("sync"), which) => {
                    (Collective::NamedBarrier, Marks::default(), self.number_and_threads(which)?)
                }
                (Some("arrive"), which @ [_, _]) => {
                    (Collective::NamedArrival, Marks::default(), self.number_and_threads(which)?)
                }
                (Some("red"), [destination, which @ .., predicate]) => {
                    return self.barrier_vote(form, destination, which, predicate);
                }
                _ => return Err(Refusal::instruction()),
            };
        let call = self.builtin(marks.doing(Intrinsic::Collective(kind)), operands, Type::Void);
        self.emit(call);
        Ok(())
    }

    /// With no count of threads, a barrier is for the whole block, which the count zero stands for.
    fn number_and_threads(&mut self, operands: &[Operand]) -> Result<Vec<Expr>> {
        let (number, threads) = match operands {
            [number] => (number, &Operand::Integer(0)),
            [number, threads] => (number, threads),
            _ => return Err(Refusal::instruction()),
        };
        if matches!(number, Operand::Integer(number) if !(0..16).contains(number)) {
            return Err(Refusal::new("a barrier whose number is not from 0 to 15"));
        }
        Ok(vec![self.read(number, Scalar::UInt)?, self.read(threads, Scalar::UInt)?])
    }

    /// Each kind is a count: all threads agree if none votes for the opposite.
    fn barrier_vote(
        &mut self,
        form: &mut Form,
        destination: &Operand,
        which: &[Operand],
        predicate: &Operand,
    ) -> Result<()> {
        form.take_type()?;
        let comparison =
            match form.take_one_of(&["popc", "and", "or"]).ok_or_else(Refusal::instruction)? {
                "and" => Some(BinaryOp::Equal),
                "or" => Some(BinaryOp::NotEqual),
                _ => None,
            };
        let (kind, marks, mut operands) = match which {
            [Operand::Integer(0)] => (
                Collective::BlockVote,
                Marks::helper(snippet!("cu2cl_syncthreads_count")),
                Vec::new(),
            ),
            _ => (Collective::NamedVote, Marks::default(), self.number_and_threads(which)?),
        };
        let predicate = self.read(predicate, Scalar::Bool)?;
        let vote =
            if comparison == Some(BinaryOp::Equal) { self.not(predicate) } else { predicate };
        operands.push(vote.cast(Type::INT));
        let count = self.builtin(marks.doing(Intrinsic::Collective(kind)), operands, Type::INT);
        match comparison {
            Some(op) => self.write(destination, count.binary(op, literal(0, Scalar::Int))),
            None => self.write(destination, count),
        }
    }
}
