//! Machines for the tests to embed from another crate.

use fsm::fsm;

fsm! {
    /// Gives up its prize after some ticks, unless it hears `'x'` first.
    pub machine Countdown<T: Clone>(prize: T, ticks: u32) {
        context log: &mut Vec<String>;
        clock dt: u32;
        events: char;

        state Counting {
            enter { log.push("enter Counting".into()) }
            exit { log.push("exit Counting".into()) }
            after *ticks => Won(prize.clone());
            on 'x' => Lost;
        }
        final Won(won: T);
        final Lost;
    }
}

/// Defines a `Lamp` where it is called, whose one rule is written in this file.
#[macro_export]
macro_rules! lamp {
    ($observer:ty) => {
        fsm::fsm! {
            #[fsm(observer = observer)]
            machine Lamp {
                context observer: &mut $observer;
                events: u8;
                state Off { on 1 => On; }
                final On;
            }
        }
    };
}
