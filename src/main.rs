//! The `cu2cl` command.

fn main() -> std::process::ExitCode {
    cu2cl::cli::run(std::env::args_os()).into()
}
