//! The module's exports and imports. It converts and forwards.
//!
//! Every host can use the exports that take only numbers. It writes a call's name and body at the address that
//! `reserve` gives, and finds the answer's address and length in the two words at `answer_place`.

use crate::api::{Answer, Call, State, Wire, requests};
use crate::disk::{Disk, FileKind};
use js_sys::Array;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;

#[derive(Default)]
struct Module {
    state: State,
    input: Vec<u8>,
    output: Cow<'static, [u8]>,
    answer_place: [usize; 2],
}

thread_local! {
    static MODULE: RefCell<Module> = RefCell::default();
    /// What the host's disk answers. It is apart from the rest, which is in use while the host writes it.
    static DISK_ANSWER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

impl Module {
    fn answer_with(&mut self, output: Cow<'static, [u8]>) {
        self.output = output;
        self.answer_place = [self.output.as_ptr().expose_provenance(), self.output.len()];
    }
}

#[wasm_bindgen]
pub fn answer_place() -> usize {
    MODULE.with_borrow(|module| module.answer_place.as_ptr().expose_provenance())
}

/// Gives the address of an input of this size. It holds until the next `reserve`.
#[wasm_bindgen]
pub fn reserve(bytes: usize) -> usize {
    MODULE.with_borrow_mut(|module| {
        module.input = vec![0; bytes];
        module.input.as_mut_ptr().expose_provenance()
    })
}

/// Makes the call whose name and JSON body are in the input. If it gives false, the answer is the cause.
#[wasm_bindgen]
pub fn call(slot: usize, has_disk: bool, name_bytes: usize, body_bytes: usize) -> bool {
    MODULE.with_borrow_mut(|module| {
        let input = module.input.get_mut(..name_bytes + body_bytes).unwrap_throw();
        let (name, body) = input.split_at_mut(name_bytes);
        let mut call = Call { state: &mut module.state, slot, disk: has_disk.then_some(&HostDisk) };
        let answer = call.json(str::from_utf8(name).unwrap_throw(), body);
        let is_answered = answer.is_ok();
        module.answer_with(answer.unwrap_or_else(String::into_bytes).into());
        is_answered
    })
}

/// The shortcut for a bare command in the input. The answer is the reason. From its lowest bit, the result has
/// whether the reason is a constant, the outcome in two bits, and the valve's place in the table plus one.
#[wasm_bindgen]
pub fn decide_command(slot: usize, bytes: usize) -> u32 {
    MODULE.with_borrow_mut(|module| {
        let command = module.input.get(..bytes).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_throw();
        let mut call = Call { state: &mut module.state, slot, disk: None };
        let decision = requests::decide_command(&mut call, command).ok().unwrap_throw();
        let is_constant = matches!(decision.reason, Cow::Borrowed(_));
        module.answer_with(match decision.reason {
            Cow::Borrowed(reason) => reason.as_bytes().into(),
            Cow::Owned(reason) => reason.into_bytes().into(),
        });
        let valve = decision.valve.map_or(0, |valve| valve as u32 + 1);
        valve << 3 | (decision.outcome as u32) << 1 | u32::from(is_constant)
    })
}

struct Objects(JsValue);

impl<'body> Wire<'body> for Objects {
    type Written = JsValue;

    fn read<T: Deserialize<'body>>(&self) -> Answer<T> {
        T::deserialize(serde_wasm_bindgen::Deserializer::from(self.0.clone())).map_err(message)
    }

    fn write<T: Serialize>(&self, answer: &T) -> Answer<JsValue> {
        answer.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(message)
    }
}

fn message(error: serde_wasm_bindgen::Error) -> String {
    JsValue::from(error).unchecked_into::<js_sys::Error>().message().into()
}

/// `call` for JavaScript's own values. The answer or the cause is added to `out`, because V8 in Node 20 can
/// abort when a hot export returns an object.
#[wasm_bindgen]
pub fn call_with_objects(slot: usize, name: &str, body: JsValue, out: &Array) -> bool {
    MODULE.with_borrow_mut(|module| {
        let mut call = Call { state: &mut module.state, slot, disk: None };
        let answer = call.over(name, &Objects(body));
        let is_answered = answer.is_ok();
        out.push(&answer.unwrap_or_else(JsValue::from));
        is_answered
    })
}

// Each takes a path's address and length. The last three give false, or write their answer at the address that
// `reserve_disk_answer` gives. They are declared by hand so that their names are the same in every build.
#[allow(unsafe_code)]
#[link(wasm_import_module = "disk")]
unsafe extern "C" {
    /// Gives a place in [`KINDS`].
    safe fn kind(path: *const u8, bytes: usize) -> usize;
    safe fn link_target(path: *const u8, bytes: usize) -> bool;
    /// Each entry is its kind as a digit, its name, and a slash.
    safe fn list(path: *const u8, bytes: usize) -> bool;
    #[link_name = "read_file"]
    safe fn read(path: *const u8, bytes: usize, limit: usize) -> bool;
}

const KINDS: [FileKind; 5] =
    [FileKind::Missing, FileKind::File, FileKind::Directory, FileKind::Link, FileKind::Other];

#[wasm_bindgen]
pub fn reserve_disk_answer(bytes: usize) -> usize {
    let mut answer = vec![0; bytes];
    let address = answer.as_mut_ptr().expose_provenance();
    DISK_ANSWER.set(answer);
    address
}

struct HostDisk;

fn kind_at(place: usize) -> FileKind {
    KINDS.get(place).copied().unwrap_or(FileKind::Unknown)
}

fn disk_text(is_answered: bool) -> Option<String> {
    String::from_utf8(is_answered.then(|| DISK_ANSWER.take())?).ok()
}

impl Disk for HostDisk {
    fn kind(&self, path: &str) -> FileKind {
        kind_at(kind(path.as_ptr(), path.len()))
    }

    fn link_target(&self, path: &str) -> Option<String> {
        disk_text(link_target(path.as_ptr(), path.len()))
    }

    fn list(&self, path: &str, visit: &mut dyn FnMut(&str, FileKind)) -> bool {
        let Some(listing) = disk_text(list(path.as_ptr(), path.len())) else { return false };
        for (digit, name) in listing.split('/').filter_map(|entry| entry.split_at_checked(1)) {
            visit(name, kind_at(digit.parse().unwrap_or(usize::MAX)));
        }
        true
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        read(path.as_ptr(), path.len(), limit).then(|| DISK_ANSWER.take())
    }
}
