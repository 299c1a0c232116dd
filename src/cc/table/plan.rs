//! What the manifest asks of drivers and of hosts, in the schema's flat types.

use super::schema::{self, MessagePartKind, StepKind};
use crate::manifest::{
    BlockShape, BuildOption, Cause, Condition, EnvironmentVariable, Kernel, Lifetime, MessagePart,
    Notice, Requirement, Step, Subject, Test,
};
use crate::marks::Extension;

pub fn option(BuildOption { text, when }: &BuildOption) -> schema::BuildOption {
    schema::BuildOption { text: text.clone(), when: when.iter().map(condition).collect() }
}

pub fn extension(kernel: &Kernel, name: &str) -> schema::Extension {
    let mut refusal = format!("it needs {name}");
    if let Some(first) = kernel.extension_uses.iter().find(|it| it.extension == name) {
        let (operands, way_round) = match name == Extension::Fp64.name() {
            true => ("doubles", "use its `float` form, build with `--fp64 demote`"),
            false => (
                "64 bits",
                "use atomics on 32 bits, or a result for each block and a second kernel",
            ),
        };
        refusal +=
            &format!(" for `{}` on {operands} ({}); {way_round}, or", first.function, first.place);
    } else {
        refusal += ";";
    }
    schema::Extension {
        name: name.into(),
        refusal: refusal + " choose another device with CU2CL_DEVICE",
    }
}

pub fn requirement(Requirement { conditions, refusal }: &Requirement) -> schema::Requirement {
    let conditions = conditions.iter().map(condition).collect();
    schema::Requirement { conditions, refusal: refusal.clone() }
}

pub fn notice(Notice { conditions, text }: &Notice) -> schema::Notice {
    schema::Notice { conditions: conditions.iter().map(condition).collect(), text: text.clone() }
}

pub fn environment_variable(variable: &EnvironmentVariable) -> schema::EnvironmentVariable {
    let EnvironmentVariable { name, value, when } = variable.clone();
    schema::EnvironmentVariable { name, value, when: when.iter().map(condition).collect() }
}

pub fn block_shape(shape: BlockShape) -> schema::BlockShape {
    match shape {
        BlockShape::Any => schema::BlockShape::Any,
        BlockShape::OneRowOrWholeWarps => schema::BlockShape::OneRowOrWholeWarps,
        BlockShape::WholeWarps => schema::BlockShape::WholeWarps,
    }
}

pub fn lifetime(lifetime: Lifetime) -> schema::Lifetime {
    match lifetime {
        Lifetime::Module => schema::Lifetime::Module,
        Lifetime::UntilFailure => schema::Lifetime::UntilFailure,
        Lifetime::Launch => schema::Lifetime::Launch,
        Lifetime::Stream => schema::Lifetime::Stream,
    }
}

pub fn step(step: &Step) -> schema::LaunchStep {
    match *step {
        Step::Fail { offset, value, cause, ref message } => {
            let cause = match cause {
                Cause::Assertion => schema::Cause::Assertion,
                Cause::Trap => schema::Cause::Trap,
                Cause::Deadlock => schema::Cause::Deadlock,
            };
            let message = message.iter().map(message_part).collect();
            schema::LaunchStep { kind: StepKind::Fail, offset, value, cause, message }
        }
        Step::Print => schema::LaunchStep { kind: StepKind::Print, ..<_>::default() },
    }
}

fn condition(condition: &Condition) -> schema::Condition {
    let (test, text, bits) = match condition.test.clone() {
        Test::Contains(text) => (schema::Test::Contains, text, 0),
        Test::Lacks(text) => (schema::Test::Lacks, text, 0),
        Test::HasBits(bits) => (schema::Test::HasBits, String::new(), bits),
    };
    let is_of_platform = condition.of == Subject::Platform;
    schema::Condition { is_of_platform, query: condition.query, test, text, bits }
}

fn message_part(part: &MessagePart) -> schema::MessagePart {
    let (kind, words, offset, size) = match part.clone() {
        MessagePart::Literal { text } => (MessagePartKind::Literal, text, 0, 0),
        MessagePart::Number { offset } => (MessagePartKind::Number, String::new(), offset, 0),
        MessagePart::Text { offset, size } => (MessagePartKind::Text, String::new(), offset, size),
    };
    schema::MessagePart { kind, words, offset, size }
}
