//! Any text as a command: no panic, `explain` agrees with `decide`, spans lie in the text, and work is bounded.
#![no_main]

mod work;

use valvegate::policy::{Places, Policy};
use valvegate::request::{Context, Request};
use valvegate::valves::Valves;

const VALVES: &str = r#"
PERMISSIONS_ALLOW_READ_ONLY_SHELL=1
PERMISSIONS_SHELL_ALLOW_PATTERN="^(bash|eval|curl|tar)\n^git commit -m \".*\"$\n^sudo rm(?!.* /)"
PERMISSIONS_SHELL_DENY_PATTERN="^git push\n.*--force"
PERMISSIONS_WRITE_PATHS=out/**
PERMISSIONS_DENY_PATHS=private/,*.lock
"#;

thread_local! {
    static POLICY: Policy = {
        let places = Places { workspace: "/work".into(), home: "/home/a".into(), ..Places::default() };
        Policy::new(Valves::read(VALVES), Ok(Valves::default()), places)
    };
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    check(text);
    work::assert_bounded(text, |text| {
        POLICY.with(|policy| policy.explain(&Request::shell(text), &Context::default()));
    });
});

fn check(text: &str) {
    let (request, context, units) = (Request::shell(text), Context::default(), text.encode_utf16().count());
    let explanation = POLICY.with(|policy| policy.explain(&request, &context));
    assert_eq!(explanation.decision, POLICY.with(|policy| policy.decide(&request, &context)));
    let pieces = valvegate::log::paste::read(text);
    for span in
        explanation.actions.iter().map(|action| action.span).chain(pieces.iter().map(|piece| piece.span))
    {
        assert!(span.start <= span.end && span.end <= units);
    }
    POLICY.with(|policy| valvegate::advice::suggest::fix(policy, &request, &context));
}
