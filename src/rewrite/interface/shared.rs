//! Gives a kernel its shared memory: the static variables of all that it reaches, declared in its
//! outermost scope, and one parameter for all of `extern __shared__`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::variables;
use crate::ir::{
    Comments, ExprKind, Field, Function, FunctionId, GlobalId, LocalId, Marks, Module, Origin,
    Space, Stmt, StmtKind, Storage, Struct, StructId, Type, Variable, build,
};
use crate::rewrite::resumable::slots;

/// Compilers merge neighbouring accesses into one of this width, if they know it to be aligned.
const WIDEST_ACCESS: u64 = 16;

/// The `extern __shared__` arrays that some kernel uses together with one of another type.
pub fn aliased_arrays(module: &Module) -> FxHashSet<GlobalId> {
    let mut aliased = FxHashSet::default();
    if module.globals.values().all(|global| global.storage != Storage::ExternShared) {
        return aliased;
    }
    let uses = variables::uses(module);
    for root in &module.roots {
        let arrays = dynamic_arrays(module, &uses[root]);
        let element = |id: GlobalId| module.globals[id].variable.ty.without_arrays();
        if arrays.iter().any(|&id| element(id) != element(arrays[0])) {
            aliased.extend(arrays);
        }
    }
    aliased
}

/// A static shared variable, as a kernel declares it.
pub fn variable(module: &Module, id: GlobalId) -> Variable {
    let mut variable = module.globals[id].variable.clone();
    let (size, alignment) = module.size_and_alignment(&variable.ty);
    if matches!(variable.ty, Type::Array(..)) && size >= WIDEST_ACCESS && alignment < WIDEST_ACCESS
    {
        variable.alignment = variable.alignment.max(Some(WIDEST_ACCESS));
    }
    variable
}

fn dynamic_arrays(module: &Module, globals: &[GlobalId]) -> Vec<GlobalId> {
    let is_dynamic = |id: &GlobalId| module.globals[*id].storage == Storage::ExternShared;
    globals.iter().copied().filter(is_dynamic).collect()
}

pub struct Hoisting {
    /// Those of the declarations that move.
    comments: FxHashMap<GlobalId, Comments>,
    /// For each function, the strictest alignment that it or a callee casts shared memory to.
    cast_alignments: FxHashMap<FunctionId, u64>,
    /// The type `ulong2`, once a parameter has needed it.
    widest_type: Option<StructId>,
}

impl Hoisting {
    /// The functions are in order, callees first.
    pub(super) fn new(module: &mut Module, functions: &[FunctionId]) -> Self {
        let (mut comments, mut cast_alignments) = (FxHashMap::default(), FxHashMap::default());
        for &id in functions {
            let mut strictest = 1;
            module.functions[id].body.walk_expressions(&mut |expr| {
                strictest = strictest.max(match (&expr.kind, expr.ty.as_pointer()) {
                    (ExprKind::Call(callee, _), _) => cast_alignments[callee],
                    (ExprKind::Cast { .. }, Some(to)) if to.space == Space::Local => {
                        module.size_and_alignment(&to.pointee).1
                    }
                    _ => 1,
                });
            });
            cast_alignments.insert(id, strictest);
            let function = &mut module.functions[id];
            let outermost = function.body.statements.iter().filter(|_| function.kernel.is_some());
            let staying: FxHashSet<_> = outermost.map(Stmt::id).collect();
            function.body.walk_statements_mut(&mut |statement| {
                if let StmtKind::DeclareGlobal(globals) = &statement.kind
                    && let Some(&first) = globals.first()
                    && module.globals[first].storage == Storage::Shared
                    && !staying.contains(&statement.id())
                {
                    comments.insert(first, std::mem::take(&mut statement.comments));
                }
            });
        }
        Self { comments, cast_alignments, widest_type: None }
    }

