//! Braced initialisers, and the compound literals made of them.

use super::layout::{self, CLOSE, HANG};
use super::operators::{Precedence, Text};
use super::{Printer, structs};
use crate::ir::{Expr, ExprKind, Module, Struct, Type};

impl Printer<'_> {
    /// What follows the `=` of a declaration.
    pub(super) fn initializer(&self, expr: &Expr) -> String {
        match (&expr.kind, self.record(&expr.ty)) {
            (ExprKind::Composite(values), _) if values.is_empty() => self.zero(&expr.ty),
            (ExprKind::Composite(values), Some(record)) if record.is_predefined() => {
                let components = (0..record.fields.len()).map(|index| match values.get(index) {
                    Some(value) if is_small_literal(self.module, value) => {
                        self.converted(value).item()
                    }
                    Some(value) => self.overloading(value).item(),
                    None => self.zero_component(record),
                });
                layout::list(&format!("({})(", record.name), components, ")")
            }
            (ExprKind::Composite(values), Some(record))
                if structs::plan(self.module, record).has_inner_padding() =>
            {
                braces(
                    values
                        .iter()
                        .enumerate()
                        .map(|(index, value)| designated(record, index, &self.initializer(value))),
                )
            }
            (ExprKind::Composite(values), _) => {
                braces(values.iter().map(|value| self.initializer(value)))
            }
            (ExprKind::Union(index, value), Some(record)) => {
                braces([designated(record, *index, &self.initializer(value))])
            }
            _ => self.converted(expr).item(),
        }
    }

    pub(super) fn compound_literal(&self, expr: &Expr) -> Text {
        let initializer = self.initializer(expr);
        if self.record(&expr.ty).is_some_and(Struct::is_predefined) {
            Text::new(initializer, Precedence::Unary)
        } else {
            Text::primary(format!("({}){initializer}", self.type_name(&expr.ty)))
        }
    }

    /// `{0}` wherever that sets every byte: it would set only the first member of a union.
    pub(super) fn zero(&self, ty: &Type) -> String {
        let first = match (ty, self.record(ty)) {
            (Type::Array(_, 0), _) => return "{}".to_owned(),
            (Type::Array(element, _), _) => self.zero(element),
            (_, Some(record)) if record.is_predefined() => {
                return format!("({})({})", record.name, self.zero_component(record));
            }
            (_, Some(record)) => {
                let size = |index: usize| {
                    self.module.size_and_alignment(&record.fields[index].variable.ty).0
                };
                let candidates = (0..record.fields.len()).rev();
                let chosen = candidates.max_by_key(|&index| record.is_union.then(|| size(index)));
                match chosen {
                    Some(0) if record.fields[0].offset == 0 => {
                        self.zero(&record.fields[0].variable.ty)
                    }
                    Some(index) => {
                        designated(record, index, &self.zero(&record.fields[index].variable.ty))
                    }
                    None => "0".to_owned(),
                }
            }
            _ => return "0".to_owned(),
        };
        if first == "{0}" { first } else { format!("{{{first}}}") }
    }

    fn zero_component(&self, vector: &Struct) -> String {
        let zero = Expr::integer(0, Type::INT).cast(vector.fields[0].variable.ty.clone());
        self.overloading(&zero).item()
    }

    fn record(&self, ty: &Type) -> Option<&Struct> {
        ty.as_struct().map(|id| &self.module.structs[id])
    }
}

/// Whether this is a constant of a type that has no literals of its own.
fn is_small_literal(module: &Module, value: &Expr) -> bool {
    module.size_and_alignment(&value.ty).0 < 4 && module.literal_value(value).is_some()
}

fn designated(record: &Struct, index: usize, value: &str) -> String {
    format!(".{} = {value}", record.fields[index].variable.name)
}

/// A table's later lines hang, rather than crowd under its first value.
fn braces(values: impl IntoIterator<Item = String>) -> String {
    let values: Vec<String> = values.into_iter().collect();
    if values.len() > 16 {
        format!("{{{HANG}{}{CLOSE}}}", values.join(&format!(",{}", layout::BREAK)))
    } else {
        layout::list("{", values, "}")
    }
}
