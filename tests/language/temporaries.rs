//! What a rule's head borrows is let go before any body runs. Here that would be a panic.
#![deny(warnings)]

use std::cell::RefCell;

use fsm::fsm;

type Shared = RefCell<u32>;

fn touch(cell: &Shared) {
    *cell.borrow_mut() += 1;
}

fn id_in(cell: &std::cell::Ref<'_, u32>) -> Option<HeadsStateId> {
    (**cell < 1000).then_some(HeadsStateId::Busy)
}

fsm! {
    #[allow(fsm::all)]
    machine Heads {
        context cell: &Shared;
        clock dt: u32;
        events { Let, Chain, Match, Arm, Goto, ArmGoto, Both, Guard, Text(String), Time }

        on Goto => goto(id_in(&cell.borrow()));
        on ArmGoto => match 0 { 0 => goto(id_in(&cell.borrow())), _ => stay }
        on Both if let seen @ 0.. = *cell.borrow() => goto(id_in(&cell.borrow())) do {
            assert!(seen > 0)
        }
        state Idle {
            exit { touch(cell) }
            on Let if let Some(mut seen) = cell.borrow().checked_add(1) => Busy do {
                seen += 1;
                assert!(seen > 2);
                touch(cell)
            }
            on Chain if let Ok(held) = cell.try_borrow() && *held > 0 => Busy do { touch(cell) }
            on Match if let Ok(held) = cell.try_borrow() => match *held + *cell.borrow() {
                0 => stay,
                mut sum => Busy do { sum /= 2; assert_eq!(sum + 1, *cell.borrow()); touch(cell) }
            }
            on Arm => match () { () if let 1.. = *cell.borrow() => Busy, () => stay }
            on Text(text) => match text.strip_prefix(&cell.borrow().to_string()) {
                Some(rest) => Busy do { assert_eq!(rest, "!") }
                None => stay,
            }
            on Guard => Bare;
            on Time => Waiting;
        }
        state Bare {
            always if let Ok(mut held) = cell.try_borrow_mut() => Busy do { *held += 1 }
        }
        state Waiting { after 0 => match *cell.borrow() { 0 => stay, _ => Polled } }
        state Polled { when let 1.. = *cell.borrow() => Busy; }
        state Busy {
            enter { touch(cell) }
            initial if let 1.. = *cell.borrow() => Inner;
            state Inner { enter { touch(cell) } }
        }
    }
}

#[test]
fn no_body_runs_while_a_temporary_of_the_head_is_alive() {
    use HeadsEvent::*;
    for event in [Let, Chain, Match, Arm, Goto, ArmGoto, Both, Guard, Text("1!".to_owned()), Time] {
        let cell = Shared::new(1);
        let mut machine = Heads::INITIAL;
        machine.handle(event, &cell);
        machine.update(0, &cell);
        machine.update(0, &cell);
        assert_eq!(machine.state(), HeadsState::Inner);
    }
}

#[test]
fn nor_in_a_step_that_regions_share() {
    fsm! {
        #[allow(fsm::all)]
        machine Both {
            context cell: &Shared;
            events { Go }
            region Left {
                state A {
                    exit { touch(cell) }
                    on Go if let Some(mut seen) = cell.borrow().checked_add(1) => B do {
                        seen += 1;
                        *cell.borrow_mut() += seen
                    }
                }
                state B { enter { touch(cell) } }
            }
            region Right {
                state C { on Go => match *cell.borrow_mut() { 0 => D, _ => stay } }
                state D;
            }
        }
    }
    let cell = Shared::new(0);
    let mut both = Both::INITIAL;
    both.handle(BothEvent::Go, &cell);
    assert_eq!((both.is_in(BothStateId::D), cell.take()), (true, 4));
}

#[test]
fn a_childs_arguments_and_context_keep_only_what_they_lend() {
    fsm! {
        machine Child(step: u32) {
            context cell: &Shared, seen: u32, log: &mut Vec<u32>;
            state Counting {
                enter { *cell.borrow_mut() += *step }
                update { touch(cell); log.push(seen) }
            }
        }
        machine Host {
            context cell: &Shared, log: &RefCell<Vec<u32>>;
            state Hosting = Child(*cell.borrow())
                with (cell, *cell.borrow(), &mut *log.borrow_mut());
        }
    }
    let cell = Shared::new(5);
    let log = RefCell::default();
    Host::new(&cell, &log).update(&cell, &log);
    assert_eq!((cell.take(), log.take()), (11, vec![10]));
}
