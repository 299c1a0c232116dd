//! Gives resumable threads the memory in which they keep their variables while they are suspended.
//!
//! ```text
//! // Before                     // After
//! void f(…, thread) {           void f(…, thread, __global f_frame* frame) {
//!     int i;                        int i = frame->i;
//!     __global int a[8];
//!     … a[i] … g(thread) …          … frame->a[i] … g(thread, &frame->g) …
//! suspend:                      suspend:
//!                                   frame->i = i;
//! }                             }
//! ```
//!
//! No function calls itself, so a frame holds one for each of its callees. A kernel's own frame is
//! its block's, with the shared variables of a block that may be parked.

use std::mem;

use rustc_hash::FxHashMap;

use super::scheduler::Scheduler;
use crate::diagnostics::{Code, Problem};
use crate::ir::{
    BinaryOp, Expr, ExprKind, Field, Function, FunctionId, LocalId, Module, Origin, Scalar, Space,
    Stmt, StmtKind, Struct, StructId, Type, Variable, build, snippet,
};
use crate::marks::Intrinsic;
use crate::rewrite::Context;
use crate::rewrite::interface::describe::Description;

/// The room for a `cu2cl_wait` and a `cu2cl_block`, and what a slot's parts are multiples of.
const WAIT_BYTES: u64 = 32;
const BLOCK_BYTES: u64 = 2304;
pub const SLOT_ALIGNMENT: u64 = 128;

pub fn run(module: &mut Module, context: &mut Context, description: &mut Description) {
    let is_resumable = |id: &FunctionId| module.functions[*id].resumable().is_some();
    let roots: Vec<_> = module.roots.iter().copied().filter(is_resumable).collect();
    let mut frames = FxHashMap::default();
    for id in module.callee_first(&roots) {
        let mut function = mem::take(&mut module.functions[id]);
        context.problems.extend(over_aligned(module, &function).map(|problem| (id, problem)));
        if function.kernel.is_some() {
            start_kernel(module, &mut function, &frames);
            description.add_state(id);
        } else {
            let callees = function.callees().into_iter().filter(|it| frames.contains_key(it));
            let frame = Frame::of(module, &function, callees.map(|it| (it, frames[&it])).collect());
            if let Some(frame) = frame {
                let pointer = function.locals.alloc(build::variable("frame", frame.pointer()));
                function.parameters.push(pointer);
                frame.apply(module, &mut function, pointer);
                frames.insert(id, frame.id);
            }
        }
        module.functions[id] = function;
    }
}

fn over_aligned(module: &Module, function: &Function) -> Option<Problem> {
    let variable = function.locals.values().find(|it| {
        let alignment = module.size_and_alignment(&it.ty).1.max(it.alignment.unwrap_or(1));
        it.space == Space::Global && alignment > SLOT_ALIGNMENT
    })?;
    let message = format!(
        "`{}` is aligned to more than {SLOT_ALIGNMENT} bytes, and resumable threads must keep it",
        variable.name
    );
    Some(Problem::new(Code::Unsupported, variable.span, message).help("lower its alignment"))
}

/// Changes if the driver moves the state, or a buffer that is one of the kernel's own arguments.
/// A host may pass other hidden buffers to each launch.
fn sum_of_addresses(kernel: &Function, own: usize, state: LocalId) -> Option<Expr> {
    let parameters =
        kernel.parameters[..own].iter().chain([&state]).map(|&id| build::local(kernel, id));
    let buffers = parameters.filter(|it| it.ty.as_pointer().is_some());
    buffers
        .map(|it| build::explicit_cast(it, Type::ULONG))
        .reduce(|a, b| a.binary(BinaryOp::Add, b))
}

struct Frame {
    id: StructId,
    /// The indices of the fields.
    variables: Vec<(LocalId, usize)>,
    callees: FxHashMap<FunctionId, usize>,
}

