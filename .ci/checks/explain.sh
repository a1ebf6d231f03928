#!/usr/bin/env bash
# The report in Chromium, DOT in Graphviz, and SHAP values beside XGBoost's and LightGBM's.
cd "$(dirname "$0")/../.."
source .ci/common.sh

apt_install chromium graphviz libgomp1
pip install --quiet pytest -r crates/bench/requirements/explain.txt
cargo test --test explain -- --ignored
TREECAST=target/debug/treecast PYTHONPATH=crates/bench/suites \
  python -m pytest --quiet -p no:cacheprovider tests/explain
