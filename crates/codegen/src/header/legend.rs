//! The slots and codes of the flat interface, as the header lists them.

use treecast_model::{Codes, Feature, FeatureKind, Model, number_text};

use super::{LINE_WIDTH, comment_json, comment_lines};
use crate::{Inputs, Slot};

const INPUTS: &str = "Inputs, by slot";
const CLASSES: &str = "Classes, by code:";

/// What each slot and code means to a program that stores or passes them as numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legend {
    /// Each feature's name and levels, in slot order.
    inputs: Vec<(String, Vec<String>)>,
    classes: Vec<String>,
}

impl Legend {
    /// The legend of a model.
    pub fn of(model: &Model) -> Self {
        let input = |feature: &Feature| (feature.name.clone(), levels(feature).to_vec());
        let inputs = model.features.iter().map(input).collect();
        Self { inputs, classes: model.target.classes.clone() }
    }

    /// The legend of a model file, or in the header of generated Rust or C.
    pub fn read(file: &[u8]) -> Option<Self> {
        match Model::from_json(file) {
            Ok(model) => Some(Self::of(&model)),
            Err(_) => Self::from_header(str::from_utf8(file).ok()?),
        }
    }

    fn from_header(text: &str) -> Option<Self> {
        let mut legend = Self::default();
        let mut lines = comment_lines(text).skip_while(|line| !line.starts_with(INPUTS));
        lines.next()?;
        for line in lines.by_ref().take_while(|line| !line.is_empty()) {
            let mut names = quoted_texts(line);
            // A line of levels opens with a code and `=`, and a feature's line with its slot.
            if line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(" =") {
                legend.inputs.last_mut()?.1.extend(names);
            } else {
                legend.inputs.push((names.next()?, Vec::new()));
            }
        }
        if lines.next() == Some(CLASSES) {
            let listed = lines.take_while(|line| !line.is_empty());
            legend.classes = listed.flat_map(quoted_texts).collect();
        }
        Some(legend)
    }

    /// Each list in which a slot or code of `old` has lost its meaning, with the first example.
    /// Appended ones change nothing.
    pub fn changes_since(&self, old: &Self) -> Vec<String> {
        let names = |legend: &Self| legend.inputs.iter().map(|(name, _)| name.clone()).collect();
        let (old_names, new_names): (Vec<_>, Vec<_>) = (names(old), names(self));
        let slots = first_change("slot", &old_names, &new_names);
        let classes = first_change("class", &old.classes, &self.classes);
        let levels = old.inputs.iter().filter_map(|(name, old_levels)| {
            let (_, new_levels) = self.inputs.iter().find(|(new_name, _)| new_name == name)?;
            first_change(&format!("in {name:?}, level"), old_levels, new_levels)
        });
        slots.into_iter().chain(classes).chain(levels).collect()
    }
}

fn first_change(noun: &str, old: &[String], new: &[String]) -> Option<String> {
    let code = (0..old.len()).find(|&code| new.get(code) != Some(&old[code]))?;
    let now = new.get(code).map_or("gone".into(), |name| format!("{name:?}"));
    Some(format!("{noun} {code} was {:?} and is now {now}", old[code]))
}

fn levels(feature: &Feature) -> &[String] {
    match &feature.kind {
        FeatureKind::Category { levels, .. } => levels,
        _ => &[],
    }
}

fn quoted_texts(mut line: &str) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        line = &line[line.find('"')?..];
        let mut texts = serde_json::Deserializer::from_str(line).into_iter();
        let text = texts.next()?.ok()?;
        line = &line[texts.byte_offset()..];
        Some(text)
    })
}

