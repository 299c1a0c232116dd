//! The layout of classes, by the Itanium C++ ABI that nvcc shares with its host compiler.

use super::DataMember;
use crate::sema::declarations::attributes::has_attribute;
use crate::sema::prelude::*;

/// Much work visits every field of every field, which a few lines of source can make billions.
const FIELD_LIMIT: usize = 100_000;

/// A class as far as it has been laid out.
#[derive(Default)]
pub struct LayoutBuilder {
    is_union: bool,
    /// The cap on alignments that `#pragma pack` sets.
    pack: Option<u64>,
    is_packed: bool,
    /// Where the next member may start, in bits.
    next: u64,
    /// The end of the last byte that anything occupies, empty bases too.
    size: u64,
    alignment: u64,
    /// The empty classes placed so far: two of one type may not share an address.
    empty_subobjects: Vec<(ClassId, u64)>,
}

impl LayoutBuilder {
    fn occupy(&mut self, end_bits: u64, alignment: u64) {
        self.next = self.next.max(end_bits);
        self.size = self.size.max(end_bits.div_ceil(8));
        self.alignment = self.alignment.max(alignment);
    }

    fn start(&self) -> u64 {
        if self.is_union { 0 } else { self.next }
    }

    fn capped(&self, alignment: u64) -> u64 {
        alignment.min(self.pack.unwrap_or(alignment))
    }
}

impl<'a> Checker<'a> {
    /// Gives a class its fields, size and alignment.
    pub fn complete_class(&mut self, class: ClassId, at: TokenRange) -> Checked<()> {
        match self.classes[class].layout_state {
            Lazy::Done(Ok(())) => return Ok(()),
            Lazy::Busy => {
                return self.fail(
                    Code::IncompleteType,
                    at,
                    format!("`{}` is not complete yet", self.program.classes[class].naming.source),
                );
            }
            _ => {}
        }
        let result = self.declare_members(class).and_then(|()| {
            if matches!(self.classes[class].members_state, Lazy::Busy) {
                return self.fail(
                    Code::IncompleteType,
                    at,
                    format!("`{}` is not complete yet", self.program.classes[class].naming.source),
                );
            }
            self.force(
                |checker| &mut checker.classes[class].layout_state,
                self.classes[class].scope,
                at,
                |checker| {
                    checker.lay_out(class).inspect_err(|_| {
                        // Pointers to it remain valid, as to any incomplete class.
                        checker.program.classes[class].fields.clear();
                        checker.program.classes[class].bases.clear();
                    })
                },
            )?;
            self.check_member_assertions(class)
        });
        result.map_err(|failure| {
            self.noted(
                failure,
                at,
                format!("device code needs `{}` here", self.program.classes[class].naming.source),
            )
        })
    }

    fn check_member_assertions(&mut self, class: ClassId) -> Checked<()> {
        let info = &self.classes[class];
        let (scope, members) = (info.scope, info.syntax.and_then(|syntax| syntax.members));
        for member in members.into_iter().flatten() {
            if let ast::DeclarationKind::StaticAssert(condition, message) = member.kind
                && let Err(failure) = self.in_new_frame(scope, member.at, |checker| {
                    checker.check_assertion(condition, message)
                })
                && failure.code() == Some(Code::StaticAssertion)
            {
                self.classes[class].layout_state = Lazy::Done(Err(failure.clone()));
                return Err(failure);
            }
        }
        Ok(())
    }

    fn lay_out(&mut self, class: ClassId) -> Checked<()> {
        let info = &self.classes[class];
        let (Some(syntax), None) = (info.syntax, &info.defect) else {
            return Err(info.defect.clone().unwrap_or(Failure::Silent));
        };
        let (bases, members) = (info.bases.clone(), info.members.clone());
        let early = info.early_attributes.clone();
        let attributes = || syntax.attributes.iter().chain(early.iter().copied());
        self.refuse_attributes(syntax.attributes)?;
        let mut layout = LayoutBuilder {
            is_union: syntax.key == "union",
            pack: syntax.pack.filter(|&pack| pack > 0).map(u64::from),
            is_packed: has_attribute(attributes(), "packed"),
            alignment: self.alignment(attributes())?.unwrap_or(1),
            ..LayoutBuilder::default()
        };
        for (base, _) in bases {
            self.complete_class(base, syntax.at)?;
            self.place_base(class, base, &mut layout);
        }
        for member in members {
            self.place_member(class, member, &mut layout)?;
        }
        self.finish_layout(class, &layout)
    }

