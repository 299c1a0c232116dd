//! Functions and their signatures.
//!
//! The parameters are, in order: `result`, if the result must be built in place; `self`, if the
//! function uses `this`; and the author's, by pointer if they cannot be moved, or are references
//! that `by_value` leaves so. A constructor that does not care where its object is returns it
//! instead.

mod by_value;
mod pointers;
mod usage;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expressions::InlineBody;
use super::statements::{self, ScopeKind};
use super::walk::{Node, contains, same_object};
use super::{Frame, Lowerer, spelling};
use crate::diagnostics::{Code, Problem};
use crate::ir::{self, build};
use crate::sema::checked::program::{CheckedProgram, Function, FunctionId, FunctionKind, LocalId};
use crate::sema::checked::tree::{Body, Expr, ExprKind, StmtKind, Subobject};
use crate::sema::checked::types::Type;
pub use usage::Usage;

/// Larger objects are built in place, so that no driver is tempted to copy them.
const LARGEST_RETURNED_OBJECT: u64 = 128;

pub struct Functions<'p> {
    /// By function, and by whether it is a constructor that starts from zeros.
    lowered: FxHashMap<(FunctionId, bool), ir::FunctionId>,
    /// In order of first use.
    used: Vec<(FunctionId, ir::FunctionId)>,
    undefined: Vec<(FunctionId, bool)>,
    builtins: FxHashMap<FunctionId, ir::BuiltinId>,
    inline_bodies: FxHashMap<ir::FunctionId, InlineBody>,
    /// The inline functions that come back as calls after the passes.
    abbreviated: Vec<ir::FunctionId>,
    usages: usage::Usages<'p>,
    by_value: FxHashSet<by_value::Argument>,
    pointers: pointers::FunctionPointers,
}

impl<'p> Functions<'p> {
    pub(super) fn new(program: &'p CheckedProgram) -> Self {
        let mut usages = usage::Usages::new(program);
        Self {
            lowered: FxHashMap::default(),
            used: Vec::new(),
            undefined: Vec::new(),
            builtins: FxHashMap::default(),
            inline_bodies: FxHashMap::default(),
            abbreviated: Vec::new(),
            by_value: by_value::choose(program, &mut usages),
            usages,
            pointers: pointers::FunctionPointers::default(),
        }
    }

    pub(super) fn used(&self) -> &[(FunctionId, ir::FunctionId)] {
        &self.used
    }

    pub(super) fn usage(&mut self, id: FunctionId) -> Rc<Usage> {
        self.usages.of(id)
    }

    /// Whether it takes a copy of what this argument refers to, counting `this` first.
    pub(super) fn takes_value(&self, id: FunctionId, argument: usize) -> bool {
        self.by_value.contains(&(id, argument))
    }

    pub(super) fn abbreviated(&self) -> &[ir::FunctionId] {
        &self.abbreviated
    }

    pub(super) fn any_may_stop(&self) -> bool {
        self.usages.any_may_stop
    }

    pub(super) fn inline_body(&self, id: ir::FunctionId) -> Option<&InlineBody> {
        self.inline_bodies.get(&id)
    }

    pub(super) fn set_inline_body(&mut self, id: ir::FunctionId, body: InlineBody) {
        self.abbreviated.extend(body.is_abbreviation().then_some(id));
        self.inline_bodies.insert(id, body);
    }
}

/// How a function gives its result.
#[derive(Clone, Default)]
pub enum ReturnConvention {
    #[default]
    Direct,
    /// A constructor returns its object.
    Object,
    /// It is built in the caller's place. If every `return` names one variable, that lives there.
    Indirect { place: ir::Expr, named: Option<LocalId> },
}

