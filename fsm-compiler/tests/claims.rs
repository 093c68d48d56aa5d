//! `assert`: its verdicts, its stories and its limits.

use std::fmt::Write;

/// What the compiler says of a machine with this inside, lints aside.
fn verdict(inside: &str) -> String {
    let chart = format!("#[allow(fsm::all)] machine M {{ {inside} }}");
    let compiled = fsm_compiler::compile(chart.parse().unwrap()).remove(0);
    let messages: Vec<_> = compiled.diagnostics.iter().map(ToString::to_string).collect();
    assert!(compiled.program.is_some(), "{messages:#?}");
    messages.join("\n")
}

#[track_caller]
fn holds(inside: &str) {
    assert_eq!(verdict(inside), "");
}

#[track_caller]
fn fails(inside: &str, part: &str) {
    let verdict = verdict(inside);
    assert!(verdict.contains(part), "expected `{part}` in:\n{verdict}");
}

const SOLDIER: &str = "
    clock dt: f32;
    signals { Halt, Proceed }
    assert never Firing && Moving;
    when hp() == 0 => Dead;
    state Alive {
        region Legs {
            state Moving {
                deep history Resume;
                on Halt => Standing;
                state Patrol { when sees() => Chase; }
                state Chase { when !sees() => Patrol; }
            }
            state Standing { on Proceed => Resume; }
        }
        region Gun {
            state Ready { when enemy_ahead() => Firing; }
            state Firing {
                enter { raise!(Halt) }
                exit { raise!(Proceed) }
                when is_empty() => Reloading;
            }
            state Reloading { after 1.5s => Ready; }
        }
    }
    final Dead;
";

#[test]
fn the_soldier_stands_still_to_fire_only_because_of_his_signal() {
    holds(SOLDIER);
    let story = "\
`Firing && Moving` can happen:
 1. the machine starts
      now in Patrol and Ready
 2. a frame runs
      in Ready, `when enemy_ahead() => Firing` fires, assuming that its condition holds
      now in Patrol and Firing
";
    fails(&SOLDIER.replace("raise!(Halt)", ""), story);
}

#[test]
fn a_raise_that_can_be_skipped_proves_nothing() {
    for body in [
        "if x() { raise!(Halt) }",
        "if x() { return } raise!(Halt)",
        "log!(); raise!(Halt)",
        "my::assert!(x()); raise!(Halt)",
        "assert!(x(log!())); raise!(Halt)",
        "#[cfg(test)] raise!(Halt);",
        "let Some(_) = x() else { return }; raise!(Halt)",
        "'skip: { if x() { break 'skip } raise!(Halt) }",
        "macro_rules! halt { () => { raise!(Halt) } }",
        "let x = ; raise!(Halt)",
    ] {
        fails(
            &SOLDIER.replace("raise!(Halt)", body),
            "the `enter` of Firing is assumed not to raise `Halt`",
        );
    }
    for body in [
        "for _ in x() { y(|| 1) } raise!(Halt); return",
        "x(|| { log!(); return y()? }); raise!(Halt)",
        "fn x() { return } raise!(Halt)",
        "println!(); raise!(Halt); log!()",
    ] {
        holds(&SOLDIER.replace("raise!(Halt)", body));
    }
}

#[test]
fn raises_may_run_out_of_written_order() {
    let chart = |body: &str| {
        format!(
            "signals {{ Early, Late }} assert never Swapped; enter {{ {body} }}
             state Start {{ on Early => Kept; on Late => Second; }}
             state Second {{ on Early => Swapped; }} state Kept; state Swapped;"
        )
    };
    holds(&chart("if x() { raise!(Early) } raise!(Late)"));
    holds(&chart("x(|| raise!(Early)); raise!(Late)"));
    for body in [
        "macro_rules! early { () => { raise!(Early) } } raise!(Late); early!()",
        "define!(early, raise!(Early)); raise!(Late); early!()",
        "list[{ raise!(Early); 0 }] = { raise!(Late); 1 }",
    ] {
        fails(&chart(body), "`Swapped` can happen");
    }
}

