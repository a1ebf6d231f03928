//! The model behind `treecast.Model`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::OnceLock;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use treecast::embedded::{self, with_notes};
use treecast_import::scikit_learn;
use treecast_model::{Feature, FeatureId};
use treecast_report::{Evidence, Picture, View};

use crate::fault::{raise, report, warn};
use crate::frame::{self, Frame};
use crate::predict::Job;
use crate::runner::{Answer, Runner};

/// A notebook shows this many levels of a tree, since more would not fit on a screen.
const DRAWN_DEPTH: usize = 4;

/// Planned at the first prediction, which a model that is only compiled never needs.
type LazyRunner<'a> = OnceLock<Runner<'a>>;

self_cell::self_cell!(
    struct Planned {
        owner: treecast_model::Model,
        #[not_covariant]
        dependent: LazyRunner,
    }
);

/// A checked model.
#[pyclass(frozen, module = "treecast._native")]
pub struct Model {
    planned: Planned,
    /// The features that some split reads.
    used: Vec<FeatureId>,
}

#[derive(FromPyObject)]
enum Rows<'py> {
    Doubles(PyReadonlyArray2<'py, f64>),
    Singles(PyReadonlyArray2<'py, f32>),
    Frame(Frame<'py>),
}

impl From<treecast_model::Model> for Model {
    fn from(model: treecast_model::Model) -> Self {
        Self { used: model.used_features(), planned: Planned::new(model, |_| OnceLock::new()) }
    }
}

impl Model {
    fn model(&self) -> &treecast_model::Model {
        self.planned.borrow_owner()
    }

    fn with_job<T>(
        &self,
        answer: Answer,
        threads: Option<NonZeroUsize>,
        work: impl FnOnce(Job<'_>) -> T,
    ) -> T {
        self.planned.with_dependent(|model, lazy| {
            let runner = lazy.get_or_init(|| Runner::new(model));
            work(Job { model, runner, answer, threads })
        })
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        treecast_model::Model::from_json(text.as_bytes()).map(Self::from).map_err(raise)
    }

    /// Each feature's name, with its levels.
    fn features(&self) -> Vec<(&str, Vec<&str>)> {
        let features = self.model().features.iter();
        features.map(|feature| (&*feature.name, feature.level_names().collect())).collect()
    }

    /// The slots that some split reads.
    fn used_slots(&self) -> Vec<usize> {
        self.used.iter().map(|id| id.index()).collect()
    }

    /// Whether an array of numbers holds flat rows. XGBoost, LightGBM and ONNX take codes in an
    /// array. Elsewhere, a category whose levels are numbers is given those numbers themselves.
    fn takes_flat_rows(&self) -> bool {
        let model = self.model();
        let takes_codes =
            model.origin.library.as_ref().is_some_and(|of| of != scikit_learn::LIBRARY);
        let holds_values = |feature: &Feature| {
            let numbers: Result<Vec<f64>, _> = feature.level_names().map(str::parse).collect();
            let codes = (0..feature.level_count()).map(f64::from);
            numbers.is_ok_and(|numbers| !codes.eq(numbers))
        };
        takes_codes || !model.features.iter().any(holds_values)
    }

    fn target(&self) -> (&str, &[String]) {
        (&self.model().target.name, &self.model().target.classes)
    }

    /// Each row's answer, one row after another. A class is its index.
    fn answer<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'py>,
        answer: Answer,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let answered = match &rows {
            Rows::Doubles(rows) => {
                let rows = rows.as_array();
                py.detach(|| self.with_job(answer, threads, |job| job.on_doubles(rows)))
            }
            Rows::Singles(rows) => {
                let rows = rows.as_array();
                py.detach(|| self.with_job(answer, threads, |job| job.on_any_array(rows)))
            }
            Rows::Frame(frame)
                if let Some(slots) = frame::as_slots(frame, self.model(), &self.used) =>
            {
                let row_count = slots[0].1.len();
                py.detach(|| self.with_job(answer, threads, |job| job.on_slots(row_count, &slots)))
            }
            Rows::Frame(frame) => {
                let columns = frame::columns(frame);
                let work = || self.with_job(answer, threads, |job| job.on_columns(columns));
                let (answers, notes) = py.detach(work).map_err(raise)?;
                warn(py, notes)?;
                Ok(answers)
            }
        };
        Ok(answered.map_err(raise)?.into_pyarray(py))
    }

    /// Source code, for `options` as on the command line.
    fn compile(&self, py: Python<'_>, options: Vec<String>) -> PyResult<String> {
        report(py, py.detach(|| with_notes(|| embedded::compile(self.model(), options))))
    }

    /// Writes the file that the extension of `path` asks for.
    fn save(&self, py: Python<'_>, path: PathBuf, options: Vec<String>) -> PyResult<()> {
        report(py, py.detach(|| with_notes(|| embedded::save(self.model(), path, options))))
    }

    fn json(&self) -> String {
        self.model().to_json()
    }

    /// A single tree in full, or an overview of many.
    fn text(&self) -> String {
        let styled = match self.model().single_tree() {
            Some(_) => treecast_report::tree_text(View::of(self.model()), false),
            None => treecast_report::overview_text(self.model()),
        };
        anstream::adapter::strip_str(&styled).to_string()
    }

    fn score_count(&self) -> usize {
        self.model().score_count()
    }

    fn tree_count(&self) -> usize {
        self.model().trees.len()
    }

    /// The top of the first tree.
    fn svg(&self) -> String {
        let view = View { depth: Some(DRAWN_DEPTH), ..View::of(self.model()) };
        Picture::Svg.render(view, Evidence::default())
    }
}
