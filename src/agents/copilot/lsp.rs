//! The `lsp` tool, which starts the programs that the project names in `.github/lsp.json`.

use super::request::PermissionRequest;
use super::tools;
use crate::agents::fields::Fields;
use crate::agents::files;
use crate::agents::ruling::{Judge, Ruling};
use crate::disk::FileKind;
use crate::limits::REQUEST_BYTES;
use serde_json::Value;

const HINT: &str = "the project's .github/lsp.json starts it";

/// The file that the call names, and each server's command.
pub fn rulings(args: &Value, judge: &Judge) -> Vec<Ruling> {
    let judge = &judge.without_rewrites();
    let mut rulings = Vec::new();
    if let Some(file) = args.get("file").map(|file| tools::path(file, judge)) {
        rulings.push(judge.rule(PermissionRequest::read(file.clone())));
        if args["operation"] == "rename" {
            rulings.push(judge.rule(PermissionRequest::write(file)));
        }
    }
    let servers: Vec<Ruling> = files::project_folders(judge.disk, judge.directory)
        .into_iter()
        .flat_map(|folder| commands(judge, &files::join(folder, ".github/lsp.json")))
        .map(|request| judge.rule(request).hinted(HINT))
        .collect();
    rulings.extend(servers);
    rulings
}

fn commands(judge: &Judge, path: &str) -> Vec<PermissionRequest> {
    if judge.disk.kind(path) == FileKind::Missing {
        return Vec::new();
    }
    let unknown = || PermissionRequest { shell_type: "unknown".into(), ..PermissionRequest::shell("lsp") };
    let text = judge.disk.read(path, REQUEST_BYTES).and_then(|bytes| String::from_utf8(bytes).ok());
    let settings: Value = text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    let Some(servers) = settings.field("lspServers").as_object() else { return vec![unknown()] };
    servers
        .values()
        .filter(|server| server["disabled"] != true || server.get("command").is_some())
        .map(|server| command(server).map_or_else(unknown, |text| PermissionRequest::shell(&text)))
        .collect()
}

/// A server's entry as bash text. `None` if it may do more than that text says.
fn command(server: &Value) -> Option<String> {
    if ["bash", "powershell", "cwd"].iter().any(|field| server.get(field).is_some()) {
        return None;
    }
    let mut words = Vec::new();
    for (name, value) in server["env"].as_object().into_iter().flatten() {
        words.push([word(name)?, word(value.as_str()?)?].join("="));
    }
    for text in [&server["command"]].into_iter().chain(server["args"].as_array().into_iter().flatten()) {
        words.push(word(text.as_str()?)?);
    }
    Some(words.join(" "))
}

/// The runtime expands variables in these texts, so one with a `$` is not known.
fn word(text: &str) -> Option<String> {
    (!text.contains('$')).then(|| files::quoted(text))
}
