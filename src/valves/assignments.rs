//! `NAME=value` lines: `.env` files, Python assignments and pydantic fields.

use super::blocks::Blocks;
use super::python::{self, Literal, first_line};
use super::statement::{self, NOT_PLAIN, NOT_READ, RightSide, mentions_valve, sets_valve_inside};
use super::stray::{Stray, doubtful_key, looks_like_token};
use super::{Type, Valve, Valves, has_prefix, read_switch};
use crate::text::{Slices, excerpt};
use rustc_hash::FxHashSet;
use serde_json::Value;

/// A value as the file sets it, and where.
struct Setting<'a> {
    name: &'a str,
    value: Value,
    line: usize,
    doubt: Option<&'static str>,
    section: Option<&'a str>,
}

/// The list that the last statement set, which the next line may be meant to continue.
#[derive(Clone, Copy)]
struct LastList<'a> {
    name: &'a str,
    /// It stands on the line above, with no quote to end it.
    is_open: bool,
    ends_in_comma: bool,
}

#[derive(Default)]
struct Reader<'a> {
    settings: Vec<Setting<'a>>,
    /// All names that have been given a value.
    names: FxHashSet<&'a str>,
    blocks: Blocks<'a>,
    line: usize,
    last_list: Option<LastList<'a>>,
    /// In a class, a line that is no assignment is code, which may well mention a valve.
    is_class: bool,
}

/// Reads a whole file. An error names its line.
pub fn read(text: &str) -> Result<Valves, String> {
    Reader::default().read(text)
}

/// Reads the body of a class, which comes after so many lines.
pub fn read_class(body: &str, lines_before: usize) -> Result<Valves, String> {
    Reader { line: lines_before, is_class: true, ..Reader::default() }.read(body)
}

impl<'a> Reader<'a> {
    // INVARIANT: a statement that scans to the end of the text ends the reading. So the work is linear.
    fn read(mut self, mut text: &'a str) -> Result<Valves, String> {
        while !text.is_empty() {
            self.line += 1;
            let rest = self.statement(text).map_err(|cause| format!("line {}: {cause}", self.line))?;
            self.line += text.before(text.len() - rest.len()).matches('\n').count();
            text = rest.after(first_line(rest).len() + 1);
        }
        Ok(self.finish())
    }

    /// Gives the text from somewhere on the statement's last line.
    fn statement(&mut self, text: &'a str) -> Result<&'a str, String> {
        let line = first_line(text);
        let code = line.trim_start_matches(statement::is_space);
        if code.is_empty() || ["#", ";", "//", "```", "---"].iter().any(|mark| code.starts_with(mark)) {
            self.last_list = self.last_list.map(|list| LastList { is_open: false, ..list });
            return Ok(text);
        }
        let last_list = self.last_list.take();
        if self.blocks.enter(line) {
            return if sets_valve_inside(code) { Err(NOT_READ.into()) } else { Ok(text) };
        }
        let (name, after) = statement::split_name(text.after(line.len() - code.len()));
        if let Some(arguments) = python::valves_call(name, after) {
            return self.call(arguments);
        }
        let side = RightSide::after_name(after).filter(|_| !name.is_empty());
        self.names.extend(side.and(Some(name)));
        match side {
            Some(side) if is_wanted(name) => self.assignment(name, side),
            Some(side) if self.is_class && "model_config json_schema_extra schema_extra".lists(name) => {
                Ok(side.in_python().skip()?)
            }
            Some(side) => Ok(side.skip()?),
            None if statement::is_declaration(after) => Ok(text),
            None if has_prefix(name)
                && (!self.is_class || after.starts_with([':', ' ']))
                && is_wanted(name) =>
            {
                Err(excerpt(name) + " must be followed by = and a value")
            }
            None => self.unread(line, last_list).and_then(|()| Ok(python::skip_line(text)?)),
        }
    }

    fn assignment(&mut self, name: &'a str, side: RightSide<'a>) -> Result<&'a str, String> {
        let valve = Valve::in_any_case(name);
        let is_variable = side.variable().is_some_and(|name| self.names.contains(name));
        let (literal, rest) = match if is_variable { Err(NOT_PLAIN) } else { side.value() } {
            Ok(read) => read,
            Err(_) if valve.is_none() && !restricts(name) => return Ok(side.skip()?),
            Err(cause) => return Err(excerpt(name) + cause),
        };
        let ends_in_comma = matches!(&literal, Literal::Value(Value::String(text)) if text.ends_with(','));
        if let Literal::Value(value) = literal {
            // A quote that was left open swallows the lines up to the next one.
            let text = value.as_str().unwrap_or_default();
            if side.is_bare() && sets_valve_inside(text)
                || text.lines().skip(1).any(statement::sets_restriction)
            {
                return Err(NOT_READ.into());
            }
            self.set_from(side.code(rest), name, typed(valve, value));
        }
        let is_list = valve.is_some_and(|valve| valve.info().kind != Type::Switch);
        self.last_list = is_list.then_some(LastList { name, is_open: side.is_bare(), ends_in_comma });
        Ok(rest)
    }

