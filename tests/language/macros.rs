//! Users' macros, closures and `return`s in a chart's code.
#![deny(warnings)]

use fsm::fsm;

mod my {
    macro_rules! leave_unless {
        ($holds:expr) => {
            if !$holds {
                return;
            }
        };
    }
    pub(crate) use leave_unless as assert;
}

#[test]
fn a_macro_with_a_standard_name_and_a_path_may_return() {
    fsm! {
        machine Guarded {
            context holds: bool, log: &mut String;
            events { Go }
            state A {
                exit { my::assert!(holds); log.push('x') }
                on Go => B do { my::assert!(holds); log.push('d') }
            }
            state B { enter { my::assert!(holds); log.push('e') } always => C; }
            final C;
        }
    }
    for (holds, expected) in [(true, "xde"), (false, "")] {
        let mut log = String::new();
        let mut machine = Guarded::INITIAL;
        machine.handle(GuardedEvent::Go, holds, &mut log);
        assert_eq!((machine.state(), log.as_str()), (GuardedState::C, expected));
    }
}

#[test]
fn standard_macros_work_in_all_code_and_keep_a_later_raise_certain() {
    fsm! {
        #[allow(fsm::dead_end)]
        machine Gun(name: &'static str) {
            context fail: bool;
            clock dt: u32;
            error: u8;
            signals { Halt }
            assert never Firing && Moving;

            pub let log: Vec<String> = vec![format!("{name}")];
            region Legs { state Moving { on Halt => Standing; } state Standing; }
            region Arms {
                state Ready {
                    exit { log.push(format!("exit {}", log.len())) }
                    when matches!(log.len(), 1) => Firing(vec![1, 2]);
                }
                state Firing(rounds: Vec<u32>) {
                    enter {
                        let count = rounds.len();
                        assert_eq!(count, 2);
                        raise!(Halt);
                        if fail {
                            Err(7)?
                        }
                        log.push(format!("{count}"));
                    }
                    after u32::from(cfg!(all())) do { raise!(Halt) }
                }
            }
        }
    }
    for (fail, result, log) in
        [(false, Ok(()), &["a", "exit 1", "2"][..]), (true, Err(7), &["a", "exit 1"])]
    {
        let mut gun = Gun::new("a", fail).unwrap();
        assert_eq!(gun.update(1, fail), result);
        assert!(gun.is_in(GunStateId::Standing));
        assert_eq!(gun.log, log);
    }
}

#[test]
fn a_return_inside_a_closure_or_a_function_is_not_the_blocks() {
    fsm! {
        machine Skip {
            context skip: u8, log: &mut Vec<u8>;
            error: u8;
            update {
                fn nothing() {
                    if std::hint::black_box(true) {
                        return;
                    }
                    unreachable!()
                }
                nothing();
                (0..3).for_each(|index| {
                    if index == 1 {
                        return
                    }
                    log.push(index)
                });
                match skip {
                    1 => return,
                    2 => return Ok(()),
                    3 => return Err(3),
                    _ => log.push(9),
                }
            }
            when (|| -> Option<bool> { Some(*log.first()? > 9) })() == Some(true) do { log.clear() }
        }
    }
    let run = |skip| {
        let mut log = Vec::new();
        (Skip::default().update(skip, &mut log), log)
    };
    assert_eq!(run(0), (Ok(()), vec![0, 2, 9]));
    assert_eq!([run(1), run(2)], [(Ok(()), vec![0, 2]), (Ok(()), vec![0, 2])]);
    assert_eq!(run(3), (Err(3), vec![0, 2]));
}

#[test]
fn a_block_may_define_and_call_macros() {
    fsm! {
        machine Local {
            signals { Add(u32) }
            pub let total: u32 = 0;
            enter {
                macro_rules! sum { ($($x:expr),* $(,)?) => { 0 $(+ $x)* } }
                macro_rules! add {
                    ($x:expr) => {
                        raise!(Add($x * 10))
                    }
                }
                raise!(Add(sum!(1, 2)));
                add!(1 + 1);
            }
            on Add(more) do { *total = *total * 100 + more }
        }
    }
    assert_eq!(Local::new().total, 320);
}
