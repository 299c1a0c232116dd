//! The call graph, and what functions reach through it.

use rustc_hash::FxHashSet;

use super::{
    AliasId, BuiltinId, ConstantId, ConstantKind, Expr, ExprKind, Function, FunctionId, GlobalId,
    LocalId, Module, Origin, StmtKind, StructId, Type, Variable,
};

/// Everything that some functions use, directly or not. Each list has no repeats.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// Callees before their callers.
    pub functions: Vec<FunctionId>,
    /// Each after those that it holds by value.
    pub structs: Vec<StructId>,
    /// In order of declaration, with those that initialisers name.
    pub globals: Vec<GlobalId>,
    /// Each after those that its value names.
    pub constants: Vec<ConstantId>,
    pub builtins: Vec<BuiltinId>,
    pub aliases: Vec<AliasId>,
}

/// Something at file scope that a declaration can depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Alias(AliasId),
    Builtin(BuiltinId),
    Constant(ConstantId),
    Function(FunctionId),
    Global(GlobalId),
    Struct(StructId),
}

impl Function {
    /// The functions that it calls, each once, in order of first call.
    pub fn callees(&self) -> Vec<FunctionId> {
        let mut seen = FxHashSet::default();
        let mut callees = Vec::new();
        self.body.walk_expressions(&mut |expr| {
            if let ExprKind::Call(callee, _) = expr.kind
                && seen.insert(callee)
            {
                callees.push(callee);
            }
        });
        callees
    }

    /// Its parameters and the variables that its body declares, in order.
    pub fn declared_locals(&self) -> Vec<LocalId> {
        let mut locals = self.parameters.clone();
        self.body.walk_statements(&mut |statement| {
            if let StmtKind::Declare(variables) = &statement.kind {
                locals.extend(variables.iter().map(|(id, _)| *id));
            }
        });
        locals
    }
}

impl Module {
    /// The functions that `roots` reach, callees before their callers. A call that closes a cycle
    /// is ignored.
    pub fn callee_first(&self, roots: &[FunctionId]) -> Vec<FunctionId> {
        post_order(roots.iter().copied(), |id| self.functions[id].callees())
    }

    /// The reachable functions that evaluate such an expression, directly or not.
    pub fn functions_with(&self, is_wanted: impl Fn(&Expr) -> bool) -> FxHashSet<FunctionId> {
        let mut found = FxHashSet::default();
        for id in self.callee_first(&self.roots) {
            let mut has_one = false;
            self.functions[id].body.walk_expressions(&mut |expr| match expr.kind {
                ExprKind::Call(callee, _) => has_one |= found.contains(&callee),
                _ => has_one |= is_wanted(expr),
            });
            found.extend(has_one.then_some(id));
        }
        found
    }

    /// The reachable functions that call such a builtin, directly or not.
    pub fn callers_of(&self, is_wanted: impl Fn(BuiltinId) -> bool) -> FxHashSet<FunctionId> {
        if !self.builtins.iter().any(|(id, _)| is_wanted(id)) {
            return FxHashSet::default();
        }
        self.functions_with(|expr| matches!(expr.kind, ExprKind::Builtin(id, _) if is_wanted(id)))
    }

    pub fn reach(&self, roots: &[FunctionId]) -> Reach {
        let mut reach = Reach::default();
        for item in self.items(roots) {
            match item {
                Item::Alias(id) => reach.aliases.push(id),
                Item::Builtin(id) => reach.builtins.push(id),
                Item::Constant(id) => reach.constants.push(id),
                Item::Function(id) => reach.functions.push(id),
                Item::Global(id) => reach.globals.push(id),
                Item::Struct(id) => reach.structs.push(id),
            }
        }
        reach.globals.sort_by_key(|&id| (self.globals[id].origin.position, id));
        reach.structs = post_order(reach.structs, |id| self.held_structs(id));
        reach
    }

    /// What `roots` reach, each item after those that it names, except around a cycle.
    pub fn items(&self, roots: &[FunctionId]) -> Vec<Item> {
        post_order(roots.iter().map(|&id| Item::Function(id)), |item| self.dependencies(item))
    }

    /// The origin of an item that needs a declaration at file scope.
    pub fn declared_origin(&self, item: Item) -> Option<&Origin> {
        match item {
            Item::Alias(id) => {
                let alias = &self.aliases[id];
                (alias.name != alias.scalar.name()).then_some(&alias.origin)
            }
            Item::Builtin(_) => None,
            Item::Constant(id) => {
                let constant = &self.constants[id];
                (!matches!(constant.kind, ConstantKind::Predefined | ConstantKind::Argument))
                    .then_some(&constant.origin)
            }
            Item::Function(id) => Some(&self.functions[id].origin),
            Item::Global(id) => Some(&self.globals[id].origin),
            Item::Struct(id) => {
                let record = &self.structs[id];
                (!record.is_predefined() && !record.is_anonymous).then_some(&record.origin)
            }
        }
    }

