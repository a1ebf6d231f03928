//! LightGBM's text model.
//!
//! Raw scores match `Booster.predict(rows, raw_score=True)` on doubles: a plain sum of the leaves.

mod columns;
mod objective;
mod pandas;
mod text;
mod tree;

use treecast_model::{Codes, Draft, Feature, FeatureId, Sum};

use crate::reading::{self, Reading};
use crate::{Error, Rounds, levels, limits};
use columns::Column;
use objective::Objective;
use text::File;
use tree::Translator;

pub(crate) fn read(bytes: &[u8], rounds: Rounds) -> Result<Reading, Error> {
    let file = File::parse(bytes)?;
    let header = &file.header;
    let score_count = limits::CLASSES.admit(header.value("num_tree_per_iteration")?)?;
    if score_count == 0 || file.trees.len() % score_count != 0 {
        let cause = format!("{} trees do not make rounds of {score_count}", file.trees.len());
        return Err(header.damaged(cause));
    }
    let objective = Objective::of(header.text("objective"), score_count)?;
    let (names, columns) = columns::read(&file)?;

    let round_count = rounds.count(file.trees.len() / score_count, None)?;
    let mut translator = Translator::new(columns.len());
    let sections = file.trees[..round_count * score_count].iter().enumerate();
    let trees = sections.map(|(index, section)| {
        Ok(translator.tree(index, section)?.adding_to(index % score_count))
    });
    let trees = trees.collect::<Result<_, Error>>()?;
    let features = names.into_iter().zip(&columns).enumerate().map(|(slot, (name, column))| {
        let missing_band = translator.missing_band(slot, name)?;
        Ok(Feature { missing_band, ..Feature::new(name, column.as_number()) })
    });

    let is_forest = header.text("average_output").is_some();
    let learner = if is_forest { "rf" } else { file.parameter("boosting").unwrap_or("gbdt") };
    let mut reading = Reading::new(Draft {
        origin: reading::origin("lightgbm", learner, Some(objective.name)),
        target: reading::numbered_target(objective.class_count),
        features: features.collect::<Result<_, Error>>()?,
        trees,
        sum: Sum {
            divisor: if is_forest { round_count as f64 } else { 1.0 },
            undivided_margin: is_forest,
            ..Sum::plain(score_count)
        },
        link: objective.link,
        rule: objective.rule,
    });
    if objective.name == objective::CUSTOM {
        reading.notes.push("the objective is custom, so predictions are raw scores".into());
    }
    let categories = (0..).map(FeatureId).zip(&columns).filter_map(|(id, column)| match *column {
        Column::Category { code_count } => Some((id, code_count)),
        _ => None,
    });
    levels::number(&mut reading, categories, Codes::Truncated)?;
    pandas::name_levels(&mut reading, &file, &columns)?;
    Ok(reading)
}
