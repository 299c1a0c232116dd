//! What one work-item may compute in another's place: arithmetic on private variables that always
//! ends and cannot fail, whatever the values are.

use rustc_hash::FxHashMap;

use super::super::module_info::ModuleInfo;
use crate::ir::{BinaryOp, Expr, ExprKind, Function, FunctionId, Module, StmtKind, Type};
use crate::marks::Shuffle;

/// The most operations in a function that is read as the shuffles that it returns.
const WRAPPER_SIZE: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// It uses a built-in index, which is another in each lane.
    pub reads_index: bool,
    pub writes_through_pointers: bool,
    /// How many operations it has, with those of its callees.
    pub size: usize,
}

impl Traits {
    fn add(&mut self, other: Self) {
        self.reads_index |= other.reads_index;
        self.writes_through_pointers |= other.writes_through_pointers;
        self.size = self.size.saturating_add(other.size);
    }
}

#[derive(Default)]
pub struct Arithmetic {
    functions: FxHashMap<FunctionId, Traits>,
    /// What each function returns that does nothing but pass its parameters to shuffles.
    wrappers: FxHashMap<FunctionId, Expr>,
}

/// The kind of shuffle that a call is.
pub fn shuffle_kind(module: &Module, call: &Expr) -> Option<Shuffle> {
    match call.kind {
        ExprKind::Builtin(id, _) => module.builtins[id].marks.shuffle,
        ExprKind::Call(id, _) => module.functions[id].origin.marks.shuffle,
        _ => None,
    }
}

impl Arithmetic {
    /// Takes note of a function, after its callees.
    pub fn learn(&mut self, module: &Module, id: FunctionId) {
        let function = &module.functions[id];
        self.functions.extend(self.of_function(module, function).map(|traits| (id, traits)));
        if let [statement] = &function.body.statements[..]
            && let StmtKind::Return(Some(value)) = &statement.kind
            && self.holds_shuffle(module, value)
            && let Some(value) = self.unwrapped(module, value)
        {
            let (mut size, mut takes_address) = (0, false);
            value.walk(&mut |part| {
                size += 1;
                takes_address |= matches!(part.kind, ExprKind::AddressOf(_) | ExprKind::Decay(_));
            });
            if size <= WRAPPER_SIZE && !takes_address && self.has_no_effect(module, &value) {
                self.wrappers.insert(id, value);
            }
        }
    }

    fn of_function(&self, module: &Module, function: &Function) -> Option<Traits> {
        let mut is_plain = function.locals.values().all(|local| !local.is_volatile);
        function.body.walk_statements(&mut |statement| {
            use StmtKind::*;
            is_plain &= matches!(
                statement.kind,
                Empty | Expr(_) | Declare(_) | Block(_) | If { .. } | Return(_)
            );
        });
        let mut traits = is_plain.then(Traits::default)?;
        function.body.walk_expressions(&mut |expr| match self.operation(module, expr) {
            Some(more) if !has_variable_index(module, expr) => traits.add(more),
            _ => is_plain = false,
        });
        is_plain.then_some(traits)
    }

    /// The traits of the operation itself, if it is arithmetic. Pointers may only lead to the
    /// variables whose addresses they were given.
    pub fn operation(&self, module: &Module, expr: &Expr) -> Option<Traits> {
        use ExprKind::*;
        let is_pointer = |operand: &Expr| operand.ty.as_pointer().is_some();
        let is_safe = |op: BinaryOp, left: &Expr, right: &Expr| {
            !is_pointer(left) && ModuleInfo::new(module).cannot_trap(op, right)
        };
        let mut traits = Traits { size: 1, ..Traits::default() };
        let is_arithmetic = match &expr.kind {
            String(_) | Null | Global(_) => false,
            WorkItem(..) => {
                traits.reads_index = true;
                true
            }
            Index(pointer, _) => matches!(pointer.kind, Decay(_)),
            Cast { operand, .. } => stays_within(module, &operand.ty, &expr.ty),
            Binary(op, left, right) => is_safe(*op, left, right),
            Assign(op, target, value) => {
                traits.writes_through_pointers = target.underlying_local().is_none();
                op.is_none_or(|op| is_safe(op, target, value))
            }
            Step { target, .. } => {
                traits.writes_through_pointers = target.underlying_local().is_none();
                !is_pointer(target)
            }
            Call(id, _) => {
                traits.add(*self.functions.get(id)?);
                true
            }
            Builtin(..) => ModuleInfo::new(module).is_speculatable_operation(expr),
            _ => true,
        };
        is_arithmetic.then_some(traits)
    }

    /// Whether it is made of shuffles and arithmetic that change no variable.
    pub fn has_no_effect(&self, module: &Module, expr: &Expr) -> bool {
        let mut has_none = true;
        expr.walk(&mut |part| {
            has_none &= shuffle_kind(module, part).is_some()
                || !matches!(part.kind, ExprKind::Assign(..) | ExprKind::Step { .. })
                    && self.operation(module, part).is_some_and(|it| !it.writes_through_pointers);
        });
        has_none
    }

    pub fn is_shuffle(&self, module: &Module, expr: &Expr) -> bool {
        shuffle_kind(module, expr).is_some()
            || matches!(expr.kind, ExprKind::Call(id, _) if self.wrappers.contains_key(&id))
    }

    pub fn holds_shuffle(&self, module: &Module, expr: &Expr) -> bool {
        let mut holds = false;
        expr.walk(&mut |part| holds |= self.is_shuffle(module, part));
        holds
    }

    /// The expression with what the wrappers return in place of their calls.
    pub fn unwrapped(&self, module: &Module, expr: &Expr) -> Option<Expr> {
        let (mut unwrapped, mut is_same) = (expr.clone(), true);
        unwrapped.walk_mut(&mut |call| {
            let ExprKind::Call(id, arguments) = &call.kind else { return };
            let Some(mut value) = self.wrappers.get(id).filter(|_| is_same).cloned() else {
                return;
            };
            is_same = arguments
                .iter()
                .all(|it| self.has_no_effect(module, it) && !self.holds_shuffle(module, it));
            let parameters = &module.functions[*id].parameters;
            value.walk_mut(&mut |part| {
                if let ExprKind::Local(local) = part.kind
                    && let Some(index) = parameters.iter().position(|it| *it == local)
                {
                    *part = arguments[index].clone();
                }
            });
            *call = value;
        });
        is_same.then_some(unwrapped)
    }
}

pub fn has_variable_index(module: &Module, expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Index(_, index) if module.literal_value(index).is_none())
}

pub fn is_empty(module: &Module, ty: &Type) -> bool {
    ty.as_struct().is_some_and(|id| module.structs[id].fields.is_empty())
}

/// Whether a cast gives no way to memory beyond what its operand leads to. An empty object is not
/// sent to the routine, and nor is what shares its address, such as a class derived from it.
fn stays_within(module: &Module, from: &Type, to: &Type) -> bool {
    let size = |ty| module.size_and_alignment(ty).0;
    let has_no_data = |ty: &Type| *ty == Type::Void || is_empty(module, ty);
    match (from.as_pointer(), to.as_pointer()) {
        (Some(from), Some(to)) if has_no_data(&from.pointee) && !has_no_data(&to.pointee) => false,
        (Some(from), Some(to)) => size(&to.pointee) <= size(&from.pointee),
        (None, None) => true,
        _ => *to == Type::Void,
    }
}
