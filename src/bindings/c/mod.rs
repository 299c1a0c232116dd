//! A header for hosts in C or C++: the OpenCL C, its plan, and a function that launches each kernel.

mod tables;

use std::fmt::{self, Write};

use bumpalo::Bump;

use super::layout::{Layout, Layouts, Member};
use super::plan::{Plan, Slot};
use super::{Names, given_parameters, remark};
use crate::manifest::{Kernel, Manifest, ParameterKind, Type};
use crate::pipeline::Translation;

/// Words that CUDA leaves free, and that C, its compilers or the header's own code do not.
const RESERVED: &str = "restrict typeof typeof_unqual linux unix i386 errno I complex NULL \
    _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic _Imaginary _Noreturn _Static_assert \
    _Thread_local _Decimal32 _Decimal64 _Decimal128 _Float16 _Float32 _Float64 _Float128 \
    char8_t concept consteval constinit requires co_await co_return co_yield \
    cl_mem cl_char cl_uchar cl_short cl_ushort cl_int cl_uint cl_long cl_ulong cl_float cl_double \
    cu2cl_launch cu2cl_argument cu2cl_enqueue cu2cl_plan cu2cl_state \
    stdin stdout stderr EOF BUFSIZ";

const LAUNCHER: [&str; 4] = [
    include_str!("../embedded/plan.h"),
    include_str!("../embedded/module.h"),
    include_str!("../embedded/resumable.h"),
    include_str!("../embedded/launch.h"),
];

/// The header's text. All its names start with `name`, or with `cu2cl_`.
pub fn header(name: &str, translation: &Translation) -> String {
    let prefix = Names::avoiding(&["cu2cl"]).claim(name);
    let manifest = &translation.manifest;
    let layouts = Layouts::new(manifest);
    let mut globals = Names::avoiding(&["source module create synchronize release"]);
    let mut global = |hint: &str| format!("{prefix}_{}", globals.claim(hint));
    let functions: Vec<_> =
        manifest.kernels.iter().map(|it| global(&format!("launch_{}", it.name))).collect();
    let struct_names = layouts.all.iter().map(|layout| global(&layout.of.name)).collect();
    let mut members = Names::avoiding(&[RESERVED, "program kernels cu2cl_queue"]);
    let variable_names = manifest.variables.iter().map(|it| members.claim(&it.name)).collect();
    let arena = Bump::new();
    let plan = Plan::new(manifest, &arena);
    let header = Header { prefix, manifest, plan, layouts, struct_names, variable_names };
    let mut text = String::new();
    header.write(&mut text, &translation.opencl, &functions).expect("a string takes any text");
    text
}

struct Header<'m> {
    prefix: String,
    manifest: &'m Manifest,
    plan: Plan<'m>,
    layouts: Layouts<'m>,
    struct_names: Vec<String>,
    variable_names: Vec<String>,
}

