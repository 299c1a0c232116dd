//! Calls of `support/resumable.cl`.

use rustc_hash::FxHashMap;

use crate::headers::Snippet;
use crate::ir::{
    BuiltinId, Expr, ExprKind, Marks, Module, Origin, Scalar, Space, Struct, Type, WorkItem, build,
    snippet,
};
use crate::marks::{Collective, Intrinsic, Shuffle};
use crate::source::Span;

pub struct Scheduler {
    ty: Type,
    /// By their OpenCL C.
    builtins: FxHashMap<String, BuiltinId>,
}

/// The operation at which a builtin suspends its thread, if it does.
pub fn collective(marks: &Marks) -> Option<Collective> {
    match marks.intrinsic {
        Some(Intrinsic::LanesPresent) => Some(Collective::ActiveMask),
        _ => marks.collective(),
    }
}

impl Scheduler {
    pub fn declare(module: &mut Module) -> Self {
        let name = snippet!("cu2cl_scheduler").name;
        let origin = Origin { is_library: true, marks: Marks::opencl(name), ..Origin::default() };
        let record =
            Struct { name: name.into(), size: 8, alignment: 8, origin, ..Struct::default() };
        Self::of_type(Type::Struct(module.structs.alloc(record)))
    }

    pub fn of_type(ty: Type) -> Self {
        Self { ty, builtins: FxHashMap::default() }
    }

    pub fn ty(&self) -> Type {
        self.ty.clone()
    }

    pub fn pointer(&self) -> Type {
        Type::pointer_to(self.ty(), Space::Private)
    }

    /// The function that a snippet is named for.
    pub fn call(
        &mut self,
        module: &mut Module,
        snippet: &'static Snippet,
        arguments: Vec<Expr>,
        ty: Type,
    ) -> Expr {
        self.expression(module, snippet, snippet.name, arguments, ty)
    }

    /// A template of OpenCL C that needs this snippet.
    pub fn expression(
        &mut self,
        module: &mut Module,
        snippet: &'static Snippet,
        template: &str,
        arguments: Vec<Expr>,
        ty: Type,
    ) -> Expr {
        let builtin = (self.builtins.entry(template.to_owned()))
            .or_insert_with(|| module.add_builtin(Marks::opencl(template).needing(snippet)));
        build::call_builtin(*builtin, arguments, ty)
    }

    pub fn index(&mut self, module: &mut Module, thread: &Expr, item: WorkItem, axis: u8) -> Expr {
        let field = match item {
            WorkItem::ThreadIdx => "thread_index",
            WorkItem::BlockIdx => "block_index",
            WorkItem::BlockDim => "block_size",
            WorkItem::GridDim => "grid_size",
        };
        self.field(module, thread, &format!("{field}[{axis}]"), Type::UINT)
    }

    pub fn field(&mut self, module: &mut Module, thread: &Expr, name: &str, ty: Type) -> Expr {
        let access = if thread.ty.as_pointer().is_some() { "->" } else { "." };
        let (snippet, template) = (snippet!("cu2cl_scheduler"), format!("$0{access}{name}"));
        self.expression(module, snippet, &template, vec![thread.clone()], ty)
    }

    /// Lets the other threads have a turn.
    pub fn give_way(&mut self, module: &mut Module, thread: &Expr) -> Expr {
        self.wait(module, "CU2CL_YIELDED, 0, 0, 0", vec![thread.clone()])
    }

    /// Says what a call of a collective waits for. `arguments` are the thread and the call's own.
    pub fn wait_at(
        &mut self,
        module: &mut Module,
        kind: Collective,
        shuffle: Option<Shuffle>,
        mut arguments: Vec<Expr>,
    ) -> Expr {
        let fields = match kind {
            Collective::Barrier => "CU2CL_BARRIER, 0, 0, 0",
            Collective::BlockVote => "CU2CL_BARRIER, 0, 0, $1",
            Collective::NamedBarrier => "CU2CL_BARRIER, $1, $2, 0",
            Collective::NamedVote => "CU2CL_BARRIER, $1, $2, $3",
            Collective::NamedArrival => "CU2CL_ARRIVAL, $1, $2, 0",
            Collective::GridBarrier => "CU2CL_GRID, 0, 0, 0",
            Collective::Poll => "($1 ? CU2CL_READY : CU2CL_POLLED_IN_VAIN), 0, 0, 0",
            Collective::ActiveMask | Collective::Convergence => "CU2CL_CONVERGENCE, 0, 0, 0",
            Collective::WarpBarrier => "CU2CL_SYNCWARP, $1, 0, 0",
            Collective::Ballot => "CU2CL_BALLOT, $1, 0, $2",
            Collective::Match => "CU2CL_MATCH, $1, 0, $2",
            Collective::Reduce => "CU2CL_REDUCE, $1, $3, $2",
            Collective::Shuffle => {
                let mode = match shuffle.unwrap_or(Shuffle::Index) {
                    Shuffle::Index => "CU2CL_SHFL",
                    Shuffle::Up => "CU2CL_SHFL_UP",
                    Shuffle::Down => "CU2CL_SHFL_DOWN",
                    Shuffle::Xor => "CU2CL_SHFL_XOR",
                };
                arguments[2] = self.same_bits(module, arguments[2].take(), Type::UINT);
                let snippet = snippet!("cu2cl_await_shuffle");
                let template = format!("{}($0, {mode}, $1, $2, $3, $4)", snippet.name);
                return self.expression(module, snippet, &template, arguments, Type::Void);
            }
            Collective::ShuffleRegion => unreachable!("only a later pass makes these"),
        };
        self.wait(module, fields, arguments)
    }

    fn wait(&mut self, module: &mut Module, fields: &str, arguments: Vec<Expr>) -> Expr {
        let snippet = snippet!("cu2cl_await");
        let template = format!("{}($0, {fields})", snippet.name);
        self.expression(module, snippet, &template, arguments, Type::Void)
    }

    /// The result of the collective that the thread has been resumed at.
    pub fn outcome(&mut self, module: &mut Module, thread: &Expr, ty: Type) -> Expr {
        let bits = self.field(module, thread, "outcome", Type::UINT);
        self.same_bits(module, bits, ty)
    }

    fn same_bits(&mut self, module: &mut Module, value: Expr, ty: Type) -> Expr {
        match ty.as_scalar().filter(|_| value.ty == Type::FLOAT || ty == Type::FLOAT) {
            Some(to) => {
                let template = format!("as_{}", to.name());
                self.expression(module, snippet!("cu2cl_scheduler"), &template, vec![value], ty)
            }
            None => value.cast(ty),
        }
    }

    /// Notes, on the way out, where the thread is suspended.
    pub fn suspend_at(
        &mut self,
        module: &mut Module,
        thread: &Expr,
        rank: u32,
        place: Option<(&str, u32)>,
    ) -> Expr {
        let (file, line) = place.unwrap_or_default();
        let bytes: Vec<u8> = file.bytes().chain([0]).collect();
        let ty = Type::Array(Type::Scalar(Scalar::Char).into(), bytes.len() as u64);
        let file = Expr::new(ExprKind::String(bytes.into()), ty, Span::default());
        let [rank, line] = [rank, line].map(|number| Expr::integer(number.into(), Type::UINT));
        let text = build::pointer_type(Type::Scalar(Scalar::Char), true, false);
        let file = Expr { ty: text, ..build::decay(file, Space::Private) };
        let arguments = vec![thread.clone(), rank, file, line];
        self.call(module, snippet!("cu2cl_suspend_at"), arguments, Type::Void)
    }
}
