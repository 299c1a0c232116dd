//! Names inside a function. A variable keeps its name, even where it hides another, unless its
//! scope already has that name or mentions what it would hide.

use la_arena::Arena;
use rustc_hash::{FxHashMap, FxHashSet};

use super::FileNames;
use super::reserved::{Reach, is_reserved};
use super::spelling::{Namer, identifier};
use crate::ir::{self, Block, Expr, ExprKind, Function, LocalId, Module, Stmt, StmtKind, Variable};
use crate::source::Span;

/// `arguments` are the names of its template arguments, which its body declares first.
pub fn rename(
    function: &mut Function,
    module: &Module,
    file: &FileNames,
    arguments: &FxHashSet<String>,
) {
    let declared = function.declared_locals();
    for &id in &declared {
        function.locals[id].name = identifier(&function.locals[id].name);
    }
    let mut scopes = Scopes {
        module,
        file,
        locals: &function.locals,
        visible: FxHashMap::default(),
        depth: 0,
        clashing: FxHashSet::default(),
    };
    function.parameters.iter().for_each(|&id| scopes.declare(id));
    function.body.statements.iter().for_each(|statement| scopes.statement(statement));
    let mut clashing = scopes.clashing;
    clashing.extend(declared.iter().filter(|&&id| arguments.contains(&function.locals[id].name)));

    let mut used: FxHashSet<String> =
        declared.iter().map(|&id| function.locals[id].name.clone()).collect();
    used.extend(arguments.iter().cloned());
    let mut namer = Namer::default();
    // Variables that share a reserved name go on sharing its replacement.
    let mut replacements: FxHashMap<String, String> = FxHashMap::default();
    let mut renamed = FxHashSet::default();
    for id in declared.into_iter().filter(|&id| renamed.insert(id)) {
        let name = &mut function.locals[id].name;
        let mut fresh = |name: &str| {
            let hint = if file.claims(name) { &format!("{name}_") } else { name };
            let fresh = namer.nearest(hint, Reach::Inner, |n| used.contains(n) || file.claims(n));
            used.insert(fresh.clone());
            fresh
        };
        if clashing.contains(&id) {
            *name = fresh(name);
        } else if is_reserved(name, Reach::Inner) || file.macros.contains(name) {
            *name = replacements.entry(name.clone()).or_insert_with(|| fresh(name)).clone();
        }
    }
    rename_labels(&mut function.body, file);
}

fn rename_labels(body: &mut Block, file: &FileNames) {
    let mut names: FxHashMap<String, String> = FxHashMap::default();
    let mut used = FxHashSet::default();
    let mut namer = Namer::default();
    body.walk_statements_mut(&mut |statement| {
        if let StmtKind::Label(label) | StmtKind::Goto(label) = &mut statement.kind {
            let name = names.entry(label.clone()).or_insert_with(|| {
                let is_taken = |name: &str| used.contains(name) || file.macros.contains(name);
                let name = namer.nearest(&identifier(label), Reach::Inner, is_taken);
                used.insert(name.clone());
                name
            });
            label.clone_from(name);
        }
    });
}

/// Looks names up as C will, to find the variables that are in the way.
struct Scopes<'f> {
    module: &'f Module,
    file: &'f FileNames,
    locals: &'f Arena<Variable>,
    /// For each name, the variables in scope that still have it, with their depths, innermost last.
    visible: FxHashMap<&'f str, Vec<(LocalId, usize)>>,
    depth: usize,
    clashing: FxHashSet<LocalId>,
}

impl Scopes<'_> {
    fn declare(&mut self, id: LocalId) {
        let variable = &self.locals[id];
        let is_generated = |id: LocalId| self.locals[id].span == Span::default();
        let holders = self.visible.entry(&variable.name).or_default();
        match holders.last_mut() {
            _ if self.clashing.contains(&id) => {}
            // The author's name outranks one that a pass made up.
            Some((holder, depth)) if *depth == self.depth => {
                let takes_over = is_generated(*holder) && !is_generated(id);
                self.clashing.insert(if takes_over { std::mem::replace(holder, id) } else { id });
            }
            _ => holders.push((id, self.depth)),
        }
        if let Some(alias) = variable.alias {
            self.mention(&self.module.aliases[alias].name, None);
        }
        self.mention_type(&variable.ty);
        variable.bounds.iter().flatten().for_each(|bound| self.expression(bound));
    }

    /// Renames the variables that would hide this use of `name`, which means `meant` or else
    /// something at file scope.
    fn mention(&mut self, name: &str, meant: Option<LocalId>) {
        let Some(holders) = self.visible.get_mut(name) else { return };
        while let Some((holder, _)) = holders.pop_if(|(holder, _)| Some(*holder) != meant) {
            self.clashing.insert(holder);
        }
    }

    fn mention_type(&mut self, ty: &ir::Type) {
        if let Some(id) = ty.base().as_struct() {
            self.mention(&self.module.structs[id].name, None);
        }
    }

    fn expression(&mut self, expr: &Expr) {
        let module = self.module;
        expr.walk(&mut |node| match &node.kind {
            ExprKind::Local(id) if !self.clashing.contains(id) => {
                self.mention(&self.locals[*id].name, Some(*id));
            }
            ExprKind::Global(id) => self.mention(&module.globals[*id].variable.name, None),
            ExprKind::Constant(id) => {
                self.mention(&module.constants[*id].name, None);
                // A macro's names are looked up where it is used.
                if !module.is_enumerable(*id) {
                    self.expression(&module.constants[*id].value);
                }
            }
            ExprKind::Call(id, _) => self.mention(&self.file.functions[id], None),
            ExprKind::Builtin(id, arguments) => {
                let template = module.builtins[*id].template(arguments).unwrap_or_default();
                ir::words(&template).for_each(|word| self.mention(word, None));
                if !module.builtins[*id].marks.support.is_empty() {
                    self.file.called_by_macros.iter().for_each(|word| self.mention(word, None));
                }
            }
            ExprKind::SizeOf(ty) => self.mention_type(ty),
            ExprKind::Cast { .. }
            | ExprKind::Null
            | ExprKind::Composite(_)
            | ExprKind::Union(..) => {
                self.mention_type(&node.ty);
            }
            _ => {}
        });
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    self.declare(*id);
                    initializer.iter().for_each(|value| self.expression(value));
                }
            }
            StmtKind::Loop(repeat) => {
                self.depth += 1;
                repeat.init.iter().for_each(|init| self.statement(init));
                statement.each_expression(&mut |expr| self.expression(expr));
                self.block(&repeat.body);
                self.leave(repeat.init.as_slice());
            }
            kind => {
                statement.each_expression(&mut |expr| self.expression(expr));
                match kind {
                    StmtKind::Block(body) | StmtKind::Switch { body, .. } => self.block(body),
                    StmtKind::If { then, otherwise, .. } => {
                        [then].into_iter().chain(otherwise).for_each(|block| self.block(block));
                    }
                    _ => {}
                }
            }
        }
    }

    fn block(&mut self, block: &Block) {
        self.depth += 1;
        block.statements.iter().for_each(|statement| self.statement(statement));
        self.leave(&block.statements);
    }

    /// Ends the innermost scope, which holds these statements.
    fn leave(&mut self, statements: &[Stmt]) {
        for statement in statements {
            let StmtKind::Declare(variables) = &statement.kind else { continue };
            for (id, _) in variables {
                if let Some(holders) = self.visible.get_mut(self.locals[*id].name.as_str()) {
                    holders.pop_if(|(_, depth)| *depth == self.depth);
                }
            }
        }
        self.depth -= 1;
    }
}
