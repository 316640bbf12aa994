package tools

import (
	"context"
	"net/url"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/tool"
)

// sandboxState is the capability with which a server asks Codex for the session's folder.
const sandboxState = "codex/sandbox-state-meta"

// WorkingDir is the folder of the agent's project, which is not always where its host started us.
func (p *Provider) WorkingDir(ctx context.Context) (string, error) {
	if host := tool.HostIn(ctx); host != nil {
		if dir := firstUsable(namedInMeta(host.Meta())); dir != "" {
			return dir, nil
		}
		roots, err := host.Roots(ctx)
		if dir := firstUsable(roots); dir != "" || err != nil {
			return dir, err
		}
	}
	if p.Dir != "" {
		return p.Dir, nil
	}
	return os.Getwd()
}

func namedInMeta(meta mcp.Meta) (places []string) {
	sandbox, _ := meta[sandboxState].(map[string]any)
	if place, ok := sandbox["sandboxCwd"].(string); ok {
		places = append(places, place)
	}
	turn, _ := meta["x-codex-turn-metadata"].(map[string]any)
	if workspaces, _ := turn["workspaces"].(map[string]any); len(workspaces) == 1 {
		for place := range workspaces {
			places = append(places, place)
		}
	}
	return places
}

// firstUsable takes paths and file: URLs, and skips the folder that wigwag is installed in.
func firstUsable(places []string) string {
	program, _ := os.Executable()
	installed, _ := os.Stat(filepath.Dir(program))
	for _, place := range places {
		if u, err := url.Parse(place); err == nil && u.Scheme == "file" && (u.Host == "" || u.Host == "localhost") {
			place = filepath.FromSlash(u.Path)
		}
		if info, err := os.Stat(place); err == nil && filepath.IsAbs(place) && info.IsDir() && !os.SameFile(info, installed) {
			return filepath.Clean(place)
		}
	}
	return ""
}
