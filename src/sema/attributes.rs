//! The attributes that change what a declaration means.

use super::prelude::*;

/// The largest alignment that nvcc accepts.
const ALIGNMENT_LIMIT: i128 = 1 << 28;

pub fn has_attribute<'a>(
    mut attributes: impl Iterator<Item = &'a ast::Attribute<'a>>,
    name: &str,
) -> bool {
    attributes.any(|attribute| attribute.name == name && attribute.scope != Some("cu2cl"))
}

impl<'a> Checker<'a> {
    /// Only the library's marks count.
    pub fn marks(&self, attributes: impl Iterator<Item = &'a ast::Attribute<'a>>) -> Vec<Mark> {
        attributes
            .filter(|attribute| attribute.scope == Some("cu2cl") && self.is_library(attribute.at))
            .map(|attribute| Mark {
                name: attribute.name.to_owned(),
                arguments: attribute
                    .arguments
                    .iter()
                    .filter_map(|text| self.text_of(text).ok())
                    .collect(),
            })
            .collect()
    }

    pub fn refuse_unsupported(&self, marks: &[Mark], at: TokenRange) -> Checked<()> {
        match mark(marks, "unsupported") {
            Some([what, way_round]) => self.refuse(at, what, way_round),
            _ => Ok(()),
        }
    }

    /// The strictest alignment that the attributes ask for.
    pub fn alignment(
        &mut self,
        attributes: impl Iterator<Item = &'a ast::Attribute<'a>>,
    ) -> Checked<Option<u64>> {
        let mut strictest = None;
        for attribute in attributes.filter(|attribute| attribute.name == "aligned") {
            let value = match attribute.arguments.first() {
                Some(argument) => match self.as_type(argument)? {
                    Some(ty) => self.measure(ty, argument.at)?.1.into(),
                    None => self.constant_integer(argument)?.1,
                },
                None => 16,
            };
            if !(0..=ALIGNMENT_LIMIT).contains(&value) || value.count_ones() > 1 {
                return self.fail(
                    Code::InvalidDeclaration,
                    attribute.at,
                    "an alignment must be a power of two, up to 2^28",
                );
            }
            strictest = strictest.max((value > 0).then_some(value as u64));
        }
        Ok(strictest)
    }

    pub fn refuse_type_attributes(
        &self,
        mut attributes: impl Iterator<Item = &'a ast::Attribute<'a>>,
    ) -> Checked<()> {
        match attributes.find(|attribute| {
            matches!(attribute.name, "vector_size" | "ext_vector_type" | "mode" | "cleanup")
        }) {
            Some(attribute) => self.refuse(
                attribute.at,
                &format!("the attribute `{}`", attribute.name),
                "use a plain type, or one of CUDA's vector types",
            ),
            None => Ok(()),
        }
    }

    /// An alignment on a typedef is honoured where it changes nothing, or where the typedef is the
    /// only name of its class and the size stays the same.
    pub fn align_typedef(
        &mut self,
        ty: Type,
        alignment: u64,
        specifiers: &ast::Specifiers,
        at: TokenRange,
    ) -> Checked<()> {
        let (size, natural) = self.measure(ty, at)?;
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

    pub fn launch_bounds(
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
