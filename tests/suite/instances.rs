//! Which instances of kernel templates a file's host code uses, and what is said of the others.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use cu2cl::{Diagnostic, Translation, Translator};

use crate::command::Folder;
use crate::harness::path;

const FILL: &str = "template <class T, int N = 1> __global__ void fill(T* out) { *out = N; }\n";

fn files(folder: &str) -> Vec<PathBuf> {
    let files = Vec::from_iter(fs::read_dir(path(folder)).unwrap().map(|it| it.unwrap().path()));
    assert!(!files.is_empty());
    files
}

fn names(translation: &Translation) -> BTreeSet<&str> {
    translation.manifest.kernels.iter().map(|kernel| kernel.source_name.as_str()).collect()
}

fn codes(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(|it| it.code).collect()
}

fn translate(host_code: &str) -> Result<Translation, cu2cl::Error> {
    Translator::new().translate_source("test.cu", &format!("{FILL}{host_code}"))
}

fn names_from_host(folder: &Folder, input: &str, more: &[&str]) -> BTreeSet<String> {
    folder
        .run(&[&[input, "--ask-host", "-o", "out.cl", "--manifest", "out.json"], more].concat())
        .success();
    let manifest: cu2cl::manifest::Manifest =
        serde_json::from_str(&folder.read("out.json")).unwrap();
    manifest.kernels.into_iter().map(|kernel| kernel.source_name).collect()
}

#[test]
fn the_instances_are_those_that_the_host_compiler_makes() {
    for file in files("tests/instances/found") {
        let translation = Translator::new().translate_file(&file).unwrap();
        let expected = names_from_host(&Folder::new(), file.to_str().unwrap(), &[]);
        assert_eq!(names(&translation), expected.iter().map(String::as_str).collect());
        assert_eq!(translation.warnings, []);
    }
}

#[test]
fn the_host_compiler_finds_what_only_its_library_knows() {
    let host_code = "#include <variant>
        void run(std::variant<int*, TYPE*> data) { std::visit([](auto* p) { fill<<<1, 1>>>(p); }, data); }";
    let folder = Folder::new().with("k.cu", format!("{FILL}{host_code}"));
    assert!(folder.run(&["k.cu", "-DTYPE=char"]).failure().contains("--ask-host"));
    let found =
        names_from_host(&folder, "k.cu", &["-DTYPE=char", "--instantiate", "fill<long, 2>"]);
    assert_eq!(Vec::from_iter(found), ["fill<char, 1>", "fill<int, 1>", "fill<long, 2>"]);
    assert!(folder.run(&["k.cu", "--ask-host"]).failure().contains("error[host-compiler]"));
}

/// The first line of each file lists its instances.
#[test]
fn instances_are_found_among_libraries_that_are_not_read() {
    for file in files("tests/instances/libraries") {
        let text = fs::read_to_string(&file).unwrap();
        let translation = Translator::new().translate_file(&file).unwrap();
        assert_eq!(names(&translation), text.lines().next().unwrap()[3..].split("; ").collect());
        assert_eq!(translation.warnings, []);
    }
}

#[test]
fn what_cannot_be_worked_out_is_named_and_never_guessed() {
    let launch = "template <class T = int> void launch(T* p) { fill<<<1, 1>>>(p); }\n";
    for host_code in [
        "void f() { launch(unknown()); }",
        "template <class T> struct S { void go(T* p) { launch(p); } }; void f() { unknown().go(0); }",
        "void f(Unknown* p) { launch(p); }",
        "void f() { fill<int, unknown><<<1, 1>>>(0); }",
        "void f(int* p) { if constexpr (unknown<int>) launch(p); }",
        "int* p; void f() { list<auto> p; launch(p); }",
        "void f() { unknown([](auto* p) { launch(p); }); }",
        "void f() { AT_DISPATCH_FLOATING_TYPES_AND_HALF(0, 0, [] { launch<unknown<scalar_t>>(0); }); }",
    ] {
        let translation =
            translate(&format!("{launch}template void launch(char*);{host_code}")).unwrap();
        assert_eq!(names(&translation), ["fill<char, 1>"].into(), "{host_code}");
        assert_eq!(codes(&translation.warnings), ["unknown-instance"], "{host_code}");
        let notes = &translation.warnings[0].notes;
        assert_eq!(notes.last().unwrap().location.as_ref().unwrap().line, 3, "{host_code}");
    }
}

