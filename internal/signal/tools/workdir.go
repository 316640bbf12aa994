package tools

import (
	"context"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/tool"
)

// sandboxState is the capability with which a server asks Codex for the session's folder.
const sandboxState = "codex/sandbox-state-meta"

// WorkingDir is the folder of the agent's project, which is not always where its
// host started us. It is the first usable one of those that the call's metadata
// names, then of the client's roots, and otherwise [Provider.Dir] or the process's own.
func (p *Provider) WorkingDir(ctx context.Context) (string, error) {
	if host := tool.HostIn(ctx); host != nil {
		if dir := firstUsableDir(codexDirs(host.Meta())); dir != "" {
			return dir, nil
		}
		roots, err := host.Roots(ctx)
		if err != nil {
			return "", err
		}
		if dir := firstUsableDir(roots); dir != "" {
			return dir, nil
		}
	}
	if p.Dir != "" {
		return p.Dir, nil
	}
	return os.Getwd()
}

// codexDirs returns the folders that Codex names in a call's metadata: its
// sandbox's, and its workspace if it has exactly one.
func codexDirs(meta mcp.Meta) []string {
	var dirs []string
	sandbox, _ := meta[sandboxState].(map[string]any)
	if dir, ok := sandbox["sandboxCwd"].(string); ok {
		dirs = append(dirs, dir)
	}
	turn, _ := meta["x-codex-turn-metadata"].(map[string]any)
	workspaces, _ := turn["workspaces"].(map[string]any)
	if len(workspaces) == 1 {
		dirs = slices.AppendSeq(dirs, maps.Keys(workspaces))
	}
	return dirs
}

// firstUsableDir returns the first of the paths and file: URLs that is an
// existing folder, or "". It skips the folder that wigwag is installed in, which is no project.
func firstUsableDir(candidates []string) string {
	program, _ := os.Executable()
	installDir, _ := os.Stat(filepath.Dir(program)) // If it is nil, no folder is the same.
	for _, candidate := range candidates {
		path := localPath(candidate)
		if !filepath.IsAbs(path) {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if info.IsDir() && !os.SameFile(info, installDir) {
			return filepath.Clean(path)
		}
	}
	return ""
}

// localPath turns a file: URL of this machine into a path, and returns anything else as it is.
func localPath(pathOrURL string) string {
	u, err := url.Parse(pathOrURL)
	if err != nil {
		return pathOrURL
	}
	onThisMachine := u.Host == "" || u.Host == "localhost"
	if u.Scheme == "file" && onThisMachine {
		return filepath.FromSlash(u.Path)
	}
	return pathOrURL
}
