#!/usr/bin/env bash
# Greedy trees beside scikit-learn's, on larger tables than the stored one.
cd "$(dirname "$0")/../.."
source .ci/common.sh

pip install --quiet scikit-learn
cargo test --test learning -- --ignored scikit_learn
