//! Traps, whose commands run at some later time.

use super::Interpreter;
use super::state::{GLOB_OPTIONS, LINKS, TRACING};
use crate::paths::credentials;
use crate::shell::name_length;
use crate::text::Slices;
use crate::trace::Traced;
use crate::value::hole;

impl<'a> Interpreter<'a, '_, '_> {
    /// Follows a trap with the temporary paths that its variables hold now. Those must not change later.
    pub(super) fn trap(&mut self, text: &'a str, trace: impl FnOnce(&mut Self) -> Traced) -> Traced {
        let mut pinned = self.around.list();
        for rest in text.split('$').skip(1).map(|rest| rest.trim_start_matches('{')) {
            let name = rest.before(name_length(rest));
            self.sink.spend(256 + 16 * pinned.len())?;
            if credentials::is_variable(name) {
                self.state.pin(TRACING, None);
            }
            let is_temporary =
                |text: &str| text.starts_with(self.around.temp) && !hole::has(text, hole::is_unbounded);
            let Some(value) = self.state.get(name).filter(|value| is_temporary(value.text)) else { continue };
            self.state.pin(name, Some(value.text));
            pinned.push(name);
        }
        // These change what the trap's words expand to.
        if !pinned.is_empty() {
            self.state.pin("IFS", None);
        }
        if text.contains(['*', '?', '[']) {
            self.state.pin(GLOB_OPTIONS, None);
        }
        let (start, was_unpredictable) = (self.state.now(), self.state.is_unpredictable);
        let outer = std::mem::replace(&mut self.state.pinned, pinned.into_bump_slice());
        let was_in_trap = std::mem::replace(&mut self.files.hazards.is_in_trap, true);
        self.later(trace)?;
        self.files.hazards.is_in_trap = was_in_trap;
        self.state.pinned = outer;
        // One that changes nothing in the shell leaves all as it is known.
        self.state.is_unpredictable = was_unpredictable || self.state.now() > start;
        if std::mem::take(&mut self.files.hazards.has_trap_on_path) {
            self.state.pin(LINKS, None);
        }
        Ok(())
    }

    pub(super) fn leave_traps(&mut self) -> Traced {
        if self.state.has_broken_pin {
            self.sink.hidden(
                self.around.subject,
                "it changes a read-only variable, or a variable or a path that a trap relies on",
            )?;
        }
        Ok(())
    }
}
