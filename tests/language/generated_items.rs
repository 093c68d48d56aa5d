//! The types and methods that a chart gives.

use std::collections::HashSet;

use fsm::{Machine, StateKind, fsm};

fsm! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    machine Robot {
        #[derive(Debug, PartialEq)]
        events { Start, Walk, Halt, Scrap }

        pub let starts: u8 = 0;

        state Off {
            on Start => On do { *starts += 1 }
            on Scrap => Scrapped;
        }
        state On {
            on Halt => Off;
            region Legs { state Idle { on Walk => Busy(3); } state Busy(pace: u8); }
            region Arms { state Idle; }
        }
        final Scrapped;
    }
}

#[test]
fn views_and_ids_follow_the_chart() {
    let mut robot = Robot::default();
    robot.handle(RobotEvent::Start);
    assert_eq!(robot.state(), RobotState::On { legs: RobotLegs::Idle, arms: RobotArms::Idle });
    assert!(robot.leaves().eq([RobotStateId::LegsIdle, RobotStateId::ArmsIdle]));
    assert!(robot.is_in(RobotStateId::Legs) && !robot.is_in(RobotStateId::Busy));
    assert_eq!(robot.starts, 1);

    assert_eq!(RobotStateId::ArmsIdle.parent(), Some(RobotStateId::Arms));
    assert_eq!(RobotStateId::On.parent(), None);
    assert_eq!(RobotStateId::ArmsIdle.to_string().parse(), Ok(RobotStateId::ArmsIdle));
    let unknown = "Idle".parse::<RobotStateId>().unwrap_err();
    assert_eq!(unknown.to_string(), "`Robot` has no state of that name");
}

#[test]
fn the_chart_is_a_constant() {
    const ON: fsm::StateInfo = Robot::CHART.states[1];
    assert_eq!((ON.name, ON.kind, ON.descendants), ("On", StateKind::State, 5));
    assert_eq!(Robot::CHART.events, ["Start", "Walk", "Halt", "Scrap"]);
}

#[test]
fn machines_in_the_same_states_are_equal_however_they_got_there() {
    let after = |events: Vec<RobotEvent>| {
        let mut robot = Robot::new();
        for event in events {
            robot.handle(event);
        }
        robot
    };
    let idled = after(vec![RobotEvent::Start, RobotEvent::Halt]);
    let walked = after(vec![RobotEvent::Start, RobotEvent::Walk, RobotEvent::Halt]);
    assert_eq!(HashSet::from([idled, walked, Robot::new()]).len(), 2);
}

#[test]
fn a_refusal_names_the_state_and_gives_the_event_back() {
    let mut robot = Robot::new();
    robot.handle(RobotEvent::Scrap);
    assert!(robot.is_finished());
    let refused = robot.try_handle(RobotEvent::Start).unwrap_err();
    assert_eq!(refused.to_string(), "`Robot` in state Scrapped has no rule for the event");
    assert_eq!(refused.event, RobotEvent::Start);
}

#[test]
fn data_can_be_changed_from_outside() {
    let mut robot = Robot::new();
    robot.handle(RobotEvent::Start);
    assert!(robot.as_busy_mut().is_none());
    robot.handle(RobotEvent::Walk);
    robot.as_busy_mut().unwrap().pace += 1;
    assert_eq!(robot.as_busy(), Some(&RobotBusyData { pace: 4 }));
}

#[test]
fn nesting_costs_no_space() {
    fsm! {
        #[allow(fsm::all)]
        machine Deep {
            initial => D;
            state A { state B { state C; state D; } state E { state F; } }
            state G;
        }
        machine Empty {}
    }
    const START: Deep = Deep::INITIAL;
    assert_eq!((START.state(), size_of::<Option<Deep>>()), (DeepState::D, 1));
    assert_eq!((Empty::new().leaves().count(), size_of::<Empty>()), (0, 0));
}
