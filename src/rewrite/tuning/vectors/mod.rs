//! CUDA's vector types become OpenCL's where size and alignment agree.
//!
//! ```text
//! // Before        // After
//! p->x += v->x;    float early_y = v->y;
//! p->y += v->y;    ((__global float*)p)[0] += v->x;
//!                  ((__global float*)p)[1] += early_y;
//! ```
//!
//! The others (`float3`, `double4`, `int1`) stay structs. A component of an OpenCL vector is not an
//! object: it has no address, and compilers store to it by rewriting the whole vector, which would
//! undo another thread's store to its neighbour. So `&v.y` becomes `(float*)&v + 1`, and a store to
//! a component in memory that threads share goes through such a pointer.

mod early_reads;

use std::rc::Rc;

use la_arena::Arena;
use rustc_hash::FxHashSet;

use crate::ir::{
    BinaryOp, Expr, ExprKind, Module, Pointer, Space, StmtKind, Struct, StructId, Type, Variable,
};
use crate::marks::Template;
use crate::rewrite::Context;
use early_reads::EarlyReads;

pub fn run(module: &mut Module, _context: &mut Context) {
    let mut vectors = FxHashSet::default();
    for (id, record) in module.structs.iter_mut() {
        if let Some(name) = opencl_name(record) {
            record.origin.marks.opencl = Some(Template::new(&name));
            record.name = name;
            vectors.insert(id);
        }
    }
    if vectors.is_empty() {
        return;
    }
    for id in module.callee_first(&module.roots) {
        let function = &mut module.functions[id];
        EarlyReads { builtins: &module.builtins, vectors: &vectors, locals: &mut function.locals }
            .function(&mut function.body);
        let components = Components { vectors: &vectors, locals: &function.locals };
        function.body.walk_expressions_mut(&mut |expr| components.rewrite(expr));
        function.body.walk_statements_mut(&mut |statement| {
            if let StmtKind::Asm(asm) = &mut statement.kind {
                asm.outputs.iter_mut().for_each(|(_, target)| components.isolate(target));
            }
        });
    }
    let components = Components { vectors: &vectors, locals: &Arena::new() };
    for initializer in module.globals.values_mut().filter_map(|global| global.initializer.as_mut())
    {
        initializer.walk_mut(&mut |expr| components.rewrite(expr));
    }
}

fn opencl_name(record: &Struct) -> Option<String> {
    record.origin.marks.is_vector.then_some(())?;
    let scalar = record.fields.first()?.variable.ty.as_scalar()?;
    let count = record.fields.len() as u64;
    let agrees = matches!(count, 2 | 4)
        && record.size == count * scalar.size()
        && record.alignment == record.size;
    agrees.then(|| format!("{}{count}", scalar.name()))
}

struct Components<'f> {
    vectors: &'f FxHashSet<StructId>,
    locals: &'f Arena<Variable>,
}

impl Components<'_> {
    fn rewrite(&self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } => self.isolate(target),
            ExprKind::AddressOf(component) => {
                if let Some((first, index)) = self.split(component, expr.ty.clone()) {
                    *expr = match index {
                        0 => first,
                        _ => first.binary(BinaryOp::Add, Expr::integer(index, Type::INT)),
                    };
                }
            }
            _ => {}
        }
    }

    /// Makes a store to a component touch nothing else, if other threads could tell.
    fn isolate(&self, target: &mut Expr) {
        let memory = self.memory(target);
        if memory.space == Space::Private {
            return;
        }
        let pointer = Type::Pointer(Rc::new(Pointer { pointee: target.ty.clone(), ..memory }));
        if let Some((first, index)) = self.split(target, pointer) {
            target.kind = ExprKind::Index(first.into(), Expr::integer(index, Type::INT).into());
        }
    }

    /// If this is a component, takes it apart: its vector's address as a `pointer`, and its index.
    fn split(&self, component: &mut Expr, pointer: Type) -> Option<(Expr, i128)> {
        let ExprKind::Member(vector, index) = &mut component.kind else { return None };
        vector.ty.as_struct().filter(|id| self.vectors.contains(id))?;
        let whole = Pointer { pointee: vector.ty.clone(), ..pointer.as_pointer()?.clone() };
        let address = ExprKind::AddressOf(vector.take().into());
        let address = Expr::new(address, Type::Pointer(whole.into()), component.span);
        Some((address.cast(pointer), *index as i128))
    }

    /// The space and qualifiers of the memory that an lvalue is in.
    fn memory(&self, lvalue: &Expr) -> Pointer {
        match &lvalue.kind {
            ExprKind::Member(object, _) => self.memory(object),
            ExprKind::Index(pointer, _) | ExprKind::Dereference(pointer) => {
                pointer.ty.as_pointer().cloned().unwrap_or_default()
            }
            ExprKind::Local(id) => {
                let Variable { space, is_volatile, .. } = self.locals[*id];
                Pointer { space, is_volatile, ..Pointer::default() }
            }
            _ => Pointer::default(),
        }
    }
}
