//! No command loses a file, or leaves some of its outputs written.

use crate::with_loan;

#[test]
fn a_file_that_treecast_did_not_write_needs_force() {
    let scratch = with_loan();
    scratch.write("main.rs", "fn main() {}");
    let compile = ["compile", "loan.json", "-o", "loan.h", "-o", "main.rs"];
    scratch.treecast(&compile).fails(1, &["main.rs", "--force"]);
    assert_eq!(scratch.read("main.rs"), "fn main() {}");
    assert!(!scratch.path("loan.h").exists());
    scratch.treecast(&[&compile[..], &["--force"]].concat()).succeeds();
    scratch.treecast(&compile).succeeds();
    assert!(scratch.read("main.rs").contains("pub fn predict"));
}

#[test]
fn an_input_is_never_replaced() {
    let scratch = with_loan();
    let model = scratch.read("loan.json");
    std::fs::hard_link(scratch.path("loan.json"), scratch.path("twin.h")).unwrap();
    let compile = ["compile", "loan.json", "-o", "twin.h", "--force"];
    scratch.treecast(&compile).fails(1, &["twin.h is an input"]);
    scratch.treecast(&["import", "loan.json", "-o", "./loan.json", "--force"]).fails(1, &["input"]);
    assert_eq!(scratch.read("loan.json"), model);
}

#[test]
fn one_bad_output_stops_them_all() {
    let scratch = with_loan();
    for (bad, status, cause) in [
        ("absent/loan.rs", 1, "folder does not exist"),
        ("./loan.h", 2, "named twice"),
        ("loan.sql", 2, "--dialect"),
    ] {
        scratch
            .treecast(&["compile", "loan.json", "-o", "loan.h", "-o", bad])
            .fails(status, &[cause]);
        assert!(!scratch.path("loan.h").exists(), "{bad}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_an_unchanged_file_is_left_alone() {
    let scratch = with_loan();
    scratch.write("real.rs", "");
    std::os::unix::fs::symlink("real.rs", scratch.path("link.rs")).unwrap();
    let write = || {
        scratch.treecast(&["compile", "loan.json", "-o", "link.rs"]).succeeds();
        std::os::unix::fs::MetadataExt::ino(&scratch.path("real.rs").metadata().unwrap())
    };
    assert_eq!(write(), write());
    assert!(scratch.path("link.rs").is_symlink() && scratch.read("real.rs").contains("predict"));
}
