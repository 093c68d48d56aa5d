//! Which files a command works on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use cargo_metadata::MetadataCommand;
use clap::Args;
use walkdir::{DirEntry, WalkDir};

use super::SourceFile;
use super::modules::Module;
use crate::report::Report;

#[derive(Args)]
pub struct Selection {
    /// Files or folders to read [default: every module of the current package]
    #[arg(value_name = "PATH", conflicts_with_all = ["package", "workspace", "manifest_path"])]
    paths: Vec<PathBuf>,
    /// Package to read
    #[arg(short, long, value_name = "NAME", help_heading = "Package Selection")]
    package: Vec<String>,
    /// Read all packages in the workspace
    #[arg(long, visible_alias = "all", help_heading = "Package Selection")]
    workspace: bool,
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH", help_heading = "Package Selection")]
    manifest_path: Option<PathBuf>,
}

impl Selection {
    /// The files that hold charts, by path. One that cannot be read is reported and left out.
    pub fn files(&self, report: &mut Report) -> Result<Vec<SourceFile>> {
        let follows_modules = self.paths.is_empty();
        let roots = if follows_modules { self.targets()? } else { self.listed()? };
        let mut waiting: Vec<_> = roots.into_iter().rev().map(Module::root).collect();
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        while let Some(module) = waiting.pop() {
            if !seen.insert(module.path.canonicalize()?) {
                continue;
            }
            let read = SourceFile::read(&module.path);
            let Ok(mut file) = read.inspect_err(|error| report.failure(error)) else { continue };
            match file.scan() {
                Ok(tokens) if follows_modules => waiting.extend(module.children(tokens)),
                Ok(_) => {}
                Err(problem) => report.problem(&file, &problem),
            }
            if !file.calls.is_empty() {
                files.push(file);
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn listed(&self) -> Result<Vec<PathBuf>> {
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
                    files.push(entry.into_path());
                }
            }
        }
        Ok(files)
    }

    /// The root file of each library, binary, example, test and benchmark.
    fn targets(&self) -> Result<Vec<PathBuf>> {
        let mut command = MetadataCommand::new();
        if let Some(path) = &self.manifest_path {
            command.manifest_path(path);
        }
        let metadata = command.no_deps().exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                anyhow!("{}", stderr.trim().trim_start_matches("error: "))
            }
            other => other.into(),
        })?;
        let members = metadata.workspace_packages();
        let named = self.package.iter().map(|name| {
            let member = members.iter().find(|member| member.name == name.as_str());
            member.copied().with_context(|| format!("package `{name}` is not in the workspace"))
        });
        let packages = match named.collect::<Result<Vec<_>>>()? {
            _ if self.workspace => members,
            named if named.is_empty() => metadata.workspace_default_packages(),
            named => named,
        };
        let targets = packages.into_iter().flat_map(|package| &package.targets);
        Ok(targets
            .map(|target| target.src_path.clone().into())
            .filter(|path: &PathBuf| path.is_file())
            .collect())
    }
}

/// Cargo leaves this tag in `target`, whatever that is called.
fn is_build_folder(path: &Path) -> bool {
    path.join("CACHEDIR.TAG").exists()
}
