//! What the generated charts are given.

use fastrand::Rng;

pub trait Input: Copy {
    const UNIT: &str = "event";

    /// Draws whatever goes with an event.
    fn around(event: Event, rng: &mut Rng) -> Self;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    E0,
    E1,
    E2,
    E3,
}

impl Event {
    pub const ALL: [Self; 4] = [Self::E0, Self::E1, Self::E2, Self::E3];

    pub fn random(rng: &mut Rng) -> Self {
        Self::ALL[rng.usize(..Self::ALL.len())]
    }
}

impl Input for Event {
    fn around(event: Event, _: &mut Rng) -> Self {
        event
    }
}

/// An event with a payload.
#[derive(Clone, Copy)]
pub enum Packet {
    E0(u32),
    E1(u32),
    E2(u32),
    E3(u32),
}

impl Input for Packet {
    fn around(event: Event, rng: &mut Rng) -> Self {
        [Self::E0, Self::E1, Self::E2, Self::E3][event as usize](rng.u32(..1000))
    }
}

#[derive(Clone, Copy)]
pub struct Frame {
    /// One frame in eight has one.
    pub event: Option<Event>,
    pub ticks: u8,
    /// What conditions test.
    pub sight: u8,
}

impl Input for Frame {
    const UNIT: &str = "frame";

    fn around(event: Event, rng: &mut Rng) -> Self {
        Self {
            event: (rng.u8(..8) == 0).then_some(event),
            ticks: rng.u8(1..=4),
            sight: rng.u8(..16),
        }
    }
}
