//! Makes the plan that the bindings hold from a manifest. `loaded` launches from it too.

#[path = "embedded/plan.rs"]
#[cfg_attr(not(feature = "launch"), expect(dead_code, reason = "the bindings only print it"))]
mod types;

use bumpalo::Bump;
pub use types::*;

use crate::manifest::{self, Capability, Manifest, ParameterKind, Subject, VariableKind};

/// CUDA's limit.
const LARGEST_BLOCK: u32 = 1024;

impl<'a> Plan<'a> {
    /// The plan of a translated file.
    pub fn new(manifest: &'a Manifest, arena: &'a Bump) -> Self {
        let planner = Planner { manifest, arena };
        let option = |it: &'a manifest::BuildOption| BuildOption {
            text: &it.text,
            when: planner.conditions(&it.when),
        };
        Self {
            options: planner.list(&manifest.options, option),
            kernels: planner.list(&manifest.kernels, |it| planner.kernel(it)),
            variables: planner.list(&manifest.variables, |it| planner.variable(it)),
        }
    }
}

struct Planner<'a> {
    manifest: &'a Manifest,
    arena: &'a Bump,
}

impl<'a> Planner<'a> {
    fn kernel(&self, kernel: &'a manifest::Kernel) -> KernelPlan<'a> {
        let slots = self.list(&kernel.parameters, |parameter| match parameter.kind {
            ParameterKind::Value => Slot::Value(parameter.size as usize),
            ParameterKind::Buffer | ParameterKind::MemberPointer { .. } => Slot::Pointer,
            ParameterKind::DynamicShared => Slot::Shared,
            ParameterKind::State => Slot::State,
            ParameterKind::Variable { variable } => Slot::Variable(variable),
        });
        let is_texture =
            |index: usize| self.manifest.variables[index].kind == VariableKind::Texture;
        KernelPlan {
            name: &kernel.name,
            source_name: &kernel.source_name,
            max_block: kernel.max_block.unwrap_or(LARGEST_BLOCK),
            block_shape: match kernel.block_shape {
                manifest::BlockShape::Any => BlockShape::Any,
                manifest::BlockShape::OneRowOrWholeWarps => BlockShape::OneRowOrWholeWarps,
                manifest::BlockShape::WholeWarps => BlockShape::WholeWarps,
            },
            local_bytes: kernel.local_bytes,
            resumable: kernel.resumable.map(|form| Resumable {
                block_bytes: form.block_bytes,
                thread_bytes: form.thread_bytes,
                may_park: form.may_park,
                needs_all_blocks: form.needs_all_blocks,
            }),
            needs_resident_grid: kernel.capabilities.contains(&Capability::ResidentGrid),
            distinct_slots: self.list(&kernel.distinct_parameters, |&index| index),
            extensions: self.list(&kernel.extensions, String::as_str),
            requirements: self.list(&kernel.requirements, |it| Requirement {
                conditions: self.conditions(&it.conditions),
                refusal: &it.refusal,
            }),
            environment: self.list(&kernel.environment, |it| EnvironmentVariable {
                name: &it.name,
                value: &it.value,
                when: self.conditions(&it.when),
            }),
            follows_addresses: kernel.capabilities.contains(&Capability::SharedVirtualMemory),
            uses_texture_reference: (slots.iter())
                .any(|slot| matches!(*slot, Slot::Variable(index) if is_texture(index))),
            slots,
        }
    }

    fn variable(&self, variable: &'a manifest::Variable) -> VariablePlan<'a> {
        let address = |it: &manifest::Address| (it.offset as usize, it.variable, it.addend);
        VariablePlan {
            is_read_only: variable.is_read_only,
            size: variable.size.max(1) as usize,
            initial_bytes: Bytes(self.arena.alloc_slice_copy(&variable.first_bytes())),
            addresses: self.list(&variable.addresses, address),
            lifetime: match variable.lifetime {
                manifest::Lifetime::Module => Lifetime::Module,
                manifest::Lifetime::UntilFailure => Lifetime::UntilFailure,
                manifest::Lifetime::Launch => Lifetime::Launch,
                manifest::Lifetime::Stream => unreachable!("only a whole program has a log"),
            },
            after_launch: self.list(&variable.after_launch, |step| match step {
                manifest::Step::Fail { offset, value, message, .. } => Step::Fail {
                    offset: *offset as usize,
                    value: *value,
                    message: self.list(message, message_part),
                },
                manifest::Step::Print => unreachable!("only a whole program prints records"),
            }),
        }
    }

    fn conditions(&self, conditions: &'a [manifest::Condition]) -> List<'a, Condition<'a>> {
        self.list(conditions, |condition| Condition {
            is_of_platform: condition.of == Subject::Platform,
            query: condition.query,
            test: match &condition.test {
                manifest::Test::Contains(text) => Test::Contains(text),
                manifest::Test::Lacks(text) => Test::Lacks(text),
                manifest::Test::HasBits(bits) => Test::HasBits(*bits),
            },
        })
    }

    fn list<T, U>(&self, items: &'a [T], convert: impl FnMut(&'a T) -> U) -> List<'a, U> {
        List(self.arena.alloc_slice_fill_iter(items.iter().map(convert)))
    }
}

fn message_part(part: &manifest::MessagePart) -> MessagePart<'_> {
    match *part {
        manifest::MessagePart::Literal { ref text } => MessagePart::Literal(text),
        manifest::MessagePart::Number { offset } => MessagePart::Number { offset: offset as usize },
        manifest::MessagePart::Text { offset, size } => {
            MessagePart::Text { offset: offset as usize, size: size as usize }
        }
    }
}
