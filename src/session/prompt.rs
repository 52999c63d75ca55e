//! A prompt, which is held back while an instruction file would show the model a guarded file.

use super::{HookInput, Host, Session, Step};
use crate::agents::copilot::request::Field;
use crate::agents::copilot::{instructions, reply};
use crate::agents::ruling::{Evaluator, Ruling};
use crate::decision::{Decision, Outcome};
use crate::limits::SESSIONS;

/// Directories whose instructions led to a guarded file, each with that file. A runtime keeps what it has once
/// loaded for a directory, for new sessions too, so mending the file is not enough.
#[derive(Default)]
pub struct Leaks(Vec<(String, String)>);

impl Leaks {
    fn note(&mut self, judge: &Evaluator, leak: &Ruling) {
        let path =
            leak.request[Field::Path].as_str().and_then(|path| crate::disk::links::resolve(judge.disk, path));
        if let Some(entry) =
            path.map(|path| (judge.directory.into(), path)).filter(|entry| !self.0.contains(entry))
        {
            self.0.truncate(SESSIONS - 1);
            self.0.insert(0, entry);
        }
    }

    fn still_loaded(&self, judge: &Evaluator) -> Option<Ruling> {
        let paths = self.0.iter().filter(|(directory, _)| directory == judge.directory);
        let mut rulings = paths.map(|(_, path)| judge.read(Some(path)));
        let leak = rulings.find(|ruling| ruling.decision.outcome != Outcome::Allow)?;
        Some(leak.denied("the runtime still holds instructions that pulled it in: restart the app"))
    }
}

impl Session {
    /// `leaks` is absent when the runtime is new, and so has loaded nothing.
    pub(super) fn on_prompt(&mut self, host: Host, input: &HookInput, leaks: Option<&mut Leaks>) -> Step {
        self.notice_directory(input);
        let judge = &self.judge(host);
        let mut leak = instructions::check(judge, &self.settings.skill_directories);
        match (&leak, leaks) {
            (Some(found), Some(leaks)) => leaks.note(judge, found),
            (None, Some(leaks)) => leak = leaks.still_loaded(judge),
            (_, None) => {}
        }
        let Some(leak) = leak else { return Step::default() };
        let mut step = self.report(host, Some(&leak), None, &leak.decision.clone().into());
        if let Some(Decision { reason, .. }) = &step.refusal {
            // The model cannot pass this reason on, so the operator always gets it.
            step.log = Some(["the prompt is held back: ", reason].concat());
            step.reply = reply::blocked_prompt(
                self.settings.sdk.runtime(false, input.working_directory.is_some()),
                reason,
            );
        }
        step
    }
}
