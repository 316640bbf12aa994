// Assemble makes the packages that goreleaser cannot: the npm packages, the
// .mcpb bundles and server.json. It takes the binaries that goreleaser left in
// dist/. packaging/build runs it, from the root of the checkout.
//
// With the argument "version" it prints the release's version instead.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/plugin"
)

const (
	dist        = "dist"
	homepage    = "https://github.com/wigwag-mcp/wigwag"
	description = "Let AI agents read and write your Signal chats, and ask you on your phone"
	license     = "MIT"
)

type object = map[string]any

// A binary is an entry of goreleaser's artifacts.json. Only those of Type "Binary" are used.
type binary struct{ Type, Path, Goos, Goarch string }

func (b binary) fileName() string { return path.Base(filepath.ToSlash(b.Path)) }

// nodeOS and nodeCPU are the platform in Node's words, which npm and .mcpb both use.
func (b binary) nodeOS() string {
	return map[string]string{"linux": "linux", "darwin": "darwin", "windows": "win32"}[b.Goos]
}

func (b binary) nodeCPU() string {
	return map[string]string{"amd64": "x64", "arm64": "arm64"}[b.Goarch]
}

func main() {
	if len(os.Args) == 2 && os.Args[1] == "version" {
		fmt.Println(plugin.Version)
		return
	}
	if err := assemble(); err != nil {
		fmt.Fprintln(os.Stderr, "assemble:", err)
		os.Exit(1)
	}
}

func assemble() error {
	var release struct{ Version string }
	var artifacts, binaries []binary
	if err := errors.Join(readJSON("metadata.json", &release), readJSON("artifacts.json", &artifacts)); err != nil {
		return fmt.Errorf("%w; run packaging/build", err)
	}
	for _, b := range artifacts {
		if b.Type != "Binary" {
			continue
		}
		if b.nodeOS() == "" || b.nodeCPU() == "" {
			return fmt.Errorf("add Node's name for %s/%s to packaging/assemble", b.Goos, b.Goarch)
		}
		bundle, err := writeBundle(b, release.Version)
		if err != nil {
			return err
		}
		if err := addChecksum(bundle); err != nil {
			return err
		}
		binaries = append(binaries, b)
	}
	if err := packNPM(binaries, release.Version); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dist, "server.json"), encode(serverEntry(release.Version)), 0o644)
}

func readJSON(name string, into any) error {
	text, err := os.ReadFile(filepath.Join(dist, name))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func encode(o object) []byte {
	text, _ := json.MarshalIndent(o, "", "  ") // It holds only strings, lists and maps.
	return append(text, '\n')
}

// addChecksum appends a file's digest to the list that goreleaser wrote.
func addChecksum(file string) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	list, err := os.OpenFile(filepath.Join(dist, "checksums.txt"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(list, "%x  %s\n", sha256.Sum256(content), filepath.Base(file))
	return errors.Join(err, list.Close())
}
