//! A guarded session, as a step function: an event goes in, and a reply or a need comes out.
//!
//! The hook judges each tool call (`hook.rs`, `check.rs`), the handler checks what the runtime makes of it
//! (`handler.rs`), and each prompt waits for a look at the instruction files (`prompt.rs`).

mod asking;
mod calls;
mod check;
mod event;
mod floor;
mod handler;
mod hook;
mod prompt;
mod record;
mod shells;

pub use event::{Event, HookInput, Need, Settings, Step};

use crate::agents::copilot::request::PermissionRequest;
use crate::agents::copilot::runtime::Runtime;
use crate::agents::copilot::{home, sandbox};
use crate::agents::ruling::Evaluator;
use crate::disk::Disk;
use crate::limits::SESSIONS;
use crate::log::scope;
use crate::paths::given;
use crate::policy::Policy;
use crate::request::{Place, PlaceKind};
use calls::Calls;
use serde::{Deserialize, Serialize};

use shells::Shells;

/// The sessions of one engine. No SDK says when a session is gone, so the least recently active are
/// forgotten. The host can bring one back from its `state`.
#[derive(Default)]
pub struct Sessions {
    /// The most recently active is last.
    recent: Vec<Session>,
    leaks: prompt::Leaks,
}

/// What a new engine needs in order to go on with a session.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct State {
    /// Where the session started. It does not follow `cd`.
    workspace: Option<String>,
    /// Where the last hook ran, and what its input gave away.
    directory: Option<String>,
    runtime: Option<Runtime>,
    /// Homes of the runtime that came to light during the session.
    homes: Vec<String>,
    shells: Shells,
    /// The requests that a person approved for the rest of the session.
    approvals: Vec<String>,
}

#[derive(Default)]
struct Session {
    name: String,
    settings: Settings,
    state: State,
    has_state_changed: bool,

    places: Vec<Place>,
    calls: Calls,
    floor: Option<Box<floor::Floor>>,
}

/// What the host lends to one step.
#[derive(Clone, Copy)]
struct Host<'a> {
    policy: &'a Policy,
    disk: &'a dyn Disk,
}

impl Sessions {
    /// On an error the host must refuse the call.
    pub fn step(&mut self, policy: &Policy, disk: &dyn Disk, event: &Event) -> Result<Step, String> {
        let host = Host { policy, disk };
        self.activate(host, event)?;
        let Some(session) = self.recent.last_mut().filter(|session| session.name == event.session) else {
            return Ok(Need::Settings.into());
        };
        let mut step = match session.floor.take() {
            Some(floor) => session.step_above(floor, host, event, &mut self.leaks)?,
            None => session.step(host, event, &mut self.leaks)?,
        };
        if event.settings.is_some() && session.settings.keeps_records {
            let temp = policy.places().temp.as_deref();
            step.scope = scope::items(&session.places, temp, session.settings.is_confined).into();
        }
        Ok(step)
    }

    /// Puts the event's session last, if it is known or the event has its settings.
    fn activate(&mut self, host: Host, event: &Event) -> Result<(), String> {
        let known = self.recent.iter().rposition(|session| session.name == event.session);
        let session = match (known, event.settings) {
            (Some(at), _) => self.recent.remove(at),
            (None, Some(settings)) => {
                let session = Session::open(host, event.session, Settings::read(settings)?, event.state)?;
                Session { floor: floor::open(host, &session, settings, event.state)?, ..session }
            }
            (None, None) => return Ok(()),
        };
        if self.recent.len() >= SESSIONS {
            self.recent.remove(0);
        }
        self.recent.push(session);
        Ok(())
    }
}

impl Session {
    fn open(host: Host, name: &str, mut settings: Settings, state: Option<&str>) -> Result<Self, String> {
        let mut state: State =
            serde_json::from_str(state.unwrap_or("{}")).map_err(|error| error.to_string())?;
        state.workspace = state.workspace.or(settings.workspace.take());
        let (user_home, mut places) = (&host.policy.places().home, std::mem::take(&mut settings.places));
        for folder in
            [&home::default_home(user_home)].into_iter().chain(&settings.runtime_homes).chain(&state.homes)
        {
            places.extend(home::places(host.disk, folder, settings.session_id.as_deref()));
        }
        let mut session = Self { name: name.into(), settings, state, places, ..Self::default() };
        session.notice_home(host, user_home);
        session.drop_needless_places(host);
        Ok(session)
    }

