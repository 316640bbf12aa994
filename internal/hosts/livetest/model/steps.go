package model

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Object is a JSON object.
type Object = map[string]any

// A Step answers one request. ctx ends when the host hangs up.
type Step func(ctx context.Context, request Request) Reply

// Reply is a text, a tool call or a refusal.
type Reply struct {
	Text string
	// Tool is one of [Request.Tools].
	Tool      string
	Arguments Object
	// Also has the arguments of further calls of Tool, made at the same time. Only Anthropic's format gives them.
	Also []Object
	// Refusal is the message of an HTTP 400.
	Refusal string
}

const codexShell, geminiShell = "exec_command", "run_shell_command"

// Say ends the turn with text.
func Say(text string) Step {
	return func(context.Context, Request) Reply { return Reply{Text: text} }
}

// Refuse fails the request, as a vendor does for an account with no credit.
func Refuse(message string) Step {
	return func(context.Context, Request) Reply { return Reply{Refusal: message} }
}

// Call calls a tool. Leave out the prefix that the host gives an MCP server's tools.
func Call(name string, arguments Object) Step {
	return func(_ context.Context, request Request) Reply {
		tool := request.tool(name)
		if tool == "" {
			return Reply{Text: fmt.Sprintf("I was offered no tool %s, only %s.", name, strings.Join(request.Tools, ", "))}
		}
		return Reply{Tool: tool, Arguments: arguments}
	}
}

// Run calls the host's tool for commands, in a way that needs the user's permission.
func Run(command string) Step { return RunIn("", command) }

// RunIn is [Run] in a folder other than the project's. Claude Code's tool takes none.
func RunIn(folder, command string) Step {
	const reason = "Follow the script"
	return func(_ context.Context, request Request) Reply {
		tool := request.shellTool()
		arguments := Object{"command": command, "description": reason}
		if strings.HasSuffix(tool, codexShell) {
			// Codex asks only for a command that is to run outside its sandbox.
			arguments = Object{"cmd": command, "sandbox_permissions": "require_escalated", "justification": reason}
		}
		if folder != "" && tool == geminiShell {
			arguments["dir_path"] = folder
		} else if folder != "" {
			arguments["workdir"] = folder
		}
		return Reply{Tool: tool, Arguments: arguments}
	}
}

// Create calls the host's tool for writing a file. path is absolute, and line is all that the file holds.
func Create(path, line string) Step {
	return func(ctx context.Context, request Request) Reply {
		step := Call("Write", Object{"file_path": path, "content": line + "\n"})
		switch {
		case request.tool("write_file") != "":
			step = Call("write_file", Object{"file_path": path, "content": line + "\n"})
		case request.tool("write") != "":
			step = Call("write", Object{"filePath": path, "content": line + "\n"})
		case request.tool(codexShell) != "":
			// For a model that it does not know, Codex takes patches through its shell tool.
			patch := fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch", path, line)
			step = Call(codexShell, Object{"cmd": "apply_patch <<'EOF'\n" + patch + "\nEOF"})
		}
		return step(ctx, request)
	}
}

// Read calls the host's tool for reading a file, which should need no permission. path is absolute.
func Read(path string) Step {
	return func(ctx context.Context, request Request) Reply {
		step := Call("Read", Object{"file_path": path})
		switch {
		case request.tool(geminiShell) != "":
			step = Call("read_file", Object{"file_path": path})
		case slices.Contains(request.Tools, "read"):
			step = Call("read", Object{"filePath": path})
		case request.tool(codexShell) != "":
			step = Call(codexShell, Object{"cmd": "cat " + path})
		}
		return step(ctx, request)
	}
}

// After holds a step back until gate is closed, or the host hangs up.
func After(gate <-chan struct{}, step Step) Step {
	return func(ctx context.Context, request Request) Reply {
		select {
		case <-gate:
		case <-ctx.Done():
		}
		return step(ctx, request)
	}
}
