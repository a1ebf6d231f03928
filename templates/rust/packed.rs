{#- The reader of each packed table. crates/codegen/src/packed describes the format. -#}
{% let key = self.key() %}
{% let row = format!("row: &[{}; {}]", self.input, self.model.features.len()) %}
{% for table in program.tables() %}
    {% let value = table.value.rust() %}
    {% let questions = table.questions %}
    {% let has_steps = table.role == Role::Steps %}
    /// {{ table.tree_count }} tree{% if table.tree_count > 1 %}s{% endif %} as a stream of bit fields. Addresses count bits.
    #[allow(dead_code, clippy::absurd_extreme_comparisons, clippy::identity_op, clippy::manual_range_contains, clippy::nonminimal_bool, clippy::useless_conversion)]
    mod packed_{{ table.name }} {
        static BITS: &[u8] = {{ self.bytes(table) }};

        /// Reads a field and moves past it.
        fn take(at: &mut u32, width: u32) -> u32 {
            let (mut field, mut next) = (0, *at);
            while next - *at < width {
                field |= (u32::from(BITS[(next / 8) as usize]) >> (next % 8)) << (next - *at);
                next = (next | 7) + 1;
            }
            *at += width;
            field & (u32::MAX >> (32 - width))
        }

        {% if key == Number::I64 || table.value.bits() == 64 %}
            /// The same for a field of up to 64 bits.
            fn take_64(at: &mut u32, width: u32) -> u64 {
                let low = u64::from(take(at, width.min(32)));
                if width > 32 { (u64::from(take(at, width - 32)) << 32) | low } else { low }
            }
        {% endif %}

        {% if table.has_narrow_lists() %}
            /// One field of a list.
            fn item(list: u32, width: u32, index: u32) -> u32 {
                take(&mut (list + index * width), width)
            }
        {% endif %}

        /// The value that a code stands for.
        fn value(code: u32) -> {{ value }} {
            {% match table.values %}
            {% when None %}
                (code as i32).wrapping_add({{ table.least_value }})
            {% when Some(list) %}
                let stored = take{{ table.value.width_suffix() }}(&mut ({{ list.at }} + code * {{ list.width }}), {{ list.width }});
                {% if table.value.is_float() %}
                    {{ value }}::from_bits(stored)
                {% else %}
                    (stored as {{ value }}).wrapping_add({{ table.least_value }})
                {% endif %}
            {% endmatch %}
        }

        {% if has_nan && !questions.codes.is_empty() %}
            /// The code in a slot, or `count` for an unseen one.
            fn level(x: {{ input }}, count: u32{% if questions.truncates() %}, kind: u32{% endif %}) -> u32 {
                {% for codes in questions.codes %}
                    {% match codes %}
                    {% when Codes::Exact %}
                    {% when Codes::Truncated %}
                        if kind == {{ self::kind(Some(Codes::Truncated)) }} {
                            return if x > -1.0 { count.min(x as u32) } else { count };
                        }
                    {% when Codes::TruncatedF32 %}
                        if kind == {{ self::kind(Some(Codes::TruncatedF32)) }} {
                            {% if input != "f32" %}let x = x as f32;{% endif %}
                            return if x >= 0.0 { count.min(x as u32) } else { count };
                        }
                    {% endmatch %}
                {% endfor %}
                if x as u32 as {{ input }} == x { count.min(x as u32) } else { count }
            }
        {% endif %}

        /// Reads the test at `at`. Returns its slot, and 1 if the row goes right.
        fn side({{ row }}, at: &mut u32) -> (usize, u32) {
            {% if let Some(dictionary) = questions.dictionary %}
                let at = &mut ({{ dictionary.tests.at }} + take(at, {{ dictionary.index_width }}) * {{ dictionary.tests.width }});
            {% endif %}
            {% if let Some(columns) = questions.columns %}
                let column = take(at, {{ questions.column_width }});
                let slot = item({{ self.place(columns.slots) }}, column) as usize;
                let width = item({{ self.place(columns.widths) }}, column);
                {% if let Some(kinds) = columns.kinds %}
                    let kind = item({{ self.place(kinds) }}, column);
                {% endif %}
            {% else %}
                let (slot, width) = (take(at, {{ questions.column_width }}) as usize, {{ questions.cut_width }});
            {% endif %}
            {% if has_nan %}
                let bits = row[slot].to_bits() as {{ key.rust() }};
                let key = if bits < 0 { -(bits & {{ key.rust() }}::MAX) } else { bits };
            {% else %}
                let key = i32::from(row[slot]);
            {% endif %}
            {% decl side %}
            {% if let Some(test) = questions.is_missing %}
                let side_if_missing = take(at, 1);
                let is_missing = {{ test }};
                {% let side = "if is_missing { side_if_missing } else { side }" %}
            {% else %}
                {% let side = "side" %}
            {% endif %}
            {% if !questions.codes.is_empty() %}
                {% if questions.least.is_some() %}if kind != 0 { {% endif %}
                let level = {% if has_nan %}
                    level(row[slot], width{% if questions.truncates() %}, kind{% endif %})
                {% else %}
                    width.min(key as u32)
                {% endif %};
                let side = take(&mut (*at + level), 1);
                *at += width + 1;
                {% if questions.least.is_some() %}return (slot, {{ side }}); }{% else %}(slot, {{ side }}){% endif %}
            {% endif %}
            {% if let Some(least) = questions.least %}
                {% let take = format!("take{}", key.width_suffix()) %}
                let cut = {{ take }}(at, width)
                {% if let Some(columns) = questions.columns %}
                    + {{ take }}(&mut ({{ columns.bases.at }} + column * {{ columns.bases.width }}), {{ columns.bases.width }})
                {% endif %};
                let side = u32::from(key > (cut as {{ key.rust() }}).wrapping_add({{ least }}));
                (slot, {{ side }})
            {% endif %}
        }

        {% if let Scores::ByCode(heads) = table.scores %}
            /// Calls `each` with every score and value that `code` stands for.
            fn for_terms(code: u32, mut each: impl FnMut(usize, {{ value }})) {
                for code in code.. {
                    let head = item({{ self.place(heads) }}, code);
                    each(head as usize / 2, value(code));
                    if head & 1 == 0 {
                        break;
                    }
                }
            }
        {% endif %}

        {% if has_steps %}
            /// Follows the tree at `at`, and calls `step` with each slot tested and its step's code.
            fn walk({{ row }}, mut at: u32, mut step: impl FnMut(usize, u32)) -> u32 {
        {% else %}
            /// Follows the tree at `at` to a leaf, and returns its code.
            fn walk({{ row }}, mut at: u32) -> u32 {
        {% endif %}
            loop {
                let ends = take(&mut at, 2);
                {% if has_steps %}
                    let (slot, side) = side(row, &mut at);
                    step(slot, take(&mut (at + side * {{ table.step_width }}), {{ table.step_width }}));
                    at += {{ 2 * table.step_width }};
                {% else %}
                    let (_, side) = side(row, &mut at);
                {% endif %}
                if ends == 0 {
                    let left_length = take(&mut at, {{ table.skip_width }});
                    at += side * left_length;
                } else if (ends >> side) & 1 == 0 {
                    at += {{ table.end_width }};
                } else {
                    at += if ends == 3 { side * {{ table.end_width }} } else { 0 };
                    {% if let Some(shared) = table.shared %}
                        match take(&mut at, {{ table.end_width }}) {
                            code if code < {{ table.leaf_codes }} => return code,
                            end => at = item({{ self.place(shared) }}, end - {{ table.leaf_codes }}),
                        }
                    {% else %}
                        return take(&mut at, {{ table.end_width }});
                    {% endif %}
                }
            }
        }

        {% match table.role %}
        {% when Role::Value %}
            /// The value of the row's leaf.
            pub(super) fn run({{ row }}) -> {{ value }} {
                value(walk(row, {{ table.first_root }}))
            }
        {% when Role::Array %}
            /// Writes the values of the row's leaf that are not zero.
            pub(super) fn run({{ row }}, out: &mut [{{ value }}]) {
                {% if table.scores.is_by_code() %}
                    for_terms(walk(row, {{ table.first_root }}), |score, value| out[score] = value);
                {% else %}
                    out[0] = value(walk(row, {{ table.first_root }}));
                {% endif %}
            }
        {% else %}
            {% if has_steps %}
                /// Adds each step towards `score` to the sum of the slot tested.
                pub(super) fn run({{ row }}, score: usize, sums: &mut [i64]) {
            {% else %}
                /// Adds the row's leaves in the model's order.
                pub(super) fn run({{ row }}, totals: &mut [{{ value }}]) {
            {% endif %}
                for tree in 0..{{ table.tree_count }} {
                    {% if let Some(roots) = table.roots %}
                        let root = item({{ self.place(roots) }}, tree);
                    {% endif %}
                    {% if let Some(score) = self.score_of_tree(table) %}
                        {% if has_steps %}
                            if score == {{ score }} {
                                walk(row, root, |slot, code| sums[slot] += value(code));
                            }
                        {% else %}
                            totals[{{ score }}] += value(walk(row, root));
                        {% endif %}
                    {% else if has_steps %}
                        walk(row, root, |slot, code| {
                            for_terms(code, |of, step| sums[slot] += if of == score { step } else { 0 })
                        });
                    {% else %}
                        for_terms(walk(row, root), |score, value| totals[score] += value);
                    {% endif %}
                }
            }
        {% endmatch %}
    }
{% endfor %}
