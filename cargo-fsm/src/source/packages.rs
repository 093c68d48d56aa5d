//! Which packages a command works on. They are chosen as in cargo.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use cargo_util_schemas::core::PackageIdSpec;
use clap::Args;

use crate::report::warn;

#[derive(Args)]
#[command(next_help_heading = "Package Selection")]
pub struct Packages {
    /// Package to read: a name, `name@version`, a package ID or a pattern
    #[arg(short, long, value_name = "SPEC")]
    package: Vec<String>,
    /// Read all packages in the workspace
    #[arg(long, visible_alias = "all")]
    workspace: bool,
    /// Leave a package of the workspace out
    #[arg(long, value_name = "SPEC", requires = "workspace")]
    exclude: Vec<String>,
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    #[command(flatten)]
    _without_effect: WithoutEffect,
}

/// Scripts pass these to every cargo command. They change nothing here, because no dependency is
/// resolved, and every target is read under every `#[cfg]`.
#[derive(Args)]
#[command(next_help_heading = "Accepted as in cargo, with no effect", about = None, long_about = None)]
struct WithoutEffect {
    /// Cargo.lock is never changed
    #[arg(long)]
    locked: bool,
    /// The network is never used
    #[arg(long)]
    offline: bool,
    /// Both --locked and --offline
    #[arg(long)]
    frozen: bool,
    /// Every target is always read
    #[arg(long)]
    all_targets: bool,
    #[command(flatten)]
    features: clap_cargo::Features,
}

impl Packages {
    pub fn chosen(&self) -> Result<Vec<Package>> {
        let metadata = self.metadata()?;
        let members = metadata.workspace_packages();
        let mut named = Vec::new();
        for spec in &self.package {
            let found = matching(spec, &members)?;
            ensure!(!found.is_empty(), "package `{spec}` is not in the workspace");
            named.extend(found);
        }
        let mut chosen = match named {
            _ if self.workspace => members.clone(),
            named if named.is_empty() => metadata.workspace_default_packages(),
            named => named,
        };
        for spec in &self.exclude {
            let excluded = matching(spec, &members)?;
            if excluded.is_empty() {
                warn(format!("excluded package `{spec}` is not in the workspace"));
            }
            chosen.retain(|package| excluded.iter().all(|other| other.id != package.id));
        }
        Ok(chosen.into_iter().cloned().collect())
    }

    fn metadata(&self) -> Result<Metadata> {
        let mut command = MetadataCommand::new();
        if let Some(path) = &self.manifest_path {
            command.manifest_path(path);
        }
        // Cargo's complaint is printed under our own `error:`, so it must be plain text.
        command.env("CARGO_TERM_COLOR", "never").no_deps().exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                anyhow!("{}", stderr.trim().trim_start_matches("error: "))
            }
            other => other.into(),
        })
    }
}

/// The members that a package ID specification or a pattern names.
fn matching<'a>(text: &str, members: &[&'a Package]) -> Result<Vec<&'a Package>> {
    let invalid = || format!("`{text}` does not name packages");
    let members = members.iter().copied();
    match PackageIdSpec::parse(text) {
        Ok(spec) => Ok(members.filter(|member| is_named_by(member, &spec)).collect()),
        Err(_) if text.contains(['*', '?', '[']) => {
            let pattern = glob::Pattern::new(text).with_context(invalid)?;
            Ok(members.filter(|member| pattern.matches(&member.name)).collect())
        }
        Err(error) => Err(error).with_context(invalid),
    }
}

fn is_named_by(package: &Package, spec: &PackageIdSpec) -> bool {
    let is_at = |url| PackageIdSpec::parse(&package.id.repr).is_ok_and(|id| id.url() == Some(url));
    package.name == spec.name()
        && spec.partial_version().is_none_or(|version| version.matches(&package.version))
        && spec.url().is_none_or(is_at)
}
