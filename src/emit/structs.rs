//! Structs with CUDA's offsets, size and alignment.
//!
//! Most need nothing, since both languages lay fields out alike. The others get `packed`,
//! `aligned` or fields of padding.

use std::iter::once;

use super::Printer;
use super::layout::{BREAK, CLOSE, HANG};
use crate::ir::{Field, Module, Struct, StructId, Variable};
use crate::source::Span;

/// What it takes for OpenCL C to agree with CUDA.
pub struct Plan {
    is_packed: bool,
    alignment: Option<u64>,
    /// The bytes of padding before each field, and after the last.
    padding: Vec<u64>,
}

impl Plan {
    pub fn has_inner_padding(&self) -> bool {
        self.padding.iter().rev().skip(1).any(|&bytes| bytes > 0)
    }
}

pub fn plan(module: &Module, record: &Struct) -> Plan {
    let measure = |variable: &Variable| {
        let (size, alignment) = module.size_and_alignment(&variable.ty);
        (size, alignment.max(variable.alignment.unwrap_or(1)))
    };
    let is_packed = record.fields.iter().any(|field| {
        let alignment = measure(&field.variable).1;
        field.offset % alignment != 0 || alignment > record.alignment
    });
    let (mut end, mut natural_alignment) = (0_u64, 1);
    let mut padding = Vec::new();
    for field in &record.fields {
        let (size, alignment) = measure(&field.variable);
        let alignment = if is_packed { 1 } else { alignment };
        let is_in_place = record.is_union || end.next_multiple_of(alignment) == field.offset;
        padding.push(if is_in_place { 0 } else { field.offset - end });
        end = end.max(field.offset + size);
        natural_alignment = natural_alignment.max(alignment);
    }
    padding.push(match end.next_multiple_of(record.alignment.max(1)) >= record.size {
        true => 0,
        false if record.is_union => record.size,
        false => record.size - end,
    });
    let alignment = (record.alignment > natural_alignment).then_some(record.alignment);
    Plan { is_packed, alignment, padding }
}

impl Printer<'_> {
    /// Names a struct that is pointed to before it is defined.
    pub(super) fn forward_declare(&mut self, id: StructId) {
        let record = &self.module.structs[id];
        if !record.is_predefined() && self.named_structs.insert(id) {
            self.forward_declared.insert(id);
            self.output.code(&format!("typedef {0} {1} {1};", keyword(record), record.name));
        }
    }

    pub(super) fn define_struct(&mut self, id: StructId) {
        let record = &self.module.structs[id];
        let head = self.struct_head(record);
        let (head, tail) = match self.named_structs.insert(id) {
            true => (format!("typedef {head} {{"), format!("}} {};", record.name)),
            false => (format!("{head} {} {{", record.name), "};".to_owned()),
        };
        self.output.code(&head);
        self.fields(record, "");
        self.output.close(&tail);
    }

    fn struct_head(&self, record: &Struct) -> String {
        let plan = plan(self.module, record);
        let mut attributes = Vec::new();
        attributes.extend(plan.is_packed.then(|| "packed".to_owned()));
        attributes.extend(plan.alignment.map(|alignment| format!("aligned({alignment})")));
        match attributes.is_empty() {
            true => keyword(record).to_owned(),
            false => format!("{} __attribute__(({}))", keyword(record), attributes.join(", ")),
        }
    }

    /// An anonymous member that only has numbers of one type: `union { float x, r; };`.
    fn one_line(&self, record: &Struct) -> Option<String> {
        let first = &record.fields.first()?.variable;
        let is_plain = |Field { variable, comments, .. }: &Field| {
            self.declare_variable(variable).text()
                == self.declare(&first.ty, first.alias, &variable.name).text()
                && comments.before.is_empty()
                && comments.after.is_none()
        };
        let is_fit = first.ty.as_scalar().is_some()
            && record.fields.iter().all(is_plain)
            && plan(self.module, record).padding.iter().all(|&bytes| bytes == 0);
        let names: Vec<_> = record.fields.iter().map(|it| it.variable.name.as_str()).collect();
        let members = self.declare(&first.ty, first.alias, &names.join(", ")).text();
        is_fit.then(|| format!("{} {{ {members}; }};", self.struct_head(record)))
    }

    /// `path` keeps the names of an anonymous member's padding from those around it.
    fn fields(&mut self, record: &Struct, path: &str) {
        let plan = plan(self.module, record);
        self.output.depth += 1;
        let mut joined = 0;
        for (index, &bytes) in plan.padding.iter().enumerate() {
            if index < joined {
                continue;
            }
            if bytes == 1 && record.fields.is_empty() {
                self.output.code("char unused;");
            } else if bytes > 0 {
                self.output.code(&format!("char cu2cl_padding_{path}{index}[{bytes}];"));
            }
            let Some(field) = record.fields.get(index) else { break };
            self.output.comments(&field.comments);
            if let Some(inner) = self.module.anonymous(&field.variable.ty) {
                let inner = &self.module.structs[inner];
                if let Some(line) = self.one_line(inner).filter(|line| self.output.fits(line)) {
                    self.output.code(&line);
                    continue;
                }
                self.output.code(&format!("{} {{", self.struct_head(inner)));
                self.fields(inner, &format!("{path}{index}_"));
                self.output.close("};");
                continue;
            }
            let declare = |field: &Field| {
                // A constant field would forbid assigning the struct, or filling it in a constructor.
                let mut variable = Variable { is_const: false, ..field.variable.clone() };
                variable.alignment.take_if(|_| plan.is_packed);
                self.declare_variable(&variable)
            };
            // Fields that were declared together stay so, and a pass's are listed as briefly.
            let is_generated = record.origin.span == Span::default();
            let (first, others) =
                (declare(field), record.fields.iter().zip(&plan.padding).skip(index + 1));
            let others = others.map_while(|(other, &padding)| {
                let is_together = is_generated || other.variable.span == field.variable.span;
                Some(declare(other)).filter(|it| is_together && padding == 0 && first.takes(it))
            });
            let names: Vec<_> = once(first.text()).chain(others.map(|it| it.declarator)).collect();
            joined = index + names.len();
            self.output.code(&format!("{HANG}{}{CLOSE};", names.join(&format!(",{BREAK}"))));
        }
        self.output.depth -= 1;
    }
}

fn keyword(record: &Struct) -> &'static str {
    if record.is_union { "union" } else { "struct" }
}