#[test]
fn a_name_that_may_be_a_constant_proves_nothing() {
    let chart = |rule: &str| {
        format!(
            "events {{ Key(u32) }} assert never C; state A {{ {rule} on Key => C; }} state B; state C;"
        )
    };
    holds(&chart("on Key(_) => B;"));
    holds(&chart("on Key(key) => B do { f(key) }"));
    for name in ["kEnter", "space", "左", "Enter"] {
        fails(&chart(&format!("on Key({name}) => B;")), "`C` can happen");
    }
    fails(&chart("on Key(key) => match key { kEnter => B, _ => C };"), "`C` can happen");
    for raised in ["Cmd::DEFAULT", "Cmd::Usual", "Usual", "usual"] {
        fails(
            &format!(
                "events: Cmd; signals {{ Settle }} assert never Boom;
                 state Idle {{ on Start => Armed do {{ raise!({raised}); raise!(Settle) }} }}
                 state Armed {{ on Fire => Boom; on Settle => Idle; }} final Boom;"
            ),
            "`Boom` can happen",
        );
    }
}

#[test]
fn a_first_rule_may_change_the_payload() {
    let chart = |block: &str| {
        format!(
            "events {{ Set(u8) }} assert never C; first on Set(1) => B;
             first on Set(ref mut value) do {{ {block} }} state A {{ on Set(1) => C; }} state B; state C;"
        )
    };
    holds(&chart(""));
    fails(&chart("*value = 1"), "`C` can happen");
}

#[test]
fn any_region_can_fill_the_store_of_deferred_events() {
    fails(
        "events { P, Q, Go } assert never Lost;
         region L { state A { defer P; on P => Lost; } state Lost; } region R { defer Q; }",
        "`Lost` can happen",
    );
}

#[test]
fn an_embedded_machine_can_be_finished_or_replaced_from_outside() {
    fails(
        "signals { End } assert never Twice;
         region L = Inner { done do { raise!(End) } }
         region R { state Never { on End => Once; } state Once { on End => Twice; } state Twice; }",
        "is assumed to be replaced by a new one",
    );
}

#[test]
fn a_raise_in_a_loop_or_closure_can_repeat() {
    let counter = |body: &str| {
        format!(
            "signals {{ Up }} assert never Two; enter {{ {body} }}
             state Zero {{ on Up => One; }} state One {{ on Up => Two; }} state Two;"
        )
    };
    for once in ["if a() || b() { raise!(Up) }", "for _ in a() {} if b() { raise!(Up) }"] {
        holds(&counter(once));
    }
    let repeating = [
        "for _ in a() { if b() { raise!(Up) } }",
        "for Pair { a, .. } in b() { raise!(Up) }",
        "while if a() { b() } else { c() } { raise!(Up) }",
        "a().for_each(|_| raise!(Up))",
        "let mut f = || { raise!(Up); }; f(); f()",
        "twice!(raise!(Up))",
    ];
    repeating.into_iter().for_each(|body| fails(&counter(body), "`Two` can happen"));
}

#[test]
fn active_is_known_even_beside_other_conditions() {
    let lights = |condition: &str| {
        format!(
            "events {{ Open, Close, Go, Stop }} assert never Moving && Opened;
             region Door {{ state Shut {{ on Open if !active!(Moving) => Opened; }} state Opened {{ on Close => Shut; }} }}
             region Lift {{ state Still {{ on Go if {condition} => Moving; }} state Moving {{ on Stop => Still; }} }}"
        )
    };
    for safe in [
        "active!(Shut)",
        "x() && !(active!(Opened) || y())",
        "let Some(_) = x() && active!(Shut)",
        "false",
    ] {
        holds(&lights(safe));
    }
    for open in [
        "active!(Shut) || x()",
        "active!(Shut) == x()",
        "if x() && active!(Shut) && y() { a } else { b }",
    ] {
        fails(&lights(open), "can happen");
    }
}

#[test]
fn only_the_end_of_a_call_counts() {
    let chart = "events { Go } state A { on Go => B; } state B { always => C; } state C;";
    holds(&format!("assert never B; assert reachable C; {chart}"));
    fails(&format!("assert reachable B; {chart}"), "no call ends with `B` active");
}

