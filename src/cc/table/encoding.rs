//! How the schema's types are written, and declared in C++.
//!
//! A table is its version, its packed texts and its records. Numbers are in LEB128. A list starts
//! with its length, and a text is its start and length among the unpacked texts.

use std::fmt::Write;

use super::texts::Texts;

/// A type that the table can hold.
pub trait Stored {
    const SHAPE: Shape;

    fn write<'t>(&'t self, writer: &mut Writer<'t>);
}

/// What C++ needs to know of a type.
pub enum Shape {
    Plain(&'static str),
    List(&'static Shape),
    Enumeration(&'static [&'static str]),
    Record(&'static str, &'static [Field]),
}

pub struct Field {
    pub comment: &'static [&'static str],
    pub name: &'static str,
    pub shape: &'static Shape,
}

#[derive(Default)]
pub struct Writer<'t> {
    records: Vec<u8>,
    texts: Texts<'t>,
}

impl<'t> Writer<'t> {
    pub fn number(&mut self, number: u64) {
        push_number(&mut self.records, number);
    }

    fn text(&mut self, text: &'t [u8]) {
        let start = self.texts.add(text);
        self.number(start as u64);
        self.number(text.len() as u64);
    }

    pub fn finish(self, version: u64) -> Vec<u8> {
        [&version.to_le_bytes()[..], &self.texts.packed(), &self.records].concat()
    }
}

pub fn push_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

macro_rules! numbers {
    ($($ty:ty => $name:literal),*) => {$(
        impl Stored for $ty {
            const SHAPE: Shape = Shape::Plain($name);

            fn write(&self, writer: &mut Writer) {
                writer.number(*self as u64);
            }
        }
    )*};
}

numbers!(bool => "bool", u32 => "unsigned", u64 => "size_t", usize => "size_t", i64 => "int64_t");

impl Stored for String {
    const SHAPE: Shape = Shape::Plain("std::string");

    fn write<'t>(&'t self, writer: &mut Writer<'t>) {
        writer.text(self.as_bytes());
    }
}

/// Bytes of which the runtime keeps one copy.
impl Stored for Box<[u8]> {
    const SHAPE: Shape = Shape::Plain("std::string_view");

    fn write<'t>(&'t self, writer: &mut Writer<'t>) {
        writer.text(self);
    }
}

impl<T: Stored> Stored for Vec<T> {
    const SHAPE: Shape = Shape::List(&T::SHAPE);

    fn write<'t>(&'t self, writer: &mut Writer<'t>) {
        writer.number(self.len() as u64);
        self.iter().for_each(|item| item.write(writer));
    }
}

macro_rules! enumerations {
    ($(enum $name:ident { $($variant:ident),* $(,)? })*) => {$(
        #[derive(Clone, Copy, Default)]
        pub enum $name {
            #[default]
            $($variant),*
        }

        impl Stored for $name {
            const SHAPE: Shape = Shape::Enumeration(&[$(stringify!($variant)),*]);

            fn write(&self, writer: &mut Writer) {
                writer.number(*self as u64);
            }
        }
    )*};
}

macro_rules! records {
    ($(struct $name:ident { $($(#[doc = $line:literal])* $field:ident: $ty:ty,)* })*) => {$(
        #[derive(Default)]
        pub struct $name {
            $($(#[doc = $line])* pub $field: $ty,)*
        }

        impl Stored for $name {
            const SHAPE: Shape = Shape::Record(stringify!($name), &[$(
                Field { comment: &[$($line),*], name: stringify!($field), shape: &<$ty>::SHAPE }
            ),*]);

            fn write<'t>(&'t self, writer: &mut Writer<'t>) {
                $(self.$field.write(writer);)*
            }
        }
    )*};
}

pub(super) use {enumerations, records};

/// C++ for these records. Any other type is defined inside the record that holds it, and an
/// enumeration is named after its field.
pub fn declare(records: &[Shape]) -> String {
    let mut declarations = Declarations::default();
    for shape in records {
        declarations.text.push('\n');
        declarations.define(shape, "", "");
    }
    declarations.text
}

#[derive(Default)]
struct Declarations {
    text: String,
    defined: Vec<&'static str>,
}

impl Declarations {
    /// Returns the type's name.
    fn define(&mut self, shape: &Shape, field: &str, indent: &str) -> String {
        match *shape {
            Shape::Plain(name) => name.into(),
            Shape::List(item) => format!("std::vector<{}>", self.define(item, field, indent)),
            Shape::Enumeration(variants) => {
                let variants: Vec<_> = variants.iter().map(|name| snake_case(name)).collect();
                let words = field.split('_').map(|word| word[..1].to_uppercase() + &word[1..]);
                let name: String = words.collect();
                format!("enum {name} {{ {} }}", variants.join(", "))
            }
            Shape::Record(name, fields) => {
                if !self.defined.contains(&name) {
                    self.defined.push(name);
                    self.record(name, fields, indent);
                }
                name.into()
            }
        }
    }

    fn record(&mut self, name: &str, fields: &[Field], indent: &str) {
        let inner = format!("{indent}    ");
        _ = writeln!(self.text, "{indent}struct {name} {{");
        for Field { comment, name, shape } in fields {
            let ty = self.define(shape, name, &inner);
            comment.iter().for_each(|line| _ = writeln!(self.text, "{inner}//{line}"));
            _ = writeln!(self.text, "{inner}{ty} {name};");
        }
        let names: Vec<_> = fields.iter().map(|field| field.name).collect();
        let names = names.join(", ");
        _ = writeln!(
            self.text,
            "{inner}auto fields() {{ return std::tie({names}); }}\n{indent}}};"
        );
    }
}

fn snake_case(name: &str) -> String {
    let letters = name.char_indices().flat_map(|(index, letter)| {
        let separator = (index > 0 && letter.is_ascii_uppercase()).then_some('_');
        separator.into_iter().chain([letter.to_ascii_lowercase()])
    });
    letters.collect()
}
