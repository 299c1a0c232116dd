//! The `__local` arrays through which work-items exchange values and vote.
//!
//! Each kernel declares those that it needs, sized for its own largest block, and hands them down.
//! `support/scratch.cl` and `warps.cl` lay them out.

use rustc_hash::FxHashMap;

use crate::ir::{
    BuiltinId, Expr, ExprKind, FunctionId, Global, Kernel, Marks, Module, Origin, Space, Stmt,
    StmtKind, Storage, Type, Variable, build, snippet,
};
use crate::marks::{Collective, Group, Intrinsic};
use crate::source::Span;

pub const WARP_SIZE: u32 = 32;
/// How many words a lane can send to its warp's first, as in `support/warps_serial.cl`.
pub const STAGING_WORDS: u32 = 5;

/// The size of an array for a number of warps.
type Words = fn(u64) -> u64;

const LANES: Words = |warps| (32 * warps).min(256);
const WIDE_LANES: Words = |warps| 72 * warps;
const VOTES: Words = |warps| 3 + 8 * warps;
const STAGING: Words = |warps| u64::from(STAGING_WORDS * WARP_SIZE) * warps;

/// The bytes that a kernel's scratch takes if it needs every array, each padded to 16.
pub fn most_bytes(kernel: &Kernel, max_block: u32) -> u64 {
    let warps = most_threads(kernel, max_block).div_ceil(WARP_SIZE).into();
    [WIDE_LANES, VOTES, STAGING].iter().map(|words| (4 * words(warps)).next_multiple_of(16)).sum()
}

fn most_threads(kernel: &Kernel, max_block: u32) -> u32 {
    kernel.launch_bounds.map_or(max_block, |(threads, _)| threads)
}

/// The helpers that the pass calls of its own accord.
pub struct Support {
    pub join: BuiltinId,
    pub end_way: BuiltinId,
    /// It begins a function that is kept as written.
    pub plain_jumps: BuiltinId,
    /// Clears the flags, or really returns.
    pub exit: BuiltinId,
    any_in_warp: BuiltinId,
    any_in_block: BuiltinId,
    start_lanes: BuiltinId,
    start_votes: BuiltinId,
    start_warp_votes: BuiltinId,
    is_wide: BuiltinId,
    is_serial: BuiltinId,
}

impl Support {
    pub fn declare(module: &mut Module) -> Self {
        let plain_jumps =
            Marks::opencl("CU2CL_PLAIN_JUMPS()").needing(snippet!("CU2CL_AS_WRITTEN"));
        let plain_jumps = module.add_builtin(plain_jumps);
        let mut helper = |snippet, kind: Option<Collective>| {
            module.add_builtin(Marks {
                intrinsic: kind.map(Intrinsic::Collective),
                ..Marks::helper(snippet)
            })
        };
        Self {
            plain_jumps,
            join: helper(snippet!("cu2cl_join"), None),
            end_way: helper(snippet!("cu2cl_end_way"), None),
            exit: helper(snippet!("CU2CL_EXIT"), None),
            any_in_warp: helper(snippet!("cu2cl_any_warp_active"), Some(Collective::BlockVote)),
            any_in_block: helper(snippet!("cu2cl_any_active"), Some(Collective::BlockVote)),
            start_lanes: helper(snippet!("cu2cl_start_lanes"), None),
            start_votes: helper(snippet!("cu2cl_start_votes"), None),
            start_warp_votes: helper(snippet!("cu2cl_start_warp_votes"), None),
            is_wide: helper(snippet!("CU2CL_WIDE_SCRATCH"), None),
            is_serial: helper(snippet!("CU2CL_SERIAL_WARPS"), None),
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

/// Whether the threads of this group pass values by it.
fn exchanges_in(group: Group, marks: &Marks) -> bool {
    marks.collective().is_some_and(|kind| kind.exchanges_values() && kind.group() == group)
}

struct Scratch<'s> {
    name: &'static str,
    /// Whether a builtin takes it.
    is_taken_by: fn(&Marks) -> bool,
    /// What prepares it in a kernel.
    start: &'s dyn Fn(FunctionId) -> Option<BuiltinId>,
    words: Words,
    /// The test for a CPU that takes more, and how many that does.
    on_cpu: Option<(BuiltinId, Words)>,
}

/// Passes scratch to the builtins that need it. `order` has callees before their callers.
pub fn provide(module: &mut Module, order: &[FunctionId], support: &Support, max_block: u32) {
    let with_warps = module.callers_of(|id| {
        module.builtins[id].marks.collective().is_some_and(|kind| kind.group() == Group::Warp)
    });
    let with_block_votes = module.callers_of(|id| {
        id != support.any_in_warp && exchanges_in(Group::Block, &module.builtins[id].marks)
    });
    for id in with_warps {
        module.functions[id].kernel.iter_mut().for_each(|kernel| kernel.uses_warps = true);
    }
    let arrays = [
        Scratch {
            name: "lanes",
            is_taken_by: |marks| exchanges_in(Group::Warp, marks),
            start: &|_| Some(support.start_lanes),
            words: LANES,
            on_cpu: Some((support.is_wide, WIDE_LANES)),
        },
        Scratch {
            name: "votes",
            is_taken_by: |marks| exchanges_in(Group::Block, marks),
            start: &|id| match with_block_votes.contains(&id) {
                true => Some(support.start_votes),
                false => Some(support.start_warp_votes),
            },
            words: VOTES,
            on_cpu: None,
        },
        Scratch {
            name: "staging",
            is_taken_by: |marks| marks.intrinsic == Some(Intrinsic::Staging),
            start: &|_| None,
            words: |_| 1,
            on_cpu: Some((support.is_serial, STAGING)),
        },
    ];
    for scratch in arrays {
        let mut is_needed_by = FxHashMap::default();
        for &id in order {
            let mut body = std::mem::take(&mut module.functions[id].body);
            let takes_it = |module: &Module, expr: &Expr| match expr.kind {
                ExprKind::Builtin(id, _) => (scratch.is_taken_by)(&module.builtins[id].marks),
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

impl Scratch<'_> {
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
        let warps = threads.div_ceil(WARP_SIZE).into();
        let (words, mut bounds) = ((self.words)(warps), Vec::new());
        if let Some((condition, on_cpu)) = self.on_cpu {
            // `local_bytes` counts the size that it has on a GPU, where `__local` memory is scarce.
            kernel.extra_cpu_local_bytes += 4 * (on_cpu(warps) - words);
            let condition = expr(ExprKind::Builtin(condition, Vec::new()), Type::BOOL);
            let [full, least] =
                [on_cpu(warps), words].map(|it| Expr::integer(it.into(), Type::INT).into());
            let bound = expr(ExprKind::Conditional(condition.into(), full, least), Type::INT);
            bounds.push(Some(bound));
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
        let start = (self.start)(id).map(|start| {
            expr(ExprKind::Builtin(start, vec![pointer.clone()]), Type::Void).into_statement()
        });
        let declaration = build::statement(StmtKind::DeclareGlobal(vec![array]));
        body.splice(0..0, [declaration].into_iter().chain(start));
        pointer
    }
}
