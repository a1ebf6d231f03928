//! Every kind of model can be drawn, and its names stay text.

use treecast_model::Model;
use treecast_report::{Evidence, Picture, Rules, View, overview_text, tree_text};
use treecast_testkit::{Shape, chain, random_model};

fn awkward_models() -> impl Iterator<Item = (u64, Model)> {
    let shape = |seed| Shape { awkward_names: true, ..Shape::varied(seed) };
    (0..60).map(move |seed| (seed, random_model(seed, shape(seed))))
}

fn last_tree(model: &Model) -> View<'_> {
    View { tree: model.trees.len() - 1, ..View::of(model) }
}

#[test]
fn a_still_picture_is_well_formed_and_every_coordinate_is_a_number() {
    for (seed, model) in awkward_models() {
        let text = Picture::Svg.render(last_tree(&model), Evidence::default());
        let document = roxmltree::Document::parse(&text).unwrap_or_else(|e| panic!("{seed}: {e}"));
        for attribute in document.descendants().flat_map(|element| element.attributes()) {
            let value = attribute.value();
            assert!(!value.contains("NaN") && !value.contains("inf"), "{seed}: {attribute:?}");
        }
    }
}

#[test]
fn no_name_ends_a_script_of_the_page() {
    for (seed, model) in awkward_models() {
        let page = Picture::Html.render(last_tree(&model), Evidence::default());
        assert_eq!(page.matches("</script").count(), 2, "seed {seed}");
    }
}

#[test]
fn no_name_puts_a_control_character_in_the_terminal() {
    for (seed, model) in awkward_models() {
        let view = last_tree(&model);
        let styled = [overview_text(&model), tree_text(view, true), Rules::of(view).text()];
        assert!(!styled.concat().contains(['\r', '\t']), "seed {seed}");
        assert!(!styled.concat().contains("two\nlines"), "seed {seed}");
    }
}

#[test]
fn a_very_deep_tree_gets_a_card_for_every_node() {
    let text = Picture::Svg.render(View::of(&chain(2000)), Evidence::default());
    assert_eq!(text.matches("class=\"card\"").count(), 4001);
}
