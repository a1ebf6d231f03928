//! Hands other libraries' models to the importers.

use numpy::{Element, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use treecast_import::pipeline::Pipeline;
use treecast_import::scikit_learn::{CategorySplits, Ensemble, Estimator, Nodes};
use treecast_import::{Overrides, Source};

use crate::fault::{Error, raise, warn};
use crate::model::Model;

/// What happens around the trees.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Setting {
    /// A [`Pipeline`] as JSON.
    pipeline: Option<String>,
    feature_names: Option<Vec<String>>,
    class_names: Option<Vec<String>>,
    target: Option<String>,
    levels: Vec<(String, Vec<String>)>,
    missing: Vec<String>,
    trees: String,
    /// Whether the result must read the same level names as the library's own `predict`.
    keeps_names: bool,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Fitted<'py> {
    name: String,
    criterion: String,
    feature_names: Vec<String>,
    class_count: usize,
    /// Only a boosted model has one.
    base: Option<Vec<f64>>,
    /// Histogram boosting has none, since its leaves hold the product.
    learning_rate: Option<f64>,
    level_counts: Vec<usize>,
    /// The lists of [`Nodes`] by name.
    trees: Vec<Bound<'py, PyDict>>,
}

/// Reads a model file. Its trees take `sentinel` for missing.
#[pyfunction]
pub fn convert_file(
    py: Python<'_>,
    bytes: &[u8],
    sentinel: Option<f64>,
    setting: Setting,
) -> PyResult<Model> {
    convert(py, Source::File { bytes, sentinel }, setting)
}

/// Reads the attributes of a scikit-learn estimator.
#[pyfunction]
pub fn convert_estimator(py: Python<'_>, fitted: Fitted<'_>, setting: Setting) -> PyResult<Model> {
    let Fitted { name, criterion, feature_names, class_count, level_counts, .. } = fitted;
    let ensemble = match (fitted.base, fitted.learning_rate) {
        (None, _) => Ensemble::Mean,
        (Some(base), Some(learning_rate)) => Ensemble::Boosting { base, learning_rate },
        (Some(base), None) => Ensemble::Histogram { base, level_counts },
    };
    let trees = fitted.trees.iter().map(nodes).collect::<PyResult<_>>()?;
    let estimator = Estimator { name, ensemble, criterion, feature_names, class_count, trees };
    convert(py, Source::ScikitLearn(estimator), setting)
}

fn convert(py: Python<'_>, source: Source<'_>, setting: Setting) -> PyResult<Model> {
    let Setting { pipeline, feature_names, class_names, target, levels, missing, trees, .. } =
        setting;
    let pipeline = pipeline.as_deref().map(serde_json::from_str::<Pipeline>).transpose();
    let pipeline = pipeline.map_err(raise)?;
    let rounds = trees.parse().map_err(|cause| Error::new_err(format!("trees: {cause}")))?;
    let overrides = Overrides { feature_names, class_names, target, levels, missing, rounds };
    let loaded = py.detach(|| treecast_import::convert(source, pipeline.as_ref(), &overrides));
    let loaded = loaded.map_err(raise)?;
    if setting.keeps_names && loaded.lost_names {
        let causes = loaded.notes.join("; ");
        return Err(Error::new_err(format!(
            "cannot convert a model whose level names are blank, or that its library does not \
             save readably; make blank levels NaN before fitting, or pass `levels={{column: names}}` \
             (as a file, it would load with this note: {causes})",
        )));
    }
    warn(py, loaded.notes)?;
    Ok(loaded.model.into())
}

fn nodes(lists: &Bound<'_, PyDict>) -> PyResult<Nodes> {
    Ok(Nodes {
        left: list(lists, "left")?,
        right: list(lists, "right")?,
        feature: list(lists, "feature")?,
        threshold: list(lists, "threshold")?,
        missing_left: list(lists, "missing_left")?,
        values: list(lists, "values")?,
        rows: list(lists, "rows")?,
        weight: list(lists, "weight")?,
        impurity: list(lists, "impurity")?,
        gain: list(lists, "gain")?,
        categories: CategorySplits {
            set_of_node: list(lists, "set_of_node")?,
            sets: list(lists, "sets")?,
        },
    })
}

/// A list that is absent is empty.
fn list<T: Element + Clone>(lists: &Bound<'_, PyDict>, name: &str) -> PyResult<Vec<T>> {
    let Some(array) = lists.get_item(name)? else { return Ok(Vec::new()) };
    Ok(array.extract::<PyReadonlyArray1<'_, T>>()?.as_array().to_vec())
}
