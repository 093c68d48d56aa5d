//! A frame's time step, in each type that `clock` accepts.

use core::time::Duration;

use bevy_time::Time;
use fsm_core::Clock;

/// A clock that Bevy can drive.
pub trait FrameClock: Clock {
    /// `None` if it counts real time and the app has none.
    fn frame(time: Option<&Time>) -> Option<Self>;
}

macro_rules! frame_clocks {
    ($($clock:ty: |$time:pat_param| $step:expr;)*) => {$(
        impl FrameClock for $clock {
            fn frame($time: Option<&Time>) -> Option<Self> {
                $step
            }
        }
    )*};
}

frame_clocks! {
    Duration: |time| time.map(Time::delta);
    f32: |time| time.map(Time::delta_secs);
    f64: |time| time.map(Time::delta_secs_f64);
    u32: |_| Some(1);
    u64: |_| Some(1);
    (): |_| Some(());
}
