//! The attributes that change what a declaration means ([dcl.attr]).

use crate::sema::prelude::*;

/// The largest alignment that nvcc accepts.
const ALIGNMENT_LIMIT: i128 = 1 << 28;

const PLAIN_TYPE: &str = "use a plain type, or one of CUDA's vector types";

/// The attributes that change a type, a layout or a result in a way that we do not follow, each
/// with its way round. Any other that is not read here only guides warnings, linking or
/// optimisation.
const REFUSED: &[(&str, &str)] = &[
    ("vector_size", PLAIN_TYPE),
    ("ext_vector_type", PLAIN_TYPE),
    ("mode", PLAIN_TYPE),
    ("cleanup", "use a class with a destructor"),
    ("ms_struct", "remove it, and lay the bit-fields out with padding of your own"),
    ("copy", "write the attributes out"),
    ("enable_if", "use `std::enable_if`"),
    ("block_size", "give the block's size in the launch"),
];

pub fn has_attribute<'a>(
    mut attributes: impl Iterator<Item = &'a ast::Attribute<'a>>,
    name: &str,
) -> bool {
    attributes.any(|attribute| attribute.name == name && !is_mark(attribute))
}

fn is_mark(attribute: &ast::Attribute) -> bool {
    attribute.scope == Some("cu2cl")
}

impl<'a> Checker<'a> {
    pub fn marks(
        &self,
        attributes: impl Iterator<Item = &'a ast::Attribute<'a>>,
    ) -> Checked<Marks> {
        let mut marks = Marks::default();
        for attribute in attributes.filter(|attribute| is_mark(attribute)) {
            self.refuse_users_mark(attribute)?;
            let arguments = attribute.arguments.iter().map(|text| self.text_of(text));
            if let Err(why) = marks.add(attribute.name, &arguments.collect::<Checked<Vec<_>>>()?) {
                return self.fail(Code::Internal, attribute.at, why);
            }
        }
        Ok(marks)
    }

    fn refuse_users_mark(&self, attribute: &ast::Attribute) -> Checked<()> {
        if !is_mark(attribute) || self.is_library(attribute.at) {
            return Ok(());
        }
        let what = format!("the attribute `cu2cl::{}`", attribute.name);
        self.refuse(attribute.at, &what, "remove it: only cu2cl's own headers have such marks")
    }

    pub fn refuse_unsupported(&self, marks: &Marks, at: TokenRange) -> Checked<()> {
        marks.unsupported.as_ref().map_or(Ok(()), |it| self.refuse(at, &it.what, &it.way_round))
    }

    /// The strictest alignment that the attributes ask for.
    pub fn alignment(
        &mut self,
        attributes: impl Iterator<Item = &'a ast::Attribute<'a>>,
    ) -> Checked<Option<u64>> {
        let mut strictest = None;
        for attribute in attributes.filter(|attribute| attribute.name == "aligned") {
            let values = match attribute.arguments.first() {
                Some(&ast::Expr { kind: ast::ExprKind::Expansion(pattern), at }) => {
                    self.expand_if(true, at, |checker| checker.requested_alignment(pattern))?.0
                }
                Some(argument) => vec![self.requested_alignment(argument)?],
                None => vec![16],
            };
            strictest = strictest.max(values.into_iter().filter(|&value| value > 0).max());
        }
        Ok(strictest)
    }

    fn requested_alignment(&mut self, argument: &'a ast::Expr<'a>) -> Checked<u64> {
        if self.as_type(argument)?.is_some() {
            return self.align_of(ast::TemplateArgument::Value(argument), argument.at);
        }
        match self.constant_integer(argument)?.1 {
            value @ 0..=ALIGNMENT_LIMIT if value.count_ones() <= 1 => Ok(value as u64),
            _ => self.fail(
                Code::InvalidDeclaration,
                argument.at,
                "an alignment must be a power of two, up to 2^28",
            ),
        }
    }

