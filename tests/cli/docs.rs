//! The manual's commands work, and its links lead somewhere.
//!
//! A block fenced as `sh` runs. One fenced as `console` needs the reader's own files or tools.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::support::{Run, Scratch, repo};

fn pages_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = |path: PathBuf| if path.is_dir() { pages_under(&path) } else { vec![path] };
    paths.flat_map(pages).filter(|path| path.extension().is_some_and(|end| end == "md")).collect()
}

fn pages() -> Vec<PathBuf> {
    [vec![repo("README.md").into()], pages_under(repo("docs").as_ref())].concat()
}

#[cfg(unix)]
#[test]
fn every_pages_commands_succeed() {
    let run_page = |page: &PathBuf| {
        let text = std::fs::read_to_string(page).unwrap();
        let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let script = String::from_iter(blocks).replace("cargo run --release --", "treecast");
        let scratch = Scratch::default();
        Run::of(scratch.command("cp").args(["-R", &repo("examples"), "."])).succeeds();
        let setup = "PATH=\"${1%/*}:$PATH\"; echo \"$0\" >&2";
        let mut shell = scratch.command("sh");
        shell.args(["-exc", &format!("{setup}\n{script}")]).arg(page);
        Run::of(shell.arg(env!("CARGO_BIN_EXE_treecast"))).succeeds();
        script.matches("treecast ").count()
    };
    assert!(pages().par_iter().map(run_page).sum::<usize>() > 10);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose = String::from_iter(text.split("```").step_by(2));
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            let has_anchor = || anchors(&target).iter().any(|heading| heading == anchor);
            assert!(anchor.is_empty() || has_anchor(), "{}: {link}", page.display());
        }
    }
}

fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    let text = std::fs::read_to_string(page).unwrap();
    text.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn completions_and_manual_pages_know_the_options() {
    let scratch = Scratch::default();
    assert!(scratch.treecast(&["completions", "bash"]).succeeds().stdout.contains("--max-depth"));
    assert!(scratch.treecast(&["man"]).succeeds().stdout.contains(".TH treecast 1"));
    scratch.treecast(&["man", "pages"]).succeeds();
    assert!(scratch.read("pages/treecast-train.1").contains(r"\-\-max\-depth"));
}
