#!/usr/bin/env bash
# Each way to install the command or the macro does the main job outside the checkout.
cd "$(dirname "$0")/../.."
source .ci/common.sh

repository=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cp examples/data/penguins.csv "$outside"
# Unoptimised builds in one folder share the dependencies that the tests have built.
shared=(--debug --locked --quiet --target-dir "$repository/target")

main_job() {
  rm -f penguins.{json,rs,h,sql}
  "$1" train penguins.csv --target species \
    -o penguins.json -o penguins.rs -o penguins.h -o penguins.sql --dialect sqlite
  "$1" verify penguins.json penguins.rs --data penguins.csv
  "$1" verify penguins.json penguins.h --data penguins.csv
}

cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$outside" \
  --workspace --exclude treecast-bench --exclude treecast-testkit --exclude treecast-python
cd "$outside"

echo "-- from git"
cargo install "${shared[@]}" --root from-git --git "file://$repository" treecast
main_job from-git/bin/treecast

echo "-- from the packaged crates"
mkdir crates
echo '[patch.crates-io]' >patches.toml
for crate in package/*.crate; do
  name=$(basename "${crate%-*}")
  mkdir "crates/$name"
  tar --extract --touch --file "$crate" --strip-components 1 --directory "crates/$name"
  echo "$name.path = '$outside/crates/$name'" >>patches.toml
done
cargo install "${shared[@]/--locked/--offline}" --config patches.toml --root packaged --path crates/treecast
main_job packaged/bin/treecast

echo "-- the macro, as a git dependency and as a packaged crate"
cargo new --quiet --vcs none user
cp penguins.json user
cat >user/src/main.rs <<'RUST'
mod penguins {
    treecast_macros::include_tree!("penguins.json");
}

fn main() {
    let unmeasured = [f64::NAN; penguins::FEATURE_COUNT];
    assert!((penguins::predict_row(&unmeasured) as usize) < penguins::CLASS_COUNT);
}
RUST
cd user
cargo add --quiet treecast-macros --git "file://$repository"
cargo fetch --quiet
started=$SECONDS
cargo run --quiet
echo "the macro's cold build took $((SECONDS - started)) s"
if cargo tree --prefix none | grep -E '^(treecast-(trainer|data)|clap|csv) '; then
  echo "the macro must not pull these in" >&2
  exit 1
fi
cargo add --quiet treecast-macros --path ../crates/treecast-macros --config ../patches.toml
cargo run --quiet --config ../patches.toml
