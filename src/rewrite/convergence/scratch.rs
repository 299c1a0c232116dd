//! The `__local` arrays through which work-items exchange values and vote.
//!
//! Each kernel declares those that it needs, sized for its own largest block, and hands them down.
//! `support/warps.cl` lays them out.

use rustc_hash::FxHashMap;

use super::module_info::Group;
use crate::ir::{
    Builtin, BuiltinId, Expr, ExprKind, FunctionId, Global, Kernel, Mark, Module, Origin, Space,
    Stmt, StmtKind, Storage, Type, Variable, build, mark,
};
use crate::source::Span;

pub const WARP_SIZE: u32 = 32;
/// How many words a lane can send to its warp's first, as in `support/warps_serial.cl`.
pub const STAGING_WORDS: u32 = 5;

/// The sizes of the arrays, in words, for a number of warps.
const LANES: fn(u64) -> u64 = |warps| 72 * warps;
const VOTES: fn(u64) -> u64 = |warps| 3 + 8 * warps;
const STAGING: fn(u64) -> u64 = |warps| u64::from(STAGING_WORDS * WARP_SIZE) * warps;

/// The bytes that a kernel's scratch takes if it needs every array, each padded to 16.
pub fn most_bytes(kernel: &Kernel, max_block: u32) -> u64 {
    let warps = most_threads(kernel, max_block).div_ceil(WARP_SIZE).into();
    [LANES, VOTES, STAGING].iter().map(|words| (4 * words(warps)).next_multiple_of(16)).sum()
}

fn most_threads(kernel: &Kernel, max_block: u32) -> u32 {
    kernel.launch_bounds.map_or(max_block, |(threads, _)| threads)
}

/// The helpers that the pass calls of its own accord.
pub struct Support {
    pub warp_barrier: BuiltinId,
    pub join: BuiltinId,
    pub end_way: BuiltinId,
    /// A join that also brings in the definition of `CU2CL_AS_WRITTEN`.
    pub join_as_written: BuiltinId,
    any_in_warp: BuiltinId,
    any_in_block: BuiltinId,
    start_lanes: BuiltinId,
    start_votes: BuiltinId,
    is_serial: BuiltinId,
}

impl Support {
    pub fn declare(module: &mut Module) -> Self {
        let join_as_written = helper(module, "cu2cl_join", None);
        let support = Mark { name: "support".into(), arguments: vec!["CU2CL_AS_WRITTEN".into()] };
        module.builtins[join_as_written].marks.retain(|mark| mark.name != support.name);
        module.builtins[join_as_written].marks.push(support);
        let mut helper = |name, intrinsic| helper(module, name, intrinsic);
        Self {
            join_as_written,
            warp_barrier: helper("cu2cl_syncwarp", Some("warp_barrier")),
            join: helper("cu2cl_join", None),
            end_way: helper("cu2cl_end_way", None),
            any_in_warp: helper("cu2cl_any_warp_active", Some("block_vote")),
            any_in_block: helper("cu2cl_any_active", Some("block_vote")),
            start_lanes: helper("cu2cl_start_lanes", None),
            start_votes: helper("cu2cl_start_votes", None),
            is_serial: helper("CU2CL_SERIAL_WARPS", None),
        }
    }

    /// The vote that keeps a loop going, if the loop's collectives wait for `group`.
    pub fn any_active(&self, group: Group) -> BuiltinId {
        match group {
            Group::Warp => self.any_in_warp,
            Group::Block => self.any_in_block,
        }
    }
}

/// A builtin for the snippet of this name, which is a function or, in capitals, a constant.
pub fn helper(module: &mut Module, name: &str, intrinsic: Option<&str>) -> BuiltinId {
    let marks = [("opencl", Some(name)), ("support", Some(name)), ("intrinsic", intrinsic)];
    let marks = marks.into_iter().filter_map(|(mark, argument)| {
        Some(Mark { name: mark.into(), arguments: vec![argument?.into()] })
    });
    module.builtins.alloc(Builtin { name: name.into(), marks: marks.collect() })
}

struct Scratch {
    name: &'static str,
    /// The `intrinsic` mark of the builtins that take it.
    user: &'static str,
    start: Option<BuiltinId>,
    /// What must be true of a device for it to need the array.
    condition: Option<BuiltinId>,
    words: fn(warps: u64) -> u64,
}

