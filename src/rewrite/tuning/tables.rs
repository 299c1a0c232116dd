//! Reads of fixed tables at places that differ between threads.
//!
//! ```text
//! // Before                          // After
//! primes[threadIdx.x] + primes[1]    CU2CL_LOOK_UP(primes[threadIdx.x]) + primes[1]
//! ```
//!
//! A `const` or `constexpr` array must be `__constant` in OpenCL C 1.2, while nvcc puts it in global
//! memory. NVIDIA's devices read constant memory one address at a time, which takes a warp up to 32
//! turns. So such a read goes through a macro, which there reads the table as global memory. A read
//! whose place the compiler may work out is left alone, so that it can become a literal.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::headers::Snippet;
use crate::ir::{
    Expr, ExprKind, FunctionId, GlobalId, LocalId, Marks, Module, Space, StmtKind, Storage,
    Variable, post_order, snippet,
};
use crate::rewrite::interface::placement::holds_pointers;
use crate::rewrite::interface::variables;
use crate::settings::Settings;

/// In fewer bytes, threads cannot read many different places.
const LEAST_BYTES: u64 = 32;

/// The arrays that the author did not put in constant memory. Placement hides the difference.
pub fn find(module: &Module) -> FxHashSet<GlobalId> {
    let tables = module.globals.iter().filter(|(_, global)| {
        global.storage == Storage::Frozen
            && module.size_and_alignment(&global.variable.ty).0 >= LEAST_BYTES
    });
    tables.map(|(id, _)| id).collect()
}

/// Makes constants of the `__device__ const` variables, unless threads would then take turns to read
/// one, or a whole program's host may ask for its address. Gives those.
pub fn freeze_device_constants(module: &mut Module, settings: &Settings) -> Vec<GlobalId> {
    let globals = module.globals.iter().filter(|(_, global)| {
        let Variable { is_const, is_volatile, ref ty, .. } = global.variable;
        global.storage == Storage::Device
            && global.initializer.is_some()
            && !global.origin.is_named_by_host
            && is_const
            && !is_volatile
            && !holds_pointers(module, ty)
    });
    let mut frozen: FxHashSet<_> = globals.map(|(id, _)| id).collect();
    if frozen.is_empty() || settings.is_whole_program {
        return Vec::new();
    }
    let order = module.callee_first(&module.roots);
    let unknown = unknown_values(module, &order, &frozen);
    let can_look_up = !(module.globals.values())
        .any(|global| global.storage == Storage::Constant && !global.variable.is_const);
    let images = module.globals.values().flat_map(|global| &global.image);
    let mut unfit: Vec<_> = images.flat_map(|it| &it.addresses).map(|&(_, id, _)| id).collect();
    for function in order {
        let is_scattered =
            |place: &Expr| sources(place, function, &frozen).iter().any(|it| unknown.contains(it));
        let mut check = |place: &Expr, is_read: bool| {
            let Some(id) = place.underlying_global() else { return };
            let ty = &module.globals[id].variable.ty;
            let is_small = module.size_and_alignment(ty).0 < LEAST_BYTES;
            let is_fit = match is_read {
                true if is_small || !is_scattered(place) => true,
                true => can_look_up && is_element(place) && place.ty.as_scalar().is_some(),
                // A struct may have a `mutable` member.
                false => is_small && ty.without_arrays().as_scalar().is_some(),
            };
            unfit.extend((!is_fit).then_some(id));
        };
        module.functions[function].body.walk_statements(&mut |statement| {
            statement.each_expression(&mut |expr| each_place(expr, true, &mut check));
        });
    }
    frozen.retain(|id| !unfit.contains(id));
    frozen.iter().for_each(|&id| module.globals[id].storage = Storage::Frozen);
    frozen.into_iter().collect()
}

/// Visits the whole lvalues in module variables, and says whether each is only read.
fn each_place(expr: &Expr, is_read: bool, visit: &mut impl FnMut(&Expr, bool)) {
    if expr.underlying_global().is_none() {
        let is_read = !matches!(expr.kind, ExprKind::AddressOf(_) | ExprKind::Decay(_));
        return expr.each_operand(&mut |operand| each_place(operand, is_read, visit));
    }
    visit(expr, is_read);
    let mut part = expr;
    while let ExprKind::Member(whole, _) | ExprKind::Index(whole, _) | ExprKind::Decay(whole) =
        &part.kind
    {
        if let ExprKind::Index(_, index) = &part.kind {
            each_place(index, true, visit);
        }
        part = whole;
    }
}

pub fn run(module: &mut Module, mut tables: FxHashSet<GlobalId>) {
    tables.retain(|&id| module.globals[id].variable.space == Space::Constant);
    if tables.is_empty() {
        return;
    }
    let support = match has_constant_parameters(module) {
        true => snippet!("look_up_beside_constants"),
        false => snippet!("CU2CL_LOOK_UP"),
    };
    let order = module.callee_first(&module.roots);
    let unknown = unknown_values(module, &order, &tables);
    for id in order {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let mut reads = Reads { module, tables: &tables, unknown: &unknown, function: id, support };
        body.walk_statements_mut(&mut |statement| {
            statement.each_expression_mut(&mut |expr| reads.rewrite(expr, true));
        });
        module.functions[id].body = body;
    }
}

