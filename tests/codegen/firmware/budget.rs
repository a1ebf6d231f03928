//! `train --max-bytes`, against the size of a real build.

use treecast_codegen::Number;

use super::{CLANG, GCC, linked_prediction, scratch_with};
use crate::support::repo;

#[test]
#[ignore = "needs arm-none-eabi-gcc and clang"]
fn a_trained_model_fits_its_budget_and_uses_much_of_it() {
    let (scratch, data) = (scratch_with(""), repo("examples/data/penguins.csv"));
    for (budget, input, options) in [
        (120, Number::I16, "--target species --model tree --scale 10 --scale body_mass_g=1"),
        (
            900,
            Number::I16,
            "--target sex --model forest --scale 10 --scale body_mass_g=1 --missing-code -1",
        ),
        (1000, Number::I32, "--target body_mass_g --model boost --scale 10"),
        (1500, Number::F32, "--target species --model boost --output-type fixed"),
    ] {
        let options = format!(
            "-o model.h --name m0 --max-bytes {budget} --input-type {} {options}",
            input.rust()
        );
        scratch
            .treecast(&Vec::from_iter(["train", &data].into_iter().chain(options.split(' '))))
            .succeeds();
        for compiler in [GCC, CLANG] {
            let (bytes, _) = linked_prediction(&scratch, compiler, input);
            assert!((budget / 3..=budget).contains(&bytes), "{compiler}: {bytes} for {options}");
        }
    }
}
