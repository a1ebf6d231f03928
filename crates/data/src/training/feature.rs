//! Gives one column its type.

use treecast_model::{Bounds, Codes, Feature, FeatureKind};

use super::census::{Census, Meaning, Verdict};
use super::left_out::{self, Context};
use super::plan::Wish;
use crate::matching::Lookup;
use crate::note::argument;
use crate::{Column, Error, Note, cell};

/// Under `--numeric`, up to this many words become spellings of missing in the model.
const MOST_SPELLINGS: usize = 20;

pub(super) struct Typed {
    pub feature: Feature,
    pub column: Column,
    pub notes: Vec<Note>,
}

impl Typed {
    pub fn left_out(feature: Feature) -> Self {
        Self { feature, column: Column::LeftOut, notes: Vec::new() }
    }

    fn left_out_for(reason: &str, feature: Feature) -> Self {
        Self::left_out(Feature { left_out: Some(reason.into()), ..feature })
    }

    pub fn is_numbers(&self) -> bool {
        matches!(self.column, Column::Numbers(_))
    }
}

pub(super) fn read(census: Census, wish: Wish, context: Context) -> Result<Typed, Error> {
    let name = census.name;
    match wish {
        Wish::Any => infer(census, context),
        Wish::Number => forced_number(census, Feature::number(name)),
        Wish::Category => category(census, None),
        Wish::Like(earlier, is_numeric) => like(census, earlier, is_numeric),
    }
}

fn infer(census: Census, context: Context) -> Result<Typed, Error> {
    let name = census.name;
    let note = match census.verdict() {
        Verdict::Levels(note) => note,
        Verdict::Numbers | Verdict::Unclear => {
            let column = argument(name);
            census.require_numbers(&format!(
                "--numeric {column} to drop units and read other text as missing, or \
                 --categorical {column} to make every value a level"
            ))?;
            let typed = number(census, Feature::number(name));
            let Column::Numbers(values) = &typed.column else { unreachable!("just made") };
            return Ok(match left_out::of_numbers(name, values, context) {
                Some(reason) => Typed::left_out_for(reason, Feature::number(name)),
                None => typed,
            });
        }
    };
    let census = census.into_texts();
    if census.present().all(|(text, _)| cell::boolean(text).is_some()) {
        let spelled = FeatureKind::Boolean { false_spellings: vec![], true_spellings: vec![] };
        return boolean(census, Feature::new(name, spelled));
    }
    if let Some(reason) = left_out::of_texts(&census, context) {
        return Ok(Typed::left_out_for(reason, Feature::category::<&str>(name, [])));
    }
    let mut typed = category(census, None)?;
    typed.notes.extend(note);
    Ok(typed)
}

fn like(mut census: Census, earlier: &Feature, is_numeric: bool) -> Result<Typed, Error> {
    for (meaning, text) in census.meanings.iter_mut().zip(census.cells.texts.iter()) {
        if earlier.missing.iter().any(|spelling| spelling == text) {
            *meaning = Meaning::Missing;
        } else if let Some(value) = cell::boolean(text) {
            *meaning = Meaning::Number(value.into());
        }
    }
    match earlier.kind {
        FeatureKind::Number { .. } if is_numeric => forced_number(census, earlier.clone()),
        FeatureKind::Number { .. } => {
            census.require_numbers(&crate::matching::numeric_advice(census.name))?;
            Ok(number(census, earlier.clone()))
        }
        FeatureKind::Boolean { .. } => boolean(census, earlier.clone()),
        FeatureKind::Category { .. } => category(census, Some(earlier)),
    }
}

/// The texts that mean missing in this column. Those of dropped rows count, since the model will
/// be asked about such rows too.
fn missing_texts(census: &Census) -> Vec<String> {
    let texts = census.cells.texts.iter().zip(&census.meanings);
    let missing = texts.filter(|&(text, &meaning)| meaning == Meaning::Missing && !text.is_empty());
    missing.map(|(text, _)| text.to_owned()).collect()
}

/// The same for a category or boolean, with the commonest other spellings if it has a gap. Its
/// splits may then part missing from unseen, and generated code knows only what the model lists.
fn missing_texts_among_levels(census: &Census) -> Vec<String> {
    let mut texts = missing_texts(census);
    if census.entries().any(|entry| entry.1 == Meaning::Missing) {
        texts.extend(census.missing.commonest().iter().map(|&text| text.to_owned()));
    }
    texts
}

/// Adds to the spellings of missing that `feature` knows. A text that names a level goes on doing so.
fn record_missing(mut texts: Vec<String>, feature: &mut Feature) {
    let levels = feature.spellings();
    texts.retain(|text| levels.iter().all(|(level, _)| level != text));
    feature.missing.extend(texts);
    feature.missing.sort_unstable();
    feature.missing.dedup();
}

