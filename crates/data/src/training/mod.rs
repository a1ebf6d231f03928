//! From untyped cells to a [`Dataset`] to learn from.

pub(crate) mod census;
mod feature;
mod left_out;
mod levels;
mod oddities;
mod plan;
pub(crate) mod target;

use rayon::prelude::*;

use self::census::Census;
use self::feature::Typed;
use self::plan::{Plan, Wish};
use crate::cells::{Cells, drop_rows};
use crate::place::Tally;
use crate::scan::{Head, Piece, Scan};
use crate::{Dataset, Error, Note, Roles, Table, cell};

pub(crate) fn read(table: Table, roles: &Roles) -> Result<(Dataset, Vec<Note>), Error> {
    let earlier = roles.like.iter().flat_map(|model| &model.features);
    let wanted: Vec<&str> = earlier.map(|f| f.name.as_str()).chain([&*roles.target]).collect();
    let (head, scan, mut notes) = Scan::start(table, &wanted)?;
    let plan = Plan::new(&head, roles, &mut notes)?;
    let mut piece = scan.collect(&plan.requests(&head), &mut notes)?;
    let rows_read = piece.places.len();

    let (is_numeric, earlier) = (plan.target_is_numeric, plan.like_target());
    target::drop_unlabelled(&mut piece, &head, plan.target, is_numeric, earlier, &mut notes)?;
    oddities::drop_sums(&mut piece, &mut notes);
    let weights = plan.weight.map(|column| take_weights(&mut piece, &head, column, &mut notes));
    let weights = weights.transpose()?;
    if piece.places.len() == 0 {
        return Err(Error::NoWeight);
    }
    let Piece { columns, places } = piece;
    let mut columns = columns.into_iter();
    let mut census =
        |column| Census::new(columns.next().expect("requested"), &head, column, &places);
    let (target, labels) = target::read(census(plan.target), plan.task, earlier, &mut notes)?;

    let inputs: Vec<(Option<(usize, Cells)>, Wish)> = (plan.features.iter())
        .map(|&(column, wish)| (column.map(|at| (at, columns.next().expect("requested"))), wish))
        .collect();
    let alone = inputs.len() == 1;
    let type_one = |(input, wish): (Option<(usize, Cells)>, Wish)| match (input, wish) {
        (Some((column, cells)), _) => {
            let context = left_out::Context {
                rows_read,
                is_first: column == 0,
                has_header: head.has_header,
                alone,
            };
            feature::read(Census::new(cells, &head, column, &places), wish, context)
        }
        (None, Wish::Like(feature, _)) => Ok(Typed::left_out(feature.clone())),
        (None, _) => unreachable!("only an earlier model's feature can lack a column"),
    };
    // Collected first, so that the error is the first column's on any number of threads.
    let typed: Vec<Result<Typed, Error>> = inputs.into_par_iter().map(type_one).collect();
    let typed = typed.into_iter().collect::<Result<Vec<_>, _>>()?;

    let number_columns = plan.features.iter().zip(&typed).filter(|(_, typed)| typed.is_numbers());
    let mut number_columns: Vec<usize> = number_columns.filter_map(|(plan, _)| plan.0).collect();
    number_columns.extend((!target.is_classification()).then_some(plan.target));
    notes.extend(head.notation_notes(&number_columns));
    if roles.like.is_none() {
        let coded = head.named(&number_columns, |profile| profile.has_codes);
        notes.extend(coded.map(|columns| Note::CodesAsNumbers { columns }));
        notes.extend(left_out::notes(typed.iter().map(|typed| &typed.feature)));
    }
    let mut dataset =
        Dataset { features: Vec::new(), columns: Vec::new(), target, labels, weights };
    for Typed { feature, column, notes: more } in typed {
        dataset.features.push(feature);
        dataset.columns.push(column);
        notes.extend(more);
    }
    notes.extend(oddities::stand_ins(&dataset));
    Ok((dataset, notes))
}

/// Takes the weights from the last of the piece's columns, and drops the rows that weigh nothing.
fn take_weights(
    piece: &mut Piece,
    head: &Head,
    column: usize,
    notes: &mut Vec<Note>,
) -> Result<Vec<f64>, Error> {
    let census = Census::new(piece.columns.pop().expect("requested"), head, column, &piece.places);
    census.require_numbers("another column as --weight")?;
    let mut weights = census.into_numbers();
    let (mut weightless, mut tally) = (Vec::new(), Tally::default());
    for (row, &weight) in weights.iter().enumerate() {
        if weight == 0.0 {
            weightless.push(row as u32);
            tally.count(piece.places.get(row));
        } else if !(weight > 0.0 && weight.is_finite()) {
            let found = if weight.is_nan() { "missing".into() } else { cell::spell(weight) };
            return Err(Error::BadWeight { place: piece.places.get(row), found });
        }
    }
    notes.extend(tally.skipped("with a weight of 0"));
    drop_rows(&mut weights, &weightless);
    piece.drop_rows(&weightless);
    Ok(weights)
}