    /// Declares the variables that stand for the shared ones among `globals`. Returns whether the
    /// kernel got a parameter for dynamic shared memory.
    pub(super) fn declare(
        &mut self,
        module: &mut Module,
        id: FunctionId,
        kernel: &mut Function,
        globals: &[GlobalId],
        locals: &FxHashMap<GlobalId, LocalId>,
    ) -> bool {
        let is_static = |id: &GlobalId| module.globals[*id].storage == Storage::Shared;
        let mut in_place = FxHashSet::<GlobalId>::default();
        for statement in &mut kernel.body.statements {
            let StmtKind::DeclareGlobal(declared) = &statement.kind else { continue };
            let used = declared.iter().filter(|id| is_static(id) && locals.contains_key(id));
            let variables: Vec<_> = used.map(|id| (locals[id], None)).collect();
            in_place.extend(declared);
            if !variables.is_empty() {
                statement.kind = StmtKind::Declare(variables);
            }
        }
        let mut top = Vec::new();
        for global in globals.iter().filter(|id| is_static(id) && !in_place.contains(id)) {
            let mut declaration = build::declare(locals[global], None);
            let at_file_scope = &module.globals[*global].origin.comments;
            declaration.comments = self.comments.get(global).unwrap_or(at_file_scope).clone();
            declaration.comments.before.retain(|line| !line.is_empty());
            declaration.span = module.globals[*global].variable.span;
            top.push(declaration);
        }
        let arrays = dynamic_arrays(module, globals);
        let is_parked = arrays.iter().any(|&id| module.globals[id].variable.space == Space::Global);
        let memory = if is_parked {
            // It ends the block's frame, which the host makes longer by the launch's bytes.
            let start = Variable {
                space: Space::Global,
                alignment: Some(slots::SLOT_ALIGNMENT),
                ..build::variable("dynamic_shared", Type::Array(Type::UINT.into(), 1))
            };
            let start = kernel.locals.alloc(start);
            top.push(build::declare(start, None));
            Some(build::decay(build::local(kernel, start), Space::Global))
        } else if !arrays.is_empty() {
            let parameter = self.dynamic_parameter(module, id, kernel, &arrays, locals);
            kernel.parameters.push(parameter);
            Some(build::local(kernel, parameter))
        } else {
            None
        };
        for (view, memory) in arrays.iter().map(|array| locals[array]).zip(memory.iter().cycle()) {
            if memory.as_local() != Some(view) {
                top.push(build::declare(
                    view,
                    Some(memory.clone().cast(kernel.locals[view].ty.clone())),
                ));
            }
        }
        kernel.body.statements.splice(0..0, top);
        !arrays.is_empty() && !is_parked
    }

    /// NVIDIA's driver 580 aligns a `__local` argument for its declared type only, so that must be
    /// the widest.
    fn dynamic_parameter(
        &mut self,
        module: &mut Module,
        id: FunctionId,
        kernel: &mut Function,
        arrays: &[GlobalId],
        locals: &FxHashMap<GlobalId, LocalId>,
    ) -> LocalId {
        let variable = |id: GlobalId| &module.globals[id].variable;
        let natural = |id: GlobalId| module.size_and_alignment(&variable(id).ty).1;
        let declared = arrays.iter().map(|&id| variable(id).alignment.unwrap_or(natural(id)));
        let needed = declared.fold(self.cast_alignments[&id], u64::max);
        // A struct's alignment may rest on an attribute, which does not reach the argument.
        let is_enough = |id: GlobalId| {
            natural(id) >= needed && (needed <= 8 || is_vector(module, &variable(id).ty))
        };
        if let Some(array) = arrays.iter().find(|&&id| is_enough(id)) {
            return locals[array];
        }
        let element = match needed {
            ..=4 => Type::UINT,
            5..=8 => Type::ULONG,
            _ => Type::Struct(*self.widest_type.get_or_insert_with(|| ulong2(module))),
        };
        let ty = Type::pointer_to(element, Space::Local);
        kernel.locals.alloc(build::variable("dynamic_shared", ty))
    }
}

fn is_vector(module: &Module, ty: &Type) -> bool {
    let id = ty.without_arrays().as_struct();
    id.is_some_and(|id| module.structs[id].has_opencl_twin())
}

fn ulong2(module: &mut Module) -> StructId {
    let field = |name, offset| Field {
        variable: build::variable(name, Type::ULONG),
        offset,
        ..Field::default()
    };
    let marks = Marks { is_vector: true, ..Marks::default() };
    module.structs.alloc(Struct {
        name: "ulong2".into(),
        fields: vec![field("x", 0), field("y", 8)],
        size: 16,
        alignment: 16,
        origin: Origin { is_library: true, marks, ..Origin::default() },
        ..Struct::default()
    })
}
