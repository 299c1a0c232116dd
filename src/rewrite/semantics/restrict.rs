//! Keeps `restrict` only where threads cannot meet through the pointer.
//!
//! ```text
//! // Before                                        // After
//! void k(int* restrict in, int* restrict out) {    void k(int* restrict in, int* out) {
//!     out[t] = in[t];                                  out[t] = in[t];
//!     __syncthreads();                                 __syncthreads();
//!     out[t + 32] = out[31 - t];                       out[t + 32] = out[31 - t];
//! }                                                }
//! ```
//!
//! To a compiler built on clang, `restrict` says that no call touches the memory, not even a
//! barrier, so it moves loads and stores across one. nvcc does not. So the word is dropped in a
//! function that synchronises, except from a kernel's parameter that is only read or only written.
//! That keeps NVIDIA's read-only loads, which need it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Expr, ExprKind, Function, FunctionId, LocalId, Module, StmtKind, Type};
use crate::marks::Intrinsic;
use crate::rewrite::Context;

pub fn run(module: &mut Module, _: &mut Context) {
    for field in module.structs.values_mut().flat_map(|record| &mut record.fields) {
        field.variable.is_restrict = false;
    }
    let (mut synchronising, mut known) = (FxHashSet::default(), FxHashMap::default());
    for id in module.callee_first(&module.roots) {
        let function = &module.functions[id];
        if !synchronises(module, function, &synchronising) {
            continue;
        }
        synchronising.insert(id);
        let mut kept = function.parameters.clone();
        kept.retain(|&parameter| {
            function.kernel.is_some()
                && function.locals[parameter].is_restrict
                && accesses(module, id, parameter, &mut known) != BOTH
        });
        for (local, variable) in module.functions[id].locals.iter_mut() {
            variable.is_restrict &= kept.contains(&local);
        }
    }
}

/// Whether it may have a barrier, a fence, an atomic operation or a warp's.
fn synchronises(module: &Module, function: &Function, callees: &FxHashSet<FunctionId>) -> bool {
    let mut found = false;
    function.body.walk_statements(&mut |statement| {
        found |= matches!(&statement.kind, StmtKind::Asm(asm) if asm.is_volatile || asm.outputs.is_empty() || !asm.clobbers.is_empty());
    });
    function.body.walk_expressions(&mut |expr| match &expr.kind {
        ExprKind::Call(callee, _) => found |= callees.contains(callee),
        ExprKind::Builtin(id, arguments) => {
            let builtin = &module.builtins[*id];
            let is_load = matches!(&arguments[..], [address] if points_to_const(address));
            let is_maths = builtin.marks.is_pure || builtin.marks.flushes;
            found |= !is_load && !is_maths && builtin.marks.intrinsic != Some(Intrinsic::Printf);
        }
        _ => {}
    });
    found
}

fn points_to_const(pointer: &Expr) -> bool {
    pointer.ty.as_pointer().is_some_and(|pointer| pointer.is_const)
}

type Accesses = u8;
const READ: Accesses = 1;
const WRITE: Accesses = 2;
/// Also for a pointer that goes where it is not followed.
const BOTH: Accesses = READ | WRITE;

type Known = FxHashMap<(FunctionId, LocalId), Accesses>;

/// What a function and its callees do through a parameter, and the pointers made from it.
fn accesses(module: &Module, id: FunctionId, parameter: LocalId, known: &mut Known) -> Accesses {
    if let Some(&found) = known.get(&(id, parameter)) {
        return found;
    }
    let mut uses = Uses { module, known, derived: FxHashSet::from_iter([parameter]), found: 0 };
    let mut count = 0;
    while count < uses.derived.len() {
        count = uses.derived.len();
        module.functions[id].body.walk_statements(&mut |statement| match &statement.kind {
            StmtKind::Declare(variables) => {
                for (local, value) in variables {
                    if value.as_ref().is_some_and(|value| uses.value(value)) {
                        uses.derived.insert(*local);
                    }
                }
            }
            StmtKind::Asm(asm) => {
                asm.outputs.iter().for_each(|(_, place)| uses.access(place, BOTH));
                asm.inputs.iter().for_each(|(_, value)| uses.escape(value));
            }
            _ => statement.each_expression(&mut |expr| _ = uses.value(expr)),
        });
    }
    let found = uses.found;
    known.insert((id, parameter), found);
    found
}

struct Uses<'m> {
    module: &'m Module,
    known: &'m mut Known,
    /// The variables that may hold such a pointer.
    derived: FxHashSet<LocalId>,
    found: Accesses,
}

impl Uses<'_> {
    /// Notes an expression's accesses, and says whether its value may hold such a pointer.
    fn value(&mut self, expr: &Expr) -> bool {
        let mut is_derived = false;
        match &expr.kind {
            ExprKind::Local(id) => is_derived = self.derived.contains(id),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => {
                self.found |= if self.is_in_derived_variable(place) { BOTH } else { 0 };
                is_derived = self.is_in_memory(place);
            }
            _ if expr.is_lvalue() => {
                self.access(expr, READ);
                is_derived = self.is_in_derived_variable(expr);
            }
            ExprKind::Assign(op, target, value) => {
                self.access(target, if op.is_some() { BOTH } else { WRITE });
                match target.kind {
                    ExprKind::Local(id) if self.value(value) => _ = self.derived.insert(id),
                    ExprKind::Local(_) => {}
                    _ => self.escape(value),
                }
                is_derived = self.is_in_derived_variable(target);
            }
            ExprKind::Step { target, .. } => {
                self.access(target, BOTH);
                is_derived = self.is_in_derived_variable(target);
            }
            ExprKind::Call(callee, arguments) => {
                for (&parameter, argument) in
                    self.module.functions[*callee].parameters.iter().zip(arguments)
                {
                    if self.value(argument) {
                        self.found |= accesses(self.module, *callee, parameter, self.known);
                        is_derived = true;
                    }
                }
            }
            ExprKind::Builtin(_, arguments) => {
                for argument in arguments {
                    if self.value(argument) {
                        self.found |= if points_to_const(argument) { READ } else { BOTH };
                        is_derived = true;
                    }
                }
            }
            ExprKind::Cast { operand, .. }
                if expr.ty.as_scalar().is_some() && expr.ty != Type::BOOL =>
            {
                self.escape(operand);
            }
            _ => expr.each_operand(&mut |operand| is_derived |= self.value(operand)),
        }
        is_derived && expr.ty.as_scalar().is_none()
    }

    fn escape(&mut self, value: &Expr) {
        self.found |= if self.value(value) { BOTH } else { 0 };
    }

    fn access(&mut self, place: &Expr, accesses: Accesses) {
        self.found |= if self.is_in_memory(place) { accesses } else { 0 };
    }

    /// Whether a place is reached through such a pointer.
    fn is_in_memory(&mut self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Member(whole, _) => self.is_in_memory(whole),
            ExprKind::Dereference(pointer) => self.value(pointer),
            ExprKind::Index(pointer, index) => self.value(pointer) | self.value(index),
            _ => false,
        }
    }

    fn is_in_derived_variable(&self, place: &Expr) -> bool {
        place.local_under_members().is_some_and(|id| self.derived.contains(&id))
    }
}
