//! Finds, by their tokens alone, the bodies of functions that no later stage can look into.
//!
//! The names in those need no part of the library, and in a whole program they are most names. A
//! body is left out only if all of this holds, and kept in any doubt:
//!
//! - It belongs to a free function at namespace scope, of the plain form `type name(…) {`.
//! - Neither the function nor anything in it is marked as device code, constant or deduced.
//! - Its name is spelled only by other such functions and their prototypes.
//! - The file has no kernel template, whose instances are read from host code.

use rustc_hash::FxHashSet;

use super::declarations::{Declaration, declarations, has, names};
use crate::lex::Token;

/// The stretches of `tokens` around those bodies.
pub fn without_host_bodies<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let declarations = declarations(tokens);
    if declarations
        .iter()
        .any(|it| has(it.head, &["template", "auto"]) && has(it.head, &["__global__"]))
    {
        return vec![tokens];
    }
    let others = declarations.iter().filter(|it| !is_plain_host_function(it));
    let spelled_elsewhere: FxHashSet<_> = others.flat_map(|it| names(it.whole)).collect();
    let is_out_of_reach = |declaration: &Declaration| {
        declaration.function_name().is_some_and(|name| !spelled_elsewhere.contains(name))
    };
    declarations.iter().map(|it| if is_out_of_reach(it) { it.head } else { it.whole }).collect()
}

fn is_plain_host_function(declaration: &Declaration) -> bool {
    declaration.function_name().is_some()
        && !has(declaration.head, &["constexpr", "consteval", "auto"])
        && !has(declaration.whole, &["__device__", "__global__"])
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
            "__global__ void k(auto* p) {} int main() { marker; }",
            "template <int N = int{1}> __global__ void k() {} int main() { marker; }",
        ] {
            assert!(keeps_marker(text), "{text}");
        }
    }
}
