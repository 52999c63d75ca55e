//! The files through which a write becomes running code or a wider permission.

use super::names::{Name, NameList, is_dependency_folder};
use super::{Layout, path};
use crate::text::Words;
use crate::value::hole;
use std::sync::LazyLock;

#[rustfmt::skip]
static FILES: LazyLock<NameList> = LazyLock::new(|| NameList::new(&[
    // Version control. A file named `HEAD` can make any folder a repository.
    ".git/", ".hg/", ".gitconfig", ".gitmodules", ".config/git/", "/etc/gitconfig", "HEAD",
    // Git hooks
    ".husky/", ".huskyrc*", ".simple-git-hooks.*", ".overcommit.yml", ".githooks/", ".git-hooks/", ".lefthook/",
    "lefthook*.y*ml", ".lefthook*.y*ml", ".pre-commit-config.y*ml", ".lintstagedrc*", "lint-staged.config.*",
    // Agents
    ".github/hooks/", ".github/lsp.json", ".github/mcp.json", ".github/copilot/", ".github/copilot-instructions.md",
    ".github/instructions/", ".github/agents/", ".github/skills/", ".github/prompts/", ".github/extensions/",
    ".claude/", ".claude.json", ".copilot/", ".codex/", ".gemini/", ".cursor/", ".windsurf/", ".continue/", ".agents/",
    ".opencode/", "opencode.json*", ".aider.conf.yml", ".mcp.json", ".cursorrules", ".windsurfrules", ".clinerules/",
    ".roo/", ".amazonq/", ".junie/", ".kiro/", "AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md",
    "GEMINI.md", ".github/chatmodes/", ".roomodes", ".codeium/", "/etc/claude-code/",
    // Editors
    ".vscode/tasks.json", ".vscode/settings.json", ".vscode/launch.json", ".vscode/mcp.json", "*.code-workspace",
    ".idea/", ".zed/", ".devcontainer/", ".devcontainer.json", ".vimrc", ".exrc", ".nvim.lua", ".config/nvim/",
    ".dir-locals.el", ".config/Code/User/", ".config/zed/", ".emacs.d/", ".vscode-server/",
    // Continuous integration
    ".github/workflows/", ".github/actions/", ".gitlab-ci.y*ml", ".gitlab/ci/", ".circleci/", ".buildkite/",
    ".gitea/workflows/", ".forgejo/workflows/", ".woodpecker/", ".woodpecker.y*ml", ".travis.yml", ".drone.yml",
    "Jenkinsfile", "Jenkinsfile.*", "azure-pipelines*.y*ml", "bitbucket-pipelines.yml", "cloudbuild.y*ml",
    "appveyor.yml", "buildspec.y*ml", ".cirrus.yml", ".semaphore/", ".tekton/", ".teamcity/",
    // What a shell or a login starts
    ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".profile", ".zshrc", ".zshenv",
    ".zprofile", ".zlogin", ".zlogout", ".kshrc", ".cshrc", ".tcshrc", ".envrc", ".bashrc.d/", ".zshrc.d/",
    "mise.toml", ".mise.toml", "mise.local.toml", ".mise.local.toml",
    ".oh-my-zsh/", ".xprofile", ".xinitrc", ".tmux.conf", ".curlrc", ".config/fish/", ".config/autostart/",
    ".config/systemd/", ".local/bin/", "Library/LaunchAgents/", "/etc/profile", "/etc/profile.d/", "/etc/bash.bashrc",
    "/etc/zsh/", "/etc/environment", "/etc/ld.so.preload", "/etc/cron*/", "/etc/sudoers*/", "/etc/systemd/",
    "/var/spool/cron/", "/etc/zshrc", "/etc/bashrc", ".config/nushell/", ".config/powershell/",
]));

/// Folders that a build makes again, with whatever it copies there.
static BUILD_OUTPUT: Words =
    Words::new("target dist build out .next .nuxt .output .turbo .cache coverage __pycache__ .terraform");

