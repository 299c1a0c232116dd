//! Tells copies apart: by their text, so that equal ones are kept once, and by their names.

use std::mem::Discriminant;
use std::rc::Rc;

use crate::ir::{BuiltinId, ConstantId, ExprKind, Function, FunctionId, LocalId, Type};

/// A name has at most so many words; numbers tell the rest apart.
const MOST_WORDS: usize = 4;

/// One of the things in which copies of a function can differ.
#[derive(PartialEq, Eq, Hash)]
pub enum Detail {
    Type(Type),
    Operation(Discriminant<ExprKind>),
    Integer(i128),
    Text(Rc<[u8]>),
    Local(LocalId),
    Constant(ConstantId),
    Builtin(BuiltinId),
    Callee(FunctionId),
}

/// Two copies of one function read the same if their fingerprints are equal.
pub fn fingerprint(function: &Function) -> Vec<Detail> {
    let types = function.locals.values().map(|variable| &variable.ty).chain([&function.result]);
    let mut details: Vec<_> = types.cloned().map(Detail::Type).collect();
    function.body.walk_expressions(&mut |expr| {
        details.push(Detail::Type(expr.ty.clone()));
        details.push(match &expr.kind {
            ExprKind::Integer(value, _) => Detail::Integer(*value),
            ExprKind::String(text) => Detail::Text(text.clone()),
            ExprKind::Local(id) => Detail::Local(*id),
            ExprKind::Constant(id) => Detail::Constant(*id),
            ExprKind::Builtin(id, _) => Detail::Builtin(*id),
            ExprKind::Call(id, _) => Detail::Callee(*id),
            other => Detail::Operation(std::mem::discriminant(other)),
        });
    });
    details
}

/// For each copy, what its name gains: its words for the pointers that differ among the copies.
pub fn suffixes<Id: Copy>(copies: &[(Id, Vec<&str>)]) -> Vec<(Id, String)> {
    let Some((_, first)) = copies.first() else { return Vec::new() };
    let differs = |&index: &usize| copies.iter().any(|(_, words)| words[index] != first[index]);
    let telling: Vec<usize> = (0..first.len()).filter(differs).collect();
    let suffix = |words: &[&str]| {
        let mut chosen: Vec<&str> = telling.iter().map(|&index| words[index]).collect();
        if chosen.iter().all(|word| *word == chosen[0]) {
            chosen.dedup();
        }
        chosen.iter().take(MOST_WORDS).flat_map(|word| ["_", word]).collect()
    };
    copies.iter().map(|(id, words)| (*id, suffix(words))).collect()
}
