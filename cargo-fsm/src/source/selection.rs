//! Which files a command works on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use walkdir::{DirEntry, WalkDir};

use super::SourceFile;
use super::modules::Module;
use super::packages::Packages;
use super::walk::{self, Reach};
use crate::report::Report;

#[derive(Args)]
pub struct Selection {
    /// Files or folders to read [default: every module of the current package]
    #[arg(value_name = "PATH", conflicts_with_all = ["package", "workspace", "manifest_path"])]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    packages: Packages,
}

impl Selection {
    /// The files that hold charts, by path. One that cannot be read is reported and left out.
    pub fn files(&self, report: &mut Report) -> Result<Vec<SourceFile>> {
        if self.paths.is_empty() {
            walk::files(&self.targets()?, Reach::Modules, report)
        } else {
            walk::files(&self.listed()?, Reach::RootsOnly, report)
        }
    }

    fn listed(&self) -> Result<Vec<Module>> {
        let is_source = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !(is_hidden || is_build_folder(entry.path()))
        };
        let mut files = Vec::new();
        for path in &self.paths {
            path.metadata().with_context(|| format!("could not read `{}`", path.display()))?;
            for entry in WalkDir::new(path).into_iter().filter_entry(is_source) {
                let entry = entry?;
                let is_rust = entry.path().extension().is_some_and(|extension| extension == "rs");
                if (is_rust || entry.depth() == 0) && entry.path().is_file() {
                    files.push(Module::listed(entry.into_path()));
                }
            }
        }
        Ok(files)
    }

    /// The root file of each library, binary, example, test, benchmark and build script.
    fn targets(&self) -> Result<Vec<Module>> {
        let mut roots = Vec::new();
        for package in self.packages.chosen()? {
            let folder = package.manifest_path.parent().map(ToString::to_string);
            let files = package.targets.into_iter().map(|target| target.src_path);
            let files = files.filter(|path| path.is_file());
            roots.extend(files.map(|path| Module::root(path.into(), folder.clone())));
        }
        Ok(roots)
    }
}

/// Cargo leaves this tag in `target`, whatever that is called.
fn is_build_folder(path: &Path) -> bool {
    path.join("CACHEDIR.TAG").exists()
}
