//! The host and the device read one program: the same macros, headers and layouts.

use super::*;

#[test]
fn both_sides_get_the_host_compilers_macros_and_headers() {
    let hidden = format!("-idirafter{}", fixture("one_view/system").display());
    for options in [
        &["-Xcompiler", "-mavx,-funsigned-char", "--use_fast_math"][..],
        &["-ccbin", "clang++-19", "-std=c++20"],
    ] {
        let options = [options, &["-Xcompiler", &hidden]].concat();
        let directory = build(&fixture("one_view/macros.cu"), &options);
        assert_eq!(succeed(&mut program(&directory)), "42\n", "{options:?}");
    }
}

#[test]
fn the_librarys_types_have_one_layout() {
    for options in
        [&["-O1"][..], &["-ccbin", "clang++-19", "-D_GLIBCXX_USE_CXX11_ABI=0", "-rdc=true"]]
    {
        let directory = build(&fixture("one_view/layouts.cu"), options);
        assert_eq!(succeed(&mut program(&directory)), "3171\n", "{options:?}");
    }
}

#[test]
fn libcudacxx_behaves_alike_on_both_sides() {
    for standard in ["-std=c++17", "-std=c++20"] {
        let directory =
            build(&fixture("one_view/libcudacxx.cu"), &[standard, "--expt-relaxed-constexpr"]);
        assert_eq!(succeed(&mut program(&directory)), "0 0\n", "{standard}");
    }
}

#[test]
fn host_threads_and_a_kernel_wait_on_the_same_objects() {
    let directory = build(&fixture("one_view/waits.cu"), &["-lpthread"]);
    assert_eq!(succeed(&mut program(&directory)), "2 30 0 1\n");
}

/// The device spells the C library's constants in its own way, so each is compared.
#[test]
fn the_c_librarys_constants_have_one_value() {
    let (mut includes, mut records) = (String::new(), String::new());
    for header in ["endian.h", "float.h", "limits.h", "math.h", "stdint.h", "stdio.h", "stdlib.h"] {
        includes += &format!("#include <{header}>\n");
        let text = fs::read_to_string(path("src/headers/standard").join(header)).unwrap();
        let definitions =
            text.lines().filter_map(|it| it.strip_prefix("#define ")?.split_once(' '));
        let constants = definitions.filter(|(name, _)| !name.contains('('));
        records.extend(constants.map(|(name, _)| format!("RECORD({name})\n")));
    }
    assert!(records.lines().count() > 100);
    let source = format!(
        "{includes}#define RECORD(name) *next++ = name, *next++ = sizeof(name);
        __host__ __device__ void record(double* next) {{ {records} }}
        __global__ void probe(double* seen) {{ record(seen); }}
        int main() {{
            double *device, host[1000], *next = host;
            cudaMallocManaged(&device, sizeof host);
            probe<<<1, 1>>>(device);
            cudaDeviceSynchronize();
            record(host);
        #undef RECORD
        #define RECORD(name) for (int i = 0; i < 2; i++, next++, device++) \
                if (*next != *device && !(isnan(*next) && isnan(*device))) puts(#name);
            {records} puts(\"compared\");
        }}"
    );
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("constants.cu"), source).unwrap();
    assert_eq!(
        succeed(&mut program(&build(&folder.path().join("constants.cu"), &[]))),
        "compared\n"
    );
}

#[test]
fn cudas_headers_compile_alone_in_each_language() {
    let headers = ["cub/cub.cuh", "cooperative_groups.h", "cuda/atomic", "cuda_fp8.h", "cuda.h"];
    let folder = tempdir().unwrap();
    let text: String = headers.map(|header| format!("#include <{header}>\n")).concat();
    fs::write(folder.path().join("all.cpp"), text).unwrap();
    fs::write(folder.path().join("plain.c"), "#include <cuda.h>\n#include <cuda_fp16.h>\n")
        .unwrap();
    for standard in ["-std=c++11", "-std=c++14", "-std=c++20"] {
        succeed(cu2cl("cc", folder.path()).args(["-c", standard, "all.cpp", "plain.c"]));
    }
}
