//! What a machine does with its rules.

use fsm::{RuleScope, Rules, fsm};

use crate::GuardStateId::{Chase, Dead, Flee, Patrol, Stagger};
use crate::{Body, Check, GOOD, Guard, GuardEvent, GuardStateId, edited, parse};

const HURT: Body = Body { health: 20, ..Body::CALM };
const ALARMED: Body = Body { alarm: true, ..Body::CALM };

#[test]
fn one_table_starts_each_agent_by_its_own_body() {
    let rules = parse(GOOD).unwrap();
    let dying = Body { health: 0, ..ALARMED };
    for (body, state) in [(Body::CALM, Patrol), (ALARMED, Chase), (HURT, Flee), (dying, Dead)] {
        assert!(Guard::new(&body, &rules).is_in(state), "{state}");
    }
}

#[test]
fn every_condition_must_hold_and_substates_do_not_restart_the_time() {
    let (rules, close) = (parse(GOOD).unwrap(), Body { distance: 7.0, ..Body::CALM });
    let mut guard = Guard::new(&close, &rules);
    let ticks_on_patrol = (0..9).find(|_| {
        guard.update(1, &close, &rules);
        guard.is_in(Chase)
    });
    assert_eq!(ticks_on_patrol, Some(5));
}

#[test]
fn a_global_state_blocks_the_rest_and_then_the_entry_rules_choose() {
    let rules = parse(GOOD).unwrap();
    let mut guard = Guard::new(&Body::CALM, &rules);
    for (body, state) in [
        (HURT, Flee),
        (Body { alarm: true, ..HURT }, Flee),
        (ALARMED, Chase),
        (HURT, Flee),
        (Body::CALM, Patrol),
        (HURT, Flee),
        (Body { health: 0, ..HURT }, Dead),
    ] {
        guard.update(1, &body, &rules);
        assert!(guard.is_in(state), "{state}");
    }
}

#[test]
fn rules_lead_on_from_a_state_that_the_chart_entered() {
    let rules = parse(GOOD).unwrap();
    let mut guard = Guard::new(&Body::CALM, &rules);
    guard.update(10, &Body::CALM, &rules);
    guard.handle(GuardEvent::Shove(1), &Body::CALM, &rules);
    for state in [Stagger, Stagger, Stagger, Patrol] {
        guard.update(1, &Body::CALM, &rules);
        assert!(guard.is_in(state), "{state}");
    }
}

#[test]
fn a_rule_that_is_switched_off_does_not_fire() {
    let next = |text: &str| parse(text).unwrap().next(Chase, |check| Body::CALM.passes(check, 0));
    assert_eq!(next(GOOD), Some(Patrol));
    assert_eq!(next(&edited("enabled = true", "enabled = false")), None);
}

#[test]
fn switching_a_global_rule_off_lets_its_agents_go() {
    let mut guard = Guard::new(&HURT, &parse(GOOD).unwrap());
    guard.update(1, &HURT, &parse(edited(r#""Flee""#, r#""Flee", enabled = false"#)).unwrap());
    assert!(guard.is_in(Patrol));
}

fsm! {
    machine Sentry {
        context body: &Body, rules: &Rules<SentryStateId, Check>;
        events { Bang }

        region Legs {
            when let Some(next) = rules.next(child!(), |check| body.passes(check, 0)) => goto(next);
            on Bang => Duck;
            state Stand;
            state Run;
            state Duck;
        }
        region Eyes {}
    }
}

#[test]
fn a_scope_wires_one_region_beside_the_charts_own_rules() {
    let text = r#"
        global = []
        entry = [{ next = "Stand" }]
        states = { Stand = [], Run = [], Duck = [{ when = ["Alarm"], next = "Run" }] }"#;
    let legs = RuleScope::within(SentryStateId::Legs);
    assert_eq!(legs.parse::<Check>("legs", text).unwrap_err().problems.len(), 2);

    let rules = legs.entered_by_chart([SentryStateId::Duck]).parse("legs", text).unwrap();
    let mut sentry = Sentry::new(&ALARMED, &rules);
    sentry.handle(SentryEvent::Bang, &ALARMED, &rules);
    sentry.update(&ALARMED, &rules);
    assert!(sentry.is_in(SentryStateId::Run));
}

#[test]
#[should_panic(expected = "`Chase` has no child states for rules to choose from")]
fn a_scope_needs_states() {
    let _ = RuleScope::within(GuardStateId::Chase);
}
