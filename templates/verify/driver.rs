// Calls each generated function on the rows on standard input, and writes the results.

use std::io::{Read, Write};
{% for subject in subjects %}
pub mod generated{{ loop.index0 }} {
    include!("{{ subject.file }}");
}
{% endfor %}
const PIECES: &[usize] = &{{ "{:?}"|format(self::PIECES) }};

/// What a generated function returns.
pub trait Answer: Copy {
    /// Fills a batch's output beforehand, so that a result which is never written shows.
    const UNSET: Self;
    fn put(self, out: &mut Vec<u8>);
}

macro_rules! number_is_answer {
    ($($type:ty = $unset:expr),*) => {$(
        impl Answer for $type {
            const UNSET: Self = $unset;
            fn put(self, out: &mut Vec<u8>) {
                out.extend(f64::from(self).to_ne_bytes());
            }
        }
    )*};
}
number_is_answer!(u32 = u32::MAX, i32 = i32::MIN, f32 = f32::NAN, f64 = f64::NAN);

impl<S: Answer, const N: usize> Answer for [S; N] {
    const UNSET: Self = [S::UNSET; N];
    fn put(self, out: &mut Vec<u8>) {
        self.iter().for_each(|number| number.put(out));
    }
}

fn in_pieces<Row, R: Answer>(
    rows: &[Row],
    sizes: &[usize],
    batch: fn(&[Row], &mut [R]),
    out: &mut Vec<u8>,
) {
    let mut rest = rows;
    for &size in sizes.iter().cycle() {
        let (piece, later) = rest.split_at(size.min(rest.len()));
        let mut results = vec![R::UNSET; piece.len()];
        batch(piece, &mut results);
        results.iter().for_each(|result| result.put(out));
        rest = later;
        if rest.is_empty() {
            break;
        }
    }
}
{% for subject in subjects %}
fn run{{ loop.index0 }}(slots: &[f64], count: usize, out: &mut Vec<u8>) {
    use generated{{ loop.index0 }} as model;
    let rows: Vec<[{{ subject.input.rust() }}; model::FEATURE_COUNT]> = (0..2 * count)
        .map(|row| std::array::from_fn(|slot| slots[row * model::FEATURE_COUNT + slot] as _))
        .collect();
    let (flat, typed) = rows.split_at(count);
    let features = |_row: &[{{ subject.input.rust() }}; model::FEATURE_COUNT]| model::Features {
        {%- for field in subject.names.fields %}
        {%- let slot = field.feature.index() %}
        {{ field.name }}:
        {%- match field.kind %}
        {%- when FieldKind::Number %} _row[{{ slot }}],
        {%- when FieldKind::Boolean %}
        {%- if field.can_be_missing %} [Some(false), Some(true), None, None][_row[{{ slot }}] as usize],
        {%- else %} _row[{{ slot }}] == 1,
        {%- endif %}
        {%- when FieldKind::Category(levels) %} {
            use model::{{ levels.known.name }} as Level;
            static LEVELS: &[Level] = &[
                {% for variant in levels.known.variants %}Level::{{ variant }}, {% endfor -%}
                Level::{% if field.can_be_missing %}{{ levels.missing }}{% else %}{{ levels.unseen }}{% endif %}, Level::{{ levels.unseen }},
            ];
            LEVELS[_row[{{ slot }}] as usize]
        },
        {%- endmatch %}
        {%- endfor %}
    };
    {%- for call in Call::all(subject.model) %}
    {%- match call.form %}
    {%- when Form::Row %}
    flat.iter().for_each(|row| model::{{ call.function() }}(row).put(out));
    {%- when Form::Batch %}
    in_pieces(flat, &[count], model::{{ call.function() }}, out);
    {%- when Form::Pieces %}
    in_pieces(flat, PIECES, model::{{ call.function() }}, out);
    {%- when Form::Typed %}
    for row in typed {
        let answer = model::{{ call.function() }}(&features(row));
        {% if call.answer.is_class(subject.model) %}(answer as u32){% else %}answer{% endif %}.put(out);
    }
    {%- endmatch %}
    {%- endfor %}
    {%- if subject.explains %}
    let typed = typed.iter().map(|row| model::explain(&features(row)));
    for why in flat.iter().map(model::explain_row).chain(typed) {
        {%- if subject.model.single_tree().is_some() %}
        why.leaf.put(out);
        {%- else %}
        why.baseline.put(out);
        why.contributions.put(out);
        why.reasons.map(|slot| slot.map_or(-1, |slot| slot as i32)).put(out);
        {%- endif %}
        let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        why.to_string().bytes().fold(0x811c_9dc5, mix).put(out);
    }
    {%- endif %}
}
{% endfor %}
fn main() -> std::io::Result<()> {
    let arguments: Vec<usize> = std::env::args().skip(1).flat_map(|word| word.parse()).collect();
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let slots: Vec<f64> =
        bytes.chunks(8).map(|slot| f64::from_ne_bytes(std::array::from_fn(|at| slot[at]))).collect();

    let runs = [{% for _ in subjects %}run{{ loop.index0 }}, {% endfor %}];
    let mut out = Vec::new();
    runs[arguments[0]](&slots, arguments[1], &mut out);
    std::io::stdout().write_all(&out)
}
