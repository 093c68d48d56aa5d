//! Clocks and timers.

use std::time::Duration;

use fsm::fsm;

use crate::panic_message;

macro_rules! fuse_with_clock {
    ($($test:ident: $clock:ty = $step:expr;)*) => {$(
        #[test]
        fn $test() {
            fsm! {
                machine Fuse {
                    context ticks: &mut u32;
                    clock dt: $clock;

                    state Lit {
                        every 100ms do { *ticks += 1 }
                        after 1.5s => Smoking;
                    }
                    state Smoking { when elapsed!() >= 0.5s => Out; }
                    final Out;
                }
            }
            for rate in (2..=1000_u16).step_by(2) {
                let (mut ticks, step) = (0, $step(rate));
                let mut fuse = Fuse::new(&mut ticks);
                let mut frames_until = |state| (1..).find(|_| {
                    fuse.update(step, &mut ticks);
                    fuse.state() == state
                });
                assert_eq!(frames_until(FuseState::Smoking), Some(rate * 3 / 2), "at {rate}");
                // A `when` sees the time that has passed before its frame.
                assert_eq!(frames_until(FuseState::Out), Some(rate / 2 + 1), "at {rate}");
                assert_eq!(ticks, 15, "at {rate}");
            }
        }
    )*};
}

fuse_with_clock! {
    rounding_costs_no_frame_in_f32: f32 = |rate| 1.0 / f32::from(rate);
    rounding_costs_no_frame_in_f64: f64 = |rate| 1.0 / f64::from(rate);
    rounding_costs_no_frame_in_duration: Duration = |rate| Duration::from_secs(1) / u32::from(rate);
}

fsm! {
    #[derive(Clone, Debug, PartialEq)]
    machine Blink(period: f32) {
        clock dt: f32;

        pub let blinks: u32 = 0;

        state Dark { after *period => Lit; }
        state Lit {
            enter { *blinks += 1 }
            every *period => Dark;
        }
    }
}

#[test]
fn one_long_step_does_what_many_short_ones_do() {
    let (mut stepped, mut leapt) = (Blink::new(0.25), Blink::new(0.25));
    (0..41).for_each(|_| stepped.advance(0.125));
    leapt.advance(5.125);
    assert_eq!((&stepped, leapt.blinks, leapt.next_deadline()), (&leapt, 10, Some(0.125)));
}

#[test]
fn sleeping_until_the_deadline_fires_the_timer() {
    let mut blink = Blink::new(1.0 / 3.0);
    for _ in 0..1000 {
        let before = blink.state();
        blink.advance(blink.next_deadline().unwrap());
        assert_ne!(blink.state(), before);
    }
}

#[test]
fn a_bad_step_panics_before_anything_changes() {
    for step in [f32::INFINITY, f32::NAN] {
        let mut blink = Blink::new(1.0);
        let message = panic_message(|| blink.update(step));
        assert!(message.starts_with("a time step must be finite"), "{message}");
        assert_eq!(blink, Blink::new(1.0));
    }
}

#[test]
fn a_zero_period_panics() {
    let message = panic_message(|| Blink::new(0.0).advance(0.0));
    assert_eq!(message, "the period of an `every` rule in `Blink` must be more than zero");
}

#[test]
fn a_step_below_zero_counts_as_zero() {
    fsm! {
        machine Fall {
            clock dt: f64;
            pub let time: f64 = 0.0;
            state Falling { update { *time += dt } after 2s => Landed; }
            final Landed;
        }
    }
    let mut fall = Fall::new();
    for step in [-1e-9, -0.0, -5.0, f64::NEG_INFINITY] {
        fall.update(step);
        fall.advance(step);
        fsm::Run::update(&mut fall, step, ()).unwrap();
        assert_eq!((fall.time, fall.next_deadline()), (0.0, Some(2.0)));
    }
}

fsm! {
    machine Keepalive(hold: u32, burst: u32) {
        clock dt: u32;
        pub let sent: u32 = 0;
        every *hold / 3 if *hold != 0 || *sent < *burst do { *sent += 1 }
        events { Hold(u32) }
        on Hold(time) do { *hold = time }
    }
}

#[test]
fn an_every_without_a_period_is_spent_once_its_condition_is_false() {
    for burst in [0, 4] {
        let mut keepalive = Keepalive::new(0, burst);
        keepalive.advance(100);
        assert_eq!((keepalive.sent, keepalive.next_deadline()), (burst, None));
    }
    let mut keepalive = Keepalive::new(30, 0);
    keepalive.advance(25);
    keepalive.handle(KeepaliveEvent::Hold(0));
    keepalive.advance(100);
    assert_eq!((keepalive.sent, keepalive.next_deadline()), (2, None));
}
