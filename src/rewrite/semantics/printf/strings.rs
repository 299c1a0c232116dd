//! Finds which strings a pointer can point to, without regard to the order of statements.
//!
//! Pointers are followed through variables, arguments and results, and as the integers that tagged
//! pointers are. One to constant memory is followed through memory too, since only the program can
//! have stored it.

use std::collections::BTreeSet;

use la_arena::Arena;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Expr, ExprKind, FunctionId, Global, GlobalId, LocalId, Module, Scalar, Space, Stmt, StmtKind,
    Type, build,
};

/// All that one pointer can be.
#[derive(Default)]
pub struct Strings {
    /// Those to whose start it may point, each up to its first zero.
    pub literals: BTreeSet<Vec<u8>>,
    /// The size of the largest array into which it may point otherwise.
    pub largest_array: u64,
    pub may_be_null: bool,
    /// It may also point to anything else.
    pub is_unknown: bool,
}

/// Something that holds pointers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Local(FunctionId, LocalId),
    Result(FunctionId),
    /// Every place in memory that holds a pointer to constant text.
    Memory,
}

#[derive(Clone)]
enum Source {
    /// With its final zero.
    Literal(Vec<u8>),
    Array(u64),
    Null,
    Unknown,
    Holder(Holder),
}

/// A source, and whether the pointer has been moved since.
type Sources = Vec<(Source, bool)>;

#[derive(Default)]
pub struct Flow {
    sources: FxHashMap<Holder, Sources>,
    /// The variables whose initialisers have been noted.
    initialised: FxHashSet<GlobalId>,
}

/// Where an expression stands.
#[derive(Clone, Copy)]
pub struct Scope<'m> {
    pub function: FunctionId,
    pub globals: &'m Arena<Global>,
}

impl Flow {
    pub fn new(module: &Module) -> Self {
        let mut flow = Self::default();
        for &root in &module.roots {
            for &id in &module.functions[root].parameters {
                flow.add(Holder::Local(root, id), vec![(Source::Unknown, false)]);
            }
        }
        for function in module.callee_first(&module.roots) {
            let (scope, body) =
                (Scope { function, globals: &module.globals }, &module.functions[function].body);
            body.walk_statements(&mut |statement| flow.note_statement(statement, scope));
            body.walk_expressions(&mut |expr| flow.note_expression(expr, scope, module));
        }
        // The zeros of a partial initialiser.
        flow.add(Holder::Memory, vec![(Source::Null, false)]);
        flow
    }

    pub fn strings(&self, pointer: &Expr, scope: Scope) -> Strings {
        let (mut strings, mut seen) = (Strings::default(), FxHashSet::default());
        let mut pending = scope.sources(pointer);
        while let Some((source, is_moved)) = pending.pop() {
            let mut in_array = |size: u64| strings.largest_array = strings.largest_array.max(size);
            match source {
                Source::Literal(bytes) if is_moved => in_array(bytes.len() as u64),
                Source::Literal(bytes) => {
                    strings.literals.insert(bytes.into_iter().take_while(|&it| it != 0).collect());
                }
                Source::Array(size) => in_array(size),
                Source::Null => strings.may_be_null = true,
                Source::Unknown => strings.is_unknown = true,
                Source::Holder(holder) if seen.insert((holder, is_moved)) => {
                    let sources = self.sources.get(&holder).into_iter().flatten();
                    pending.extend(
                        sources.map(|(it, was_moved)| (it.clone(), is_moved || *was_moved)),
                    );
                }
                Source::Holder(_) => {}
            }
        }
        strings
    }

    fn note_statement(&mut self, statement: &Stmt, scope: Scope) {
        match &statement.kind {
            StmtKind::Declare(variables) => {
                for (id, value) in variables {
                    let holder = Holder::Local(scope.function, *id);
                    value.iter().for_each(|value| self.pass(holder, value, scope));
                }
            }
            StmtKind::Return(Some(value)) => {
                self.pass(Holder::Result(scope.function), value, scope)
            }
            StmtKind::Asm(asm) => {
                for (_, place) in &asm.outputs {
                    self.store(place, vec![(Source::Unknown, false)], scope);
                }
            }
            _ => {}
        }
    }

    fn note_expression(&mut self, expr: &Expr, scope: Scope, module: &Module) {
        match &expr.kind {
            ExprKind::Assign(_, place, _) | ExprKind::Step { target: place, .. }
                if may_be_pointer(&place.ty) =>
            {
                self.store(place, scope.stored(expr), scope);
            }
            ExprKind::Call(callee, arguments) => {
                for (&id, argument) in module.functions[*callee].parameters.iter().zip(arguments) {
                    self.pass(Holder::Local(*callee, id), argument, scope);
                }
            }
            ExprKind::Composite(_) | ExprKind::Union(..) => expr.each_operand(&mut |part| {
                if is_constant_text(&part.ty) {
                    self.pass(Holder::Memory, part, scope);
                }
            }),
            ExprKind::Global(id) if self.initialised.insert(*id) => {
                let Some(initializer) = &scope.globals[*id].initializer else { return };
                initializer.walk(&mut |part| {
                    if is_constant_text(&part.ty) {
                        self.pass(Holder::Memory, part, scope);
                    }
                });
            }
            // From then on the variable is memory.
            ExprKind::AddressOf(place) if may_be_pointer(&place.ty) => {
                if let ExprKind::Local(id) = place.kind {
                    self.add(
                        Holder::Local(scope.function, id),
                        vec![(in_memory(&place.ty), false)],
                    );
                    if is_constant_text(&place.ty) {
                        self.pass(Holder::Memory, place, scope);
                    }
                }
            }
            _ => {}
        }
    }

