#!/usr/bin/env bash
# Cross-compiles generated C for a Cortex-M0 and an AVR, and runs it in emulators.
cd "$(dirname "$0")/../.."
source .ci/common.sh

apt_install clang gcc-arm-none-eabi qemu-system-arm gcc-avr avr-libc simavr arduino-core-avr
cargo test --test codegen -- --ignored firmware
