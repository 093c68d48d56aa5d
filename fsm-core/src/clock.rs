//! The types that measure time, and their conversion to whole units.
//!
//! Timers count in a [`Span`], so sums are exact and ties are real. A step such as `1.0 / 60.0`
//! has been rounded before it gets here, so it counts as the most that it could stand for, and a
//! rounded delay as the least. That way rounding never costs a frame.

use core::fmt::Debug;
use core::time::Duration;

/// Nanoseconds, or ticks for an integer clock.
pub type Span = i64;

/// The span of a timer that will not fire. Longer delays (292 years, or 2⁶³ ticks) saturate to it.
pub const NEVER: Span = Span::MAX;

const NANOS_PER_SECOND: f64 = 1e9;

/// A type that `clock` accepts: [`Duration`], `f32` or `f64` (seconds), or `u32` or `u64` (ticks).
///
/// `()` is the clock of a machine that has none.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a clock",
    label = "use `Duration`, `f32` or `f64` (seconds), or `u32` or `u64` (ticks)"
)]
pub trait Clock: Copy + Debug + PartialOrd + Send + Sync + 'static {
    /// A post office sorts together the letters of `1 << SLOT_BITS` units: about a millisecond.
    #[doc(hidden)]
    const SLOT_BITS: u32 = 20;

    /// What a save calls the whole units.
    #[doc(hidden)]
    const UNIT: &'static str = "nanoseconds";

    /// The length of a time step; zero if it is negative. Panics if it is infinite or NaN.
    #[doc(hidden)]
    fn step(self) -> Span;

    /// The same time step, or zero if it is negative. Panics as `step` does.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    fn checked(self) -> Self {
        self
    }

    /// The length of a delay; zero if it is negative. Panics if it is NaN.
    #[doc(hidden)]
    fn delay(self) -> Span;

    /// The value nearest to a span that is not negative.
    #[doc(hidden)]
    fn from_span(span: Span) -> Self;

    /// The shortest step that covers a span.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    fn covering(span: Span) -> Self {
        Self::from_span(span)
    }
}

/// A [`Clock`] that counts real time, so that literals such as `250ms` have a value.
#[diagnostic::on_unimplemented(
    message = "a time literal needs a clock that counts seconds, and `{Self}` does not",
    label = "write a number of ticks, or use a `Duration`, `f32` or `f64` clock"
)]
pub trait Seconds: Clock {
    /// The value of a time literal.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    fn literal(nanos: Span) -> Self {
        Self::from_span(nanos)
    }

    /// A delay that is one literal, which needs no rounding.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    fn exact(nanos: Span) -> Span {
        nanos
    }
}

impl Seconds for Duration {}
impl Seconds for f32 {}
impl Seconds for f64 {}

impl Clock for () {
    #[inline]
    fn step(self) -> Span {
        0
    }
    #[inline]
    fn delay(self) -> Span {
        0
    }
    #[inline]
    fn from_span(_: Span) {}
}

macro_rules! tick_clock {
    ($($ticks:ty),*) => {$(
        impl Clock for $ticks {
            const SLOT_BITS: u32 = 0;
            const UNIT: &'static str = "ticks";

            #[inline]
            fn step(self) -> Span {
                self.delay()
            }
            #[inline]
            fn delay(self) -> Span {
                Span::try_from(u64::from(self)).unwrap_or(NEVER)
            }
            #[inline]
            fn from_span(span: Span) -> Self {
                Self::try_from(span).unwrap_or(Self::MAX)
            }
        }
    )*};
}
tick_clock!(u32, u64);

impl Clock for Duration {
    #[inline]
    fn step(self) -> Span {
        let nanos = self.subsec_nanos();
        if self.as_secs() != 0 {
            return self.delay();
        }
        // A frame's worth that is not whole microseconds was truncated, perhaps from an `f32`.
        let rounded = nanos >= 50_000 && !nanos.is_multiple_of(1000);
        Span::from(if rounded { nanos + 1 + (nanos >> 24) } else { nanos })
    }
    #[inline]
    fn delay(self) -> Span {
        Span::try_from(self.as_nanos()).unwrap_or(NEVER)
    }
    #[inline]
    fn from_span(span: Span) -> Self {
        Self::from_nanos(span.unsigned_abs())
    }
}

/// The most by which rounding to `f32` changes a value, relative to it.
const F32_ROUNDING: f64 = f32::EPSILON as f64 / 2.0;

