package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
)

const npmName = "wigwag-mcp"

// packNPM leaves in dist/npm a tarball for each binary, and the main one, which depends on them all.
// npm installs only the one whose os and cpu match, so no install script is needed.
func packNPM(binaries []binary, version string) error {
	var folders []string
	pinned := object{}
	for _, b := range binaries {
		name := fmt.Sprintf("%s-%s-%s", npmName, b.nodeOS(), b.nodeCPU())
		folder, err := stagePackage(name, version, map[string]string{b.fileName(): b.Path}, object{
			"description": fmt.Sprintf("The binary of %s for %s on %s", npmName, b.nodeOS(), b.nodeCPU()),
			"os":          []string{b.nodeOS()},
			"cpu":         []string{b.nodeCPU()},
			// Yarn would otherwise keep it in a zip, where it cannot be run.
			"preferUnplugged": true,
		})
		if err != nil {
			return err
		}
		folders = append(folders, folder)
		pinned[name] = version
	}
	files := map[string]string{"README.md": "packaging/npm/README.md"}
	// These have the same paths in the package as in the checkout, so that relative imports work in both.
	for _, path := range []string{"packaging/npm", "plugin/opencode", "plugin/skills"} {
		files[path] = path
	}
	folder, err := stagePackage(npmName, version, files, object{
		"description":          description,
		"keywords":             []string{"mcp", "signal", "agents", "opencode-plugin"},
		"mcpName":              registryName,
		"type":                 "module",
		"main":                 "packaging/npm/opencode.js",
		"bin":                  object{"wigwag": "packaging/npm/wigwag.js"},
		"engines":              object{"node": ">=20"},
		"optionalDependencies": pinned,
	})
	if err != nil {
		return err
	}
	pack := exec.Command("npm", append([]string{"pack", "--loglevel", "warn", "--pack-destination", filepath.Join(dist, "npm"), folder}, folders...)...)
	pack.Stdout, pack.Stderr = os.Stdout, os.Stderr
	if err := pack.Run(); err != nil {
		return fmt.Errorf("npm pack: %w", err)
	}
	return nil
}

// stagePackage fills a package's folder, and returns its path. files maps each path in
// the package to its source. fields go into package.json, beside those that all packages share.
func stagePackage(name, version string, files map[string]string, fields object) (string, error) {
	// The path must be absolute, or npm would take a/b for a GitHub repository.
	folder, err := filepath.Abs(filepath.Join(dist, "npm", name))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	manifest := object{
		"name": name, "version": version, "license": license, "homepage": homepage,
		"repository": object{"type": "git", "url": "git+" + homepage + ".git"},
	}
	maps.Copy(manifest, fields)
	errs := []error{
		os.WriteFile(filepath.Join(folder, "package.json"), encode(manifest), 0o644),
		copyTo(filepath.Join(folder, "LICENSE"), "LICENSE"),
	}
	for name, source := range files {
		errs = append(errs, copyTo(filepath.Join(folder, name), source))
	}
	return folder, errors.Join(errs...)
}

// copyTo copies a file or a folder, and keeps each file's executable bit.
func copyTo(target, source string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.CopyFS(target, os.DirFS(source))
	}
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	return os.WriteFile(target, content, info.Mode())
}
