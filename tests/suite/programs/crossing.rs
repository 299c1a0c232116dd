//! What crosses between host and device: instances, variables, layouts and architectures.

use super::*;

/// A new folder with these files.
fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let directory = tempdir().unwrap();
    for (name, text) in files {
        fs::write(directory.path().join(name), text).unwrap();
    }
    directory
}

#[test]
fn the_device_has_the_instances_that_the_host_names() {
    for options in [&["-O1"][..], &["-ccbin", "clang++-19", "-rdc=true"]] {
        assert_eq!(run_whole_program(&fixture("instances.cu"), options), "passed\n");
    }
}

#[test]
fn declarations_of_every_form_stay_valid_as_their_files_own() {
    for options in [&["-Xcompiler", "-Wall,-Werror"], &["-ccbin", "clang++-19"]] {
        assert_eq!(run_whole_program(&fixture("linkage.cu"), options), "passed\n");
    }
}

#[test]
fn arguments_that_the_device_cannot_name_are_refused() {
    let kernel = "template <class T> __global__ void k() {}";
    let messages = refusal(&format!("{kernel} void f(int) {{ struct S {{}}; k<S><<<1, 1>>>(); }}"));
    assert!(messages.contains("`k<f(int)::S>` takes a type that is local"), "{messages}");
    let kernel = "__device__ int row[4]; template <auto Pointer> __global__ void k() {}";
    let messages = refusal(&format!("{kernel} void f() {{ k<row><<<1, 1>>>(); }}"));
    assert!(messages.contains("`int*` cannot be a template argument"), "{messages}");
    let kernel = "__device__ int row[4]; template <auto> struct Wrap {};
        template <class> __global__ void k() {}";
    let messages = refusal(&format!("{kernel} void f() {{ k<Wrap<row>><<<1, 1>>>(); }}"));
    assert!(messages.contains("array for a class's `auto` parameter"), "{messages}");
}

