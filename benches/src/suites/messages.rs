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

const FRAME_MILLIS: u32 = 16;
const LONGEST_MILLIS: u64 = 60_000;
const NANOS_PER_MILLI: u64 = 1_000_000;
/// Enough for a minute and a half to pass, so that no round misses a wheel's costly turns.
const DELIVERIES: usize = 3_000_000;

pub fn run(bench: &mut Bench) {
    let work = (DELIVERIES, "message");
    for pending in [1_000_000, 1_000] {
        let name = |clock| format!("messages: {pending} pending, {clock}");

        bench.compare(&name("ticks"), work, |contenders| {
            let delay = |rng: &mut Rng| rng.u64(1..=LONGEST_MILLIS);
            let frame = u64::from(FRAME_MILLIS);
            contenders.add("`PostOffice`", hold(Post::new(frame, |ticks| ticks), pending, delay));
            contenders.add("`BinaryHeap`", hold(Heap::new(frame), pending, delay));
            contenders.add(Wheel::NAME, hold(Wheel::default(), pending, delay));
        });

        let post = || Post::new(Duration::from_millis(FRAME_MILLIS.into()), Duration::from_nanos);
        let heap = || Heap::new(u64::from(FRAME_MILLIS) * NANOS_PER_MILLI);
        bench.compare(&name("`Duration` in whole milliseconds"), work, |contenders| {
            let millis = |rng: &mut Rng| rng.u64(1..=LONGEST_MILLIS);
            let nanos = move |rng: &mut Rng| millis(rng) * NANOS_PER_MILLI;
            contenders.add("`PostOffice`", hold(post(), pending, nanos));
            contenders.add("`BinaryHeap`", hold(heap(), pending, nanos));
            contenders.add(Wheel::NAME, hold(Wheel::default(), pending, millis));
        });

        // The other wheel counts whole milliseconds, so it cannot deliver these in order.
        bench.compare(&name("`Duration` in nanoseconds"), work, |contenders| {
            let nanos = |rng: &mut Rng| rng.u64(1..=LONGEST_MILLIS * NANOS_PER_MILLI);
            contenders.add("`PostOffice`", hold(post(), pending, nanos));
            contenders.add("`BinaryHeap`", hold(heap(), pending, nanos));
        });
    }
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

/// Fills the queue, and returns a round of deliveries that keeps it as full.
fn hold(
    mut queue: impl Queue,
    pending: u32,
    delay: impl Fn(&mut Rng) -> u64,
) -> impl FnMut() -> u64 {
    let mut rng = Rng::with_seed(1);
    for from in 0..pending {
        let kind = if rng.bool() { Message::Damage } else { Message::Heal };
        queue.send(delay(&mut rng), (from, rng.u32(..pending), kind(rng.u16(..))));
    }
    move || {
        let (mut checksum, mut delivered) = (0, 0);
        while delivered < DELIVERIES {
            queue.frame(|(from, to, message)| {
                let (Message::Damage(amount) | Message::Heal(amount)) = message;
                checksum = mix(checksum, u64::from(to) << 16 | u64::from(amount));
                delivered += 1;
                (delay(&mut rng), (to, from, message))
            });
        }
        checksum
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

struct Heap {
    /// Due time, order of sending, and mail.
    heap: BinaryHeap<Reverse<(u64, u64, Mail)>>,
    frame: u64,
    now: u64,
    sent: u64,
}

impl Heap {
    fn new(frame: u64) -> Self {
        Self { heap: BinaryHeap::new(), frame, now: 0, sent: 0 }
    }
}

impl Queue for Heap {
    #[inline]
    fn send(&mut self, delay: u64, mail: Mail) {
        self.heap.push(Reverse((self.now + delay, self.sent, mail)));
        self.sent += 1;
    }

    fn frame(&mut self, mut answer: impl FnMut(Mail) -> (u64, Mail)) {
        self.now += self.frame;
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

impl Wheel {
    const NAME: &str = "`hierarchical_hash_wheel_timer`";
}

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
