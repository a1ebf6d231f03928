//! A serde reader for Universal Binary JSON, as XGBoost writes it.
//!
//! Every value takes at least a byte, so no stated count can make it work or allocate beyond the
//! size of the file.

use serde::de::value::Error;
use serde::de::{DeserializeOwned, DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

/// XGBoost's files nest eight deep.
const MAX_DEPTH: usize = 32;

pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let mut input = Input { rest: bytes, depth: 0 };
    let parsed =
        input.marker().and_then(|marker| T::deserialize(Value { input: &mut input, marker }));
    let at = bytes.len() - input.rest.len();
    match parsed {
        Ok(value) if input.rest.is_empty() => Ok(value),
        Ok(_) => Err(format!("more follows the model at byte {at}")),
        Err(cause) => Err(format!("{cause} at byte {at}")),
    }
}

struct Input<'de> {
    rest: &'de [u8],
    depth: usize,
}

fn cut_short() -> Error {
    Error::custom("the file is cut short")
}

impl<'de> Input<'de> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(*bytes)
    }

    fn marker(&mut self) -> Result<u8, Error> {
        self.take().map(|[marker]| marker)
    }

    /// Steps over `marker` if it comes next.
    fn skip(&mut self, marker: u8) -> bool {
        self.rest.strip_prefix(&[marker]).map(|rest| self.rest = rest).is_some()
    }

    fn integer(&mut self, marker: u8) -> Result<i64, Error> {
        Ok(match marker {
            b'i' => i8::from_be_bytes(self.take()?).into(),
            b'U' => u8::from_be_bytes(self.take()?).into(),
            b'I' => i16::from_be_bytes(self.take()?).into(),
            b'l' => i32::from_be_bytes(self.take()?).into(),
            b'L' => i64::from_be_bytes(self.take()?),
            other => return Err(Error::custom(format!("unexpected marker {other:#04x}"))),
        })
    }

    fn length(&mut self) -> Result<usize, Error> {
        let marker = self.marker()?;
        let length = usize::try_from(self.integer(marker)?).ok();
        length.filter(|&length| length <= self.rest.len()).ok_or_else(cut_short)
    }

    fn text(&mut self) -> Result<&'de str, Error> {
        let length = self.length()?;
        let (bytes, rest) = self.rest.split_at(length);
        self.rest = rest;
        str::from_utf8(bytes).map_err(|_| Error::custom("a text is not UTF-8"))
    }

    /// Reads an array or object, after its opening marker.
    fn container<T>(
        &mut self,
        closing: u8,
        visit: impl FnOnce(&mut Items<'_, 'de>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::custom("the nesting is too deep"));
        }
        let marker = self.skip(b'$').then(|| self.marker()).transpose()?;
        if marker.is_some_and(|marker| !b"iUIlLdD".contains(&marker)) {
            return Err(Error::custom("a typed list does not hold numbers"));
        }
        let remaining = self.skip(b'#').then(|| self.length()).transpose()?;
        self.depth += 1;
        let mut items = Items { input: self, marker, remaining, closing };
        let value = visit(&mut items)?;
        if items.advance() {
            return Err(Error::custom("a list is too long"));
        }
        self.depth -= 1;
        Ok(value)
    }
}

/// A value whose marker has been read.
struct Value<'a, 'de> {
    input: &'a mut Input<'de>,
    marker: u8,
}

impl<'de> Deserializer<'de> for Value<'_, 'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Self { input, marker } = self;
        match marker {
            b'd' => visitor.visit_f32(f32::from_be_bytes(input.take()?)),
            b'D' => visitor.visit_f64(f64::from_be_bytes(input.take()?)),
            b'S' => visitor.visit_borrowed_str(input.text()?),
            b'T' | b'F' => visitor.visit_bool(marker == b'T'),
            b'Z' => visitor.visit_unit(),
            b'[' => input.container(b']', |items| visitor.visit_seq(items)),
            b'{' => input.container(b'}', |items| visitor.visit_map(items)),
            _ => visitor.visit_i64(input.integer(marker)?),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.marker == b'Z' { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// The contents of an array or object.
struct Items<'a, 'de> {
    input: &'a mut Input<'de>,
    /// The marker that all values share, if it was given up front.
    marker: Option<u8>,
    /// A container with a count has no closing marker.
    remaining: Option<usize>,
    closing: u8,
}

impl<'de> Items<'_, 'de> {
    /// Whether another item follows.
    fn advance(&mut self) -> bool {
        if self.remaining.is_none() && self.input.skip(self.closing) {
            self.remaining = Some(0);
        }
        let follows = self.remaining != Some(0);
        self.remaining = self.remaining.map(|remaining| remaining.saturating_sub(1));
        follows
    }

    fn value<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let marker = self.marker.map_or_else(|| self.input.marker(), Ok)?;
        seed.deserialize(Value { input: self.input, marker })
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.advance().then(|| self.value(seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        self.remaining
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        // A key is a string without its marker.
        self.advance()
            .then(|| seed.deserialize(Value { input: self.input, marker: b'S' }))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.value(seed)
    }
}