impl Clock for f32 {
    #[inline]
    fn checked(self) -> Self {
        // Negative numbers and NaN have greater bits than infinity.
        if self.to_bits() < Self::INFINITY.to_bits() {
            self
        } else {
            zero_if_negative(self.into()) as f32
        }
    }
    #[inline]
    fn step(self) -> Span {
        // So few significant bits, as in 0.25, mean that nothing was rounded away.
        let exact = self.to_bits() & 0xFFFF == 0;
        let scale = if exact { 1.0 } else { 1.0 + F32_ROUNDING };
        float_step(f64::from(self), NANOS_PER_SECOND * scale)
    }
    #[inline]
    fn delay(self) -> Span {
        let seconds = f64::from(self);
        let millis = (seconds * 1e3 + 0.5) as Span as f64;
        let whole_millis = (millis / 1e3) as f32 == self;
        if whole_millis { millis / 1e3 } else { seconds * (1.0 - F32_ROUNDING) }.delay()
    }
    #[inline]
    fn from_span(span: Span) -> Self {
        f64::from_span(span) as f32
    }
    #[inline]
    fn covering(span: Span) -> Self {
        let nearest = Self::from_span(span);
        if nearest.step() < span { nearest.next_up() } else { nearest }
    }
}

impl Clock for f64 {
    #[inline]
    fn checked(self) -> Self {
        if self.to_bits() < Self::INFINITY.to_bits() { self } else { zero_if_negative(self) }
    }
    #[inline]
    fn step(self) -> Span {
        float_step(self, NANOS_PER_SECOND)
    }
    #[inline]
    fn delay(self) -> Span {
        assert!(!self.is_nan(), "a delay is NaN");
        ((self * NANOS_PER_SECOND + 0.001) as Span).max(0)
    }
    #[inline]
    fn from_span(span: Span) -> Self {
        span as f64 / NANOS_PER_SECOND
    }
    #[inline]
    fn covering(span: Span) -> Self {
        let nearest = Self::from_span(span);
        if nearest.step() < span { nearest.next_up() } else { nearest }
    }
}

/// Rounds `seconds * scale` up to a whole number.
#[inline]
fn float_step(seconds: f64, scale: f64) -> Span {
    /// Adding this leaves a smaller number's nearest integer in the low bits.
    const SHIFT: f64 = (1u64 << 52) as f64;
    const USUAL_LIMIT: f64 = 1e6;
    // Negative numbers, infinity and NaN all have greater bits.
    if seconds.to_bits() >= USUAL_LIMIT.to_bits() {
        return unusual_step(seconds, scale);
    }
    ((seconds * scale + 0.499 + SHIFT).to_bits() - SHIFT.to_bits()) as Span
}

#[cold]
fn unusual_step(seconds: f64, scale: f64) -> Span {
    (seconds.checked() * scale) as Span
}

/// The difference of two readings of a clock can come out just below zero.
#[inline]
fn zero_if_negative(seconds: f64) -> f64 {
    core::hint::cold_path();
    if seconds <= 0.0 { 0.0 } else { refuse_step(seconds) }
}

#[cold]
fn refuse_step(seconds: f64) -> ! {
    panic!("a time step must be finite, but this one is {seconds}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_until<C: Clock>(delay: C, step: C) -> Span {
        (delay.delay() + step.step() - 1) / step.step()
    }

    #[test]
    fn rounding_costs_no_frame_and_gains_none() {
        for rate in (2..=4000_u16).step_by(2) {
            let frames = Span::from(rate) * 3 / 2;
            let (single, double) = (1.0 / f32::from(rate), 1.0 / f64::from(rate));
            assert_eq!(frames_until(1.5, single), frames, "f32 at {rate}");
            assert_eq!(frames_until(1.5, double), frames, "f64 at {rate}");
            let delay = Duration::from_millis(1500);
            assert_eq!(frames_until(delay, Duration::from_secs(1) / rate.into()), frames);
            assert_eq!(frames_until(delay, Duration::from_secs_f64(double)), frames);
        }
    }

    #[test]
    fn round_values_convert_exactly() {
        assert_eq!(0.25_f32.step(), 250_000_000);
        assert_eq!(0.1_f32.delay(), 100_000_000);
        assert_eq!(0.3_f64.step(), 300_000_000);
        assert_eq!(0.0_f32.step(), 0);
        assert_eq!((-0.0_f32).step(), 0);
        assert_eq!(Duration::from_micros(125).step(), 125_000);
        assert_eq!(Duration::from_nanos(7).step(), 7);
    }

    #[test]
    fn delays_saturate_at_both_ends() {
        assert_eq!((-2.0_f32).delay(), 0);
        assert_eq!(f32::INFINITY.delay(), NEVER);
        assert_eq!(Duration::MAX.delay(), NEVER);
        assert_eq!(u64::MAX.delay(), NEVER);
    }

    #[test]
    fn a_covering_step_reaches_the_deadline() {
        for span in [1, 999, 1_000_000_020, 16_666_667, 86_400_000_000_123] {
            assert!(f32::covering(span).step() >= span, "{span}");
            assert!(f64::covering(span).step() >= span, "{span}");
        }
    }
}
