//! What a host sends to a session, and what it gets back.

use crate::agents::copilot::runtime::Sdk;
use crate::agents::fields::{Fields, Strict};
use crate::decision::Decision;
use crate::request::{Place, PlaceKind};
use serde_json::Value;

/// What the host knows about a session. Every field may be left out.
#[derive(Default)]
pub struct Settings {
    /// The runtime's id for the session, and the user whom its records name.
    pub session_id: Option<String>,
    pub user: Option<String>,
    pub sdk: Sdk,
    /// Without it, the workspace is the directory of the session's first hook.
    pub workspace: Option<String>,
    pub places: Vec<Place>,
    /// Folders where the runtime may keep its sessions, besides `~/.copilot`.
    pub runtime_homes: Vec<String>,
    pub skill_directories: Vec<String>,
    pub mcp_servers: Vec<String>,
    /// Custom tools that the host vouches for.
    pub free_tools: Vec<String>,
    pub allow_sub_agents: bool,
    pub is_windows: bool,
    /// There is a person to ask.
    pub can_ask: bool,
    /// Steps carry a `record` of each decision, in place of a `log` line for each refusal.
    pub keeps_records: bool,
    /// Decides and records, but refuses and changes nothing.
    pub only_logs: bool,
    /// Valves that are enforced even then, as JSON text.
    pub floor: Option<String>,
    /// As in a request's context.
    pub is_confined: bool,
    pub has_sandbox: bool,
    /// The app answers the runtime's permission requests itself.
    pub has_own_handler: bool,
}

/// One of `hook`, `request` and `prompt`. When a step needs something, the host sends the same event again
/// with that added. So nothing waits inside the engine, and a call is judged anew after a person answers.
pub struct Event<'a> {
    /// The host's name for the session, which no other session of this engine has.
    pub session: &'a str,
    /// The input of the pre-tool hook.
    pub hook: Option<HookInput<'a>>,
    /// What the app's own pre-tool hook returned for it.
    pub own: &'a Value,
    /// A permission request, which may be anything.
    pub request: &'a Value,
    /// The input of the prompt hook. A host that starts a new runtime for each prompt sets `is_fresh`.
    pub prompt: Option<HookInput<'a>>,
    pub is_fresh: bool,
    /// The SDK's `workspacePath` for the session.
    pub session_folder: Option<&'a str>,
    /// The host holds the SDK's session, so it can meet the needs for tools, a call and the sandbox.
    pub can_reach_runtime: bool,

    /// For [`Need::Settings`]: the settings, and the last `state` that a step gave.
    pub settings: Option<Strict<'a>>,
    pub state: Option<&'a str>,
    /// For [`Need::Tools`]: the runtime's list.
    pub tools: Option<&'a [Value]>,
    /// For [`Need::Call`]: the event's `data`, or `false` if there is none.
    pub call: &'a Value,
    /// For [`Need::Sandbox`]: the runtime has taken the configuration.
    pub is_sandbox_set: bool,
    /// For [`Need::Answer`]: what the person said, which is `null` if nobody could be asked, and
    /// `{ timedOut: true }` if they said nothing.
    pub was_asked: bool,
    pub answer: &'a Value,
}

pub struct HookInput<'a> {
    pub tool_name: &'a str,
    pub tool_args: &'a Value,
    pub tool_call_id: Option<&'a str>,
    /// From SDK 1.0, and before it.
    pub working_directory: Option<&'a str>,
    pub cwd: Option<&'a str>,
}

