//! The thresholds of the passes. Users cannot set them, and tests can.

/// Which passes run, and from what size on.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Whether staged rules run where they are picked, if no code could tell.
    pub unstage: bool,
    /// Whether nested switches are flattened, and operations without effect removed.
    pub clean_up: bool,
    /// A shared procedure of at most this many operations is copied into its callers.
    pub inline_calls_up_to: usize,
    /// A chart of at most this many states gets one switch for each level. A larger one stays
    /// nested, so that it splits into few parts.
    pub level_switches_up_to: usize,
    /// When a table replaces rules. `None` for never.
    pub tables: Option<TableThresholds>,
    /// A chart of more states than this shares its runs of exits and entries.
    pub share_chains_above: usize,
    /// Switches of more operations than this get a procedure for each arm.
    pub split_switches_above: usize,
    /// With more timers than this, each gets a procedure.
    pub split_timers_above: usize,
    /// A zone of more positions than this is matched by number.
    pub number_positions_above: usize,
    /// When LLVM is told what to inline. `None` leaves it to LLVM.
    pub inlining: Option<InlineThresholds>,
}

/// When a table replaces the rules of a zone.
#[derive(Clone, Copy, Debug)]
pub struct TableThresholds {
    /// With fewer transitions than this, a `match` is as fast and reads better.
    pub fewest_transitions: usize,
    /// At most one in this many of the entries that do anything may run code.
    pub code_one_in: usize,
    /// The most entries for each rule, so that a table grows no faster than the chart.
    pub entries_per_rule: usize,
    /// A row of at most this many positions is packed into one integer. 16 is all that fit.
    pub packed_up_to: usize,
}

/// When a procedure is inlined always, or never.
#[derive(Clone, Copy, Debug)]
pub struct InlineThresholds {
    /// A round of the poll of up to this many operations is worth having twice in the machine code.
    pub small_poll: usize,
    /// With up to this many rules, each typestate method gets its own copy of them to fold down.
    pub few_rules: usize,
    /// Inlining larger parts of a split switch would make a function that is slow to optimise.
    pub small_part: usize,
    /// With more states than this, so would inlining the small parts.
    pub merge_parts_up_to: usize,
}

impl Tuning {
    /// What `fsm!` uses.
    pub const DEFAULT: Self = Self {
        unstage: true,
        clean_up: true,
        inline_calls_up_to: 3,
        level_switches_up_to: 128,
        tables: Some(TableThresholds {
            fewest_transitions: 4,
            code_one_in: 3,
            entries_per_rule: 64,
            packed_up_to: 16,
        }),
        share_chains_above: 128,
        split_switches_above: 400,
        split_timers_above: 32,
        number_positions_above: 128,
        inlining: Some(InlineThresholds {
            small_poll: 200,
            few_rules: 100,
            small_part: 50,
            merge_parts_up_to: 600,
        }),
    };

    /// Emits the program as it was lowered.
    pub const OFF: Self = Self {
        unstage: false,
        clean_up: false,
        inline_calls_up_to: 0,
        level_switches_up_to: 0,
        tables: None,
        share_chains_above: usize::MAX,
        split_switches_above: usize::MAX,
        split_timers_above: usize::MAX,
        number_positions_above: usize::MAX,
        inlining: None,
    };

    /// Has every pass act on even the smallest chart.
    pub const FORCED: Self = Self {
        unstage: true,
        clean_up: true,
        inline_calls_up_to: 12,
        level_switches_up_to: usize::MAX,
        tables: Some(TableThresholds {
            fewest_transitions: 0,
            code_one_in: 0,
            entries_per_rule: 1024,
            packed_up_to: 3,
        }),
        share_chains_above: 0,
        split_switches_above: 4,
        split_timers_above: 0,
        number_positions_above: 1,
        inlining: Some(InlineThresholds {
            small_poll: 20,
            few_rules: 5,
            small_part: 5,
            merge_parts_up_to: 10,
        }),
    };
}