impl Header<'_> {
    fn write(&self, out: &mut String, opencl: &str, functions: &[String]) -> fmt::Result {
        let prefix = &self.prefix;
        writeln!(out, "// Written by cu2cl. Edits are lost when it runs again.\n")?;
        writeln!(
            out,
            "#ifndef CU2CL_LAUNCH_H\n#define CU2CL_LAUNCH_H\n\n{}\n#endif\n",
            LAUNCHER.join("\n")
        )?;
        writeln!(out, "#ifndef CU2CL_HEADER_{prefix}\n#define CU2CL_HEADER_{prefix}\n")?;
        write!(out, "static const char {prefix}_source[] = \"\"")?;
        for line in opencl.split_inclusive('\n') {
            write!(out, "\n    {}", literal(line.bytes()))?;
        }
        writeln!(out, ";")?;
        for (layout, name) in self.layouts.all.iter().zip(&self.struct_names) {
            self.write_struct(out, layout, name)?;
        }
        self.write_module(out)?;
        tables::write(out, prefix, &self.plan, &self.variable_names)?;
        self.write_life(out)?;
        for (index, kernel) in self.manifest.kernels.iter().enumerate() {
            self.write_launch(out, kernel, index, &functions[index])?;
        }
        writeln!(out, "\n#endif")
    }

    fn write_struct(&self, out: &mut String, layout: &Layout, name: &str) -> fmt::Result {
        let (size, alignment) = (layout.of.size, layout.of.alignment);
        if layout.is_packed {
            write!(out, "\n#pragma pack(push, {alignment})")?;
        }
        let keyword = if layout.of.is_union { "union" } else { "struct" };
        let aligned = if layout.is_over_aligned {
            format!(" CU2CL_ALIGNED({alignment})")
        } else {
            String::new()
        };
        writeln!(out, "\ntypedef {keyword}{aligned} {{")?;
        let mut names = Names::avoiding(&[RESERVED]);
        for member in &layout.members {
            let declaration = match member {
                Member::Bytes(count) => format!("cl_uchar {}[{count}]", names.claim("bytes")),
                Member::Field(field) => self.declaration(&field.ty, names.claim(&field.name)),
            };
            writeln!(out, "    {declaration};")?;
        }
        writeln!(out, "}} {name};")?;
        if layout.is_packed {
            writeln!(out, "#pragma pack(pop)")?;
        }
        writeln!(out, "typedef char cu2cl_size_of_{name}[sizeof({name}) == {size} ? 1 : -1];")
    }

    fn write_module(&self, out: &mut String) -> fmt::Result {
        let Self { prefix, manifest, .. } = self;
        let kernels = manifest.kernels.len().max(1);
        let variables = || manifest.variables.iter().zip(&self.variable_names);
        writeln!(
            out,
            "\n// The built kernels and their variables. One thread at a time may use it."
        )?;
        writeln!(
            out,
            "typedef struct {{\n    cl_program program;\n    cl_kernel kernels[{kernels}];"
        )?;
        for (variable, name) in variables() {
            let source_name = remark(&variable.source_name);
            writeln!(out, "    cl_mem {name};  // `{source_name}`, {} bytes.", variable.size)?;
        }
        writeln!(out, "    cl_command_queue cu2cl_queue;  // Of the last launch that may fail.")?;
        writeln!(out, "}} {prefix}_module;")
    }

    /// The functions that start, wait for and end a module.
    fn write_life(&self, out: &mut String) -> fmt::Result {
        let prefix = &self.prefix;
        writeln!(
            out,
            "
static inline cu2cl_state cu2cl_state_of_{prefix}({prefix}_module* module) {{
    const cu2cl_state state = {{&cu2cl_plan_of_{prefix}, (char*)module, &module->program,
                               module->kernels, &module->cu2cl_queue}};
    return state;
}}

// Builds the kernels and initialises the variables. Release it after an error too.
static inline cl_int {prefix}_create({prefix}_module* module, cl_context context, cl_device_id device) {{
    memset(module, 0, sizeof *module);
    return cu2cl_create(cu2cl_state_of_{prefix}(module), context, device, {prefix}_source);
}}

// Waits for the queue. After a failed `assert` or a trap, prints it and returns an error.
static inline cl_int {prefix}_synchronize({prefix}_module* module, cl_command_queue queue) {{
    return module ? cu2cl_synchronize(cu2cl_state_of_{prefix}(module), queue) : CL_INVALID_VALUE;
}}

static inline void {prefix}_release({prefix}_module* module) {{
    cu2cl_release(cu2cl_state_of_{prefix}(module));
    memset(module, 0, sizeof *module);
}}"
        )
    }

    fn write_launch(
        &self,
        out: &mut String,
        kernel: &Kernel,
        index: usize,
        name: &str,
    ) -> fmt::Result {
        let source_name = remark(&kernel.source_name);
        let plan = &self.plan.kernels[index];
        let holds_addresses = plan.slots.iter().any(
            |slot| matches!(*slot, Slot::Variable(it) if !self.plan.variables[it].addresses.is_empty()),
        );
        if holds_addresses || plan.uses_texture_reference {
            let reason = "its variables hold addresses, which the manifest describes";
            return writeln!(out, "\n// `{source_name}` has no function here: {reason}.");
        }
        writeln!(out, "\n// Queues `{source_name}`.")?;
        for variable in plan.environment.iter() {
            writeln!(
                out,
                "// Some drivers need {}={} in the environment.",
                variable.name, variable.value
            )?;
        }
        if plan.follows_addresses {
            writeln!(out, "// The addresses that it loads must be of shared virtual memory.")?;
        }
        let prefix = &self.prefix;
        write!(
            out,
            "static inline cl_int {name}(\n    {prefix}_module* module, cl_command_queue queue, cu2cl_launch launch"
        )?;
        let mut names = Names::avoiding(&[RESERVED, "module queue launch arguments"]);
        // A parameter could also meet one of OpenCL's macros, or hide one of this header's types.
        let mut name_of = |hint: &String| {
            let may_clash = hint.starts_with("CL_") || self.struct_names.contains(hint);
            names.claim(&if may_clash { format!("{hint}_") } else { hint.clone() })
        };
        let given: Vec<_> = given_parameters(kernel).map(|it| (it, name_of(&it.name))).collect();
        for (parameter, name) in &given {
            match parameter.kind {
                ParameterKind::Value => {
                    write!(out, ",\n    {}", self.declaration(&parameter.ty, name.clone()))?
                }
                _ => write!(out, ",\n    cl_mem {name}")?,
            }
        }
        writeln!(out, ") {{\n    const cu2cl_argument arguments[] = {{")?;
        for (_, name) in &given {
            writeln!(out, "        {{sizeof {name}, &{name}}},")?;
        }
        if given.is_empty() {
            writeln!(out, "        {{0, NULL}},")?;
        }
        writeln!(
            out,
            "    }};\n    return cu2cl_enqueue(cu2cl_state_of_{prefix}(module), {index}, queue, &launch, arguments);\n}}"
        )
    }

    fn declaration(&self, ty: &Type, declarator: String) -> String {
        match ty {
            Type::Array { of, length } => self.declaration(of, format!("{declarator}[{length}]")),
            Type::Scalar { name } if name != "bool" => format!("cl_{name} {declarator}"),
            Type::Scalar { .. } | Type::Void => format!("cl_uchar {declarator}"),
            Type::Pointer { .. } => format!("cl_ulong {declarator}"),
            Type::Struct { name } => {
                let name = self.layouts.index(name).map_or("cl_uchar", |it| &self.struct_names[it]);
                format!("{name} {declarator}")
            }
        }
    }
}

/// A string literal of exactly these bytes, in which no trigraph can form.
fn literal(bytes: impl Iterator<Item = u8>) -> String {
    let mut text = String::from('"');
    for byte in bytes {
        match byte {
            b'?' if text.ends_with('?') => text += "\\?",
            b'"' | b'\\' | b'\n' => text.extend(byte.escape_ascii().map(char::from)),
            b' '..=b'~' => text.push(byte.into()),
            _ => text += &format!("\\{byte:03o}"),
        }
    }
    text + "\""
}