    pub(super) fn finish_layout(&mut self, class: ClassId, layout: &LayoutBuilder) -> Checked<()> {
        self.find_special_members(class)?;
        let is_pod = self.classes[class].is_layout_pod;
        let checked = &mut self.program.classes[class];
        checked.alignment = layout.alignment.max(1);
        let is_empty = layout.next == 0 && checked.fields.is_empty();
        checked.size = layout.size.max(1).next_multiple_of(checked.alignment);
        checked.data_size = match () {
            () if is_empty => 0,
            () if is_pod => checked.size,
            () => layout.size.max(1),
        };
        Ok(())
    }

    /// The empty classes inside an object at `offset`, as far as they could meet an empty base.
    fn empty_subobjects_in(&self, class: ClassId, offset: u64, found: &mut Vec<(ClassId, u64)>) {
        let checked = &self.program.classes[class];
        if checked.data_size == 0 {
            found.push((class, offset));
        }
        for base in &checked.bases {
            self.empty_subobjects_in(base.class, offset + base.offset, found);
        }
        for field in checked.fields.iter().take_while(|field| field.offset == 0) {
            if let Some(inner) = self.types().class(self.types().innermost(field.ty)) {
                self.empty_subobjects_in(inner, offset, found);
            }
        }
    }

    fn clashes(&self, class: Option<ClassId>, offset: u64, layout: &LayoutBuilder) -> bool {
        let Some(class) = class.filter(|_| !layout.empty_subobjects.is_empty()) else {
            return false;
        };
        let mut inside = Vec::new();
        self.empty_subobjects_in(class, offset, &mut inside);
        inside.iter().any(|empty| layout.empty_subobjects.contains(empty))
    }

    fn free_offset(&self, class: Option<ClassId>, alignment: u64, layout: &LayoutBuilder) -> u64 {
        let mut offset = layout.start().div_ceil(8).next_multiple_of(alignment);
        while self.clashes(class, offset, layout) {
            offset += alignment;
        }
        offset
    }

    fn place_base(&mut self, class: ClassId, base: ClassId, layout: &mut LayoutBuilder) {
        let Class { size, data_size, alignment, .. } = self.program.classes[base];
        let alignment = layout.capped(alignment);
        let offset = if data_size == 0 && !self.clashes(Some(base), 0, layout) {
            0
        } else {
            self.free_offset(Some(base), alignment, layout)
        };
        if data_size == 0 {
            layout.size = layout.size.max(offset + size);
            layout.alignment = layout.alignment.max(alignment);
        } else {
            layout.occupy(8 * (offset + data_size), alignment);
        }
        self.empty_subobjects_in(base, offset, &mut layout.empty_subobjects);
        self.program.classes[class].bases.push(Base { class: base, offset });
    }

    fn place_member(
        &mut self,
        class: ClassId,
        member: DataMember<'a>,
        layout: &mut LayoutBuilder,
    ) -> Checked<()> {
        let Some(item) = member.item else {
            let ty = self.specified_type(member.specifiers)?;
            let alignment = self.alignment(member.specifiers.attributes.iter())?;
            let field = Field {
                name: String::new(),
                ty,
                offset: 0,
                bits: None,
                spelling: Spelling { alignment, ..Spelling::default() },
                at: member.at,
            };
            return self.place_field(class, field, layout.is_packed, layout);
        };
        let attributes = || member.specifiers.attributes.iter().chain(item.declarator.attributes);

        if has_attribute(attributes(), "no_unique_address") {
            return self.refuse(
                item.at,
                "`[[no_unique_address]]`",
                "remove it, or make the empty member a base class",
            );
        }
        let (ty, mut spelling) = self.member_type(member.specifiers, &item.declarator)?;
        spelling.alignment = self.alignment(attributes())?;
        let is_packed = layout.is_packed || has_attribute(attributes(), "packed");
        let name = item.declarator.name.map_or("", |name| name.last.text).to_owned();
        let field = Field { name, ty, offset: 0, bits: None, spelling, at: member.at };
        match item.bit_width {
            Some(width) => self.place_bits(class, field, width, is_packed, layout),
            None => self.place_field(class, field, is_packed, layout),
        }
    }

    /// A pointer has a layout even where only the host knows what it points to, as with `FILE*`.
    fn member_type(
        &mut self,
        specifiers: &'a ast::Specifiers<'a>,
        declarator: &'a ast::Declarator<'a>,
    ) -> Checked<(Type, Spelling)> {
        let (failure, name) = match (
            self.declared_type(specifiers, declarator),
            specifiers.ty,
            declarator.derivations,
        ) {
            (Err(failure), ast::TypeSpecifier::Named(name), [ast::Derivation::Pointer(_), ..])
                if failure.code() == Some(Code::Undeclared) =>
            {
                (failure, name)
            }
            (result, ..) => return result,
        };
        let (unknown, mut spelling) =
            (self.unusable_type(name.last.text, failure, name.at), Spelling::default());
        Ok((self.derive(unknown, declarator.derivations, declarator.at, &mut spelling)?, spelling))
    }

