//! The names of nvcc's options and libraries, by what becomes of them.

/// Options that change no result: they tune NVIDIA's tools or their messages, or ask for less than
/// we do anyway.
pub const IGNORED_SWITCHES: &str = "-lineinfo --generate-line-info -m64 --m64 -restrict \
    --restrict -res-usage --resource-usage -src-in-ptx --source-in-ptx \
    -allow-unsupported-compiler --allow-unsupported-compiler -dlto --dlink-time-opt -nodlink \
    --no-device-link -no-compress --no-compress -err-no -noprof --display-error-number \
    -extra-device-vectorization --extra-device-vectorization -Wreorder \
    -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -Wext-lambda-captures-this \
    -Wdefault-stream-launch -Wmissing-launch-bounds --dont-use-profile -use-local-env \
    --use-local-env -objtemp --objdir-as-tempdir -lto --lto -gen-opt-lto --gen-opt-lto \
    -nohdinitlist --no-host-device-initializer-list -nohdmoveforward \
    --no-host-device-move-forward -no-err-no --no-display-error-number \
    -keep-device-functions --keep-device-functions -jobserver --jobserver";

pub const IGNORED_WITH_VALUE: &str = "-Xnvlink --nvlink-options -Xfatbin \
    -Xarchive --archive-options -code --gpu-code -maxrregcount --maxrregcount -t --threads \
    -split-compile --split-compile -cudadevrt --cudadevrt -diag-suppress \
    --diag-suppress -diag-warn --diag-warn -diag-error --diag-error -compress-mode \
    --compress-mode \
    -ftemplate-backtrace-limit --ftemplate-backtrace-limit -Ofc --Ofast-compile -opt-info \
    --optimization-info -ldir --libdevice-directory -target-dir --target-directory \
    -brief-diag --brief-diagnostics -jtd --jump-table-density -frandom-seed --frandom-seed \
    -split-compile-extended --split-compile-extended -device-stack-protector \
    --device-stack-protector -device-entity-has-hidden-visibility \
    --device-entity-has-hidden-visibility";

/// The names of the options that we act on and that take a value: short, then long.
pub const WITH_VALUE: &[(&str, &str)] = &[
    ("-o", "--output-file"),
    ("-I", "--include-path"),
    ("-D", "--define-macro"),
    ("-U", "--undefine-macro"),
    ("-L", "--library-path"),
    ("-l", "--library"),
    ("-O", "--optimize"),
    ("-x", "--x"),
    ("-isystem", "--system-include"),
    ("-include", "--pre-include"),
    ("-std", "--std"),
    ("-ccbin", "--compiler-bindir"),
    ("-Xcompiler", "--compiler-options"),
    ("-Xlinker", "--linker-options"),
    ("-arch", "--gpu-architecture"),
    ("-gencode", "--generate-code"),
    ("-MF", "--dependency-output"),
    ("-MT", "--dependency-target-name"),
    ("-odir", "--output-directory"),
    ("-keep-dir", "--keep-dir"),
    ("-optf", "--options-file"),
    ("-run-args", "--run-args"),
    ("-cudart", "--cudart"),
    ("-fmad", "--fmad"),
    ("-ftz", "--ftz"),
    ("-fp64", "--fp64"),
    ("-prec-div", "--prec-div"),
    ("-prec-sqrt", "--prec-sqrt"),
    ("-Werror", "--Werror"),
    ("-Xcudafe", "--Xcudafe"),
    ("-Xptxas", "--ptxas-options"),
    ("-dopt", "--dopt"),
    ("-Xcicc", "--Xcicc"),
    ("-default-stream", "--default-stream"),
    ("-rdc", "--relocatable-device-code"),
    ("-static-global-template-stub", "--static-global-template-stub"),
    ("-m", "--machine"),
    ("-ftemplate-depth", "--ftemplate-depth"),
];

pub const DEBUG_MACRO: &str = "__CUDACC_DEBUG__";

/// Switches that device code can test for, by their macros.
pub const WITH_MACRO: [(&str, &str); 4] = [
    ("-G --device-debug", DEBUG_MACRO),
    ("-ewp --extensible-whole-program", "__CUDACC_EWP__"),
    ("-expt-relaxed-constexpr --expt-relaxed-constexpr", "__CUDACC_RELAXED_CONSTEXPR__"),
    (
        "-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda",
        "__CUDACC_EXTENDED_LAMBDA__",
    ),
];

/// The runtime stands in for these.
pub const PROVIDED_LIBRARIES: &str =
    "cudart cudart_static cudadevrt cuda culibos curand nvToolsExt";
pub const MISSING_LIBRARIES: &str = "cublas cublasLt cufft cusparse cusolver cudnn nccl nvrtc";

pub fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
