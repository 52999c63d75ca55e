//! Any text as a valves file: no panic in reading, compiling or linting it, and its exports read back the same.
#![no_main]

use valvegate::policy::{Places, Policy};
use valvegate::valves::{Format, TABLE, Type, Valves};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(valves) = Valves::read(text) else { return };
    for exported in
        [Format::Json, Format::Env, Format::Python].into_iter().flat_map(|format| valves.export(format))
    {
        let read = Valves::read(&exported).unwrap();
        for info in TABLE.iter().filter(|info| info.kind != Type::Switch) {
            assert_eq!(read.text(info.valve), valves.text(info.valve));
        }
    }
    let places = Places { workspace: "/work".into(), home: "/home/a".into(), ..Places::default() };
    Policy::new(Ok(valves), Ok(Valves::default()), places).problems();
});
