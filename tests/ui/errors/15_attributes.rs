//! Attributes

fsm::fsm! {

    #[3] machine Odd {}
    // fix: `#[3] ` -> ``

    #[fsm] machine Bare {}
    // fix: `#[fsm] ` -> ``

    #[fsm(qeue = 4)] machine Setting {}
    // fix: `qeue` -> `queue`

    #[fsm(queue = 0)] machine Number {}
    // fix: `0` -> `4`

    #[fsm(typestate = true)] machine Valued { events { Go } state A { on Go => A; } }
    // fix: ` = true` -> ``

    #[fsm(observer)] machine Watched { context log: &mut Log; state A; }
    // fix: `observer` -> `observer = log`

    #[fsm(observer = log, trace)] machine Both { context log: &mut Log; state A; }
    // fix: `, trace` -> ``

    #[allow(fsm::dead_ends)] machine Linted {}
    // fix: `dead_ends` -> `dead_end`

    machine Gated { #[cfg(test)] state A; }
    // fix: `machine Gated { #[cfg(test)]` -> `#[cfg(test)] machine Gated {`

    machine Quiet { #[allow(unused)] state A; }
    // fix: `machine Quiet { #[allow(unused)]` -> `#[allow(unused)] machine Quiet {`

    machine Inlined { #[inline] clock dt: f32; }
    // fix: `#[inline] ` -> ``

    machine Public { pub state A; }
    // fix: `machine Public { pub` -> `pub machine Public {`

    #[derive(serde::Serialize)] #[serde(untagged)] machine Saved { state A; }
    // fix: ` #[serde(untagged)]` -> ``

    #[derive(serde::Serialize)] #[serde = "x"] machine Unlisted { state A; }
    // fix: ` #[serde = "x"]` -> ``

    #[derive(serde::Serialize)] #[serde(rename_all = "camelcase")] machine Cased { let hit_points: u8 = 0; }
    // fix: `camelcase` -> `camelCase`

    #[serde(deny_unknown_fields)] machine Unsaved { state A; }
    // fix: `#[serde(` -> `#[derive(serde::Deserialize)] #[serde(`

    #[derive(Default)] machine Seeded(seed: u8) {}
    // fix: `#[derive(Default)] ` -> ``

}

struct Log;
impl<M: fsm::Machine> fsm::Observer<M> for Log { fn observe(&mut self, _: fsm::Step<'_, M>) {} }

fn go() -> bool { true }
fn main() {}
