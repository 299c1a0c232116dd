//! The author's comments, changed only where they could otherwise end early or late.

/// The lines of a comment, without their common indentation.
pub fn lines(comment: &str) -> Vec<String> {
    let comment = comment.trim();
    if comment.is_empty() {
        return vec![String::new()];
    }
    match comment.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/")) {
        Some(body) => block_lines(body),
        None => comment.lines().map(line_comment).collect(),
    }
}

/// Any text as one `//` comment.
pub fn line_comment(text: &str) -> String {
    let text = harmless(text.trim());
    if text.starts_with("//") { text } else { format!("// {text}") }
}

fn block_lines(body: &str) -> Vec<String> {
    let body = body.replace("*/", "* /").replace("/*", "/ *");
    let text = format!("/*{body}{}*/", if body.ends_with('/') { " " } else { "" });
    let lines: Vec<String> =
        text.lines().map(|line| harmless(&line.replace('\t', "    "))).collect();
    let margin = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let is_starred = |line: &str| line.trim_start().starts_with('*');
    let prose = lines.iter().skip(1).filter(|line| !line.is_empty() && !is_starred(line));
    let common = prose.map(|line| margin(line)).min().unwrap_or(0);
    let realigned = lines.iter().enumerate().map(|(index, line)| match index {
        _ if index == 0 || line.is_empty() => line.clone(),
        _ if is_starred(line) => format!(" {}", line.trim_start()),
        _ => format!("   {}", &line[common..]),
    });
    realigned.collect()
}

/// A backslash at the end of a line would join the next to it, and `??/` is a backslash too.
fn harmless(line: &str) -> String {
    let is_hidden = |character: char| character.is_control() && character != '\t';
    let line = line.replace(is_hidden, " ").replace("??/", "?? /");
    let line = line.trim_end();
    if line.ends_with('\\') { format!("{line} .") } else { line.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::lines;

    #[test]
    fn comments_cannot_break_out() {
        assert_eq!(lines("// path\\ "), ["// path\\ ."]);
        assert_eq!(lines("// what??/"), ["// what?? /"]);
        assert_eq!(lines("// one\\\nint two;"), ["// one\\ .", "// int two;"]);
        assert_eq!(lines("// one\rint two;"), ["// one int two;"]);
        assert_eq!(lines("/* a */ b /* c /*/"), ["/* a * / b / * c / */"]);
        assert_eq!(lines("/* a *\\\n/ b */"), ["/* a *\\ .", "   / b */"]);
    }

    #[test]
    fn a_block_keeps_its_shape() {
        assert_eq!(lines("/**\n\t * a\n\t */"), ["/**", " * a", " */"]);
    }
}
