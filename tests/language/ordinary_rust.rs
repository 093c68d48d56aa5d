//! Rust that looks like the chart's own syntax, and names that generated code uses too.
#![deny(warnings)]
#![allow(clippy::never_loop, reason = "the odd Rust is the point")]

use fsm::{Outcome, fsm};
use serde::{Deserialize, Serialize};

#[test]
fn commas_arrows_and_braces_inside_an_expression_do_not_end_it() {
    type Pair = Result<u8, u8>;
    fsm! {
        machine Closures {
            events { Go }
            state Start {
                on Go if first as fn(u8) -> u8 as usize != 0 => match loop { break 1 } {
                    1
                        => End(
                            |pair: Result<u8, u8>| -> Result<u8, u8> { pair },
                            |a, b| a < b,
                            1 < 2,
                            2 > 1
                        ),
                    _ => stay,
                }
            }
            final End(pass: fn(Pair) -> Pair, less: fn(u8, u8) -> bool, below: bool, above: bool);
        }
    }
    fn first(value: u8) -> u8 {
        value
    }
    let mut machine = Closures::INITIAL;
    machine.handle(ClosuresEvent::Go);
    let end = machine.as_end().unwrap();
    assert_eq!(
        ((end.pass)(Err(1)), (end.less)(1, 2), end.below, end.above),
        (Err(1), true, true, true)
    );
}

#[test]
fn ref_mut_changes_the_payload_for_the_rules_that_follow() {
    fsm! {
        machine Filter {
            context seen: &mut Vec<u8>;
            events { Data(Vec<u8>) }
            signals { Byte(u8) }
            first on Data(ref mut bytes) do { bytes.dedup() }
            on Data(bytes) do { bytes.into_iter().for_each(|byte| raise!(Byte(byte))) }
            on Byte(ref mut byte) do { *byte += 1; seen.push(*byte) }
        }
    }
    let mut seen = Vec::new();
    Filter::default().handle(FilterEvent::Data(vec![1, 1, 2]), &mut seen);
    assert_eq!(seen, [2, 3]);
}

#[test]
fn states_and_events_may_have_the_names_of_rusts_own_items() {
    fsm! {
        #[fsm(typestate)]
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        machine Names {
            events { Error, Ok, Some, Output, Item }
            state Ok { on Error => Err; on Ok => Error; on Some => Some; on Output | Item => None; }
            state Err { on Ok => Target; }
            state Error { on Ok => Value; }
            state Some { on Ok => Option; }
            state None { on Ok => Result; }
            final Target;
            final Value;
            final Option;
            final Result;
        }
    }
    let mut names = Names::default();
    assert_eq!(names.handle(NamesEvent::Error), Outcome::Transitioned);
    assert_eq!("Err".parse(), Ok(NamesStateId::Err));
    assert_eq!(
        serde_json::from_str::<Names>(&serde_json::to_string(&names).unwrap()).unwrap(),
        names
    );
}

#[test]
fn a_state_may_have_the_name_of_an_item_of_the_traits() {
    fsm! {
        #[allow(fsm::all)]
        #[derive(Serialize, Deserialize)]
        machine Odd {
            events { Event, State }
            state ALL { on Event => CHART; on State => Final; }
            state CHART { on Event => Region; on State => Inactive; }
            state Region { on Event => MARKS; on State => NEXT; }
            state Inactive;
            state MARKS;
            state NEXT;
            final Final;
        }
    }
    let mut odd = Odd::INITIAL;
    odd.handle(OddEvent::Event);
    assert_eq!(odd.leaves().next().unwrap().to_string(), "CHART");
    assert_eq!("NEXT".parse(), Ok(OddStateId::NEXT));
}

mod only_derived {
    //! These imports are used by nothing but the derive.
    use serde::{Deserialize, Serialize};

    fsm::fsm! {
        #[derive(Serialize, Deserialize)]
        pub machine Bare { events { Go } state A { on Go => A; } }
    }

    #[test]
    fn a_derive_counts_as_a_use_of_its_import() {
        assert!(serde_json::to_string(&Bare::INITIAL).unwrap().contains("\"A\""));
    }
}
