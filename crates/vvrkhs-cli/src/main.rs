//! The `vvrkhs` program.

fn main() -> std::process::ExitCode {
    vvrkhs_cli::main()
}
