//! The `cu2cl` command.

fn main() -> std::process::ExitCode {
    cu2cl::cli::main()
}
