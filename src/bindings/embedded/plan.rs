//! The manifest's launch plan, in types that need no library and can be written as a constant.

use std::fmt;

/// What it takes to build a file and launch its kernels.
#[derive(Debug)]
pub struct Plan<'a> {
    pub options: List<'a, BuildOption<'a>>,
    pub kernels: List<'a, KernelPlan<'a>>,
    pub variables: List<'a, VariablePlan<'a>>,
}

#[derive(Debug)]
pub struct BuildOption<'a> {
    pub text: &'a str,
    pub when: List<'a, Condition<'a>>,
}

#[derive(Debug)]
pub struct Requirement<'a> {
    pub conditions: List<'a, Condition<'a>>,
    pub refusal: &'a str,
}

#[derive(Debug)]
pub struct EnvironmentVariable<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub when: List<'a, Condition<'a>>,
}

/// A question to the device or its platform, and a test of the answer.
#[derive(Debug)]
pub struct Condition<'a> {
    pub is_of_platform: bool,
    pub query: u32,
    pub test: Test<'a>,
}

#[derive(Debug)]
pub enum Test<'a> {
    Contains(&'a str),
    Lacks(&'a str),
    HasBits(u64),
}

#[derive(Debug)]
pub struct KernelPlan<'a> {
    pub name: &'a str,
    pub source_name: &'a str,
    pub slots: List<'a, Slot>,
    pub max_block: u32,
    pub block_shape: BlockShape,
    pub local_bytes: u64,
    pub resumable: Option<Resumable>,
    pub needs_resident_grid: bool,
    pub distinct_slots: List<'a, usize>,
    pub extensions: List<'a, &'a str>,
    pub requirements: List<'a, Requirement<'a>>,
    pub environment: List<'a, EnvironmentVariable<'a>>,
    pub follows_addresses: bool,
    /// Only the runtime of whole programs can bind one.
    pub uses_texture_reference: bool,
}

#[derive(Debug)]
pub enum BlockShape {
    Any,
    OneRowOrWholeWarps,
    WholeWarps,
}

#[derive(Debug)]
pub struct Resumable {
    pub block_bytes: u64,
    pub thread_bytes: u64,
    pub may_park: bool,
    pub needs_all_blocks: bool,
}

/// A parameter of the OpenCL kernel.
#[derive(Debug)]
pub enum Slot {
    /// With its size.
    Value(usize),
    Pointer,
    Shared,
    State,
    /// With its index among the file's.
    Variable(usize),
}

#[derive(Debug)]
pub struct VariablePlan<'a> {
    /// The kernels have its value built in.
    pub is_read_only: bool,
    /// At least 1, as OpenCL has no empty buffers.
    pub size: usize,
    /// The rest are zero.
    pub initial_bytes: Bytes<'a>,
    /// At this offset stands the address of this variable, plus these bytes.
    pub addresses: List<'a, (usize, usize, i64)>,
    pub lifetime: Lifetime,
    pub after_launch: List<'a, Step<'a>>,
}

#[derive(Debug)]
pub enum Lifetime {
    Module,
    UntilFailure,
    Launch,
}

#[derive(Debug)]
pub enum Step<'a> {
    /// The launch has failed if the word at `offset` is `value`.
    Fail { offset: usize, value: u32, message: List<'a, MessagePart<'a>> },
}

#[derive(Debug)]
pub enum MessagePart<'a> {
    Literal(&'a str),
    Number { offset: usize },
    Text { offset: usize, size: usize },
}

/// A slice whose `Debug` is Rust.
pub struct List<'a, T>(pub &'a [T]);

/// Bytes whose `Debug` is Rust.
pub struct Bytes<'a>(pub &'a [u8]);

impl<T> std::ops::Deref for List<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for List<'_, T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "List(&{:?})", self.0)
    }
}

impl fmt::Debug for Bytes<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Bytes(b\"{}\")", self.0.escape_ascii())
    }
}
