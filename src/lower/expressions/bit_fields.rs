//! Bit-fields, which OpenCL C lacks, as masks and shifts of unsigned words.
//!
//! Neighbouring bit-fields share words that cover no other member, since another thread may be
//! writing that. A field that no one word can hold is kept in pieces.

use super::order::Operand;
use crate::ir::{self, BinaryOp, Scalar, Type, build};
use crate::lower::Lowerer;
use crate::lower::objects::layout::{self, FieldSlot};
use crate::lower::walk::same_object;
use crate::sema::checked::program::{CheckedProgram, Class, Field};
use crate::sema::checked::tree::{Expr, ExprKind};

/// Some of a field's bits, lowest first.
#[derive(Clone, Copy)]
pub struct Piece {
    pub member: usize,
    /// The lowest bit in the word.
    shift: u32,
    width: u32,
    /// The lowest bit in the field.
    from: u32,
}

/// A bit-field of an object that can be evaluated again and again.
pub struct BitField {
    /// Each piece with its word.
    words: Vec<(ir::Expr, Piece)>,
    ty: Type,
}

/// Adds the words for a run of bit-fields that ends before `limit`, and gives each field's pieces.
pub fn store_run(
    program: &CheckedProgram,
    class: &Class,
    run: &[Field],
    limit: u64,
    members: &mut Vec<ir::Field>,
) -> Vec<Vec<Piece>> {
    let bits = |field: &Field| {
        let (shift, width) = field.bits.unwrap_or_default();
        let start = 8 * field.offset + u64::from(shift);
        start..start + u64::from(width).min(8 * program.size_and_alignment(field.ty).0)
    };
    let widest = run.iter().map(|field| program.size_and_alignment(field.ty).0).max().unwrap_or(1);
    let mut pieces = vec![Vec::new(); run.len()];
    let (mut offset, mut size) = (0, 0);
    for (field, pieces) in run.iter().zip(&mut pieces) {
        let (start, end) = (bits(field).start, bits(field).end);
        let mut next = start;
        while next < end {
            if next >= 8 * (offset + size) {
                offset = next / 8;
                let fits = |size: &u64| {
                    *size <= widest
                        && offset + size <= limit
                        && (class.is_union || offset % size == 0 && *size <= class.alignment)
                };
                size = [8, 4, 2].into_iter().find(fits).unwrap_or(1);
                let word = [Scalar::UChar, Scalar::UShort, Scalar::UInt, Scalar::ULong];
                let word = Type::Scalar(word[size.ilog2() as usize]);
                members.push(layout::member("bits".to_owned(), word, offset));
            }
            let stop = end.min(8 * (offset + size));
            pieces.push(Piece {
                member: members.len() - 1,
                shift: (next - 8 * offset) as u32,
                width: (stop - next) as u32,
                from: (next - start) as u32,
            });
            next = stop;
        }
    }
    pieces
}

fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// The unsigned type in which to work on values of these types.
fn working_type(a: &Type, b: &Type) -> Type {
    let is_wide = |ty: &Type| ty.as_scalar().is_some_and(|scalar| scalar.size() == 8);
    if is_wide(a) || is_wide(b) { Type::ULONG } else { Type::UINT }
}

fn shifted(value: ir::Expr, op: BinaryOp, count: u32) -> ir::Expr {
    if count == 0 { value } else { value.binary(op, build::int(count)) }
}

impl Piece {
    /// This piece of a field's value, where it belongs in a word of this type, in the working type.
    pub fn placed(self, value: ir::Expr, word: &Type) -> ir::Expr {
        let ty = working_type(&value.ty, word);
        if let ir::ExprKind::Integer(value, _) = value.kind {
            return build::hexadecimal(
                (value as u64 >> self.from & mask(self.width)) << self.shift,
                ty,
            );
        }
        let value = shifted(value.cast(ty.clone()), BinaryOp::ShiftRight, self.from);
        let value = value.binary(BinaryOp::BitAnd, build::hexadecimal(mask(self.width), ty));
        shifted(value, BinaryOp::ShiftLeft, self.shift)
    }
}

impl BitField {
    pub(super) fn read(&self) -> ir::Expr {
        let ty =
            (self.words.iter()).fold(self.ty.clone(), |ty, (word, _)| working_type(&ty, &word.ty));
        let parts = self.words.iter().map(|(word, piece)| {
            let low = shifted(word.clone().cast(ty.clone()), BinaryOp::ShiftRight, piece.shift);
            let part =
                low.binary(BinaryOp::BitAnd, build::hexadecimal(mask(piece.width), ty.clone()));
            shifted(part, BinaryOp::ShiftLeft, piece.from)
        });
        let value = parts.reduce(|low, high| low.binary(BinaryOp::BitOr, high));
        let value = value.unwrap_or_else(|| build::zero(ty.clone()));
        if !self.ty.as_scalar().is_some_and(Scalar::is_signed) {
            return value.cast(self.ty.clone());
        }
        // Moving the field to the top and back extends its sign.
        let (signed, bits) = if ty == Type::ULONG { (Type::LONG, 64) } else { (Type::INT, 32) };
        let unused = bits - self.words.iter().map(|(_, piece)| piece.width).sum::<u32>();
        let top = build::explicit_cast(shifted(value, BinaryOp::ShiftLeft, unused), signed);
        shifted(top, BinaryOp::ShiftRight, unused).cast(self.ty.clone())
    }
}

impl<'p> Lowerer<'p> {
    pub(super) fn is_bit_field(&self, expr: &Expr) -> bool {
        match &same_object(expr).kind {
            ExprKind::Field(object, index) => {
                self.class(object.ty).is_some_and(|class| class.fields[*index].bits.is_some())
            }
            _ => false,
        }
    }

    /// If the glvalue is a bit-field: its object, not yet emitted, and its pieces in that.
    pub(super) fn bit_field_operand(&mut self, expr: &'p Expr) -> Option<(Operand, Vec<Piece>)> {
        let ExprKind::Field(object, index) = &same_object(expr).kind else { return None };
        let shape = self.shape(self.program.types.class(object.ty)?);
        let FieldSlot::Bits(pieces) = &shape.fields[*index] else { return None };
        Some((self.operand(|this| this.place(object)), pieces.clone()))
    }

    pub fn bit_field(&mut self, object: &ir::Expr, pieces: &[Piece], ty: Type) -> BitField {
        let words = pieces.iter().map(|&piece| (self.member(object.clone(), piece.member), piece));
        BitField { words: words.collect(), ty }
    }

    pub fn write_bit_field(&mut self, field: &BitField, value: ir::Expr) {
        // The value may change a neighbour, so it comes before the word is read.
        let value =
            if ir::has_effects(&value) || field.words.len() > 1 { self.save(value) } else { value };
        for (word, piece) in &field.words {
            let new = piece.placed(value.clone(), &word.ty);
            let bits = 8 * word.ty.as_scalar().map_or(8, Scalar::size) as u32;
            let others = mask(bits) & !(mask(piece.width) << piece.shift);
            let others = build::hexadecimal(others, new.ty.clone());
            let kept = word.clone().cast(new.ty.clone()).binary(BinaryOp::BitAnd, others);
            self.note_store(word);
            self.emit_assignment(
                word.clone(),
                kept.binary(BinaryOp::BitOr, new).cast(word.ty.clone()),
            );
        }
    }
}
