//! What builtins and inline PTX do to the memory that their operands point to.

use super::loops::{Direction, ReadKind};
use crate::ir::{Asm, Builtin, Expr, words};
use crate::marks::{Atomic, Intrinsic, Scope};

#[derive(Default)]
pub struct Effects {
    pub read: Option<ReadKind>,
    pub writes: bool,
    /// It adds or subtracts its operand, so it only reads if that is zero.
    pub counts: Option<Direction>,
    /// Its second operand is the value that it expects.
    pub swaps: bool,
    /// It is a fence for the device at least.
    pub fences: bool,
    /// What it writes, or orders, is meant for the host too.
    pub is_for_system: bool,
    /// It has a loop of its own.
    pub repeats: bool,
}

impl Effects {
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
            fences: matches!(
                marks.intrinsic,
                Some(Intrinsic::Fence(Scope::Device | Scope::System))
            ),
            is_for_system: marks.intrinsic == Some(Intrinsic::Fence(Scope::System))
                || writes && is_volatile,
            repeats: false,
        }
    }

    /// PTX that stays as it is may have any instruction, so this goes by its words alone.
    pub(super) fn of_asm(asm: &Asm) -> Self {
        let has = |wanted: &[&str]| words(&asm.text).any(|word| wanted.contains(&word));
        let is_fresh = has(&["volatile", "acquire", "relaxed", "cg", "cv"]);
        let only_loads = |instruction: &str| {
            words(instruction).any(|word| ["ld", "ldu", "ldmatrix", "prefetch"].contains(&word))
        };
        let mut accesses = asm.text.split(';').filter(|instruction| instruction.contains('['));
        let read = match has(&["ld", "ldu"]) {
            true if is_fresh => ReadKind::Fresh,
            _ if has(&["atom"]) => ReadKind::Update,
            _ => ReadKind::Plain,
        };
        Self {
            read: accesses.clone().next().map(|_| read),
            writes: !accesses.all(only_loads),
            counts: match read {
                ReadKind::Update if has(&["dec"]) => Some(Direction::Down),
                ReadKind::Update if has(&["add", "inc"]) => Some(Direction::Up),
                _ => None,
            },
            swaps: read == ReadKind::Update && has(&["cas"]),
            fences: has(&["membar", "fence"]) && !has(&["cta"]),
            is_for_system: has(&["sys", "volatile"]),
            repeats: has(&["bra"]),
        }
    }
}
