//! Seeded random use, compared with a sorted list.

use std::time::Duration;

use fastrand::Rng;
use fsm::{Clock, Letter, PostOffice, Ticket};

/// A post office, and beside it the list that says what it must do.
struct Pair<C> {
    post: PostOffice<u32, u32, C>,
    clock: fn(u64) -> C,
    now: u64,
    /// Due time and message, which is the number of earlier messages.
    list: Vec<(u64, u32)>,
    /// Every ticket ever given, so that many are stale.
    tickets: Vec<Ticket>,
}

impl<C: Clock> Pair<C> {
    fn letter(&self, (due, message): (u64, u32)) -> Letter<u32, u32, C> {
        Letter { from: message % 7, to: message % 11, due: (self.clock)(due), message }
    }

    fn send(&mut self, delay: u64) {
        let entry = (self.now + delay, self.tickets.len() as u32);
        let Letter { from, to, message, .. } = self.letter(entry);
        self.tickets.push(self.post.send_after((self.clock)(delay), from, to, message));
        self.list.insert(self.list.partition_point(|other| *other < entry), entry);
    }

    fn cancel(&mut self, message: u32) {
        let Some(&ticket) = self.tickets.get(message as usize) else { return };
        let entry = self.list.extract_if(.., |entry| entry.1 == message).next();
        assert_eq!(self.post.cancel(ticket), entry.map(|entry| self.letter(entry)));
    }

    fn advance(&mut self, step: u64) {
        self.post.advance((self.clock)(step));
        self.now += step;
    }

    fn receive(&mut self) -> bool {
        let is_due = self.list.first().is_some_and(|&(due, _)| due <= self.now);
        let entry = is_due.then(|| self.list.remove(0));
        assert_eq!(self.post.receive(), Ok(entry.map(|entry| self.letter(entry))));
        is_due
    }

    fn act(&mut self, rng: &mut Rng, longest_bits: u32, step_unit: u64) {
        // Every order of magnitude is as likely as any other, zero included.
        let span = |rng: &mut Rng| {
            let bits = rng.u32(..=longest_bits);
            rng.u64(..1 << bits)
        };
        match rng.u32(..100) {
            0..40 => self.send(span(rng)),
            40..43 => {
                let (base, spread) = (span(rng), span(rng));
                (0..rng.u32(..150)).for_each(|_| self.send(base + rng.u64(..=spread)));
            }
            43..48 => self.send(rng.choice(&self.list).map_or(0, |e| e.0.saturating_sub(self.now))),
            48..55 => self.cancel(rng.u32(..=self.tickets.len() as u32)),
            55..65 => self.cancel(rng.choice(&self.list).map_or(0, |entry| entry.1)),
            65..78 => self.advance(span(rng) / step_unit * step_unit),
            78..88 => drop(self.receive()),
            88 => self.post = self.post.clone(),
            89..99 => {
                while self.receive() {
                    if rng.u32(..4) == 0 {
                        self.send(span(rng));
                    }
                }
            }
            _ => {
                let saved = serde_json::to_string(&self.post).unwrap();
                self.post = serde_json::from_str(&saved).unwrap();
            }
        }
        self.check_deadline();
    }

    fn check_deadline(&self) {
        let wait = self.list.first().map(|&(due, _)| (self.clock)(due.saturating_sub(self.now)));
        assert_eq!((self.post.len(), self.post.next_deadline()), (self.list.len(), wait));
    }
}

fn matches_a_sorted_list<C: Clock>(clock: fn(u64) -> C, step_unit: u64) {
    // 2⁴⁹ nanoseconds are six and a half days.
    for (seed, longest_bits) in (0..).zip([3, 9, 17, 22, 27, 36, 49].repeat(6)) {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let mut pair =
            Pair { post: PostOffice::new(), clock, now: 0, list: vec![], tickets: vec![] };
        (0..600).for_each(|_| pair.act(&mut rng, longest_bits, step_unit));
        pair.advance(step_unit << 51);
        while pair.receive() {}
        assert!(pair.post.is_empty() && pair.list.is_empty());
    }
}

#[test]
fn ticks_match_a_sorted_list() {
    matches_a_sorted_list(|ticks| ticks, 1);
}

#[test]
fn durations_match_a_sorted_list() {
    // Other steps than whole microseconds count as rounded.
    matches_a_sorted_list(Duration::from_nanos, 1000);
}

#[test]
fn order_survives_cancelling_most_letters() {
    let mut rng = Rng::with_seed(1);
    let clock = Duration::from_nanos;
    let mut pair = Pair { post: PostOffice::new(), clock, now: 0, list: vec![], tickets: vec![] };
    (0..3000).for_each(|_| pair.send(rng.u64(..40) << 24));
    pair.advance(200_000_000);
    (0..3000).filter(|message| message % 10 != 0).for_each(|message| pair.cancel(message));
    pair.advance(1_000_000_000);
    assert_eq!(std::iter::from_fn(|| pair.receive().then_some(())).count(), 300);
}

#[test]
fn the_deadline_follows_a_crowded_bucket_that_loses_its_earliest_letters() {
    for (seed, base) in (0..).zip([0, 1 << 21, 1 << 32, 1 << 42]) {
        let mut rng = Rng::with_seed(seed);
        let clock = Duration::from_nanos;
        let mut pair =
            Pair { post: PostOffice::new(), clock, now: 0, list: vec![], tickets: vec![] };
        // The letters pile up at first, and then run out again and again.
        for sends_in_ten in [8, 5, 1] {
            for _ in 0..1500 {
                if rng.u32(..10) < sends_in_ten {
                    pair.send(base + rng.u64(..50));
                } else {
                    let among = if rng.bool() { 1 } else { pair.list.len() };
                    let chosen = rng.choice(pair.list.iter().take(among));
                    pair.cancel(chosen.map_or(0, |entry| entry.1));
                }
                if rng.u32(..100) == 0 {
                    pair.post = pair.post.clone();
                }
                pair.check_deadline();
            }
        }
    }
}

#[test]
fn a_cancelled_letter_sets_no_deadline_once_its_time_draws_near() {
    let mut post = crate::Post::new();
    post.send_after(1030, 0, 1, 0);
    let cancelled = post.send_after(1040, 0, 1, 1);
    post.send_after(1050, 0, 1, 2);
    post.cancel(cancelled);
    post.advance(1030);
    assert_eq!(crate::drain(&mut post), [0]);
    assert_eq!(post.next_deadline(), Some(20));
}
