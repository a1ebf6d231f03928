//! Protocol buffers, read in place.
//!
//! A generated decoder would allocate for every message, however empty, and would add a second
//! `syn` to the build of everyone who uses `include_tree!`.

use crate::Error;

/// The bytes of a message whose own fields are known to be whole.
#[derive(Clone, Copy, Default)]
pub(super) struct Message<'a>(&'a [u8]);

enum Field<'a> {
    Varint(u64),
    /// A text, a message, packed numbers, or one number of fixed width.
    Bytes(&'a [u8]),
}

fn cut_short() -> Error {
    Error::damaged("ONNX", "the file is cut short or garbled")
}

fn take_varint(rest: &mut &[u8]) -> Option<u64> {
    let length = rest.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    let groups = rest.split_off(..length)?.iter().rev();
    Some(groups.fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}

fn take_field<'a>(rest: &mut &'a [u8]) -> Option<(u64, Field<'a>)> {
    let key = take_varint(rest)?;
    let length = match key & 7 {
        0 => return Some((key >> 3, Field::Varint(take_varint(rest)?))),
        1 => 8,
        2 => take_varint(rest)?.try_into().ok()?,
        5 => 4,
        _ => return None,
    };
    Some((key >> 3, Field::Bytes(rest.split_off(..length)?)))
}

impl<'a> Message<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut rest = bytes;
        while !rest.is_empty() {
            take_field(&mut rest).ok_or_else(cut_short)?;
        }
        Ok(Self(bytes))
    }

    fn fields(self, number: u64) -> impl Iterator<Item = Field<'a>> {
        let mut rest = self.0;
        let fields = std::iter::from_fn(move || take_field(&mut rest));
        fields.filter_map(move |(found, field)| (found == number).then_some(field))
    }

    pub fn bytes(self, number: u64) -> impl Iterator<Item = &'a [u8]> {
        self.fields(number).filter_map(|field| match field {
            Field::Bytes(bytes) => Some(bytes),
            Field::Varint(_) => None,
        })
    }

    pub fn messages(self, number: u64) -> Result<Vec<Self>, Error> {
        self.bytes(number).map(Self::parse).collect()
    }

    /// An absent message is an empty one.
    pub fn message(self, number: u64) -> Result<Self, Error> {
        Self::parse(self.bytes(number).next().unwrap_or_default())
    }

    pub fn texts(self, number: u64) -> Result<Vec<&'a str>, Error> {
        self.bytes(number).map(|bytes| str::from_utf8(bytes).map_err(|_| cut_short())).collect()
    }

    /// An absent text is an empty one.
    pub fn text(self, number: u64) -> Result<&'a str, Error> {
        str::from_utf8(self.bytes(number).next().unwrap_or_default()).map_err(|_| cut_short())
    }

    pub fn integers(self, number: u64) -> Result<Vec<i64>, Error> {
        let mut integers = Vec::new();
        for field in self.fields(number) {
            match field {
                Field::Varint(value) => integers.push(value as i64),
                Field::Bytes(mut packed) => {
                    while !packed.is_empty() {
                        integers.push(take_varint(&mut packed).ok_or_else(cut_short)? as i64);
                    }
                }
            }
        }
        Ok(integers)
    }

    pub fn integer(self, number: u64) -> Result<Option<i64>, Error> {
        Ok(self.integers(number)?.pop())
    }

    pub fn singles(self, number: u64) -> impl Iterator<Item = f64> {
        let words = self.bytes(number).flat_map(|bytes| bytes.as_chunks().0);
        words.map(|&word| f32::from_le_bytes(word).into())
    }

    pub fn doubles(self, number: u64) -> impl Iterator<Item = f64> {
        self.bytes(number)
            .flat_map(|bytes| bytes.as_chunks().0)
            .map(|&word| f64::from_le_bytes(word))
    }
}