/// Whether a folder of this name holds dependencies or build output.
pub fn is_generated(name: &str) -> bool {
    is_dependency_folder(name) || BUILD_OUTPUT.lists(name)
}

/// Whether git takes the name for a sign of a repository, whose configuration it obeys.
pub fn marks_repository(name: &str) -> bool {
    name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case("HEAD")
}

/// The components that make a path a protected one.
pub fn find<'p>(name: Name<'p>, layout: &Layout, is_removed: bool) -> Option<&'p [&'p str]> {
    let components = match layout.own_part(name.components) {
        // Claude Code keeps working trees here, each with a top of its own.
        [".claude", "worktrees", tree, rest @ ..] if !hole::within(tree) => rest,
        components => components,
    };
    let own = Name { components, ..name };
    // A decompressor makes a file without the ending.
    let found = FILES.find(own).or_else(|| FILES.find_stem(own, path::COMPRESSED))?;
    // Further down, `build` may as well be a package of the project.
    let exempts = |(at, folder): (usize, &&str)| {
        if is_removed || at == 0 { is_generated(folder) } else { is_dependency_folder(folder) }
    };
    let is_inside = layout.is_in_workspace(name.components);
    let is_exempt = is_inside
        && components.iter().take(found.start).enumerate().any(exempts)
        && (is_removed || !components.iter().skip(found.start).any(|name| marks_repository(name)));
    // An entry from the root is no entry from the top of the workspace.
    let is_etc = |name: &&str| matches!(*name, "etc" | "var") || name.chars().all(hole::is_glob);
    let is_own_etc = is_inside && components.get(found.start).is_some_and(is_etc);
    components.get(found).filter(|_| !is_exempt && !is_own_etc)
}

/// Whether a file or folder of this name is protected wherever it lies.
pub fn is_name(name: &str) -> bool {
    FILES.find(Name { components: &[name], is_folder: false, matches_dot_files: false }).is_some()
}

/// Whether protected files lie in a folder of this name.
pub fn holds_settings(name: &str) -> bool {
    FILES.entries().any(|entry| entry.strip_prefix(name).is_some_and(|rest| rest.starts_with('/')))
}

/// Whether the folder is one that protected places lie directly in, such as `.github`.
pub fn is_parent(folder: &[&str], layout: &Layout) -> bool {
    let Some((name, above)) = folder.split_last().filter(|(name, _)| name.starts_with('.')) else {
        return false;
    };
    let parents = FILES.entries().filter_map(|entry| entry.trim_end_matches('/').split_once('/'));
    let mut parents = parents.map(|(parent, _)| parent).filter(|parent| parent.starts_with('.'));
    let is_own = |above: &[&str]| {
        above.is_empty() || !hole::within(name) && !above.iter().any(|name| is_generated(name))
    };
    (path::below(above, layout.workspace).is_some_and(is_own) || path::below(above, layout.home) == Some(&[]))
        && parents.any(|parent| super::glob::Glob::of_value(name).ignoring_case(true).covers(parent))
}

/// Whether removing this would take the workspace or the temporary folder, or all that they hold.
pub fn takes_everything(removed: &[&str], layout: &Layout) -> bool {
    let is_wildcard = |name: &str| hole::within(name) && name.chars().all(|c| c == '.' || hole::is_hole(c));
    let folder = match removed {
        [folder @ .., last] if is_wildcard(last) => folder,
        _ => removed,
    };
    let holds = |top: &&[&str]| {
        folder.len() <= top.len()
            && folder
                .iter()
                .zip(*top)
                .all(|(name, own)| super::glob::Glob::of_value(name).ignoring_case(true).covers(own))
    };
    [layout.workspace, layout.home].iter().chain(layout.temps).any(holds)
}

/// Every protected name, as a line of `.gitignore`.
pub fn globs() -> impl Iterator<Item = &'static str> {
    FILES.entries()
}
