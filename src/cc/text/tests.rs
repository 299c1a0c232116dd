use super::{Sharing, SiteKind, rewrite};

fn rewritten(source: &str) -> String {
    let text =
        String::from_utf8(rewrite(source.as_bytes(), "module", Sharing::default()).text).unwrap();
    text.replace("__builtin_FILE(), __builtin_LINE(),", "").split_whitespace().collect()
}

fn check(source: &str, expected: &str) {
    assert_eq!(rewritten(source), expected.split_whitespace().collect::<String>());
}

#[test]
fn launches_find_their_callee() {
    let contexts = ["if (a)", "else", "x ? y() :", "for (;;)", "return"];
    let callees =
        ["k", "::n::k<T, (1 > 2), v<3>>", "t[i].k", "(*p)", "pick(1)", "a->template k<1>"];
    for (context, callee) in contexts.iter().flat_map(|it| callees.map(|callee| (it, callee))) {
        check(
            &format!("{context} {callee} << <g >> 1, dim3(b) >> > (f(x));"),
            &format!(
                "{context} (__cu2cl_configure(g >> 1, dim3(b)) ? (void)0 : ({callee}(f(x)), __cu2cl_end_launch()));"
            ),
        );
    }
}

#[test]
fn a_comparison_in_or_before_a_launch_is_no_angle() {
    let kernel = "template <class...> __global__ void k();";
    for (before, callee) in [
        ("", "k<N < 4>"),
        ("", "k<N<4>"),
        ("", "n::k<1, v<N < 4>, M<2>"),
        ("", "k<1 < 2>"),
        ("", "pointer<1, v<N < 4>>"),
        ("a<b ? f() :", "k<1>"),
        ("a < b ? f() :", "pointer<1>"),
        ("a > b ? f() :", "k<N < 4>"),
    ] {
        let text = rewritten(&format!("{kernel} void f() {{ {before} {callee}<<<1, 2>>>(); }}"));
        let expected = format!("{{ {before} (__cu2cl_configure(1, 2) ? (void)0 : ({callee}(),");
        assert!(text.contains(&expected.replace(' ', "")), "{text}");
    }
}

#[test]
fn text_that_only_looks_like_a_launch_stays() {
    for source in ["operator<< <T>(a, b);", "s = \"k<<<1, 1>>>()\";", "R\"x()\" k<<<1,1>>>() )x\";"]
    {
        check(source, source);
    }
}

#[test]
fn only_calls_of_the_runtime_are_announced() {
    let header = "# 1 \"api.h\" 3\ncudaError_t cudaMalloc(void**);\n# 1 \"a.cu\"\n";
    for source in [
        "struct cudaMallocator { cudaMallocator(int); }; void f() { cudaMallocator(1); }",
        "struct Api { Api() : cudaMalloc(0), other{1} {} decltype(f()) cudaMalloc(int) {} };",
    ] {
        check(&format!("{header}{source}"), &format!("{header}{source}"));
    }
    check(
        &format!("{header}void f() {{ check(cudaMalloc(p), line); }}"),
        &format!("{header}void f() {{ check((__cu2cl_announce(true), cudaMalloc(p)), line); }}"),
    );
}

#[test]
fn only_device_functions_lose_their_bodies() {
    let trap = "{ __cu2cl_device_only(__func__); }";
    check(
        "int __device__ operator()(int a) const { b; }",
        &format!("int operator()(int a) const {trap}"),
    );
    check(
        "template <> requires requires { 1; } __device__ int f() requires requires(T) { b; } {}",
        &format!(
            "template <> requires requires {{ 1; }} int f() requires requires(T) {{ b; }} {trap}"
        ),
    );
    check("__device__ operator bool() { b; }", &format!("operator bool() {trap}"));
    check(
        "{ public: __device__ A(int a) : b{a}, c(1) { d; }",
        "{ public: A(int a) : b{a}, c(1) {}",
    );
    check(
        "struct A { __device__ ~A(); }; template <class T> __device__ A<T>::~A() { d; }",
        "struct A { ~A(); }; template <class T> A<T>::~A() {}",
    );
    check(
        "struct A { __host__ __device__ A(int); __device__ A(); }; __device__ A::A(int) { d; }",
        "struct A { A(int); A(); }; A::A(int) { d; }",
    );
    check("__device__ __host__ int f() { b; }", "int f() { b; }");
    check("constexpr __device__ int f() { b; }", "constexpr int f() { b; }");
    check("__device__ int f(); int g() { b; }", "int f(); int g() { b; }");
}

