//! What a host does with the buffers that the translation adds.

use serde::{Deserialize, Serialize};

/// How long a [`Variable`](super::Variable)'s buffer serves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Lifetime {
    /// All launches take the same one.
    #[default]
    Module,
    /// Only a launch that fails writes to it, and it must then start again. Launches may share one,
    /// or each have its own, which tells which of them failed.
    UntilFailure,
    /// Each launch takes a new one.
    Launch,
    /// A stream's launches append to one log, each through a slot of its own. No written manifest
    /// has one.
    #[doc(hidden)]
    Stream,
}

/// What a host does with a buffer once a launch that took it has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Step {
    /// The launch has failed if the 32-bit word at `offset` is `value`.
    Fail {
        /// From the start of the buffer.
        offset: u64,
        /// What the word is after this failure.
        value: u32,
        /// What has happened.
        cause: Cause,
        /// What to tell the user.
        message: Vec<MessagePart>,
    },
    /// Formats the records of `printf`. No written manifest has one.
    #[doc(hidden)]
    Print,
}

/// Why a launch has failed on the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// An `assert` failed.
    Assertion,
    /// A thread reached a trap.
    Trap,
    /// All unfinished threads wait for what cannot come.
    Deadlock,
}

/// A part of the message of a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum MessagePart {
    /// The same in each message.
    Literal {
        /// The words.
        text: String,
    },
    /// An unsigned 32-bit word of the buffer, in decimal.
    Number {
        /// From the start of the buffer.
        offset: u64,
    },
    /// Bytes of the buffer, up to the first zero.
    Text {
        /// From the start of the buffer.
        offset: u64,
        /// The most that there are.
        size: u64,
    },
}