impl Settings {
    pub fn read(given: Strict) -> Result<Self, String> {
        let mut places = Vec::new();
        for place in given.list("places")?.unwrap_or_default() {
            let kind = place.text("kind").and_then(PlaceKind::named).ok_or("a place has no known `kind`")?;
            places.push(Place { path: place.text("path").ok_or("a place has no `path`")?.into(), kind });
        }
        Ok(Self {
            session_id: given.text("sessionId")?.map(String::from),
            user: given.text("user")?.map(String::from),
            sdk: Sdk::read(given)?,
            workspace: given.text("workspace")?.map(String::from),
            places,
            runtime_homes: given.texts("runtimeHomes")?,
            skill_directories: given.texts("skillDirectories")?,
            mcp_servers: given.texts("mcpServers")?,
            free_tools: given.texts("freeTools")?,
            allow_sub_agents: given.flag("allowSubAgents")?,
            is_windows: given.flag("isWindows")?,
            can_ask: given.flag("canAsk")?,
            keeps_records: given.flag("keepsRecords")?,
            only_logs: given.flag("onlyLogs")?,
            floor: given.text("floor")?.map(String::from),
            is_confined: given.flag("isConfined")?,
            has_sandbox: given.flag("hasSandbox")?,
            has_own_handler: given.flag("hasOwnHandler")?,
        })
    }
}

impl<'a> Event<'a> {
    pub fn read(event: &'a Value) -> Result<Self, String> {
        let given = Strict(event);
        Ok(Self {
            session: given.text("session")?.unwrap_or_default(),
            hook: given.object("hook")?.map(HookInput::read).transpose()?,
            own: event.field("own"),
            request: event.field("request"),
            prompt: given.object("prompt")?.map(HookInput::read).transpose()?,
            is_fresh: given.flag("isFresh")?,
            session_folder: given.text("sessionFolder")?,
            can_reach_runtime: given.flag("canReachRuntime")?,
            settings: given.object("settings")?,
            state: given.text("state")?,
            tools: given.list("tools")?,
            call: event.field("call"),
            is_sandbox_set: given.flag("isSandboxSet")?,
            was_asked: given.flag("wasAsked")?,
            answer: event.field("answer"),
        })
    }
}

impl<'a> HookInput<'a> {
    fn read(given: Strict<'a>) -> Result<Self, String> {
        Ok(Self {
            tool_name: given.text("toolName")?.unwrap_or_default(),
            tool_args: given.0.field("toolArgs"),
            tool_call_id: given.text("toolCallId")?,
            working_directory: given.text("workingDirectory")?,
            cwd: given.text("cwd")?,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// The session is new to this engine.
    Settings,
    Tools,
    /// The session's last event of type `tool.execution_start` with the request's `toolCallId`.
    Call,
    /// The step's `sandbox` must be set in the runtime.
    Sandbox,
    /// The step's `question` must be put to a person.
    Answer,
}

/// Without a `need`, it is the last step of its event.
#[derive(Debug, Default)]
pub struct Step {
    pub need: Option<Need>,
    /// `{ request, decision, origin }`, and as `forPerson` the reason without its advice.
    pub question: Value,
    pub sandbox: Value,
    /// What the callback returns to the SDK, once the record is safe.
    pub reply: Value,
    /// A line of the decision log, but for its time.
    pub record: Value,
    /// A printable line for the app's operator.
    pub log: Option<String>,
    /// Why the call was refused. The host gets its reason, and as `forPerson` the same without the advice.
    pub refusal: Option<Decision>,
    /// In a session's first step, the `scope` for each of its records.
    pub scope: Value,
    /// What must outlive the engine, when it has changed. The host keeps it and does not look into it.
    pub state: Option<String>,
}

impl From<Need> for Step {
    fn from(need: Need) -> Self {
        Self { need: Some(need), ..Self::default() }
    }
}

/// What the host gets, without the fields that are empty.
impl From<Step> for Value {
    fn from(step: Step) -> Self {
        let need = step.need.map(|need| match need {
            Need::Settings => "settings",
            Need::Tools => "tools",
            Need::Call => "call",
            Need::Sandbox => "sandbox",
            Need::Answer => "answer",
        });
        Value::Object(Default::default())
            .with("need", need)
            .with("question", step.question)
            .with("sandbox", step.sandbox)
            .with("reply", step.reply)
            .with("record", step.record)
            .with("log", step.log.as_deref())
            .with("refusal", step.refusal.as_ref().map(|refusal| &*refusal.reason))
            .with("forPerson", step.refusal.as_ref().map(Decision::for_person))
            .with("scope", step.scope)
            .with("state", step.state.as_deref())
    }
}