#[test]
fn a_managed_variable_may_follow_its_class() {
    let source = "#include <cstdio>
        struct S { int a; } __managed__ both;
        __global__ void k() { both.a++; }
        int main() { both.a = 6; k<<<1, 1>>>(); cudaDeviceSynchronize(); printf(\"%d\", both.a); }";
    let directory = folder_with(&[("k.cu", source)]);
    assert_eq!(succeed(cu2cl("cc", directory.path()).args(["k.cu", "-run"])), "7");
}

#[test]
fn linked_files_keep_their_unnamed_namespaces_apart_and_share_inline_variables() {
    let file = |number, rest| {
        format!(
            "#include <cstdio>
            template <class T> __device__ T common;
            namespace {{
            __device__ int own;
            __global__ void k() {{ printf(\"%d %d %d, \", {number}, own, common<int>); }}
            void run(int value) {{
                cudaMemcpyToSymbol(own, &value, sizeof value);
                cudaMemcpyToSymbol(common<int>, &value, sizeof value);
                k<<<1, 1>>>();
            }}
            }} {rest}"
        )
    };
    let main =
        "void other(); int main() { run(10); other(); k<<<1, 1>>>(); cudaDeviceSynchronize(); }";
    let (first, second) = (file(1, main), file(2, "void other() { run(20); }"));
    let directory = folder_with(&[("a.cu", &first), ("b.cu", &second)]);
    let output = succeed(cu2cl("cc", directory.path()).args(["a.cu", "b.cu", "-rdc=true", "-run"]));
    assert_eq!(output, "1 10 10, 2 20 20, 1 10 20, ");
}

#[test]
fn each_file_has_its_own_variables_and_template_instances() {
    let shared = "#include <cstdio>
        __device__ int plain;
        extern __constant__ int declared;
        template <class T> __device__ T variable;
        template <class T> __global__ void show() {
            printf(\"%d %d %d %d\\n\", FILE_NUMBER, plain, declared, variable<T>);
        }
        static void run(int value) {
            cudaMemcpyToSymbol(plain, &value, sizeof value);
            cudaMemcpyToSymbol(declared, &value, sizeof value);
            cudaMemcpyToSymbol(variable<int>, &value, sizeof value);
            show<int><<<1, 1>>>();
            cudaDeviceSynchronize();
        }
        template <class T> __global__ void exported();\n";
    let first = format!(
        "#define FILE_NUMBER 1\n{shared} __constant__ int declared; void other();
        int main() {{ run(10); other(); exported<int><<<1, 1>>>(); cudaDeviceSynchronize(); }}"
    );
    let second = format!(
        "#define FILE_NUMBER 2\n{shared} void other() {{ run(20); }}
        template <class T> __global__ void exported() {{ printf(\"%d\", plain); }}
        template __global__ void exported<int>();"
    );
    let directory = folder_with(&[("a.cu", &first), ("b.cu", &second)]);
    let output = succeed(cu2cl("cc", directory.path()).args(["a.cu", "b.cu", "-run"]));
    assert_eq!(output, "1 10 10 10\n2 20 20 20\n20");
}

#[test]
fn friends_and_explicit_instances_leave_an_instance_its_files_own() {
    let file = |number, rest| {
        format!(
            "#include <cstdio>
            template <class T> __global__ void k(T) {{ printf(\"%d\", {number}); }}
            template <> __global__ void k(char) {{ printf(\"%d\", {number}); }}
            template __global__ void k(long);
            struct Friendly {{ template <class T> friend __global__ void k(T); friend void k(); }};
            static void run() {{ k<<<1, 1>>>(0); k<<<1, 1>>>('a'); k<<<1, 1>>>(0L); }} {rest}"
        )
    };
    let main = "void other(); int main() { run(); other(); cudaDeviceSynchronize(); }";
    let (first, second) = (file(1, main), file(2, "void other() { run(); }"));
    let directory = folder_with(&[("a.cu", &first), ("b.cu", &second)]);
    for options in [&["-O2", "-Xcompiler", "-fPIC"][..], &["-ccbin", "clang++-19"]] {
        let mut command = cu2cl("cc", directory.path());
        assert_eq!(succeed(command.args(["a.cu", "b.cu", "-run"]).args(options)), "111222");
    }
}

#[test]
fn a_file_may_launch_an_instance_that_it_lacks() {
    let kernel = "#include <cstdio>
        template <int N> __global__ void k() { printf(\"%d\", N); } void unused() { k<7><<<1, 1>>>(); }";
    let main = "template <int N> __global__ void k();
        int main() { k<7><<<1, 1>>>(); cudaDeviceSynchronize(); }";
    let directory = folder_with(&[("k.cu", kernel), ("main.cu", main)]);
    for option in ["-static-global-template-stub=false", "-static-global-template-stub=true"] {
        let arguments = ["k.cu", "main.cu", option, "-run"];
        assert_eq!(succeed(cu2cl("cc", directory.path()).args(arguments)), "7");
    }
}

#[test]
fn another_files_function_is_called_if_linked_and_is_otherwise_an_error() {
    let table = "using F = int (*)(); static __device__ int f() { return 1; }
        __device__ F chosen = f;
        F choose() { F found; cudaMemcpyFromSymbol(&found, chosen, sizeof found); return found; }";
    let main = "#include <cstdio>
        using F = int (*)(); static __device__ int f() { return 2; }
        __device__ F own = f; __managed__ int result; F choose();
        __global__ void k(F given) { result = 10 * given() + own(); }
        int main() {
            k<<<1, 1>>>(choose());
            if (cudaDeviceSynchronize()) printf(\"failed\"); else printf(\"%d\", result);
        }";
    let directory = folder_with(&[("table.cu", table), ("main.cu", main)]);
    for (option, expected) in [("-rdc=true", "12"), ("-rdc=false", "failed")] {
        let arguments = ["table.cu", "main.cu", option, "-run"];
        assert_eq!(succeed(cu2cl("cc", directory.path()).args(arguments)), expected);
    }
}

#[test]
fn a_function_that_the_host_may_choose_must_translate() {
    let messages = refusal("__device__ int f() { return missing; } __device__ auto chosen = f;");
    assert!(messages.contains("`missing`"), "{messages}");
}

#[test]
fn a_layout_that_differs_is_a_build_error() {
    let source = "#include <array>
        #ifdef __CUDA_ARCH__
        using Real = float; using Gap = char;
        #else
        using Real = double; using Gap = short;
        #endif
        class Moved { int first; Gap gap; char last; };
        struct Base { Moved* next; };
        struct Outer : Base { Outer* self; };
        struct Element { Real value; };
        __device__ std::array<Element, 2>* elements;
        template <class T> __global__ void deep(T outer) { outer.next[1] = *outer.next; }
        __global__ void reals(Real* out) { *out = sizeof(*elements) + sizeof(Element); }
        int main() { deep<<<1, 1>>>(Outer()); }";
    let directory = folder_with(&[("bad.cu", source)]);
    for options in [&[][..], &["-ccbin", "clang++-19", "-dc"]] {
        let (built, _, messages) =
            outcome(cu2cl("cc", directory.path()).arg("bad.cu").args(options));
        assert!(!built);
        for expected in [
            "bad.cu:7: the offset of `last` in `Moved` is 6 on the host and 5 on the device, and `deep<Outer>`",
            "bad.cu:10: the alignment of `Element` is 8 on the host and 4 on the device",
            "the size of what the device has as `float` is 8 on the host and 4 on the device, and `reals`",
            "help: give the type one definition",
        ] {
            assert!(messages.contains(expected), "{expected}\n{messages}");
        }
    }
}

#[test]
fn hidden_and_unnamed_types_and_bit_fields_are_compared() {
    let source = "#ifdef __CUDA_ARCH__
        #define SIDE 4
        #else
        #define SIDE 8
        #endif
        #ifdef BITS
        class Bits { Bits(); int* other; int same : 3, low : SIDE, high : 16 - SIDE; };
        __global__ void k(Bits* p) { p[1] = *p; }
        #else
        struct config { char bytes[SIDE]; } config;
        struct Outer { struct { char bytes[2 * SIDE]; } inner; };
        __global__ void k(struct config, decltype(Outer::inner)) {}
        #endif";
    let directory = folder_with(&[("bad.cu", source)]);
    let sizes = ["is 8 on the host and 4 on the device", "is 16 on the host and 8 on the device"];
    let bits = ["the bits of `low` in `Bits` differ", "the bits of `high` in `Bits` differ"];
    for compiler in ["g++", "clang++-19"] {
        for (option, expected) in [("-UBITS", sizes), ("-DBITS", bits)] {
            let arguments = ["-c", "bad.cu", "-std=c++11", "-ccbin", compiler, option];
            let (built, _, messages) = outcome(cu2cl("cc", directory.path()).args(arguments));
            assert!(!built && expected.iter().all(|it| messages.contains(it)), "{messages}");
            assert!(!messages.contains("`same`"), "{messages}");
        }
    }
}

#[test]
fn parameters_that_differ_fail_the_build_or_the_launch() {
    let source = |on_device| {
        format!(
            "#ifdef __CUDA_ARCH__
            __global__ void k({on_device}) {{}}
            #else
            __global__ void k(int) {{}}
            int main() {{ k<<<1, 1>>>(1); return cudaGetLastError() != cudaErrorInvalidDeviceFunction; }}
            #endif"
        )
    };
    let messages = refusal(&source("int, int"));
    assert!(messages.contains("parameters is 1 on the host and 2 on the device"), "{messages}");
    let directory = folder_with(&[("k.cu", &source("int&"))]);
    let (failed_so, _, messages) = outcome(cu2cl("cc", directory.path()).args(["k.cu", "-run"]));
    assert!(
        failed_so && messages.contains("parameter 1 of kernel k has another size"),
        "{messages}"
    );
}

#[test]
fn what_only_one_side_knows_is_no_difference() {
    let source = "#include <type_traits>
        struct Opaque;
        template <class T> struct Holder { T value; };
        __global__ void unfinished(Holder<struct Never>*) {}
        class Locked { Locked(); int bits : 3; int& reference; };
        struct Renamed {
        #ifdef __CUDA_ARCH__
            int device;
        #else
            static_assert(!std::is_default_constructible<Locked>::value, \"\");
            int host;
        #endif
            union { float real; short halves[2]; };
        };
        #ifdef __CUDA_ARCH__
        struct Opaque { int value; };
        #endif
        __device__ struct { int count; } unnamed;
        __global__ void k(Opaque* opaque, Renamed renamed, Locked* locked) {
        #ifdef __CUDA_ARCH__
            opaque->value = renamed.device + sizeof *locked + unnamed.count;
        #endif
        }";
    let directory = folder_with(&[("good.cu", source)]);
    let (built, _, messages) = outcome(cu2cl("cc", directory.path()).args(["-c", "good.cu"]));
    assert!(built && messages.is_empty(), "{messages}");
}

#[test]
fn each_architecture_has_its_own_code() {
    let source = "#include <cstdio>
        __global__ void k() {
            constexpr int list[] = {__CUDA_ARCH_LIST__};
        #if __CUDA_ARCH__ >= 900
            needs_tensor_cores();
        #elif __CUDA_ARCH__ >= 800
            printf(\"newer\");
        #else
            printf(\"%d %d\", list[0], list[3]);
        #endif
        }
        int main() {
            constexpr int list[] = {__CUDA_ARCH_LIST__};
            printf(\"%d %d, \", list[0], list[3]);
            k<<<1, 1>>>();
            cudaDeviceSynchronize();
        }";
    let directory = folder_with(&[("k.cu", source)]);
    let architectures =
        [90, 86, 80, 75].map(|it| format!("-gencode=arch=compute_{it},code=sm_{it}"));
    for linking in ["-rdc=true", "--keep"] {
        let mut command = cu2cl("cc", directory.path());
        let (built, output, messages) =
            outcome(command.args(["k.cu", "-run", linking]).args(&architectures));
        assert!(built && messages.contains("`k` cannot run as sm_90:"), "{messages}");
        assert_eq!(output, "750 900, 750 900");
    }
    let kept = |name| fs::read_to_string(directory.path().join(name));
    assert!(kept("k.sm_80.cl").is_ok() && kept("k.sm_86.cl").is_err());
    let program = fs::read(directory.path().join("a.out")).unwrap();
    let copies = |name| kept(name).unwrap().matches("\"newer\"").count();
    assert!(copies("k.sm_80.cl") > 0 && copies("k.cl") == 0);
    // The table holds each line once, however many translations have it.
    let paths = fs::read_dir(directory.path()).unwrap().map(|entry| entry.unwrap().path());
    let texts = paths.filter(|path| path.extension().is_some_and(|it| it == "cl"));
    let texts: Vec<_> = texts.map(|path| fs::read_to_string(path).unwrap()).collect();
    let lines = texts.iter().flat_map(|text| text.lines()).filter(|it| it.contains("\"newer\""));
    let distinct = std::collections::BTreeSet::from_iter(lines).len();
    assert_eq!(program.windows(7).filter(|it| it == b"\"newer\"").count(), distinct);
}

#[test]
fn objects_that_cannot_be_linked_exactly_are_refused() {
    let directory =
        folder_with(&[("a.cu", "__global__ void a() {}"), ("b.cu", "__global__ void b() {}")]);
    let cc = || cu2cl("cc", directory.path());
    succeed(cc().args(["-dc", "a.cu"]));
    succeed(cc().args(["-dc", "b.cu", "-ftz=true"]));
    let (linked, _, messages) = outcome(cc().args(["-dlink", "a.o", "b.o"]));
    assert!(!linked && messages.contains("of a.cu and b.cu, only one flushes"), "{messages}");

    let mut object = fs::read(directory.path().join("a.o")).unwrap();
    let key = b"{\"version\":\"";
    let version = object.windows(key.len()).position(|it| it == key).unwrap() + key.len();
    object[version] = b'x';
    fs::write(directory.path().join("old.o"), object).unwrap();
    let (linked, _, messages) = outcome(cc().args(["-dlink", "old.o"]));
    assert!(
        !linked && messages.contains("old.o: it was compiled by another version"),
        "{messages}"
    );
}
