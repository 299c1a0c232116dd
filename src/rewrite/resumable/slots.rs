//! Gives a resumable kernel its buffer, and each of its threads a place in the work-group's slot.
//!
//! ```text
//! // Before                              // After
//! while (cu2cl_next_thread(&scheduler))  while (cu2cl_next_thread(&scheduler)) {
//!     k_thread(p, &scheduler);               if (!scheduler.holds_frame) frame = *stored;
//!                                            k_thread(p, &scheduler, &frame);
//!                                            if (cu2cl_leave(&scheduler)) *stored = frame;
//!                                        }
//! ```

use super::frames::{Home, Layout, Records};
use super::scheduler::Scheduler;
use crate::headers::Snippet;
use crate::ir::{
    BinaryOp, Expr, ExprKind, Function, FunctionId, LocalId, Module, Resumable, Scalar, Space,
    Stmt, StmtKind, StructId, Type, build, snippet,
};

/// The room for a `cu2cl_block`, a thread's share of a `cu2cl_warp_state`, and what a slot's parts
/// are multiples of.
const BLOCK_BYTES: u64 = 896;
const LANE_BYTES: u64 = 40;
pub const SLOT_ALIGNMENT: u64 = 128;

/// A frame is copied in pieces of this size.
const FRAME_ALIGNMENT: u64 = 16;

pub(super) fn start_kernel(module: &mut Module, kernel: &mut Function, records: &Records) {
    let form = kernel.resumable().expect("only such kernels are given").clone();
    let variable = form.scheduler.expect("`resumable` has declared it");
    let scheduler = Scheduler::of_type(kernel.locals[variable].ty.clone());
    let address = build::address_of(build::local(kernel, variable), scheduler.pointer());
    let state = build::variable("state", Type::pointer_to(Type::UINT, Space::Global));
    let state = kernel.locals.alloc(state);
    kernel.parameters.push(state);
    let declares_it =
        |it: &Stmt| matches!(&it.kind, StmtKind::Declare(all) if all[0].0 == variable);
    kernel.body.statements.retain(|statement| !declares_it(statement));

    let mut slot =
        Slot { module, scheduler, address, form, top: vec![build::declare(variable, None)] };
    let start = slot.call(snippet!("cu2cl_start"), [build::local(kernel, state)], Type::Void);
    slot.top.push(start.into_statement());
    let thread = kernel.callees().into_iter().find(|&it| records.contains_key(&(it, Home::Frame)));
    if let Some(thread) = thread {
        let place = slot.top.len();
        slot.place_block(kernel);
        slot.place_threads(kernel, thread, records);
        let Resumable { block_bytes, thread_bytes, may_park, own_parameters, .. } = slot.form;
        let addresses = sum_of_addresses(kernel, own_parameters, state).filter(|_| may_park);
        let addresses = addresses.unwrap_or(build::zero(Type::ULONG));
        let arguments = [
            build::int(block_bytes),
            build::int(thread_bytes),
            build::boolean(may_park),
            addresses,
        ];
        let call = slot.call(snippet!("cu2cl_use_slot"), arguments, Type::Void);
        slot.top.insert(place, call.into_statement());
    }
    kernel.body.statements.splice(0..0, slot.top);
    kernel.kernel.iter_mut().for_each(|kernel| kernel.resumable = Some(slot.form.clone()));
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

struct Slot<'m> {
    module: &'m mut Module,
    scheduler: Scheduler,
    /// The scheduler's.
    address: Expr,
    form: Resumable,
    /// The statements that come before the rounds.
    top: Vec<Stmt>,
}

impl Slot<'_> {
    fn place_block(&mut self, kernel: &mut Function) {
        self.form.block_bytes = BLOCK_BYTES;
        if let Some(layout) = Layout::of(self.module, kernel, Home::Store, &Records::default()) {
            self.form.block_bytes +=
                self.module.structs[layout.id].size.next_multiple_of(SLOT_ALIGNMENT);
            let start = self.at(snippet!("cu2cl_in_block"), BLOCK_BYTES, layout.id);
            let pointer = kernel.locals.alloc(build::variable("shared", start.ty.clone()));
            self.top.push(build::declare(pointer, Some(start)));
            layout.apply(self.module, kernel, pointer);
        }
    }

    fn place_threads(&mut self, kernel: &mut Function, thread: FunctionId, records: &Records) {
        let (id, in_thread) = (records[&(thread, Home::Frame)], snippet!("cu2cl_in_thread"));
        let record = &mut self.module.structs[id];
        record.alignment = record.alignment.max(FRAME_ALIGNMENT);
        record.size = record.size.next_multiple_of(record.alignment);
        let (mut bytes, mut alignment) = (record.size, record.alignment);

        let variable = kernel.locals.alloc(build::variable("frame", Type::Struct(id)));
        // PoCL's `cbs` gives all work-items one copy of what is used only between the same two barriers.
        self.top.push(build::declare(variable, Some(build::zero(Type::Struct(id)))));
        let frame = build::local(kernel, variable);
        let mut homes = vec![build::address_of(frame.clone(), Home::Frame.pointer(id))];
        if let Some(&store) = records.get(&(thread, Home::Store)) {
            let record = &self.module.structs[store];
            let offset = bytes.next_multiple_of(record.alignment);
            (bytes, alignment) = (offset + record.size, alignment.max(record.alignment));
            homes.push(self.at(in_thread, offset, store));
        }
        self.form.thread_bytes = LANE_BYTES + bytes.next_multiple_of(alignment);

        let stored = build::dereference(self.at(in_thread, 0, id));
        let own = build::folded_dereference(self.address.clone());
        let is_held = self.scheduler.field(self.module, &own, "holds_frame", Type::BOOL);
        let load = frame.clone().assign(stored.clone()).into_statement();
        let load = build::when(build::not(is_held.clone()), vec![load]);
        let save_if = |condition| {
            build::when(condition, vec![stored.clone().assign(frame.clone()).into_statement()])
        };
        let leave = save_if(self.call(snippet!("cu2cl_leave"), [], Type::BOOL));
        kernel.body.expand_statements(&mut |mut statement, output| match &mut statement.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Call(callee, arguments), .. })
                if *callee == thread =>
            {
                arguments.extend(homes.iter().cloned());
                output.extend([load.clone(), statement, leave.clone()]);
            }
            _ => output.push(statement),
        });
        kernel.body.statements.extend(self.form.may_park.then(|| save_if(is_held)));
    }

    fn at(&mut self, part: &'static Snippet, offset: u64, record: StructId) -> Expr {
        let bytes = Type::pointer_to(Type::Scalar(Scalar::UChar), Space::Global);
        build::explicit_cast(
            self.call(part, [build::int(offset)], bytes),
            Home::Store.pointer(record),
        )
    }

    fn call(
        &mut self,
        snippet: &'static Snippet,
        arguments: impl IntoIterator<Item = Expr>,
        ty: Type,
    ) -> Expr {
        let arguments = [self.address.clone()].into_iter().chain(arguments).collect();
        self.scheduler.call(self.module, snippet, arguments, ty)
    }
}