impl Frame {
    /// A function that keeps nothing has none.
    fn of(
        module: &mut Module,
        function: &Function,
        callees: Vec<(FunctionId, StructId)>,
    ) -> Option<Self> {
        let is_kept = |it: &Variable| it.is_saved || it.space == Space::Global;
        let mut kept = function.declared_locals();
        kept.retain(|&id| is_kept(&function.locals[id]));
        if kept.is_empty() {
            return None;
        }
        let own = kept.iter().map(|&id| Variable {
            space: Space::Private,
            is_saved: false,
            ..function.locals[id].clone()
        });
        let nested = callees.iter().map(|&(callee, frame)| {
            build::variable(module.functions[callee].name.clone(), Type::Struct(frame))
        });
        let mut record = Struct {
            name: format!("{}_frame", function.name),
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
            callees: callees.iter().map(|&(callee, _)| callee).zip(kept.len()..).collect(),
            variables: kept.into_iter().zip(0..).collect(),
        })
    }

    fn pointer(&self) -> Type {
        Type::pointer_to(Type::Struct(self.id), Space::Global)
    }

    /// Makes the function use the frame that its variable `pointer` leads to.
    fn apply(&self, module: &Module, function: &mut Function, pointer: LocalId) {
        let field = |index: usize| {
            let ty = module.structs[self.id].fields[index].variable.ty.clone();
            build::member(build::dereference(Expr::local(pointer, self.pointer())), index, ty)
        };
        let (saved, resident): (Vec<_>, Vec<_>) =
            self.variables.iter().copied().partition(|&(id, _)| function.locals[id].is_saved);
        let resident = FxHashMap::from_iter(resident);
        function.body.walk_expressions_mut(&mut |expr| match &mut expr.kind {
            ExprKind::Local(id) if resident.contains_key(id) => {
                expr.kind = field(resident[id]).kind
            }
            ExprKind::Call(callee, arguments) if self.callees.contains_key(callee) => {
                let frame = field(self.callees[callee]);
                let ty = Type::pointer_to(frame.ty.clone(), Space::Global);
                arguments.push(build::address_of(frame, ty));
            }
            _ => {}
        });
        let (restored, locals) = (FxHashMap::from_iter(saved.iter().copied()), &function.locals);
        function.body.expand_statements(&mut |mut statement, output| match &mut statement.kind {
            StmtKind::Declare(variables) => {
                variables.retain(|(id, _)| !resident.contains_key(id));
                for (id, initializer) in
                    variables.iter_mut().filter(|it| restored.contains_key(&it.0))
                {
                    *initializer = Some(field(restored[id]));
                }
                let is_left = !variables.is_empty();
                output.extend(is_left.then_some(statement));
            }
            StmtKind::Expr(Expr { kind: ExprKind::Builtin(id, _), .. })
                if module.builtins[*id].marks.intrinsic == Some(Intrinsic::SaveFrame) =>
            {
                output.extend(saved.iter().map(|&(id, index)| {
                    field(index).assign(Expr::local(id, locals[id].ty.clone())).into_statement()
                }));
            }
            _ => output.push(statement),
        });
    }
}

/// Gives a kernel its buffer, and tells the scheduler how that is laid out.
fn start_kernel(
    module: &mut Module,
    kernel: &mut Function,
    frames: &FxHashMap<FunctionId, StructId>,
) {
    let mut form = kernel.resumable().expect("only such kernels are given").clone();
    let variable = form.scheduler.expect("`resumable` has declared it");
    let mut scheduler = Scheduler::of_type(kernel.locals[variable].ty.clone());
    let address = build::address_of(build::local(kernel, variable), scheduler.pointer());
    let state = build::variable("state", Type::pointer_to(Type::UINT, Space::Global));
    let state = kernel.locals.alloc(state);
    kernel.parameters.push(state);
    let arguments = vec![address.clone(), build::local(kernel, state)];
    let start = scheduler.call(module, snippet!("cu2cl_start"), arguments, Type::Void);
    let mut top = vec![build::declare(variable, None), start.into_statement()];
    let declares_it =
        |it: &Stmt| matches!(&it.kind, StmtKind::Declare(all) if all[0].0 == variable);
    kernel.body.statements.retain(|statement| !declares_it(statement));

    let thread = kernel.callees().into_iter().find(|callee| frames.contains_key(callee));
    if let Some(thread) = thread {
        let Struct { size, alignment, .. } = module.structs[frames[&thread]];
        let offset = WAIT_BYTES.next_multiple_of(alignment);
        form.thread_bytes = (offset + size).next_multiple_of(alignment.max(8));
        let mut at = |module: &mut Module, snippet, offset: u64, ty| {
            let bytes = Type::pointer_to(Type::Scalar(Scalar::UChar), Space::Global);
            let arguments = vec![address.clone(), build::int(offset)];
            build::explicit_cast(scheduler.call(module, snippet, arguments, bytes), ty)
        };
        let ty = Type::pointer_to(Type::Struct(frames[&thread]), Space::Global);
        let thread_frame = at(module, snippet!("cu2cl_in_thread"), offset, ty);
        kernel.body.walk_expressions_mut(&mut |expr| match &mut expr.kind {
            ExprKind::Call(callee, arguments) if *callee == thread => {
                arguments.push(thread_frame.clone())
            }
            _ => {}
        });

        let mut shared = None;
        form.block_bytes = BLOCK_BYTES;
        if let Some(frame) = Frame::of(module, kernel, Vec::new()) {
            form.block_bytes += module.structs[frame.id].size.next_multiple_of(SLOT_ALIGNMENT);
            let start = at(module, snippet!("cu2cl_in_block"), BLOCK_BYTES, frame.pointer());
            let pointer = kernel.locals.alloc(build::variable("shared", frame.pointer()));
            shared = Some(build::declare(pointer, Some(start)));
            frame.apply(module, kernel, pointer);
        }
        let addresses =
            sum_of_addresses(kernel, form.own_parameters, state).filter(|_| form.may_park);
        let parking =
            [build::boolean(form.may_park), addresses.unwrap_or(build::zero(Type::ULONG))];
        let sizes = [form.block_bytes, form.thread_bytes].map(build::int);
        let arguments = [address].into_iter().chain(sizes).chain(parking);
        let call =
            scheduler.call(module, snippet!("cu2cl_use_slot"), arguments.collect(), Type::Void);
        top.extend([call.into_statement()].into_iter().chain(shared));
    }
    kernel.body.statements.splice(0..0, top);
    kernel.kernel.iter_mut().for_each(|kernel| kernel.resumable = Some(form.clone()));
}
