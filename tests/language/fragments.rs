//! Charts that a `macro_rules!` writes keep the grouping of its fragments.
#![deny(warnings)]

use fsm::{Outcome, fsm};

macro_rules! chart {
    ($cond:expr, $sum:expr, $negative:expr, $digits:pat) => {
        fsm! {
            #[allow(fsm::dead_end)]
            machine Grouped {
                clock dt: u32;
                events { Go, Key(i32) }
                signals { Echo(u32) }

                pub let values: Vec<i64> = vec![$sum * 2, $sum as i64, $negative.pow(2).into()];
                let doubled: i64 = 2 * $sum;

                on Key(key @ $digits) do { values.push(key.into()); raise!(Echo(10 - $sum)) }
                on Key($negative..=0) do { values.extend([*doubled, i64::from(!$cond)]) }
                on Echo(value) do { values.push(value.into()) }
                state Idle {
                    on Go if !$cond => Left($sum * 3);
                    on Go if let false = $cond => Left(0);
                    after $sum * 10 => Left($sum * 3);
                }
                state Left(count: u32);
            }
        }
    };
}
chart!(std::hint::black_box(false) || std::hint::black_box(true), 1 + 2, -3_i32, 1 | 2);

#[test]
fn an_expression_means_what_it_would_in_any_other_macro() {
    let mut machine = Grouped::new();
    assert_eq!(machine.values, [6, 3, 9]);
    assert_eq!(machine.handle(GroupedEvent::Go), Outcome::Unhandled);
    assert_eq!(machine.next_deadline(), Some(30));
    machine.advance(30);
    assert_eq!(machine.as_left().unwrap().count, 9);

    machine.values.clear();
    machine.handle(GroupedEvent::Key(2));
    machine.handle(GroupedEvent::Key(-1));
    assert_eq!(machine.values, [2, 7, 6, 0]);
}