    fn step(&mut self, host: Host, event: &Event, leaks: &mut prompt::Leaks) -> Result<Step, String> {
        if let Some(home) = event.session_folder.and_then(given::parent).and_then(given::parent) {
            self.notice_home(host, home);
        }
        let mut step = match (&event.hook, &event.prompt) {
            (Some(input), _) => self.on_hook(host, input, event)?,
            (None, Some(input)) => self.on_prompt(host, input, (!event.is_fresh).then_some(leaks)),
            (None, None) => self.on_request(host, event)?,
        };
        if std::mem::take(&mut self.has_state_changed) {
            step.state = Some(serde_json::to_string(&self.state).map_err(|error| error.to_string())?);
        }
        Ok(step)
    }

    /// Each place costs every decision time, and a private one that lies in another adds nothing.
    fn drop_needless_places(&mut self, host: Host) {
        let Some(workspace) = &self.state.workspace else { return };
        let own = [workspace, host.policy.places().temp.as_deref().unwrap_or("/tmp"), "/tmp"];
        for place in std::mem::take(&mut self.places) {
            let holds = |folder: &str| given::below(&place.path, folder).is_some();
            let around =
                self.places.iter().filter(|other| holds(&other.path)).max_by_key(|other| other.path.len());
            let is_needless = around.is_some_and(|around| {
                let ends_it = |own: &&str| holds(own) && own.len() >= around.path.len();
                [place.kind, around.kind] == [PlaceKind::Private; 2] && !own.iter().any(ends_it)
            });
            if !is_needless {
                self.places.push(place);
            }
        }
    }

    /// Guards the runtime's files under a folder, if that is where it keeps this session.
    fn notice_home(&mut self, host: Host, folder: &str) {
        let Some(id) = self.settings.session_id.as_deref() else { return };
        if !self.state.homes.iter().any(|known| known == folder) && home::is_home(host.disk, folder, id) {
            let places = home::places(host.disk, folder, Some(id));
            if !places.iter().all(|place| self.places.contains(place)) {
                self.places.extend(places);
                self.drop_needless_places(host);
                self.state.homes.push(folder.into());
                self.has_state_changed = true;
            }
        }
    }

    /// Takes note of the runtime's own files that a command or a path names.
    fn notice_files(&mut self, host: Host, text: &str) {
        if let Some(folder) = home::home_named_in(text, self.directory(host)) {
            self.notice_home(host, &folder);
        }
        if let Some(output) =
            home::saved_output_named_in(text, host.disk, host.policy.places().temp.as_deref())
        {
            self.places.retain(|place| !home::is_saved_output(&place.path));
            self.places.push(output);
        }
    }

    /// Takes note of where a hook runs.
    fn notice_directory(&mut self, input: &HookInput) {
        let directory = input.working_directory.or(input.cwd);
        if directory.is_some() && directory != self.state.directory.as_deref() {
            self.state.directory = directory.map(String::from);
            self.state.workspace = self.state.workspace.take().or(directory.map(String::from));
            self.has_state_changed = true;
        }
    }

    fn directory<'a>(&'a self, host: Host<'a>) -> &'a str {
        self.state
            .directory
            .as_ref()
            .or(self.state.workspace.as_ref())
            .unwrap_or(&host.policy.places().workspace)
    }

    fn judge<'a>(&'a self, host: Host<'a>) -> Evaluator<'a> {
        let directory = self.directory(host);
        let workspace = self.state.workspace.as_deref().unwrap_or(directory);
        let (places, is_confined) = (&self.places, self.settings.is_confined);
        Evaluator { places, is_confined, ..Evaluator::new(host.policy, host.disk, directory, workspace) }
    }

    /// The step that has the host set the sandbox, unless this event has had it done. It is set before each
    /// call, since the valves and the disk change, and resuming a session replaces it.
    fn sandbox_step(
        &self,
        host: Host,
        request: Option<&PermissionRequest>,
        event: &Event,
    ) -> Result<Option<Step>, String> {
        if !self.settings.has_sandbox || event.is_sandbox_set {
            return Ok(None);
        }
        // Calls of file tools may run at once, so earlier ones' files stay within reach, but not of a command.
        let judge = &self.judge(host);
        let approved: Vec<_> = match request {
            Some(request) if request.is("read") || request.is("write") => {
                self.calls.approved_files(judge).chain([request]).collect()
            }
            _ => Vec::new(),
        };
        Ok(Some(Step { sandbox: sandbox::config(judge, &approved)?, ..Need::Sandbox.into() }))
    }
}
