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
    use self::paths::Pace;
    use self::walk::Forest;
{%- if sweep.is_some() %}
    use self::rank::Ranking;
    use self::sweep::{Below, Room, Sweep, Top};
{%- endif %}
{%- if !single_tree %}

    #[inline(never)]
    pub fn row(row: &[{{ input }}], totals: &mut [{{ sum }}]) {
{%- if across.is_some() %}
        if let Some(loops) = loops() {
            return ACROSS.totals_row(loops, (&FOREST, &SWEEP), row, totals);
        }
{%- endif %}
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
    pub fn sweep(rows: &[{{ input }}], totals: &mut [{{ sum }}]) -> bool {
        let Some(loops) = loops() else { return false };
        let mut ranks = Aligned([0; {{ sizes.ranks }}]);
        let (twig_ranks, keys) = (&mut [0; {{ sizes.twig_ranks }}], &mut [0; {{ sizes.sweep_keys }}]);
        let room = Room { ranks: &mut ranks.0, twig_ranks, keys };
        SWEEP.totals_block(loops, &FOREST, rows, room, totals);
        true
    }

    /// The loops for this processor's widest vectors.
    fn loops() -> Option<&'static dyn vectors::Loops<{{ sum }}>> {
{%- for module in modules %}
{%- if let (Some(target), Some(vectors)) = (module.target, module.vectors) %}
        #[cfg({{ target }})]
        if let Some(loops) = vectors::loops::<{{ module.name }}::{{ vectors }}, _>() {
            return Some(loops);
        }
{%- endif %}
{%- endfor %}
        None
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

    const SWEEP: Sweep<'static> = Sweep {
        rankings: &RANKINGS,
        twig_rankings: &TWIG_RANKINGS,
        cuts: CUTS.0.as_chunks().0,
        tops: &TOPS,
        steps: STEPS.0.as_chunks().0,
        sets: SETS.0.as_chunks().0,
        exits: EXITS.0.as_chunks().0,
        twigs: TWIGS.0.as_chunks().0,
        values: &VALUES.0,
    };

    {{ self::rankings("RANKINGS", sweep.rankings) }}

    {{ self::rankings("TWIG_RANKINGS", sweep.twig_rankings) }}

    static TOPS: [Top; {{ sweep.tops.len() }}] = [
{%- for top in sweep.tops %}
        {{ self::top(top) }},
{%- endfor %}
    ];
{%- endif %}
{%- if let Some(across) = across %}

    const ACROSS: across::Across<'static> = across::Across {
        lines: {{ across.lines }},
        categories: &[
{%- for (column, first) in across.categories %}
            ({{ self::column(column) }}, {{ first }}),
{%- endfor %}
        ],
        groups: &{{ "{:?}"|format(across.groups) }},
        chunks: CHUNKS.0.as_chunks().0.as_chunks().0.as_chunks().0,
        verdicts: VERDICTS.0.as_chunks().0,
        firsts: FIRSTS.0.as_chunks().0,
    };
{%- endif %}

    /// A table that starts on a cache line. Byte strings build far faster than lists of numbers.
    #[repr(align(64))]
    struct Aligned<const N: usize>([u8; N]);
{%- for (name, bytes) in self.byte_tables() %}

    static {{ name }}: Aligned<{{ bytes.len() }}> = Aligned(*{{ self::byte_string(bytes) }});
{%- endfor %}
}
