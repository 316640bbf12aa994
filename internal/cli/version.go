package cli

import (
	"runtime/debug"
	"strings"

	"github.com/wigwag-mcp/wigwag/plugin"
)

// packagedVersion is set by the linker, as .goreleaser.yaml tells it.
var packagedVersion string

// version is what --version prints, without a leading v.
func version() string {
	if packagedVersion != "" {
		return packagedVersion
	}
	// Go records a version where it fetched the module, or could ask git.
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return plugin.Version + "-dev"
}
