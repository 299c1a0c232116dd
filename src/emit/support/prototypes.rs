//! The prototype of a snippet's function, whose definition must start a line.

use crate::emit::layout;

pub fn find(snippet: &str, name: &str) -> Option<String> {
    let mut places = snippet
        .match_indices(&format!(" {name}("))
        .map(|(place, _)| place)
        .collect::<Vec<_>>()
        .into_iter();
    places.find_map(|place| {
        let start = snippet[..place].rfind('\n').map_or(0, |end| end + 1);
        let (head, _) = snippet[start..].split_once('{')?;
        let result = &snippet[start..place];
        let is_definition = result.starts_with(|it: char| it.is_alphabetic() || it == '_')
            && !result.contains(['{', '='])
            && !head.contains([';', '#', '\\', '/']);
        // A device may lack this type, so such a function stays under its condition.
        let has_half = crate::ir::words(head).any(|word| word.starts_with("half"));
        (is_definition && !has_half)
            .then(|| head.split_whitespace().collect::<Vec<_>>().join(" ") + ";")
    })
}

/// With the marks that let its parameters be wrapped.
pub fn breakable(prototype: &str) -> String {
    match prototype.strip_suffix(");").and_then(|head| head.rsplit_once('(')) {
        Some((start, parameters)) => {
            layout::list(&format!("{start}("), parameters.split(", ").map(str::to_owned), ");")
        }
        None => prototype.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::find;

    #[test]
    fn only_a_definition_gives_one() {
        let snippet = "// Like f(x).\n#define G f(1)\nint g(void) { return f(2); }\n\
                       int f(int x,\n      int y) {\n    return h(x);\n}";
        assert_eq!(find(snippet, "f").unwrap(), "int f(int x, int y);");
        assert_eq!(find(snippet, "h"), None);
    }
}
