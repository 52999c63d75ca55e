//! Valves files as people keep them.

use crate::support::valves;
use serde_json::json;
use valvegate::valves::Valves;

const PLUGIN: &str = r#""""
title: Copilot
PERMISSIONS_ALLOW_ALL = True
"""
class Pipe:
    class Valves(BaseModel):
        GH_TOKEN: str = Field(default="ghp_secret", description="PERMISSIONS_ALLOW_ALL = True")
        PERMISSIONS_ALLOW_WRITE: bool = Field(
            description="Off (default=False) is safer, isn't it?",  # default=False
            default=True,
        )
        PERMISSIONS_SHELL_ALLOW_PATTERN: Optional[str] = Field(
            r"^ls\b" "\n"
            '^git log',
            json_schema_extra={"input": {"type": "text"}},
        )

    class UserValves(BaseModel):
        PERMISSIONS_ALLOW_WRITE: bool = Field(default=False)
"#;

#[test]
fn every_form_gives_the_same_valves() {
    let expected = valves(&json!({ "ALLOW_WRITE": true, "SHELL_ALLOW_PATTERN": "^ls\\b\n^git log" }));
    let stored = json!({ "GH_TOKEN": "ghp_secret", "PERMISSIONS_ALLOW_WRITE": true, "PERMISSIONS_SHELL_ALLOW_PATTERN": null });
    let texts = [
        r#"{ "permissions_allow_write": true, "token": "a",
             "PERMISSIONS_SHELL_ALLOW_PATTERN": "^ls\\b\n^git log" }"#,
        "# valves\nKEY='a\nPERMISSIONS_ALLOW_ALL=1\n'\nexport PERMISSIONS_ALLOW_WRITE=yes # on\nPERMISSIONS_SHELL_ALLOW_PATTERN=\"^ls\\b\\n^git log\"",
        "  PERMISSIONS_ALLOW_WRITE = on\n\npermissions_shell_allow_pattern='^ls\\b\n^git log'\n",
        "PERMISSIONS_ALLOW_WRITE = True\nPERMISSIONS_SHELL_ALLOW_PATTERN = r\"\"\"^ls\\b\n^git log\"\"\"\n",
        "PERMISSIONS_ALLOW_WRITE: bool = True\nPERMISSIONS_SHELL_ALLOW_PATTERN = (\n  '^ls\\\\b\\n'  # list\n  \"^git log\"\n)",
        PLUGIN,
        &format!("```json\n// ours\n{}\n```", json!(expected)),
        &json!([{ "id": "other", "content": "pass", "valves": { "KEY": "a" } }, { "id": "copilot", "content": PLUGIN, "valves": null }]).to_string(),
        "/* ours */ { \"PERMISSIONS_ALLOW_WRITE\": true, // on\n \"PERMISSIONS_SHELL_ALLOW_PATTERN\": [\"^ls\\\\b\", \"^git log\",], }",
        "valves = Pipe.Valves(PERMISSIONS_ALLOW_WRITE=True,\n  PERMISSIONS_SHELL_ALLOW_PATTERN=[r'^ls\\b', '^git log'], GH_TOKEN=token(),\n)",
        "PERMISSIONS_ALLOW_WRITE=True,\nPERMISSIONS_SHELL_ALLOW_PATTERN: str = Field(default_factory=lambda: '^ls\\\\b\\n^git log')",
        "[server]\nport=1\n[valves]\nPERMISSIONS_ALLOW_WRITE=1\nPERMISSIONS_ALLOW_WRITE=on\nPERMISSIONS_SHELL_ALLOW_PATTERN='^ls\\b\n^git log'",
        "if [ -n \"$CI\" ]; then\nA=1\nfi\nexport PERMISSIONS_ALLOW_WRITE=1\nPERMISSIONS_API_TOKEN=a\nPERMISSIONS_SHELL_ALLOW_PATTERN='^ls\\b\n^git log'\nnode app.js",
        &json!({ "id": "copilot", "content": PLUGIN.replace("default=True", "default=False"), "valves": stored }).to_string(),
    ];
    for text in texts {
        for saved in
            [text.into(), format!("\u{feff}{}", text.replace('\n', "\r\n")), format!("\n\n{text}\n\n")]
        {
            assert_eq!(Valves::read(&saved).as_ref(), Ok(&expected), "{saved}");
        }
    }
}

#[test]
fn what_cannot_be_read_gets_its_cause_and_no_value_is_quoted() {
    let two =
        json!([{ "id": "a", "content": PLUGIN, "valves": {} }, { "id": "b", "valves": { "PERMISSIONS_ALLOW_ALL": true } }])
            .to_string();
    let texts = [
        ("", "is empty"),
        ("GH_TOKEN=ghp_secret", "no key that starts with PERMISSIONS_"),
        (r#"{ "GH_TOKEN": "ghp_secret" }"#, "no key that starts with PERMISSIONS_"),
        ("{ \"GH_TOKEN\": \"ghp_secret\"\n 1 }", "not valid JSON: expected `,` or `}` at line 2"),
        (&json!([{ "id": "a", "content": PLUGIN }]).to_string(), "export?include_valves=true"),
        ("PERMISSIONS_ALLOW_ALL=1 PERMISSIONS_DENY_PATHS=ghp_secret", "a line of its own"),
        ("PERMISSIONS_ALLOW_ALL=1\nEnvironment=\"PERMISSIONS_DENY_PATHS=ghp_secret\"", "line 2"),
        ("A=\"a\nPERMISSIONS_DENY_PATHS=ghp_secret\nB=\"\nPERMISSIONS_ALLOW_ALL=1", "line 1"),
        ("PERMISSIONS_ALLOW_ALL=1\nif a: PERMISSIONS_DENY_PATHS = 'ghp_secret'", "line 2"),
        ("PERMISSIONS_ALLOW_ALL=1\ndeny_paths:\n  - ghp_secret", "line 2"),
        ("PERMISSIONS_DENY_PATHS = [\n  'ghp_secret/'\n  'b/',\n]", "with commas between them"),
        ("PERMISSIONS_DENY_PATHS=('ghp_secret/' 'b/')", "in square brackets"),
        ("blocked = 'ghp_secret'\nPERMISSIONS_DENY_PATHS = blocked", "not a plain Python string"),
        (
            "PERMISSIONS_SHELL_ALLOW_PATTERN='^ls\nPERMISSIONS_DENY_PATHS=ghp_secret\n^cat'",
            "a line of its own",
        ),
        ("A = Field(\nA = Field(\n", "line 1: a bracket or a quote"),
        ("PERMISSIONS_DENY_PATHS = settings.SECRET_DIRS", "not a plain Python string"),
        ("PERMISSIONS_DENY_PATHS = getenv(r'ghp_secret')", "not a plain Python string"),
        ("PERMISSIONS_DENY_PATHS = load('ghp_secret')", "not a plain Python string"),
        (&two, "more than one function in the export has valves (a and b)"),
        ("P\0E\0R\0", "UTF-16"),
        ("A=1\nPERMISSIONS_DENY_PATHS: ghp_secret", "line 2: PERMISSIONS_DENY_PATHS must be followed by ="),
        ("PERMISSIONS_DENY_PATHS=\"ghp_secret", "quote that is not closed"),
        ("PERMISSIONS_DENY_PATHS = os.getenv(\"ghp_secret\")", "not a plain Python string"),
        ("PERMISSIONS_DENY_PATHS: str = Field(default=PATHS)", "not a plain Python string"),
        ("PERMISSIONS_DENY_PATHS=\u{201c}ghp_secret\u{201d}", "typographic quotes"),
        ("PERMISSIONS_ALLOW_ALL=1\n\"PERMISSIONS_DENY_PATHS\": \"ghp_secret\"", "line 2"),
    ];
    for (text, cause) in texts {
        let message = Valves::read(text).unwrap_err();
        assert!(message.contains(cause) && !message.contains("ghp_secret"), "{text}: {message}");
    }
}

#[test]
fn a_value_that_python_may_change_is_kept_and_put_in_doubt() {
    let outside = "PERMISSIONS_DENY_PATHS (set outside the Valves class on line";
    let joined = "PERMISSIONS_DENY_PATHS (joined from strings";
    let in_method = |code: &str| format!("{PLUGIN}    def __init__(self):\n        {code}\n");
    let texts = [
        (in_method("self.valves.PERMISSIONS_DENY_PATHS = 'ghp_secret'"), outside),
        (
            in_method(
                "self.valves = self.Valves(**{\n'A': f(1),\n'PERMISSIONS_DENY_PATHS': f('ghp_secret')})",
            ),
            outside,
        ),
        (in_method("if a: self.valves.PERMISSIONS_DENY_PATHS += 'ghp_secret'"), outside),
        (in_method("self.valves = self.valves.model_copy(update={'PERMISSIONS_DENY_PATHS': a})"), outside),
        ("PERMISSIONS_DENY_PATHS=a/,\nPRIVATE_NOTES".into(), "PERMISSIONS_DENY_PATHS (continued"),
        (in_method("setattr(self.valves, 'PERMISSIONS_DENY_PATHS', a)"), outside),
        (
            "class Base(BaseModel):\n  PERMISSIONS_DENY_PATHS: str = 'a/'\nclass Valves(Base):\n  pass"
                .into(),
            outside,
        ),
        (format!("{PLUGIN}class Live(Pipe.Valves):\n  PERMISSIONS_DENY_PATHS: str = 'a/'"), outside),
        ("PERMISSIONS_DENY_PATHS = (\n  '*.csv'  # it's a table\n  'a/'\n)".into(), joined),
        ("PERMISSIONS_DENY_PATHS: str = Field(default='a/' 'b/')".into(), joined),
    ];
    for (text, doubt) in texts {
        let read = serde_json::to_string(&Valves::read(&text).unwrap()).unwrap();
        assert!(read.contains(doubt) && !read.contains("ghp_secret"), "{text}: {read}");
    }
}

#[test]
fn what_only_stands_near_a_valve_leaves_it_sound() {
    let texts = [
        "PERMISSIONS_DENY_PATHS=a/,b/\nexport PATH",
        "PERMISSIONS_DENY_PATHS=a/,b/\nHTTP_PROXY",
        "class Base:\n  PERMISSIONS_DENY_PATHS: str = ''\nclass Valves(Base):\n  PERMISSIONS_DENY_PATHS: str = 'a/,b/'",
        "PERMISSIONS_DENY_PATHS: str = Field('a/,' 'b/', description='One.' 'Two.')",
        r#"{ "// PERMISSIONS_DENY_PATHS": "c/", "PERMISSIONS_DENY_PATHS": "a/,b/" }"#,
        "class Valves(BaseModel):\n  model_config = ConfigDict(examples=[{'PERMISSIONS_DENY_PATHS': 'c/'}])\n  PERMISSIONS_DENY_PATHS: str = 'a/,b/'",
    ];
    for text in texts {
        assert_eq!(Valves::read(text), Ok(valves(&json!({ "DENY_PATHS": "a/,b/" }))), "{text}");
    }
}
