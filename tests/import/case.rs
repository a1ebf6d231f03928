//! A saved model with its library's answers, as `oracle/make_cases.py` writes them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use treecast_import::Overrides;
use treecast_model::{Model, Precision};

use crate::support::repo;

// A fixture of each format, for tests that edit or rename one.
pub const XGBOOST_JSON: &str = "xgboost-3.2-binary-logistic-ties.json";
pub const XGBOOST_UBJSON: &str = "xgboost-3.2-binary-logistic-ubj-gaps-frame-wrapped.ubj";
pub const LIGHTGBM: &str = "lightgbm-3.3-binary-gaps-frame-scaled.txt";
pub const ONNX: &str = "onnx-lightgbm-number-gaps-codes.onnx";

pub struct Case {
    /// The model's file.
    pub path: PathBuf,
    pub model: Model,
    /// The type in which the library returned its answers.
    pub precision: Precision,
    /// The level names that the file holds, by slot.
    pub levels: BTreeMap<usize, Vec<String>>,
    pub rows: Vec<Vec<f64>>,
    pub answers: Vec<Answer>,
}

pub struct Answer {
    /// Empty if the library gives no raw scores.
    pub margin: Vec<f64>,
    /// The value, or a probability per class.
    pub outputs: Vec<f64>,
    /// Empty in a regression.
    pub label: String,
}

pub fn fixture_path(name: &str) -> String {
    repo(&format!("tests/import/fixtures/{name}"))
}

pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(fixture_path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

impl Case {
    pub fn fixtures() -> Vec<Self> {
        Self::all_in(Path::new(&fixture_path("")))
    }

    pub fn all_in(folder: &Path) -> Vec<Self> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let mut paths: Vec<_> =
            paths.filter(|path| path.extension().is_some_and(|end| end == "case")).collect();
        assert!(!paths.is_empty(), "no cases in {}", folder.display());
        paths.sort();
        paths.iter().map(|path| Self::read(path)).collect()
    }

    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let mut lines = text.lines();
        let mut header: Value = serde_json::from_str(lines.next().unwrap()).unwrap();
        let path = path.with_file_name(header["model"].as_str().unwrap());
        let missing = serde_json::from_value(header["missing"].take()).unwrap();
        let overrides = Overrides { missing, ..Overrides::default() };
        let loaded = treecast_import::load_with(&fs::read(&path).unwrap(), &overrides);
        let model = loaded.unwrap_or_else(|error| panic!("{}: {error}", path.display())).model;

        let precision = if header["singles"] == true { Precision::F32 } else { Precision::F64 };
        let numbers =
            |text: &str| text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let (rows, answers) = lines
            .map(|line| {
                let parts: Vec<&str> = line.split('|').collect();
                let (margin, outputs) = (numbers(parts[1]), numbers(parts[2]));
                (numbers(parts[0]), Answer { margin, outputs, label: parts[3].into() })
            })
            .unzip();
        let levels = serde_json::from_value(header["levels"].take()).unwrap();
        Self { path, model, precision, levels, rows, answers }
    }
}

/// A fixture with the first `from` in it changed to `to`.
#[track_caller]
pub fn edited(name: &str, from: impl AsRef<[u8]>, to: impl AsRef<[u8]>) -> Vec<u8> {
    let (mut bytes, from) = (fixture(name), from.as_ref());
    let start = bytes.windows(from.len()).position(|part| part == from);
    let start = start.unwrap_or_else(|| panic!("{name} lacks {}", from.escape_ascii()));
    bytes.splice(start..start + from.len(), to.as_ref().iter().copied());
    bytes
}
