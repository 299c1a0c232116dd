//! The options of `cu2cl cc`, and the toolkit.

use super::*;
use crate::command::Folder;

/// What the program in `tests/programs/project` prints.
const PROJECT_OUTPUT: &str = "105 108 cudaSuccess\n";

#[test]
fn a_cublas_handle_builds_and_a_call_that_computes_is_named() {
    let source = "#include <cublasLt.h>
        int main() {
            cublasHandle_t handle;
            return cublasCreate(&handle) || cublasSscal(handle, 0, nullptr, nullptr, 1);
        }";
    let messages = refusal(source);
    assert!(messages.contains("cublasSscal_has_no_OpenCL_version"), "{messages}");
    assert!(!messages.contains("cublasCreate"), "{messages}");
}

#[test]
fn one_command_builds_several_files_and_the_program_chooses_its_device() {
    let directory = tempdir().unwrap();
    let sources = ["main.c", "scale.cu", "shift.cu"].map(|name| fixture("project").join(name));
    fs::write(directory.path().join("options"), "-D FACTOR=3\r\n--keep -run").unwrap();
    assert_eq!(
        succeed(cu2cl("cc", directory.path()).args(sources).arg("@options")),
        PROJECT_OUTPUT
    );
    assert!(
        fs::read_to_string(directory.path().join("scale.cl")).unwrap().contains("__kernel void")
    );

    let list = succeed(&mut cu2cl("devices", directory.path()));
    let name = list.strip_prefix("0: ").unwrap().split(" (").next().unwrap();
    for wish in ["0", &name.to_uppercase()] {
        assert_eq!(succeed(program(&directory).env("CU2CL_DEVICE", wish)), PROJECT_OUTPUT);
    }
    let (_, output, messages) = outcome(program(&directory).env("CU2CL_DEVICE", "abacus"));
    assert_eq!(output, "1 2 cudaErrorNoDevice\n");
    assert!(messages.starts_with("cu2cl: CU2CL_DEVICE=abacus matches no"), "{messages}");
    let no_drivers = tempdir().unwrap();
    let (.., messages) = outcome(program(&directory).env("OCL_ICD_VENDORS", no_drivers.path()));
    assert!(messages.contains("found no OpenCL device; install"), "{messages}");
}

/// A copy of the project beside a toolkit, and a way to run a build tool there.
fn project_with_toolkit() -> (TempDir, impl Fn(&str, &[&str]) -> String) {
    let directory = tempdir().unwrap();
    let root = directory.path().to_owned();
    for file in fs::read_dir(fixture("project")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), root.join(file.file_name())).unwrap();
    }
    succeed(cu2cl("toolkit", &root).arg("cuda"));
    let search_path = format!("{}/cuda/bin:{}", root.display(), env::var("PATH").unwrap());
    let run = move |tool: &str, arguments: &[&str]| {
        succeed(Command::new(tool).args(arguments).current_dir(&root).env("PATH", &search_path))
    };
    (directory, run)
}

#[test]
fn make_builds_through_the_toolkit() {
    let (directory, run) = project_with_toolkit();
    run("make", &["-j2"]);
    assert_eq!(succeed(&mut Command::new(directory.path().join("app"))), PROJECT_OUTPUT);
    let rule = fs::read_to_string(directory.path().join("scale.d")).unwrap();
    assert!(rule.starts_with("scale.o: scale.cu") && rule.contains("map.cuh"), "{rule}");
    let (succeeded, _, messages) = outcome(cu2cl("toolkit", directory.path()).arg("."));
    assert!(!succeeded && messages.contains("holds other files"), "{messages}");
}

#[test]
fn cmake_builds_through_the_toolkit() {
    let (directory, run) = project_with_toolkit();
    run("cmake", &["-S", ".", "-B", "build"]);
    run("cmake", &["--build", "build"]);
    assert_eq!(succeed(&mut Command::new(directory.path().join("build/app"))), PROJECT_OUTPUT);
}

#[test]
fn a_dry_run_builds_nothing() {
    let directory = tempdir().unwrap();
    let options = ["--dryrun", "-t0", "-ftz=true", "-default-stream", "per-thread"];
    let (succeeded, _, messages) =
        outcome(cu2cl("cc", directory.path()).arg(fixture("unchecked.cu")).args(options));
    assert!(succeeded && messages.lines().all(|line| line.starts_with("#$ ")), "{messages}");
    assert!(messages.contains("CUDA_API_PER_THREAD_DEFAULT_STREAM=1"), "{messages}");
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
}