    /// The structs that this one holds by value.
    pub fn held_structs(&self, id: StructId) -> Vec<StructId> {
        let fields = self.structs[id].fields.iter();
        fields.filter_map(|field| field.variable.ty.without_arrays().as_struct()).collect()
    }

    /// The items that a function's prototype names.
    pub fn signature_dependencies(&self, id: FunctionId) -> Vec<Item> {
        let (function, mut found) = (&self.functions[id], Dependencies::default());
        found.ty(&function.result);
        found.add_all(function.result_alias.map(Item::Alias));
        function.parameters.iter().for_each(|&it| found.variable(&function.locals[it]));
        found.list
    }

    /// The items that this one names itself, each once.
    pub fn dependencies(&self, item: Item) -> Vec<Item> {
        let mut found = Dependencies::default();
        match item {
            Item::Alias(_) | Item::Builtin(_) => {}
            Item::Constant(id) => self.constants[id].value.walk(&mut |expr| found.node(expr)),
            Item::Function(id) => {
                let function = &self.functions[id];
                found.ty(&function.result);
                found.add_all(function.result_alias.map(Item::Alias));
                for local in function.declared_locals() {
                    found.variable(&function.locals[local]);
                }
                function.body.walk_statements(&mut |statement| {
                    if let StmtKind::DeclareGlobal(globals) = &statement.kind {
                        found.add_all(globals.iter().map(|&id| Item::Global(id)));
                    }
                    statement.each_expression(&mut |expr| expr.walk(&mut |node| found.node(node)));
                });
            }
            Item::Global(id) => {
                let global = &self.globals[id];
                found.variable(&global.variable);
                if let Some(initializer) = &global.initializer {
                    initializer.walk(&mut |expr| found.node(expr));
                }
                let addresses = global.image.iter().flat_map(|image| &image.addresses);
                found.add_all(addresses.map(|&(_, target, _)| Item::Global(target)));
            }
            Item::Struct(id) => {
                self.structs[id].fields.iter().for_each(|field| found.variable(&field.variable));
            }
        }
        found.list
    }
}

#[derive(Default)]
struct Dependencies {
    list: Vec<Item>,
    seen: FxHashSet<Item>,
}

impl Dependencies {
    fn add_all(&mut self, items: impl IntoIterator<Item = Item>) {
        self.list.extend(items.into_iter().filter(|&item| self.seen.insert(item)));
    }

    fn ty(&mut self, ty: &Type) {
        self.add_all(ty.base().as_struct().map(Item::Struct));
    }

    fn variable(&mut self, variable: &Variable) {
        self.ty(&variable.ty);
        self.add_all(variable.alias.map(Item::Alias));
        for bound in variable.bounds.iter().flatten() {
            bound.walk(&mut |expr| self.node(expr));
        }
    }

    fn node(&mut self, expr: &Expr) {
        self.ty(&expr.ty);
        match &expr.kind {
            ExprKind::Builtin(id, _) => self.add_all([Item::Builtin(*id)]),
            ExprKind::Call(id, _) => self.add_all([Item::Function(*id)]),
            ExprKind::Constant(id) => self.add_all([Item::Constant(*id)]),
            ExprKind::Global(id) => self.add_all([Item::Global(*id)]),
            ExprKind::SizeOf(ty) => self.ty(ty),
            _ => {}
        }
    }
}

/// The nodes that `roots` reach, each after its successors. It keeps its own stack, since a call
/// chain may be deeper than the machine's.
pub fn post_order<N: Copy + Eq + std::hash::Hash>(
    roots: impl IntoIterator<Item = N>,
    mut successors: impl FnMut(N) -> Vec<N>,
) -> Vec<N> {
    let mut seen = FxHashSet::default();
    let mut order = Vec::new();
    let mut stack = vec![(None, roots.into_iter().collect::<Vec<_>>().into_iter())];
    while let Some((node, rest)) = stack.last_mut() {
        match rest.next() {
            Some(next) if seen.insert(next) => {
                stack.push((Some(next), successors(next).into_iter()));
            }
            Some(_) => {}
            None => {
                order.extend(*node);
                stack.pop();
            }
        }
    }
    order
}
