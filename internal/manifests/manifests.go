// Package manifests generates what the plugin tells each agent host, from the
// version, the tool declarations and the settings table.
//
// Its tests fail while one of those files, or the manual's tool reference, is stale. To rewrite them all:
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
	homepage    = "https://github.com/wigwag-mcp/wigwag"
	// callTimeoutSeconds outlasts the longest wait for the owner, which is an hour.
	callTimeoutSeconds = 3700
)

type object = map[string]any

var author = object{"name": "The wigwag authors"}

// Generate returns each generated file by its path in repo, from which it reads the shims.
func Generate(repo fs.FS) (map[string][]byte, error) {
	files := map[string][]byte{"plugin/plugin.yaml": hermesManifest()}
	for path, fields := range jsonManifests() {
		encoded, err := json.MarshalIndent(fields, "", "  ")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		files[path] = append(encoded, '\n')
	}
	for _, shim := range shims {
		source, err := shim.withSettings(repo)
		if err != nil {
			return nil, err
		}
		files[shim.path] = source
	}
	return files, nil
}

// A shim is hand-written plugin code that runs wigwag's tools inside a host.
// Only its list of settings is generated.
type shim struct{ path, indent string }

var shims = []shim{{"plugin/__init__.py", "    "}, {"plugin/opencode/index.js", "  "}}

// withSettings returns the shim's source with a fresh list of settings.
func (s shim) withSettings(repo fs.FS) ([]byte, error) {
	source, err := fs.ReadFile(repo, s.path)
	if err != nil {
		return nil, err
	}
	if !settingsList.Match(source) {
		return nil, fmt.Errorf("%s has no SETTINGS list to fill", s.path)
	}
	list := []byte("SETTINGS = [\n")
	for _, setting := range toolSettings() {
		list = fmt.Appendf(list, "%s%q,\n", s.indent, optionName(setting))
	}
	return settingsList.ReplaceAllLiteral(source, append(list, ']')), nil
}

// settingsList is a shim's list of option names.
var settingsList = regexp.MustCompile(`SETTINGS = \[[^\]]*\]`)

// jsonManifests returns each manifest by its path in the repository.
//
// Never add plugin/plugin.json, which makes Codex hide tools past a cap, or
// plugin/hooks/hooks.json, which three hosts load in formats that clash.
func jsonManifests() map[string]object {
	return map[string]object{
		".claude-plugin/marketplace.json":         claudeMarketplace("./plugin"),
		".agents/plugins/marketplace.json":        codexMarketplace("./plugin"),
		"plugin/.claude-plugin/marketplace.json":  claudeMarketplace("./"),
		"plugin/.agents/plugins/marketplace.json": codexMarketplace("./"),

		"plugin/.claude-plugin/plugin.json": manifest(object{"author": author, "license": "MIT", "homepage": homepage, "mcpServers": mcpServers(nil)}),
		"plugin/.codex-plugin/plugin.json": manifest(object{"skills": "./skills", "mcpServers": mcpServers(object{
			"cwd": ".", "default_tools_approval_mode": "writes", "tool_timeout_sec": callTimeoutSeconds, "env_vars": forwardedVariables(),
		})}),
		"plugin/gemini-extension.json": manifest(object{"mcpServers": mcpServers(object{"timeout": callTimeoutSeconds * 1000, "env": geminiEnv()})}),
		// Grok Build reads Claude Code's manifest, and its servers from here.
		"plugin/.mcp.json":                       {"mcpServers": mcpServers(nil)},
		"plugin/.antigravity-plugin/plugin.json": manifest(nil),
		"plugin/mcp_config.json":                 {"mcpServers": mcpServers(nil)},
	}
}

// manifest returns the fields that every host's manifest has, and more.
func manifest(more object) object {
	fields := object{"name": name, "version": plugin.Version, "description": description}
	maps.Copy(fields, more)
	return fields
}

// mcpServers returns the entry that starts `wigwag mcp`, with more of a host's own fields.
func mcpServers(more object) object {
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
	for _, variable := range forwardedVariables() {
		env[variable] = "${" + variable + ":-}"
	}
	return env
}

// hermesManifest is plugin.yaml, which Hermes reads.
func hermesManifest() []byte {
	var yaml bytes.Buffer
	fmt.Fprintf(&yaml, "name: %s\nversion: %q\ndescription: %q\nmanifest_version: 1\n", name, plugin.Version, description)
	yaml.WriteString("provides_hooks:\n  - pre_tool_call\n  - post_tool_call\nprovides_tools:\n")
	for _, t := range new(tools.Provider).All() {
		fmt.Fprintf(&yaml, "  - %s\n", t.Name)
	}
	const entry = "  %s:\n    type: %s\n    description: %q\n"
	fmt.Fprintf(&yaml, "config_schema:\n"+entry, "binary", "str", "the path of wigwag, if it is not on PATH")
	for _, s := range toolSettings() {
		kind, usage := "str", strings.ReplaceAll(s.Usage, "`", "")
		if s.List {
			kind = "list"
		} else if s.Switch {
			kind = "bool"
		}
		fmt.Fprintf(&yaml, entry, optionName(s), kind, usage)
	}
	return yaml.Bytes()
}

// toolSettings are the settings that the Signal tools read.
func toolSettings() []settings.Spec {
	return append([]settings.Spec{settings.EnvFile.Spec}, settings.Signal...)
}

// forwardedVariables are the environment variables that a host must pass on to
// `wigwag mcp`, if it starts servers with a bare environment.
func forwardedVariables() []string {
	names := []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME"}
	for _, s := range toolSettings() {
		names = append(names, s.Variable())
		if s.Alias != "" {
			names = append(names, s.Alias)
		}
	}
	return names
}

// optionName is a setting's name in a host's plugin options.
func optionName(s settings.Spec) string { return strings.ReplaceAll(s.Name, "-", "_") }
