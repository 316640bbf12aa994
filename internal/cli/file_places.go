package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/files/source"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
)

// filePlaces says where this run's file tools may read and write.
func (c *call) filePlaces() files.Places {
	rules := c.sourceRules()
	return files.Places{SendDirs: rules.SendDirs, Private: rules.Private, Home: rules.Home, DownloadDir: settings.DownloadDir.Get(c.values)}
}

// sourceRules say which files an agent may send, on Signal or in a hub.
func (c *call) sourceRules() source.Rules {
	rules := source.Rules{SendDirs: settings.SendDirs.Get(c.values)}
	rules.Home, _ = os.UserHomeDir() // Without one, files can be sent only from SendDirs.

	// The usual state folders may hold keys even while another is in use.
	usualStateDir, _ := settings.UsualStateDir("wigwag")
	signalToolsDir, _ := settings.UsualStateDir("signal-tools")
	rules.Private = append(c.values.Files(), settings.SignalStateDir.Get(c.values), usualStateDir, signalToolsDir)

	if program, err := os.Executable(); err == nil {
		// The program's folder is private too, unless that would hide the whole home folder.
		if programDir := filepath.Dir(program); !contains(programDir, rules.Home) {
			rules.Private = append(rules.Private, programDir)
		}
	}
	return rules
}

// contains reports whether path is dir or lies below it.
func contains(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	if err != nil {
		return false // They are on different drives, or path is empty.
	}
	return !strings.HasPrefix(relative, "..")
}
