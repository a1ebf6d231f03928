//! The files that `show` and `train` draw. The page's behaviour is tested in `test_page.py`.

use treecast_testkit::{Shape, random_model};

use crate::support::{Run, Scratch, repo};
use crate::{show, tennis, trained};

#[test]
fn the_picture_in_the_manual_is_current() {
    let options = ["--target", "species", "--max-leaves", "5", "-o", "tree.svg"];
    let committed = std::fs::read_to_string(repo("docs/penguins.svg")).unwrap();
    assert!(
        trained("penguins", &options).read("tree.svg") == committed,
        "redraw docs/penguins.svg with the command under it in docs/explaining.md"
    );
}

#[test]
fn a_page_has_a_confusion_matrix_or_residuals_only_when_it_is_given_rows() {
    for (target, panel) in [("species", "id=\"confusion\""), ("body_mass_g", "id=\"residuals\"")] {
        let scratch = trained("penguins", &["--target", target, "--max-depth", "2"]);
        show(&scratch, &["-o", "bare.html"]);
        show(&scratch, &["-o", "full.html", "--data", "data.csv"]);
        let has_panel = ["bare.html", "full.html"].map(|page| scratch.read(page).contains(panel));
        assert_eq!(has_panel, [false, true], "{target}");
    }
}

#[test]
fn a_picture_replaces_only_another_picture() {
    let scratch = tennis();
    for _ in 0..2 {
        show(&scratch, &["-o", "a.svg", "-o", "a.dot", "-o", "a.html"]);
    }
    scratch.write("mine.svg", "<svg/>");
    scratch.treecast(&["show", "model.json", "-o", "mine.svg"]).fails(1, &["--force"]);
    scratch.treecast(&["show", "model.json", "-o", "a.png"]).fails(2, &[".svg, .dot or .html"]);
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_every_kind_of_tree_without_complaint() {
    let scratch = Scratch::default();
    for seed in 0..20 {
        let model =
            random_model(seed, Shape { awkward_names: true, depth: 3, ..Shape::varied(seed) });
        scratch.write("model.json", model.to_json());
        show(&scratch, &["-o", "tree.dot"]);
        let run = Run::of(scratch.command("dot").args(["-Tsvg", "tree.dot"])).succeeds();
        assert_eq!(run.stderr, "", "seed {seed}");
    }
}
