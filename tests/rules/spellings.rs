//! Files as designers and their editors save them.

use crate::{GOOD, edited, in_sections, parse};

#[test]
fn other_spellings_give_the_same_rules() {
    let utf16 = format!("\u{FEFF}{GOOD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows_1252_comment = [b"# caf\xE9\n", GOOD.as_bytes()].concat();
    for contents in [
        format!("\u{FEFF}{GOOD}").into_bytes(),
        GOOD.replace('\n', "\r\n").into_bytes(),
        GOOD.trim_end().into(),
        utf16,
        windows_1252_comment,
        edited("8.0", "8").into_bytes(),
        edited("= 30", "= 30.0").into_bytes(),
        edited("= 30", "= 0x1E").into_bytes(),
        edited("12.5", "+1_2.5").into_bytes(),
        edited("HealthBelow", "health_below").into_bytes(),
        edited("HealthBelow", "'Health below'").into_bytes(),
        GOOD.to_lowercase().replace("café", "Café").into_bytes(),
        GOOD.to_uppercase().replace("CAFÉ", "Café").replace("TRUE", "true").into_bytes(),
        in_sections().into_bytes(),
        in_sections().replace('\n', "\r\n").into_bytes(),
    ] {
        assert_eq!(parse(&contents), parse(GOOD), "{}", String::from_utf8_lossy(&contents));
    }
}

#[test]
fn a_byte_order_mark_and_crlf_do_not_move_an_error() {
    for text in [edited("global", "globe"), edited("Far", "Fra")] {
        let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        assert_eq!(parse(windows).unwrap_err(), parse(text).unwrap_err());
    }
}

#[test]
fn text_in_another_encoding_is_not_misread() {
    let (before, after) = GOOD.split_once('é').unwrap();
    let error = parse([before.as_bytes(), b"\xE9", after.as_bytes()].concat()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "guard.toml:17:25: this text has a damaged character; save the file as UTF-8"
    );
}

#[test]
fn random_damage_never_panics_and_is_mostly_refused() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for text in [GOOD.to_owned(), in_sections()].iter().cycle().take(2000) {
        let mut bytes = text.clone().into_bytes();
        for _ in 0..rng.u32(1..4) {
            let (to, from) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
            bytes[to] = bytes[from];
        }
        if let Err(error) = parse(bytes) {
            assert!(!error.problems.is_empty());
            refused += 1;
        }
    }
    assert!(refused > 1600, "{refused}");
}
