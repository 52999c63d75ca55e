//! The engine for JavaScript. It converts and forwards.
//!
//! Requests and decisions cross as bytes and numbers in shared buffers, which is many times quicker than
//! objects. `src/js/channel.ts` is the other side.

use crate::advice::suggest::{self, Learner};
use crate::agents::copilot::request::PermissionRequest;
use crate::decision::Decision;
use crate::disk::{Disk, FileKind};
use crate::policy::Policy;
use crate::request::{Context, Request, ShellState};
use crate::text::push_printable;
use crate::valves::{PRESETS, TABLE, Valves};
use crate::{limits, log::paste};
use js_sys::Function;
use serde::Serialize;
use serde_json::Value;
use std::borrow::Cow;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

/// The fields that JavaScript can send, in the order of their tags.
const TAGS: &str = "kind fullCommandText command shellType path glob fileName url redirectedFrom serverName toolName \
    managedApprovalRequired requestSandboxBypass otherPath environmentVariable cwd disk shell directory variable shellKind";
/// In place of a length.
const TOO_LONG: u32 = u32::MAX;
const NOT_TEXT: u32 = u32::MAX - 1;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = URL)]
    type JsUrl;
    #[wasm_bindgen(constructor, catch, js_class = "URL")]
    fn new(url: &str) -> Result<JsUrl, JsValue>;
    #[wasm_bindgen(method, getter, js_class = "URL")]
    fn href(this: &JsUrl) -> String;
}

struct JsDisk {
    link_target: Function,
    is_directory: Function,
}

impl Disk for JsDisk {
    fn kind(&self, path: &str) -> FileKind {
        let is_directory = || self.is_directory.call1(&JsValue::NULL, &path.into()) == Ok(JsValue::TRUE);
        match self.link_target(path) {
            Some(_) => FileKind::Link,
            None if is_directory() => FileKind::Directory,
            None => FileKind::Unknown,
        }
    }

    fn link_target(&self, path: &str) -> Option<String> {
        let real = self.link_target.call1(&JsValue::NULL, &path.into()).ok()?.as_string();
        real.filter(|real| real != path)
    }

    fn list(&self, _: &str, _: &mut dyn FnMut(&str, FileKind)) -> bool {
        false
    }

    fn read(&self, _: &str, _: usize) -> Option<Vec<u8>> {
        None
    }
}

#[derive(Default)]
struct Host {
    policies: Vec<Option<Policy>>,
    disk: Option<JsDisk>,
    /// The texts of a request's fields, one after another.
    input: Vec<u8>,
    /// A tag and a length for each field. After `decide`, the reason's address and length.
    fields: Vec<u32>,
    /// What the last answer points into.
    text: Cow<'static, str>,
    numbers: Vec<u32>,
    shell: Option<ShellState>,
    learner: Learner,
}

thread_local! {
    static HOST: RefCell<Host> = RefCell::default();
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}

/// A result of `readValves`, as JSON.
fn valves_or_cause(json: &str) -> Result<Valves, String> {
    match serde_json::from_str(json).unwrap_or_default() {
        Value::String(cause) => Err(cause),
        object => Ok(Valves::from_object(&object)),
    }
}

