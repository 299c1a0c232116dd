//! What is known at compile time: enumerators and constant variables, which keep their names, and
//! the expressions that C too accepts as constant.

use rustc_hash::FxHashSet;

use crate::ir::{self, build};
use crate::lower::walk::same_object;
use crate::lower::{Lowerer, objects};
use crate::sema::checked::program::{EnumId, FunctionId, GlobalId, LocalId, Storage};
use crate::sema::checked::tree::{Expr, ExprKind};
use crate::sema::checked::types::Type;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Named {
    Enumerator(EnumId, usize),
    Variable(GlobalId),
    /// The number that stands for its address.
    Function(FunctionId),
    /// A template's parameter, by where it is first named.
    Argument(u32, i128, Type),
}

impl<'p> Lowerer<'p> {
    pub fn constant(
        &mut self,
        named: Named,
        define: impl FnOnce(&mut Self) -> ir::Constant,
    ) -> ir::Expr {
        if !self.spelling.constants.contains_key(&named) {
            let constant = self.at_file_scope(define);
            self.spelling.constants.insert(named, self.module.constants.alloc(constant));
        }
        self.constant_use(self.spelling.constants[&named])
    }

    pub(super) fn constant_use(&self, id: ir::ConstantId) -> ir::Expr {
        ir::Expr::new(
            ir::ExprKind::Constant(id),
            self.module.constants[id].value.ty.clone(),
            self.frame.span,
        )
    }

    /// The notation of an integer that is a parameter of the user's template.
    pub fn template_argument(&mut self, expr: &Expr, value: i128) -> Option<ir::Notation> {
        let at = std::iter::successors(Some(expr.at), |&at| self.inside(at)).last()?;
        if at.end != at.start + 1
            || !self.program.template_parameters.contains(&(at.start, value))
            || self.is_library(at)
            || i32::try_from(value).is_err()
        {
            return None;
        }
        // A default argument or initialiser from elsewhere names another template's parameter.
        let function =
            self.spelling.function.filter(|it| (it.start..it.end).contains(&at.start))?;
        // A function's first tokens are its template's header.
        let name = self.token_text(at.start);
        let position = (function.start..=at.start).find(|&index| self.token_text(index) == name)?;
        let named = Named::Argument(position, value, expr.ty.unqualified());
        self.constant(named, |this| ir::Constant {
            name: name.to_owned(),
            kind: ir::ConstantKind::Argument,
            value: ir::Expr::integer(value, this.ty(expr.ty)),
            origin: ir::Origin { source_name: name.to_owned(), position, ..Default::default() },
        });
        Some(ir::Notation::Argument(self.spelling.constants[&named]))
    }

    /// An `int`, as in C, unless the value does not fit one.
    pub fn enumerator(&mut self, id: EnumId, index: usize) -> ir::Expr {
        let enumeration = &self.program.enums[id];
        let enumerator = &enumeration.enumerators[index];
        let (kind, ty) = match i32::try_from(enumerator.value) {
            Ok(_) => {
                (ir::ConstantKind::Enumerator { group: id.into_raw().into_u32() }, ir::Type::INT)
            }
            Err(_) => (
                ir::ConstantKind::Variable,
                ir::Type::Scalar(objects::scalar(enumeration.underlying)),
            ),
        };
        let value = ir::Expr::integer(enumerator.value, ty);
        // The library's unnamed enumerations only hold the results of its templates.
        if self.is_library(enumerator.at) && enumeration.naming.name.is_empty() {
            return value;
        }
        self.constant(Named::Enumerator(id, index), |this| ir::Constant {
            name: enumerator.name.clone(),
            kind,
            value,
            origin: this.origin(&enumerator.name, enumerator.at, &ir::Marks::default()),
        })
    }

    /// The value of a glvalue, if it can be had without the object.
    pub fn known_value(&mut self, expr: &'p Expr) -> Option<ir::Expr> {
        let is_scalar = self.class(expr.ty).is_none() && !self.is_array(expr.ty);
        match &expr.kind {
            ExprKind::Global(id) if self.built_in_index(*id).is_some() => self.whole_index(*id),
            ExprKind::Field(object, component) => {
                let ExprKind::Global(id) = same_object(object).kind else { return None };
                let kind = ir::ExprKind::WorkItem(self.built_in_index(id)?, *component as u8);
                Some(ir::Expr::new(kind, ir::Type::UINT, self.frame.span))
            }
            ExprKind::Global(id) if is_scalar => self.constant_variable(*id),
            ExprKind::Local(id) if is_scalar && !self.frame.places.contains_key(id) => {
                let local = &self.program.locals[*id];
                let mut value = self.value(local.value.as_ref()?);
                if self.is_small_constant(*id)
                    && let ir::ExprKind::Integer(_, notation) = &mut value.kind
                {
                    *notation = ir::Notation::Variable(self.span(local.at));
                }
                Some(value)
            }
            _ => None,
        }
    }

