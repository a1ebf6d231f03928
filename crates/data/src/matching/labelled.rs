//! A whole table with its labels, in a model's terms.

use rayon::prelude::*;
use treecast_model::{Feature, Model, Value};

use super::slots::{Readers, SlotReader};
use crate::cells::Cells;
use crate::note::List;
use crate::scan::{Piece, Scan};
use crate::training::census::Census;
use crate::training::target;
use crate::{Column, Dataset, Error, Labels, Matching, Note, Table};

pub(crate) fn labelled(
    table: Table,
    model: &Model,
    target_name: Option<&str>,
    matching: &Matching,
) -> Result<(Dataset, Vec<Note>), Error> {
    let is_named = target_name.is_some();
    let target_name = target_name.unwrap_or(&model.target.name);
    let (head, scan, mut notes) = Scan::start_for(table, model, Some(target_name))?;
    if !is_named && head.names.find(target_name)?.is_none() {
        return Err(Error::NoTarget(target_name.into()));
    }
    let (target_column, task) = (head.names.pick(target_name)?, target::task_of(&model.target));
    let Readers { readers, .. } =
        Readers::new(&head, model, matching, Some(target_column), &[], &mut notes)?;

    let is_numeric = head.names.pick_all(&matching.numeric)?.contains(&target_column);
    let earlier = Some(&model.target);
    let target_mode = target::mode(&head, target_column, Some(task), is_numeric);
    let mut requests = vec![(target_column, target_mode)];
    requests.extend(readers.iter().map(|reader| (reader.column, reader.mode)));
    let mut piece = scan.collect(&requests, &mut notes)?;
    target::drop_unlabelled(&mut piece, &head, target_column, is_numeric, earlier, &mut notes)?;
    let Piece { columns: mut cells, places } = piece;
    let census = Census::new(cells.remove(0), &head, target_column, &places);
    let (target, labels) = target::read(census, Some(task), earlier, &mut notes)?;

    let (known, new) = target.classes.split_at(model.target.classes.len());
    if let (Labels::Classes(codes), [text, ..]) = (&labels, new) {
        if codes.iter().all(|&code| code as usize >= known.len()) {
            let (column, classes) = (target_name.into(), List(known).to_string());
            return Err(Error::ForeignClasses { column, text: text.clone(), classes });
        }
        notes.push(Note::NewClasses { classes: new.to_vec() });
    }

    let read = |(reader, cells): (&SlotReader, Cells)| {
        if cells.overflowed() {
            return Err(Error::TooManyLevels(head.names.get(reader.column).into()));
        }
        let (slots, note) = reader.read(cells, &head, &places)?;
        Ok((reader.slot, column(&model.features[reader.slot], slots), note))
    };
    let mut columns = vec![Column::LeftOut; model.features.len()];
    for result in readers.par_iter().zip(cells).map(read).collect::<Vec<_>>() {
        let (slot, column, note) = result?;
        columns[slot] = column;
        notes.extend(note);
    }
    let features = model.features.clone();
    Ok((Dataset { features, columns, target, labels, weights: None }, notes))
}

fn column(feature: &Feature, slots: Vec<f64>) -> Column {
    if feature.is_number() {
        return Column::Numbers(slots);
    }
    let code = |slot| match feature.read(slot) {
        Value::Level(code) => code,
        Value::Missing => Column::MISSING,
        _ => Column::UNSEEN,
    };
    Column::Codes(slots.into_iter().map(code).collect())
}
