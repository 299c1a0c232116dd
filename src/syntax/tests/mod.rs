//! Checks readings against those written in the two text files, and the parser's other promises.

mod notation;

use bumpalo::Bump;

use super::Parser;
use super::ast::{BodyId, DeclarationKind, Keywords, Unit};
use crate::diagnostics::{Code, Problem};
use crate::preprocess::for_test;

const PRELUDE: &str = "
    typedef int T;
    int a, b, *p;
    template <int N> int f(int);
    template <class X> struct V { typedef X t; static const int n = 1; };
    struct S { typedef int t; static int x; template <int N> void m(int); } s;
    struct D : S {};
    namespace n { typedef int I; const int T = 1; }
";
const PRELUDE_DECLARATIONS: usize = 7;

fn parse<R>(text: &str, inspect: impl FnOnce(Parser, Unit) -> R) -> Result<R, Vec<Problem>> {
    let arena = Bump::new();
    let tokens = for_test(&arena, &format!("{PRELUDE}{text}"));
    Parser::new(&arena, &tokens).map(|(parser, unit)| inspect(parser, unit))
}

/// The reading of a body in a template whose parameter is `U`.
fn read_body(text: &str) -> Result<String, Vec<Problem>> {
    parse(&format!("template <class U> __device__ void body() {{\n{text}\n}}"), |mut parser, _| {
        let block = notation::statement(parser.body(BodyId(0))?.block);
        Ok(block[1..block.len() - 1].to_owned())
    })?
}

