//! Sending and delivering while a steady number of messages is pending.
//!
//! Each delivery sends a new message with a random delay of up to a minute. A frame is 16 ms.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use fastrand::Rng;
use fsm::{Clock, PostOffice};
use hierarchical_hash_wheel_timer::wheels::quad_wheel::QuadWheelWithOverflow;

use crate::harness::{Bench, mix};

const FRAME_MILLIS: u64 = 16;
const LONGEST_MILLIS: u64 = 60_000;
const NANOS_PER_MILLI: u64 = 1_000_000;
const FRAME_NANOS: u64 = FRAME_MILLIS * NANOS_PER_MILLI;

/// Nearly five minutes pass in a round of this, so that none misses a wheel's costliest turn.
const MANY: Load = Load { pending: 1_000_000, deliveries: 9_000_000 };
const FEW: Load = Load { pending: 1_000, deliveries: 200_000 };

pub fn run(bench: &mut Bench) {
    let millis = |random| up_to(LONGEST_MILLIS, random);
    let nanos = |random| up_to(LONGEST_MILLIS * NANOS_PER_MILLI, random);
    let on_ticks = || Post::new(FRAME_MILLIS, |ticks| ticks);
    let on_durations = || Post::new(Duration::from_nanos(FRAME_NANOS), Duration::from_nanos);

    for load in [MANY, FEW] {
        let name = |what| format!("messages: {} pending, {what}", load.pending);
        let work = (load.deliveries, "message");

        bench.compare(&name("beside a wheel"), work, |contenders| {
            let whole_millis = move |random| millis(random) * NANOS_PER_MILLI;
            contenders.add("`PostOffice`, ticks", load.hold(on_ticks(), millis));
            contenders.add("`PostOffice`, `Duration`", load.hold(on_durations(), whole_millis));
            contenders.add("`hierarchical_hash_wheel_timer`", load.hold(Wheel::default(), millis));
        });

        // The other wheel counts whole milliseconds, so it could not deliver these in order.
        bench.compare(&name("beside a heap"), work, |contenders| {
            contenders.rounds = 3;
            contenders.add("`PostOffice`, `Duration`", load.hold(on_durations(), nanos));
            contenders.add("`BinaryHeap`", load.hold(Heap::default(), nanos));
        });
    }

    // The cost for each letter should hardly grow with their number.
    for letters in [1_000, 100_000] {
        let name = format!("deadlines: {letters} letters, asked after each send and cancel");
        bench.compare(&name, (letters, "letter"), |contenders| {
            contenders.add("`PostOffice`, `Duration`", move || watch_deadline(letters));
        });
    }
}

/// Sends letters that are all due around one time, and cancels them earliest first.
fn watch_deadline(letters: usize) -> u64 {
    let mut rng = Rng::with_seed(1);
    let mut office = PostOffice::<(), ()>::new();
    let mut checksum = 0;
    let mut ask = |office: &PostOffice<(), ()>| {
        checksum = mix(checksum, office.next_deadline().unwrap_or_default().as_nanos() as u64);
    };
    let mut tickets = Vec::new();
    for _ in 0..letters {
        let delay = Duration::from_secs(3600) + Duration::from_micros(rng.u64(..1_000_000));
        tickets.push(office.send_after(delay, (), (), ()));
        ask(&office);
    }
    tickets.sort_unstable();
    for ticket in tickets {
        office.cancel(ticket);
        ask(&office);
    }
    checksum
}

/// Scales a random number to `1..=most`.
#[inline]
fn up_to(most: u64, random: u64) -> u64 {
    1 + ((u128::from(random) * u128::from(most)) >> 64) as u64
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Message {
    Damage(u16),
    Heal(u16),
}

/// Sender, receiver and message.
type Mail = (u32, u32, Message);

trait Queue {
    fn send(&mut self, delay: u64, mail: Mail);

    /// Lets a frame pass, and sends what `answer` gives for each message that is then due.
    fn frame(&mut self, answer: impl FnMut(Mail) -> (u64, Mail));
}

#[derive(Clone, Copy)]
struct Load {
    pending: u32,
    /// In each round.
    deliveries: usize,
}

impl Load {
    /// Fills the queue, and returns a round of deliveries that keeps it as full.
    fn hold(self, mut queue: impl Queue, delay: impl Fn(u64) -> u64) -> impl FnMut() -> u64 {
        let Self { pending, deliveries } = self;
        let mut rng = Rng::with_seed(1);
        for from in 0..pending {
            let kind = if rng.bool() { Message::Damage } else { Message::Heal };
            queue.send(delay(rng.u64(..)), (from, rng.u32(..pending), kind(rng.u16(..))));
        }
        // Calling `Rng` for each delay would take a fifth of the fastest contender's time.
        let mut random = rng.u64(..);
        move || {
            let (mut checksum, mut delivered) = (0, 0);
            while delivered < deliveries {
                queue.frame(|(from, to, message)| {
                    let (Message::Damage(amount) | Message::Heal(amount)) = message;
                    checksum = mix(checksum, u64::from(to) << 16 | u64::from(amount));
                    delivered += 1;
                    random = mix(random, 1);
                    (delay(random), (to, from, message))
                });
            }
            checksum
        }
    }
}

struct Post<C: Clock, Delay> {
    office: PostOffice<u32, Message, C>,
    frame: C,
    delay: Delay,
}

impl<C: Clock, Delay: Fn(u64) -> C> Post<C, Delay> {
    fn new(frame: C, delay: Delay) -> Self {
        Self { office: PostOffice::new(), frame, delay }
    }
}

impl<C: Clock, Delay: Fn(u64) -> C> Queue for Post<C, Delay> {
    #[inline]
    fn send(&mut self, delay: u64, (from, to, message): Mail) {
        self.office.send_after((self.delay)(delay), from, to, message);
    }

    fn frame(&mut self, mut answer: impl FnMut(Mail) -> (u64, Mail)) {
        self.office.advance(self.frame);
        while let Some(letter) = self.office.receive().expect("every answer is delayed") {
            let (delay, mail) = answer((letter.from, letter.to, letter.message));
            self.send(delay, mail);
        }
    }
}

#[derive(Default)]
struct Heap {
    /// Due time, order of sending, and mail.
    heap: BinaryHeap<Reverse<(u64, u64, Mail)>>,
    now: u64,
    sent: u64,
}

impl Queue for Heap {
    #[inline]
    fn send(&mut self, delay: u64, mail: Mail) {
        self.heap.push(Reverse((self.now + delay, self.sent, mail)));
        self.sent += 1;
    }

    fn frame(&mut self, mut answer: impl FnMut(Mail) -> (u64, Mail)) {
        self.now += FRAME_NANOS;
        while let Some(&Reverse((due, _, mail))) = self.heap.peek()
            && due <= self.now
        {
            self.heap.pop();
            let (delay, mail) = answer(mail);
            self.send(delay, mail);
        }
    }
}

/// The crate's fastest wheel, which cannot cancel and does not tell a message's due time.
#[derive(Default)]
struct Wheel(QuadWheelWithOverflow<Mail>);

impl Queue for Wheel {
    #[inline]
    fn send(&mut self, delay: u64, mail: Mail) {
        self.0.insert_with_delay(mail, Duration::from_millis(delay)).expect("no delay is zero");
    }

    fn frame(&mut self, mut answer: impl FnMut(Mail) -> (u64, Mail)) {
        let ticks: [_; FRAME_MILLIS as usize] = std::array::from_fn(|_| self.0.tick());
        for mail in ticks.into_iter().flatten() {
            let (delay, mail) = answer(mail);
            self.send(delay, mail);
        }
    }
}
