//! What a round costs, in time or in instructions.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Instant;
use std::{env, fs, io};

/// Set in the process that runs under callgrind, to the stem of its profiles.
const PROFILES: &str = "FSM_BENCH_PROFILES";

pub enum Meter {
    Time,
    Instructions { stem: String, rounds: usize },
}

impl Meter {
    pub fn of_this_process() -> Self {
        env::var(PROFILES).map_or(Self::Time, |stem| Self::Instructions { stem, rounds: 0 })
    }

    pub fn unit(&self) -> &'static str {
        match self {
            Self::Time => "ns",
            Self::Instructions { .. } => "instructions",
        }
    }

    /// Runs a round, and returns its checksum and its cost.
    pub fn measure(&mut self, round: &mut dyn FnMut() -> u64) -> (u64, f64) {
        let start = Instant::now();
        let checksum = measured_round(round);
        let Self::Instructions { stem, rounds } = self else {
            return (checksum, start.elapsed().as_secs_f64() * 1e9);
        };
        *rounds += 1;
        let profile = fs::read_to_string(format!("{stem}.{rounds}")).expect("callgrind's profile");
        let total = profile.lines().find_map(|line| line.strip_prefix("totals: ")?.parse().ok());
        (checksum, total.expect("a profile has totals"))
    }
}

#[inline(never)]
fn measured_round(round: &mut dyn FnMut() -> u64) -> u64 {
    black_box(round())
}

/// Runs this program again under callgrind, which leaves a numbered profile of each round in `folder`.
pub fn count_instructions(filter: &str, folder: &Path) -> io::Result<ExitStatus> {
    fs::create_dir_all(folder)?;
    let (stem, function) = (folder.join("round"), std::any::type_name_of_val(&measured_round));
    Command::new("valgrind")
        .args(["--tool=callgrind", "--quiet", "--dump-instr=yes"])
        .args([format!("--toggle-collect={function}"), format!("--dump-after={function}")])
        .arg(format!("--callgrind-out-file={}", stem.display()))
        .args([env::current_exe()?.as_os_str(), filter.as_ref()])
        .env(PROFILES, stem)
        .status()
}
