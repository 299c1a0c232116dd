//! Blocks talk through `volatile` global memory, which CUDA keeps out of each multiprocessor's cache.
//!
//! ```text
//! // Before    // After
//! *q = *p;     *q = *CU2CL_FRESH(p);
//!              CU2CL_PUBLISH();
//! ```
//!
//! OpenCL C does not promise that, so each load gets a fence of the device's scope before it, and
//! each store one after it. They are empty for NVIDIA's and AMD's compilers, which do as CUDA does,
//! and on a CPU, whose caches agree by themselves.

use std::mem;

use crate::ir::{
    BuiltinId, Expr, ExprKind, Function, Marks, Module, Space, StmtKind, Type, build, snippet,
};
use crate::marks::{Intrinsic, Scope};
use crate::rewrite::Context;

pub fn run(module: &mut Module, context: &mut Context) {
    if context.settings.abilities.has_fresh_volatiles {
        return;
    }
    let fresh =
        module.add_builtin(Marks::helper(snippet!("CU2CL_FRESH")).doing(Intrinsic::FreshLoad));
    let publish = Marks::opencl("CU2CL_PUBLISH()").needing(snippet!("CU2CL_PUBLISH"));
    let publish = module.add_builtin(publish.doing(Intrinsic::Fence(Scope::Device)));
    let publish = build::call_builtin(publish, Vec::new(), Type::Void);
    for id in module.callee_first(&module.roots) {
        let mut function = mem::take(&mut module.functions[id]);
        Accesses { module, fresh, publish: &publish }.function(&mut function);
        module.functions[id] = function;
    }
}

struct Accesses<'m> {
    module: &'m Module,
    fresh: BuiltinId,
    publish: &'m Expr,
}

impl Accesses<'_> {
    fn function(&self, function: &mut Function) {
        let Function { body, locals, .. } = function;
        body.expand_statements(&mut |mut statement, output| {
            if let StmtKind::Expr(expr) = &mut statement.kind
                && self.is_store(expr)
                && !self.has_store_within(expr)
            {
                self.refresh(expr, true);
                return output.extend([statement, self.publish.clone().into_statement()]);
            }
            // A store whose value may be used becomes `(stored = store, publish, stored)`.
            let mut rewrite = |expr: &mut Expr| {
                self.refresh(expr, true);
                expr.walk_mut(&mut |part| {
                    if self.is_store(part) {
                        let id = locals.alloc(build::variable("stored", part.ty.clone()));
                        output.push(build::declare(id, None));
                        let stored = Expr::local(id, part.ty.clone());
                        let result = build::after(self.publish.clone(), stored.clone());
                        *part = build::after(stored.assign(part.take()), result);
                    }
                });
            };
            if let StmtKind::Loop(repeat) = &mut statement.kind {
                repeat.init.iter_mut().for_each(|init| init.each_expression_mut(&mut rewrite));
            }
            statement.each_expression_mut(&mut rewrite);
            output.push(statement);
        });
    }

    fn is_store(&self, expr: &mut Expr) -> bool {
        let (ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. }) = &mut expr.kind
        else {
            return false;
        };
        self.module.is_volatile(target) && global_pointer(target).is_some()
    }

    fn has_store_within(&self, expr: &mut Expr) -> bool {
        let mut found = false;
        expr.each_operand_mut(&mut |it| it.walk_mut(&mut |part| found |= self.is_store(part)));
        found
    }

    fn refresh(&self, expr: &mut Expr, is_read: bool) {
        let is_polled = is_read && self.module.is_volatile(expr);
        match &mut expr.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) | ExprKind::Member(place, _) => {
                self.refresh(place, false);
            }
            ExprKind::Assign(None, target, value) => {
                self.refresh(target, false);
                self.refresh(value, true);
            }
            _ => expr.each_operand_mut(&mut |operand| self.refresh(operand, true)),
        }
        if let Some(pointer) = global_pointer(expr).filter(|_| is_polled) {
            pointer.kind = ExprKind::Builtin(self.fresh, vec![pointer.clone()]);
        }
    }
}

/// The pointer by which a place in global memory is reached.
fn global_pointer(place: &mut Expr) -> Option<&mut Expr> {
    match &mut place.kind {
        ExprKind::Member(whole, _) => global_pointer(whole),
        ExprKind::Dereference(pointer) | ExprKind::Index(pointer, _) => {
            (pointer.ty.as_pointer()?.space == Space::Global).then_some(pointer)
        }
        _ => None,
    }
}
