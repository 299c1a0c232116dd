//! Gives every pointer an address space.
//!
//! ```text
//! // Before                         // After
//! void clear(int* p) { *p = 0; }    void clear_global(__global int* p) { *p = 0; }
//!                                   void clear_local(__local int* p) { *p = 0; }
//! clear(out);                       clear_global(out);
//! clear(tile);                      clear_local(tile);
//! ```
//!
//! Each function becomes a system of [`constraints`] over [`shape`]s, which [`solve`] solves for
//! each combination of arguments. [`specialise`] then copies functions and [`types`] for each
//! combination. A pointer that may be in several spaces becomes a [`tagged`] integer.

mod clones;
mod constraints;
mod expressions;
mod integers;
mod queries;
mod shape;
mod solve;
mod specialise;
mod split;
mod tagged;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::interface::{placement, shared};
use crate::diagnostics::{Code, Problem};
use crate::ir::{Expr, ExprKind, FunctionId, GlobalId, Module, Type};
use shape::Facts;

/// What later passes need to know.
pub struct Findings {
    /// The roots that follow an address that none of their arguments gave them.
    pub follow_foreign_addresses: FxHashSet<FunctionId>,
    /// The `extern __shared__` arrays that share their memory with one of another type.
    pub aliased: FxHashSet<GlobalId>,
}

/// Replaces all functions by their specialised copies. The roots keep their order.
pub fn run(module: &mut Module, context: &mut Context) -> Findings {
    let functions = module.callee_first(&module.roots);
    let splits = (functions.iter().map(|&id| (id, split::split(&mut module.functions[id]))))
        .collect::<FxHashMap<_, _>>();
    let querying = (functions.into_iter())
        .filter(|&id| queries::has_queries(module, &module.functions[id]))
        .collect::<FxHashSet<_>>();
    let aliased = shared::aliased_arrays(module);
    let specialise = |module: &Module| {
        specialise::run(&Input { module, splits: &splits, querying: &querying, aliased: &aliased })
    };
    let mut specialised = specialise(module);
    if specialised.as_ref().is_ok_and(|specialised| !specialised.stored_constants.is_empty()) {
        // Another kernel may load that address, and would take it for a global one.
        placement::move_addressed_constants(module);
        specialised = specialise(module);
    }
    let specialised = match specialised {
        Ok(specialised) => specialised,
        Err(function) => {
            refuse_all(module, function, context);
            return Findings { follow_foreign_addresses: FxHashSet::default(), aliased };
        }
    };
    for (function, span) in specialised.stored_constants {
        let message = "the address of a string literal is stored in device memory";
        let help = "keep the text in a `__device__` array of `char`, or store an index";
        context
            .problems
            .push((function, Problem::new(Code::AddressSpace, span, message).help(help)));
    }
    context.problems.extend(specialised.problems);
    *module = specialised.module;
    Findings { follow_foreign_addresses: specialised.follow_foreign_addresses, aliased }
}

/// Inference has given up at this function, so no kernel has its spaces.
fn refuse_all(module: &Module, overused: FunctionId, context: &mut Context) {
    let origin = &module.functions[overused].origin;
    let message = format!(
        "`{}` is called with more than {} combinations of address spaces",
        origin.source_name,
        solve::MOST_SIGNATURES
    );
    let problem = || Problem::new(Code::LimitExceeded, origin.span, message.clone());
    context.problems.extend(module.roots.iter().map(|&root| (root, problem())));
}

/// The module as inference reads it.
struct Input<'p> {
    module: &'p Module,
    splits: &'p FxHashMap<FunctionId, split::Splits>,
    /// The functions that ask which space a pointer is in.
    querying: &'p FxHashSet<FunctionId>,
    aliased: &'p FxHashSet<GlobalId>,
}

impl Input<'_> {
    fn facts_of_global(&self, id: GlobalId) -> Facts {
        let aliases = if self.aliased.contains(&id) { Facts::ALIASES } else { Facts::empty() };
        let global = &self.module.globals[id];
        let of_space = if global.storage.is_shared() { Facts::of_own } else { Facts::of };
        of_space(global.variable.space) | aliases
    }

    /// What a pointer to a member of this type gains: a union's members overlap.
    fn overlap(&self, ty: &Type) -> Facts {
        let is_union = ty.as_struct().is_some_and(|id| self.module.structs[id].is_union);
        if is_union { Facts::ALIASES } else { Facts::empty() }
    }

    /// Whether callers must pass this function plain pointers. Users' functions never need them,
    /// and may hold barriers, which a dispatch could put under a branch.
    fn is_dispatched(&self, id: FunctionId) -> bool {
        self.querying.contains(&id) && self.module.functions[id].origin.is_library
    }
}

/// Whether an expression's first operand is memory that it works on, not a value that it reads.
fn takes_place(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(expr.kind, Member(..) | AddressOf(_) | Decay(_) | Assign(..) | Step { .. })
}

/// Whether C's aliasing rules restrict accesses of this type.
pub fn is_aliasable(ty: &Type) -> bool {
    integers::reinterprets(None, ty)
}
