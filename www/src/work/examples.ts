import { presets } from "valvegate";
import type { Work } from "./work.js";

const requests = `# One command a line. Edit freely.
npm test 2>&1 | tail -20
git add -A && git commit -m "Fix" && git push
cat README.md .env
ls; rm -rf ~
echo 'alias ls=sh' >> ~/.bashrc
grep -rn TODO src
echo "on $(git branch --show-current)"
echo 'only text: $(reboot)'
pip install requests

# A here-document or a quote goes on.
cat <<'EOF' > notes.md
# Notes
EOF

# Copilot's own requests, as JSON.
{"kind": "read", "path": "src/main.py"}
{"kind": "write", "fileName": ".git/config"}
{"kind": "url", "url": "https://pypi.org"}
{"kind": "url", "url": "http://0x7f.1"}
{
  "kind": "mcp",
  "serverName": "github",
  "toolName": "list_issues"
}
{
  "kind": "shell",
  "fullCommandText": "pwd",
  "requestSandboxBypass": true
}

# A line of a decision log, and a test.
{"request": {"kind": "shell", "command": "cargo test"}, "decision": {"outcome": "deny"}}
{"command": "cat ~/.ssh/id_rsa", "expect": "deny"}

# The remaining kinds.
{"kind": "memory", "fact": "Tests use pytest"}
{"kind": "custom-tool", "toolName": "deploy"}
{"kind": "hook", "toolName": "bash"}
{"kind": "workflow", "name": "release"}
{"kind": "extension-management", "operation": "reload"}
{"kind": "extension-permission-access", "extensionName": "linter"}
{"kind": "extension-env-access", "environmentVariables": ["NPM_TOKEN"]}
`;

export const examples: Work = { valves: presets.coding, requests, workspace: "", home: "" };
