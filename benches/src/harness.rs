//! Times contenders side by side, and checks that they did the same work.

use crate::meter::Meter;

const ROUNDS: usize = 9;

/// Runs the comparisons that the command line asks for.
pub struct Bench {
    filter: String,
    meter: Meter,
    pub results: Vec<Comparison>,
}

/// What each contender took for one unit of work, in its best round.
pub struct Comparison {
    pub name: String,
    pub costs: Vec<(String, f64)>,
}

impl Bench {
    pub fn new(filter: &str) -> Self {
        Self { filter: filter.to_owned(), meter: Meter::of_this_process(), results: Vec::new() }
    }

    /// Whether a name contains one of the filter's `|`-separated parts.
    fn wants(&self, name: &str) -> bool {
        self.filter.split('|').any(|part| name.contains(part))
    }

    /// Prints the cost of one `unit`, of which each round does `count`.
    ///
    /// `enter` adds the contenders, and is skipped with its set-up if the name is filtered out.
    /// Ratios are to the first contender.
    ///
    /// # Panics
    /// If the checksums of a round differ.
    pub fn compare<'a>(
        &mut self,
        name: &str,
        (count, unit): (usize, &str),
        enter: impl FnOnce(&mut Contenders<'a>),
    ) {
        if !self.wants(name) {
            return;
        }
        let mut contenders = Contenders { entered: Vec::new(), rounds: ROUNDS };
        enter(&mut contenders);
        let rounds = if matches!(self.meter, Meter::Time) { contenders.rounds } else { 1 };
        for round in 0..rounds {
            contenders.run_round(&mut self.meter, name, round);
        }

        let costs = contenders.entered.into_iter().map(|own| (own.name, own.best / count as f64));
        self.report(name, &format!("{} per {unit}", self.meter.unit()), costs.collect());
    }

    /// Prints figures that need no measuring.
    pub fn state(&mut self, name: &str, unit: &str, figures: &[(&str, usize)]) {
        if self.wants(name) {
            let figures = figures.iter().map(|&(name, figure)| (name.to_owned(), figure as f64));
            self.report(name, unit, figures.collect());
        }
    }

    fn report(&mut self, name: &str, unit: &str, costs: Vec<(String, f64)>) {
        println!("### {name}\n\n| Contender | {unit} | Ratio |\n| --- | ---: | ---: |");
        for (name, cost) in &costs {
            println!("| {name} | {cost:.2} | {:.2} |", cost / costs[0].1);
        }
        println!();
        self.results.push(Comparison { name: name.to_owned(), costs });
    }
}

/// The rivals in one comparison.
pub struct Contenders<'a> {
    entered: Vec<Contender<'a>>,
    /// Lower it where a round takes seconds.
    pub rounds: usize,
}

struct Contender<'a> {
    name: String,
    round: Box<dyn FnMut() -> u64 + 'a>,
    best: f64,
}

impl<'a> Contenders<'a> {
    /// `round` does one timed round and returns its checksum. It may keep state between rounds.
    pub fn add(&mut self, name: &str, round: impl FnMut() -> u64 + 'a) {
        let round = Box::new(round);
        self.entered.push(Contender { name: name.to_owned(), round, best: f64::INFINITY });
    }

    /// Each round starts with another contender, so that none always finds the caches cold.
    fn run_round(&mut self, meter: &mut Meter, comparison: &str, round: usize) {
        let mut agreed = None;
        let count = self.entered.len();
        for turn in 0..count {
            let contender = &mut self.entered[(round + turn) % count];
            let (checksum, cost) = meter.measure(&mut contender.round);
            contender.best = contender.best.min(cost);

            let (first, expected) = agreed.get_or_insert((contender.name.clone(), checksum));
            assert!(
                checksum == *expected,
                "{comparison}: `{}` and `{first}` did different work in round {round}",
                contender.name
            );
        }
    }
}

/// Adds a value to a checksum that depends on the order of its values.
#[inline]
pub fn mix(checksum: u64, value: u64) -> u64 {
    (checksum.rotate_left(5) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[cfg(test)]
mod tests {
    use super::Bench;

    #[test]
    #[should_panic(expected = "`idle` and `busy` did different work")]
    fn checksums_must_agree() {
        Bench::new("").compare("sums", (1, "sum"), |contenders| {
            contenders.add("busy", || 1);
            contenders.add("idle", || 0);
        });
    }
}
