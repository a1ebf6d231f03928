//! What a file tells its reader before the SQL: the columns that it expects, and how exact it is.

use treecast_model::{BaseOrder, Feature, FeatureKind, Model, Tree};

use super::Column;
use super::grammar::BadText;
use super::writer::Writer;
use crate::header::{comment_json, summary};

/// The lines that describe the model and its inputs. A bare expression has no `added` columns.
pub(super) fn lines(writer: &Writer<'_>, added: &[Column]) -> Vec<String> {
    let Writer { grammar, model, .. } = writer;
    let mut lines = vec![String::new(), format!("For {}. {}", grammar.title, summary(model))];
    if !writer.inputs.is_empty() {
        lines.push("It reads these columns, in which NULL is a missing value:".into());
    }
    let features = || writer.inputs.keys().map(|&id| model.feature(id));
    let width = features().map(|it| comment_json(&it.name).chars().count()).max().unwrap_or(0);
    let reads_text = !matches!(grammar.bad_text, BadText::Fails | BadText::FailsOrNull { .. });
    for feature in features() {
        let (name, width) = (comment_json(&feature.name), width.min(32));
        lines.push(format!("  {name:width$}  {}", expected_type(feature, reads_text)));
    }
    if features().any(Feature::is_number) {
        lines.push("Any other text in a number's column stops the query.".into());
    }
    if let Some(first) = added.first() {
        lines.push(format!(
            "The table must not already have a column that the query adds, such as {}.",
            comment_json(&first.name)
        ));
    }
    lines
}

fn expected_type(feature: &Feature, reads_text: bool) -> String {
    let kind = match feature.kind {
        FeatureKind::Number { .. } if reads_text || !feature.missing.is_empty() => {
            "a numeric type, or numbers as text with a decimal point and no grouping"
        }
        FeatureKind::Number { .. } => "a numeric type",
        FeatureKind::Boolean { .. } => "boolean, 0 or 1, or text",
        _ if feature.level_names().all(|level| level.parse::<f64>().is_ok()) => {
            "text, or a numeric type"
        }
        _ => "text",
    };
    let spellings = feature.missing.iter().map(comment_json);
    let band = feature.missing_band.map(|band| match band.low == band.high {
        true => format!("{:?}", band.low),
        false => format!("{:?} to {:?}", band.low, band.high),
    });
    match Vec::from_iter(spellings.chain(band)).as_slice() {
        [] => kind.into(),
        missing => format!("{kind}; also missing: {}", missing.join(", ")),
    }
}

/// How far a raw score that is added up in doubles can be from the same sum in f32.
///
/// Each step in f32 is out by at most half a unit in the last place of the greatest total so far.
pub(super) fn rounding_bound(model: &Model) -> f64 {
    let half_unit = |size: f64| size * f64::from(f32::EPSILON) / 2.0;
    let mut sizes = Vec::from_iter(model.sum.start().iter().map(|start| start.abs()));
    let mut errors = vec![0.0; sizes.len()];
    for tree in &model.trees {
        for offset in 0..tree.width() {
            let score = tree.first_score() + offset;
            sizes[score] += greatest_size(tree, offset);
            errors[score] += half_unit(sizes[score] + errors[score]);
        }
    }
    let finishing_steps =
        u8::from(model.sum.divisor != 1.0) + u8::from(model.sum.base_order == BaseOrder::Last);
    let bound = |score: usize| {
        let size = sizes[score] + errors[score] + model.sum.base[score].abs();
        errors[score] + f64::from(finishing_steps) * half_unit(size)
    };
    (0..sizes.len()).map(bound).fold(0.0, f64::max)
}

fn greatest_size(tree: &Tree, offset: usize) -> f64 {
    tree.leaves().map(|leaf| leaf.values[offset].abs()).fold(0.0, f64::max)
}
