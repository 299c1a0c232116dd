//! Makes kernels' parameters ones that OpenCL C 1.2 allows: no `bool`, no pointer to a pointer, and
//! no struct that holds a `bool` or a pointer.
//!
//! ```text
//! // Before                     // After
//! kernel void k(bool flag) {    kernel void k(uchar flag) {
//!     if (flag) …                   if ((bool)flag) …
//! ```

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::describe::Description;
use crate::ir::{
    Comments, Expr, ExprKind, Field, Function, LocalId, Module, Origin, Pointer, Scalar, Space,
    Struct, StructId, Type, build, post_order,
};

/// A pointer inside a struct that is passed by value.
pub struct MemberPointer {
    pub parameter: usize,
    pub offset: u64,
    /// The index of a field or element at each level.
    path: Vec<usize>,
    pub ty: Type,
}

/// The pointers in a kernel's structs, in order. What a union holds is anyone's guess, so its bytes
/// are passed as they are; the flag says whether a pointer may be among them.
pub fn member_pointers(module: &Module, kernel: &Function) -> (Vec<MemberPointer>, bool) {
    let mut search = Search { module, found: Vec::new(), has_hidden: false };
    for (parameter, &id) in kernel.parameters.iter().enumerate() {
        if let ty @ Type::Struct(_) = &kernel.locals[id].ty {
            search.visit(ty, parameter, 0, &[]);
        }
    }
    (search.found, search.has_hidden)
}

struct Search<'s> {
    module: &'s Module,
    found: Vec<MemberPointer>,
    has_hidden: bool,
}

impl Search<'_> {
    fn visit(&mut self, ty: &Type, parameter: usize, offset: u64, path: &[usize]) {
        let module = self.module;
        let inner = |index| [path, &[index]].concat();
        match ty {
            _ if !super::placement::holds_pointers(module, ty) => {}
            Type::Struct(id) if module.structs[*id].is_union => self.has_hidden = true,
            Type::Struct(id) => {
                for (index, field) in module.structs[*id].fields.iter().enumerate() {
                    self.visit(&field.variable.ty, parameter, offset + field.offset, &inner(index));
                }
            }
            Type::Array(element, length) => {
                let size = module.size_and_alignment(element).0;
                for index in 0..*length {
                    self.visit(element, parameter, offset + index * size, &inner(index as usize));
                }
            }
            _ => {
                let (path, ty) = (path.to_vec(), ty.clone());
                self.found.push(MemberPointer { parameter, offset, path, ty });
            }
        }
    }
}

/// Adds a buffer for each pointer in a struct, and has the kernel put it in its place.
///
/// ```text
/// // Before                     // After
/// kernel void k(Span span) {    kernel void k(Span span, __global float* span_data) {
///                                   span.data = span_data;
/// ```
pub fn add_member_pointers(module: &mut Module, description: &mut Description) {
    for root in module.roots.clone() {
        let mut kernel = std::mem::take(&mut module.functions[root]);
        let mut assignments = Vec::new();
        for member in description.member_pointers(root) {
            let whole = kernel.parameters[member.parameter];
            kernel.locals[whole].is_const = false;
            let (place, name) = follow(module, &kernel, whole, &member.path);
            // A member that the kernel also aims at other spaces is an integer by now.
            let is_plain = place.ty.as_pointer().is_some();
            let ty = if is_plain {
                place.ty.clone()
            } else {
                Type::pointer_to(Type::Void, Space::Global)
            };
            let buffer = kernel.locals.alloc(build::variable(name, ty));
            kernel.parameters.push(buffer);
            let value = build::local(&kernel, buffer).cast(place.ty.clone());
            assignments.push(place.assign(value).into_statement());
        }
        kernel.body.statements.splice(0..0, assignments);
        module.functions[root] = kernel;
    }
}

/// A member of a parameter, which is made writable, and a name for it.
fn follow(
    module: &mut Module,
    kernel: &Function,
    whole: LocalId,
    path: &[usize],
) -> (Expr, String) {
    let (mut place, mut name) = (build::local(kernel, whole), kernel.locals[whole].name.clone());
    for &index in path {
        let span = place.span;
        place = if let Type::Struct(id) = place.ty {
            let field = &mut module.structs[id].fields[index].variable;
            field.is_const = false;
            name = format!("{name}_{}", field.name);
            Expr::new(ExprKind::Member(place.into(), index), field.ty.clone(), span)
        } else {
            name = format!("{name}_{index}");
            let ty = build::element(&place.ty).clone();
            let first = build::decay(place, Space::Private);
            let index = Expr::integer(index as i128, Type::INT);
            Expr::new(ExprKind::Index(first.into(), index.into()), ty, span)
        };
    }
    (place, name)
}

