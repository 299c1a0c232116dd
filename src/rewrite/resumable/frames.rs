//! Gives resumable threads the memory in which they keep their variables while they are suspended.
//!
//! ```text
//! // Before                     // After
//! void f(…, thread) {           void f(…, thread, f_frame* frame, __global f_store* store) {
//!     int i;
//!     __global int a[999];
//!     … a[i] … g(thread) …          … store->a[frame->i] … g(thread, &frame->g) …
//! }                             }
//! ```
//!
//! A frame is private, so that it can stay in registers, and [`slots`] copies it out and in when a
//! work-item changes threads. A store holds what is too large for that, or must keep its address.
//! No function calls itself, so each has one of its kind for each callee. A kernel's own store is
//! its block's, with the shared variables of a block that may be parked.

use std::mem;

use rustc_hash::FxHashMap;

use super::slots::{self, SLOT_ALIGNMENT};
use crate::diagnostics::{Code, Problem};
use crate::ir::{
    Expr, ExprKind, Field, Function, FunctionId, LocalId, Module, Origin, Space, StmtKind, Struct,
    StructId, Type, Variable, build,
};
use crate::rewrite::Context;
use crate::rewrite::interface::describe::Description;

/// Where a variable lasts. Those of a function are its last parameters, in this order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Home {
    Frame,
    Store,
}

impl Home {
    fn of(variable: &Variable) -> Option<Self> {
        match variable.space {
            Space::Global => Some(Self::Store),
            _ => variable.is_saved.then_some(Self::Frame),
        }
    }

    fn name(self) -> &'static str {
        if self == Self::Frame { "frame" } else { "store" }
    }

    pub fn pointer(self, id: StructId) -> Type {
        let space = if self == Self::Frame { Space::Private } else { Space::Global };
        Type::pointer_to(Type::Struct(id), space)
    }
}

/// The structs of the functions that have had their turn.
pub(super) type Records = FxHashMap<(FunctionId, Home), StructId>;

pub fn run(module: &mut Module, context: &mut Context, description: &mut Description) {
    let is_resumable = |id: &FunctionId| module.functions[*id].resumable().is_some();
    let roots: Vec<_> = module.roots.iter().copied().filter(is_resumable).collect();
    let mut records = Records::default();
    for id in module.callee_first(&roots) {
        let mut function = mem::take(&mut module.functions[id]);
        context.problems.extend(over_aligned(module, &function).map(|problem| (id, problem)));
        if function.kernel.is_some() {
            slots::start_kernel(module, &mut function, &records);
            description.add_state(id);
        } else {
            for home in [Home::Frame, Home::Store] {
                let Some(layout) = Layout::of(module, &function, home, &records) else { continue };
                let pointer = build::variable(home.name(), home.pointer(layout.id));
                let pointer = function.locals.alloc(pointer);
                function.parameters.push(pointer);
                layout.apply(module, &mut function, pointer);
                records.insert((id, home), layout.id);
            }
        }
        module.functions[id] = function;
    }
}

fn over_aligned(module: &Module, function: &Function) -> Option<Problem> {
    let variable = function.locals.values().find(|it| {
        let alignment = module.size_and_alignment(&it.ty).1.max(it.alignment.unwrap_or(1));
        Home::of(it).is_some() && alignment > SLOT_ALIGNMENT
    })?;
    let message = format!(
        "`{}` is aligned to more than {SLOT_ALIGNMENT} bytes, and resumable threads must keep it",
        variable.name
    );
    Some(Problem::new(Code::Unsupported, variable.span, message).help("lower its alignment"))
}

/// One function's frame or store.
pub(super) struct Layout {
    pub id: StructId,
    home: Home,
    /// The indices of the fields.
    variables: FxHashMap<LocalId, usize>,
    callees: FxHashMap<FunctionId, usize>,
}

impl Layout {
    /// A function that keeps nothing there has none.
    pub fn of(
        module: &mut Module,
        function: &Function,
        home: Home,
        records: &Records,
    ) -> Option<Self> {
        let (mut kept, mut callees) = (function.declared_locals(), function.callees());
        kept.retain(|&id| Home::of(&function.locals[id]) == Some(home));
        callees.retain(|&callee| records.contains_key(&(callee, home)));
        if kept.is_empty() && callees.is_empty() {
            return None;
        }
        let own = kept.iter().map(|&id| Variable {
            space: Space::Private,
            is_saved: false,
            ..function.locals[id].clone()
        });
        let nested = callees.iter().map(|&callee| {
            build::variable(
                module.functions[callee].name.clone(),
                Type::Struct(records[&(callee, home)]),
            )
        });
        let mut record = Struct {
            name: format!("{}_{}", function.name, home.name()),
            alignment: 1,
            origin: Origin { position: function.origin.position, ..Origin::default() },
            ..Struct::default()
        };
        for variable in own.chain(nested) {
            let (size, alignment) = module.size_and_alignment(&variable.ty);
            let alignment = alignment.max(variable.alignment.unwrap_or(1));
            let offset = record.size.next_multiple_of(alignment);
            (record.size, record.alignment) = (offset + size, record.alignment.max(alignment));
            record.fields.push(Field { variable, offset, ..Field::default() });
        }
        record.size = record.size.next_multiple_of(record.alignment);
        Some(Self {
            id: module.structs.alloc(record),
            home,
            callees: callees.into_iter().zip(kept.len()..).collect(),
            variables: kept.into_iter().zip(0..).collect(),
        })
    }

    /// Makes the function use the struct that its variable `pointer` leads to.
    pub fn apply(&self, module: &Module, function: &mut Function, pointer: LocalId) {
        let field = |index: usize| {
            let ty = module.structs[self.id].fields[index].variable.ty.clone();
            let whole = build::dereference(Expr::local(pointer, self.home.pointer(self.id)));
            build::member(whole, index, ty)
        };
        function.body.walk_expressions_mut(&mut |expr| match &mut expr.kind {
            ExprKind::Local(id) if self.variables.contains_key(id) => {
                expr.kind = field(self.variables[id]).kind
            }
            ExprKind::Call(callee, arguments) if self.callees.contains_key(callee) => {
                let nested = field(self.callees[callee]);
                let ty = self.home.pointer(nested.ty.as_struct().expect("a callee's is a struct"));
                arguments.push(build::address_of(nested, ty));
            }
            _ => {}
        });
        function.body.expand_statements(&mut |mut statement, output| {
            if let StmtKind::Declare(variables) = &mut statement.kind {
                variables.retain(|(id, _)| !self.variables.contains_key(id));
                if variables.is_empty() {
                    return;
                }
            }
            output.push(statement);
        });
    }
}