fn check_cases(cases: &str, read: impl Fn(&str) -> String) {
    let wrong: String = (cases.split("\n\n").skip(1))
        .map(|case| case.trim_end().split_once('\n').unwrap())
        .map(|(text, expected)| (text, expected, read(text)))
        .filter(|(_, expected, found)| expected != found)
        .map(|(text, expected, found)| {
            format!("{text}\n  expected {expected}\n     found {found}\n")
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn statements_have_their_readings() {
    check_cases(include_str!("statements.txt"), |text| {
        read_body(text).unwrap_or_else(|problems| problems[0].message.clone())
    });
}

#[test]
fn declarations_have_their_readings() {
    check_cases(include_str!("declarations.txt"), |text| {
        let read = |_: Parser, unit: Unit| {
            let all = unit.declarations[PRELUDE_DECLARATIONS..].iter().map(notation::declaration);
            all.collect::<Vec<_>>().join("; ")
        };
        parse(text, read).unwrap()
    });
}

#[test]
fn a_late_body_sees_members_but_not_later_globals() {
    let text = "struct C { void g() { late * x; a * b; } typedef int late; }; typedef int a;";
    let reading =
        parse(text, |mut parser, _| notation::statement(parser.body(BodyId(0)).unwrap().block));
    assert_eq!(reading.unwrap(), "{x: «* late»; (a * b)}");
}

#[test]
fn a_qualifier_counts_wherever_it_stands() {
    for text in
        ["int* __shared__ x;", "__attribute__((shared)) int x;", "int x __attribute__((shared));"]
    {
        let keywords = parse(text, |_, unit| match unit.declarations[PRELUDE_DECLARATIONS].kind {
            DeclarationKind::Simple(simple) => simple.specifiers.keywords,
            other => panic!("{other:?}"),
        });
        assert_eq!(keywords, Ok(Keywords::SHARED), "{text}");
    }
}

#[test]
fn errors_name_what_is_missing() {
    for (text, code, message) in [
        ("a = (a + b / 2;", Code::Syntax, "expected `)` to close this `(`"),
        ("a = b);", Code::Syntax, "this `)` closes nothing"),
        ("a = 1 b = 2;", Code::Syntax, "expected `;` after `1`"),
        ("a = * ;", Code::Syntax, "expected an expression before `;`"),
        ("f<1>(a b);", Code::Syntax, "expected `)` before `b`"),
        ("int *;", Code::Syntax, "expected a name in this declarator"),
        ("a = b @ 1;", Code::InvalidToken, "stray `@` in the program"),
        ("FOR_ALL a = 1 2;", Code::Undeclared, "`FOR_ALL` is not declared"),
        ("struct L { int x y; };", Code::Syntax, "expected `;` after `x`"),
    ] {
        let problem = &read_body(text).unwrap_err()[0];
        assert_eq!((problem.code, problem.message.as_str()), (code, message), "{text}");
    }
}

#[test]
fn long_chains_parse_and_endless_ones_are_refused() {
    let outcome = |text: String| {
        let text = format!("__device__ void body() {{ {text} }}");
        let run = move || parse(&text, |mut parser, _| parser.body(BodyId(0)).map(drop))?;
        let thread = std::thread::Builder::new().stack_size(256 << 20).spawn(run).unwrap();
        thread.join().unwrap().map_err(|problems| problems[0].code)
    };
    assert_eq!(outcome("if (a == 1) b = 2; else ".repeat(5000) + ";"), Ok(()));
    assert_eq!(outcome("p[1] * p[2] + ".repeat(5000) + "a;"), Ok(()));
    assert_eq!(outcome(format!("int x[] = {{ {} }};", "-1, ".repeat(30_000))), Ok(()));
    for endless in [
        "a + ".repeat(11_000) + "a;",
        "(".repeat(2000) + &")".repeat(2000),
        "V<".repeat(1000) + "int" + &">".repeat(1000) + " x;",
        "struct L {".repeat(500) + &"};".repeat(500),
        "int ".to_owned() + &"*".repeat(1000) + "x;",
    ] {
        assert_eq!(outcome(endless), Err(Code::LimitExceeded));
    }
}

#[test]
fn a_statement_of_host_code_that_does_not_parse_costs_only_itself() {
    let text = "
        void run() {
            EACH(int i) { f<1>(a); }
            list<auto> b, c;
            try { f<2><<<1, 1>>>(b); } catch (...) {}
            return;
        }";
    let read = parse(text, |mut parser, _| notation::statement(parser.host_body(BodyId(0)).block));
    assert_eq!(
        read.unwrap(),
        "{unread [] (EACH, unread [\"i\"] (i), {f<1>(a)}); b: «list<«auto»>», c: «list<«auto»>»; \
         unread [] ({f<2><<<>>>(b)}, unread [] (), {}); return}"
    );
}

#[test]
fn damaged_text_never_panics() {
    let cases = [include_str!("statements.txt"), include_str!("declarations.txt")].concat();
    let lines = cases.lines().filter(|line| line.is_ascii() && !line.contains(['#', '_']));
    let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    let mut random = fastrand::Rng::with_seed(7);
    let mut parsed = 0;
    for _ in 0..300 {
        let (mut text, mut closers) = (String::new(), Vec::new());
        for _ in 0..20 {
            let start = random.usize(..words.len() - 8);
            for character in words[start..start + random.usize(1..8)].join(" ").chars().chain([' '])
            {
                match "({[)}]".find(character) {
                    Some(index @ 0..3) => closers.push([')', '}', ']'][index]),
                    Some(_) if closers.pop_if(|last| *last == character).is_none() => continue,
                    _ => {}
                }
                text.push(character);
            }
        }
        text.extend(closers.iter().rev());
        let text =
            format!("template <int> __global__ void f() {{ {text} }} void g() {{ {text} }} {text}");
        parsed += usize::from(parse(&text, |mut parser, _| drop(parser.body(BodyId(0)))).is_ok());
    }
    assert!(parsed > 250, "only {parsed} texts had matching brackets");
}

#[test]
fn the_whole_library_parses() {
    let (arena, mut sources) = (Bump::new(), Default::default());
    let tokens = crate::preprocess::whole_library(&arena, &mut sources);
    let (mut parser, Unit { mut problems, .. }) = Parser::new(&arena, &tokens).unwrap();
    let bodies = parser.context.bodies.len() as u32;
    problems.extend((0..bodies).filter_map(|body| parser.body(BodyId(body)).err()).flatten());
    let places: Vec<_> = problems.iter().map(|it| (sources.place(it.span), &it.message)).collect();
    assert!(places.is_empty() && bodies > 1000, "{places:#?} in {bodies} bodies");
}
