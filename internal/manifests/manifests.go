// Package manifests generates what the plugin tells each agent host, and the tool
// reference, from the version, the tool declarations and the settings table.
//
// Its test fails while a file is stale. To rewrite them all:
//
//	go test ./internal/manifests -update
package manifests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
	"github.com/wigwag-mcp/wigwag/plugin"
)

const (
	name        = "wigwag"
	description = "Lets agents read and write your Signal chats, and ask you on your phone"
	home        = "https://github.com/wigwag-mcp/wigwag"
	// callSeconds outlasts the longest wait for the owner, which is an hour.
	callSeconds = 3700
)

type object = map[string]any

var author = object{"name": "The wigwag authors"}

// Generate returns each generated file by its path in repo, from which it reads the shims.
func Generate(repo fs.FS) (map[string][]byte, error) {
	files := map[string][]byte{"plugin/plugin.yaml": hermes(), "docs/tools.md": toolReference()}
	for path, manifest := range jsonManifests() {
		text, err := json.MarshalIndent(manifest, "", "  ")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		files[path] = append(text, '\n')
	}
	for path, indent := range map[string]string{"plugin/__init__.py": "    ", "plugin/opencode/index.js": "  "} {
		shim, err := fs.ReadFile(repo, path)
		if err != nil {
			return nil, err
		}
		if !settingsList.Match(shim) {
			return nil, fmt.Errorf("%s has no SETTINGS list to fill", path)
		}
		list := []byte("SETTINGS = [\n")
		for _, s := range passed() {
			list = fmt.Appendf(list, "%s%q,\n", indent, option(s))
		}
		files[path] = settingsList.ReplaceAllLiteral(shim, append(list, ']'))
	}
	return files, nil
}

// settingsList is a shim's list of option names.
var settingsList = regexp.MustCompile(`SETTINGS = \[[^\]]*\]`)

func jsonManifests() map[string]object {
	return map[string]object{
		".claude-plugin/marketplace.json":         claudeMarketplace("./plugin"),
		".agents/plugins/marketplace.json":        codexMarketplace("./plugin"),
		"plugin/.claude-plugin/marketplace.json":  claudeMarketplace("./"),
		"plugin/.agents/plugins/marketplace.json": codexMarketplace("./"),

		"plugin/.claude-plugin/plugin.json": about(object{"author": author, "license": "MIT", "homepage": home, "mcpServers": servers(nil)}),
		"plugin/.codex-plugin/plugin.json": about(object{"skills": "./skills", "mcpServers": servers(object{
			"cwd": ".", "default_tools_approval_mode": "writes", "tool_timeout_sec": callSeconds, "env_vars": variables(),
		})}),
		"plugin/gemini-extension.json": about(object{"mcpServers": servers(object{"timeout": callSeconds * 1000, "env": geminiEnv()})}),
		// Grok Build reads Claude Code's manifest, and its servers from here.
		"plugin/.mcp.json":                       {"mcpServers": servers(nil)},
		"plugin/.antigravity-plugin/plugin.json": about(nil),
		"plugin/mcp_config.json":                 {"mcpServers": servers(nil)},
	}
}

func about(more object) object {
	manifest := object{"name": name, "version": plugin.Version, "description": description}
	maps.Copy(manifest, more)
	return manifest
}

func servers(more object) object {
	server := object{"command": "wigwag", "args": []string{"mcp"}}
	maps.Copy(server, more)
	return object{name: server}
}

func claudeMarketplace(source string) object {
	return object{"name": name, "description": description, "owner": author, "plugins": []object{
		{"name": name, "source": source, "description": description},
	}}
}

func codexMarketplace(source string) object {
	return object{"name": name, "plugins": []object{{
		"name":     name,
		"source":   object{"source": "local", "path": source},
		"policy":   object{"installation": "AVAILABLE", "authentication": "ON_INSTALL"},
		"category": "Productivity",
	}}}
}

// geminiEnv forwards each variable, blank if it is unset. Declared as
// "settings", Gemini CLI would ask for them one by one at install.
func geminiEnv() map[string]string {
	env := map[string]string{}
	for _, variable := range variables() {
		env[variable] = "${" + variable + ":-}"
	}
	return env
}

func hermes() []byte {
	var yaml bytes.Buffer
	fmt.Fprintf(&yaml, "name: %s\nversion: %q\ndescription: %q\nmanifest_version: 1\n", name, plugin.Version, description)
	yaml.WriteString("provides_hooks:\n  - pre_tool_call\n  - post_tool_call\nprovides_tools:\n")
	for _, t := range new(tools.Provider).All() {
		fmt.Fprintf(&yaml, "  - %s\n", t.Name)
	}
	const entry = "  %s:\n    type: %s\n    description: %q\n"
	fmt.Fprintf(&yaml, "config_schema:\n"+entry, "binary", "str", "the path of wigwag, if it is not on PATH")
	for _, s := range passed() {
		kind, usage := "str", strings.ReplaceAll(s.Usage, "`", "")
		if s.List {
			kind = "list"
		} else if s.Switch {
			kind = "bool"
		}
		if usage == "" {
			usage = "the same as " + s.Alias
		}
		fmt.Fprintf(&yaml, entry, option(s), kind, usage)
	}
	return yaml.Bytes()
}

// passed are the settings that the Signal tools read.
func passed() []settings.Spec {
	return append([]settings.Spec{settings.EnvFile.Spec}, settings.Signal...)
}

// variables are those that a host which drops the environment must forward.
func variables() []string {
	names := []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME"}
	for _, s := range passed() {
		if names = append(names, s.Variable()); s.Alias != "" {
			names = append(names, s.Alias)
		}
	}
	return names
}

func option(s settings.Spec) string { return strings.ReplaceAll(s.Name, "-", "_") }
