//! C++'s ambiguous forms, from source to result. `src/syntax/tests` checks the trees.

use crate::harness::translate;
use crate::standard_library::check_on_host_and_device;

#[test]
fn ambiguous_text_means_what_it_does_to_the_host_compiler() {
    check_on_host_and_device("tests/parsing/ambiguities.cu");
}

#[test]
fn host_code_that_does_not_parse_changes_nothing() {
    let kernel = "__global__ void store(int* out) { *out = 1; }\n";
    let host = r#"
        template <std::integral T> requires (sizeof(T) > 1) T twice(T x) { co_return x <=> x; }
        TEST_CASE("a name", "[tag]") { REQUIRE(@); }
        API_MACRO int exported(Unknown<3>::type value);
        struct Widget { Q_OBJECT public: std::vector<int> items; };
    "#;
    let beside_host_code = translate(&format!("{kernel}{host}"));
    assert_eq!(beside_host_code.opencl, translate(kernel).opencl);
    assert_eq!(translate(&format!("{host}{kernel}")).manifest.kernels.len(), 1);
}

#[test]
fn an_unclosed_brace_does_not_hide_earlier_errors() {
    let source = "__global__ void first(int* out) { *out = 1 2; }
                  __global__ void second(int* out) {
                      *out = * ;
                      if (*out) { *out = 3; }";
    let error = cu2cl::Translator::new().translate_source("test.cu", source).unwrap_err();
    let lines = error.diagnostics.iter().map(|it| it.location.as_ref().unwrap().line);
    assert_eq!(lines.collect::<Vec<_>>(), [1, 2, 3], "{error}");
}
