//! The references that become values, so that calls nest as they do in the source.
//!
//! ```text
//! // Before                       // After
//! Vec twice(const Vec& v);        Vec twice(Vec v);
//! twice(twice(a))                 twice(twice(a))
//! ```
//!
//! The function must only read the object, and nothing may change that during the call. Either the
//! function changes nothing at all, and reads the object whatever happens, so that the copy touches
//! no memory that it would have spared. Or each caller passes an object that only it can reach.

use rustc_hash::FxHashSet;

use super::usage::Usages;
use crate::lower::walk::{Node, is_glvalue, same_object};
use crate::sema::checked::program::{CheckedProgram, FunctionId, FunctionKind};
use crate::sema::checked::tree::{Expr, ExprKind};
use crate::sema::checked::types::{Type, TypeKind};

/// That of a 4 by 4 matrix of `float`.
const LARGEST_COPY: u64 = 64;

/// A function, and the place of one of its arguments, counting `this` first.
pub type Argument = (FunctionId, usize);

pub fn choose<'p>(program: &'p CheckedProgram, usages: &mut Usages<'p>) -> FxHashSet<Argument> {
    let (mut unchanged, mut others) = (FxHashSet::default(), FxHashSet::default());
    let roots: FxHashSet<_> = program.roots.iter().collect();
    for (id, function) in program.functions.iter() {
        let Some(body) = function.body.as_ref().filter(|_| !roots.contains(&id)) else { continue };
        let is_constructor = function.kind == FunctionKind::Constructor;
        if function.is_no_inline || function.kind != FunctionKind::Plain && !is_constructor {
            continue;
        }
        let parameters =
            body.parameters.iter().map(|&it| read_only(program, program.locals[it].ty));
        let this = function.this.map(|this| Some(this).filter(|this| this.is_const));
        for (index, object) in this.into_iter().chain(parameters).enumerate() {
            if !object.is_some_and(|ty| is_cheap(program, ty)) {
                continue;
            }
            let usage = usages.of(id);
            let access = usage.argument(index);
            if access.writes || access.is_captured || access.is_indexed {
                continue;
            }
            let is_unchanged = access.reads && !usage.has_effects(is_constructor.into());
            if is_unchanged { &mut unchanged } else { &mut others }.insert((id, index));
        }
    }
    if !others.is_empty() {
        Callers { program, usages, unchanged: &unchanged }.keep_private(&mut others);
    }
    &unchanged | &others
}

/// What a reference to a constant or to a temporary refers to.
fn read_only(program: &CheckedProgram, ty: Type) -> Option<Type> {
    let &TypeKind::Reference { to, is_rvalue } = program.types.kind(ty) else { return None };
    (to.is_const || is_rvalue).then_some(to)
}

fn is_cheap(program: &CheckedProgram, ty: Type) -> bool {
    program.types.element(ty).is_none()
        && (1..=LARGEST_COPY).contains(&program.size_and_alignment(ty).0)
        && is_plain_data(program, ty)
}

/// Whether it holds only numbers, and all its bytes are its own.
fn is_plain_data(program: &CheckedProgram, ty: Type) -> bool {
    let ty = program.types.innermost(ty);
    let Some(class) = program.types.class(ty).map(|id| &program.classes[id]) else {
        return !ty.is_volatile && program.arithmetic(ty).is_some();
    };
    !ty.is_volatile
        && class.is_trivially_copyable
        && (class.data_size == class.size || class.data_size == 0)
        && class.bases.iter().all(|base| program.classes[base.class].data_size == 0)
        && class.fields.iter().all(|field| is_plain_data(program, field.ty))
}

struct Callers<'c, 'p> {
    program: &'p CheckedProgram,
    usages: &'c mut Usages<'p>,
    unchanged: &'c FxHashSet<Argument>,
}

impl<'p> Callers<'_, 'p> {
    /// Removes the arguments for which some call may pass an object that others can reach.
    fn keep_private(&mut self, arguments: &mut FxHashSet<Argument>) {
        let program = self.program;
        let mut pointed_to = FxHashSet::default();
        let mut note_pointer = |node| {
            if let Node::Expr(&Expr { kind: ExprKind::Function(id), .. }) = node {
                pointed_to.insert(id);
            }
        };
        for value in program.globals.values().flat_map(|global| &global.value) {
            Node::Expr(value).walk(&mut note_pointer);
        }
        for value in program.locals.values().flat_map(|local| &local.value) {
            Node::Expr(value).walk(&mut note_pointer);
        }
        for (caller, function) in program.functions.iter() {
            let Some(body) = &function.body else { continue };
            let initializers = body.initializers.iter().map(|(_, value)| Node::Expr(value));
            for start in initializers.chain([Node::Stmt(&body.block)]) {
                start.walk(&mut |node| {
                    note_pointer(node);
                    if let Node::Expr(expr) = node {
                        self.check_call(caller, expr, arguments);
                    }
                });
            }
        }
        arguments.retain(|(function, _)| !pointed_to.contains(function));
    }

    fn check_call(&mut self, caller: FunctionId, call: &'p Expr, kept: &mut FxHashSet<Argument>) {
        let (callee, arguments, first) = match &call.kind {
            ExprKind::Call { function, arguments, .. } => (*function, arguments, 0),
            ExprKind::Construct { constructor, arguments, .. } => (*constructor, arguments, 1),
            _ => return,
        };
        for (argument, index) in arguments.iter().zip(first..) {
            if !kept.contains(&(callee, index)) {
                continue;
            }
            let (object, usage) = (whole_object(self.program, argument), self.usages.of(callee));
            let is_also_written = arguments.iter().zip(first..).any(|(other, index)| {
                let other = Some(other).filter(|it| is_glvalue(it) && usage.argument(index).writes);
                matches!((&object.kind, other.map(|it| &whole_object(self.program, it).kind)),
                    (ExprKind::Local(one), Some(ExprKind::Local(other))) if one == other)
            });
            if is_also_written || !self.is_private(caller, object) {
                kept.remove(&(callee, index));
            }
        }
    }

    fn is_private(&mut self, owner: FunctionId, object: &'p Expr) -> bool {
        let program = self.program;
        match &object.kind {
            _ if !is_plain_data(program, object.ty) => false,
            ExprKind::Materialize { value, .. } => !self.usages.keeps_its_address(value),
            ExprKind::Local(id) if program.types.referent(program.locals[*id].ty).is_none() => {
                !self.usages.of(owner).captured.contains(id)
            }
            ExprKind::Local(id) => {
                let function = &program.functions[owner];
                let mut parameters = function.body.iter().flat_map(|body| &body.parameters);
                parameters.position(|parameter| parameter == id).is_some_and(|index| {
                    self.unchanged.contains(&(owner, index + usize::from(function.this.is_some())))
                })
            }
            _ => false,
        }
    }
}

/// The glvalue that another is a member or an element of.
pub(super) fn whole_object<'e>(program: &CheckedProgram, part: &'e Expr) -> &'e Expr {
    let part = same_object(part);
    match &part.kind {
        ExprKind::Base(whole, _) => whole_object(program, whole),
        ExprKind::Field(whole, index) => {
            let class = program.types.class(whole.ty).map(|id| &program.classes[id]);
            let referent = class.and_then(|it| program.types.referent(it.fields[*index].ty));
            if referent.is_some() { part } else { whole_object(program, whole) }
        }
        ExprKind::Index(pointer, _) | ExprKind::Dereference(pointer) => match &pointer.kind {
            ExprKind::Decay(array) => whole_object(program, array),
            _ => part,
        },
        _ => part,
    }
}
