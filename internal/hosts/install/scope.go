package install

import (
	"os"
	"path/filepath"
)

// A scope is the key of one install in installed.json. A host can have
// several: the Signal tools in each of its profiles, and a hub in each project.
type scope struct {
	Host string `json:"host"`
	Hub  bool   `json:"hub,omitempty"`
	// Project is empty where the whole host is meant.
	Project string `json:"project,omitempty"`
	// Profile is VARIABLE=FOLDER, for a whole host whose settings are not in the usual folder.
	Profile string `json:"profile,omitempty"`
}

func (req Request) scope() scope {
	recipe := recipeFor(req.Host.Name)
	s := scope{Host: req.Host.Name, Hub: req.Project != ""}
	if s.Hub && !recipe.noProjectSettings {
		s.Project = req.Project
		return s
	}

	home, _ := os.UserHomeDir() // newPlan reports a missing home folder.
	actual := resolveLinks(recipe.folder.in(home))
	usual := resolveLinks(filepath.Join(home, recipe.folder.usual))
	if actual != usual {
		s.Profile = recipe.folder.variable + "=" + actual
	}
	return s
}

// uninstallAdvice is the command that uninstalls s, with the folder or variable that it needs.
func (s scope) uninstallAdvice() string {
	command := "wigwag uninstall " + s.Host
	if s.Hub {
		command += " --hub"
	}
	switch {
	case s.Project != "":
		return "`" + command + "` in " + s.Project
	case s.Profile != "":
		return "`" + command + "` with " + s.Profile
	}
	return "`" + command + "`"
}
