{% let row_type = format!("[{}; FEATURE_COUNT]", self.input) -%}
{% if single_tree -%}
{% if row -%}
fn leaf_row(row: &{{ row_type }}) -> u32 {
    let mut leaf = [0];
    kernel::FOREST.leaf_block(row, &mut [], &mut leaf);
    leaf[0]
}

{% endif -%}
fn leaf_block(rows: &[{{ row_type }}], out: &mut [u32]) {
    kernel::FOREST.leaf_block(rows.as_flattened(), &mut [0; {{ sizes.block_keys }}], out);
}
{%- else -%}
{% if row -%}
fn totals_row(row: &{{ row_type }}) -> [{{ sum }}; SCORE_COUNT] {
    let mut totals = [0.0; SCORE_COUNT];
    kernel::row(row, &mut totals);
    totals
}

{% endif -%}
fn totals_block(rows: &[{{ row_type }}], out: &mut [[{{ sum }}; SCORE_COUNT]]) {
    if rows.len() < {{ sizes.least_block }} {
        rows.iter().zip(out).for_each(|(row, totals)| kernel::row(row, totals));
    } else {% if sweep.is_some() %}if !kernel::sweep(rows.as_flattened(), out.as_flattened_mut()) {% endif %}{
        kernel::walk(rows.as_flattened(), out.as_flattened_mut());
    }
}
{%- endif %}

/// The trees as tables, and the kernels that run them.
#[allow(dead_code, reason = "the kernels serve every kind of model and processor")]
#[rustfmt::skip]
mod kernel {
    use self::key::{Column, Reading};
    use self::walk::{Forest, Pace};
{%- if !single_tree %}

    #[inline(never)]
    pub fn row(row: &[{{ input }}], totals: &mut [{{ sum }}]) {
        FOREST.totals_row(row, &mut [0; {{ sizes.row_keys }}], totals);
    }

    #[inline(never)]
    pub fn walk(rows: &[{{ input }}], totals: &mut [{{ sum }}]) {
        FOREST.totals_block(rows, &mut [0; {{ sizes.block_keys }}], totals);
    }
{%- endif %}
{%- if sweep.is_some() %}

    /// Finds the totals with vectors if the processor has any, and says whether it did.
    #[inline(never)]
    #[allow(unused, reason = "some targets have no vectors")]
    pub fn sweep(rows: &[{{ input }}], totals: &mut [{{ sum }}]) -> bool {
        let (keys, ranks) = (&mut [0; {{ sizes.sweep_keys }}], &mut Aligned([0; {{ sizes.ranks }}]).0);
        let block = &mut sweep::Block { rows, totals, keys, ranks };
        let mut done = false;
{%- for module in modules %}
{%- if let (Some(target), Some(vectors)) = (module.target, module.vectors) %}
        #[cfg({{ target }})]
        {
            done = done || SWEEP.totals_block::<{{ module.name }}::{{ vectors }}, _, _>(&FOREST, block);
        }
{%- endif %}
{%- endfor %}
        done
    }
{%- endif %}
{%- for module in modules %}

{{ self::docs(module) }}
{%- if let Some(target) = module.target %}
    #[cfg({{ target }})]
    #[allow(unsafe_code, reason = "instructions for one kind of processor")]
{%- endif %}
    mod {{ module.name }} {
{{ self::body(module) }}
    }
{%- endfor %}

    pub const FOREST: Forest<'static> = Forest {
        slots: {{ forest.slots }},
        columns: &COLUMNS,
        sets: {{ forest.sets }},
        bands: {{ forest.bands }},
        nodes: NODES.0.as_chunks().0,
        pace: {{ "{:?}"|format(forest.pace) }},
        start: &{{ "{:?}"|format(forest.start) }},
        ends: &{{ "{:?}"|format(forest.ends) }},
        vectors: &VECTORS.0,
    };

    static COLUMNS: [Column; {{ forest.columns.len() }}] = [
{%- for column in forest.columns %}
        {{ self::column(column) }},
{%- endfor %}
    ];
{%- if let Some(sweep) = sweep %}

    const SWEEP: sweep::Sweep<'static> = sweep::Sweep {
        rankings: &RANKINGS,
        cuts: CUTS.0.as_chunks().0,
        tops: &TOPS,
        steps: STEPS.0.as_chunks().0,
        sets: SETS.0.as_chunks().0,
        exits: EXITS.0.as_chunks().0,
        values: &VALUES.0,
    };

    static RANKINGS: [sweep::Ranking; {{ sweep.rankings.len() }}] = [
{%- for ranking in sweep.rankings %}
        sweep::Ranking { column: {{ self::column(ranking.column) }}, cuts: {{ ranking.cuts }}, depth: {{ ranking.depth }} },
{%- endfor %}
    ];

    static TOPS: [sweep::Top; {{ sweep.tops.len() }}] = [
{%- for top in sweep.tops %}
        sweep::{{ "{:?}"|format(top) }},
{%- endfor %}
    ];
{%- endif %}

    /// A table that starts on a cache line. Byte strings build far faster than lists of numbers.
    #[repr(align(64))]
    struct Aligned<const N: usize>([u8; N]);
{%- for (name, bytes) in self.byte_tables() %}

    static {{ name }}: Aligned<{{ bytes.len() }}> = Aligned(*{{ self::byte_string(bytes) }});
{%- endfor %}
}
