//! `sombre run`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use sombre_compiler::{Severity, Target, render_failure};
use sombre_host::{Disk, Options, Permissions};
use sombre_runtime::Settings;

use crate::native::{self, Native};
use crate::program::{Program, uses_colour};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .dba source, a .dbpro project, or a folder that holds one
    program: PathBuf,

    #[command(flatten)]
    options: Options,

    /// Draw with N threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,

    #[command(flatten)]
    permissions: Permissions,

    /// What cl$() gives the program
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut program = Program::load(&arguments.program, &arguments.permissions)?;
    let Some(compiled) = program.compile(Target::Native, Severity::Surprise) else {
        return Ok(ExitCode::from(crate::BAD_INPUT));
    };
    let native = Native::new(compiled)?;
    let disk =
        Disk::for_program(&Path::new(".").join(&program.folder), &program.name, &arguments.permissions)?;
    let writers = disk.writers();
    let settings = Settings {
        name: program.name,
        arguments: arguments.arguments.join(" "),
        threads: arguments.threads.unwrap_or(0).into(),
        project: program.project.settings,
    };
    let sources = program.analysis.sources;
    let status = sombre_host::run(&arguments.options, native::STACK_SIZE, move |host| -> Result<ExitCode> {
        let Some(failure) = native.run(settings, host, Box::new(disk))? else { return Ok(ExitCode::SUCCESS) };
        eprintln!(
            "{}",
            render_failure(&sources, failure.number, &failure.message, &failure.chain, uses_colour())
        );
        Ok(ExitCode::from(crate::RUN_TIME_ERROR))
    });
    // A program that was left behind in a loop has closed nothing.
    writers.flush().context("cannot finish the program's files")?;
    status?.unwrap_or(Ok(ExitCode::SUCCESS))
}
