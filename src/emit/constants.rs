//! Named constants: enumerators where C allows, since they obey scopes, and macros elsewhere.

use super::conversions::promoted;
use super::operators::Precedence;
use super::{Printer, layout, literals};
use crate::ir::{
    Constant, ConstantId, ConstantKind, Expr, ExprKind, FunctionId, Notation, Scalar, Type, snippet,
};

impl Printer<'_> {
    /// Enumerators that belong together.
    pub(super) fn enumeration(&mut self, members: &[ConstantId]) {
        let constants = members.iter().map(|&id| &self.module.constants[id]);
        let entries: Vec<_> = constants
            .map(|constant| {
                let value = self.converted(&constant.value).at(Precedence::Conditional);
                (&constant.origin.comments, format!("{} = {value}", constant.name))
            })
            .collect();
        let texts = entries.iter().map(|(_, text)| text.clone());
        let line = layout::list("enum { ", texts, " };");
        if let [(comments, _)] = &entries[..] {
            self.output.comments(comments);
            return self.output.code(&line);
        }
        let has_comments = entries
            .iter()
            .any(|(comments, _)| !comments.before.is_empty() || comments.after.is_some());
        if !has_comments && self.output.fits(&line) {
            return self.output.code(&line);
        }
        self.output.code("enum {");
        self.output.depth += 1;
        for (comments, text) in entries {
            self.output.comments(comments);
            self.output.code(&format!("{text},"));
        }
        self.output.depth -= 1;
        self.output.close("};");
    }

    /// Opens a function with the template arguments that it names. Its arrays, its callees and the
    /// manifest all follow their values, so an edit must be an error.
    pub(super) fn template_arguments(&mut self, function: FunctionId) {
        let arguments = self.module.template_arguments(function);
        let constants = arguments.iter().map(|&id| &self.module.constants[id]);
        let values: Vec<_> =
            constants.map(|it| (&*it.name, &it.value, self.converted(&it.value).text)).collect();
        if !values.is_empty() {
            self.output.depth += 1;
            self.guarded_enumeration(&values).iter().for_each(|line| self.output.code(line));
            self.output.depth -= 1;
            self.output.blank();
        }
    }

    /// An `enum` in a function, and its guard. Each name has its definition and its value.
    pub(super) fn guarded_enumeration(&self, members: &[(&str, &Expr, String)]) -> [String; 2] {
        let definitions = members.iter().map(|(name, definition, _)| {
            format!("{name} = {}", self.converted(definition).at(Precedence::Conditional))
        });
        let tests: Vec<_> =
            members.iter().map(|(name, _, value)| format!("{name} == {value}")).collect();
        let guard = format!("{}(", snippet!("CU2CL_RELIES_ON").name);
        let condition = tests.join(&format!(" &&{}", layout::BREAK));
        [layout::list("enum { ", definitions, " };"), layout::list(&guard, [condition], ");")]
    }

    pub(super) fn define_macro(&mut self, id: ConstantId) {
        let constant = &self.module.constants[id];
        let value = match constant.kind {
            ConstantKind::Macro { pinned: Some(value) } if !self.suits_if(&constant.value) => {
                let scalar = constant.value.ty.as_scalar().unwrap_or(Scalar::Int);
                literals::integer(value, Notation::Decimal, promoted(scalar))
            }
            _ if constant.value.ty == Type::INT => self.overloading(&constant.value),
            _ => self.typed(&constant.value),
        };
        let value = layout::flat(&value.at(Precedence::Postfix));
        self.output.comments(&constant.origin.comments);
        self.output.code(&format!("#define {} {value}", constant.name));
    }

    /// Makes it an error to edit a constant variable whose value the translation has built in.
    pub(super) fn guard_constant(&mut self, id: ConstantId) {
        let Constant { name, kind, value: written, .. } = &self.module.constants[id];
        let ConstantKind::Guarded(value) = *kind else { return };
        let scalar = written.ty.as_scalar().filter(|_| !Scalar::Int.contains(value));
        let value = literals::integer(value, Notation::Decimal, scalar.unwrap_or(Scalar::Int)).text;
        self.output.code(&format!(
            "typedef char cu2cl_translate_again_for_{name}[{name} == {value} ? 1 : -1];"
        ));
    }

    /// Makes it an error to edit a macro whose value the translation has built in.
    pub(super) fn guard_macros(&mut self, pinned: &[(ConstantId, i128)]) {
        let name = |id: ConstantId| &self.module.constants[id].name;
        let tests: Vec<String> = (pinned.iter())
            .map(|&(id, value)| {
                let suffix = if Scalar::Long.contains(value) { "" } else { "u" };
                format!("{} != {value}{suffix}", name(id))
            })
            .collect();
        let condition = tests.join(&format!(" ||{}", layout::BREAK));
        let subject = match pinned {
            [(id, _)] => format!("the value of {}", name(*id)),
            _ => "these values".to_owned(),
        };
        self.output.verbatim(&layout::wrap(&format!("#if {condition}"), 0).replace('\n', " \\\n"));
        self.output.verbatim(&format!(
            "#error \"This code relies on {subject}: edit the CUDA source and translate it again.\""
        ));
        self.output.verbatim("#endif");
    }

    /// Whether `#if`, which has no casts and only 64-bit integers, computes this as C does.
    fn suits_if(&self, value: &Expr) -> bool {
        let mut suits = match value.kind {
            ExprKind::Integer(..) => return value.ty != Type::BOOL,
            ExprKind::Constant(id) => match self.module.constants[id].kind {
                ConstantKind::Macro { .. } => self.suits_if(&self.module.constants[id].value),
                _ => false,
            },
            ExprKind::Unary(..) | ExprKind::Binary(..) => true,
            _ => false,
        };
        value.each_operand(&mut |operand| suits &= self.suits_if(operand));
        suits && value.ty == Type::INT
    }
}
