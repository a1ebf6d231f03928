#!/usr/bin/env bash
# The pruning path and the scores beside scikit-learn's.
cd "$(dirname "$0")/../.."
source .ci/common.sh

pip install --quiet pytest -r crates/bench/requirements/accuracy.txt
cargo build --bin treecast
TREECAST=target/debug/treecast python -m pytest --quiet -p no:cacheprovider tests/tuning
