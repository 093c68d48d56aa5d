//! What a run has exercised.

use crate::model::Spelling;

macro_rules! sightings {
    ($($name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "named after the flags")]
        enum Bit { $($name),* }

        bitflags::bitflags! {
            /// What has really happened in a run, so that a comparison cannot pass for want of trying.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct Seen: u128 {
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
    WHEN_TO_OWN_HISTORY,
    EVERY_AT_ONCE,
    EVERY_SPENT,
    DEFER_PASSED_OVER,
    CONDITION_FRAGMENT,
    OPERAND_FRAGMENT,
    RECEIVER_FRAGMENT,
    DELAY_FRAGMENT,
    PATTERN_FRAGMENT,
    SUBPATTERN_FRAGMENT,
    BLOCK_FRAGMENT,
    CONSTANT_IN_A_PAYLOAD,
    CONSTANT_IN_A_LET,
    CONSTANT_IN_AN_ARM,
    CONSTANT_AS_AN_EVENT,
    CONSTANT_RAISED,
    VALUE_RAISED,
    UPPER_CASE_MISMATCH,
    MIXED_CASE_MISMATCH,
    SNAKE_CASE_MISMATCH,
    CASELESS_MISMATCH,
    VARIANT_MISMATCH,
    CASELESS_BINDING,
    INERT_STATEMENT,
    INERT_EXPRESSION,
    NAME_IN_A_FORMAT_STRING,
    RAISE_SKIPPED,
    RAISE_IN_A_LOOP,
    RAISE_UNDER_CFG,
    RAISE_IN_A_MACRO_CALL,
    RAISE_IN_A_LOCAL_MACRO,
    RAISE_IN_A_CLOSURE,
    BARE_RETURN_BESIDE_ERRORS,
    RETURN_OF_AN_ERROR,
    RETURN_IN_A_MACRO,
    RETURN_UNDER_A_STANDARD_NAME,
    ERROR_IN_A_MACRO,
    RETURN_FROM_A_CLOSURE,
    RETURN_FROM_AN_ASYNC_BLOCK,
    RETURN_FROM_A_FUNCTION,
    LOCK_IN_A_LET,
    LOCK_IN_A_MATCH,
    LOCK_IN_A_GOTO,
    LOCK_IN_A_VALUE,
    LOCK_IN_A_CHILDS_ARGUMENTS,
    GUARD_BOUND,
    GUARD_READ,
}

impl Seen {
    /// That a name did not match, which is the only time that it differs from a binding.
    pub(super) fn mismatch_of(spelling: Spelling) -> Self {
        match spelling {
            Spelling::Literal => Self::empty(),
            Spelling::Upper => Self::UPPER_CASE_MISMATCH,
            Spelling::Mixed | Spelling::Fragment => Self::MIXED_CASE_MISMATCH,
            Spelling::Snake => Self::SNAKE_CASE_MISMATCH,
            Spelling::Caseless => Self::CASELESS_MISMATCH,
            Spelling::Variant => Self::VARIANT_MISMATCH,
        }
    }
}