    pub(super) fn place_field(
        &mut self,
        class: ClassId,
        mut field: Field,
        is_packed: bool,
        layout: &mut LayoutBuilder,
    ) -> Checked<()> {
        let (size, natural) = match self.types().element(field.ty) {
            Some((element, None)) => (0, self.require_complete_type(element, field.at)?.1),
            _ => self.require_complete_type(field.ty, field.at)?,
        };
        self.refuse_sizeless(field.ty, field.at)?;
        let alignment = layout.capped(field.spelling.alignment.unwrap_or(1).max(if is_packed {
            1
        } else {
            natural
        }));
        self.classes[class].has_packed_fields |= is_packed || layout.pack.is_some();
        field.offset = self.free_offset(
            self.types().class(self.types().innermost(field.ty)),
            alignment,
            layout,
        );
        if field.offset > 1 << 48 {
            return self.fail(Code::LimitExceeded, field.at, "this class is larger than 64 TiB");
        }
        let inner = self.types().class(self.types().innermost(field.ty));
        self.classes[class].nested_fields += 1 + inner.map_or(0, |it| self.fields_in_all(it));
        if self.classes[class].nested_fields > FIELD_LIMIT {
            let message = format!("this class has more than {FIELD_LIMIT} fields at all depths");
            return self.fail(Code::LimitExceeded, field.at, message);
        }
        layout.occupy(8 * (field.offset + size), alignment);
        self.program.classes[class].fields.push(field);
        Ok(())
    }

    /// nvcc gives a class of nothing but empty arrays no size at all, which OpenCL C cannot.
    pub fn refuse_sizeless(&self, ty: Type, at: TokenRange) -> Checked<()> {
        let is_sizeless = self.types().class(self.types().innermost(ty)).is_some_and(|class| {
            let Class { fields, bases, at, .. } = &self.program.classes[class];
            !fields.is_empty()
                && bases.is_empty()
                && !self.is_library(*at)
                && fields.iter().all(|field| self.program.size_and_alignment(field.ty).0 == 0)
        });
        match is_sizeless {
            true => self.refuse(
                at,
                "the size of a class that holds only empty arrays",
                "give it a member with a size",
            ),
            false => Ok(()),
        }
    }

    fn fields_in_all(&self, class: ClassId) -> usize {
        let info = &self.classes[class];
        info.bases.iter().fold(info.nested_fields, |sum, base| sum + self.fields_in_all(base.0))
    }

    fn place_bits(
        &mut self,
        class: ClassId,
        mut field: Field,
        width: &'a ast::Expr<'a>,
        is_packed: bool,
        layout: &mut LayoutBuilder,
    ) -> Checked<()> {
        let unit = 8 * self.require_complete_type(field.ty, field.at)?.0;
        let bits = self.constant_integer(width)?.1;
        if self.program.arithmetic(field.ty).is_none_or(Scalar::is_float) {
            return self.fail(
                Code::InvalidDeclaration,
                field.at,
                "a bit-field must have an integer type",
            );
        }
        let Some(bits) = u64::try_from(bits)
            .ok()
            .filter(|&bits| bits <= unit && (bits > 0 || field.name.is_empty()))
        else {
            return self.fail(
                Code::InvalidDeclaration,
                width.at,
                format!("a bit-field of this type has 1 to {unit} bits"),
            );
        };
        if let TypeKind::Enum(id) = self.kind(field.ty) {
            self.program.enums[id].underlying = self.exact_underlying(id);
        }
        let mut start =
            layout.start().next_multiple_of(field.spelling.alignment.map_or(1, |bytes| 8 * bytes));
        let may_straddle = is_packed || layout.pack.is_some();
        if bits == 0 || (!may_straddle && start % unit + bits > unit) {
            start = start.next_multiple_of(unit);
        }
        let natural = if is_packed || field.name.is_empty() { 1 } else { unit / 8 };
        layout.occupy(
            start + bits,
            layout.capped(natural.max(field.spelling.alignment.unwrap_or(1))),
        );
        if !field.name.is_empty() {
            (field.offset, field.bits) = (start / 8, Some(((start % 8) as u32, bits as u32)));
            self.program.classes[class].fields.push(field);
        }
        Ok(())
    }
}
