//! From cells to the slots of a model's flat rows.

use treecast_model::{Feature, FeatureKind, Model, Test, Value};

use super::{Lookup, match_columns};
use crate::cell::{self, DecimalMark, Missing, Notation};
use crate::cells::{Cells, Mode};
use crate::note::argument;
use crate::place::Places;
use crate::scan::Head;
use crate::training::census::advice;
use crate::{Column, Error, Matching, Note};

/// Reads one feature's column.
pub(super) struct SlotReader<'a> {
    pub slot: usize,
    pub column: usize,
    pub mode: Mode,
    feature: &'a Feature,
    lookup: Lookup,
    /// Whether the levels are `0`, `1` and so on, so that a cell is itself the slot.
    has_bare_codes: bool,
    /// Whether some split sends missing and unseen values different ways.
    parts_missing_from_unseen: bool,
    notation: Notation,
}

/// The columns of a table that meet a model's features.
pub(super) struct Readers<'a> {
    /// One for each feature that is read.
    pub readers: Vec<SlotReader<'a>>,
    /// Whether every column of the table is a feature.
    pub cover_table: bool,
}

impl<'a> Readers<'a> {
    /// The `taken` column is no feature, and the `spare` ones need not be.
    pub fn new(
        head: &Head,
        model: &'a Model,
        matching: &Matching,
        taken: Option<usize>,
        spare: &[usize],
        notes: &mut Vec<Note>,
    ) -> Result<Self, Error> {
        let mut is_free = vec![true; head.names.len()];
        for column in head.names.pick_all(&matching.ignore)?.into_iter().chain(taken) {
            is_free[column] = false;
        }
        let numeric = head.names.pick_all(&matching.numeric)?;
        let mut needed = vec![false; model.features.len()];
        model.used_features().iter().for_each(|id| needed[id.index()] = true);
        let columns = match_columns(head, model, &needed, &is_free, spare, notes)?;
        let mut parts_missing_from_unseen = vec![false; model.features.len()];
        for split in model.splits() {
            parts_missing_from_unseen[split.feature.index()] |=
                matches!(split.test, Test::Levels { unseen, .. } if unseen != split.missing);
        }

        let reader = |slot: usize| {
            let (feature, column) = (&model.features[slot], columns[slot].expect("needed"));
            let numbers = head.number_mode(column, numeric.contains(&column));
            SlotReader {
                slot,
                column,
                mode: if feature.is_number() { numbers } else { Mode::Texts },
                feature,
                lookup: Lookup::for_feature(feature),
                has_bare_codes: feature
                    .level_names()
                    .zip(0..)
                    .all(|(name, code): (_, u32)| name == code.to_string()),
                parts_missing_from_unseen: parts_missing_from_unseen[slot],
                notation: head.profiles[column].notation,
            }
        };
        let is_offered =
            |slot: usize| columns[slot].is_some() && model.features[slot].left_out.is_none();
        let is_read = |&slot: &usize| needed[slot] || matching.unused_features && is_offered(slot);
        let readers: Vec<SlotReader> = (0..needed.len()).filter(is_read).map(reader).collect();
        let numbers = readers.iter().filter(|reader| reader.feature.is_number());
        notes.extend(head.notation_notes(&Vec::from_iter(numbers.map(|reader| reader.column))));
        Ok(Self { readers, cover_table: columns.iter().flatten().count() == head.names.len() })
    }
}

impl SlotReader<'_> {
    /// A slot per row, and a note on the cells that the model does not know.
    pub fn read(
        &self,
        cells: Cells,
        head: &Head,
        places: &Places,
    ) -> Result<(Vec<f64>, Option<Note>), Error> {
        let column = head.names.get(self.column);
        let slots: Vec<Option<f64>> = cells.texts.iter().map(|t| self.slot_of(t, head)).collect();
        let is_unknown =
            |code: usize| slots[code].is_none_or(|slot| self.feature.read(slot) == Value::Unseen);
        let unrecorded = self.unrecorded_spelling(&cells, head);
        let mut note = unrecorded.is_some().then(|| Note::Unseen {
            column: column.to_owned(),
            count: 0,
            first: None,
            unrecorded: unrecorded.clone(),
        });
        if (0..slots.len()).any(is_unknown)
            && let Some((row, text)) = cells.first_text(is_unknown)
        {
            let (first, text) = (places.get(row), text.to_owned());
            let counts = cells.counts();
            let count = (0..slots.len()).filter(|&code| is_unknown(code)).map(|c| counts[c]).sum();
            let column = column.to_owned();
            note = Some(match self.mode {
                Mode::Texts => {
                    Note::Unseen { column, count, first: Some((text, first)), unrecorded }
                }
                Mode::Numbers { drop_units: true, .. } => {
                    Note::TextAsMissing { column, count, text }
                }
                Mode::Numbers { .. } => {
                    let advice = advice(&text, &numeric_advice(&column));
                    return Err(Error::NotANumber { place: first, column, text, advice });
                }
            });
        }
        let slots: Vec<f64> = slots.iter().map(|slot| slot.unwrap_or(f64::NAN)).collect();
        let mut values = cells.into_numbers(&slots);
        if self.feature.is_number() {
            blank_missing_numbers(self.feature, &head.missing, &mut values);
        }
        Ok((values, note))
    }

    /// A text that is missing here and unseen to generated code, if that can change an answer.
    fn unrecorded_spelling(&self, cells: &Cells, head: &Head) -> Option<String> {
        if !self.parts_missing_from_unseen {
            return None;
        }
        let is_unrecorded = |text: &&str| {
            !text.is_empty()
                && head.missing.contains(text)
                && self.lookup.exact_code(text).is_none()
                && !self.feature.missing.iter().any(|known| known == text)
        };
        cells.texts.iter().find(is_unrecorded).map(String::from)
    }

    /// The slot for a text, unless it is a word in a column of numbers.
    fn slot_of(&self, text: &str, head: &Head) -> Option<f64> {
        if let Some(code) = self.lookup.exact_code(text) {
            return Some(code.into());
        }
        if head.missing.contains(text) || self.feature.missing.iter().any(|known| known == text) {
            return Some(f64::NAN);
        }
        if let FeatureKind::Number { .. } = self.feature.kind {
            return cell::boolean(text).map(f64::from);
        }
        let is_code = self.has_bare_codes && !cell::is_zero_padded(text);
        let bare_code = is_code.then(|| self.notation.read(text)).flatten();
        Some(bare_code.unwrap_or_else(|| self.lookup.code(text).unwrap_or(Column::UNSEEN).into()))
    }
}

pub(crate) fn numeric_advice(column: &str) -> String {
    format!("--numeric {} to drop units and read other text as missing", argument(column))
}

/// Puts NaN for each number that the feature or the user counts as missing.
pub(crate) fn blank_missing_numbers(feature: &Feature, missing: &Missing, values: &mut [f64]) {
    let own = feature.missing.iter().filter_map(|text| DecimalMark::Point.read(text));
    let points = own.chain(missing.sentinels().map(|(_, value)| value)).map(|value| value..=value);
    for range in points.chain(feature.missing_band.map(|band| band.low..=band.high)) {
        values.iter_mut().filter(|value| range.contains(value)).for_each(|value| *value = f64::NAN);
    }
}
