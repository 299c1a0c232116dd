//! The bytes that a variable starts with, for the host to upload.

use crate::diagnostics::{Code, Problem};
use crate::ir::{self, BinaryOp, Image};
use crate::lower::Lowerer;
use crate::lower::walk::is_glvalue;
use crate::sema::checked::program::Field;
use crate::sema::checked::tree::{Expr, ExprKind};
use crate::sema::checked::types::{Scalar, Type};
use crate::sema::constant::number::Number;

/// What a pointer in constant form comes to: a variable or none, and a number of bytes.
type Address = (Option<ir::GlobalId>, i64);

/// Stores the low bits of a value, starting at this bit. The image grows only for what is not zero.
fn set_bits(image: &mut Image, position: u64, width: u32, value: u64) {
    let bits = u128::from(value & u64::MAX >> (64 - width.clamp(1, 64))) << (position % 8);
    for (byte, index) in bits.to_le_bytes().into_iter().zip((position / 8) as usize..) {
        if byte != 0 {
            image.bytes.resize(image.bytes.len().max(index + 1), 0);
            image.bytes[index] |= byte;
        }
    }
}

impl<'p> Lowerer<'p> {
    /// The image of a value in constant form, unless it is all zero.
    pub(super) fn image(&mut self, ty: Type, value: &'p Expr) -> Option<Image> {
        let mut image = Image::default();
        self.serialise(&mut image, 0, value);
        let is_zero = image.bytes.is_empty() && image.addresses.is_empty();
        (!is_zero).then(|| {
            image.bytes.resize(self.program.size_and_alignment(ty).0 as usize, 0);
            image
        })
    }

    fn serialise(&mut self, image: &mut Image, offset: u64, value: &'p Expr) {
        let scalar = self.program.arithmetic(value.ty).unwrap_or(Scalar::ULong);
        let mut set = |number: Number| set_bits(image, 8 * offset, 64, number.to_bits(scalar));
        match &value.kind {
            ExprKind::Zero | ExprKind::Null | ExprKind::Indeterminate => {}
            ExprKind::Integer(number) => set(Number::Integer(*number)),
            ExprKind::Float(number) => set(Number::Float(*number)),
            ExprKind::Union(field, inner) => {
                if let Some(class) = self.class(value.ty) {
                    self.serialise_field(image, offset, &class.fields[*field], inner);
                }
            }
            ExprKind::Aggregate { elements, filler } => match self.class(value.ty) {
                Some(class) => {
                    for (base, element) in class.bases.iter().zip(elements) {
                        self.serialise(image, offset + base.offset, element);
                    }
                    for (field, element) in
                        class.fields.iter().zip(elements.iter().skip(class.bases.len()))
                    {
                        self.serialise_field(image, offset, field, element);
                    }
                }
                None => {
                    let (element, length) =
                        self.program.types.element(value.ty).unwrap_or((value.ty, None));
                    let size = self.program.size_and_alignment(element).0;
                    let filler = filler.as_deref().filter(|filler| !filler.is_zero());
                    for (element, index) in elements
                        .iter()
                        .chain(filler.into_iter().cycle())
                        .zip(0..length.unwrap_or(0))
                    {
                        self.serialise(image, offset + index * size, element);
                    }
                }
            },
            _ => match if is_glvalue(value) {
                self.object_address(value)
            } else {
                self.pointer_address(value)
            } {
                Some((Some(global), bytes)) => image.addresses.push((offset, global, bytes)),
                Some((None, number)) => set_bits(image, 8 * offset, 64, number as u64),
                None => {
                    let problem = Problem::new(
                        Code::Unsupported,
                        self.span(value.at),
                        "this initialiser of a device variable is not supported",
                    );
                    self.problems.push(problem.help("assign the value in a kernel"));
                }
            },
        }
    }

    fn serialise_field(&mut self, image: &mut Image, object: u64, field: &Field, value: &'p Expr) {
        match (field.bits, &value.kind) {
            (Some((shift, width)), ExprKind::Integer(number)) => {
                set_bits(
                    image,
                    8 * (object + field.offset) + u64::from(shift),
                    width,
                    *number as u64,
                );
            }
            _ => self.serialise(image, object + field.offset, value),
        }
    }

    fn pointer_address(&mut self, pointer: &'p Expr) -> Option<Address> {
        match &pointer.kind {
            ExprKind::Null => Some((None, 0)),
            ExprKind::Integer(number) => Some((None, *number as i64)),
            ExprKind::AddressOf(object) | ExprKind::Decay(object) => self.object_address(object),
            ExprKind::Convert { operand, is_hierarchy: false, .. } => self.pointer_address(operand),
            ExprKind::Binary(BinaryOp::Add, start, index) => self.element_address(start, index),
            _ => None,
        }
    }

    fn element_address(&mut self, start: &'p Expr, index: &Expr) -> Option<Address> {
        let ExprKind::Integer(index) = index.kind else { return None };
        let size = self.program.size_and_alignment(self.program.types.pointee(start.ty)?).0;
        let (global, bytes) = self.pointer_address(start)?;
        Some((global, bytes.wrapping_add((index as i64).wrapping_mul(size as i64))))
    }

    fn object_address(&mut self, object: &'p Expr) -> Option<Address> {
        let (whole, offset) = match &object.kind {
            ExprKind::Global(id) => return Some((Some(self.global(*id)), 0)),
            ExprKind::Function(id) => return Some((None, self.number_of(*id).into())),
            ExprKind::String(bytes) => return Some((Some(self.string_variable(object, bytes)), 0)),
            ExprKind::Index(start, index) => return self.element_address(start, index),
            ExprKind::Dereference(pointer) => return self.pointer_address(pointer),
            ExprKind::Convert { operand, .. } => (operand, 0),
            ExprKind::Field(whole, index) => (whole, self.class(whole.ty)?.fields[*index].offset),
            ExprKind::Base(whole, index) => (whole, self.class(whole.ty)?.bases[*index].offset),
            _ => return None,
        };
        self.object_address(whole).map(|(global, bytes)| (global, bytes + offset as i64))
    }

    /// A string that an image points to is a variable, since the host must know its address.
    fn string_variable(&mut self, string: &'p Expr, bytes: &[u8]) -> ir::GlobalId {
        let (ty, span) = (self.ty(string.ty), self.span(string.at));
        let global = ir::Global {
            initializer: Some(self.characters(string, ty.clone())),
            variable: ir::Variable {
                name: "string".to_owned(),
                ty,
                is_const: true,
                span,
                ..Default::default()
            },
            storage: ir::Storage::Device,
            image: Some(Image { bytes: bytes.to_vec(), addresses: Vec::new() }),
            is_unknown_to_host: false,
            origin: ir::Origin {
                span,
                position: string.at.start,
                is_library: true,
                ..Default::default()
            },
        };
        self.module.globals.alloc(global)
    }
}
