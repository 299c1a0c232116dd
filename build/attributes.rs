//! Reads the library's marks as a translation will, so that a wrong one fails the build.

use crate::declared::is_attribute;
use crate::lex::Token;
use crate::marks::Marks;
use crate::outline::Outline;

pub fn check_marks(tokens: &[Token]) -> Result<(), String> {
    // Lists that follow one another belong to one declaration.
    let mut marks = Marks::default();
    let (outline, mut index) = (Outline::new(tokens), 0);
    while index < tokens.len() {
        if !is_attribute(&tokens[index..]) {
            (marks, index) = (Marks::default(), index + 1);
            continue;
        }
        let end = outline.after(index);
        let words: Vec<_> = (index + 2..end - 2).map(|index| outline.text(index)).collect();
        add_list(&mut marks, &words)?;
        index = end;
    }
    Ok(())
}

/// The library has no attributes but marks, and their arguments are plain strings.
fn add_list(marks: &mut Marks, words: &[&str]) -> Result<(), String> {
    let malformed = || format!("`[[{}]]` is no list of marks", words.concat());
    let ["cu2cl", "::", name, rest @ ..] = words else { return Err(malformed()) };
    let (arguments, rest) = match (rest, rest.iter().position(|&word| word == ")")) {
        (["(", ..], Some(end)) => {
            let strings = rest[1..end].split(|&word| word == ",").map(|pieces| {
                pieces.iter().map(|piece| piece.strip_prefix('"')?.strip_suffix('"')).collect()
            });
            (strings.collect::<Option<Vec<String>>>().ok_or_else(malformed)?, &rest[end + 1..])
        }
        _ => (Vec::new(), rest),
    };
    marks.add(name, &arguments)?;
    match rest {
        [] => Ok(()),
        [",", others @ ..] => add_list(marks, others),
        _ => Err(malformed()),
    }
}
