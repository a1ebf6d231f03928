//! `treecast completions` and `treecast man`: the command's own description, for other programs.

use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::output::print;

#[derive(clap::Args)]
pub struct CompletionArgs {
    /// The shell that will read them
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Write a page for every command into this folder, in place of printing the main one
    folder: Option<PathBuf>,
}

pub fn completions(args: &CompletionArgs, mut command: Command) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "treecast", &mut script);
    print(&String::from_utf8(script)?)
}

pub fn man(args: &ManArgs, command: Command) -> anyhow::Result<()> {
    if let Some(folder) = &args.folder {
        fs_err::create_dir_all(folder)?;
        return Ok(clap_mangen::generate_to(command, folder)?);
    }
    let mut page = Vec::new();
    Man::new(command).render(&mut page)?;
    print(&String::from_utf8(page)?)
}
