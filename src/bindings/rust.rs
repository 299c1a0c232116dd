//! Bindings for the `opencl3` crate: a file's plan, and typed methods over it.

use std::fmt::{self, Write};

use bumpalo::Bump;

use super::layout::{Layout, Layouts, Member, Scalar};
use super::plan::Plan;
use super::{Names, given_parameters, remark};
use crate::manifest::{Kernel, Lifetime, Manifest, ParameterKind, Type, Variable, VariableKind};
use crate::pipeline::Translation;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return self Self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";

/// What a file's module needs among types, and among values.
const TYPES: &str = "cu2cl Module bool str usize u8 u16 u32 u64 i8 i16 i32 i64 f32 f64";
const VALUES: &str = "stream launch SOURCE MANIFEST PLAN None Some Ok Err";

const ALLOW: &str = "#[allow(dead_code, unused_imports, non_camel_case_types, non_snake_case, \
    missing_docs, clippy::all, clippy::pedantic)]";

const LAUNCHER: [(&str, &str); 6] = [
    ("checks", include_str!("embedded/checks.rs")),
    ("launch", include_str!("embedded/launch.rs")),
    ("pending", include_str!("embedded/pending.rs")),
    ("plan", include_str!("embedded/plan.rs")),
    ("program", include_str!("embedded/program.rs")),
    ("resumable", include_str!("embedded/resumable.rs")),
];

/// The names that are free for files' modules.
pub fn module_names() -> Names {
    Names::avoiding(&[KEYWORDS, TYPES])
}

/// The text to `include!`, with a module for each name and translation.
pub fn bindings(files: &[(String, Translation)]) -> String {
    let mut text = format!(
        "// Written by cu2cl. Edits are lost at the next build.\n\n\
         {ALLOW}\npub use self::cu2cl::launch::*;\n\n{ALLOW}\nmod cu2cl {{\n"
    );
    for (name, source) in LAUNCHER {
        text += &format!("pub mod {name} {{\n{source}}}\n");
    }
    text += "}\n";
    for (name, translation) in files {
        let layouts = Layouts::new(&translation.manifest);
        let mut names = Names::avoiding(&[KEYWORDS, TYPES]);
        let struct_names = layouts.all.iter().map(|it| names.claim(&it.of.name)).collect();
        let file = File { manifest: &translation.manifest, layouts, struct_names };
        file.write(&mut text, name, &translation.opencl).expect("a string takes any text");
    }
    text
}

struct File<'m> {
    manifest: &'m Manifest,
    layouts: Layouts<'m>,
    struct_names: Vec<String>,
}

