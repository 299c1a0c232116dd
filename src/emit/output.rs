//! The text being written: indentation, blank lines, comments and `#line` directives.

use super::{comments, layout, literals};
use crate::ir::Comments;

#[derive(Default)]
pub struct Output {
    text: String,
    pub depth: usize,
    /// Where the last logical line of code is, without its comment and its line break.
    pub last_code: std::ops::Range<usize>,
    /// The comment that ends the next line of code.
    trailing: Option<String>,
    /// The file and line that a compiler takes the next line for, once a directive has said.
    place: Option<(String, u32)>,
}

impl Output {
    pub fn finish(mut self) -> String {
        self.drop_blank();
        self.text
    }

    /// A logical line of code, wrapped.
    pub fn code(&mut self, text: &str) {
        let mut comment = self.trailing.take().map(|it| comments::lines(&it)).unwrap_or_default();
        if comment.len() > 1 {
            comment.drain(..).for_each(|line| self.indented(&line));
        }
        let start = self.text.len();
        // All of a statement must be on the line that a directive names.
        match self.place {
            Some(_) => self.indented(&layout::flat(text)),
            None => self.verbatim(&layout::wrap(text, self.indent())),
        }
        self.last_code = start..self.text.len() - 1;
        if let Some(comment) = comment.pop() {
            self.text.insert_str(self.last_code.end, format!("  {comment}").trim_end());
        }
    }

    /// A line that ends a block.
    pub fn close(&mut self, text: &str) {
        self.drop_blank();
        self.code(text);
    }

    pub fn fits(&self, text: &str) -> bool {
        self.indent() + layout::flat(text).len() <= layout::WIDTH
    }

    pub fn verbatim(&mut self, text: &str) {
        for line in text.split('\n') {
            self.text.push_str(line.trim_end());
            self.text.push('\n');
            if let Some((_, number)) = &mut self.place {
                *number += 1;
            }
        }
    }

    pub fn indented(&mut self, line: &str) {
        self.verbatim(&format!("{}{line}", " ".repeat(self.indent())));
    }

    /// One blank line, unless this is the start of a block or follows another.
    pub fn blank(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") && !self.text.ends_with("{\n") {
            self.verbatim("");
        }
    }

    pub fn drop_blank(&mut self) {
        if self.text.ends_with("\n\n") {
            self.text.pop();
            if let Some((_, number)) = &mut self.place {
                *number -= 1;
            }
        }
    }

    /// Writes the comments above a construct, and keeps the one beside it for its first line.
    pub fn comments(&mut self, comments: &Comments) {
        self.comments_above(&comments.before);
        self.trail(comments.after.as_deref());
    }

    pub fn comments_above(&mut self, comments: &[String]) {
        for comment in comments {
            if comment.trim().is_empty() {
                self.blank();
            } else {
                comments::lines(comment).iter().for_each(|line| self.indented(line));
            }
        }
    }

    pub fn trail(&mut self, comment: Option<&str>) {
        if let Some(comment) = comment {
            self.flush_comment();
            self.trailing = Some(comment.to_owned());
        }
    }

    /// Puts a comment that found no line of code on a line of its own.
    pub fn flush_comment(&mut self) {
        let comment = self.trailing.take();
        self.comments_above(comment.as_slice());
    }

    /// Our own words, filled into `//` lines.
    pub fn paragraph(&mut self, text: &str) {
        let mut line = String::from("//");
        for word in text.split_whitespace() {
            if line.len() > 2 && line.len() + 1 + word.len() > layout::WIDTH {
                self.indented(&comments::line_comment(&std::mem::replace(&mut line, "//".into())));
            }
            line = format!("{line} {word}");
        }
        self.indented(&comments::line_comment(&line));
    }

    /// Makes a compiler report the next line as this one of this file.
    pub fn locate(&mut self, file: &str, line: u32) {
        match &self.place {
            Some((current, number)) if current == file && *number == line => return,
            Some((current, _)) if current == file => self.verbatim(&format!("#line {line}")),
            _ => self.verbatim(&format!("#line {line} {}", literals::string(file.as_bytes()))),
        }
        self.place = Some((file.to_owned(), line));
    }

    /// A directive inside an `#ifdef` may have been skipped.
    pub fn forget_place(&mut self) {
        self.place = None;
    }

    fn indent(&self) -> usize {
        4 * self.depth
    }
}
