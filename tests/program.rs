//! The `vvrkhs` program, for the tests of compatibility.

fn main() -> std::process::ExitCode {
    vvrkhs_cli::main()
}
