//! Rules for people, and as WHERE clauses.

use treecast_model::{NodeId, Prediction, number_text, quoted_if_needed, rule_text};

use super::{Rule, Rules, Support};
use crate::figures::{amount, percent, rounded};
use crate::grid::Align::{Left, Right};
use crate::grid::{grid, titled};
use crate::palette::dim;
use crate::terminal::styled_answer;

/// The most rules in one chain of ORs, since engines limit the depth of an expression.
const CHAIN: usize = 100;

impl Rules<'_> {
    /// A line per rule, after its rows, coverage and accuracy.
    pub fn text(&self) -> String {
        let line = |support: Support, text: String| [&cells(support)[..], &[text]].concat();
        let mut lines = Vec::new();
        for group in self.groups() {
            let claim = styled_answer(group[0].answer, &self.claim(group[0].answer));
            if let [only] = group {
                let word = if only.conditions.is_empty() { "" } else { " if" };
                lines
                    .push(line(self.support(group), format!("{claim}{word} {}", self.words(only))));
                continue;
            }
            lines.push(line(self.support(group), claim));
            for (index, rule) in group.chunks(1).enumerate() {
                let word = dim(if index == 0 { "if" } else { "or" });
                lines.push(line(self.support(rule), format!("  {word} {}", self.words(&rule[0]))));
            }
        }
        let mut is_predicted = vec![false; self.view.model.target.classes.len()];
        for rule in &self.rules {
            match rule.answer {
                Prediction::Class(class) => is_predicted[class] = true,
                Prediction::Value(_) => is_predicted.clear(),
            }
        }
        for class in (0..is_predicted.len()).filter(|&class| !is_predicted[class]) {
            let never = format!("{} never", self.claim(Prediction::Class(class)));
            lines.push(line(Support::default(), dim(&never)));
        }
        let root = self.view.stats(NodeId::ROOT);
        let is_weighted =
            root.is_some_and(|root| root.rows.is_some_and(|rows| rows as f64 != root.weight));
        let [accuracy, rmse] =
            if is_weighted { ["weighted accuracy", "weighted rmse"] } else { ["accuracy", "rmse"] };
        grid(
            &[Right, Right, Right, Right, Left],
            &titled(&["rows", "coverage", accuracy, rmse, ""], lines),
        )
    }

    /// A WHERE clause per answer. `clauses` holds the SQL condition of each rule.
    pub fn sql(&self, clauses: &[String]) -> String {
        let mut rest = clauses;
        let statement = |group: &[Rule]| {
            let own = rest.split_off(..group.len()).expect("a clause for each rule");
            let mut terms: Vec<String> = own.to_vec();
            while terms.len() > CHAIN {
                terms = terms.chunks(CHAIN).map(any_of).collect();
            }
            format!("-- {}\nWHERE {}\n", self.claim(group[0].answer), any_of(&terms))
        };
        self.groups().map(statement).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn words(&self, rule: &Rule) -> String {
        rule_text(&self.view.model.features, rule.conditions())
    }

    /// Such as `play = yes`.
    fn claim(&self, answer: Prediction) -> String {
        let model = self.view.model;
        let target = quoted_if_needed(&model.target.name);
        match answer {
            Prediction::Class(class) => {
                format!("{target} = {}", quoted_if_needed(&model.target.classes[class]))
            }
            Prediction::Value(value) if model.single_tree().is_some() => {
                format!("{target} = {}", number_text(value))
            }
            Prediction::Value(value) => format!("leaf value = {}", number_text(value)),
        }
    }
}

fn any_of(terms: &[String]) -> String {
    match terms {
        [only] => only.clone(),
        several => format!("({})", several.join(")\n   OR (")),
    }
}

fn cells(Support { rows, coverage, accuracy, rmse }: Support) -> [String; 4] {
    let rows = rows.map(|rows| amount(rows as f64));
    [rows, coverage.map(percent), accuracy.map(percent), rmse.map(rounded)]
        .map(Option::unwrap_or_default)
}
