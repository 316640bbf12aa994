package hosts

// ACP says how to run a host as an agent of the Agent Client Protocol.
type ACP struct {
	// Args make the host's own program speak the protocol. A host that cannot has an Adapter.
	Args    []string
	Adapter *Adapter
	// Install and SignIn are the commands that the user runs at the desk.
	Install, SignIn string
}

// Adapter is a program that speaks the protocol for a host.
type Adapter struct {
	// Program is its name on PATH. Where that has none, npx fetches Package.
	Program, Package string
	// Megabytes is about how much disk that takes.
	Megabytes int
	// HostVariable tells it where the user's own host is.
	HostVariable string
}

// RunnerVariable is set in every host that `wigwag up` starts. Hooks stay silent where
// they find it, since the runner already brings the host's prompts to the owner.
const RunnerVariable = "WIGWAG_RUNNER"

var (
	claudeACP = ACP{
		Adapter: &Adapter{
			Program: "claude-agent-acp", Package: "@agentclientprotocol/claude-agent-acp@0.117.1",
			Megabytes: 390, HostVariable: "CLAUDE_CODE_EXECUTABLE",
		},
		Install: "npm install -g @anthropic-ai/claude-code",
		SignIn:  "claude auth login",
	}
	codexACP = ACP{
		Adapter: &Adapter{
			Program: "codex-acp", Package: "@agentclientprotocol/codex-acp@2.13.0",
			Megabytes: 470, HostVariable: "CODEX_PATH",
		},
		Install: "npm install -g @openai/codex",
		SignIn:  "codex login",
	}
	geminiACP   = ACP{Args: []string{"--acp"}, Install: "npm install -g @google/gemini-cli", SignIn: "gemini"}
	openCodeACP = ACP{Args: []string{"acp"}, Install: "npm install -g opencode-ai", SignIn: "opencode auth login"}
)
