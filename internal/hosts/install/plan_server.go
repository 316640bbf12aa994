package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/service"
)

// addServer puts wigwag's MCP server into a host's table of servers.
func (p *plan) addServer(table place, entry object) {
	p.add(change{place: p.serverIn(table), value: entry, holdsKey: p.hub})
}

// reserveServerName refuses the install if a table of servers has one with wigwag's name.
// The rules that are meant for the plugin go by that name, so that server would get them.
func (p *plan) reserveServerName(table place) {
	p.add(change{place: p.serverIn(table)})
}

func (p *plan) serverIn(table place) place {
	return at(table.File, append(slices.Clone(table.Path), p.server)...)
}

// stdioEntry describes the server of the Signal tools.
func (p *plan) stdioEntry() object { return object{"command": p.program(), "args": p.Serve} }

// serverEntry describes this install's server. Hosts differ in their keys for a hub's address and headers.
func (p *plan) serverEntry(urlKey, headersKey string) object {
	if !p.hub {
		return p.stdioEntry()
	}
	return object{urlKey: p.Endpoint, headersKey: object{"Authorization": "Bearer " + p.Key}}
}

// typedServerEntry is [plan.serverEntry] for hosts that also need the transport's name.
func (p *plan) typedServerEntry() object {
	entry := p.serverEntry("url", "headers")
	if p.hub {
		entry["type"] = "http"
	} else {
		entry["type"] = "stdio"
	}
	return entry
}

// program returns the full path that hosts start wigwag by. If this wigwag runs
// from a place that npx or `go run` will delete, it plans a copy and returns that path.
func (p *plan) program() string {
	if path, lasting := lastingProgramPath(); lasting {
		return path
	}
	running, err := os.Executable()
	p.fail(err)
	copied := change{place: at(filepath.Join(p.installDir, "wigwag"+filepath.Ext(running))), executable: true}
	if slices.ContainsFunc(p.changes, copied.sameTarget) {
		return copied.File
	}
	copied.value, err = os.ReadFile(running)
	p.fail(err)
	p.add(copied)
	p.note("This wigwag runs from a cache, so the host starts a copy of it. Repeat the install to upgrade that.")
	return copied.File
}

// lastingProgramPath returns this program's path, and whether it will still be there later.
func lastingProgramPath() (path string, lasting bool) {
	path, err := service.ThisProgram()
	if err != nil {
		return "", false // It was built by `go run`.
	}
	folders := strings.Split(filepath.ToSlash(path), "/")
	return path, !slices.ContainsFunc(folders, isPackageCache)
}

// isPackageCache knows the folders of npx, pnpm dlx, yarn dlx and bunx.
func isPackageCache(folder string) bool {
	return folder == "_npx" || folder == "dlx" || strings.HasPrefix(folder, "bunx-") || strings.HasPrefix(folder, "dlx-")
}
