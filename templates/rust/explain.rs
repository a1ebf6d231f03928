{% let row = format!("row: &[{}; FEATURE_COUNT]", self.input) %}
/// Why the model gives its prediction.
#[allow(dead_code)]
pub fn explain(features: &Features) -> Explanation {
    explain_row(&features.row())
}

{% match explainer %}
{% when Explainer::Rules { leaf, rules } %}
    /// The leaf that a row reached. It displays as its rule.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[allow(dead_code)]
    pub struct Explanation {
        /// The leaf's number in the model.
        pub leaf: u32,
        /// The rule that the row met.
        pub reason: &'static str,
    }

    impl core::fmt::Display for Explanation {
        fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
            formatter.write_str(self.reason)
        }
    }

    /// [`explain`] for one flat row.
    #[allow({{ self.tree_lints() }})]
    {% match leaf %}
    {% when Source::Branches(branches) %}
    pub fn explain_row({{ self.row_for(branches) }}) -> Explanation {
    {% else %}
    pub fn explain_row({{ row }}) -> Explanation {
    {% endmatch %}
        static RULES: [&str; {{ rules.len() }}] = [{% for rule in rules %}{{ self.text(rule) }},{% endfor %}];
        let leaf = {% match leaf %}
            {% when Source::Branches(branches) %}{{ self.body(branches, false) }}
            {% else %}packed_leaf::run(row) as u32
        {% endmatch %};
        Explanation { leaf, reason: RULES[leaf as usize] }
    }
{% when Explainer::Contributions { steps, unit, baseline, names, .. } %}
    /// What each feature added to the raw score behind a prediction. It displays as its reasons.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[allow(dead_code)]
    pub struct Explanation {
        /// That score before anything is known of the row.
        pub baseline: {{ output }},
        /// What each slot added to it.
        pub contributions: [{{ output }}; FEATURE_COUNT],
        /// The slots that speak most for the prediction, the strongest first.
        pub reasons: [Option<usize>; {{ self::MAX_REASONS }}],
    }

    impl core::fmt::Display for Explanation {
        fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
            static NAMES: [&str; FEATURE_COUNT] = [{% for name in names %}{{ self.text(name) }},{% endfor %}];
            for (place, &slot) in self.reasons.iter().flatten().enumerate() {
                formatter.write_str(if place == 0 { "" } else { {{ self.text(self::REASON_SEPARATOR) }} })?;
                formatter.write_str(NAMES[slot])?;
            }
            Ok(())
        }
    }

    /// [`explain`] for one flat row. Steps are added as integers, so that reasons rank exactly.
    #[allow(unused_mut, unused_variables, clippy::approx_constant)]
    pub fn explain_row({{ row }}) -> Explanation {
        {% let is_shared = model.target.classes.len() > model.score_count() %}
        {% if is_shared %}
            let (score, sign) = (0, if predict_row(row) == 0 { -1 } else { 1 });
        {% else if interface.classes.is_some() %}
            let score = predict_row(row) as usize;
        {% else %}
            let score = 0;
        {% endif %}
        let mut sums = [0i64; FEATURE_COUNT];
        {% if steps.is_some() %}packed_steps::run(row, score, &mut sums);{% endif %}
        let mut strengths = sums
            {% if is_shared %}.map(|sum| sign * sum){% else if interface.classes.is_none() %}.map(i64::abs){% endif %};
        let mut reasons = [None; {{ self::MAX_REASONS }}];
        for reason in &mut reasons {
            let strongest = strengths.iter_mut().enumerate().rev().max_by_key(|(_, strength)| **strength);
            if let Some((slot, strength @ 1..)) = strongest {
                (*reason, *strength) = (Some(slot), 0);
            }
        }
        Explanation {
            baseline: [{{ baseline.join(", ") }}][score],
            contributions: sums.map(|sum| sum as {{ output }} * {{ unit }}),
            reasons,
        }
    }
{% endmatch %}
