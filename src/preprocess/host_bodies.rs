//! Finds, by their tokens alone, the bodies of functions that no later stage can look into.
//!
//! The names in those need no part of the library, and in a whole program they are most names. A
//! body is left out only if all of this holds, and kept in any doubt:
//!
//! - It belongs to a free function at namespace scope, of the plain form `type name(…) {`.
//! - Neither the function nor anything in it is marked as device code, constant or deduced.
//! - Its name is spelled only by other such functions and their prototypes.
//! - The file has no kernel template, whose instances are read from host code.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::lex::{Token, TokenKind};

/// The stretches of `tokens` around those bodies.
pub fn without_host_bodies<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let declarations = declarations(tokens);
    let head = |declaration: &Declaration| &tokens[declaration.start..declaration.body.start];
    if declarations.iter().map(head).any(|it| has(it, &["template"]) && has(it, &["__global__"])) {
        return vec![tokens];
    }
    let (mut plain, mut spelled_elsewhere) = (Vec::new(), FxHashSet::default());
    for declaration in &declarations {
        let whole = &tokens[declaration.start..declaration.body.end];
        match plain_name(head(declaration)).filter(|_| !has(whole, &["__device__", "__global__"])) {
            Some(name) => plain.push((name, &declaration.body)),
            None => spelled_elsewhere.extend(whole.iter().filter(is_name).map(|it| it.text)),
        }
    }
    let (mut stretches, mut start) = (Vec::new(), 0);
    for (_, body) in plain.into_iter().filter(|(name, _)| !spelled_elsewhere.contains(name)) {
        stretches.push(&tokens[start..body.start]);
        start = body.end;
    }
    stretches.push(&tokens[start..]);
    stretches
}

/// A declaration at namespace scope.
struct Declaration {
    start: usize,
    /// The braces that end it. Empty, and at its end, if it ends in another way.
    body: Range<usize>,
}

fn declarations(tokens: &[Token]) -> Vec<Declaration> {
    let (mut declarations, mut start, mut index) = (Vec::new(), 0, 0);
    while let Some(token) = tokens.get(index) {
        let opens_scope = token.text == "{" && is_namespace_or_linkage(&tokens[start..index]);
        let end = if opens_scope { index + 1 } else { after_group(tokens, index) };
        // After a brace, punctuation goes on with the declaration, as in `: a{1}, b(2) {`.
        let goes_on = tokens.get(end).is_some_and(|next| !is_name(&next) && next.text != "}");
        if opens_scope || matches!(token.text, ";" | "}") {
            declarations.push(Declaration { start, body: index..index });
            start = end;
        } else if token.text == "{" && !goes_on {
            declarations.push(Declaration { start, body: index..end });
            start = end;
        }
        index = end;
    }
    declarations
}

fn is_namespace_or_linkage(head: &[Token]) -> bool {
    match head {
        [only, language] if only.text == "extern" => language.kind == TokenKind::String,
        _ => has(&head[..head.len().min(2)], &["namespace"]),
    }
}

/// The index after a token, or after the whole group if it opens a bracket.
fn after_group(tokens: &[Token], start: usize) -> usize {
    let mut depth = 0;
    let length = tokens[start..].iter().position(|token| {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        depth <= 0
    });
    length.map_or(tokens.len(), |length| start + length + 1)
}

/// The name in `type name(…)`, if no word before it lets device code see into the function.
fn plain_name<'a>(head: &[Token<'a>]) -> Option<&'a str> {
    let opener = head.iter().position(|token| token.text == "(")?;
    let [.., before, name] = &head[..opener] else { return None };
    // `struct alignas(16) {` looks the same. In a template's header, `class` is harmless.
    let is_class = |pair: &[Token]| pair[1].text == "class" && !has(&pair[..1], &["<", ","]);
    let is_plain = is_name(&name)
        && head[0].text != "class"
        && !head[..opener].windows(2).any(is_class)
        && !has(&head[..opener], &["struct", "union", "enum"])
        && before.text != "::"
        && after_group(head, opener) == head.len()
        && !has(&head[..opener], &["constexpr", "consteval", "auto", "operator", "=", "{"]);
    is_plain.then_some(name.text)
}

fn is_name(token: &&Token) -> bool {
    token.kind == TokenKind::Identifier
}

fn has(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().any(|token| words.contains(&token.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keeps_marker(text: &str) -> bool {
        let arena = bumpalo::Bump::new();
        let tokens = crate::preprocess::for_test(&arena, text);
        without_host_bodies(&tokens.all).iter().any(|stretch| has(stretch, &["marker"]))
    }

    #[test]
    fn the_body_of_a_plain_host_function_is_left_out() {
        for text in [
            "__global__ void k() {} int main() { marker; k<<<1, 1>>>(); }",
            "void f(int); namespace a::b { extern \"C\" { void f(int n = 1) { marker; } } }",
            "template <class T> std::vector<T> f(T) { marker; } int main() { f(1); }",
        ] {
            assert!(!keeps_marker(text), "{text}");
        }
    }

    #[test]
    fn whatever_device_code_might_reach_is_kept() {
        for text in [
            "void f(marker m) {}",
            "__device__ void f(S s = {}) { marker; }",
            "__device__ void f(); void f() { marker; }",
            "struct S { __device__ S(); }; S::S() : a{1}, b(2) { marker; }",
            "struct S { friend __device__ S operator+(S); }; S operator+(S) { marker; }",
            "constexpr int f() { return marker; }",
            "auto f() { return marker; }",
            "Function f = [](int) { return marker; };",
            "struct alignas(16) S { marker m; };",
            "struct __align__(16) { marker m; } s;",
            "int main() { auto f = [] __device__() { marker; }; }",
            "template <int N = int{1}> __global__ void k() {} int main() { marker; }",
        ] {
            assert!(keeps_marker(text), "{text}");
        }
    }
}
