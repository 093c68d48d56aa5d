//! What a run has exercised.

macro_rules! sightings {
    ($($name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "named after the flags")]
        enum Bit { $($name),* }

        bitflags::bitflags! {
            /// What has really happened in a run, so that a comparison cannot pass for want of trying.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct Seen: u64 {
                $(#[doc = concat!("`", stringify!($name), "`")] const $name = 1 << Bit::$name as u32;)*
            }
        }
    };
}

sightings! {
    SEVERAL_RULES_IN_A_STEP,
    RULE_DROPPED_FOR_CONFLICT,
    FORK,
    REENTER,
    REGION_RESTARTED_ALONE,
    INITIAL_RULE,
    SHALLOW_HISTORY,
    DEEP_HISTORY,
    HISTORY_DEFAULT,
    ARGUMENTS_RESTORED,
    PREVIOUS,
    PREVIOUS_WITHOUT_A_WAY_BACK,
    ENTERED_WHILE_ON_THE_WAY_BACK,
    WAY_BACK_INHERITED,
    DATA_ASSIGNED,
    MOVE,
    PAYLOAD_BOUND,
    LET_CONDITION,
    ACTIVE_TESTED,
    EARLY_RETURN,
    EVENT_RAISED,
    SIGNAL_RAISED,
    FIRST_ON_LET_GO,
    FIRST_ON_TOOK,
    ALWAYS,
    WHEN,
    WHEN_ALREADY_THERE,
    WHILE,
    WHILE_LET_GO,
    THEN,
    AFTER,
    EVERY,
    TIMER_LATE,
    ELAPSED,
    DONE,
    DONE_WITH_ARGUMENTS,
    DONE_OF_REGIONS,
    FINISHED,
    MATCH,
    GOTO,
    GOTO_NOT_ENABLED,
    DEFERRED,
    DEFERRED_THEN_TAKEN,
    DEFERRED_FULL,
    ERROR_CAUGHT,
    ERROR_RETURNED,
    CHILD_TOOK_EVENT,
    CHILD_IN_REGION,
    CHILD_TIMER,
    CHILD_FINISHED,
    CHILD_FAILED,
    AWAITED,
}