#[test]
fn a_lambdas_qualifiers_are_its_own() {
    check("auto f = [] __host__ __device__ (int) { b; };", "auto f = [](int) { b; };");
    check("g([=] __device__ { b; }, 1);", "g([=] { __cu2cl_device_only(__func__); }, 1);");
    assert!(rewritten("int a[1] __device__ = {1};").contains("inta[1]={1};"));
}

#[test]
fn any_letters_and_bytes_pass_through() {
    let source =
        b"char s[] = \"\xe9\"; caf\\U000000e9<<<1, 1>>>(); \xc3\xa9t\xc3\xa9<<<1, 1>>>(<%%>);";
    let text = rewrite(source, "module", Sharing::default()).text;
    assert!(text.starts_with(b"char s[] = \"\xe9\"; (__cu2cl_configure("));
    let text = String::from_utf8_lossy(&text);
    assert!(text.contains(": (caf\\U000000e9()") && text.contains(": (été(<%%>)"), "{text}");
}

#[test]
fn lines_keep_their_numbers() {
    let source =
        "__device__ void f() {\n#pragma unroll\n# 40 \"a.cu\"\n b;\n}\nk<<<1,\n2>>>\n(); end";
    let text =
        String::from_utf8(rewrite(source.as_bytes(), "module", Sharing::default()).text).unwrap();
    let lines: Vec<_> = text.lines().collect();
    assert_eq!((lines.len(), lines[1], lines[2]), (8, "", "# 40 \"a.cu\""));
}

#[test]
fn sites_have_qualified_names() {
    let source = "namespace a::b { namespace { __device__ int x = 1, *y[2], (*z)(int); } }
        extern __device__ int elsewhere; extern __shared__ int tile[];
        extern \"C\" { __global__ void once(int); __global__ void once(int n) {} }
        __global__ void twice(int) {} __global__ void twice(float);
        static texture<float, 2> image;";
    let sites = rewrite(source.as_bytes(), "module", Sharing::default()).sites;
    let sites: Vec<_> = sites.iter().map(|site| (site.name.as_str(), site.kind)).collect();
    let kernel = |needs_signature| SiteKind::Kernel { needs_signature };
    let variable = |name| (name, SiteKind::Variable);
    let names = ["x", "y", "z"].map(|name| format!("a::b::__cu2cl_unnamed::{name}"));
    let [x, y, z] = names.each_ref().map(String::as_str).map(variable);
    let (once, twice) = (("once", kernel(false)), ("twice", kernel(true)));
    assert_eq!(sites, [once, twice, x, y, z, variable("elsewhere"), variable("image")]);
}

#[test]
fn no_jumble_of_tokens_panics_or_hangs() {
    let words = "__global__ __device__ __managed__ template < > << ( ) { } [ ] ; : :: , = ... a \
                 operator class namespace extern texture cudaMemcpy \" ' R\" # void \n";
    let words: Vec<_> = words.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let source: Vec<_> =
            (0..random.usize(..16)).map(|_| words[random.usize(..words.len())]).collect();
        let source = source.join(" ");
        let text = rewrite(source.as_bytes(), "module", Sharing::default()).text;
        assert!(text.iter().filter(|&&byte| byte == b'\n').count() >= source.matches('\n').count());
    }
}
