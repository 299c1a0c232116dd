//! What a function does with memory: enough to know which calls may be reordered, which variables
//! a pointer may reach, and which constructors care where their object is.
//!
//! Each use of an object is followed down to its root: a variable of the function, one of the
//! arguments that came by reference, or anything else.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::by_value::whole_object;
use crate::ir::ptx;
use crate::lower::walk::{Node, contains, is_glvalue};
use crate::sema::checked::program::{CheckedProgram, FunctionId, LocalId, Storage};
use crate::sema::checked::tree::{BinaryOp, Expr, ExprKind, StmtKind};
use crate::sema::checked::types::Type;

#[derive(Debug, Default)]
pub struct Usage {
    /// It may read memory other than its own variables.
    pub reads: bool,
    /// It may have an effect other than on its own variables and its arguments.
    writes: bool,
    /// What it does to each argument, `this` first, if that comes by reference.
    arguments: Vec<Access>,
    pub uses_this: bool,
    /// It may fail an `assert` or reach a trap, after which its callers must return.
    pub may_stop: bool,
    /// Its variables whose address is taken.
    pub aliased: FxHashSet<LocalId>,
    /// Those among them whose address may outlast the call that it is passed to.
    pub(super) captured: FxHashSet<LocalId>,
}

/// How an object is used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Access {
    /// Some of it is read, whichever way the function takes.
    pub(super) reads: bool,
    pub(super) writes: bool,
    /// It holds an array that is subscripted by something other than a literal.
    pub(super) is_indexed: bool,
    /// A pointer to it exists for a while.
    aliases: bool,
    /// That pointer may be kept, compared or returned.
    pub is_captured: bool,
}

impl Access {
    const READ: Self =
        Self { reads: false, writes: false, is_indexed: false, aliases: false, is_captured: false };
    const WRITE: Self = Self { writes: true, ..Self::READ };
    const LEAK: Self = Self { aliases: true, is_captured: true, ..Self::READ };
    const ANY: Self = Self { writes: true, ..Self::LEAK };
}

impl Usage {
    fn unknown() -> Self {
        Self { reads: true, writes: true, uses_this: true, ..Self::default() }
    }

    pub(super) fn argument(&self, index: usize) -> Access {
        let unlisted = if self.writes { Access::ANY } else { Access::LEAK };
        self.arguments.get(index).copied().unwrap_or(unlisted)
    }

    /// Whether a call has any effect, leaving aside the first arguments.
    pub fn has_effects(&self, skipped: usize) -> bool {
        self.writes || self.arguments.iter().skip(skipped).any(|access| access.writes)
    }
}

pub struct Usages<'p> {
    program: &'p CheckedProgram,
    known: FxHashMap<FunctionId, Rc<Usage>>,
    /// Whether device code has an `assert` or a trap, which a call of an unknown function may reach.
    pub any_may_stop: bool,
}

impl<'p> Usages<'p> {
    pub(super) fn new(program: &'p CheckedProgram) -> Self {
        let any_may_stop =
            program.functions.values().any(|it| it.body.is_some() && it.marks.stops_thread);
        Self { program, known: FxHashMap::default(), any_may_stop }
    }

    pub(super) fn of(&mut self, id: FunctionId) -> Rc<Usage> {
        if let Some(usage) = self.known.get(&id) {
            return usage.clone();
        }
        // A recursive call finds this.
        self.known.insert(id, Rc::new(Usage::unknown()));
        let usage = Rc::new(self.find(id));
        self.known.insert(id, usage.clone());
        usage
    }

    /// Whether the object that a prvalue builds may keep or hand out its own address.
    pub(super) fn keeps_its_address(&mut self, value: &'p Expr) -> bool {
        let mut is_kept = contains(value, |kind| matches!(kind, ExprKind::Initialised));
        Node::Expr(value).walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Construct { constructor, .. }, .. }) = node {
                is_kept |= self.of(*constructor).argument(0).is_captured;
            }
        });
        is_kept
    }

    fn find(&mut self, id: FunctionId) -> Usage {
        let function = &self.program.functions[id];
        let Some(body) = &function.body else {
            let is_pure = function.marks.is_pure;
            return Usage { writes: !is_pure, reads: !is_pure, ..Usage::unknown() };
        };
        let first = usize::from(function.this.is_some());
        let arguments = vec![Access::READ; first + body.parameters.len()];
        let mut finder = Finder {
            program: self.program,
            parameters: body.parameters.iter().copied().zip(first..).collect(),
            usage: Usage { arguments, may_stop: function.marks.stops_thread, ..Usage::default() },
            usages: self,
            has_branched: false,
        };
        for (_, value) in &body.initializers {
            finder.initializer(value);
        }
        finder.node(Node::Stmt(&body.block));
        finder.usage
    }
}