impl<'p> Lowerer<'p> {
    /// The lowered function. Only the library's, which may be inlined, have their bodies at once.
    pub(super) fn function(&mut self, id: FunctionId, zero_first: bool) -> ir::FunctionId {
        if let Some(&known) = self.functions.lowered.get(&(id, zero_first)) {
            return known;
        }
        let function = &self.program.functions[id];
        let requests = self.program.requested.iter().enumerate();
        let kernel = (function.kind == FunctionKind::Kernel).then(|| ir::Kernel {
            launch_bounds: function.launch_bounds,
            requests: requests
                .filter(|(_, named)| **named == Some(id))
                .map(|(index, _)| index)
                .collect(),
            ..ir::Kernel::default()
        });
        let lowered = ir::Function {
            name: spelling::names::of_function(self.program, function),
            origin: self.origin(&function.naming.source, function.at, &function.marks),
            is_force_inline: function.is_force_inline,
            is_no_inline: function.is_no_inline,
            kernel,
            ..ir::Function::default()
        };
        let lowered = self.module.functions.alloc(lowered);
        self.functions.lowered.insert((id, zero_first), lowered);
        self.functions.used.push((id, lowered));
        if self.is_library(function.at) {
            self.define_function(id, zero_first);
            self.find_inline_body(lowered);
        } else {
            self.functions.undefined.push((id, zero_first));
        }
        lowered
    }

    /// The builtin for a function that has no body.
    pub(super) fn builtin(&mut self, id: FunctionId) -> ir::BuiltinId {
        let function = &self.program.functions[id];
        if !function.marks.is_builtin() {
            let message = format!("`{}` is used but never defined", function.naming.source);
            self.problems.push(Problem::new(Code::Undefined, self.frame.span, message));
        }
        *self.functions.builtins.entry(id).or_insert_with(|| {
            let name = function.naming.name.clone();
            self.module.builtins.alloc(ir::Builtin { name, marks: function.marks.clone() })
        })
    }

    pub(super) fn define_functions(&mut self) {
        while !self.functions.undefined.is_empty() {
            for (id, zero_first) in std::mem::take(&mut self.functions.undefined) {
                self.define_function(id, zero_first);
            }
        }
    }

    fn result_of(&self, function: Type) -> Type {
        self.program.types.function(function).map_or(Type::VOID, |function| function.result)
    }

    pub(super) fn returns_its_object(&mut self, id: FunctionId) -> bool {
        let function = &self.program.functions[id];
        let class = function.this.and_then(|this| self.class(this));
        function.kind == FunctionKind::Constructor
            && class.is_some_and(|class| {
                class.is_trivially_copyable && class.size <= LARGEST_RETURNED_OBJECT
            })
            && !self.functions.usage(id).argument(0).is_captured
    }

    pub(super) fn takes_self(&mut self, id: FunctionId) -> bool {
        let function = &self.program.functions[id];
        match function.kind {
            FunctionKind::Constructor => !self.returns_its_object(id),
            FunctionKind::Destructor => true,
            _ => function.this.is_some() && self.functions.usage(id).uses_this,
        }
    }

    /// The type of a lowered parameter, other than a kernel's.
    fn parameter_type(&mut self, ty: Type) -> ir::Type {
        if self.is_immovable(ty) { self.pointer_to(ty.unqualified()) } else { self.ty(ty) }
    }

    /// The types of a lowered function's parameters, and of its result.
    pub(super) fn signature(&mut self, id: FunctionId) -> (Vec<ir::Type>, ir::Type) {
        let function = &self.program.functions[id];
        let (mut parameters, mut result) = self.plain_signature(function.ty);
        let position = usize::from(self.is_immovable(self.result_of(function.ty)));
        for (parameter, index) in
            parameters[position..].iter_mut().zip(function.this.is_some().into()..)
        {
            if let Some(pointer) =
                parameter.as_pointer().filter(|_| self.functions.takes_value(id, index))
            {
                *parameter = pointer.pointee.clone();
            }
        }
        if let Some(this) = function.this {
            if self.takes_self(id) {
                let is_value = self.functions.takes_value(id, 0);
                parameters
                    .insert(position, if is_value { self.ty(this) } else { self.pointer_to(this) });
            } else if function.kind == FunctionKind::Constructor {
                result = self.ty(this);
            }
        }
        (parameters, result)
    }

    /// The same for any function of this type that has no `this`.
    fn plain_signature(&mut self, function: Type) -> (Vec<ir::Type>, ir::Type) {
        let Some(function) = self.program.types.function(function) else {
            return Default::default();
        };
        let through = Some(function.result).filter(|&result| self.is_immovable(result));
        let parameters = through.iter().chain(&function.parameters);
        let parameters = parameters.map(|&ty| self.parameter_type(ty)).collect();
        (parameters, if through.is_some() { ir::Type::Void } else { self.ty(function.result) })
    }

