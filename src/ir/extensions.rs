//! The OpenCL extensions that each item needs, itself or through what it names.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{ConstantKind, Expr, ExprKind, FunctionId, Item, Marks, Module, Scalar, Type, UnaryOp};
use crate::marks::Extension;
use crate::source::Span;

/// The answers for everything that a module's roots reach.
#[derive(Clone, Debug, Default)]
pub struct Extensions(FxHashMap<Item, BTreeSet<Extension>>);

impl Extensions {
    /// In alphabetical order.
    pub fn of(&self, item: Item) -> Vec<String> {
        self.0.get(&item).into_iter().flatten().map(|it| it.name().to_owned()).collect()
    }

    pub fn of_function(&self, id: FunctionId) -> Vec<String> {
        self.of(Item::Function(id))
    }

    pub fn needs(&self, id: FunctionId, extension: Extension) -> bool {
        self.item_needs(Item::Function(id), extension)
    }

    pub fn item_needs(&self, item: Item, extension: Extension) -> bool {
        self.0.get(&item).is_some_and(|all| all.contains(&extension))
    }
}

/// A call of the library in the author's code.
#[derive(Clone, Debug)]
pub struct Use {
    pub name: String,
    pub span: Span,
}

impl Module {
    pub fn extensions(&self) -> Extensions {
        let mut users: FxHashMap<Item, Vec<Item>> = FxHashMap::default();
        let mut pending = Vec::new();
        for item in self.items(&self.roots) {
            for dependency in self.dependencies(item) {
                users.entry(dependency).or_default().push(item);
            }
            pending.extend(self.own_extension(item).map(|extension| (item, extension)));
        }
        let mut needs: FxHashMap<Item, BTreeSet<Extension>> = FxHashMap::default();
        while let Some((item, extension)) = pending.pop() {
            if needs.entry(item).or_default().insert(extension) {
                pending
                    .extend(users.get(&item).into_iter().flatten().map(|&user| (user, extension)));
            }
        }
        Extensions(needs)
    }

    /// For each function that reaches such a builtin, the first call by which it does.
    pub fn first_uses(&self, is_wanted: impl Fn(&Marks) -> bool) -> FxHashMap<FunctionId, Use> {
        let mut uses = FxHashMap::<_, Use>::default();
        for id in self.callee_first(&self.roots) {
            let mut first = None;
            self.functions[id].body.walk_expressions(&mut |expr| {
                let here = |name: &str| Use { name: name.to_owned(), span: expr.span };
                first = first.take().or_else(|| match expr.kind {
                    ExprKind::Builtin(id, _) if is_wanted(&self.builtins[id].marks) => {
                        Some(here(&self.builtins[id].name))
                    }
                    ExprKind::Call(callee, _) => {
                        let (inner, origin) = (uses.get(&callee)?, &self.functions[callee].origin);
                        Some(if origin.is_library {
                            here(&origin.source_name)
                        } else {
                            inner.clone()
                        })
                    }
                    _ => None,
                });
            });
            uses.extend(first.map(|first| (id, first)));
        }
        uses
    }

    fn own_extension(&self, item: Item) -> Option<Extension> {
        let has_doubles = match item {
            Item::Builtin(id) => {
                return self.builtins[id].marks.extension;
            }
            Item::Alias(id) => self.aliases[id].scalar == Scalar::Double,
            // A macro needs nothing until it is used.
            Item::Constant(_) => false,
            Item::Function(id) => {
                let function = &self.functions[id];
                let mut found = is_double(&function.result)
                    || (function.declared_locals().into_iter())
                        .any(|local| is_double(&function.locals[local].ty));
                function.body.walk_statements(&mut |statement| {
                    statement.each_expression(&mut |expr| found |= self.computes_doubles(expr));
                });
                found
            }
            Item::Global(id) => {
                let global = &self.globals[id];
                is_double(&global.variable.ty)
                    || global.initializer.as_ref().is_some_and(|expr| self.computes_doubles(expr))
            }
            Item::Struct(id) => {
                self.structs[id].fields.iter().any(|field| is_double(&field.variable.ty))
            }
        };
        has_doubles.then_some(Extension::Fp64)
    }

    /// A device without doubles reads `0.5` as a `float`, so one that becomes a `float` at once
    /// does not count.
    fn computes_doubles(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Cast { operand, .. }
                if expr.ty == Type::FLOAT && self.is_float_literal(operand) =>
            {
                false
            }
            ExprKind::SizeOf(ty) => is_double(ty),
            ExprKind::Constant(id) if self.computes_doubles(&self.constants[*id].value) => true,
            _ => {
                let mut found = is_double(&expr.ty);
                expr.each_operand(&mut |operand| found |= self.computes_doubles(operand));
                found
            }
        }
    }

    fn is_float_literal(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Float(..) => true,
            ExprKind::Unary(UnaryOp::Negate, operand) => self.is_float_literal(operand),
            ExprKind::Constant(id) => {
                let constant = &self.constants[*id];
                constant.kind != ConstantKind::Predefined && self.is_float_literal(&constant.value)
            }
            _ => false,
        }
    }
}

fn is_double(ty: &Type) -> bool {
    *ty.base() == Type::DOUBLE
}