impl Host {
    fn with_request<T>(
        &self,
        slot: usize,
        count: usize,
        work: impl FnOnce(&Policy, &Request, &Context) -> T,
    ) -> T {
        let (mut request, mut context) = (PermissionRequest::default(), Context::default());
        let (mut edits, mut variables) = (Vec::new(), Vec::new());
        let mut input = self.input.as_slice();
        for &[tag, length] in self.fields.as_chunks().0.iter().take(count) {
            let bytes = input.split_off(..length as usize);
            let text = bytes.and_then(|bytes| str::from_utf8(bytes).ok());
            let field = if length == TOO_LONG {
                " ".repeat(limits::REQUEST_BYTES + 1).into()
            } else {
                text.map_or(Value::Bool(true), Value::from)
            };
            match tag {
                0 => request.kind = field,
                1 => request.full_command_text = field,
                2 => request.command = field,
                3 => request.shell_type = field,
                4 => request.path = field,
                5 => request.glob = field,
                6 => request.file_name = field,
                7 => request.url = field,
                8 => request.redirected_from = field,
                9 => request.server_name = field,
                10 => request.tool_name = field,
                11 => request.managed_approval_required = field,
                12 => request.request_sandbox_bypass = field,
                13 => edits.push(serde_json::json!({ "after": { "path": field } })),
                14 => variables.push(field),
                15 => context.directory = text,
                16 => context.disk = self.disk.as_ref().map(|disk| disk as &dyn Disk),
                17 => context.shell = Some(ShellState::default()),
                18 => context.shell.get_or_insert_default().directories.extend(text.map(String::from)),
                19 => context.shell.get_or_insert_default().variables.extend(text.map(String::from)),
                _ => request.kind = "shell".into(),
            }
        }
        (request.file_edits, request.environment_variables) = (edits.into(), variables.into());
        work(self.policy(slot), &request.to_request(), &context)
    }

    fn policy(&self, slot: usize) -> &Policy {
        self.policies.get(slot).and_then(Option::as_ref).unwrap_throw()
    }

    /// Puts the addresses and lengths of the answer's text and numbers at the start of `fields`.
    fn point_at_answer(&mut self) {
        let places =
            [self.text.as_ptr().addr(), self.text.len(), self.numbers.as_ptr().addr(), self.numbers.len()];
        self.fields.iter_mut().zip(places).for_each(|(field, place)| *field = place as u32);
    }
}

/// The outcome in two bits, then the valve's place in the table plus one.
fn pack(decision: &Decision) -> u32 {
    decision.outcome as u32 | decision.valve.map_or(0, |valve| valve as u32 + 1) << 2
}

/// What the build writes into the binding's source.
#[wasm_bindgen]
pub fn describe() -> JsValue {
    let presets: Vec<_> = PRESETS.iter().map(|(name, ..)| (name, Valves::preset(name))).collect();
    let constants = [
        ("TOO_LONG", TOO_LONG),
        ("NOT_TEXT", NOT_TEXT),
        ("REQUEST_BYTES", limits::REQUEST_BYTES as u32),
        ("VALVE_BYTES", limits::VALVE_BYTES as u32),
        ("FILE_BYTES", limits::FILE_BYTES as u32),
    ];
    to_js(&(TABLE, presets, TAGS, constants))
}

/// Gives the address of room for so many fields.
#[wasm_bindgen]
pub fn start(fields: usize, resolve: Function, is_directory: Function) -> usize {
    crate::web::TO_ASCII.get_or_init(|| |url| Some(JsUrl::new(url).ok()?.href()));
    HOST.with_borrow_mut(|host| {
        host.disk = Some(JsDisk { link_target: resolve, is_directory });
        host.fields.resize(2 * fields, 0);
        host.fields.as_mut_ptr().expose_provenance()
    })
}

/// Gives the address of the input, which keeps what it holds.
#[wasm_bindgen]
pub fn reserve(bytes: usize) -> usize {
    HOST.with_borrow_mut(|host| {
        host.input.resize(bytes, 0);
        host.input.as_mut_ptr().expose_provenance()
    })
}

/// The valves in a file's text, or a string that says why they cannot be read.
#[wasm_bindgen(js_name = readValves)]
pub fn read_valves(text: &str) -> JsValue {
    Valves::read(text).map_or_else(JsValue::from, |valves| to_js(&valves))
}

/// The valves among the keys of a JSON object.
#[wasm_bindgen(js_name = pickValves)]
pub fn pick_valves(json: &str) -> JsValue {
    to_js(&valves_or_cause(json).unwrap_or_default())
}

