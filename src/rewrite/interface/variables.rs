//! Hands shared and module variables down the call chains, as OpenCL C 1.2 has no place for them
//! at file scope.
//!
//! ```text
//! // Before                          // After
//! __constant int scale;              int scaled(int x, __constant int* scale) {
//! int scaled(int x) {                    return x * *scale;
//!     return x * scale;              }
//! }                                  kernel void k(…, __constant int* scale) { scaled(1, scale); }
//! kernel void k(…) { scaled(1); }
//! ```
//!
//! A kernel declares the shared ones and takes the others as parameters. Every other function
//! takes a pointer to each that it, or a callee, uses.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::describe::Description;
use super::shared;
use crate::ir::{
    Expr, ExprKind, Function, FunctionId, Global, GlobalId, LocalId, Module, Pointer, Space,
    StmtKind, Storage, Type, Variable, build,
};
use crate::marks::Buffer;

/// For each function, the variables that it reaches, in the order of the kernel contract.
pub type Uses = FxHashMap<FunctionId, Vec<GlobalId>>;

/// The kinds of variable, in the order in which kernels take them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Shared,
    Module,
    Texture,
    Library(Buffer),
}

pub fn group(module: &Module, global: &Global) -> Group {
    let class = global.variable.ty.as_struct().map(|id| &module.structs[id].origin.marks);
    if global.storage.is_shared() {
        Group::Shared
    } else if let Some(buffer) = global.origin.marks.buffer {
        Group::Library(buffer)
    } else if class.is_some_and(|marks| marks.is_device_object) {
        Group::Texture
    } else {
        Group::Module
    }
}

pub fn name(global: &Global) -> &str {
    global.origin.marks.buffer.map_or(&global.variable.name, |buffer| buffer.name())
}

pub fn sort(module: &Module, globals: &mut [GlobalId]) {
    globals.sort_by_cached_key(|&id| {
        (group(module, &module.globals[id]), module.globals[id].origin.position, id)
    });
}

pub fn uses(module: &Module) -> Uses {
    let mut uses = Uses::default();
    for id in module.callee_first(&module.roots) {
        let (mut found, mut callees) = (FxHashSet::default(), FxHashSet::default());
        module.functions[id].body.walk_expressions(&mut |expr| match expr.kind {
            ExprKind::Global(global) => _ = found.insert(global),
            ExprKind::Call(callee, _) if callees.insert(callee) => found.extend(&uses[&callee]),
            _ => {}
        });
        let mut found = Vec::from_iter(found);
        sort(module, &mut found);
        uses.insert(id, found);
    }
    uses
}

pub fn run(module: &mut Module, aliased: &FxHashSet<GlobalId>, description: &mut Description) {
    let mut uses = uses(module);
    for globals in uses.values_mut() {
        globals.retain(|&id| module.globals[id].storage != Storage::Frozen);
    }
    let functions = module.callee_first(&module.roots);
    let mut hoisting = shared::Hoisting::new(module, &functions);
    for id in functions {
        let mut function = std::mem::take(&mut module.functions[id]);
        let (globals, is_kernel) = (&uses[&id], function.kernel.is_some());
        let mut locals = FxHashMap::default();
        for &global in globals {
            let variable = if is_kernel && module.globals[global].storage == Storage::Shared {
                shared::variable(module, global)
            } else {
                pointer_variable(&module.globals[global], aliased.contains(&global))
            };
            locals.insert(global, function.locals.alloc(variable));
        }
        if is_kernel {
            let has_dynamic = hoisting.declare(module, id, &mut function, globals, &locals);
            description.add_variables(module, id, has_dynamic, globals);
        }
        let is_passed = |id: &&GlobalId| !is_kernel || !module.globals[**id].storage.is_shared();
        function.parameters.extend(globals.iter().filter(is_passed).map(|global| locals[global]));
        Redirection { module, uses: &uses, aliased, locals }.apply(&mut function);
        module.functions[id] = function;
    }
}

/// A pointer to the variable, or to its first element.
fn pointer_variable(global: &Global, may_alias: bool) -> Variable {
    let variable = &global.variable;
    let is_read_only = variable.is_const || global.storage == Storage::Constant;
    let ty = Type::Pointer(Rc::new(Pointer {
        pointee: build::element(&variable.ty).clone(),
        space: variable.space,
        is_const: is_read_only && variable.space != Space::Constant,
        is_volatile: variable.is_volatile,
        may_alias: may_alias && crate::rewrite::spaces::is_aliasable(&variable.ty),
    }));
    // NVIDIA reads memory through its read-only cache only if the pointer is `restrict`.
    let is_restrict = is_read_only && variable.space == Space::Global;
    Variable {
        is_restrict,
        alias: variable.alias,
        span: variable.span,
        ..build::variable(name(global), ty)
    }
}

/// Makes one function use its own variables in place of the module's.
struct Redirection<'r> {
    module: &'r Module,
    uses: &'r Uses,
    aliased: &'r FxHashSet<GlobalId>,
    locals: FxHashMap<GlobalId, LocalId>,
}

impl Redirection<'_> {
    fn apply(&self, function: &mut Function) {
        let mut body = std::mem::take(&mut function.body);
        body.walk_statements_mut(&mut |statement| {
            if let StmtKind::DeclareGlobal(_) = statement.kind {
                statement.kind = StmtKind::Empty;
            }
            statement.each_expression_mut(&mut |expr| self.redirect(function, expr));
        });
        function.body = body;
    }

    fn redirect(&self, function: &Function, expr: &mut Expr) {
        let span = expr.span;
        let own = |expr: &Expr| match expr.kind {
            ExprKind::Global(id) => self.locals.get(&id).map(|&id| build::local(function, id)),
            _ => None,
        };
        if let ExprKind::Decay(place) | ExprKind::AddressOf(place) = &expr.kind
            && let Some(pointer) = own(place).filter(|local| local.ty != place.ty)
        {
            *expr = Expr { span, ..pointer }.cast(expr.ty.clone());
        } else if let Some(local) = own(expr) {
            let mut local = Expr { span, ..local };
            if local.ty != expr.ty {
                if let (Type::Array(..), Some(pointer)) = (&expr.ty, local.ty.as_pointer()) {
                    let whole = Pointer { pointee: expr.ty.clone(), ..pointer.clone() };
                    local = local.cast(Type::Pointer(Rc::new(whole)));
                }
                local = build::dereference(local);
            }
            *expr = local;
        } else {
            expr.each_operand_mut(&mut |operand| self.redirect(function, operand));
            if let ExprKind::Call(callee, arguments) = &mut expr.kind {
                arguments.extend(self.uses[callee].iter().map(|&id| self.pointer_to(function, id)));
            }
        }
    }

    fn pointer_to(&self, function: &Function, id: GlobalId) -> Expr {
        let local = build::local(function, self.locals[&id]);
        let ty = pointer_variable(&self.module.globals[id], self.aliased.contains(&id)).ty;
        match local.ty {
            _ if local.ty == ty => local,
            Type::Array(..) => {
                Expr { ty, ..build::decay(local, self.module.globals[id].variable.space) }
            }
            _ => build::address_of(local, ty),
        }
    }
}
