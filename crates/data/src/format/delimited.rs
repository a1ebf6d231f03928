//! CSV and its relatives: decoding, finding the delimiter, and splitting rows into cells.

use std::io::Read;
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::chunks::{Chunk, Chunks, line_count, quoted_cells};
use super::{Grid, RowChunk, RowSource};
use crate::{Error, Place, ReadOptions};

/// On a tie the later wins, since commas are the likeliest to stand inside cells.
const DELIMITERS: [u8; 4] = [b',', b'|', b';', b'\t'];

pub(super) fn open<'a>(
    reader: impl Read + Send + 'a,
    options: &ReadOptions,
) -> Result<RowSource<'a>, Error> {
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(options.encoding.map(|named| named.0).filter(|&e| e != encoding_rs::UTF_8))
        .bom_override(true)
        .strip_bom(true)
        .utf8_passthru(true)
        .build(reader);
    let mut chunks = Chunks::new(decoder);
    let opening = chunks.peek()?;
    // UTF-16 without a mark is valid UTF-8 wherever it holds only ASCII.
    if opening.iter().take(2).any(|&byte| byte == 0) && opening.iter().skip(2).any(|&b| b == 0) {
        return Err(Error::Encoding(Place::Line(1)));
    }
    let delimiter = options.delimiter.unwrap_or_else(|| find_delimiter(opening));
    let sample = split(chunks.next(delimiter)?.ok_or(Error::NoRows)?, delimiter)?;
    let rest = std::iter::from_fn(move || chunks.next(delimiter).transpose())
        .map(move |chunk| chunk.map(|chunk| Box::new(move || split(chunk, delimiter)) as RowChunk));
    Ok(RowSource {
        sample,
        rest: Box::new(rest),
        decimal: options.decimal,
        commas_part_thousands: delimiter == b',',
        points_may_part_thousands: delimiter == b';',
    })
}

/// The delimiter that gives the most of the first rows one number of cells, other than one.
fn find_delimiter(opening: &[u8]) -> u8 {
    if let [b's', b'e', b'p', b'=', named @ ..=0x7f, b'\r' | b'\n', ..] = opening {
        return *named;
    }
    let score = |&delimiter: &u8| {
        let text = without_spaces_before_quotes(&opening[..opening.len().min(1 << 20)], delimiter);
        let mut reader = reader(&text, delimiter);
        let records = reader.byte_records().take(100).flatten();
        let mut widths: Vec<usize> = records.map(|record| record.len()).collect();
        widths.sort_unstable();
        let runs = widths.chunk_by(|a, b| a == b).filter(|run| run[0] > 1);
        runs.map(<[usize]>::len).max()
    };
    let scores = DELIMITERS.iter().filter_map(|delimiter| Some((score(delimiter)?, *delimiter)));
    scores.max_by_key(|&(rows, _)| rows).map_or(b',', |(_, delimiter)| delimiter)
}

fn reader(bytes: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes)
}

/// The `csv` crate would take the quote in `a, "b"` for text.
fn without_spaces_before_quotes(bytes: &[u8], delimiter: u8) -> Vec<u8> {
    let (mut kept, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    for cell in quoted_cells(bytes, delimiter) {
        let before = &bytes[copied..cell.start];
        let spaces = before.iter().rev().take_while(|&&byte| byte == b' ' && byte != delimiter);
        kept.extend_from_slice(&before[..before.len() - spaces.count()]);
        copied = cell.start;
    }
    kept.extend_from_slice(&bytes[copied..]);
    kept
}

fn split(chunk: Chunk, delimiter: u8) -> Result<Grid, Error> {
    let Chunk { bytes, first_line, is_last } = chunk;
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Error::Encoding(first_line.plus(line_count(valid)))
    })?;
    let mut grid = Grid::from_plain(text, delimiter, first_line)
        .or_else(|text| split_quoted(text.as_bytes(), delimiter, first_line))?;
    grid.is_last = is_last;
    grid.check_limits()?;
    Ok(grid)
}

fn split_quoted(bytes: &[u8], delimiter: u8, first_line: Place) -> Result<Grid, Error> {
    check_quotes(bytes, delimiter, first_line)?;
    let bytes = without_spaces_before_quotes(bytes, delimiter);
    let (mut reader, mut record) = (reader(&bytes, delimiter), csv::StringRecord::new());
    let (mut grid, mut next_line) = (Grid::default(), 0);
    let add_blank_lines = |grid: &mut Grid, lines: Range<usize>| {
        lines.for_each(|line| grid.push_row([""; 0], first_line.plus(line)));
    };
    while reader.read_record(&mut record).expect("valid text in memory, of any shape") {
        // A record's position comes before the line ends that precede it.
        let start = record.position().expect("a reader sets it");
        let skipped = bytes[start.byte() as usize..].iter().take_while(|b| b"\r\n".contains(b));
        let line = start.line() as usize - 1 + skipped.filter(|&&byte| byte == b'\n').count();
        add_blank_lines(&mut grid, next_line..line);
        let breaks = line_count(record.as_slice().as_bytes());
        if breaks == 0 {
            grid.push_row(&record, first_line.plus(line));
        } else {
            // Saving on Windows changes the line ends inside cells too.
            let cells = record.iter().map(|cell| cell.replace("\r\n", "\n"));
            grid.push_row(cells, first_line.plus(line));
        }
        next_line = line + breaks + 1;
    }
    add_blank_lines(&mut grid, next_line..line_count(&bytes));
    Ok(grid)
}

/// Refuses a stray quote, which would silently join the rows up to the next one into one cell.
fn check_quotes(bytes: &[u8], delimiter: u8, first_line: Place) -> Result<(), Error> {
    for cell in quoted_cells(bytes, delimiter) {
        let is_stray = bytes.get(cell.end + 1..).is_none_or(|after| {
            let next = after.iter().find(|&&byte| byte != b' ' || byte == delimiter);
            next.is_some_and(|byte| ![delimiter, b'\r', b'\n'].contains(byte))
                && bytes[cell.clone()].contains(&b'\n')
        });
        if is_stray {
            return Err(Error::OpenQuote(first_line.plus(line_count(&bytes[..cell.start]))));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(grid: &Grid) -> Vec<(Place, Vec<&str>)> {
        grid.rows.iter().map(|&row| (row.place, grid.cells(row).collect())).collect()
    }

    #[test]
    fn plain_text_is_split_as_the_csv_crate_splits_it() {
        let pieces = ["a", ",", "\"", "\n", "\r\n", "\"b,\""];
        let mut plain = 0;
        for pattern in 0..pieces.len().pow(5) {
            // The first line moves the rest across the end of a block.
            let mut text = "x".repeat(56 + pattern % 7) + "\n";
            text.extend((0..5).map(|at| pieces[pattern / pieces.len().pow(at) % pieces.len()]));
            if let Ok(grid) = Grid::from_plain(text.clone(), b',', Place::Line(1)) {
                let expected = split_quoted(text.as_bytes(), b',', Place::Line(1)).unwrap();
                assert_eq!(rows(&grid), rows(&expected), "{text:?}");
                plain += 1;
            }
        }
        assert!(plain > 1_000);
    }
}
