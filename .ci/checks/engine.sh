#!/usr/bin/env bash
# Runs the generated kernels on every path: under sanitizers, as C++ in clang, and on aarch64.
cd "$(dirname "$0")/../.."
source .ci/common.sh

apt_install clang gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

# Only the test sees these variables, since build scripts would take them as their own.
check() {
  local settings=$1
  shift
  cargo test --config "target.'cfg(all())'.runner = ['env', $settings]" --test kernels -- "$@"
}

cargo test --test kernels -- --ignored rust_
check "'CFLAGS=-O0 -fsanitize=address,undefined -fno-sanitize-recover=all'" --ignored c_is_exact
check "'CC=clang -x c++', 'CFLAGS=-masm=intel'" c_is_exact_with
check "'CC=aarch64-linux-gnu-gcc -static', 'RUNNER=qemu-aarch64'" c_is_exact_with
