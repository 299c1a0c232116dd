//! Wraps long lines.
//!
//! A logical line is a string with control characters in it, which no printed token can hold:
//! `OPEN` and `CLOSE` around a group, and `BREAK` where a space may become a new line. A line breaks
//! where the next piece of its group would not fit, and goes on under the group's start. If the
//! pieces have no room there, they all go on new lines, four columns in.

use std::str::Chars;

pub const WIDTH: usize = 100;
pub const OPEN: char = '\u{1}';
pub const CLOSE: char = '\u{2}';
pub const BREAK: char = '\u{3}';
/// Opens a group whose later lines hang four columns inside the line on which it starts.
pub const HANG: char = '\u{4}';

/// No line is indented further than this for a bracket, since little would fit.
const LAST_MARGIN: usize = 56;

/// Items between brackets, separated by commas.
pub fn list(open: &str, items: impl IntoIterator<Item = String>, close: &str) -> String {
    let items: Vec<String> = items.into_iter().collect();
    format!("{open}{OPEN}{}{CLOSE}{close}", items.join(&format!(",{BREAK}")))
}

/// The text on one line, however long.
pub fn flat(text: &str) -> String {
    let visible = text.chars().filter(|&character| !matches!(character, OPEN | CLOSE | HANG));
    visible.map(|character| if character == BREAK { ' ' } else { character }).collect()
}

/// The text, starting at column `indent`, in lines that fit where that is possible.
pub fn wrap(text: &str, indent: usize) -> String {
    // What opens a block goes on further in than that block.
    let step = if text.ends_with('{') { 8 } else { 4 };
    let mut lines = Lines { text: " ".repeat(indent), column: indent, indent, step, count: 0 };
    lines.group(&Group::read(&mut text.chars(), true), 0);
    lines.text
}

struct Group {
    hangs: bool,
    /// What stands between its breaks.
    pieces: Vec<Piece>,
}

#[derive(Default)]
struct Piece {
    start: String,
    /// Each with the text that follows it.
    groups: Vec<(Group, String)>,
    width: usize,
}

impl Group {
    /// Reads up to its `CLOSE`.
    fn read(text: &mut Chars, hangs: bool) -> Self {
        let (mut pieces, mut piece) = (Vec::new(), Piece::default());
        while let Some(character) = text.next().filter(|&it| it != CLOSE) {
            match character {
                BREAK => pieces.push(std::mem::take(&mut piece)),
                OPEN | HANG => {
                    let group = Self::read(text, character == HANG);
                    piece.width += group.width();
                    piece.groups.push((group, String::new()));
                }
                _ => {
                    piece
                        .groups
                        .last_mut()
                        .map_or(&mut piece.start, |it| &mut it.1)
                        .push(character);
                    piece.width += 1;
                }
            }
        }
        pieces.push(piece);
        Self { hangs, pieces }
    }

    fn width(&self) -> usize {
        self.pieces.iter().map(|piece| piece.width + 1).sum::<usize>() - 1
    }

    /// Each piece, and how much must follow it on its line.
    fn with_tails(&self, tail: usize) -> impl Iterator<Item = (&Piece, usize)> {
        let last = self.pieces.len() - 1;
        self.pieces
            .iter()
            .enumerate()
            .map(move |(index, it)| (it, if index == last { tail } else { 0 }))
    }
}

struct Lines {
    text: String,
    column: usize,
    /// That of the last line.
    indent: usize,
    /// How much further in a hanging line starts.
    step: usize,
    count: usize,
}

impl Lines {
    fn group(&mut self, group: &Group, tail: usize) {
        let hanging = (self.indent + self.step).min(LAST_MARGIN.max(self.indent));
        // How many lines it takes from this column on, if no piece has to be broken.
        let lines_from = |margin: usize| {
            let (mut lines, mut column) = (0, WIDTH);
            for (piece, tail) in group.with_tails(tail) {
                if column + 1 + piece.width + tail > WIDTH {
                    (lines, column) = (lines + 1, margin + piece.width);
                } else {
                    column += 1 + piece.width;
                }
                if column + tail > WIDTH {
                    return None;
                }
            }
            Some(lines)
        };
        let is_better_below = match (lines_from(self.column), lines_from(hanging)) {
            (Some(here), Some(below)) => here > below + 1 || here > 1 && self.column > LAST_MARGIN,
            (None, Some(_)) => true,
            // A lone operand is left to its own groups.
            (_, None) => group.pieces.len() > 1,
        };
        if !group.hangs
            && is_better_below
            && self.column > hanging + 4
            && self.text.ends_with(['(', '{'])
            && self.text.trim_end_matches(['(', '{']).ends_with(is_before_list)
        {
            self.new_line(hanging);
        }
        let margin = if group.hangs || self.column > LAST_MARGIN { hanging } else { self.column };
        let mut has_wrapped = false;
        for (index, (piece, tail)) in group.with_tails(tail).enumerate() {
            let is_full = self.column + 1 + piece.width + tail > WIDTH && margin + 4 < self.column;
            match index {
                0 => {}
                _ if is_full || has_wrapped && !group.hangs => self.new_line(margin),
                _ => self.write(" "),
            }
            let count = self.count;
            self.piece(piece, tail);
            has_wrapped = self.count > count;
        }
    }

    fn piece(&mut self, piece: &Piece, tail: usize) {
        self.write(&piece.start);
        for (index, (group, after)) in piece.groups.iter().enumerate() {
            let is_last = index + 1 == piece.groups.len();
            self.group(group, after.chars().count() + if is_last { tail } else { 0 });
            self.write(after);
        }
    }

    fn write(&mut self, text: &str) {
        self.text += text;
        self.column += text.chars().count();
    }

    fn new_line(&mut self, margin: usize) {
        self.text += &format!("\n{:margin$}", "");
        (self.column, self.indent, self.count) = (margin, margin, self.count + 1);
    }
}

/// Whether a bracket after this opens the arguments of a call or the values of a compound literal.
fn is_before_list(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | ')')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_goes_on_under_its_first_item() {
        let (a, b, c) = ("a".repeat(40), "b".repeat(40), "c".repeat(40));
        let text = list("function(", [a.clone(), b.clone(), c.clone()], ");");
        assert_eq!(wrap(&text, 4), format!("    function({a}, {b},\n             {c});"));
    }

    #[test]
    fn nested_calls_without_room_go_four_columns_in() {
        let (a, b) = ("a".repeat(50), "b".repeat(50));
        let inner = list("the_inner_function(", [a.clone(), b.clone()], ")");
        let text = list("result = the_outer_function(", [inner, "c".into()], ");");
        let lines = [
            "result = the_outer_function(".to_owned(),
            format!("    the_inner_function({a},"),
            format!("                       {b}),"),
            "    c);".to_owned(),
        ];
        assert_eq!(wrap(&text, 0), lines.join("\n"));
    }

    #[test]
    fn an_outer_break_comes_before_an_inner_one() {
        let (a, b) = ("a".repeat(50), "b".repeat(30));
        let inner = list("g(", [b.clone(), b.clone()], ")");
        let text = list("function(", [a.clone(), inner], ")");
        assert_eq!(wrap(&text, 0), format!("function({a},\n         g({b}, {b}))"));
    }
}
