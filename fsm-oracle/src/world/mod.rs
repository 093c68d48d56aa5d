//! What the code in a random chart names. Compiled and interpreted machines each get a [`World`].
//!
//! A `site` is the number that stands for one piece of code in the chart's source.

mod fuse;
mod guard;
mod macros;
mod names;

pub use std::time::Duration;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

pub use crate::{ensure, propagate, repeat};
pub use fuse::{Fuse, Interruption};
pub use guard::{Guard, Hold};
pub use macros::my;
pub use names::*;

/// The context of a random chart: a log, and dice that every entry in the log reseeds.
///
/// So conditions have no side effects, yet one that is evaluated too early or too late shows.
#[derive(Clone, Debug, Default)]
pub struct World {
    log: Vec<(u32, Vec<u32>)>,
    seed: u64,
    fuel: u32,
    guards: guard::Counts,
    /// Interrupts the call, if it is set.
    pub fuse: Fuse,
}

impl World {
    /// The world for one call. Whatever could go on for ever burns `fuel`.
    pub fn new(seed: u64, fuel: u32) -> Self {
        Self { seed, fuel, ..Self::default() }
    }

    /// The sites that have run, each with the values that it saw.
    pub fn entries(&self) -> &[(u32, Vec<u32>)] {
        &self.log
    }

    /// Records that a site ran.
    pub fn log(&mut self, site: u32, values: &[u32]) {
        self.fuse.pass(Interruption::PanicInLog);
        self.log.push((site, values.to_vec()));
        self.seed = self.dice(site).u64(..);
    }

    fn dice(&self, site: u32) -> Rng {
        Rng::with_seed(self.seed ^ Rng::with_seed(site.into()).u64(..))
    }

    /// A small number.
    pub fn roll(&self, site: u32) -> u32 {
        self.fuse.pass(Interruption::PanicInRead);
        self.dice(site).u32(..120)
    }

    /// A small number, whose evaluation is logged.
    pub fn draw(&mut self, site: u32) -> u32 {
        self.log(site, &[]);
        self.roll(site)
    }

    /// True a little less than half of the time.
    pub fn test(&self, site: u32) -> bool {
        self.roll(site) < 50
    }

    /// Something for a `let` condition to bind.
    pub fn offer(&self, site: u32) -> Option<u32> {
        self.test(site).then(|| self.roll(site))
    }

    /// An index below `count`.
    pub fn pick(&self, site: u32, count: usize) -> usize {
        self.roll(site) as usize % count
    }

    /// A period in ticks, which can be zero for as long as the fuel lasts.
    pub fn period(&self, site: u32) -> u32 {
        self.roll(site) % 3 + u32::from(!self.has_fuel())
    }

    /// Whether any fuel is left.
    pub fn has_fuel(&self) -> bool {
        self.fuel > 0
    }

    /// Uses up some fuel.
    pub fn burn(&mut self) {
        self.fuel = self.fuel.saturating_sub(1);
    }

    /// Sometimes true, for as long as the fuel lasts.
    pub fn spend(&mut self, site: u32) -> bool {
        let spends = self.has_fuel() && self.test(site);
        self.fuel -= u32::from(spends);
        spends
    }

    /// Sometimes fails, for as long as the fuel lasts.
    pub fn attempt(&mut self, site: u32) -> Result<(), Fault> {
        match self.spend(site) {
            true if self.pick(site, 2) == 0 => Err(Fault::Minor(site)),
            true => Err(Fault::Major(site)),
            false => Ok(()),
        }
    }
}

/// Suspends an async machine once.
pub async fn pause() {
    futures_lite::future::yield_now().await;
}

/// The error type of a random chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// One variant for `catch` to name.
    Minor(u32),
    /// Another.
    Major(u32),
}

impl Fault {
    /// Where it happened.
    pub fn site(self) -> u32 {
        let (Self::Minor(site) | Self::Major(site)) = self;
        site
    }
}

/// A value that can only be moved.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Token(pub u32);

/// A tick on a clock that counts seconds. It is exact in `f32`, so that ties are real.
pub const MILLIS_PER_TICK: u32 = 250;

/// A clock type, measured in the interpreter's whole ticks.
pub trait Ticks {
    /// So many ticks.
    fn from_ticks(ticks: u32) -> Self;
    /// The number of ticks. Panics unless it is whole.
    fn ticks(self) -> u32;
}

macro_rules! ticks {
    ($($clock:ty: $tick:expr, $from_number:expr, $to_number:expr;)*) => {$(
        impl Ticks for $clock {
            fn from_ticks(ticks: u32) -> Self {
                $from_number(f64::from(ticks) * $tick)
            }
            fn ticks(self) -> u32 {
                let ticks: f64 = $to_number(self) / $tick;
                assert_eq!(ticks, f64::from(ticks as u32), "{self:?} is not whole ticks");
                ticks as u32
            }
        }
    )*};
}
const SECONDS_PER_TICK: f64 = MILLIS_PER_TICK as f64 / 1000.0;
ticks! {
    u32: 1.0, |number| number as u32, f64::from;
    u64: 1.0, |number| number as u64, |clock| clock as f64;
    f32: SECONDS_PER_TICK, |number| number as f32, f64::from;
    f64: SECONDS_PER_TICK, f64::from, f64::from;
    Duration: SECONDS_PER_TICK, Duration::from_secs_f64, |clock: Duration| clock.as_secs_f64();
}
