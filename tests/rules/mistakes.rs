//! Each mistake gives one message, at its place.

use crate::{GOOD, edited, in_sections, parse};

/// Each row is what to change in the good file, and the whole error that follows.
#[track_caller]
fn refuses(rows: &[(&str, &str, &str)]) {
    for (old, new, expected) in rows {
        let error = parse(edited(old, new)).expect_err(new);
        assert_eq!(error.to_string(), format!("guard.toml:{expected}"));
    }
}

const LAST_RULE: &str = r#"{ when = [{ Hears = "Café" }], next = "Patrol" }"#;

#[test]
fn unknown_names_come_with_the_nearest() {
    refuses(&[
        (r#""Flee""#, r#""Flea""#, "3:45: unknown state `Flea`; did you mean `Flee`?"),
        ("Chase = [", "Chaes = [", "15:1: unknown state `Chaes`; did you mean `Chase`?"),
        ("Far =", "Fra =", "16:17: unknown condition `Fra`; did you mean `Far`?"),
        (r#""Alarm""#, r#""alram""#, "6:15: unknown condition `alram`; did you mean `Alarm`?"),
        ("enabled", "enable", "16:49: unknown key `enable`; did you mean `enabled`?"),
        ("{ next", "{ nxet", "7:7: unknown key `nxet`; did you mean `next`?"),
        ("[states]", "[state]", "9:2: unknown key `state`; did you mean `states`?"),
        ("count", "cuont", "13:43: unknown key `cuont`; did you mean `count`?"),
        (
            r#""Torch""#,
            r#""x\ny""#,
            r"13:34: unknown name `x\ny`; the choices are `Torch`, `Sword`",
        ),
    ]);
}

#[test]
fn wrong_types_and_shapes_are_named() {
    refuses(&[
        ("12.5", r#""12""#, "16:23: expected a number, but found the text `12`"),
        ("12.5", "nan", "16:23: expected a number, but found the number nan"),
        ("= 30", "= 30.5", "3:31: expected a whole number, but found the number 30.5"),
        ("= 30", "= 300", "3:31: invalid value: integer `300`, expected u8"),
        ("= true", "= 1", "16:59: expected `true` or `false`, but found the number 1"),
        (r#""Flee""#, "[]", "3:45: expected a state's name in quotes, but found a list"),
        (r#"["Alarm"]"#, "true", "6:14: expected a list of conditions in `[ ]`, but found `true`"),
        (r#""Alarm""#, r#""Near""#, "6:15: `Near` needs a value: `{ Near = … }`"),
        (r#""Alarm""#, "{ Alarm = false }", r#"6:17: `Alarm` takes no value; write `"Alarm"`"#),
        ("8.0 }, {", "8.0,", "12:15: each condition needs a pair of braces of its own"),
        (", count = 2", "", "13:25: missing field `count`"),
        (r#"{ next = "Patrol" }"#, "{}", r#"7:5: this rule needs `next = "State"`"#),
        ("enabled = true", "NEXT = 'Patrol'", "16:49: `next` is here twice, spelt in two ways"),
        ("Chase = [", "chase = []\nChase = [", "16:1: `Chase` is here twice, spelt in two ways"),
    ]);
}

#[test]
fn some_states_cannot_be_entered_by_a_rule() {
    let nested = "3:45: rules can name only the states directly in `Guard`, and `Back` is not one";
    let global = "17:5: `Flee` is a global state, so only `global` can lead to it";
    refuses(&[
        ("Flee", "Stagger", "3:45: `Stagger` takes arguments, so only the program can enter it"),
        ("Flee", "back", nested),
        (LAST_RULE, "{ next = 'Flee' }", global),
    ]);
}

#[test]
fn every_state_must_be_listed_and_reached() {
    let unused = edited(r#"{ when = [{ HealthBelow = 30 }], next = "Flee" },"#, "");
    assert_eq!(
        parse(&unused).unwrap_err().to_string(),
        "guard.toml:9:1: `Flee` is missing from `[states]`; if it has no rules, write `Flee = []`"
    );
    let listed = unused + "Flee = [{ next = 'Patrol' }]";
    assert_eq!(
        parse(&listed).unwrap_err().to_string(),
        "guard.toml:19:1: `Flee` can never be reached; add a rule that leads to it, with \
         `enabled = false` to keep it out of use"
    );
    parse(listed.replace(LAST_RULE, "{ next = 'Flee', enabled = false }")).unwrap();
}

#[test]
fn rules_that_can_never_fire_are_refused() {
    let beaten = |state, line| {
        format!("the rule for `{state}` on line {line} comes first whenever this one holds")
    };
    for (rule, reason) in [
        ("{ when = [{ Far = 12.5 }, 'Alarm'], next = 'Patrol' }", beaten("Patrol", 16)),
        ("{ when = [{ Far = 13 }], next = 'Patrol' }", beaten("Patrol", 16)),
        ("{ when = [{ HealthBelow = 20 }], next = 'Patrol' }", beaten("Flee", 3)),
        (
            "{ when = [{ Near = 5 }, { Far = 5 }], next = 'Patrol' }",
            "its conditions contradict each other".into(),
        ),
        ("{ next = 'Chase' }", "it leads from `Chase` to `Chase`".into()),
    ] {
        let expected = format!("17:5: this rule can never fire: {reason}");
        refuses(&[(LAST_RULE, rule, &expected)]);
    }
    refuses(&[
        (
            "[states]",
            "[states]\nFlee = [{ next = 'Patrol' }]",
            "10:9: this rule can never fire: `Flee` is a global state, which blocks all other rules",
        ),
        (
            "[states]",
            "[states]\nDead = [{ next = 'Patrol' }]",
            "10:9: this rule can never fire: `Dead` is a final state",
        ),
        (
            "{ HealthBelow = 30 }",
            "",
            "3:5: a global rule without conditions blocks every other rule for ever",
        ),
        (
            r#"{ next = "Patrol" }"#,
            r#"{ next = "Patrol", enabled = false }"#,
            "5:9: `entry` must end with a rule that is switched on and has no conditions, so that \
             it always chooses a state",
        ),
    ]);
}

#[test]
fn rules_that_could_fire_are_accepted() {
    for rules in [
        "{ when = [{ Far = 12 }], next = 'Patrol' }",
        "{ when = [{ Near = 5 }, { Far = 4.9 }], next = 'Patrol' }",
        "{ when = [{ Near = 5 }, { HealthBelow = 31 }], next = 'Patrol' }",
        "{ when = ['Coin'], next = 'Patrol' }, { when = ['Coin'], next = 'Patrol' }",
        "{ next = 'Patrol', enabled = false }, { next = 'Patrol' }",
    ] {
        parse(edited(LAST_RULE, rules)).unwrap();
    }
}

#[test]
fn all_mistakes_come_at_once_in_the_order_of_the_file() {
    let text = GOOD.replace("Chase", "Chaise").replace("Near", "Naer");
    let problems = parse(text).unwrap_err().problems;
    let lines: Vec<_> = problems.iter().map(|problem| problem.position.unwrap().0).collect();
    assert_eq!(lines, [6, 12, 12, 13, 15]);
}

#[test]
fn broken_toml_is_reported_at_its_line() {
    let error = parse(edited("12.5", "12,5")).unwrap_err().to_string();
    assert!(error.starts_with("guard.toml:16:") && error.contains("not valid TOML"), "{error}");
}

#[test]
fn sections_must_be_closed_by_end() {
    let unclosed = parse(in_sections().replace("[end]", "")).unwrap_err().to_string();
    assert!(unclosed.ends_with("close with the line `[end]`, which shows that it is complete"));
    refuses(&[("[states]", "[end]\n[states]", "9:1: `[end]` must be the last line")]);
}

#[test]
fn limits_are_stated() {
    let padded = |size: usize| GOOD.to_owned() + &"#".repeat(size - GOOD.len());
    parse(padded(256 * 1024)).unwrap();
    for (text, complaint) in [
        (padded(256 * 1024 + 1), "guard.toml: the file is larger than the limit of 256 KiB"),
        (edited(LAST_RULE, &[LAST_RULE; 256].join(",")), "a list can have at most 256 rules"),
        (edited(r#""Alarm""#, &["'Coin'"; 33].join(",")), "a list can have at most 32 conditions"),
        (edited("12.5", &"[".repeat(100_000)), "not valid TOML"),
    ] {
        let error = parse(text).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}
