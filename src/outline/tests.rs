use super::*;
use crate::lex::scan;

fn with_outline<T>(text: &str, read: impl FnOnce(&mut Outline) -> T) -> T {
    let arena = bumpalo::Bump::new();
    let lexemes = scan(&arena, text, 0, usize::MAX).unwrap().lexemes;
    let tokens: Vec<_> = lexemes.iter().map(|lexeme| lexeme.token).collect();
    read(&mut Outline::new(&tokens))
}

fn written<'t>(text: &'t str, outline: &Outline, range: Range<usize>) -> &'t str {
    let [first, last] = [range.start, range.end - 1].map(|index| outline.tokens[index].span);
    &text[first.start as usize..last.end as usize]
}

#[test]
fn the_first_mismatch_is_told_and_the_rest_is_paired() {
    for (text, mismatch) in [
        ("{ [ ] }", None),
        ("{ ) ] }", Some(Mismatch::ClosesNothing(1))),
        ("{ ( [ }", Some(Mismatch::Unclosed(2))),
        ("{ a b } { (", Some(Mismatch::OpenAtEnd(vec![4, 5]))),
    ] {
        with_outline(text, |outline| {
            assert_eq!(outline.after(0), 4, "{text}");
            let mut again = Outline::unpaired(outline.tokens);
            assert_eq!(again.pair(outline.all()), mismatch, "{text}");
        });
    }
}

#[test]
fn declarations_end_where_cxx_ends_them() {
    for marked in [
        "namespace a::b {|int x{1}, y = {2};|}|extern \"C\" {|}|using namespace a;",
        "struct alignas(8) s : b<c<1>> {} x;|typedef struct {} t;|enum class e : int {};",
        "A() : a{1}, b(2) {}|~A() {}|public:|::T f() try {} catch (...) {}|[[a]] int x;",
        "template <class T = int, bool = N < 4> auto f() -> a<T> {}|*p = 1;",
        "template <class T, bool = N<4> void f() {}|__device__ void g() {}",
        "bool operator<(A) {}|A& operator=(A) {}|bool operator>(A) {}|int x;",
        "int (*p)(int) {f}, q;|int (*f(int))(int) {}|auto l = [](int) {}(1);",
        "void f() requires requires(T t) { t; } {}|int x;",
        "MACRO(x)|template <class T> void f();|MACRO|namespace n {|}|MACRO(x)|private:",
    ] {
        let text = marked.replace('|', " ");
        let found = with_outline(&text, |outline| {
            let all = outline.declarations(outline.all());
            all.map(|it| written(&text, outline, it.tokens)).collect::<Vec<_>>().join("|")
        });
        assert_eq!(found, marked);
    }
}

#[test]
fn only_a_plain_declaration_has_a_name() {
    for (text, name) in [
        ("template <class T> [[a(1)]] inline T f(T x) { return x; }", Some("f")),
        ("template <class T = int> class [[a]] c : b<T> { struct inner {}; };", Some("c")),
        ("template <template <class> class U> struct c<U<int>>;", Some("c")),
        ("template <class T> using a = typename b<T>::type;", Some("a")),
        ("template <class T> constexpr bool v = w<T> && x<T>;", Some("v")),
        ("using ::f;", Some("f")),
        ("struct c {} variable;", None),
        ("typedef struct c {} alias;", None),
        ("enum class e { one };", None),
        ("c operator+(c, c);", None),
        ("void c::f() {}", None),
        ("template <class T> c(T) -> c<T>;", None),
    ] {
        with_outline(text, |outline| {
            let found = outline.only_name(&outline.declaration(outline.all()));
            assert_eq!(found.map(|index| outline.text(index)), name, "{text}");
        });
    }
}

#[test]
fn a_walk_knows_the_innermost_declaration_and_its_side() {
    let text =
        "struct A { __device__ int f() { x; } } x; void g() { h([=] __device__ { x; }, x); }";
    with_outline(text, |outline| {
        let (mut walk, mut found) = (outline.walk(outline.all()), Vec::new());
        while let Some(index) = walk.next() {
            let Declaration { head, kind, .. } = walk.declaration().clone();
            if outline.text(index) == "x" {
                found.push(outline.text(head.start).to_owned());
            } else if kind == (DeclarationKind::Function { body: index }) {
                found.push(format!("{:?}", outline.keywords(head).execution_space()));
            }
            found.extend(outline.extended_lambda(index).map(|it| format!("[]{:?}", it.space)));
        }
        assert_eq!(found, ["Device", "x", "struct", "Host", "[]Device", "x", "h"]);
    });
}

#[test]
fn any_jumble_is_covered_by_its_declarations() {
    let words = "template < > >> ( ) { } [ ] ; : :: , = * a operator class namespace try catch \
                 public using typedef alignas decltype requires __device__";
    let words: Vec<_> = words.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let text: Vec<_> = (0..random.usize(..16)).flat_map(|_| random.choice(&words)).collect();
        let text = text.into_iter().copied().collect::<Vec<_>>().join(" ");
        with_outline(&text, |outline| {
            let mut covered = Vec::new();
            for declaration in outline.declarations(outline.all()) {
                let names =
                    outline.alias_names(&declaration).chain(outline.only_name(&declaration));
                assert!(names.into_iter().all(|name| outline.is_identifier(name)), "{text}");
                covered.extend(declaration.tokens);
            }
            assert!(covered.into_iter().eq(outline.all()), "{text}");
        });
    }
}
