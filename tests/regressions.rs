//! Faults that the random charts found, each in the smallest chart that shows it.
#![deny(warnings)]

use fsm::fsm;

type Log = Vec<&'static str>;

#[test]
fn a_moving_rule_is_remembered_as_its_do_block_left_it() {
    fsm! {
        machine Reader {
            events { Ring, HangUp }
            state Reading(page: u32) {
                let book: String = String::new();
                on Ring move book => Talking(book) do { *page += 1 }
            }
            state Talking(book: String) { on HangUp => previous; }
            initial => Reading(1);
        }
    }
    let mut reader = Reader::new();
    reader.handle(ReaderEvent::Ring);
    reader.handle(ReaderEvent::HangUp);
    assert_eq!(reader.as_reading().unwrap().page, 2);
}

#[test]
fn a_poll_in_which_no_when_runs_does_not_settle() {
    fsm! {
        machine Lamp {
            context log: &mut Log, dark: bool;
            state Off {
                when log.len() > 9 do { log.clear() }
                update { log.push("update") }
                always if dark => On do { log.push("always") }
            }
            final On;
        }
    }
    let mut log = Log::new();
    Lamp::new(&mut log, false).update(&mut log, true);
    assert_eq!(log, ["update", "always"]);
}

#[test]
fn a_state_that_a_binding_condition_read_can_be_remembered() {
    fsm! {
        #[allow(fsm::all)]
        machine Robot {
            events { Bump, Go }
            initial => Working(3);
            state Working(job: u32) {
                on Bump if let Some(half) = job.checked_div(2) => Stopped do { *job = half }
                region Arm {
                    state Low(reach: u32);
                    state High;
                    initial => Low(0);
                }
                region Wheels { state Slow; state Fast; }
            }
            state Stopped { on Go => previous; }
        }
    }
    let mut robot = Robot::new();
    robot.handle(RobotEvent::Bump);
    robot.handle(RobotEvent::Go);
    assert_eq!(robot.as_working().unwrap().job, 1);
}

#[test]
fn a_substates_exit_may_use_what_a_binding_condition_read() {
    fsm! {
        #[allow(fsm::all)]
        machine Pump {
            events { Drain }
            pub let litres: u32 = 8;
            state Running {
                on Drain if let Some(half) = litres.checked_div(2) => Idle do { *litres += half }
                state Slow { exit { *litres = 1 } }
                state Fast;
            }
            state Idle;
        }
    }
    let mut pump = Pump::new();
    pump.handle(PumpEvent::Drain);
    assert_eq!(pump.litres, 5);
}

#[test]
fn an_allowed_shadowed_rule_causes_no_warning() {
    fsm! {
        #[allow(fsm::all)]
        machine Blink {
            context log: &mut Log;
            clock dt: u32;
            state On {
                then => Off;
                then if dt > 1 => On;
            }
            state Off {
                done;
                done do { log.push("shadowed") }
                final Dark;
            }
        }
    }
    let mut log = Log::new();
    let mut blink = Blink::new(&mut log);
    blink.update(2, &mut log);
    assert_eq!((blink.state(), log.len()), (BlinkState::Dark, 0));
}

#[test]
fn an_event_kept_after_the_last_transition_is_not_offered_again() {
    fsm! {
        #[allow(fsm::all)]
        machine Till {
            context log: &mut Log;
            events { Close, Pay }
            first on Pay do { log.push("offered") }
            state Open { on Close => Closed do { raise!(Pay) } }
            state Closed { defer Pay; }
        }
    }
    let mut log = Log::new();
    Till::new(&mut log).handle(TillEvent::Close, &mut log);
    assert_eq!(log, ["offered"]);
}

#[test]
fn a_rule_that_moves_may_borrow_while_it_sets_histories_and_ways_back() {
    fsm! {
        #[allow(fsm::all)]
        machine Courier {
            events { Hand, Back }
            let names: Vec<String> = vec!["Ada".to_owned()];

            state Carrying {
                let parcel: String = "lamp".to_owned();
                on Hand if let Some(name) = names.first() move parcel => Giving(parcel + name);
                on Back => previous;
                region Legs { history Gait; state Walk; state Run; state Rest; }
                region Arms { history Grip; state Left; state Right; }
            }
            state Giving(label: String) { on Back => previous; on Hand => Carrying; }
        }
    }
    let mut courier = Courier::new();
    courier.handle(CourierEvent::Hand);
    assert_eq!(courier.as_giving().unwrap().label, "lampAda");
    courier.handle(CourierEvent::Back);
    assert_eq!(courier.as_carrying().unwrap().parcel, "lamp");
}

#[test]
fn a_done_rule_may_match_on_the_arguments_of_its_final_and_then_use_them() {
    fsm! {
        #[allow(fsm::all)]
        machine Game {
            context best: &mut u32;
            events { Score(u32) }

            state Round {
                done Won(points) => match *points {
                    0..10 => Round,
                    _ => Over do { *best = *points },
                }
                state Playing { exit { *best = 1 } on Score(points) => Won(points); }
                final Won(points: u32);
            }
            final Over;
        }
    }
    let mut best = 0;
    Game::new(&mut best).handle(GameEvent::Score(12), &mut best);
    assert_eq!(best, 12);
}

#[test]
fn a_shadowed_rule_that_a_table_leaves_out_causes_no_warning() {
    fsm! {
        #[allow(fsm::all)]
        machine Switch {
            context log: &mut Log;
            events { Left, Right }
            on Left => Lit;

            state Off { on Left | Right => Dim; }
            state Dim { on Left | Right => Off; }
            state Lit { enter { log.push("lit") } on Left | Right => Off; }
        }
    }
    let mut log = Log::new();
    let mut switch = Switch::new(&mut log);
    switch.handle(SwitchEvent::Left, &mut log);
    assert_eq!((switch.state(), log.len()), (SwitchState::Dim, 0));
}
