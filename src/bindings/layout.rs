//! How to declare a struct so that a host language gives it CUDA's layout.

use rustc_hash::FxHashMap;

use crate::manifest::{Field, Manifest, Struct, Type};

pub struct Layout<'m> {
    pub of: &'m Struct,
    pub members: Vec<Member<'m>>,
    /// Its members must be packed more tightly than their types ask.
    pub is_packed: bool,
    /// It must be aligned more strictly than its members ask.
    pub is_over_aligned: bool,
    /// It is a union, or holds one.
    pub has_union: bool,
}

pub enum Member<'m> {
    Field(&'m Field),
    /// Bytes that C's rules would not leave by themselves, or that have no field to stand for them.
    Bytes(u64),
}

/// The manifest's structs, each after those that it holds.
pub struct Layouts<'m> {
    pub all: Vec<Layout<'m>>,
    indices: FxHashMap<&'m str, usize>,
}

impl<'m> Layouts<'m> {
    pub fn new(manifest: &'m Manifest) -> Self {
        let by_name = manifest.structs.iter().map(|it| (it.name.as_str(), it)).collect();
        let mut layouts = Self { all: Vec::new(), indices: FxHashMap::default() };
        manifest.structs.iter().for_each(|structure| layouts.add(structure, &by_name));
        layouts
    }

    /// The index of a struct in `all`. A struct that is only ever pointed to may have none.
    pub fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    fn add(&mut self, structure: &'m Struct, by_name: &FxHashMap<&str, &'m Struct>) {
        if self.indices.contains_key(structure.name.as_str()) {
            return;
        }
        for name in structure.fields.iter().filter_map(|field| held_struct(&field.ty)) {
            self.add(by_name[name], by_name);
        }
        let layout = self.with_fields(structure).unwrap_or_else(|| Layout {
            of: structure,
            members: vec![Member::Bytes(structure.size)],
            is_packed: false,
            is_over_aligned: structure.alignment > 1,
            has_union: structure.is_union,
        });
        self.indices.insert(&structure.name, self.all.len());
        self.all.push(layout);
    }

    /// Fails where no declaration puts the fields at their offsets in both C and Rust.
    fn with_fields(&self, structure: &'m Struct) -> Option<Layout<'m>> {
        let held: Vec<_> = structure.fields.iter().filter_map(|it| held_struct(&it.ty)).collect();
        let alignments = structure.fields.iter().map(|field| self.size_and_alignment(&field.ty).1);
        let natural = alignments.max().unwrap_or(1);
        let is_packed = natural > structure.alignment;
        if is_packed && !held.is_empty() {
            return None;
        }
        let (mut members, mut end) = (Vec::new(), 0_u64);
        for field in &structure.fields {
            let (size, alignment) = self.size_and_alignment(&field.ty);
            let alignment = alignment.min(structure.alignment);
            let free = if structure.is_union { 0 } else { end };
            if field.offset < free || field.offset % alignment != 0 {
                return None;
            }
            if field.offset > free.next_multiple_of(alignment) {
                members.push(Member::Bytes(field.offset - free));
            }
            // C has no member without bytes.
            members.extend((size > 0).then_some(Member::Field(field)));
            end = end.max(field.offset + size);
        }
        if end.next_multiple_of(structure.alignment) < structure.size {
            members.push(Member::Bytes(structure.size - if structure.is_union { 0 } else { end }));
        }
        (end <= structure.size).then(|| Layout {
            of: structure,
            members,
            is_packed,
            is_over_aligned: natural < structure.alignment,
            has_union: structure.is_union
                || held.iter().any(|it| self.all[self.indices[it]].has_union),
        })
    }

    fn size_and_alignment(&self, ty: &Type) -> (u64, u64) {
        match ty {
            Type::Void => (1, 1),
            Type::Pointer { .. } => (8, 8),
            Type::Scalar { name } => (Scalar::named(name).size, Scalar::named(name).size),
            Type::Array { of, length } => {
                let (size, alignment) = self.size_and_alignment(of);
                (size * length, alignment)
            }
            Type::Struct { name } => {
                let structure = self.all[self.indices[name.as_str()]].of;
                (structure.size, structure.alignment)
            }
        }
    }
}

fn held_struct(ty: &Type) -> Option<&str> {
    match ty {
        Type::Array { of, .. } => held_struct(of),
        Type::Struct { name } => Some(name),
        _ => None,
    }
}

/// An arithmetic type of the manifest.
pub struct Scalar {
    pub size: u64,
    pub in_rust: &'static str,
}

impl Scalar {
    pub fn named(name: &str) -> Self {
        let (size, in_rust) = match name {
            "bool" | "uchar" => (1, "u8"),
            "char" => (1, "i8"),
            "short" => (2, "i16"),
            "ushort" | "half" => (2, "u16"),
            "int" => (4, "i32"),
            "uint" => (4, "u32"),
            "long" => (8, "i64"),
            "ulong" => (8, "u64"),
            "float" => (4, "f32"),
            "double" => (8, "f64"),
            _ => unreachable!("`{name}` is no scalar of the manifest"),
        };
        Self { size, in_rust }
    }
}
