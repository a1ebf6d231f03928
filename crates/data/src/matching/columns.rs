//! Finds the column of each of a model's features.

use treecast_model::Model;

use crate::names::Names;
use crate::scan::Head;
use crate::{Error, Note};

/// The column of each feature, among those that are free. Each `needed` feature has one.
///
/// Columns match by name. Where the model or the table has no real names, they match by position,
/// and then the `spare` ones may or may not be features.
pub(crate) fn match_columns(
    head: &Head,
    model: &Model,
    needed: &[bool],
    is_free: &[bool],
    spare: &[usize],
    notes: &mut Vec<Note>,
) -> Result<Vec<Option<usize>>, Error> {
    let is_generic = has_generic_names(model);
    let columns = by_name(&head.names, model, needed, is_free, is_generic)?;
    // Names that stand for positions all shift when one column is absent, so each must be there.
    let is_needed = |slot: usize| needed[slot] || !head.has_header;
    let Some(lacking) = (0..needed.len()).find(|&slot| is_needed(slot) && columns[slot].is_none())
    else {
        return Ok(columns);
    };
    if head.has_header && (!is_generic || columns.iter().any(Option::is_some)) {
        let mut is_unclaimed = is_free.to_vec();
        columns.iter().flatten().for_each(|&column| is_unclaimed[column] = false);
        return Err(head
            .names
            .absent(&model.features[lacking].name, |column| is_unclaimed[column]));
    }
    let columns = by_position(head, model, is_free, spare)?;
    let first_column = head.names.get(columns[0]).into();
    notes.push(Note::ByPosition { first_feature: model.features[0].name.clone(), first_column });
    Ok(columns.into_iter().map(Some).collect())
}

fn by_name(
    names: &Names,
    model: &Model,
    needed: &[bool],
    is_free: &[bool],
    is_generic: bool,
) -> Result<Vec<Option<usize>>, Error> {
    // LightGBM's `Column_1` is the second column, and our `column_1` is the first.
    let is_namesake =
        |column: usize| is_generic && names.get(column) == Names::for_position(column);
    let mut columns = Vec::new();
    let mut owners: Vec<Option<usize>> = vec![None; names.len()];
    for (slot, feature) in model.features.iter().enumerate() {
        let found =
            names.find(&feature.name).or_else(|e| if needed[slot] { Err(e) } else { Ok(None) });
        let mut column = found?.filter(|&column| is_free[column] && !is_namesake(column));
        // Of `a b` and `a_b`, only the one that is spelled as the column is may have it.
        if let Some(at) = column {
            match owners[at] {
                Some(_) if feature.name != names.get(at) => column = None,
                _ => owners[at].replace(slot).into_iter().for_each(|rival| columns[rival] = None),
            }
        }
        columns.push(column);
    }
    Ok(columns)
}

/// Whether the features are `f0`, `f1` and so on, as libraries name the columns of a bare array.
fn has_generic_names(model: &Model) -> bool {
    let prefixes = ["", "f", "x", "column_", "feature_"];
    prefixes.iter().any(|prefix| {
        let mut names = model.features.iter().map(|feature| &feature.name).enumerate();
        names.all(|(slot, name)| name.eq_ignore_ascii_case(&format!("{prefix}{slot}")))
    })
}

fn by_position(
    head: &Head,
    model: &Model,
    is_free: &[bool],
    spare: &[usize],
) -> Result<Vec<usize>, Error> {
    let (names, features) = (&head.names, model.features.len());
    let mut columns: Vec<usize> = (0..names.len()).filter(|&column| is_free[column]).collect();
    let target = names.find(&model.target.name).ok().flatten().filter(|_| head.has_header);
    let index = (head.has_header && names.get(0) == Names::for_position(0)).then_some(0);
    columns.retain(|&column| Some(column) != target);
    for extra in index.iter().chain(spare.iter().rev()) {
        if columns.len() > features {
            columns.retain(|column| column != extra);
        }
    }
    if columns.len() != features {
        return Err(Error::Positions { features, columns: columns.len() });
    }
    Ok(columns)
}
