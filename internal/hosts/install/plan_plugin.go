package install

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
)

// pluginDir is where the plugin is copied for a host that can load one from any folder.
func (p *plan) pluginDir() string { return filepath.Join(p.installDir, "plugin") }

// addPlugin copies the whole plugin to dir. It returns a digest of the
// copy, so that a host's install command can run again when that changes.
func (p *plan) addPlugin(dir string) string {
	var digests []string
	for _, file := range p.pluginFiles(".") {
		digests = append(digests, file.name, digest(file.content))
		p.add(change{place: at(filepath.Join(dir, file.name)), Tree: dir, value: file.content})
	}
	return digest(digests)
}

// addSkills copies the skills for this install's server to the folder skills in hostDir.
// The hub has one skill, named like its server. All the others are for the Signal tools.
func (p *plan) addSkills(hostDir string) {
	skills, err := fs.ReadDir(p.Plugin, "skills")
	p.fail(err)
	for _, skill := range skills {
		if isForHub := skill.Name() == hubServer; isForHub != p.hub {
			continue
		}
		dir := filepath.Join(hostDir, "skills", skill.Name())
		for _, file := range p.pluginFiles("skills/" + skill.Name()) {
			p.add(change{place: at(filepath.Join(dir, file.name)), Tree: dir, value: file.content, UserMayOverride: true})
		}
	}
}

type pluginFile struct {
	name    string
	content []byte
}

// pluginFiles returns the files below a folder of the plugin, ready to be copied. Their names are relative to that folder.
func (p *plan) pluginFiles(folder string) []pluginFile {
	tree, err := fs.Sub(p.Plugin, folder)
	if err != nil {
		p.fail(err)
		return nil
	}
	var files []pluginFile
	p.fail(fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return nil
		}
		content, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		if path.Ext(name) == ".json" {
			content = p.withFullProgramPath(content)
		}
		files = append(files, pluginFile{name: name, content: content})
		return nil
	}))
	return files
}

// withFullProgramPath makes a manifest start this very wigwag, since a
// host's PATH may lack it. It returns JSON that names no server unchanged.
func (p *plan) withFullProgramPath(content []byte) []byte {
	manifest, server := parseManifest(content)
	if server == nil {
		return content
	}
	maps.Copy(server, p.stdioEntry())
	content, err := json.MarshalIndent(manifest, "", "  ")
	p.fail(err)
	return append(content, '\n')
}

// parseManifest returns a plugin's manifest, and the entry of wigwag's server inside it. That is nil if there is none.
func parseManifest(content []byte) (manifest, server object) {
	if err := json.Unmarshal(content, &manifest); err != nil {
		return nil, nil // It is other JSON, such as a list.
	}
	servers, _ := manifest["mcpServers"].(object)
	server, _ = servers[signalServer].(object)
	return manifest, server
}
