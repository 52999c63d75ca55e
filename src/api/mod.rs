//! Every call that a host can make. Each takes one serde type and answers with another.
//!
//! To add a call, write a function `fn(&mut Call, Body) -> Answer<T>`, and give it a line in one of the two
//! lists below.

pub mod hook;
pub mod logs;
pub mod policies;
pub mod requests;
pub mod session;
pub mod valves;

use crate::agents::openwebui;
use crate::disk::Disk;
use crate::log::{learn::Lesson, replay::Replay};
use crate::policy::Policy;
use crate::session::Sessions;
use crate::text::mend_surrogates;
use serde::{Deserialize, Serialize};
use std::io;
use std::rc::Rc;

/// The error is one sentence that names the cause.
pub type Answer<T> = Result<T, String>;

/// What the engine keeps between calls.
#[derive(Default)]
pub struct State {
    /// By the number that the host chose for each.
    policies: Vec<Option<Rc<Policy>>>,
    lesson: Lesson,
    replay: Replay,
    sessions: Sessions,
}

/// What a call has besides its body.
pub struct Call<'a> {
    pub state: &'a mut State,
    /// The number of the policy that the call is about.
    pub slot: usize,
    pub disk: Option<&'a dyn Disk>,
}

/// How a body and its answer are written: as JSON, or as a host's own values.
pub trait Wire<'body> {
    type Written;
    fn read<T: Deserialize<'body>>(&self) -> Answer<T>;
    fn write<T: Serialize>(&self, answer: &T) -> Answer<Self::Written>;
}

struct Json<'body>(&'body str);

impl<'body> Wire<'body> for Json<'body> {
    type Written = Vec<u8>;

    fn read<T: Deserialize<'body>>(&self) -> Answer<T> {
        serde_json::from_str(self.0).map_err(|error| error.to_string())
    }

    fn write<T: Serialize>(&self, answer: &T) -> Answer<Vec<u8>> {
        let mut output = Output(Vec::with_capacity(1024));
        serde_json::to_writer(&mut output, answer).map_err(|error| error.to_string())?;
        Ok(output.0)
    }
}

/// Most of JSON's pieces are one byte, and V8 leaves wasm for each copy of memory, however short.
struct Output(Vec<u8>);

impl io::Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match *bytes {
            [byte] => self.0.push(byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Call<'_> {
    /// It is shared, so that a call can change the state while it holds the policy.
    pub fn policy(&self) -> Answer<Rc<Policy>> {
        self.state.policies.get(self.slot).cloned().flatten().ok_or_else(|| "there is no such policy".into())
    }

    /// The calls that every wire can carry. JavaScript makes them with its own values, such as an app's valves.
    pub fn over<'body, W: Wire<'body>>(&mut self, name: &str, wire: &W) -> Answer<W::Written> {
        match name {
            "compile" => wire.write(&policies::compile(self, wire.read()?)?),
            "problems" => wire.write(&self.policy()?.problems()),
            "printable" => wire.write(&logs::printable(wire.read()?)),
            "readValves" => wire.write(&valves::read(&wire.read()?)?),
            "exportValves" => wire.write(&valves::export(wire.read()?)?),
            _ => Err(format!("there is no call named {name}")),
        }
    }

    /// Any call, with JSON both ways. Those listed here are frequent or bulky, and JSON is the quicker wire.
    pub fn json(&mut self, name: &str, body: &mut [u8]) -> Answer<Vec<u8>> {
        // The body of these two is the next bytes of a log.
        match name {
            "replayLog" => return Json("").write(&logs::replay_log(self, body)?),
            "learnLog" => return Json("").write(&logs::learn_log(self, body)?),
            _ => mend_surrogates(body),
        }
        let wire = Json(str::from_utf8(body).map_err(|_| "the body is not UTF-8")?);
        match name {
            "session" => wire.write(&session::step(self, &wire.read()?)?),
            "hook" => wire.write(&hook::reply(self, &wire.read()?)?),
            "sandbox" => wire.write(&session::sandbox(self, &wire.read()?)?),
            "openWebUIRuntime" => wire.write(&openwebui::runtime(&*self.policy()?, &wire.read()?)),
            "openWebUIAttachments" => wire.write(&openwebui::attachments(&wire.read()?)),
            "openWebUIImages" => wire.write(&openwebui::images(&wire.read()?)),
            "openWebUIChat" => wire.write(&session::chat_of_open_webui(self, &wire.read()?)?),
            "openWebUISession" => wire.write(&session::for_open_webui(self, &wire.read()?)?),
            "decide" => wire.write(&requests::decide(self, wire.read()?)?),
            "explain" => wire.write(&requests::explain(self, wire.read()?)?),
            "fix" => wire.write(&requests::fix(self, wire.read()?)?),
            "subject" => wire.write(&requests::subject(wire.read()?)),
            "reply" => wire.write(&session::reply(&wire.read()?)),
            "readRequests" => wire.write(&logs::read_requests(wire.read()?)),
            "readLogEntry" => wire.write(&logs::read_entry(wire.read()?)?),
            "startLearning" => wire.write(&logs::start_learning(self)),
            "learn" => wire.write(&logs::learn(self, wire.read()?)?),
            "suggestion" => wire.write(&logs::suggestion(self)?),
            "errors" => wire.write(&self.policy()?.errors()),
            "followServer" => wire.write(&crate::valves::live::follow(wire.read()?)),
            "describe" => wire.write(&valves::describe()),
            "startReplay" => wire.write(&logs::start_replay(self)),
            "replayTotals" => wire.write(self.state.replay.totals()),
            _ => self.over(name, &wire),
        }
    }
}