/// The lines that [`Legend::read`] reads.
pub(super) fn lines(model: &Model, inputs: Option<&Inputs>) -> Vec<String> {
    let integers = inputs.filter(|inputs| !inputs.number.is_float());
    let mut used = vec![false; model.features.len()];
    model.used_features().iter().for_each(|id| used[id.index()] = true);
    let names: Vec<String> = model.features.iter().map(|f| comment_json(&f.name)).collect();
    let name_width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(32);
    let slot_width = model.features.len().saturating_sub(1).to_string().len();

    let mut lines = vec![match integers {
        Some(inputs) => format!("{INPUTS} (each is {}):", inputs.number.rust()),
        None => format!("{INPUTS} (NaN is missing):"),
    }];
    for (slot, (feature, name)) in model.features.iter().zip(names).enumerate() {
        let unused = if used[slot] { "" } else { " (not read)" };
        let kind = describe(feature, integers.map(|inputs| inputs.slots[slot]));
        lines.push(format!("  {slot:>slot_width$}  {name:name_width$}  {kind}{unused}"));
        lines.extend(coded_names(levels(feature), slot_width + 6));
    }
    if model.target.is_classification() {
        lines.extend([String::new(), CLASSES.to_owned()]);
        lines.extend(coded_names(&model.target.classes, 2));
    }
    lines
}

/// `integer` is its slot, if that holds an integer.
fn describe(feature: &Feature, integer: Option<Slot>) -> String {
    let mut kind = match feature.kind {
        FeatureKind::Number { range: Some(range), .. } => {
            format!("number, {:?} to {:?} in training", range.low, range.high)
        }
        FeatureKind::Number { .. } => "number".into(),
        FeatureKind::Boolean { .. } => "boolean, 0 or 1".into(),
        FeatureKind::Category { codes: Codes::Exact, .. } => "category".into(),
        FeatureKind::Category { .. } if integer.is_some() => "category".into(),
        FeatureKind::Category { .. } => "category, whose code drops any fraction".into(),
    };
    if let Some(Slot { scale, .. }) = integer.filter(|slot| slot.scale != 1.0) {
        kind += &format!("; pass it times {}", number_text(scale));
    }
    let band = integer.map_or(feature.missing_band, |slot| slot.missing);
    match band.map(|band| [band.low, band.high].map(|end| number_text(end + 0.0))) {
        Some([low, high]) if low == high => format!("{kind}; {low} is missing"),
        Some([low, high]) => format!("{kind}; {low} to {high} is missing"),
        None => kind,
    }
}

/// `0 = "a", 1 = "b"`, over as many lines as it needs.
fn coded_names(names: &[String], indent: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for (code, name) in names.iter().enumerate() {
        let comma = if code + 1 < names.len() { "," } else { "" };
        let entry = format!("{code} = {}{comma}", comment_json(name));
        match lines.last_mut() {
            Some(line) if line.len() + entry.len() < LINE_WIDTH => *line += &format!(" {entry}"),
            _ => lines.push(" ".repeat(indent) + &entry),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use treecast_testkit::{Shape, random_model};

    use super::*;
    use crate::{Language, Options, Stamp, header};

    #[test]
    fn a_header_gives_back_the_legend_of_its_model() {
        for seed in 0..60 {
            let model = random_model(seed, Shape::varied(seed));
            let stamp = Stamp::new(&model, Language::Rust, &Options::default());
            let text = header::render(&stamp, &model, Language::Rust);
            assert_eq!(Legend::read(text.as_bytes()), Some(Legend::of(&model)), "{text}");
        }
    }

    #[test]
    fn a_moved_code_is_a_change_and_an_appended_one_is_not() {
        let legend = |levels: &[&str]| Legend {
            inputs: vec![("sky".into(), levels.iter().map(|&level| level.into()).collect())],
            classes: Vec::new(),
        };
        let old = legend(&["rain", "sun"]);
        assert!(legend(&["rain", "sun", "fog"]).changes_since(&old).is_empty());
        assert_eq!(
            legend(&["fog", "rain", "sun"]).changes_since(&old),
            [r#"in "sky", level 0 was "rain" and is now "fog""#]
        );
    }
}