    fn pass(&mut self, holder: Holder, value: &Expr, scope: Scope) {
        if may_be_pointer(&value.ty) {
            self.add(holder, scope.sources(value));
        }
    }

    fn store(&mut self, place: &Expr, sources: Sources, scope: Scope) {
        match place.kind {
            ExprKind::Local(id) => self.add(Holder::Local(scope.function, id), sources),
            _ if is_constant_text(&place.ty) => self.add(Holder::Memory, sources),
            _ => {}
        }
    }

    fn add(&mut self, holder: Holder, sources: Sources) {
        self.sources.entry(holder).or_default().extend(sources);
    }
}

impl Scope<'_> {
    fn sources(self, value: &Expr) -> Sources {
        use ExprKind::*;
        let source = match &value.kind {
            _ if !may_be_pointer(&value.ty) => Source::Unknown,
            Null | Integer(0, _) => Source::Null,
            Local(id) => Source::Holder(Holder::Local(self.function, *id)),
            Call(callee, _) => Source::Holder(Holder::Result(*callee)),
            Decay(array) => array_source(array),
            Cast { operand, .. } | Comma(_, operand) => return self.sources(operand),
            Conditional(_, then, otherwise) => {
                return [self.sources(then), self.sources(otherwise)].concat();
            }
            Assign(..) | Step { .. } => return self.stored(value),
            Binary(_, left, right) if left.ty == value.ty => return self.moved(left, right),
            AddressOf(place) => match &place.kind {
                Index(pointer, index) => return self.moved(pointer, index),
                Dereference(pointer) => return self.sources(pointer),
                _ => array_source(place),
            },
            Global(_) | Member(..) | Index(..) | Dereference(_) => match self.table(value) {
                Some(initializer) => return self.entries(initializer),
                None => in_memory(&value.ty),
            },
            _ => Source::Unknown,
        };
        vec![(source, false)]
    }

    /// What an assignment or a step leaves in its target.
    fn stored(self, change: &Expr) -> Sources {
        match &change.kind {
            ExprKind::Assign(None, _, value) => self.sources(value),
            ExprKind::Assign(_, place, operand) => self.moved(place, operand),
            ExprKind::Step { target, .. } => self.moved(target, &build::int(1)),
            _ => unreachable!("nothing else stores"),
        }
    }

    /// Arithmetic keeps a pointer in its array. On an integer, that is known only of constants,
    /// which set and clear tags.
    fn moved(self, pointer: &Expr, by: &Expr) -> Sources {
        if pointer.ty.as_pointer().is_none() && !is_constant(by) {
            return vec![(Source::Unknown, false)];
        }
        self.sources(pointer).into_iter().map(|(source, _)| (source, true)).collect()
    }

    /// The initialiser of the `const` variable that this place is part of.
    fn table(&self, place: &Expr) -> Option<&Expr> {
        match &place.kind {
            ExprKind::Global(id) => {
                let global = &self.globals[*id];
                global.initializer.as_ref().filter(|_| global.variable.is_const)
            }
            ExprKind::Member(whole, _) => self.table(whole),
            ExprKind::Index(pointer, _) => match &pointer.kind {
                ExprKind::Decay(array) => self.table(array),
                _ => None,
            },
            _ => None,
        }
    }

    /// All the pointers in an initialiser.
    fn entries(self, value: &Expr) -> Sources {
        match &value.kind {
            ExprKind::Composite(_) | ExprKind::Union(..) => {
                let mut sources = vec![(Source::Null, false)];
                value.each_operand(&mut |part| sources.extend(self.entries(part)));
                sources
            }
            _ if value.ty.as_pointer().is_some() => self.sources(value),
            _ => Vec::new(),
        }
    }
}

fn array_source(array: &Expr) -> Source {
    match (&array.kind, &array.ty) {
        (ExprKind::String(bytes), _) => Source::Literal(bytes.to_vec()),
        // An array of one often stands for a longer one at the end of a struct.
        (_, Type::Array(element, size @ 2..)) if is_letter(element) => Source::Array(*size),
        _ => Source::Unknown,
    }
}

fn in_memory(ty: &Type) -> Source {
    if is_constant_text(ty) { Source::Holder(Holder::Memory) } else { Source::Unknown }
}

fn may_be_pointer(ty: &Type) -> bool {
    matches!(ty, Type::Pointer(_) | Type::Scalar(Scalar::Long | Scalar::ULong))
}

fn is_constant_text(ty: &Type) -> bool {
    ty.as_pointer().is_some_and(|it| it.space == Space::Constant && is_letter(&it.pointee))
}

fn is_letter(ty: &Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Char | Scalar::UChar))
}

fn is_constant(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(_, operand) | ExprKind::Cast { operand, .. } => is_constant(operand),
        kind => matches!(kind, ExprKind::Integer(..) | ExprKind::Constant(_)),
    }
}