/// Passes scratch to the builtins that need it. `order` has callees before their callers.
pub fn provide(module: &mut Module, order: &[FunctionId], support: &Support, max_block: u32) {
    let arrays = [
        Scratch {
            name: "lanes",
            user: "warp_exchange",
            start: Some(support.start_lanes),
            condition: None,
            words: LANES,
        },
        Scratch {
            name: "votes",
            user: "block_vote",
            start: Some(support.start_votes),
            condition: None,
            words: VOTES,
        },
        Scratch {
            name: "parcels",
            user: "parcels",
            start: None,
            condition: Some(support.is_serial),
            words: STAGING,
        },
    ];
    for scratch in arrays {
        let mut is_needed_by = FxHashMap::default();
        for &id in order {
            let mut body = std::mem::take(&mut module.functions[id].body);
            let takes_it = |module: &Module, expr: &Expr| match expr.kind {
                ExprKind::Builtin(id, _) => mark(&module.builtins[id].marks, "intrinsic")
                    .is_some_and(|it| it == [scratch.user]),
                ExprKind::Call(id, _) => is_needed_by.get(&id) == Some(&true),
                _ => false,
            };
            let mut is_needed = false;
            body.walk_expressions(&mut |expr| is_needed |= takes_it(module, expr));
            if is_needed {
                let pointer = scratch.declare(module, id, &mut body.statements, max_block);
                body.walk_expressions_mut(&mut |expr| {
                    if takes_it(module, expr)
                        && let ExprKind::Builtin(_, list) | ExprKind::Call(_, list) = &mut expr.kind
                    {
                        list.push(pointer.clone());
                    }
                });
            }
            module.functions[id].body = body;
            is_needed_by.insert(id, is_needed);
        }
    }
}

impl Scratch {
    /// Gives a kernel the array, or another function a parameter, and returns a pointer to it.
    fn declare(
        &self,
        module: &mut Module,
        id: FunctionId,
        body: &mut Vec<Stmt>,
        max_block: u32,
    ) -> Expr {
        let variable = |ty| Variable { name: self.name.into(), ty, ..Variable::default() };
        let expr = |kind, ty| Expr::new(kind, ty, Span::default());
        let pointer = Type::pointer_to(Type::UINT, Space::Private);
        let function = &mut module.functions[id];
        let Some(kernel) = &mut function.kernel else {
            let parameter = function.locals.alloc(variable(pointer.clone()));
            function.parameters.push(parameter);
            return Expr::local(parameter, pointer);
        };

        let threads = most_threads(kernel, max_block);
        kernel.scratch_threads = Some(threads);
        let (mut words, mut bounds) =
            ((self.words)(threads.div_ceil(WARP_SIZE).into()), Vec::new());
        if let Some(condition) = self.condition {
            // `local_bytes` counts the size that it has on a GPU, where `__local` memory is scarce.
            kernel.extra_cpu_local_bytes = 4 * words;
            let condition = expr(ExprKind::Builtin(condition, Vec::new()), Type::BOOL);
            let [full, least] = [words, 1].map(|it| Expr::integer(it.into(), Type::INT).into());
            let bound = expr(ExprKind::Conditional(condition.into(), full, least), Type::INT);
            (words, bounds) = (1, vec![Some(bound)]);
        }
        let ty = Type::Array(Type::UINT.into(), words);
        let array = module.globals.alloc(Global {
            variable: Variable { bounds, ..variable(ty.clone()) },
            storage: Storage::Shared,
            initializer: None,
            image: None,
            is_unknown_to_host: true,
            origin: Origin {
                source_name: self.name.into(),
                position: function.origin.position,
                is_library: true,
                ..Origin::default()
            },
        });
        let pointer = expr(ExprKind::Decay(Box::new(expr(ExprKind::Global(array), ty))), pointer);
        let start = self.start.map(|start| {
            expr(ExprKind::Builtin(start, vec![pointer.clone()]), Type::Void).into_statement()
        });
        let declaration = build::statement(StmtKind::DeclareGlobal(vec![array]));
        body.splice(0..0, [declaration].into_iter().chain(start));
        pointer
    }
}