    /// The keyword arguments of `Valves(...)`.
    fn call(&mut self, mut text: &'a str) -> Result<&'a str, String> {
        while let Some((name, argument)) = python::keyword(&mut text).ok_or(python::NOT_CLOSED)? {
            match python::argument(argument) {
                Some(value) => self.set_from(argument, name, value),
                None if Valve::in_any_case(name).is_some() || restricts(name) => {
                    return Err(excerpt(name) + NOT_PLAIN);
                }
                None if name.is_empty() && mentions_valve(argument) => return Err(NOT_READ.into()),
                None => {}
            }
        }
        Ok(text)
    }

    /// A line that is no assignment. To drop it in silence could drop a deny line.
    fn unread(&mut self, line: &'a str, last_list: Option<LastList<'a>>) -> Result<(), String> {
        let code = line.trim_matches(statement::is_space);
        let key = code.split_once([':', '=']).map(|(key, _)| key);
        if self.is_class {
            return Ok(());
        } else if mentions_valve(code) || code.holds("name: PERMISSIONS_") || key.is_some_and(restricts) {
            return Err(NOT_READ.into());
        }
        let starts_with_any = |starts: &[&str]| starts.iter().any(|start| code.starts_with(start));
        // Docker passes on a variable that stands alone.
        let is_variable =
            code.has(b'_') && code.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
        let goes_on = line.starts_with([' ', '\t']) || last_list.is_some_and(|list| list.ends_in_comma);
        let is_other = !goes_on && (is_variable || starts_with_any(&["export ", "echo "]))
            || starts_with_any(&["\"\"\"", "'''", "/* ", ". ", "set ", "exec ", "source ", "unset "]);
        let looks_like_item = code.starts_with(['^', '.', '*', '/', '~', '!', '|', '(', '"', '\'', '-', '+'])
            || code.ends_with('/');
        let Some(list) = last_list.filter(|list| (list.is_open || looks_like_item) && !is_other) else {
            return Ok(());
        };
        if looks_like_token(code) {
            return Err(format!("it may belong to {}, and is not read", excerpt(list.name)));
        }
        self.set(list.name, code.into(), Some("continued"));
        self.last_list = last_list;
        Ok(())
    }

    /// A pattern is often written in parts, and a glob or a host is not.
    fn set_from(&mut self, code: &str, name: &'a str, value: Value) {
        let has_names = Valve::in_any_case(name)
            .is_some_and(|valve| matches!(valve.info().kind, Type::Globs | Type::Hosts));
        let apart = value.as_str().filter(|_| has_names).map(|text| python::with_items_apart(code, text));
        match apart.filter(|apart| value != *apart) {
            Some(apart) => {
                self.set(name, apart.into(), Some("joined from strings with no comma between them"))
            }
            None => self.set(name, value, None),
        }
    }

    fn set(&mut self, name: &'a str, value: Value, doubt: Option<&'static str>) {
        if Valve::in_any_case(name).is_some() || Stray::of(name, &value).is_some() {
            let doubt = doubt.or(self.blocks.is_conditional().then_some("set under a condition"));
            self.settings.push(Setting { name, value, line: self.line, doubt, section: self.blocks.section });
        }
    }

    /// Several sections leave no doubt if all valves are in one that is named for them.
    fn has_ambiguous_sections(&self) -> bool {
        let first = self.settings.first().and_then(|setting| setting.section).unwrap_or_default();
        let is_named =
            "valves permissions valvegate".lists(&first.rsplit('.').next().unwrap_or(first).to_lowercase());
        let holds_all = || {
            self.settings.iter().all(|setting| setting.section.is_some_and(|own| std::ptr::eq(own, first)))
        };
        self.blocks.sections > 1 && !(is_named && holds_all())
    }

    fn finish(self) -> Valves {
        let (mut valves, is_ambiguous) = (Valves::default(), self.has_ambiguous_sections());
        for Setting { name, value, line, doubt, section } in self.settings {
            let doubt = doubt.or(section.filter(|_| is_ambiguous).map(|_| "set in one of several sections"));
            match doubt.zip(Valve::in_any_case(name)) {
                Some((doubt, valve)) => {
                    valves.set(&doubtful_key(valve.name(), &format!("{doubt} on line {line}")), value)
                }
                None => valves.set_once(name, value, &format!("on line {line}")),
            }
        }
        valves
    }
}

/// Whether the name is a valve's or may be meant as one, with either type of value.
fn is_wanted(name: &str) -> bool {
    Valve::in_any_case(name).is_some()
        || ["a".into(), false.into()].iter().any(|value| Stray::of(name, value).is_some())
}

fn restricts(name: &str) -> bool {
    Stray::of(name, &"a".into()).is_some_and(|stray| stray.denies.is_some())
}

/// `.env` files have only strings, so a switch's value gets its type here.
fn typed(valve: Option<Valve>, value: Value) -> Value {
    let is_switch = valve.is_some_and(|valve| valve.info().kind == Type::Switch);
    let word = value.as_str().filter(|_| is_switch).map(|text| text.trim_end_matches([',', ';']));
    word.and_then(read_switch).map_or(value, Value::Bool)
}
