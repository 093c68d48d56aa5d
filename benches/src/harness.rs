//! Times contenders side by side, and checks that they did the same work.

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 9;

/// Runs the comparisons that the command line asks for.
pub struct Bench {
    filter: String,
    compared: usize,
}

impl Bench {
    pub fn new(filter: &str) -> Self {
        Self { filter: filter.to_owned(), compared: 0 }
    }

    pub fn compared(&self) -> usize {
        self.compared
    }

    /// Prints the time for one `unit`, of which each round does `count`.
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
        if !name.contains(&self.filter) {
            return;
        }
        self.compared += 1;
        let mut contenders = Contenders { entered: Vec::new(), rounds: ROUNDS };
        enter(&mut contenders);
        for round in 0..contenders.rounds {
            contenders.run_round(name, round);
        }

        println!("### {name}\n\n| Contender | ns per {unit} | Ratio |\n| --- | ---: | ---: |");
        for Contender { name, best, .. } in &contenders.entered {
            let nanos = best.as_secs_f64() * 1e9 / count as f64;
            let ratio = best.div_duration_f64(contenders.entered[0].best);
            println!("| {name} | {nanos:.2} | {ratio:.2} |");
        }
        println!();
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
    best: Duration,
}

impl<'a> Contenders<'a> {
    /// `round` does one timed round and returns its checksum. It may keep state between rounds.
    pub fn add(&mut self, name: &str, round: impl FnMut() -> u64 + 'a) {
        let round = Box::new(round);
        self.entered.push(Contender { name: name.to_owned(), round, best: Duration::MAX });
    }

    /// Each round starts with another contender, so that none always finds the caches cold.
    fn run_round(&mut self, comparison: &str, round: usize) {
        let mut agreed = None;
        let count = self.entered.len();
        for turn in 0..count {
            let contender = &mut self.entered[(round + turn) % count];
            let start = Instant::now();
            let checksum = black_box((contender.round)());
            contender.best = contender.best.min(start.elapsed());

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
