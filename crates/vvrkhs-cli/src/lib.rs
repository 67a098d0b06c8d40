//! The inside of the `vvrkhs` program. Nothing here is a stable interface: depend on the `vvrkhs` crate instead.

mod arguments;
#[doc(hidden)]
pub mod chart;
mod commands;
mod console;
mod dataset;
mod output;
mod plots;
mod reader;
mod summary;
mod text;
mod training;
mod writer;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, WrongCall};
use console::Console;

/// Runs the program on the process's arguments.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let console = Console::new(arguments.quiet);
    match commands::run(&arguments, &console) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever closed the pipe has all that they wanted.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            console.say("error", format_args!("{error:#}"));
            ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
        }
    }
}
