//! Input just past each limit in `docs/command.md` is refused by name, even on a small stack.

use std::thread;

use cu2cl::Translator;

use crate::command::Folder;

fn kernel(body: &str) -> String {
    format!("__global__ void k(int* p) {{ {body} }}")
}

/// The text for each number from 1 to `last`.
fn numbered(last: usize, text: impl Fn(usize) -> String) -> String {
    (1..=last).map(text).collect()
}

fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let builder = thread::Builder::new().stack_size(2 << 20);
    thread::scope(|scope| builder.spawn_scoped(scope, work).unwrap().join().unwrap())
}

#[track_caller]
fn check(source: &str, words: &str) {
    let outcome = on_small_stack(|| Translator::new().translate_source("input.cu", source));
    let diagnostics = outcome.expect_err(words).diagnostics;
    let last = diagnostics.last().unwrap();
    assert!(last.code == "limit-exceeded" && last.message.contains(words), "{last}");
}

#[test]
fn the_size_of_the_source() {
    check(&" ".repeat((64 << 20) + 1), "67108864 bytes");
    check(&";".repeat(5_000_001), "5000000 tokens");
    check(&kernel(&"missing;\n".repeat(1001)), "1000 errors");
}

#[test]
fn includes_and_macros() {
    let folder = Folder::new().with("self.cu", "#include \"self.cu\"\n#include \"self.cu\"");
    check(&format!("#include {:?}", folder.path("self.cu")), "200 nested includes");
    assert!(folder.run(&["/dev/zero"]).failure().contains("bytes of source"));

    let doubling = numbered(63, |n| format!("#define M{n}(x) M{0}(M{0}(x))\n", n - 1));
    check(&format!("#define M0(x) x##x\n{doubling}M63(a)"), "16000000 steps");
    check(&format!("#define F(x) x\n{}{}", "F(".repeat(1100), ")".repeat(1100)), "1000 levels");
    check(&format!("#if {}\n#endif", "(".repeat(100_000)), "1000 levels");
}

#[test]
fn nesting() {
    check(&kernel(&("{".repeat(1024) + &"}".repeat(1024))), "brackets nest more than 1024");
    let instance = format!("{}int{} x;", "W<".repeat(257), ">".repeat(257));
    check(&format!("template <class> struct W {{}}; {}", kernel(&instance)), "more than 256 deep");
    for repeated in ["- ", "p[1] + ", "p[1] = ", "p[1] ? 2 : ", "if (*p) ; else "] {
        check(&kernel(&(repeated.repeat(10_001) + "*p;")), "nests too deeply");
    }
}

#[test]
fn code_just_within_the_limits_on_nesting_translates() {
    let (open, close) = ("(".repeat(1000), ")".repeat(1000));
    let source = kernel(&format!("*p = {open}{}1{close};", "p[1] + ".repeat(8000)));
    let outcome = on_small_stack(|| Translator::new().translate_source("input.cu", &source));
    assert_eq!(outcome.unwrap().opencl.matches("p[1]").count(), 8000);
}

#[test]
fn templates() {
    let class = "template <int N> struct F { static const int v = F<N + 1>::v; };";
    check(&(class.to_owned() + &kernel("*p = F<0>::v;")), "more than 2048 deep");
    let function = "template <int N> __device__ int f() { return f<N + 1>(); }";
    check(&(function.to_owned() + &kernel("*p = f<0>();")), "more than 2048 deep");
}

#[test]
fn a_tree_of_instances() {
    let tree = "template <long N> __device__ int f() {
        if constexpr (N >> 40) return 1; else return f<2 * N>() + f<2 * N + 1>();
    }";
    check(&(tree.to_owned() + &kernel("*p = f<1>();")), "too many instances");
}

#[test]
fn types() {
    let doubling = |step: &str| {
        let step = |n: usize| step.replace('@', &n.to_string()).replace('#', &(n - 1).to_string());
        format!("struct S0 {{}}; {} {}", numbered(30, step), kernel("S30 s{};"))
    };
    check(&doubling("struct S@ { S# a, b; };"), "100000 fields");
    check(&doubling("struct A@ : S# {}; struct B@ : S# {}; struct S@ : A@, B@ {};"), "4096 bases");
    check(&doubling("typedef void (*S@)(S#, S#);"), "4096 parts");
}

#[test]
fn constants_and_variables() {
    let constant = |body: &str| {
        format!("constexpr __device__ int f() {{ {body} }}") + &kernel("constexpr int x = f();")
    };
    check(&constant("int a[1 << 28] = {}; return ++a[(1 << 28) - 1];"), "20,000,000 steps");
    check(&constant("return f();"), "more than 512 deep");
    check(&format!("__device__ int a[1 << 28] = {{1}}; {}", kernel("*p = a[1];")), "32 MiB");
    let filled = "struct S { int x = 1; }; __device__ S a[1000001];";
    check(&(filled.to_owned() + &kernel("*p = a[1].x;")), "2000000 initial values");
}

#[test]
fn destructors_on_every_way_out() {
    let exits = numbered(710, |n| format!("Guard guard{n}; if (p[{n}]) return;"));
    check(
        &format!("struct Guard {{ __device__ ~Guard() {{}} }}; {}", kernel(&exits)),
        "250000 destr",
    );
}

/// Each function calls the one before it twice, once with one pointer in another space.
#[test]
fn combinations_of_address_spaces() {
    let list = |item: &dyn Fn(usize) -> String| (1..=13).map(item).collect::<Vec<_>>().join(", ");
    let parameters = list(&|at| format!("int* a{at}"));
    let functions = numbered(13, |n| {
        let [same, changed] =
            [0, n].map(|own| list(&|at| if at == own { "&x".into() } else { format!("a{at}") }));
        format!(
            "__device__ void f{n}({parameters}) {{ int x; f{0}({same}); f{0}({changed}); }}",
            n - 1
        )
    });
    let call = kernel(&format!("f13({});", list(&|_| "p".into())));
    check(
        &format!("__device__ void f0({parameters}) {{}} {functions} {call}"),
        "4096 combinations",
    );
}