    fn define_function(&mut self, id: FunctionId, zero_first: bool) {
        let function = &self.program.functions[id];
        let Some(body) = function.body.as_deref() else { return };
        let keeps_comments =
            !self.is_library(function.at) && self.token_text(body.block.at.start) == "{";
        let frame = Frame {
            span: self.span(function.at),
            spelling: spelling::FrameState::new(keeps_comments),
            control: statements::FrameState::new(&body.block, self.functions.usage(id)),
            ..Frame::default()
        };
        self.spelling.cover(function.at);
        if !self.is_library(function.at) {
            self.spelling.function = Some(function.at);
        }
        let (parameters, mut frame) = self.in_frame(frame, |this| {
            let parameters = this.parameters(id, body);
            this.in_scope(ScopeKind::Block(u32::MAX), |this| this.body(function, body, zero_first));
            parameters
        });
        if let Some(last) = frame.statements.last_mut()
            && matches!(last.kind, ir::StmtKind::Return(None))
        {
            last.kind = ir::StmtKind::Empty;
        }
        let result = self.signature(id).1;
        let lowered = &mut self.module.functions[self.functions.lowered[&(id, zero_first)]];
        (lowered.parameters, lowered.result) = (parameters, result);
        (lowered.locals, lowered.body) = (frame.locals, frame.statements.into());
    }

    fn parameters(&mut self, id: FunctionId, body: &'p Body) -> Vec<ir::LocalId> {
        let function = &self.program.functions[id];
        let mut parameters = Vec::new();
        let result = self.result_of(function.ty);
        if self.is_immovable(result) {
            let place = self.pointer_parameter("result", result.unqualified(), &mut parameters);
            self.frame.result =
                ReturnConvention::Indirect { place, named: self.nrvo_variable(body, result) };
        }
        if self.returns_its_object(id) {
            self.frame.result = ReturnConvention::Object;
        } else if let Some(this) = function.this.filter(|_| self.takes_self(id)) {
            self.frame.object = Some(if self.functions.takes_value(id, 0) {
                let ty = self.ty(this);
                parameters.push(self.variable("self", ty));
                self.copied_parameter(&parameters)
            } else {
                self.pointer_parameter("self", this, &mut parameters)
            });
        }
        for (&parameter, index) in body.parameters.iter().zip(function.this.is_some().into()..) {
            let local = &self.program.locals[parameter];
            if let Some(ty) = self.program.types.referent(local.ty)
                && self.functions.takes_value(id, index)
            {
                parameters.push(self.named_variable(parameter, ty.unqualified(), true));
                self.copied_parameter(&parameters);
            } else if self.is_immovable(local.ty) && function.kind != FunctionKind::Kernel {
                let name = if local.name.is_empty() { "unnamed" } else { &local.name };
                let place = self.pointer_parameter(name, local.ty.unqualified(), &mut parameters);
                self.frame.places.insert(parameter, place);
            } else {
                parameters.push(self.named_variable(parameter, local.ty, true));
            }
        }
        parameters
    }

    /// The last of these parameters, which holds a copy that nothing changes.
    fn copied_parameter(&mut self, parameters: &[ir::LocalId]) -> ir::Expr {
        let copy = self.local(parameters[parameters.len() - 1]);
        self.fix(&copy);
        copy
    }

    /// Adds a parameter that points to an object, and gives that object.
    fn pointer_parameter(
        &mut self,
        name: &str,
        to: Type,
        parameters: &mut Vec<ir::LocalId>,
    ) -> ir::Expr {
        let ty = self.pointer_to(to);
        let id = self.variable(name, ty);
        parameters.push(id);
        self.fix(&self.local(id));
        build::folded_dereference(self.local(id))
    }

