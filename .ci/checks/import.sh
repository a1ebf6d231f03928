#!/usr/bin/env bash
# Checks the importers against the installed libraries on seeded random models, and fuzzes them.
cd "$(dirname "$0")/../.."
source .ci/common.sh

apt_install python3-venv libgomp1
venv=target/venvs/oracle
[[ -x $venv/bin/pip ]] || python3 -m venv $venv
$venv/bin/pip install --quiet -r tests/import/oracle/requirements.txt

TREECAST_IMPORT_CASES=$(mktemp -d)
export TREECAST_IMPORT_CASES
trap 'rm -rf "$TREECAST_IMPORT_CASES"' EXIT
make_cases() {
  OMP_NUM_THREADS=1 $venv/bin/python tests/import/oracle/make_cases.py "$TREECAST_IMPORT_CASES" "$@"
}
make_cases xgboost --random 95
make_cases lightgbm --random 75
make_cases onnx --random 40

cargo test --test import -- --ignored agreement
# The cap is on the test alone, and not on cargo or the compiler.
capped="target.'cfg(all())'.runner = ['prlimit', '--data=$((512 << 20))']"
cargo test --config "$capped" --test import -- --ignored mutation
