//! Says what hosts do with each buffer that the translation adds, so that no host has to know.

use crate::manifest::{Cause, Lifetime, MessagePart, Step, Variable, VariableKind};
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
const DEADLOCKED: u32 = 3;
const BUFFER_MOVED: u32 = 4;

const MOVED: &str = "the driver moved a buffer while blocks were parked; use shared virtual memory";

/// No block has arrived, and the launch is cooperative.
const GRID: [u8; 8] = [0, 0, 0, 0, 1, 0, 0, 0];

pub fn describe(buffer: Buffer, is_whole_program: bool, variable: &mut Variable) {
    (variable.kind, variable.lifetime) = match buffer {
        Buffer::Assertions => {
            let (assertion, trap) = if is_whole_program { cuda_messages() } else { messages() };
            let fail = |value, cause, message| Step::Fail { offset: KIND, value, cause, message };
            variable.after_launch = vec![
                fail(FAILED_ASSERTION, Cause::Assertion, assertion),
                fail(TRAPPED, Cause::Trap, trap),
                fail(DEADLOCKED, Cause::Deadlock, deadlock_message()),
                fail(BUFFER_MOVED, Cause::Trap, vec![literal(MOVED)]),
            ];
            (VariableKind::Assertions, Lifetime::UntilFailure)
        }
        Buffer::Printf => {
            variable.after_launch = vec![Step::Print];
            (VariableKind::PrintfBuffer, Lifetime::Stream)
        }
        Buffer::Grid => {
            variable.initial_bytes = GRID.map(|byte| format!("{byte:02x}")).concat();
            (VariableKind::Grid, Lifetime::Launch)
        }
    };
}

fn deadlock_message() -> Vec<MessagePart> {
    let parts = [
        vec![FILE, literal(":"), LINE],
        index(": deadlock: thread [", THREAD, ", "),
        index("] of block [", BLOCK, ", "),
        vec![literal("] waits here for threads that cannot come")],
    ];
    parts.concat()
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
