//! An option that sets a number for one column, or for all that no other names.

use std::fmt;
use std::str::FromStr;

use treecast_model::Model;

use crate::Error;

/// Written `COL=NUMBER`, or `NUMBER` alone.
#[derive(Clone, Debug, PartialEq)]
pub struct PerColumn {
    /// The column's name. With none, the setting is for every other column.
    pub column: Option<String>,
    /// The number.
    pub value: f64,
}

impl PerColumn {
    /// The one of `settings` that holds for each feature. `noun` says what they set.
    pub(crate) fn resolve<'a>(
        settings: &'a [Self],
        model: &Model,
        noun: &str,
    ) -> Result<Vec<Option<&'a Self>>, Error> {
        let names: Vec<&String> = model.features.iter().map(|feature| &feature.name).collect();
        for (index, Self { column, .. }) in settings.iter().enumerate() {
            let place = column.as_ref().map_or("all columns".into(), |name| format!("{name:?}"));
            if settings[..index].iter().any(|earlier| earlier.column == *column) {
                return Err(Error::Usage(format!("the {noun} of {place} is given twice")));
            }
            if column.as_ref().is_some_and(|name| !names.contains(&name)) {
                return Err(Error::Usage(format!(
                    "a {noun} is given for {place}, but the model's features are {names:?}"
                )));
            }
        }
        let find = |name| settings.iter().find(|setting| setting.column.as_ref() == name);
        Ok(names.into_iter().map(|name| find(Some(name)).or_else(|| find(None))).collect())
    }
}

impl FromStr for PerColumn {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // From the right, because a name may hold `=`.
        let (column, number) = match text.rsplit_once('=') {
            Some((column, number)) => (Some(column.into()), number),
            None => (None, text),
        };
        let value = number.parse().map_err(|_| "expected COL=NUMBER, such as `temp=100`")?;
        Ok(Self { column, value })
    }
}

impl fmt::Display for PerColumn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(column) = &self.column {
            write!(formatter, "{column}=")?;
        }
        write!(formatter, "{}", self.value)
    }
}

/// Spells settings as the command line does. One alone needs no list around it.
pub(crate) mod texts {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};
    use serde_json::Value;

    use super::PerColumn;

    pub fn serialize<S: Serializer>(settings: &[PerColumn], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(settings.iter().map(PerColumn::to_string))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<PerColumn>, D::Error> {
        let parse = |value: &Value| match value {
            Value::String(text) => text.parse().map_err(D::Error::custom),
            other => other.to_string().parse().map_err(D::Error::custom),
        };
        match Value::deserialize(from)? {
            Value::Array(values) => values.iter().map(parse).collect(),
            value => Ok(vec![parse(&value)?]),
        }
    }
}