/// Replaces each forbidden parameter by one with the same bytes, from which the kernel first makes
/// the variable that the author declared.
pub fn make_legal(module: &mut Module) {
    let mut unions = FxHashMap::default();
    for root in module.roots.clone() {
        if module.functions[root].kernel.is_none() {
            continue;
        }
        let mut kernel = std::mem::take(&mut module.functions[root]);
        let mut prologue = Vec::new();
        for (index, id) in kernel.parameters.clone().into_iter().enumerate() {
            let ty = kernel.locals[id].ty.clone();
            let value = match &ty {
                Type::Pointer(pointer)
                    if pointer.pointee.without_arrays().as_pointer().is_some() =>
                {
                    let opaque = Pointer { pointee: Type::ULONG, may_alias: false, ..**pointer };
                    build::replace_parameter(&mut kernel, index, Type::Pointer(Rc::new(opaque)))
                        .cast(ty)
                }
                Type::Scalar(Scalar::Bool) if !retype_flag(&mut kernel, id) => {
                    build::replace_parameter(&mut kernel, index, Type::Scalar(Scalar::UChar))
                        .cast(ty)
                }
                &Type::Struct(record) if needs_bytes(module, record) => {
                    let both = *unions.entry(record).or_insert_with(|| with_bytes(module, record));
                    let bytes = module.structs[both].fields[0].variable.ty.clone();
                    let bytes = build::replace_parameter(&mut kernel, index, bytes);
                    let span = bytes.span;
                    let both =
                        Expr::new(ExprKind::Union(0, bytes.into()), Type::Struct(both), span);
                    build::member(both, 1, ty)
                }
                _ => continue,
            };
            prologue.push(build::declare(id, Some(value)));
        }
        kernel.body.statements.splice(0..0, prologue);
        module.functions[root] = kernel;
    }
}

/// Besides what OpenCL forbids, PoCL 3.1 garbles a struct that is aligned beyond a word.
fn needs_bytes(module: &Module, id: StructId) -> bool {
    let record = &module.structs[id];
    let is_forbidden = |field: &Field| {
        matches!(field.variable.ty.without_arrays(), Type::Pointer(_) | &Type::BOOL)
    };
    record.alignment > 8 && !record.has_opencl_twin()
        || (post_order([id], |id| module.held_structs(id)).into_iter())
            .any(|part| module.structs[part].fields.iter().any(is_forbidden))
}

/// A union of a struct's bytes, as a struct of integers, and the struct itself.
fn with_bytes(module: &mut Module, id: StructId) -> StructId {
    let Struct { name, size, alignment, origin, .. } = module.structs[id].clone();
    let words = [Scalar::ULong, Scalar::UInt, Scalar::UShort];
    let word = words.into_iter().find(|word| word.size() <= alignment).unwrap_or(Scalar::UChar);
    let field = |name, ty| Field { variable: build::variable(name, ty), ..Field::default() };
    let origin =
        Origin { position: origin.position, is_library: origin.is_library, ..Origin::default() };
    let comment = format!("// The bytes of `{name}`, as a kernel takes them.");
    let comments = Comments { before: vec![comment], after: None };
    let bytes = module.structs.alloc(Struct {
        name: format!("{name}_bytes"),
        is_union: false,
        fields: vec![field("words", Type::Array(Type::Scalar(word).into(), size / word.size()))],
        size,
        alignment: word.size(),
        origin: Origin { comments, ..origin.clone() },
        ..Struct::default()
    });
    let fields = vec![field("bytes", Type::Struct(bytes)), field("value", Type::Struct(id))];
    let name = format!("{name}_union");
    module.structs.alloc(Struct {
        name,
        is_union: true,
        fields,
        size,
        alignment,
        origin,
        ..Struct::default()
    })
}

/// Makes a `bool` parameter a `uchar` under its own name, if the kernel only reads it.
fn retype_flag(kernel: &mut Function, id: LocalId) -> bool {
    let is_flag = |expr: &Expr| matches!(expr.kind, ExprKind::Local(local) if local == id);
    let mut is_only_read = true;
    kernel.body.walk_expressions(&mut |expr| match &expr.kind {
        ExprKind::AddressOf(target) | ExprKind::Assign(_, target, _) => {
            is_only_read &= !is_flag(target);
        }
        _ => {}
    });
    if is_only_read {
        let byte = Type::Scalar(Scalar::UChar);
        kernel.body.walk_expressions_mut(&mut |expr| {
            if is_flag(expr) {
                *expr = Expr { ty: byte.clone(), ..expr.take() }.cast(Type::BOOL);
            }
        });
        (kernel.locals[id].ty, kernel.locals[id].alias) = (byte, None);
    }
    is_only_read
}