fn forced_number(mut census: Census, feature: Feature) -> Result<Typed, Error> {
    if census.cells.overflowed() {
        return Err(Error::TooManyLevels(census.name.into()));
    }
    let words = census.meanings.iter().filter(|&&meaning| meaning == Meaning::Word);
    let is_short_list = words.count() <= MOST_SPELLINGS;
    let note = census.words().find(|(text, _)| cell::boolean(text).is_none()).map(|(text, _)| {
        let count = census.words().map(|(_, rows)| rows).sum();
        Note::TextAsMissing { column: census.name.into(), count, text: text.into() }
    });
    for (meaning, text) in census.meanings.iter_mut().zip(census.cells.texts.iter()) {
        match (*meaning, cell::boolean(text)) {
            (Meaning::Word, Some(value)) => *meaning = Meaning::Number(value.into()),
            (Meaning::Word, None) if is_short_list => *meaning = Meaning::Missing,
            _ => {}
        }
    }
    Ok(Typed { notes: Vec::from_iter(note), ..number(census, feature) })
}

fn number(census: Census, mut feature: Feature) -> Typed {
    let missing = census.missing;
    record_missing(missing_texts(&census), &mut feature);
    let mut values = census.into_numbers();

    let mut sentinels = Vec::new();
    for (text, sentinel) in missing.sentinels().filter(|(_, value)| values.contains(value)) {
        sentinels.push(sentinel);
        if !feature.missing.iter().any(|known| known == text) {
            feature.missing.push(text.into());
        }
    }
    // Generated code is given the number and not its text, so the model must know it too.
    if let (None, &[only]) = (feature.missing_band, &sentinels[..]) {
        feature.missing_band = Some(Bounds { low: only, high: only });
    }
    crate::matching::blank_missing_numbers(&feature, missing, &mut values);

    let range = range(&values);
    let is_finite = range.is_some_and(|range| range.low.is_finite() && range.high.is_finite());
    let integers = is_finite && !values.iter().copied().any(has_fraction);
    feature.kind = FeatureKind::Number { range, integers };
    Typed { feature, column: Column::Numbers(values), notes: Vec::new() }
}

/// The least and greatest of the values that are not NaN.
pub(super) fn range(values: &[f64]) -> Option<Bounds> {
    // Separate lanes let the compiler use vectors. NaN fails every comparison.
    const LANES: usize = 8;
    let (mut lows, mut highs) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut last = [f64::NAN; LANES];
    last[..rest.len()].copy_from_slice(rest);
    for block in blocks.iter().chain([&last]) {
        for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(block) {
            *low = if value < *low { value } else { *low };
            *high = if value > *high { value } else { *high };
        }
    }
    let (low, high) = (lows.into_iter().reduce(f64::min)?, highs.into_iter().reduce(f64::max)?);
    (low <= high).then_some(Bounds { low: low + 0.0, high: high + 0.0 })
}

/// Adding 2^52 rounds with no call to `round`.
fn has_fraction(value: f64) -> bool {
    const WHOLE: f64 = (1u64 << 52) as f64;
    let size = value.abs();
    size < WHOLE && size + WHOLE - WHOLE != size
}

fn boolean(census: Census, mut feature: Feature) -> Result<Typed, Error> {
    record_missing(missing_texts_among_levels(&census), &mut feature);
    let lookup = Lookup::for_feature(&feature);
    let code = |(text, &meaning): (&str, &Meaning)| match meaning {
        Meaning::Missing => Column::MISSING,
        _ => lookup.code(text).unwrap_or(Column::UNSEEN),
    };
    let by_code: Vec<u32> = census.cells.texts.iter().zip(&census.meanings).map(code).collect();
    if let Some((row, text)) = census.cells.first_text(|code| by_code[code] == Column::UNSEEN) {
        let (place, column) = (census.places.get(row), census.name.into());
        return Err(Error::NotABoolean { place, column, text: text.into() });
    }
    if let FeatureKind::Boolean { false_spellings, true_spellings } = &mut feature.kind {
        for (spellings, value) in [(false_spellings, false), (true_spellings, true)] {
            let seen = census.present().filter(|(text, _)| lookup.code(text) == Some(value.into()));
            spellings.extend(seen.map(|(text, _)| text.to_owned()));
            spellings.sort_unstable();
            spellings.dedup();
            if spellings.is_empty() {
                spellings.push(value.to_string());
            }
        }
    }
    Ok(Typed { feature, column: Column::Codes(census.cells.into_codes(&by_code)), notes: vec![] })
}

fn category(mut census: Census, earlier: Option<&Feature>) -> Result<Typed, Error> {
    if census.cells.overflowed() {
        return Err(Error::TooManyLevels(census.name.into()));
    }
    let mut notes = Vec::new();
    let known = earlier.map(|feature| Vec::from_iter(feature.level_names().map(String::from)));
    census.settle_na(known.as_deref(), &mut notes);
    let mut feature = Feature::number(earlier.map_or(census.name, |feature| &feature.name));
    feature.missing = earlier.map(|feature| feature.missing.clone()).unwrap_or_default();
    let missing = missing_texts_among_levels(&census);
    let levels = census.into_levels(&known.unwrap_or_default(), &mut notes);
    feature.kind = FeatureKind::Category { levels: levels.names, codes: Codes::Exact };
    record_missing(missing, &mut feature);
    Ok(Typed { feature, column: Column::Codes(levels.codes), notes })
}
