//! Wraps long lines.
//!
//! A logical line is a string with three control characters in it, which no printed token can
//! hold: `OPEN` and `CLOSE` around a group, and `BREAK` where a space may become a new line. A line
//! breaks where the next piece of its group would not fit, and goes on under the group's start.

pub const WIDTH: usize = 100;
pub const OPEN: char = '\u{1}';
pub const CLOSE: char = '\u{2}';
pub const BREAK: char = '\u{3}';
/// Opens a group whose later lines hang four columns inside the line on which it starts.
pub const HANG: char = '\u{4}';

/// A group that starts beyond this column hangs, since little would fit under its start.
const LAST_ALIGNED_COLUMN: usize = 56;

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
    let mut lengths = piece_lengths(text).into_iter();
    let mut output = " ".repeat(indent);
    let (mut column, mut line_indent) = (indent, indent);
    let mut margins = Vec::new();
    for (place, character) in text.char_indices() {
        match character {
            OPEN if column <= LAST_ALIGNED_COLUMN => margins.push(column),
            // What does not fit beside a far bracket starts a line, further in than a body.
            OPEN if output.ends_with('(') && column + first_piece(&text[place..]) > WIDTH => {
                (column, line_indent) = (indent + 8, indent + 8);
                output.push('\n');
                output.push_str(&" ".repeat(column));
                margins.push(column);
            }
            OPEN | HANG => margins.push((line_indent + 4).min(LAST_ALIGNED_COLUMN.max(indent + 4))),
            CLOSE => drop(margins.pop()),
            BREAK => {
                let margin = margins.last().copied().unwrap_or(indent + 4);
                let piece = lengths.next().unwrap_or(0);
                if column + 1 + piece > WIDTH && margin + 4 < column {
                    output.push('\n');
                    output.push_str(&" ".repeat(margin));
                    (column, line_indent) = (margin, margin);
                } else {
                    output.push(' ');
                    column += 1;
                }
            }
            _ => {
                output.push(character);
                column += 1;
            }
        }
    }
    output
}

/// How much text comes before the next break.
fn first_piece(text: &str) -> usize {
    let piece = text.chars().take_while(|&character| character != BREAK);
    piece.filter(|character| !character.is_control()).take(WIDTH).count()
}

/// For each break, how much text follows before the next break of its group or of an outer one.
fn piece_lengths(text: &str) -> Vec<usize> {
    let mut lengths = Vec::new();
    // The breaks whose piece has not ended: each one's index, depth and place.
    let mut open: Vec<(usize, usize, usize)> = Vec::new();
    let (mut place, mut depth, mut lowest) = (0, 0, 0);
    for character in text.chars() {
        match character {
            OPEN | HANG => depth += 1,
            CLOSE => {
                depth -= 1;
                lowest = lowest.min(depth);
            }
            BREAK => {
                while let Some((index, _, start)) =
                    open.pop_if(|(_, level, _)| *level >= depth || *level > lowest)
                {
                    lengths[index] = place - start;
                }
                place += 1;
                open.push((lengths.len(), depth, place));
                lengths.push(0);
                lowest = depth;
            }
            _ => place += 1,
        }
    }
    for (index, _, start) in open {
        lengths[index] = place - start;
    }
    lengths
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
    fn an_outer_break_comes_before_an_inner_one() {
        let (a, b) = ("a".repeat(50), "b".repeat(30));
        let inner = list("g(", [b.clone(), b.clone()], ")");
        let text = list("function(", [a.clone(), inner], ")");
        assert_eq!(wrap(&text, 0), format!("function({a},\n         g({b}, {b}))"));
    }
}
