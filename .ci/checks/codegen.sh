#!/usr/bin/env bash
# Builds generated Rust and C with gcc, clang, C++, clippy and the sanitizers, and tries the macro
# from other crates.
cd "$(dirname "$0")/../.."
source .ci/common.sh

apt_install build-essential clang
cargo test --test codegen -- --ignored --skip firmware
cargo test --test include_tree -- --ignored
