//! Fuzzes the parsers with mutated fixtures: each must give an error, or a model that works.

use std::ops::Range;
use std::{fs, panic};

use treecast_model::Model;
use treecast_testkit::Random;

use crate::case::Case;

const ODD_WORDS: [&str; 16] = [
    "",
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "31",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "18446744073709551615",
    "1e39",
    "NaN",
    "-Infinity",
    "inf",
];

/// Those that end a number or change a length, and UBJSON's markers.
const ODD_BYTES: &[u8] = b"\0\x01\x02\x7f\x80\xff[]{}#$LlUdDSZ";

#[test]
fn mutated_files_never_panic() {
    fuzz(0..200);
}

#[test]
#[ignore = "takes a while; .ci/checks/import.sh runs it under a memory cap"]
fn many_more_mutated_files_never_panic() {
    let seeds = std::env::var("TREECAST_FUZZ_SEEDS").map_or(1500, |count| count.parse().unwrap());
    fuzz(200..200 + seeds);
}

fn fuzz(seeds: Range<u64>) {
    let (mut accepted, mut refused) = (0, 0);
    for (index, Case { path, .. }) in Case::fixtures().into_iter().enumerate() {
        let original = fs::read(&path).unwrap();
        for seed in seeds.clone() {
            let (mut random, mut bytes) = (Random::new(seed << 8 | index as u64), original.clone());
            (0..=random.below(3)).for_each(|_| mutate(&mut bytes, &mut random));
            match panic::catch_unwind(|| exercise(&bytes)) {
                Ok(true) => accepted += 1,
                Ok(false) => refused += 1,
                Err(_) => panic!("{} with seed {seed}", path.display()),
            }
        }
    }
    assert!(accepted * 20 > refused, "only {accepted} files got through the parsers");
    assert!(refused * 20 > accepted, "only {refused} files were damaged");
}

/// Whether the file gives a model.
fn exercise(bytes: &[u8]) -> bool {
    let Ok(treecast_import::Loaded { model, .. }) = treecast_import::load(bytes) else {
        return false;
    };
    for slot in [0.0, 1.0, f64::NAN] {
        let margin = model.margin(&vec![slot; model.features.len()]);
        assert!(margin.iter().all(|score| score.is_finite()));
    }
    assert!(Model::from_json(model.to_json().as_bytes()).unwrap() == model, "saving changes it");
    true
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    let at = random.below(bytes.len());
    let span = at..bytes.len().min(at + 1 + random.below(24));
    match random.below(8) {
        0 => bytes[at] ^= 1 << random.below(8),
        1 => bytes[at] = random.pick(ODD_BYTES),
        2 => bytes[at] = bytes[at].wrapping_add(random.pick(&[1, u8::MAX])),
        3 => drop(bytes.drain(span)),
        4 => drop(bytes.splice(at..at, bytes[span].to_vec())),
        5 => {
            let to = random.below(bytes.len() - span.len() + 1);
            bytes.copy_within(span, to);
        }
        // Replacing a whole number keeps the syntax, and so reaches the checks behind the parser.
        _ => {
            let in_number = |byte: &&u8| b"0123456789.-E".contains(byte);
            let start = at + bytes[at..].iter().take_while(|byte| !in_number(byte)).count();
            let end = start + bytes[start..].iter().take_while(in_number).count();
            bytes.splice(start..end, random.pick(&ODD_WORDS).bytes());
        }
    }
}
