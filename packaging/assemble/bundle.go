package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// writeBundle makes a .mcpb, the zip file that Claude Desktop installs a server
// from. Each platform gets its own, since a manifest cannot choose a binary by its CPU.
func writeBundle(b binary, version string) (path string, _ error) {
	program, programErr := os.ReadFile(b.Path)
	licenseText, licenseErr := os.ReadFile("LICENSE")
	if err := errors.Join(programErr, licenseErr); err != nil {
		return "", err
	}
	entry := "server/" + b.fileName()
	manifest := object{
		"manifest_version": "0.3",
		"name":             "wigwag",
		"version":          version,
		"description":      description,
		"author":           object{"name": "The wigwag authors", "url": homepage},
		"homepage":         homepage,
		"documentation":    homepage + "/blob/main/docs/guides/signal.md",
		"license":          license,
		"compatibility":    object{"platforms": []string{b.nodeOS()}},
		// Which tools there are depends on the settings file.
		"tools_generated": true,
		"server": object{
			"type": "binary", "entry_point": entry,
			"mcp_config": object{"command": "${__dirname}/" + entry, "args": []string{"mcp"}},
		},
	}

	path = filepath.Join(dist, fmt.Sprintf("wigwag_%s_%s_%s.mcpb", version, b.Goos, b.Goarch))
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	bundle := zip.NewWriter(file)
	err = errors.Join(
		addFile(bundle, "manifest.json", encode(manifest), 0o644),
		addFile(bundle, "LICENSE", licenseText, 0o644),
		addFile(bundle, entry, program, 0o755),
	)
	return path, errors.Join(err, bundle.Close(), file.Close())
}

func addFile(bundle *zip.Writer, name string, content []byte, mode os.FileMode) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(mode)
	w, err := bundle.CreateHeader(header)
	if err != nil {
		return err
	}
	_, err = w.Write(content)
	return err
}
