//! The example sketch, built with the real Arduino core and run as an Uno.

use super::run;
use crate::support::{Scratch, repo};

const HARDWARE: &str = "/usr/share/arduino/hardware/arduino/avr";

#[test]
#[ignore = "needs avr-gcc, simavr and Debian's arduino-core-avr"]
fn the_example_sketch_runs_on_an_uno() {
    let scratch = Scratch::default();
    for name in ["penguins.ino", "penguins_model.h"] {
        std::fs::copy(repo(&format!("examples/arduino/penguins/{name}")), scratch.path(name))
            .unwrap();
    }
    // The IDE adds the same include. Sleeping with interrupts off ends the simulation.
    let main = "#include <Arduino.h>\n#include <avr/sleep.h>\n#include \"penguins.ino\"\n\
                int main() { init(); setup(); loop(); Serial.flush(); cli(); sleep_mode(); }\n";
    scratch.write("sketch.cpp", main);
    let core = format!("{HARDWARE}/cores/arduino");
    let parts = "wiring.c hooks.c HardwareSerial.cpp HardwareSerial0.cpp Print.cpp abi.cpp";
    let parts: Vec<String> = parts.split(' ').map(|part| format!("{core}/{part}")).collect();
    let board =
        format!("-mmcu=atmega328p -DF_CPU=16000000L -I{core} -I{HARDWARE}/variants/standard");
    let flags = "-Os -std=gnu++11 -ffunction-sections -fdata-sections -Wl,--gc-sections";
    run(&scratch, &format!("avr-gcc {board} {flags} sketch.cpp {} -o uno.elf", parts.join(" ")));

    let printed = run(&scratch, "timeout 60 simavr -m atmega328p -f 16000000 uno.elf");
    assert!(printed.contains("Gentoo"), "{printed}");
}
