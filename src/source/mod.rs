//! The files that were read, and places in them.

/// A stretch of source text, and the macro expansion that brought it to where it is used.
///
/// Offsets run through all files of a [`SourceMap`], one after another. The default span is
/// nowhere: it marks generated code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    /// Zero outside macros.
    pub expansion: u32,
}

/// Every file and macro expansion of one translation.
#[derive(Default)]
pub struct SourceMap {}

impl SourceMap {
    /// The file name and line where a user would look for `span`: the outermost macro call's.
    pub fn place(&self, _span: Span) -> Option<(&str, u32)> {
        todo!()
    }
}
