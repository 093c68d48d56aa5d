//! Machines in other code
//!
//! These come from the code around a chart, so `fsm! { … }` is shown. `Gun` takes a `u8`.

enum Key { Escape }
fsm::fsm! { #[derive(serde::Serialize)] machine Menu { events: Key; state Busy { defer Escape; on _; } } }
// fix: `enum Key` -> `#[derive(serde::Serialize)] enum Key`

enum Pad { Start }
fsm::fsm! { #[derive(serde::Deserialize)] machine Title { events: Pad; state Busy { defer Start; on _; } } }
// fix: `enum Pad` -> `#[derive(serde::Deserialize)] enum Pad`

#[derive(serde::Deserialize, PartialEq)] enum Check { Wounded }
fn load(text: &str) { let _ = fsm::Rules::<GunStateId, Check>::parse("gun.toml", text); }
// fix: `{ Wounded }` -> `{ Wounded } impl fsm::Condition for Check {}`

fsm::fsm! { machine Gun(rounds: u8) { state Loaded; } }
fn spawn<M: fsm::runtime::TakesArguments<Arguments>, Arguments>(_: Arguments) {}

fn unarmed() { spawn::<Gun, ()>(()) }
// fix: `()>(())` -> `(u8,)>((6,))`

fn main() {}
