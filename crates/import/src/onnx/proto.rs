//! The parts of `onnx.proto` that are read. The bare numbers are its field numbers.

use std::collections::HashMap;

use super::wire::Message;
use crate::Error;

// Element types.
pub(super) const FLOAT: i64 = 1;
pub(super) const DOUBLE: i64 = 11;

pub(super) struct Graph<'a> {
    /// The exporter's name.
    pub producer: &'a str,
    pub inputs: HashMap<&'a str, Input>,
    /// Each comes after those whose outputs it reads.
    nodes: Vec<Message<'a>>,
    constants: HashMap<&'a str, Message<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Input {
    pub element_type: i64,
    /// The last dimension, if it is fixed.
    pub width: Option<usize>,
}

pub(super) struct Node<'a> {
    pub operator: &'a str,
    pub inputs: Vec<&'a str>,
    pub outputs: Vec<&'a str>,
    attributes: HashMap<&'a str, Message<'a>>,
}

/// Files each message under the text in its field `number`.
fn by_name(messages: Vec<Message<'_>>, number: u64) -> Result<HashMap<&str, Message<'_>>, Error> {
    messages.into_iter().map(|message| Ok((message.text(number)?, message))).collect()
}

fn tensor_values(tensor: Message<'_>) -> Result<Vec<f64>, Error> {
    // Values are in a field for their type, or else in `raw_data`.
    Ok(match tensor.integer(2)? {
        Some(FLOAT) => tensor.singles(4).chain(tensor.singles(9)).collect(),
        Some(DOUBLE) => tensor.doubles(10).chain(tensor.doubles(9)).collect(),
        _ => Vec::new(),
    })
}

impl<'a> Graph<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let model = Message::parse(bytes)?;
        let graph = model.message(7)?;
        let inputs = by_name(graph.messages(11)?, 1)?.into_iter().map(|(name, info)| {
            let tensor = info.message(2)?.message(1)?;
            let last_dimension = tensor.message(2)?.messages(1)?.pop().unwrap_or_default();
            let width = last_dimension.integer(1)?.and_then(|width| width.try_into().ok());
            let element_type = tensor.integer(1)?.unwrap_or_default();
            Ok((name, Input { element_type, width: width.filter(|&width| width > 0) }))
        });
        Ok(Self {
            producer: model.text(2)?,
            inputs: inputs.collect::<Result<_, Error>>()?,
            nodes: graph.messages(1)?,
            constants: by_name(graph.messages(5)?, 8)?,
        })
    }

    pub fn nodes(&self) -> impl Iterator<Item = Result<Node<'a>, Error>> {
        self.nodes.iter().map(|node| {
            Ok(Node {
                operator: node.text(4)?,
                inputs: node.texts(1)?,
                outputs: node.texts(2)?,
                attributes: by_name(node.messages(5)?, 1)?,
            })
        })
    }

    /// The value of a constant that is a single number.
    pub fn scalar(&self, name: &str) -> Option<f64> {
        let values = tensor_values(*self.constants.get(name)?).ok()?;
        values.first().copied().filter(|_| values.len() == 1)
    }
}

/// An absent attribute reads as empty.
impl<'a> Node<'a> {
    fn attribute(&self, name: &str) -> Message<'a> {
        self.attributes.get(name).copied().unwrap_or_default()
    }

    pub fn integer(&self, name: &str) -> Result<Option<i64>, Error> {
        self.attribute(name).integer(3)
    }

    pub fn text(&self, name: &str) -> Result<&'a str, Error> {
        self.attribute(name).text(4)
    }

    pub fn integers(&self, name: &str) -> Result<Vec<i64>, Error> {
        self.attribute(name).integers(8)
    }

    pub fn texts(&self, name: &str) -> Result<Vec<&'a str>, Error> {
        self.attribute(name).texts(9)
    }

    /// A list of singles, or the tensor that may stand in for it.
    pub fn numbers(&self, name: &str) -> Result<Vec<f64>, Error> {
        let mut numbers = tensor_values(self.attribute(&format!("{name}_as_tensor")).message(5)?)?;
        numbers.extend(self.attribute(name).singles(7));
        Ok(numbers)
    }
}