#[wasm_bindgen(js_name = exportValves)]
pub fn export_valves(valves: &str, format: &str) -> Result<String, String> {
    valves_or_cause(valves)?.export(format.parse()?)
}

#[wasm_bindgen]
pub fn compile(
    slot: usize,
    valves: &str,
    user_valves: &str,
    workspace: String,
    is_assumed: bool,
    home: String,
) {
    let places =
        crate::policy::Places { workspace, is_workspace_assumed: is_assumed, home, ..Default::default() };
    let policy = Policy::new(valves_or_cause(valves), valves_or_cause(user_valves), places);
    HOST.with_borrow_mut(|host| {
        host.policies.resize_with(host.policies.len().max(slot + 1), || None);
        *host.policies.get_mut(slot).unwrap_throw() = Some(policy);
    });
}

#[wasm_bindgen]
pub fn problems(slot: usize) -> JsValue {
    HOST.with_borrow(|host| to_js(&host.policy(slot).problems()))
}

/// Gives the packed decision, shifted to add a bit that says that the reason is a constant.
#[wasm_bindgen]
pub fn decide(slot: usize, count: usize) -> u32 {
    HOST.with_borrow_mut(|host| {
        let decision = host.with_request(slot, count, Policy::decide);
        let packed = pack(&decision) << 1 | u32::from(matches!(decision.reason, Cow::Borrowed(_)));
        host.text = decision.reason;
        host.point_at_answer();
        packed
    })
}

/// The text has the reason, then three lines for each action. The numbers have the decision and the
/// documented handler's outcome, then four for each action.
#[wasm_bindgen]
pub fn explain(slot: usize, count: usize) {
    HOST.with_borrow_mut(|host| {
        let explanation = host.with_request(slot, count, Policy::explain);
        host.numbers.clear();
        host.numbers.extend([pack(&explanation.decision), explanation.documented_handler as u32]);
        let mut text = explanation.decision.reason.into_owned();
        for action in &explanation.actions {
            host.numbers.extend([
                pack(&action.decision),
                action.kind as u32,
                action.span.start as u32,
                action.span.end as u32,
            ]);
            text.extend([
                "\n",
                &action.decision.reason,
                "\n",
                &action.text,
                "\n",
                action.pattern.as_deref().unwrap_or_default(),
            ]);
        }
        (host.text, host.shell) = (text.into(), explanation.shell);
        host.point_at_answer();
    });
}

/// The shell's state after the last `explain`.
#[wasm_bindgen]
pub fn shell() -> JsValue {
    HOST.with_borrow(|host| to_js(&host.shell))
}

#[wasm_bindgen]
pub fn fix(slot: usize, count: usize) -> JsValue {
    HOST.with_borrow(|host| {
        to_js(&host.with_request(slot, count, |policy, request, _| suggest::fix(policy, request)))
    })
}

#[wasm_bindgen]
pub fn learn(slot: usize, count: usize) {
    HOST.with_borrow_mut(|host| {
        let mut learner = std::mem::take(&mut host.learner);
        host.with_request(slot, count, |policy, request, _| learner.learn(policy, request));
        host.learner = learner;
    });
}

/// What was learnt since the last call.
#[wasm_bindgen]
pub fn suggestion(slot: usize) -> JsValue {
    HOST.with_borrow_mut(|host| to_js(&std::mem::take(&mut host.learner).finish(host.policy(slot))))
}

/// Start, end, line and whether it is JSON, for each request of a pasted text.
#[wasm_bindgen]
pub fn split(text: &str) -> Vec<usize> {
    paste::split(text)
        .iter()
        .flat_map(|piece| [piece.span.start, piece.span.end, piece.line, piece.is_json.into()])
        .collect()
}

#[wasm_bindgen]
pub fn printable(text: &str) -> String {
    let mut out = String::new();
    push_printable(&mut out, text);
    out
}
