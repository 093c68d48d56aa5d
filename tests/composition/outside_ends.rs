//! An embedded machine that is finished through `as_…_mut()`.

use fsm::{Outcome, fsm};
use serde::{Deserialize, Serialize};

fsm! {
    #[derive(Serialize, Deserialize)]
    machine Keypad {
        events: u32;
        state Listening { on 1234 => Accepted; }
        final Accepted;
    }

    #[derive(Serialize, Deserialize)]
    machine Vault {
        clock dt: u32;
        events: u32;
        state Locked = Keypad { done Accepted => Open; }
        state Open { on 1 => Emptied; after 5 => Locked; }
        final Emptied;
    }

    /// Its state outlives the keypad, so it must remember whether it has heard of the end.
    #[derive(Serialize, Deserialize)]
    machine Counter {
        events: u32;
        pub let ends: u32 = 0;
        state Waiting = Keypad { done do { *ends += 1 } }
    }

    machine Bank {
        clock dt: u32;
        events: u32;
        state Guarded = Vault { done => Robbed; }
        final Robbed;
    }
}

fn vault_with_finished_keypad() -> Vault {
    let mut vault = Vault::new();
    vault.as_locked_mut().unwrap().handle(1234);
    vault
}

#[test]
fn the_host_notices_before_it_does_anything_else() {
    let mut vault = vault_with_finished_keypad();
    assert_eq!((vault.handle(1), vault.state()), (Outcome::Transitioned, VaultState::Emptied));

    for pass_time in [Vault::update, Vault::advance] {
        let mut vault = vault_with_finished_keypad();
        assert_eq!(vault.next_deadline(), Some(0));
        pass_time(&mut vault, 2);
        assert_eq!((vault.state(), vault.next_deadline()), (VaultState::Open, Some(3)));
    }
}

#[test]
fn an_end_is_heard_once_even_across_a_save() {
    let reloaded = |counter: &Counter| -> Counter {
        let json: Counter = serde_json::from_str(&serde_json::to_string(counter).unwrap()).unwrap();
        postcard::from_bytes(&postcard::to_allocvec(&json).unwrap()).unwrap()
    };
    for is_finished_from_outside in [false, true] {
        let mut counter = Counter::new();
        let keypad = counter.as_waiting_mut().unwrap();
        keypad.handle(if is_finished_from_outside { 1234 } else { 0 });
        counter = reloaded(&counter);
        counter.handle(1234);
        for _ in 0..2 {
            assert!(counter.as_waiting_mut().unwrap().is_finished());
            counter = reloaded(&counter);
            counter.update();
            assert_eq!(counter.ends, 1);
        }
    }
}

#[test]
fn an_end_is_heard_through_several_hosts() {
    let mut bank = Bank::new();
    bank.as_guarded_mut().unwrap().as_locked_mut().unwrap().handle(1234);
    bank.advance(1);
    assert_eq!(bank.next_deadline(), Some(4));
    bank.handle(1);
    assert_eq!(bank.state(), BankState::Robbed);
}
