//! Takes tokens from the stack of open files, obeying directives and passing comments on.

use std::rc::Rc;

use super::directive::Conditional;
use super::include::LoadedFile;
use super::{Comment, Preprocessor};
use crate::diagnostics::Code;
use crate::lex::{Lexeme, Remark};

/// A place in an open file.
pub struct Reader<'a> {
    pub file: Rc<LoadedFile<'a>>,
    /// The index of the next lexeme.
    pub position: usize,
    /// The index of the first remark that has not been passed.
    remark: usize,
    pub conditionals: Vec<Conditional<'a>>,
    /// Where the file was found on the include path, for `#include_next`.
    pub found_at: Option<usize>,
    pub is_main: bool,
    /// What `#line` has made of the file's name and line numbers.
    pub presumed_name: Option<&'a str>,
    pub line_shift: i64,
}

impl<'a> Reader<'a> {
    pub fn new(file: Rc<LoadedFile<'a>>, found_at: Option<usize>) -> Self {
        Self {
            file,
            position: 0,
            remark: 0,
            conditionals: Vec::new(),
            found_at,
            is_main: false,
            presumed_name: None,
            line_shift: 0,
        }
    }

    pub fn peek(&self) -> Option<&Lexeme<'a>> {
        self.file.scanned.lexemes.get(self.position)
    }

    /// Moves past the line that starts at the current position.
    pub fn skip_line(&mut self) {
        let rest = &self.file.scanned.lexemes[self.position + 1..];
        self.position += 1 + rest.iter().take_while(|lexeme| !lexeme.starts_line).count();
    }

    /// Passes the remarks before the next lexeme: those that end the last line, or all.
    pub fn take_remarks(&mut self, only_trailing: bool) -> &[Remark<'a>] {
        let remarks = &self.file.scanned.remarks;
        if remarks.get(self.remark).is_none_or(|remark| remark.before > self.position) {
            return &[];
        }
        let start =
            remarks.partition_point(|remark| remark.before < self.position).max(self.remark);
        let is_next = |remark: &&Remark| {
            remark.before == self.position && (remark.trailing || !only_trailing)
        };
        self.remark = start + remarks[start..].iter().take_while(is_next).count();
        &remarks[start..self.remark]
    }
}

impl<'a> Preprocessor<'a, '_> {
    /// The next token of the open files that is not part of a directive.
    ///
    /// A pragma's tokens go on the expander's stack, so this returns `None` after one too.
    pub(super) fn next_from_file(&mut self) -> Option<Lexeme<'a>> {
        while !self.is_stopped && !self.expander.has_tokens() {
            let is_in_arguments = self.expander.is_collecting;
            let reader = self.readers.last_mut()?;
            match reader.peek().copied() {
                Some(lexeme) if lexeme.starts_line && lexeme.is_hash() => self.directive(),
                Some(lexeme) => {
                    let (is_main, remarks) = (reader.is_main, reader.take_remarks(false));
                    if !is_in_arguments {
                        let before = self.output.all.len() as u32;
                        self.output.comments.extend(comments(remarks, before, is_main));
                    }
                    reader.position += 1;
                    return Some(lexeme);
                }
                None if is_in_arguments => break,
                None => self.leave_file(),
            }
        }
        None
    }

    fn leave_file(&mut self) {
        let Some(mut reader) = self.readers.pop() else { return };
        let (is_main, before) = (reader.is_main, self.position());
        self.output.comments.extend(comments(reader.take_remarks(!is_main), before, is_main));
        for conditional in reader.conditionals {
            self.error(Code::InvalidDirective, conditional.span, "this `#if` has no `#endif`");
        }
    }
}

/// Remarks as comments before the token of the output with the index `before`.
pub fn comments<'a>(
    remarks: &[Remark<'a>],
    before: u32,
    is_in_main: bool,
) -> impl Iterator<Item = Comment<'a>> {
    remarks.iter().map(move |&Remark { text, trailing, .. }| Comment {
        before,
        text,
        trailing,
        is_in_main,
    })
}