#[test]
fn a_trap_is_told_from_the_start_to_the_point_of_no_return() {
    let chart = "events { Go, Back, Jam }
        state Idle { on Go => Busy; } state Busy { on Back => Idle; on Jam => Stuck; }
        state Stuck { on Go => Worse; } state Worse { on Back => Stuck; }";
    holds(&format!("assert always reachable Idle || Stuck; {chart}"));
    let end =
        " 3. it handles `Jam`\n      in Busy, `on Jam => Stuck` fires\n      now in Stuck\nhelp";
    fails(&format!("assert always reachable Idle; {chart}"), end);
}

#[test]
fn the_story_puts_into_one_frame_what_one_frame_can_do() {
    let verdict =
        verdict("assert never C; state A { when a() => B; } state B { when b() => C; } state C;");
    assert_eq!(verdict.matches("a frame runs").count(), 1, "{verdict}");
}

#[test]
fn one_payload_gives_every_region_the_same_answer() {
    let regions = |first: &str, second: &str| {
        format!(
            "events: u8; region L {{ state A {{ on {first} => B; }} state B; }}
             region R {{ state C {{ on {second} if active!(A) => D; }} state D; }}"
        )
    };
    holds(&format!("assert never B && C; {}", regions("1", "1")));
    holds(&format!("assert never B && C; {}", regions("1", "0x1")));
    fails(&format!("assert never B && C; {}", regions("1", "2")), "can happen");
    fails(&format!("assert never B && C; {}", regions("0..=5", "1")), "can happen");
}

#[test]
fn the_literal_delays_of_one_state_keep_their_order() {
    let chart = "clock dt: f32; assert never C; state A { after 2s => C; after 1s GUARD => B; } state B; state C;";
    holds(&chart.replace("GUARD", ""));
    fails(&chart.replace("GUARD", "if x()"), "does not fire, assuming that its condition is false");
}

#[test]
fn errors_deferred_events_and_embedded_machines_lead_somewhere() {
    fails(
        "error: E; assert never B; state A { update { x()? } catch _ => B; } state B;",
        "is assumed to fail",
    );
    holds("error: E; assert never B; state A { update { x() } catch _ => B; } state B;");
    fails(
        "assert never B; state A = Inner { done Won => B; } state B;",
        "is assumed to finish in Won",
    );
    holds("assert never C; state A = Inner { done Won => B; done Won => C; } state B; state C;");
    fails(
        "events { Job, Wake } assert never Busy && Asleep;
         region L { state Off { defer Job; on Wake => On; } state On { on Job => Busy; } state Busy; }
         region R { state Asleep { on Job if active!(On) => Awake; } state Awake; }
         assert never Busy;",
        "`Busy` can happen",
    );
}

/// Rings of four states, each turned by `trigger` with its region's number for `N`.
fn rings(count: usize, trigger: &str) -> String {
    let events: String = (0..count).map(|region| format!("E{region},")).collect();
    let mut chart =
        format!("clock dt: f32; events {{ {events} }} when dead() => Dead; state Alive {{");
    for region in 0..count {
        write!(chart, "region R{region} {{").unwrap();
        for state in 0..4 {
            let (trigger, next) = (trigger.replace('N', &region.to_string()), (state + 1) % 4);
            write!(chart, "state S{region}x{state} {{ {trigger} => S{region}x{next}; }}").unwrap();
        }
        chart += "}";
    }
    chart + "} final Dead;"
}

#[test]
fn regions_that_cannot_influence_a_claim_cost_nothing() {
    for trigger in ["on EN", "on E0 if cN()", "when cN()", "after 1s", "then if cN()"] {
        holds(&format!("assert always reachable S3x1 && S17x2 || Dead; {}", rings(20, trigger)));
    }
    holds(&format!("assert never S3x1 && S17x2; {}", rings(20, "on E0")));
}

#[test]
fn a_claim_past_the_limit_is_refused() {
    let all: Vec<_> = (0..20).map(|region| format!("S{region}x1")).collect();
    let claim = format!("assert never {} && Dead;", all.join(" && "));
    fails(&(claim + &rings(20, "on E0 if cN()")), "is too large to decide");
}
