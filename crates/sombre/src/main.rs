//! The `sombre` command.

mod cache;
mod check;
mod doc;
mod native;
mod program;
mod run;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The input is wrong: a compile error, or a file that cannot be used. clap gives 2 for wrong usage.
const BAD_INPUT: u8 = 1;
const RUN_TIME_ERROR: u8 = 3;

#[derive(Parser)]
#[command(version, about)]
struct CommandLine {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Compile and run a .dba source, a .dbpro project, or a folder that holds one
    Run(run::Arguments),
    /// Compile only, and report every error and warning
    Check(check::Arguments),
    /// Show a 3D model, to turn with the mouse or the arrow keys
    View(view::Arguments),
    /// Show the help for a BASIC command
    Doc(doc::Arguments),
}

fn main() -> ExitCode {
    let outcome = match CommandLine::parse().action {
        Action::Run(arguments) => run::run(arguments),
        Action::Check(arguments) => Ok(check::check(&arguments)),
        Action::View(arguments) => view::view(arguments),
        Action::Doc(arguments) => doc::show(&arguments),
    };
    outcome.unwrap_or_else(|error| report(&error))
}

fn report(error: &anyhow::Error) -> ExitCode {
    // The reader of a pipe, such as `head`, has seen enough.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::from(BAD_INPUT)
}
