package cli

// A host that `wigwag up` starts by hand has the whole of the user's environment.
// This file chooses the part of it that can go into a service's definition.

import (
	"os"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// hostVariables say where a host finds its tools, its sign-in, its sessions, its permission rules and the network.
var hostVariables = []string{
	"PATH", "SHELL", "LANG", "LC_ALL", "JAVA_HOME",
	"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
	"CLAUDE_CONFIG_DIR", "CLAUDE_CODE_EXECUTABLE", "CODEX_HOME", "CODEX_PATH", "GEMINI_CLI_HOME", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR",
	"NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "NO_PROXY", "no_proxy",
}

// proxyVariables go in too, unless they name a user.
var proxyVariables = []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"}

// vendorPrefixes start the names of the variables that give a host its account or provider.
var vendorPrefixes = []string{"ANTHROPIC_", "CLAUDE_CODE_", "OPENAI_", "CODEX_", "GEMINI_", "GOOGLE_", "OPENCODE_", "OPENROUTER_"}

// hostEnvironment returns the variables for the service's hosts, and the names of others that they may miss.
func (c *call) hostEnvironment() (env map[string]string, leftOut []string, err error) {
	// The Signal tools inside a host must stay as limited as this shell has them.
	limits := slices.DeleteFunc(slices.Clone(settings.Signal), func(s settings.Spec) bool { return s == settings.SignalStateDir.Spec })
	env, err = c.values.AsVariables(limits)
	if err != nil {
		return nil, nil, usageError{err}
	}
	if err := c.refusePasswords(env); err != nil {
		return nil, nil, usageError{err}
	}

	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		isProxy := slices.Contains(proxyVariables, name)
		isOfVendor := slices.ContainsFunc(vendorPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		switch {
		case value == "":
		case isProxy && strings.Contains(value, "@"):
			leftOut = append(leftOut, name)
		case isProxy, slices.Contains(hostVariables, name):
			env[name] = value
		case isOfVendor:
			leftOut = append(leftOut, name)
		}
	}
	slices.Sort(leftOut)
	return env, leftOut, nil
}