#[test]
fn a_requested_instance_settles_its_template() {
    let source = format!("{FILL}void f() {{ fill<<<1, 1>>>(unknown()); }}");
    let translation =
        Translator::new().instantiate("fill<int>").translate_source("test.cu", &source);
    assert_eq!(translation.unwrap().warnings, []);
}

#[test]
fn an_instance_is_chosen_in_the_words_that_asked_for_it() {
    let source = format!("{FILL}template __global__ void fill<int, 2>(int*);");
    let choose = |glob| {
        Translator::new()
            .instantiate("fill<char>")
            .kernel(glob)
            .translate_source("test.cu", &source)
    };
    assert_eq!(names(&choose("fill<char>").unwrap()), ["fill<char, 1>"].into());
    assert_eq!(names(&choose("fill<int,2>").unwrap()), ["fill<int, 2>"].into());
    assert!(choose("fill<int>").unwrap_err().diagnostics[0].help.contains("`fill<int, 2>`"));
}

#[test]
fn a_file_that_gives_none_of_its_kernels_is_an_error() {
    let error =
        translate("template <class T> void unused(T* p) { fill<<<1, 1>>>(p); }").unwrap_err();
    assert_eq!(codes(&error.diagnostics), ["no-instance", "no-kernel-found"]);
    let help = &error.diagnostics[1].help;
    assert!(
        help.contains("--instantiate 'fill<float, 1>'") && help.contains("--ask-host"),
        "{help}"
    );
    assert_eq!(codes(&translate("__global__ void plain() {}").unwrap().warnings), ["no-instance"]);
}

#[test]
fn a_file_without_kernels_says_so() {
    for source in ["", "__global__ void elsewhere();", "__device__ int one() { return 1; }"] {
        let translation = Translator::new().translate_source("test.cu", source).unwrap();
        assert_eq!(codes(&translation.warnings), ["no-kernel"]);
    }
}

#[test]
fn a_lambda_from_host_code_is_named_in_a_warning() {
    let translation = translate(
        "template <class F> __global__ void k(F f) { f(); }
        template <class T> void launch(T* p) {
            k<<<1, 1>>>([] __device__() { return T(); });
            fill<<<1, 1>>>(p);
        }
        template void launch(int*);",
    );
    let translation = translation.unwrap();
    assert_eq!(names(&translation), ["fill<int, 1>"].into());
    assert_eq!(codes(&translation.warnings), ["host-lambda"]);
}

#[test]
fn host_templates_that_never_end_cost_no_other_kernel() {
    for recursion in ["deep<N + 1>();", "deep<2 * N>(); deep<2 * N + 1>();"] {
        let translation = translate(&format!(
            "template <long N> void deep() {{ fill<int><<<1, 1>>>(0); {recursion} }}
            template void deep<1>();"
        ));
        let translation = translation.unwrap();
        assert_eq!(names(&translation), ["fill<int, 1>"].into());
        assert_eq!(codes(&translation.warnings), ["unknown-instance"]);
    }
}

#[test]
fn no_damaged_host_code_breaks_the_search() {
    let texts =
        files("tests/instances/found").into_iter().map(|it| fs::read_to_string(it).unwrap());
    let texts: BTreeSet<_> = texts.collect();
    let mut random = fastrand::Rng::with_seed(1);
    for text in texts.iter().cycle().take(90) {
        let mut pieces: Vec<_> = text.split_inclusive(|it: char| !it.is_alphanumeric()).collect();
        let plain: Vec<_> = (0..pieces.len())
            .filter(|&it| !pieces[it].contains(['(', ')', '[', ']', '{', '}', '"', '#', '\n']))
            .collect();
        for _ in 0..random.usize(1..40) {
            let [from, to] = [(); 2].map(|()| plain[random.usize(..plain.len())]);
            pieces[to] = pieces[from];
        }
        let source = pieces.concat();
        if let Err(error) = Translator::new().translate_source("test.cu", &source) {
            assert!(!codes(&error.diagnostics).contains(&"internal"), "{error}\n{source}");
        }
    }
}
