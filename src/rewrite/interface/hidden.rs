//! Says what hosts do with each buffer that the translation adds, so that no host has to know.

use crate::manifest::{Lifetime, MessagePart, Step, VariableKind};
use crate::marks::Buffer;

// The layout of `shared/failure_report.h`, and the values of its first word.
const KIND: u64 = 0;
const LINE: MessagePart = MessagePart::Number { offset: 4 };
const BLOCK: u64 = 8;
const THREAD: u64 = 20;
const FILE: MessagePart = MessagePart::Text { offset: 32, size: 256 };
const FUNCTION: MessagePart = MessagePart::Text { offset: 288, size: 224 };
const CONDITION: MessagePart = MessagePart::Text { offset: 512, size: 512 };
const FAILED_ASSERTION: u32 = 1;
const TRAPPED: u32 = 2;

pub fn describe(buffer: Buffer, is_whole_program: bool) -> (VariableKind, Lifetime, Vec<Step>) {
    match buffer {
        Buffer::Assertions => {
            let (assertion, trap) = if is_whole_program { cuda_messages() } else { messages() };
            let fail = |value, message| Step::Fail {
                offset: KIND,
                value,
                is_assertion: value == FAILED_ASSERTION,
                message,
            };
            let steps = vec![fail(FAILED_ASSERTION, assertion), fail(TRAPPED, trap)];
            (VariableKind::Assertions, Lifetime::UntilFailure, steps)
        }
        Buffer::Printf => (VariableKind::PrintfBuffer, Lifetime::Stream, vec![Step::Print]),
    }
}

/// For a failed assertion, and for a trap.
fn messages() -> (Vec<MessagePart>, Vec<MessagePart>) {
    let who = [index(" in block [", BLOCK, ", "), index("], thread [", THREAD, ", ")].concat();
    let place = [FILE, literal(":"), LINE, literal(": assertion `"), CONDITION];
    let end = [literal("]")];
    (
        [&place[..], &[literal("` failed")], &who, &end].concat(),
        [&[literal("a trap")][..], &who, &end].concat(),
    )
}

/// A whole program prints a failed assertion as CUDA does.
fn cuda_messages() -> (Vec<MessagePart>, Vec<MessagePart>) {
    let assertion = [
        vec![FILE, literal(":"), LINE, literal(": "), FUNCTION],
        index(": block: [", BLOCK, ","),
        index("], thread: [", THREAD, ","),
        vec![literal("] Assertion `"), CONDITION, literal("` failed.")],
    ];
    (assertion.concat(), vec![literal("a thread reached a trap")])
}

/// The three words at `offset`.
fn index(before: &str, offset: u64, between: &str) -> Vec<MessagePart> {
    let words = [before, between, between].into_iter().zip((offset..).step_by(4));
    words.flat_map(|(text, offset)| [literal(text), MessagePart::Number { offset }]).collect()
}

fn literal(text: &str) -> MessagePart {
    MessagePart::Literal { text: text.into() }
}
