//! A truncated, cyclic or absurdly sized file gets an error that names the place and the cause.

use treecast_import::load;

use crate::case::{Case, LIGHTGBM, ONNX, XGBOOST_JSON, XGBOOST_UBJSON, edited, fixture};
use crate::support::{Run, Scratch};

/// Imports a file with 256 MiB of address space, where the system can set such a cap.
fn import_capped(bytes: &[u8]) -> Run {
    let scratch = Scratch::default();
    scratch.write("model", bytes);
    let arguments = ["import", "model", "-o", "ours.json"];
    if !cfg!(target_os = "linux") {
        return scratch.treecast(&arguments);
    }
    let shell = ["-c", "ulimit -v 262144 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_treecast")];
    Run::of(scratch.command("sh").args(shell).args(arguments))
}

#[track_caller]
fn assert_error(bytes: Vec<u8>, fragments: &[&str]) {
    import_capped(&bytes).fails(1, fragments);
}

#[test]
fn a_truncated_file_is_refused_unless_it_still_holds_the_whole_model() {
    for name in [XGBOOST_JSON, XGBOOST_UBJSON, LIGHTGBM, ONNX] {
        let bytes = fixture(name);
        let whole = load(&bytes).unwrap().model;
        for length in 0..bytes.len() {
            // LightGBM's trailer is optional, and without it the levels have codes for names.
            if let Ok(part) = load(&bytes[..length]) {
                assert_eq!(part.model.sum, whole.sum, "{name} cut to {length} bytes");
                let has_all =
                    part.model.features == whole.features && part.model.trees == whole.trees;
                let says_so = part.notes.iter().any(|note| note.contains("no level names"));
                assert!(has_all || says_so, "{name} cut to {length} bytes");
            }
        }
    }
    assert_error(fixture(XGBOOST_JSON)[..900].into(), &["XGBoost JSON", "EOF", "column 900"]);
    assert_error(fixture(XGBOOST_UBJSON)[..900].into(), &["XGBoost UBJSON", "cut short"]);
    assert_error(fixture(LIGHTGBM)[..900].into(), &["LightGBM", "cut short"]);
    assert_error(fixture(ONNX)[..900].into(), &["ONNX", "cut short"]);
}

#[test]
fn a_cycle_or_a_lost_child_is_found() {
    let children = |first_two| edited(XGBOOST_JSON, "\"left_children\":[1,3", first_two);
    assert_error(children("\"left_children\":[1,0"), &["tree 0, node 0", "reached twice"]);
    assert_error(children("\"left_children\":[1,99"), &["tree 0, node 99", "does not exist"]);
    let children = |first_two| edited(LIGHTGBM, "left_child=-1 5", first_two);
    assert_error(children("left_child=-1 0"), &["tree 0, node 0", "reached twice"]);
    assert_error(children("left_child=-1 99"), &["tree 0, node 1", "99 does not exist"]);
    let child =
        |id: &str| edited(ONNX, "nodes_truenodeids@\x01", format!("nodes_truenodeids@{id}"));
    assert_error(child("\x00"), &["tree 0, node 0", "reached twice"]);
    assert_error(child("\x7f"), &["tree 0, node 0", "127 does not exist"]);
}

#[test]
fn a_stated_size_is_not_trusted() {
    let setting = |key: &str, value: &str| {
        edited(
            XGBOOST_JSON,
            format!("\"{key}\":\"{value}"),
            format!("\"{key}\":\"2000000000{value}"),
        )
    };
    assert_error(setting("num_class", "0"), &["classes (the limit is"]);
    assert_error(setting("num_trees", "2"), &["num_trees"]);
    assert_error(setting("num_nodes", "11"), &["tree 0", "num_nodes"]);
    assert_error(setting("size_leaf_vector", "1"), &["tree 0", "leaves"]);
    let features = "\"num_class\":\"0\",\"num_feature\":\"";
    assert_error(
        edited(XGBOOST_JSON, features, format!("{features}200000000")),
        &["features (the limit"],
    );

    assert_error(edited(XGBOOST_UBJSON, "[$d#L\0\0\0\0", "[$d#L\x7f\0\0\0"), &["cut short"]);
    assert_error(edited(XGBOOST_UBJSON, "[$d#L\0\0\0\0", "[$Z#L\x7f\0\0\0"), &["typed list"]);

    let setting = |key: &str| edited(LIGHTGBM, key, format!("{key}20000000"));
    assert_error(setting("max_feature_idx="), &["features (the limit is"]);
    assert_error(setting("num_tree_per_iteration="), &["classes (the limit is"]);
    assert_error(setting("num_leaves="), &["tree 0", "num_leaves"]);
    assert_error(setting("cat_boundaries=0 3 "), &["tree 0", "category lists"]);
    assert_error(edited(LIGHTGBM, " -1:32:", " -1:2000000000:"), &["category codes (the limit"]);
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nested = "[".repeat(1 << 20);
    assert_error(format!("{{U\x01a{nested}").into(), &["nesting is too deep"]);
    let booster = "{\"name\":\"dart\",\"gbtree\":".repeat(1 << 16);
    let json = format!("{{\"learner\":{{\"attributes\":{{}},\"gradient_booster\":{booster}");
    assert_error(json.into(), &["recursion limit"]);
    assert_error(
        edited(LIGHTGBM, "pandas_categorical:", format!("pandas_categorical:{nested}")),
        &["pandas_categorical"],
    );
}

#[test]
fn a_chain_of_twenty_thousand_splits_is_a_sound_model() {
    let splits = 20_000;
    let list = |count: i32, entry: &dyn Fn(i32) -> i32| -> String {
        (0..count).map(|index| format!("{} ", entry(index))).collect()
    };
    let text = format!(
        "tree\nnum_tree_per_iteration=1\nmax_feature_idx=0\nobjective=regression\n\
         feature_names=x\nfeature_infos=[0:1]\nTree=0\nnum_leaves={}\nsplit_feature={zeros}\n\
         decision_type={zeros}\nthreshold={}\nleft_child={}\nright_child={}\nleaf_value={}\n\
         end of trees\n",
        splits + 1,
        list(splits, &|split| split),
        list(splits, &|split| !split),
        list(splits, &|split| if split + 1 < splits { split + 1 } else { !splits }),
        list(splits + 1, &|leaf| leaf),
        zeros = list(splits, &|_| 0),
    );
    import_capped(text.as_bytes()).succeeds();
    assert_eq!(load(text.as_bytes()).unwrap().model.margin(&[19_998.5]), [19_999.0]);
}

#[test]
fn text_saved_on_windows_gives_the_same_model() {
    for Case { path, .. } in Case::fixtures() {
        if path.extension().is_some_and(|end| end == "txt" || end == "json") {
            let text = std::fs::read_to_string(&path).unwrap();
            let resaved = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
            assert_eq!(load(resaved.as_bytes()).unwrap(), load(text.as_bytes()).unwrap());
        }
    }
}
