//! Reads each file that a set of root files leads to, once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::SourceFile;
use super::macros::Macros;
use super::modules::Module;
use crate::report::Report;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Modules,
    /// `mod` is followed only among the roots, to learn which of them rustfmt skips.
    RootsOnly,
}

/// The files that hold charts, by path. One that cannot be read is reported and left out.
pub fn files(roots: &[Module], reach: Reach, report: &mut Report) -> Result<Vec<SourceFile>> {
    let mut walk = Walk { reach, report, files: HashMap::new(), macros: Macros::default() };
    for root in roots {
        walk.read(&root.path)?;
    }
    // A macro may be defined in a file that is read after the one that calls it.
    loop {
        let files_before = walk.files.len();
        walk.follow(roots)?;
        if walk.files.len() == files_before {
            break;
        }
    }
    let mut files: Vec<_> = walk.files.into_values().flatten().collect();
    for file in &mut files {
        file.find_calls(walk.macros.aliases().clone());
    }
    files.retain(|file| !file.calls.is_empty());
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

struct Walk<'a> {
    reach: Reach,
    report: &'a mut Report,
    /// By canonical path. `None` is a file that could not be read.
    files: HashMap<PathBuf, Option<SourceFile>>,
    macros: Macros,
}

impl Walk<'_> {
    fn follow(&mut self, roots: &[Module]) -> Result<()> {
        let mut waiting: Vec<_> = roots.iter().rev().cloned().collect();
        // One file can be two modules, whose children lie in different folders.
        let mut seen = HashSet::new();
        while let Some(module) = waiting.pop() {
            if !seen.insert(module.canonical()?) {
                continue;
            }
            if self.reach == Reach::Modules {
                self.read(&module.path)?;
            }
            if let Some(Some(file)) = self.files.get_mut(&module.path.canonicalize()?) {
                file.skips.extend(&module.skips);
                waiting.extend(module.children(file.tokens.clone(), &self.macros));
            }
        }
        Ok(())
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        let canonical = path.canonicalize()?;
        if !self.files.contains_key(&canonical) {
            let file = SourceFile::read(path, self.report);
            if let Some(file) = &file {
                self.macros.learn(file.tokens.clone());
            }
            self.files.insert(canonical, file);
        }
        Ok(())
    }
}
