//! `sombre doc`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, bail};
use sombre_abi::Role;

use crate::program::COMMANDS;

#[derive(clap::Args)]
pub struct Arguments {
    /// The command's name, such as: make object cube
    #[arg(required_unless_present = "list", value_name = "COMMAND")]
    words: Vec<String>,

    /// List every command, and whether it works or is unavailable
    #[arg(long, conflicts_with = "words")]
    list: bool,
}

pub fn show(arguments: &Arguments) -> Result<ExitCode> {
    let mut out = std::io::stdout().lock();
    if arguments.list {
        let mut names: Vec<_> = COMMANDS.names().collect();
        names.sort_unstable();
        for name in names {
            let lacking = COMMANDS.forms(name).all(|(_, form)| form.role == Role::Unavailable);
            writeln!(out, "{name}\t{}", if lacking { "unavailable" } else { "works" })?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    let name = arguments.words.join(" ").to_lowercase();
    let name = name.trim_end_matches("()").split_whitespace().collect::<Vec<_>>().join(" ");
    if COMMANDS.forms(&name).next().is_none() {
        match sombre_compiler::closest(&name, COMMANDS.names()) {
            Some(likely) => bail!("there is no command `{name}`; did you mean `{likely}`?"),
            None => bail!("there is no command `{name}`; `sombre doc --list` names them all"),
        }
    }
    for (_, form) in COMMANDS.forms(&name) {
        match form.role {
            Role::Unavailable => writeln!(out, "{name} is not available in Sombre. {}", form.help)?,
            _ => writeln!(out, "{form}\n\n    {}\n", form.help.replace('\n', "\n    "))?,
        }
    }
    Ok(ExitCode::SUCCESS)
}