struct Finder<'u, 'p> {
    program: &'p CheckedProgram,
    usages: &'u mut Usages<'p>,
    /// The argument that each parameter is, or that a local reference names a part of.
    parameters: FxHashMap<LocalId, usize>,
    usage: Usage,
    /// What comes now may be skipped.
    has_branched: bool,
}

impl<'p> Finder<'_, 'p> {
    /// A member that keeps its own address keeps the object's.
    fn initializer(&mut self, value: &'p Expr) {
        let is_captured = self.usages.keeps_its_address(value);
        self.argument(0, Access { is_captured, ..Access::WRITE });
        self.bound(value);
    }

    fn node(&mut self, node: Node<'p>) {
        match node {
            Node::Expr(expr) => self.bound(expr),
            Node::Stmt(statement) => match &statement.kind {
                StmtKind::Expr(expr) => self.expr(expr, Access::READ),
                StmtKind::If { condition, then, otherwise } => {
                    self.bound(condition);
                    self.has_branched = true;
                    [then].into_iter().chain(otherwise).for_each(|it| self.node(Node::Stmt(it)));
                }
                StmtKind::Switch { .. } | StmtKind::Goto(_) => {
                    self.has_branched = true;
                    node.each_part(&mut |part| self.node(part));
                }
                StmtKind::Return(value) => {
                    value.iter().for_each(|value| self.bound(value));
                    self.has_branched = true;
                }
                StmtKind::Loop(repeat) => {
                    self.has_branched = true;
                    for statement in repeat.init.iter().chain([&repeat.body]) {
                        self.node(Node::Stmt(statement));
                    }
                    for expr in repeat.condition.iter().chain(&repeat.step) {
                        self.expr(expr, Access::READ);
                    }
                }
                StmtKind::Asm(asm) => {
                    (self.usage.reads, self.usage.writes) = (true, true);
                    self.usage.may_stop |= ptx::has_trap(&asm.text);
                    asm.outputs.iter().for_each(|(_, output)| self.expr(output, Access::WRITE));
                    asm.inputs.iter().for_each(|(_, input)| self.expr(input, Access::READ));
                }
                StmtKind::Declare(variables) => {
                    for (id, value) in variables {
                        self.created(self.program.locals[*id].ty);
                        value.iter().for_each(|value| self.define(*id, value));
                    }
                }
                _ => node.each_part(&mut |part| self.node(part)),
            },
        }
    }

    fn define(&mut self, id: LocalId, value: &'p Expr) {
        if is_glvalue(value)
            && let ExprKind::Local(whole) = whole_object(self.program, value).kind
            && self.program.types.referent(self.program.locals[whole].ty).is_some()
            && let Some(&index) = self.parameters.get(&whole)
        {
            self.parameters.insert(id, index);
            return self.expr(value, Access::READ);
        }
        let is_class = self.program.types.class(self.program.types.innermost(value.ty)).is_some();
        if is_class && self.usages.keeps_its_address(value) {
            self.usage.captured.insert(id);
        }
        self.bound(value);
    }

    /// An expression that initialises something, which is a reference if it is a glvalue.
    fn bound(&mut self, expr: &'p Expr) {
        self.expr(expr, if is_glvalue(expr) { Access::LEAK } else { Access::READ });
    }

    /// Destructors run unseen, and are there for their effects.
    fn created(&mut self, ty: Type) {
        let class = self.program.types.class(self.program.types.innermost(ty));
        if class.is_some_and(|class| self.program.classes[class].needs_destruction) {
            (self.usage.reads, self.usage.writes) = (true, true);
            self.usage.may_stop |= self.usages.any_may_stop;
        }
    }

    fn expr(&mut self, expr: &'p Expr, access: Access) {
        use ExprKind::*;
        if !is_glvalue(expr) {
            self.created(expr.ty);
        }
        match &expr.kind {
            Local(id) => self.local(*id, access),
            Global(id) => {
                let global = &self.program.globals[*id];
                if global.storage != Storage::Literal && global.marks.index.is_none() {
                    self.elsewhere(access);
                }
            }
            This => self.this(Access::LEAK),
            Dereference(pointer) => self.through(pointer, access),
            Index(pointer, index) => {
                let is_indexed = access.is_indexed || !self.is_fixed_element(pointer, index);
                self.through(pointer, Access { is_indexed, ..access });
                self.bound(index);
            }
            Field(object, index) => {
                let class = self.program.types.class(object.ty);
                let field = class.map(|class| self.program.classes[class].fields[*index].ty);
                if field.is_some_and(|ty| self.program.types.referent(ty).is_some()) {
                    self.expr(object, Access::READ);
                    self.elsewhere(access);
                } else {
                    self.expr(object, access);
                }
            }
            Base(object, _) => self.expr(object, Access { aliases: true, ..access }),
            Convert { operand, .. } => self.expr(operand, access),
            Load(object) => {
                self.usage.writes |= object.ty.is_volatile;
                self.expr(object, Access { reads: true, ..Access::READ });
            }
            Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                self.bound(left);
                self.has_branched = true;
                self.bound(right);
            }
            Conditional(condition, then, otherwise) => {
                self.bound(condition);
                self.has_branched = true;
                let access = Access { aliases: access.aliases || access.writes, ..access };
                self.expr(then, access);
                self.expr(otherwise, access);
            }
            Comma(first, second) => {
                self.expr(first, Access::READ);
                self.expr(second, access);
            }
            Assign(target, value) | Compound { target, value, .. } => {
                self.expr(target, Access { writes: true, ..access });
                self.bound(value);
            }
            Step { target, .. } => self.expr(target, Access { writes: true, ..access }),
            Call { function, arguments, .. } => {
                self.call(*function, arguments, 0);
                if is_glvalue(expr) {
                    self.elsewhere(access);
                }
            }
            Construct { constructor, arguments, .. } => self.call(*constructor, arguments, 1),
            CallPointer(..) | Emplace(..) | Destroy(_) | Derived(..) => {
                let is_cast = matches!(expr.kind, Derived(..));
                self.elsewhere(if is_cast { access } else { Access::ANY });
                self.usage.may_stop |= !is_cast && self.usages.any_may_stop;
                Node::Expr(expr).each_part(&mut |part| self.node(part));
            }
            _ => Node::Expr(expr).each_part(&mut |part| self.node(part)),
        }
    }

    /// Whether this is a literal subscript within an array's bounds.
    fn is_fixed_element(&self, pointer: &Expr, index: &Expr) -> bool {
        match (&pointer.kind, &index.kind) {
            (_, ExprKind::Convert { operand, .. }) => self.is_fixed_element(pointer, operand),
            (ExprKind::Decay(array), &ExprKind::Integer(index)) => {
                let length = self.program.types.element(array.ty).and_then(|(_, length)| length);
                (0..length.unwrap_or(0).into()).contains(&index)
            }
            _ => false,
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &'p [Expr], first: usize) {
        let callee = self.usages.of(function);
        self.usage.reads |= callee.reads;
        self.usage.writes |= callee.writes;
        self.usage.may_stop |= callee.may_stop;
        for (argument, index) in arguments.iter().zip(first..) {
            let by_reference = Access { aliases: true, ..callee.argument(index) };
            self.expr(argument, if is_glvalue(argument) { by_reference } else { Access::READ });
        }
    }

    /// The object that a pointer leads to is used.
    fn through(&mut self, pointer: &'p Expr, access: Access) {
        match &pointer.kind {
            ExprKind::This => self.this(access),
            ExprKind::Decay(array) => self.expr(array, access),
            _ => {
                self.bound(pointer);
                self.elsewhere(access);
            }
        }
    }

    fn local(&mut self, id: LocalId, access: Access) {
        if self.program.types.referent(self.program.locals[id].ty).is_none() {
            if access.aliases {
                self.usage.aliased.insert(id);
            }
            if access.is_captured {
                self.usage.captured.insert(id);
            }
        } else if let Some(&index) = self.parameters.get(&id) {
            self.usage.reads = true;
            self.argument(index, access);
        } else {
            self.elsewhere(access);
        }
    }

    fn this(&mut self, access: Access) {
        (self.usage.uses_this, self.usage.reads) = (true, true);
        self.argument(0, access);
    }

    fn argument(&mut self, index: usize, access: Access) {
        if let Some(known) = self.usage.arguments.get_mut(index) {
            known.reads |= access.reads && !self.has_branched;
            known.writes |= access.writes;
            known.is_indexed |= access.is_indexed;
            known.is_captured |= access.is_captured;
        }
    }

    fn elsewhere(&mut self, access: Access) {
        self.usage.reads = true;
        self.usage.writes |= access.writes;
    }
}
