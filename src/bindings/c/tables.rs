//! A file's plan as constants of the types in `embedded/plan.h`.

use std::fmt::{self, Write};

use crate::bindings::plan::{
    BlockShape, Condition, KernelPlan, Lifetime, MessagePart, Plan, Slot, Step, Test, VariablePlan,
};

/// Defines `cu2cl_plan_of_PREFIX`. `members` has the module's member for each variable.
pub fn write(out: &mut String, prefix: &str, plan: &Plan, members: &[String]) -> fmt::Result {
    let mut tables = Tables { prefix, text: String::new(), count: 0 };
    let options = tables.list("need", plan.options.iter(), |tables, option| {
        format!("{}, NULL, {}", literal(option.text), tables.conditions(&option.when))
    });
    let kernels = tables.list("kernel", plan.kernels.iter(), Tables::kernel);
    let variables = plan.variables.iter().zip(members);
    let variables = tables.list("variable", variables, |tables, (variable, member)| {
        format!("offsetof({prefix}_module, {member}), {}", tables.variable(variable))
    });
    writeln!(
        out,
        "\n{}static const cu2cl_plan cu2cl_plan_of_{prefix} = {{{options}, {kernels}, {variables}}};",
        tables.text
    )
}

/// Its methods return the members of an initialiser, and define the arrays that those name.
struct Tables<'p> {
    prefix: &'p str,
    text: String,
    count: usize,
}

impl Tables<'_> {
    fn kernel(&mut self, kernel: &KernelPlan) -> String {
        let slots = self.list("slot", kernel.slots.iter().enumerate(), |_, (index, slot)| {
            let (kind, variable) = match *slot {
                Slot::Value(_) => ("CU2CL_VALUE", 0),
                Slot::Pointer => ("CU2CL_POINTER", 0),
                Slot::State => ("CU2CL_STATE", 0),
                Slot::Shared => ("CU2CL_SHARED", 0),
                Slot::Variable(variable) => ("CU2CL_VARIABLE", variable),
            };
            format!("{kind}, {variable}, {}", u8::from(kernel.distinct_slots.0.contains(&index)))
        });
        let requirements = self.list("need", kernel.requirements.iter(), |tables, it| {
            format!("{}, NULL, {}", literal(it.refusal), tables.conditions(&it.conditions))
        });
        let environment = self.list("need", kernel.environment.iter(), |tables, it| {
            format!("{}, {}, {}", literal(it.name), literal(it.value), tables.conditions(&it.when))
        });
        let KernelPlan { name, max_block, local_bytes, .. } = kernel;
        let shape = match kernel.block_shape {
            BlockShape::Any => "CU2CL_ANY_SHAPE",
            BlockShape::OneRowOrWholeWarps => "CU2CL_ONE_ROW_OR_WHOLE_WARPS",
            BlockShape::WholeWarps => "CU2CL_WHOLE_WARPS",
        };
        let resumable = self.list("resumable", kernel.resumable.iter(), |_, it| {
            let [may_park, needs_all_blocks] = [it.may_park, it.needs_all_blocks].map(u8::from);
            format!("{}, {}, {may_park}, {needs_all_blocks}", it.block_bytes, it.thread_bytes)
        });
        let (name, is_resident) = (literal(name), u8::from(kernel.needs_resident_grid));
        format!(
            "{name}, {max_block}, {local_bytes}, {shape}, {is_resident}, {resumable}, \
             {slots}, {requirements}, {environment}"
        )
    }

    fn variable(&mut self, variable: &VariablePlan) -> String {
        let is_new_each_launch = match variable.lifetime {
            Lifetime::Module | Lifetime::UntilFailure => 0,
            Lifetime::Launch => 1,
        };
        let steps = self.list("step", variable.after_launch.iter(), |tables, step| {
            let Step::Fail { offset, value, message } = step;
            format!("{offset}, {value}, {}", tables.message(message))
        });
        let bytes = variable.initial_bytes.0;
        let initial = super::literal(bytes.iter().copied());
        format!("{}, {}, {initial}, {is_new_each_launch}, {steps}", variable.size, bytes.len())
    }

    fn message(&mut self, parts: &[MessagePart]) -> String {
        self.list("message_part", parts.iter(), |_, part| match part {
            MessagePart::Literal(text) => format!("CU2CL_LITERAL, {}, 0, 0", literal(text)),
            MessagePart::Number { offset } => format!("CU2CL_NUMBER, NULL, {offset}, 0"),
            MessagePart::Text { offset, size } => format!("CU2CL_TEXT, NULL, {offset}, {size}"),
        })
    }

    fn conditions(&mut self, conditions: &[Condition]) -> String {
        self.list("condition", conditions.iter(), |_, condition| {
            let test = match condition.test {
                Test::Contains(text) => format!("0, {}, 1", literal(text)),
                Test::Lacks(text) => format!("0, {}, 0", literal(text)),
                Test::HasBits(bits) => format!("{bits:#x}, NULL, 1"),
            };
            format!("{}, {:#x}, {test}", u8::from(condition.is_of_platform), condition.query)
        })
    }

    /// A count and a pointer.
    fn list<T>(
        &mut self,
        ty: &str,
        items: impl Iterator<Item = T>,
        mut members: impl FnMut(&mut Self, T) -> String,
    ) -> String {
        let rows: Vec<_> = items.map(|it| format!("    {{{}}},\n", members(self, it))).collect();
        if rows.is_empty() {
            return "0, NULL".into();
        }
        self.count += 1;
        let name = format!("cu2cl_list_{}_of_{}", self.count, self.prefix);
        self.text += &format!("static const cu2cl_{ty} {name}[] = {{\n{}}};\n", rows.concat());
        format!("{}, {name}", rows.len())
    }
}

fn literal(text: &str) -> String {
    super::literal(text.bytes())
}
