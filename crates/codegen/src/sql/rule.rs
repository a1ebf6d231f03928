//! A rule's conditions as a WHERE clause.

use treecast_model::{Feature, FeatureId, Present, Region};

use super::Dialect;
use super::input::{Input, all_of};
use super::literal::release_line_breaks;
use crate::Error;
use crate::lower::Check;

/// What follows WHERE, to select the rows whose features are in these regions. None is empty.
pub fn where_clause<'a>(
    features: &[Feature],
    conditions: impl IntoIterator<Item = (FeatureId, &'a Region)>,
    dialect: Dialect,
) -> Result<String, Error> {
    let grammar = dialect.grammar();
    let mut tests = Vec::new();
    for (id, region) in conditions {
        let feature = &features[id.index()];
        if *region != Region::all(feature) {
            let input = Input::new(grammar, feature, &grammar.name(&feature.name)?, false);
            tests.push(within(&input, region));
        }
    }
    Ok(if tests.is_empty() { "1 = 1".into() } else { release_line_breaks(&all_of(&tests)) })
}

fn within(input: &Input<'_>, region: &Region) -> String {
    let missing = Some(region.missing);
    let check = match (input, &region.present) {
        (Input::Number(number), &Present::Numbers { above, at_most }) => {
            return number.between(above, at_most, missing);
        }
        (_, Present::Only(levels)) => Check::In(levels.clone()),
        (_, Present::Except(levels)) => Check::NotIn(levels.clone()),
        _ => Check::Never,
    };
    input.test(&check, missing)
}