/// NVIDIA's driver 580 refuses the macro's `cvta.const` in a program where any kernel has a
/// `__constant` parameter. Those come only from variables: a kernel's own pointers are global.
fn has_constant_parameters(module: &Module) -> bool {
    let uses = variables::uses(module);
    let mut used = module.roots.iter().flat_map(|root| &uses[root]).map(|&id| &module.globals[id]);
    used.any(|global| global.variable.space == Space::Constant && global.storage != Storage::Frozen)
}

/// Something whose value may or may not be known once calls are inlined and loops unrolled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value {
    /// Thread indices, arguments of kernels, and memory.
    AtRunTime,
    Local(FunctionId, LocalId),
    Result(FunctionId),
}

fn sources(expr: &Expr, function: FunctionId, tables: &FxHashSet<GlobalId>) -> Vec<Value> {
    let mut found = Vec::new();
    expr.walk(&mut |part| {
        found.extend(match part.kind {
            ExprKind::Local(id) => Some(Value::Local(function, id)),
            ExprKind::Call(id, _) => Some(Value::Result(id)),
            ExprKind::Global(id) if tables.contains(&id) => None,
            ExprKind::Global(_) | ExprKind::WorkItem(..) => Some(Value::AtRunTime),
            _ => None,
        })
    });
    found
}

/// The values that depend on something known only at run time.
fn unknown_values(
    module: &Module,
    order: &[FunctionId],
    tables: &FxHashSet<GlobalId>,
) -> FxHashSet<Value> {
    let mut dependants = FxHashMap::<_, Vec<_>>::default();
    for &id in order {
        let function = &module.functions[id];
        let mut depend = |value: Value, on: Option<&Expr>| {
            for source in on.map_or(vec![Value::AtRunTime], |on| sources(on, id, tables)) {
                dependants.entry(source).or_default().push(value);
            }
        };
        if function.kernel.is_some() {
            function.parameters.iter().for_each(|&it| depend(Value::Local(id, it), None));
        }
        function.body.walk_statements(&mut |statement| match &statement.kind {
            StmtKind::Declare(variables) => {
                for (local, value) in variables.iter().filter(|(_, value)| value.is_some()) {
                    depend(Value::Local(id, *local), value.as_ref());
                }
            }
            StmtKind::Return(Some(value)) => depend(Value::Result(id), Some(value)),
            _ => {}
        });
        function.body.walk_expressions(&mut |expr| match &expr.kind {
            ExprKind::Assign(_, target, value) => target
                .local_under_members()
                .into_iter()
                .for_each(|it| depend(Value::Local(id, it), Some(value))),
            // Anything may be stored through its address.
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => place
                .local_under_members()
                .into_iter()
                .for_each(|it| depend(Value::Local(id, it), None)),
            ExprKind::Call(callee, arguments) => {
                for (&parameter, argument) in
                    module.functions[*callee].parameters.iter().zip(arguments)
                {
                    depend(Value::Local(*callee, parameter), Some(argument));
                }
            }
            _ => {}
        });
    }
    let dependants_of = |value| dependants.remove(&value).unwrap_or_default();
    post_order([Value::AtRunTime], dependants_of).into_iter().collect()
}

struct Reads<'r> {
    module: &'r mut Module,
    tables: &'r FxHashSet<GlobalId>,
    unknown: &'r FxHashSet<Value>,
    function: FunctionId,
    /// The support code that defines the macro.
    support: &'static Snippet,
}

impl Reads<'_> {
    fn rewrite(&mut self, expr: &mut Expr, is_read: bool) {
        let is_scattered = is_read
            && is_element(expr)
            && expr.underlying_global().is_some_and(|id| self.tables.contains(&id))
            && sources(expr, self.function, self.tables).iter().any(|it| self.unknown.contains(it));
        let are_read = !matches!(expr.kind, ExprKind::AddressOf(_));
        expr.each_operand_mut(&mut |operand| self.rewrite(operand, are_read));
        if let Some(scalar) = expr.ty.as_scalar().filter(|_| is_scattered) {
            let template = format!("CU2CL_LOOK_UP({}, $0)", scalar.name());
            let id = self.module.add_builtin(Marks::opencl(&template).needing(self.support).pure());
            let (ty, span) = (expr.ty.clone(), expr.span);
            *expr = Expr::new(ExprKind::Builtin(id, vec![expr.take()]), ty, span);
        }
    }
}

/// Whether this is an element of an array of any rank. A field may be packed, or a vector's.
fn is_element(place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Index(pointer, _) => match &pointer.kind {
            ExprKind::Decay(array) => {
                matches!(array.kind, ExprKind::Global(_)) || is_element(array)
            }
            _ => false,
        },
        _ => false,
    }
}
