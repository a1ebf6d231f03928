//! Lays the file out with one feature or node per line, so that it reads and diffs like a table.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

pub(super) fn to_string(record: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, Layout::default());
    record.serialize(&mut serializer).expect("records are plain data, written to memory");
    bytes.push(b'\n');
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Breaks lines in the file's own object, in its lists, and in each tree's list of nodes.
#[derive(Default)]
struct Layout {
    /// For each open object or array, whether its entries have a line each.
    open: Vec<bool>,
    /// Whether the key being written, or last written, is `nodes`.
    after_nodes_key: bool,
}

impl Layout {
    fn begin<W: ?Sized + Write>(&mut self, out: &mut W, mark: u8, lines: bool) -> io::Result<()> {
        self.open.push(lines);
        out.write_all(&[mark])
    }

    fn end<W: ?Sized + Write>(&mut self, out: &mut W, mark: u8) -> io::Result<()> {
        if self.open.pop() == Some(true) {
            self.new_line(out)?;
        }
        out.write_all(&[mark])
    }

    fn entry<W: ?Sized + Write>(&self, out: &mut W, first: bool) -> io::Result<()> {
        match (self.open.last(), first) {
            (Some(true), true) => self.new_line(out),
            (Some(true), false) => out.write_all(b",").and_then(|()| self.new_line(out)),
            (_, true) => Ok(()),
            (_, false) => out.write_all(b", "),
        }
    }

    fn new_line<W: ?Sized + Write>(&self, out: &mut W) -> io::Result<()> {
        let indent = 2 * self.open.iter().filter(|&&lines| lines).count();
        write!(out, "\n{:indent$}", "")
    }
}

impl Formatter for Layout {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin(out, b'{', self.open.is_empty())
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, b'}')
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        let lines = self.open.len() == 1 || (self.open.len() == 3 && self.after_nodes_key);
        self.begin(out, b'[', lines)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, b']')
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        self.after_nodes_key = fragment == "nodes";
        out.write_all(fragment.as_bytes())
    }
}
