//! Conditions whose keys serde reads itself.

use std::collections::BTreeMap;

use fsm::{Condition, Rules, fsm};
use serde::Deserialize;

fsm! {
    machine Lamp {
        state Off;
    }
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(tag = "is")]
enum Check {
    Holds {
        item: String,
        #[serde(default)]
        count: u8,
    },
    Near(Range),
    Any {
        of: Vec<Self>,
    },
    Has {
        #[serde(flatten)]
        amounts: BTreeMap<String, u8>,
    },
    #[serde(other)]
    FromALaterRelease,
}
impl Condition for Check {}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(untagged)]
enum Range {
    Between { least: f32, most: f32 },
    Within { most: f32 },
}

fn load(condition: &str) -> Result<(), String> {
    let entry = format!("{{ when = [\n{condition}], next = 'Off' }}, {{ next = 'Off' }}");
    let file = format!("entry = [{entry}]\nglobal = []\nstates.Off = []");
    Rules::<LampStateId, Check>::parse("f", file).map(drop).map_err(|error| error.to_string())
}

#[test]
fn a_key_that_serde_would_drop_is_refused() {
    for (condition, key) in [
        ("{ is = 'Holds', item = 'torch', Count = 2 }", "Count"),
        ("{ is = 'Near', laest = 2, most = 8 }", "laest"),
        ("{ is = 'Any', of = [{ is = 'Holds', item = 'torch', cuont = 2 }] }", "cuont"),
    ] {
        let column = condition.find(key).unwrap() + 1;
        let expected =
            format!("f:2:{column}: unknown key `{key}`; its spelling must be exact here");
        assert_eq!(load(condition), Err(expected));
    }
}

#[test]
fn keys_that_are_read_or_welcome_are_accepted() {
    for condition in [
        "{ is = 'Holds', item = 'torch' }",
        "{ is = 'Holds', item = 'torch', count = 0 }",
        "{ is = 'Near', least = 2, most = 8 }",
        "{ is = 'Any', of = [] }",
        "{ is = 'Has', gold = 3, wood = 0 }",
        "{ is = 'Smells', of = 'smoke' }",
    ] {
        assert_eq!(load(condition), Ok(()), "{condition}");
    }
}
