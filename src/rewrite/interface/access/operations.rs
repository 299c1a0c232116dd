//! What builtins and inline PTX do to the memory that their operands point to.

use super::loops::{Direction, ReadKind};
use crate::ir::{Asm, Builtin, Expr, ptx};
use crate::marks::{Atomic, Collective, Intrinsic, Scope};

#[derive(Default)]
pub struct Operation {
    pub read: Option<ReadKind>,
    pub writes: bool,
    /// It adds or subtracts its operand, so it only reads if that is zero.
    pub counts: Option<Direction>,
    /// Its second operand is the value that it expects.
    pub swaps: bool,
    pub fence: Option<Scope>,
    pub collective: Option<Collective>,
    /// What it writes, or orders, is meant for the host too.
    pub is_for_system: bool,
    /// It has a loop of its own.
    pub repeats: bool,
}

impl Operation {
    pub(super) fn of_builtin(builtin: &Builtin, arguments: &[Expr]) -> Self {
        let (marks, atomic) = (&builtin.marks, builtin.marks.atomic());
        let pointers = || arguments.iter().filter_map(|argument| argument.ty.as_pointer());
        let writes = marks.effects().writes && pointers().any(|pointer| !pointer.is_const);
        let is_volatile = pointers().any(|pointer| pointer.is_volatile);
        Self {
            read: Some(match atomic {
                Some(_) => ReadKind::Update,
                None if is_volatile => ReadKind::Fresh,
                None => ReadKind::Plain,
            }),
            writes,
            counts: match atomic {
                Some(Atomic::Add | Atomic::Increment) => Some(Direction::Up),
                Some(Atomic::Subtract | Atomic::Decrement) => Some(Direction::Down),
                _ => None,
            },
            swaps: atomic == Some(Atomic::CompareAndSwap),
            fence: match marks.intrinsic {
                Some(Intrinsic::Fence(scope)) => Some(scope),
                // Memory is read anew after it.
                Some(Intrinsic::Sleep) => Some(Scope::Block),
                _ => None,
            },
            collective: marks.collective(),
            is_for_system: marks.intrinsic == Some(Intrinsic::Fence(Scope::System))
                || writes && is_volatile,
            repeats: false,
        }
    }

    /// PTX that stays as it is may have any instruction, so this goes by their names alone.
    pub(super) fn of_asm(asm: &Asm) -> Self {
        let mut all = Self::default();
        for instruction in ptx::mnemonics(&asm.text) {
            let is_atomic = instruction.is(&["atom"]);
            if instruction.has_address {
                let is_fresh = instruction.is(&["ld", "ldu"])
                    && instruction.has(&["volatile", "acquire", "relaxed", "cg", "cv"]);
                all.read = Some(match all.read {
                    _ if is_fresh => ReadKind::Fresh,
                    None | Some(ReadKind::Plain) if is_atomic => ReadKind::Update,
                    read => read.unwrap_or(ReadKind::Plain),
                });
                all.writes |= !instruction.is(&["ld", "ldu", "ldmatrix", "prefetch"]);
            }
            if is_atomic && instruction.has(&["add", "inc", "dec"]) {
                all.counts =
                    Some(if instruction.has(&["dec"]) { Direction::Down } else { Direction::Up });
            }
            if instruction.is(&["membar", "fence"]) {
                let scope = if instruction.has(&["cta"]) { Scope::Block } else { Scope::Device };
                all.fence = all.fence.max(Some(scope));
            }
            all.swaps |= is_atomic && instruction.has(&["cas"]);
            all.is_for_system |= instruction.has(&["sys", "volatile"]);
            all.repeats |= instruction.is(&["bra"]);
        }
        // A load among them polls, whatever is counted beside it.
        all.counts.take_if(|_| all.read == Some(ReadKind::Fresh));
        all
    }
}
