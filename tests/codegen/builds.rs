//! Generated code builds without a warning wherever it is promised to, and refuses where it would
//! be wrong.

use treecast_codegen::{InputType, Language, OutputType};
use treecast_testkit::chain;

use crate::cases::{self, Case};
use crate::support::{Run, Scratch};

pub const STRICT_C: [&str; 4] = ["-Wall", "-Wextra", "-pedantic", "-Werror"];

fn all_cases() -> Vec<Case> {
    let all =
        [cases::random(60), cases::awkward(), cases::small_targets(100), cases::awkward_packed()];
    all.into_iter().flatten().collect()
}

/// Writes a file per case, and returns their names.
fn write_all(scratch: &Scratch, cases: &[Case], language: Language) -> Vec<String> {
    let write = |(index, case): (usize, &Case)| {
        let name = format!("m{index}.{}", language.extension());
        scratch.write(&name, case.source(index, language));
        name
    };
    cases.iter().enumerate().map(write).collect()
}

/// A `no_std` library that takes in each file privately, both ways, and uses nothing.
fn write_unused_modules(scratch: &Scratch, cases: &[Case]) {
    let names = write_all(scratch, cases, Language::Rust);
    let modules = names.iter().enumerate().map(|(index, name)| match index % 3 {
        0 => format!("mod m{index};\n"),
        1 => format!("mod m{index} {{ include!({name:?}); }}\n"),
        _ => format!("/// A model.\npub mod m{index};\n"),
    });
    let modules: String = modules.collect();
    scratch.write("lib.rs", format!("//! Models.\n#![no_std]\n#![deny(missing_docs)]\n{modules}"));
}

fn check_library(scratch: &Scratch, compiler: &str, edition: &str) {
    let flags = ["--crate-type=lib", "--emit=metadata", "-Dwarnings", "--edition", edition];
    Run::of(scratch.command(compiler).args(flags).arg("lib.rs")).succeeds();
}

#[test]
fn unused_rust_is_clean_without_std() {
    let scratch = Scratch::default();
    write_unused_modules(&scratch, &cases::random(30));
    check_library(&scratch, "rustc", "2024");
}

#[test]
#[ignore = "needs clippy"]
fn unused_rust_is_clean_under_clippy() {
    let scratch = Scratch::default();
    write_unused_modules(&scratch, &all_cases());
    check_library(&scratch, "clippy-driver", "2024");
    check_library(&scratch, "rustc", "2018");
}

#[test]
#[ignore = "needs gcc, g++ and clang"]
fn c_is_clean_on_gcc_and_clang_and_as_cpp() {
    let scratch = Scratch::default();
    let cases = all_cases();
    let sources = write_all(&scratch, &cases, Language::CSource);
    let headers = write_all(&scratch, &cases, Language::CHeader);
    let twice = headers.iter().chain(&headers).map(|name| format!("#include {name:?}\n"));
    scratch.write("headers.c", twice.collect::<String>());
    scratch.write(
        "sources.c",
        sources.iter().map(|name| format!("#include {name:?}\n")).collect::<String>(),
    );
    for compiler in ["gcc", "clang"] {
        for dialect in [
            ["-xc", "-std=c99"],
            ["-xc", "-std=gnu17"],
            ["-xc++", "-std=c++11"],
            ["-xc++", "-std=c++20"],
        ] {
            let mut command = scratch.command(compiler);
            command.args(STRICT_C).args(["-Wshadow", "-fsyntax-only"]).args(dialect);
            Run::of(command.args(["headers.c", "sources.c"])).succeeds();
        }
    }
    // Only in its main file does clang report an inline function that nothing calls.
    Run::of(scratch.command("clang").args(STRICT_C).arg("-fsyntax-only").args(sources)).succeeds();
}

#[test]
#[cfg(target_os = "linux")]
fn c_links_with_no_library_at_all() {
    let scratch = Scratch::default();
    let sources = write_all(&scratch, &cases::random(12), Language::CSource);
    let flags =
        "-std=c99 -O1 -ffreestanding -fno-stack-protector -nostdlib -shared -fPIC -Wl,-z,defs";
    Run::of(scratch.command("cc").args(STRICT_C).args(flags.split(' ')).args(sources)).succeeds();
}

#[test]
fn c_refuses_fast_math() {
    let scratch = Scratch::default();
    scratch.write("m.c", Case::new("chain", chain(2)).source(0, Language::CSource));
    for flag in ["-ffast-math", "-ffinite-math-only"] {
        Run::of(scratch.command("cc").args(["-c", "m.c", flag])).fails(1, &["fast math changes"]);
    }
}

#[test]
#[ignore = "needs clang"]
fn c_refuses_a_short_double_and_excess_precision() {
    let scratch = Scratch::default();
    let mut case = Case::new("chain", chain(2));
    scratch.write("double.c", case.source(0, Language::CSource));
    case.options.input_type = InputType::F32;
    case.options.output_type = Some(OutputType::F32);
    scratch.write("float.c", case.source(0, Language::CSource));
    let build = |flags: &[&str]| {
        Run::of(scratch.command("clang").args(["-ffreestanding", "-fsyntax-only"]).args(flags))
    };
    build(&["--target=avr", "double.c"]).fails(1, &["needs an 8-byte double"]);
    build(&["--target=avr", "float.c"]).succeeds();
    build(&["--target=i386-elf", "-mno-sse", "double.c"]).fails(1, &["excess precision"]);
}
