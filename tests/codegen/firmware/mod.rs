//! Cross-compiles for a Cortex-M0 and an AVR, and runs the code in emulators.

mod arduino;
mod budget;

use treecast_codegen::{InputType, Language, Number, OutputType, footprint};
use treecast_testkit::boundary_rows;
use treecast_verify::{Answer, Subject};

use crate::builds::STRICT_C;
use crate::cases::{self, Case};
use crate::support::{Run, Scratch, repo};

const GCC: &str = "arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb";
const CLANG: &str = "clang --target=thumbv6m-none-eabi";
const AVR: &str = "avr-gcc -mmcu=atmega1284p";
const FOR_FIRMWARE: &str = "-std=gnu99 -Os -ffreestanding -ffunction-sections -fdata-sections -I.";

/// Runs a command whose words are parted by spaces, and returns all that it printed.
#[track_caller]
fn run(scratch: &Scratch, command: &str) -> String {
    let mut words = command.split(' ');
    let done = Run::of(scratch.command(words.next().unwrap()).args(words)).succeeds();
    done.stdout + &done.stderr
}

fn scratch_with(header: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("model.h", header);
    for name in ["driver.c", "flash.ld"] {
        std::fs::copy(repo(&format!("tests/codegen/firmware/{name}")), scratch.path(name)).unwrap();
    }
    scratch
}

/// Builds `source` into `m0.elf` with no C library, keeping only what `entry` needs.
fn link_for_m0(scratch: &Scratch, compiler: &str, source: &str, entry: &str) {
    run(scratch, &format!("{compiler} {FOR_FIRMWARE} {} -c {source} -o m0.o", STRICT_C.join(" ")));
    run(
        scratch,
        &format!("{GCC} -nostdlib -Wl,--gc-sections,-e,{entry} -Tflash.ld m0.o -lgcc -o m0.elf"),
    );
}

/// The bytes that `m0_predict_row` in `model.h` links, with the names of its symbols.
fn linked_prediction(scratch: &Scratch, compiler: &str, input: Number) -> (usize, String) {
    let (input, call) = (input.c(), "m0_predict_row(row)");
    let entry =
        format!("__typeof__(m0_predict_row(0)) predict(const {input} *row) {{ return {call}; }}");
    scratch.write("label.c", format!("#include \"model.h\"\n{entry}\n"));
    link_for_m0(scratch, compiler, "label.c", "predict");
    (
        section_sizes(scratch, "arm-none-eabi-size m0.elf")[0],
        run(scratch, "arm-none-eabi-nm m0.elf"),
    )
}

/// The bytes of text and of data.
fn section_sizes(scratch: &Scratch, command: &str) -> Vec<usize> {
    run(scratch, command).split_whitespace().flat_map(str::parse).take(2).collect()
}

/// The routines among `symbols` that work on doubles, or with `singles` on any float.
fn float_routines(symbols: &str, singles: bool) -> Vec<&str> {
    let marks = ["df", "aeabi_d", "2d", "sf", "aeabi_f", "2f", "fp_"];
    let marks = &marks[..if singles { marks.len() } else { 3 }];
    let routines = symbols.split_whitespace().filter(|name| name.starts_with("__"));
    routines.filter(|name| marks.iter().any(|mark| name.contains(mark))).collect()
}

