//! Compiles a model that was written by hand into the program, and gives a reason for each decision.

mod loan {
    treecast_macros::include_tree!("examples/models/loan.json", explain = true);
}

use loan::Features;

fn decide(applicant: &Features) -> String {
    format!("{}, because {}", loan::predict(applicant).name(), loan::explain(applicant))
}

const EMPLOYED: Features = Features { employed: Some(true), income: 52_000.0, credit_score: 610.0 };
const NO_SCORE: Features = Features { employed: Some(false), income: 0.0, credit_score: f64::NAN };

fn main() {
    println!("{}\n{}", decide(&EMPLOYED), decide(&NO_SCORE));
}

#[test]
fn each_decision_comes_with_its_rule() {
    assert_eq!(decide(&EMPLOYED), "approve, because employed = true and income > 30000");
    assert!(decide(&NO_SCORE).starts_with("refuse, because"));
    assert!(decide(&NO_SCORE).ends_with("(credit_score <= 700 or missing)"));
}