    /// Whether it is a constant of the author's that an enumerator of C could stand for.
    fn is_small_constant(&self, id: LocalId) -> bool {
        let local = &self.program.locals[id];
        !self.is_library(local.at)
            && matches!(local.value, Some(Expr { kind: ExprKind::Integer(0..=0x7fff_ffff), .. }))
    }

    fn constant_variable(&mut self, id: GlobalId) -> Option<ir::Expr> {
        let global = &self.program.globals[id];
        if global.storage != Storage::Literal || self.is_reference(global.ty) {
            return None;
        }
        let ty = self.ty(global.ty);
        let Some(known) = &global.value else { return Some(build::zero(ty)) };
        if self.is_library(global.at) || self.program.arithmetic(global.ty).is_none() {
            return Some(self.value(known).cast(ty));
        }
        Some(self.constant(Named::Variable(id), |this| {
            this.spelling.fix(global.at);
            let written = global.initializer.as_ref().and_then(|written| this.as_written(written));
            ir::Constant {
                name: objects::global_name(global),
                kind: ir::ConstantKind::Variable,
                value: written.unwrap_or_else(|| this.value(known)).cast(ty),
                origin: this.origin(&global.naming.source, global.at, &ir::Marks::default()),
            }
        }))
    }

    /// Guards the integer variables that a constant expression names. The passes may rely on others.
    pub fn settle_constants(&mut self) {
        let evaluated = self.program.evaluated.iter().flat_map(|at| at.start..at.end);
        let relied_on: FxHashSet<_> = evaluated.map(|index| self.token_text(index)).collect();
        for (named, &lowered) in &self.spelling.constants {
            let &Named::Variable(id) = named else { continue };
            let global = &self.program.globals[id];
            let Some(Expr { kind: ExprKind::Integer(value), .. }) = global.value else { continue };
            if relied_on.contains(global.naming.name.as_str()) {
                self.module.constants[lowered].kind = ir::ConstantKind::Guarded(value);
            } else {
                self.module.editable_macros.push((lowered, value));
            }
        }
    }

    /// A constant expression as the author wrote it, if C takes that for constant too.
    pub fn as_written(&mut self, expr: &'p Expr) -> Option<ir::Expr> {
        let is_integral = self.program.arithmetic(expr.ty).is_some_and(|scalar| !scalar.is_float());
        self.is_constant_in_c(expr, is_integral)
            .then(|| self.at_file_scope(|this| this.value(expr)))
    }

    /// C's integer constant expressions may not compute with floating-point numbers.
    fn is_constant_in_c(&self, expr: &Expr, is_integral: bool) -> bool {
        use ExprKind::*;
        let Some(scalar) = self.program.arithmetic(expr.ty) else {
            return match &expr.kind {
                Zero | Null => !is_integral,
                Aggregate { elements, filler } => elements
                    .iter()
                    .chain(filler.as_deref())
                    .all(|element| self.is_constant_in_c(element, false)),
                _ => false,
            };
        };
        let holds = |operand: &Expr| self.is_constant_in_c(operand, is_integral);
        !(is_integral && scalar.is_float())
            && match &expr.kind {
                Integer(_) | Float(_) | Zero | Enumerator(..) | SizeOf(_) => true,
                Load(object) if let Local(id) = object.kind => self.is_small_constant(id),
                Load(object) => {
                    matches!(object.kind, Global(id) if self.program.globals[id].storage == Storage::Literal && !self.is_reference(self.program.globals[id].ty))
                }
                Convert { operand, .. } | Unary(_, operand) => {
                    self.program.arithmetic(operand.ty).is_some() && holds(operand)
                }
                Binary(_, left, right) => {
                    self.program.arithmetic(left.ty).is_some() && holds(left) && holds(right)
                }
                Conditional(condition, then, otherwise) => {
                    holds(condition) && holds(then) && holds(otherwise)
                }
                _ => false,
            }
    }
}