#[test]
#[ignore = "needs arm-none-eabi-gcc and clang"]
fn a_prediction_fits_the_flash_that_is_reported() {
    let mut faults = Vec::new();
    for case in cases::small_targets(80) {
        let scratch = scratch_with(&case.source(0, Language::CHeader));
        let reported = footprint(&case.model, &case.options).unwrap().unwrap();
        for compiler in [GCC, CLANG] {
            let (bytes, _) =
                linked_prediction(&scratch, compiler, case.options.input_type.number());
            if bytes > reported.flash() {
                faults.push(format!("{compiler}: {bytes} bytes for {reported:?}, {}", case.label));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A case whose rows are built into a firmware.
struct Trial<'a> {
    case: &'a Case,
    subject: Subject<'a>,
    rows: Vec<Vec<f64>>,
    scratch: Scratch,
}

impl<'a> Trial<'a> {
    fn new(case: &'a Case) -> Self {
        let subject =
            Subject::new(&case.model, Language::CHeader, case.source(0, Language::CHeader))
                .unwrap();
        let (inputs, output) = (&subject.inputs, subject.options.output_type().number().c());
        let rows = boundary_rows(&inputs.restate(&case.model).unwrap(), 2, 40);
        let rows: Vec<Vec<f64>> = rows.into_iter().map(|row| inputs.fit(row)).collect();
        let bytes = rows.iter().flatten().flat_map(|&slot| match inputs.number {
            Number::F32 => (slot as f32).to_le_bytes().to_vec(),
            Number::I32 => (slot as i32).to_le_bytes().to_vec(),
            Number::U8 => vec![slot as u8],
            _ => (slot as i32).to_le_bytes()[..2].to_vec(),
        });
        let bytes: String = bytes.map(|byte| format!("{byte},")).collect();
        let prediction = if case.model.target.is_classification() { "int32_t" } else { output };
        let scratch = scratch_with(&subject.text);
        scratch.write(
            "rows.h",
            format!(
                "typedef {} INPUT;\ntypedef {output} OUTPUT;\ntypedef {prediction} PREDICTION;\n\
                 static const uint8_t rows[] IN_FLASH = {{{bytes}}};\n",
                inputs.number.c()
            ),
        );
        Self { case, subject, rows, scratch }
    }

    fn check_symbols(&self, symbols: &str) {
        let uses_singles =
            [self.subject.inputs.number, self.subject.options.output_type().number()];
        let found = float_routines(symbols, !uses_singles.contains(&Number::F32));
        let library = symbols.split_whitespace().filter(|name| name.starts_with("mem"));
        assert_eq!([found, library.collect()].concat(), [""; 0], "{}", self.case.label);
    }

    /// Compares what the firmware printed with the model, given the most stack if it prints that.
    fn check_answers(&self, printed: &str, most_stack: Option<usize>) {
        let (model, label) = (&self.subject.model, &self.case.label);
        let words = printed.split(|c: char| !c.is_ascii_hexdigit()).filter(|word| word.len() == 8);
        let mut words = words.map(|word| u32::from_str_radix(word, 16).unwrap());
        for row in &self.rows {
            if let Some(most) = most_stack {
                let stack = words.next().expect(label) as usize;
                assert!(stack <= most, "{stack} bytes of stack and not {most}, {label}");
            }
            let totals = model.totals(&self.subject.inputs.decode(row));
            for answer in [Answer::Prediction, Answer::Probabilities, Answer::Margin] {
                let is_class = answer == Answer::Prediction && model.target.is_classification();
                let is_float = self.subject.options.output_type() == OutputType::F32 && !is_class;
                let number = |word| {
                    if is_float { f32::from_bits(word).into() } else { f64::from(word as i32) }
                };
                let found: Vec<f64> =
                    words.by_ref().take(answer.width(model)).map(number).collect();
                assert_eq!(found.len(), answer.width(model), "{label}");
                assert!(
                    self.subject.accepts(answer, &totals, &found),
                    "{found:?} for {row:?}, {label}"
                );
            }
        }
    }
}

fn cases_without_doubles() -> Vec<Case> {
    let mut cases = cases::small_targets(50);
    cases.extend(cases::awkward_packed());
    cases.retain(|Case { options, .. }| {
        options.input_type != InputType::F64 && options.output_type() != OutputType::F64
    });
    cases
}

#[test]
#[ignore = "needs arm-none-eabi-gcc, clang and qemu-system-arm"]
fn a_cortex_m0_gives_the_models_answers_with_no_library() {
    for (case, compiler) in cases_without_doubles().iter().zip([GCC, GCC, CLANG].iter().cycle()) {
        let trial = Trial::new(case);
        link_for_m0(&trial.scratch, compiler, "driver.c", "main");
        trial.check_symbols(&run(&trial.scratch, "arm-none-eabi-nm m0.elf"));
        let board = "-M microbit -display none -monitor none -serial none -semihosting";
        let printed =
            run(&trial.scratch, &format!("timeout 60 qemu-system-arm {board} -kernel m0.elf"));
        let reported = footprint(&case.model, &case.options).unwrap().unwrap();
        trial.check_answers(&printed, Some(reported.stack));
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr"]
fn an_avr_gives_the_models_answers_with_its_tables_in_flash() {
    for case in &cases_without_doubles() {
        let trial = Trial::new(case);
        let flags = format!("{FOR_FIRMWARE} {} -Wl,--gc-sections", STRICT_C.join(" "));
        run(&trial.scratch, &format!("{AVR} {flags} driver.c -o avr.elf"));
        assert_eq!(section_sizes(&trial.scratch, "avr-size avr.elf")[1], 0, "{}", case.label);
        trial.check_symbols(&run(&trial.scratch, "avr-nm avr.elf"));
        let printed = run(&trial.scratch, "timeout 60 simavr -m atmega1284p -f 16000000 avr.elf");
        trial.check_answers(&printed, None);
    }
}
