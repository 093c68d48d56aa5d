//! Whether two patterns can match one value, and whether some patterns cover another.

use crate::syntax::Values;

/// A pattern that falls into more parts than this counts as not covered.
const MOST_PARTS: usize = 256;

/// Whether some value could match both. Constants that are written differently count as different.
pub fn may_overlap(one: &Values, other: &Values) -> bool {
    match (one, other) {
        (Values::Any, _) | (_, Values::Any) => true,
        (Values::Either(cases), rest) | (rest, Values::Either(cases)) => {
            cases.iter().any(|case| may_overlap(case, rest))
        }
        (Values::Range(first, last), Values::Range(start, end)) => first <= end && start <= last,
        (Values::Fields(path, fields), Values::Fields(other_path, others)) => {
            path == other_path && fields.iter().all(|(key, it)| may_overlap(it, field(others, key)))
        }
        _ => one == other || one.is_total() || other.is_total(),
    }
}

/// The index of the earlier pattern by which all of `values` has been matched, if it has.
pub fn covered_by<'a>(values: &Values, earlier: impl Iterator<Item = &'a Values>) -> Option<usize> {
    let mut left = vec![values.clone()];
    for (index, taken) in earlier.enumerate() {
        if left.len() > MOST_PARTS {
            return None;
        }
        if left.iter().any(|part| may_overlap(part, taken)) {
            left = left.iter().flat_map(|part| without(part, taken)).collect();
        }
        if left.is_empty() {
            return Some(index);
        }
    }
    None
}

/// What is left of `values` once `taken` has matched. Where that cannot be told, all of it is.
fn without(values: &Values, taken: &Values) -> Vec<Values> {
    match (values, taken) {
        _ if taken.is_total() || values == taken => Vec::new(),
        _ if !may_overlap(values, taken) => vec![values.clone()],
        (Values::Either(cases), _) => cases.iter().flat_map(|case| without(case, taken)).collect(),
        (_, Values::Either(cases)) => cases.iter().fold(vec![values.clone()], |left, case| {
            left.iter().flat_map(|part| without(part, case)).collect()
        }),
        (Values::Any, Values::Bool(truth)) => vec![Values::Bool(!truth)],
        (Values::Any, Values::Range(..)) => without(&Values::Range(i128::MIN, i128::MAX), taken),
        (Values::Any, Values::Fields(None, _)) => without(&Values::Fields(None, Vec::new()), taken),
        (Values::Range(first, last), Values::Range(start, end)) => {
            let below = (first < start).then(|| Values::Range(*first, start - 1));
            let above = (end < last).then(|| Values::Range(end + 1, *last));
            below.into_iter().chain(above).collect()
        }
        // A value is left if any one of its fields is.
        (Values::Fields(path, fields), Values::Fields(_, taken_fields)) => {
            let mut left = Vec::new();
            for (key, taken) in taken_fields {
                for part in without(field(fields, key), taken) {
                    let others = fields.iter().filter(|(other, _)| other != key).cloned();
                    left.push(Values::Fields(
                        path.clone(),
                        others.chain([(key.clone(), part)]).collect(),
                    ));
                }
            }
            left
        }
        _ => vec![values.clone()],
    }
}

/// A field that a pattern does not list matches anything.
fn field<'a>(fields: &'a [(String, Values)], key: &str) -> &'a Values {
    fields.iter().find(|(listed, _)| listed == key).map_or(&Values::Any, |(_, values)| values)
}