impl File<'_> {
    fn write(&self, out: &mut String, name: &str, opencl: &str) -> fmt::Result {
        let manifest = self.manifest;
        writeln!(out, "\n/// The kernels of one CUDA file.\n{ALLOW}\npub mod {name} {{")?;
        writeln!(
            out,
            "    mod cu2cl {{ pub use super::super::cu2cl::{{launch::*, plan, program::*}}; }}\n"
        )?;
        writeln!(out, "    /// The OpenCL C.\n    pub const SOURCE: &str = {opencl:?};")?;
        writeln!(
            out,
            "    /// The manifest, in JSON.\n    pub const MANIFEST: &str = {:?};",
            manifest.to_json()
        )?;
        for (layout, name) in self.layouts.all.iter().zip(&self.struct_names) {
            self.write_struct(out, layout, name)?;
        }
        self.write_plan(out)?;
        out.push_str(include_str!("embedded/module.rs.in"));
        let mut methods = Names::avoiding(&[KEYWORDS, "new launch"]);
        for (index, kernel) in manifest.kernels.iter().enumerate() {
            self.write_kernel(out, kernel, index, &methods.claim(&kernel.name))?;
        }
        for (index, variable) in manifest.variables.iter().enumerate() {
            if variable.lifetime == Lifetime::Module && variable.kind != VariableKind::Texture {
                self.write_accessor(out, variable, index, &methods.claim(&variable.name))?;
            }
        }
        writeln!(out, "    }}\n}}")
    }

    fn write_struct(&self, out: &mut String, layout: &Layout, name: &str) -> fmt::Result {
        let (size, alignment) = (layout.of.size, layout.of.alignment);
        let representation = match (layout.is_packed, layout.is_over_aligned) {
            (true, _) => format!(", packed({alignment})"),
            (_, true) => format!(", align({alignment})"),
            _ => String::new(),
        };
        let derived = if layout.has_union { "" } else { ", Debug, PartialEq" };
        let keyword = if layout.of.is_union { "union" } else { "struct" };
        writeln!(out, "\n    #[repr(C{representation})]\n    #[derive(Clone, Copy{derived})]")?;
        writeln!(out, "    pub {keyword} {name} {{")?;
        let mut checks = vec![
            format!("size_of::<{name}>() == {size}"),
            format!("align_of::<{name}>() == {alignment}"),
        ];
        let mut names = Names::avoiding(&[KEYWORDS]);
        for member in &layout.members {
            let (field_name, ty) = match member {
                Member::Bytes(count) => (names.claim("bytes"), format!("[u8; {count}]")),
                Member::Field(field) => (names.claim(&field.name), self.stored(&field.ty)),
            };
            if let Member::Field(field) = member {
                checks.push(format!("offset_of!({name}, {field_name}) == {}", field.offset));
            }
            writeln!(out, "        pub {field_name}: {ty},")?;
        }
        writeln!(out, "    }}\n    impl ::std::default::Default for {name} {{")?;
        writeln!(
            out,
            "        fn default() -> Self {{ unsafe {{ ::std::mem::zeroed() }} }}\n    }}"
        )?;
        checks
            .iter()
            .try_for_each(|it| writeln!(out, "    const _: () = assert!(::std::mem::{it});"))
    }

    fn write_plan(&self, out: &mut String) -> fmt::Result {
        writeln!(
            out,
            "\n    static PLAN: cu2cl::plan::Plan<'static> = {{\n        \
             use self::cu2cl::plan::{{*, BlockShape::*, Lifetime::*, MessagePart::*, Slot::*, Step::*, Test::*}};\n        \
             {:?}\n    }};\n",
            Plan::new(self.manifest, &Bump::new())
        )
    }

    fn write_kernel(
        &self,
        out: &mut String,
        kernel: &Kernel,
        index: usize,
        name: &str,
    ) -> fmt::Result {
        writeln!(out, "\n        /// Queues `{}`.\n        ///", remark(&kernel.source_name))?;
        writeln!(out, "        /// # Safety\n        /// The kernel must stay within its memory.")?;
        writeln!(out, "        pub unsafe fn {name}(\n            &self,")?;
        writeln!(out, "            stream: &cu2cl::Stream,\n            launch: cu2cl::Launch,")?;
        let (mut names, mut arguments) = (Names::avoiding(&[KEYWORDS, VALUES]), Vec::new());
        for parameter in given_parameters(kernel) {
            let name = names.claim(&parameter.name);
            let (ty, constructor) = match (&parameter.kind, &parameter.ty) {
                (ParameterKind::Value, Type::Scalar { name }) if name == "bool" => {
                    ("bool".into(), "value(&")
                }
                (ParameterKind::Value, ty) => (self.stored(ty), "value(&"),
                (_, ty) => (self.pointer(ty), "pointer("),
            };
            writeln!(out, "            {name}: {ty},")?;
            arguments.push(format!("cu2cl::Argument::{constructor}{name})"));
        }
        let arguments = arguments.join(", ");
        writeln!(out, "        ) -> ::std::result::Result<(), cu2cl::Error> {{")?;
        writeln!(
            out,
            "            unsafe {{ self.0.launch({index}, stream, launch, &[{arguments}]) }}"
        )?;
        writeln!(out, "        }}")
    }

    fn write_accessor(
        &self,
        out: &mut String,
        variable: &Variable,
        index: usize,
        name: &str,
    ) -> fmt::Result {
        let ty = self.stored(&variable.ty);
        writeln!(out, "\n        /// The variable `{}`.", remark(&variable.source_name))?;
        writeln!(out, "        pub fn {name}(&self) -> cu2cl::Variable<'_, {ty}> {{")?;
        writeln!(out, "            self.0.variable({index})\n        }}")
    }

    /// The type of a value in memory, for which any bytes are valid.
    fn stored(&self, ty: &Type) -> String {
        match ty {
            Type::Void => "u8".into(),
            Type::Scalar { name } => Scalar::named(name).in_rust.into(),
            Type::Pointer { .. } => "u64".into(),
            Type::Array { of, length } => format!("[{}; {length}]", self.stored(of)),
            Type::Struct { name } => {
                self.layouts.index(name).map_or("u8", |index| &self.struct_names[index]).into()
            }
        }
    }

    fn pointer(&self, ty: &Type) -> String {
        match ty {
            Type::Pointer { to, .. } if **to != Type::Void => {
                format!("impl cu2cl::Pointer<{}>", self.stored(to))
            }
            _ => "impl cu2cl::AnyPointer".into(),
        }
    }
}
