//! The help of every command as one Markdown page.

use clap::{Command, CommandFactory};

use crate::arguments::Arguments;

pub(super) fn page() -> String {
    let mut program = Arguments::command().term_width(110).disable_help_subcommand(true);
    program.build();
    format!(
        "# Command reference\n\n`cargo xtask codegen` writes this page from the program's help.\n{}",
        sections(&mut program)
    )
}

fn sections(command: &mut Command) -> String {
    let name = command.get_bin_name().unwrap_or(command.get_name()).to_owned();
    let own = format!(
        "\n## `{name}`\n\n```text\n{}\n```\n",
        command.render_help().to_string().trim_end()
    );
    own + &command
        .get_subcommands_mut()
        .filter(|below| !below.is_hide_set())
        .map(sections)
        .collect::<String>()
}