#[test]
fn options_reach_both_sides_from_variables_and_through_the_host_compiler() {
    let source = r#"#define SEEN (FIRST + MIDDLE + LAST + INCLUDED + __CUDACC_DEBUG__)
        __global__ void k(float* p) { p[0] = p[0] * p[0] - p[1]; p[1] = SEEN; }
        int main() {
            float* p;
            cudaMallocManaged(&p, 8);
            p[0] = 1 + 1.f / 4096, p[1] = 1 + 1.f / 2048;
            k<<<1, 1>>>(p);
            cudaDeviceSynchronize();
            printf("%g %g %d", p[0], p[1], SEEN);
        }"#;
    let folder = Folder::new().with("a.cu", source).with("v.h", "#define INCLUDED 50000");
    let mut command = cu2cl("cc", &folder.path("."));
    command.args(["a.cu", "-run", "-G", "-UMIDDLE", "-DMIDDLE=300", "-fmad=true"]);
    command.env("NVCC_PREPEND_FLAGS", "-DFIRST=20 -DMIDDLE=0 -Xcompiler -include,v.h");
    assert_eq!(
        succeed(command.env("NVCC_APPEND_FLAGS", "-DLAST=4000 -fmad=false")),
        "0 54321 54321"
    );
}

#[test]
fn a_header_for_the_host_compiler_comes_before_cudas_on_both_sides() {
    let header = "#ifndef GUARD
        #define GUARD
        #include <climits>
        #ifdef CUDART_VERSION
        constexpr int PLACE = 2;
        #else
        constexpr int PLACE = 1;
        #endif
        #endif";
    let source = r#"static_assert(PLACE == EXPECTED && INT_MAX && CUDART_VERSION, "");
        __global__ void k() { static_assert(PLACE == EXPECTED && INT_MAX && CUDART_VERSION, ""); }"#;
    let folder = Folder::new().with("a.cu", source).with("v.h", header);
    folder.run(&["cc", "-c", "a.cu", "-DEXPECTED=1", "-Xcompiler", "-include,v.h"]).success();
    folder.run(&["cc", "-c", "a.cu", "-DEXPECTED=2", "-include", "v.h"]).success();
}

#[test]
fn preprocessed_text_is_that_of_the_first_architecture() {
    let folder = Folder::new().with("a.cu", "seen __CUDA_ARCH__");
    let [first, second] = [90, 80].map(|it| format!("-gencode=arch=compute_{it},code=sm_{it}"));
    let text = folder.run(&["cc", "-E", "a.cu", &first, &second]).success();
    assert_eq!(text.lines().last(), Some("seen 900"));
}

#[test]
fn werror_applies_to_the_warnings_of_both_sides() {
    for test in ["ifdef", "ifndef"] {
        let source =
            format!("#{test} __CUDA_ARCH__\n#warning careful\n#endif\n__global__ void k() {{}}");
        let folder = Folder::new().with("a.cu", source);
        let messages = folder.run(&["cc", "-c", "a.cu", "-Werror", "all-warnings"]).failure();
        assert!(messages.contains("careful") && !folder.path("a.o").exists(), "{messages}");
        folder.run(&["cc", "-c", "a.cu", "-Werror", "all-warnings", "-w"]).success();
    }
    let sound = Folder::new();
    let source = fixture("project/scale.cu");
    sound
        .run(&["cc", "-c", "-DFACTOR=1", "-Werror=all-warnings", source.to_str().unwrap()])
        .success();
}

#[test]
fn only_device_code_gets_the_macros_of_an_architectures_suffix() {
    let source = r#"__host__ __device__ int seen() {
        #ifdef __CUDA_ARCH_FEAT_SM90_ALL
            return __CUDA_ARCH_SPECIFIC__;
        #endif
            return 1;
        }
        __global__ void k(int* p) { *p = seen(); }
        int main() {
            int* p;
            cudaMallocManaged(&p, 4);
            k<<<1, 1>>>(p);
            cudaDeviceSynchronize();
            printf("%d %d", seen(), *p);
        }"#;
    let folder = Folder::new().with("a.cu", source);
    assert_eq!(folder.run(&["cc", "a.cu", "-run", "-arch=sm_90a"]).success(), "1 900");
}
