//! What kernels and the runtime expect of each other: the table, `printf` and textures.

use super::*;

#[test]
fn an_object_of_another_version_is_named_as_the_cause() {
    let directory = tempdir().unwrap();
    let source = "__global__ void k() {}\nint main() { k<<<1, 1>>>(); return cudaGetLastError(); }";
    fs::write(directory.path().join("old.cu"), source).unwrap();
    succeed(cu2cl("cc", directory.path()).args(["-c", "old.cu"]));

    let header = fs::read_to_string(path("src/runtime/source/kernels/table.h")).unwrap();
    let digits = &header.split_once("table_version = 0x").unwrap().1[..16];
    let version = u64::from_str_radix(digits, 16).unwrap().to_le_bytes();
    let object = directory.path().join("old.o");
    let mut bytes = fs::read(&object).unwrap();
    let place = bytes.windows(8).position(|word| word == version).unwrap();
    bytes[place] ^= 1;
    fs::write(&object, bytes).unwrap();

    succeed(cu2cl("cc", directory.path()).arg("old.o"));
    let (succeeded, _, messages) = outcome(&mut program(&directory));
    assert!(!succeeded && messages.contains("compiled by another version of cu2cl"), "{messages}");
}

#[test]
fn kernels_print_whole_lines_in_order_when_the_host_waits() {
    assert_eq!(run_whole_program(&fixture("printing.cu"), &[]), "passed\n");
}

#[test]
fn output_that_does_not_fit_its_buffer_is_reported() {
    let directory = tempdir().unwrap();
    let source = directory.path().join("flood.cu");
    let text = r#"#include <cstdio>
        __global__ void k() { for (int i = 0; i < 1 << 20; i++) printf("%.0d%.0d%.0d", i == 0, 0, 0); }
        int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }"#;
    fs::write(&source, text).unwrap();
    let (succeeded, output, messages) = outcome(&mut program(&build(&source, &[])));
    assert!(succeeded && output == "1", "{output}");
    assert!(messages.contains("raise cudaLimitPrintfFifoSize"), "{messages}");
}

#[test]
fn an_unknown_driver_gets_wide_fences_and_denormals_in_software() {
    let layer = build(&fixture("plain_device.cpp"), &["-shared", "-Xcompiler=-fPIC"]);
    let source = layer.path().join("floats.cu");
    let text = r#"#include <cstdio>
        __managed__ float values[2] = {1e-20f};
        __global__ void copy() { __threadfence(); values[1] = values[0]; }
        __global__ void square() { values[1] *= values[1]; }
        __global__ void twice() { values[1] += values[1]; }
        int main() {
            copy<<<1, 1>>>();
            square<<<1, 1>>>();
            twice<<<1, 1>>>();
            cudaDeviceSynchronize();
            printf("%.3g %d", values[1], cudaGetLastError() == cudaSuccess);
        }"#;
    fs::write(&source, text).unwrap();
    for (option, expected) in [("-ftz=false", "2e-40 1"), ("-ftz=true", "0 1")] {
        let directory = build(&source, &[option]);
        let mut command = program(&directory);
        let (_, output, messages) =
            outcome(command.env("OPENCL_LAYERS", layer.path().join("a.out")));
        assert!(output == expected && messages.contains("-cl-std=CL3.0"), "{output}\n{messages}");
        let notices = messages.matches("slowly; build with -ftz=true").count();
        assert_eq!(notices, usize::from(option == "-ftz=false"), "{messages}");
        // PoCL itself has them.
        let (_, output, messages) = outcome(&mut program(&directory));
        assert_eq!([output, messages], [expected, ""]);
    }
}

#[test]
fn each_setting_of_a_texture_is_honoured_or_fails() {
    assert_eq!(run_whole_program(&fixture("texture_settings.cu"), &[]), "passed\n");
}

#[test]
fn a_variable_has_the_alignment_that_it_asks_for() {
    assert_eq!(run_whole_program(&fixture("aligned_variables.cu"), &[]), "passed\n");
}
