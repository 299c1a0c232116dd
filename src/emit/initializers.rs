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
                let values = values.iter().enumerate();
                braces(
                    values.flat_map(|(index, value)| self.designated(record, index, Some(value))),
                )
            }
            (ExprKind::Composite(values), _) => {
                braces(values.iter().map(|value| self.initializer(value)))
            }
            (ExprKind::Union(index, value), Some(record)) => {
                braces(self.designated(record, *index, Some(value)))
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
            (_, Some(record)) => match self.zeroing_field(record) {
                Some(0) if record.fields[0].offset == 0 => self.zero(&record.fields[0].variable.ty),
                Some(index) => self.designated(record, index, None).concat(),
                None => "0".to_owned(),
            },
            _ => return "0".to_owned(),
        };
        if first == "{0}" { first } else { format!("{{{first}}}") }
    }

    /// The field whose zero clears them all: the first, or a union's largest.
    fn zeroing_field(&self, record: &Struct) -> Option<usize> {
        let size =
            |index: usize| self.module.size_and_alignment(&record.fields[index].variable.ty).0;
        (0..record.fields.len()).rev().max_by_key(|&index| record.is_union.then(|| size(index)))
    }

    /// `.field = value`, or its zero. An anonymous field is set through its members.
    fn designated(&self, record: &Struct, index: usize, value: Option<&Expr>) -> Vec<String> {
        let field = &record.fields[index].variable;
        let Some(inner) = self.module.anonymous(&field.ty).map(|id| &self.module.structs[id])
        else {
            let value = value.map_or_else(|| self.zero(&field.ty), |value| self.initializer(value));
            return vec![format!(".{} = {value}", field.name)];
        };
        let members: Vec<_> = match value.map(|value| &value.kind) {
            Some(ExprKind::Union(index, value)) => vec![(*index, Some(&**value))],
            Some(ExprKind::Composite(values)) if !values.is_empty() => {
                values.iter().map(Some).enumerate().collect()
            }
            _ => self.zeroing_field(inner).map(|index| (index, None)).into_iter().collect(),
        };
        members
            .into_iter()
            .flat_map(|(index, value)| self.designated(inner, index, value))
            .collect()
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

/// A table's later lines hang, rather than crowd under its first value.
fn braces(values: impl IntoIterator<Item = String>) -> String {
    let values: Vec<String> = values.into_iter().collect();
    if values.len() > 16 {
        format!("{{{HANG}{}{CLOSE}}}", values.join(&format!(",{}", layout::BREAK)))
    } else {
        layout::list("{", values, "}")
    }
}
