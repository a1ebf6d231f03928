#!/usr/bin/env bash
# Lints the Python package, builds its wheel, and tests that wheel as it is installed.
cd "$(dirname "$0")/../.."
source .ci/common.sh

apt_install python3-venv libgomp1
root=$PWD
venv=$root/target/venvs/python
[[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
source "$venv/bin/activate"
pip install --quiet -r crates/python/tests/requirements.txt

cargo clippy --locked --package treecast-python -- -D warnings
mypy crates/python/python

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
maturin build --quiet --locked --profile dev --manifest-path crates/python/Cargo.toml --out "$scratch"
pip install --quiet --force-reinstall --no-deps "$scratch"/*.whl

cd "$scratch"
python -m mypy.stubtest treecast._native
OMP_NUM_THREADS=1 pytest --quiet -p no:cacheprovider "$root/crates/python"

# The wheel alone runs the main job, with no other library and no checkout.
python3 -m venv fresh
fresh/bin/pip install --quiet ./*.whl
cp "$root/examples/data/penguins.csv" .
fresh/bin/treecast train penguins.csv --target species -o penguins.json -o penguins.h >/dev/null
fresh/bin/treecast verify penguins.json penguins.h
fresh/bin/python - <<'END'
import treecast

model = treecast.load("penguins.json")
assert model.compile("c", name="penguins") == open("penguins.h").read()
assert model.predict([[None] * len(model.feature_names)])[0] in model.classes
END