    /// `alignof`. That of a variable or a member is what its declaration gives it.
    pub fn align_of(&mut self, operand: ast::TemplateArgument<'a>, at: TokenRange) -> Checked<u64> {
        let ty = self.measured_type(operand)?;
        // nvcc gives these an alignment, as GNU C does.
        if matches!(self.kind(ty), TypeKind::Void | TypeKind::Function(_)) {
            return Ok(1);
        }
        let natural = self.require_complete_type(self.types().innermost(ty), at)?.1;
        self.expect_defined_earlier(ty, at)?;
        self.expect_exact_captures(ty, at)?;
        self.expect_real_size(ty, at)?;
        let object = match (operand.bare_name(), operand) {
            (Some(name), _) => self.arena.alloc(ast::Expr { kind: ast::ExprKind::Name(name), at }),
            (None, ast::TemplateArgument::Value(value)) => value,
            (None, ast::TemplateArgument::Type(_)) => return Ok(natural),
        };
        if self.as_type(object)?.is_some() {
            return Ok(natural);
        }
        let declared = match self.unevaluated(|checker| checker.expression(object))?.kind {
            ExprKind::Local(local) => self.program.locals[local].spelling.alignment,
            ExprKind::Global(global) => self.program.globals[global].spelling.alignment,
            ExprKind::Field(object, index) if let Some(class) = self.types().class(object.ty) => {
                if self.classes[class].has_packed_fields {
                    return self.refuse(
                        at,
                        "`alignof` of a member of a packed class",
                        "apply it to the member's type",
                    );
                }
                self.program.classes[class].fields[index].spelling.alignment
            }
            _ => None,
        };
        Ok(natural.max(declared.unwrap_or(1)))
    }

    pub fn refuse_attributes(&self, attributes: &[ast::Attribute]) -> Checked<()> {
        for attribute in attributes {
            self.refuse_users_mark(attribute)?;
            if let Some((name, way_round)) =
                REFUSED.iter().find(|(name, _)| *name == attribute.name)
            {
                return self.refuse(attribute.at, &format!("the attribute `{name}`"), way_round);
            }
        }
        Ok(())
    }

    /// Where a type has no declaration of its own to hold an alignment, it must keep its own.
    pub fn refuse_realignment(
        &mut self,
        ty: Type,
        attributes: impl Iterator<Item = &'a ast::Attribute<'a>>,
        at: TokenRange,
    ) -> Checked<()> {
        match self.alignment(attributes)? {
            Some(alignment) if alignment != self.require_complete_type(ty, at)?.1 => self.refuse(
                at,
                "an alignment on an enumeration or an alias template",
                "put the alignment on the members or variables",
            ),
            _ => Ok(()),
        }
    }

    /// An alignment on a typedef is honoured where it changes nothing, or where the typedef is the
    /// only name of its class and the size stays the same.
    pub(super) fn align_typedef(
        &mut self,
        ty: Type,
        alignment: u64,
        specifiers: &ast::Specifiers,
        at: TokenRange,
    ) -> Checked<()> {
        let (size, natural) = self.require_complete_type(ty, at)?;
        match (specifiers.ty, self.types().class(ty)) {
            _ if alignment == natural => {}
            (ast::TypeSpecifier::Class(syntax), Some(class))
                if syntax.members.is_some() && alignment > natural && size % alignment == 0 =>
            {
                self.program.classes[class].alignment = alignment;
            }
            _ => {
                return self.refuse(
                    at,
                    "a typedef that changes a type's alignment",
                    "put the alignment on the struct or on the variables",
                );
            }
        }
        Ok(())
    }

    pub(super) fn launch_bounds(
        &mut self,
        mut attributes: impl Iterator<Item = &'a ast::Attribute<'a>>,
    ) -> Checked<Option<(u32, Option<u32>)>> {
        let Some(attribute) = attributes.find(|attribute| attribute.name == "launch_bounds") else {
            return Ok(None);
        };
        let mut values = Vec::new();
        for argument in attribute.arguments {
            values.push(
                u32::try_from(self.constant_integer(argument)?.1).ok().filter(|&value| value > 0),
            );
        }
        Ok(values
            .first()
            .copied()
            .flatten()
            .map(|threads| (threads, values.get(1).copied().flatten())))
    }
}