    /// The variable of the outermost block that every `return` copies, if there is one. Compilers
    /// build it in the result, and programs that count copies can tell.
    fn nrvo_variable(&self, body: &'p Body, result: Type) -> Option<LocalId> {
        let mut returned = Vec::new();
        Node::Stmt(&body.block).walk(&mut |node| {
            if let Node::Stmt(statement) = node
                && let StmtKind::Return(Some(value)) = &statement.kind
            {
                returned.push(copied_variable(value));
            }
        });
        let named = (*returned.first()?)?;
        let StmtKind::Block(statements) = &body.block.kind else { return None };
        let is_outermost = statements.iter().any(|statement| {
            matches!(&statement.kind, StmtKind::Declare(variables) if variables.iter().any(|(id, _)| *id == named))
        });
        let is_only = returned.iter().all(|&other| other == Some(named));
        (is_outermost && is_only && self.program.locals[named].ty.is(result)).then_some(named)
    }

    fn body(&mut self, function: &'p Function, body: &'p Body, zero_first: bool) {
        let this = function.this.unwrap_or(Type::VOID);
        let returns_object = matches!(self.frame.result, ReturnConvention::Object);
        if returns_object {
            if let Some(elements) = self.only_initialisers(this, body) {
                let value = self.composite_of(this, &elements);
                return self.emit(ir::StmtKind::Return(Some(value)));
            }
            let ty = self.ty(this);
            let zeros = zero_first.then(|| build::zero(ty.clone()));
            self.frame.object = Some(self.declare("self", ty, zeros));
        }
        if let Some(object) = self.frame.object.clone() {
            for (subobject, value) in &body.initializers {
                self.full_expression(|lowerer| {
                    lowerer.subobject(object.clone(), this, subobject, value)
                });
            }
            if function.kind == FunctionKind::Destructor {
                self.destroy_members_last(object, this);
            }
        }
        self.contents(&body.block);
        if returns_object && !ir::ends_in_jump(&self.frame.statements) {
            self.leave_function(None);
        }
    }

    /// The value of each base and field, if a constructor does nothing but give them all one.
    fn only_initialisers(&mut self, this: Type, body: &'p Body) -> Option<Vec<&'p Expr>> {
        let class = self.class(this)?;
        let is_empty =
            matches!(&body.block.kind, StmtKind::Block(statements) if statements.is_empty());
        let is_whole =
            body.initializers.len() == class.bases.len() + class.fields.len() && !class.is_union;
        let are_values = body.initializers.iter().all(|(subobject, value)| {
            let is_direct = matches!(subobject, Subobject::Base(_))
                || matches!(subobject, Subobject::Field(path) if path.len() == 1);
            let is_plain =
                |kind: &ExprKind| !matches!(kind, ExprKind::This | ExprKind::Indeterminate);
            is_direct
                && !contains(value, |kind| !is_plain(kind))
                && !self.needs_place(value)
                && !self.makes_temporaries(value)
        });
        (is_empty && is_whole && are_values)
            .then(|| body.initializers.iter().map(|(_, value)| value).collect())
    }

    fn makes_temporaries(&self, expr: &Expr) -> bool {
        let mut found = false;
        Node::Expr(expr).walk(&mut |node| {
            found |= matches!(node, Node::Expr(part) if self.needs_destruction(part.ty));
        });
        found
    }

    fn subobject(
        &mut self,
        mut object: ir::Expr,
        mut ty: Type,
        subobject: &Subobject,
        value: &'p Expr,
    ) {
        let path = match subobject {
            Subobject::Whole => return self.initialise(object, value),
            Subobject::Base(index) => {
                let base = self.base_of(object, ty, *index);
                return self.initialise(base, value);
            }
            Subobject::Field(path) => path,
        };
        for (depth, &field) in path.iter().enumerate() {
            let Some(class) = self.program.types.class(ty) else { return };
            match self.member_index(class, field) {
                Some(member) if depth + 1 < path.len() => object = self.member(object, member),
                _ => return self.initialise_field(&object, class, field, value),
            }
            ty = self.program.classes[class].fields[field].ty;
        }
    }
}

/// The variable that `return name;` copies or moves.
fn copied_variable(value: &Expr) -> Option<LocalId> {
    let source = match &value.kind {
        ExprKind::Construct { arguments, .. } => arguments.first()?,
        ExprKind::Load(source) => source,
        _ => return None,
    };
    match same_object(source).kind {
        ExprKind::Local(id) if source.at == value.at => Some(id),
        _ => None,
    }
}
