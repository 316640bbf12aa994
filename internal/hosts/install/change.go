package install

import (
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// A place is a file or a folder or, with a Path, one setting inside a file.
type place struct {
	File string `json:"file,omitempty"`
	// Path is the keys that lead to the setting, outermost first.
	Path []string `json:"path,omitempty"`
}

func at(file string, path ...string) place { return place{File: file, Path: path} }

func (p place) String() string {
	if len(p.Path) == 0 {
		return p.File
	}
	return config.Name(p.Path) + " in " + p.File
}

// A change is one thing that an install puts on the machine. There are five kinds:
//
//   - a whole file: a place with no Path, and bytes as its value
//   - a setting: a place with a Path, and a value
//   - an item of the list at a place: a Mark and a value
//   - a run of the host's own command: Do and Undo, and the place that it writes, if that is known
//   - a reservation: a place with neither a value nor Do, where nothing of the user's may stand
//
// The exported fields are stored in installed.json, and hold no secret.
type change struct {
	place
	// Mark is a piece of text that tells the item from the others in its list.
	Mark string `json:"mark,omitempty"`
	// Digest is that of the value as it was written, and shows whether the user has edited it since.
	// For a command it stands for what the command installs, and shows whether to run it again.
	Digest string `json:"digest,omitempty"`
	// UserMayOverride says that if the user has their own version here, it is kept.
	// Without this, their version stops the install.
	UserMayOverride bool `json:"yields,omitempty"`
	// Do and Undo are the host's commands that make and remove the change.
	Do   []string `json:"do,omitempty"`
	Undo []string `json:"undo,omitempty"`
	// Tree is the folder that this file was copied as a part of. The report names it once for all its files.
	Tree string `json:"tree,omitempty"`

	value any
	// holdsKey keeps the file from other users and from git.
	holdsKey   bool
	executable bool
	// undoFirst is for a command that does not replace what it installed before.
	undoFirst bool
	// installsInto is, for a command with no place, a folder whose existence shows that somebody ran it before.
	installsInto string
}

// sameTarget reports whether both changes are about the same file, setting, item or command, whatever their values.
func (c change) sameTarget(other change) bool {
	return c.File == other.File && slices.Equal(c.Path, other.Path) && c.Mark == other.Mark && slices.Equal(c.Do, other.Do)
}

func (c change) hasPlace() bool    { return c.File != "" }
func (c change) isListItem() bool  { return c.Mark != "" }
func (c change) isCommand() bool   { return c.Do != nil }
func (c change) isWholeFile() bool { return c.hasPlace() && len(c.Path) == 0 && !c.isListItem() }

// isReservation is only meaningful for a planned change, since values are not recorded.
func (c change) isReservation() bool { return c.value == nil && !c.isCommand() }

// digest identifies a file's bytes, or any other value by its JSON.
func digest(value any) string {
	if content, ok := value.([]byte); ok {
		return secret.Digest(string(content))
	}
	return secret.Digest(config.Text(value))
}

// findItem returns the list item that holds c's mark, and its index. The index is -1 if there is none.
func (c change) findItem(file *config.File) (item any, index int) {
	list, _ := file.Get(c.Path...).([]any)
	for i, item := range list {
		if strings.Contains(config.Text(item), c.Mark) {
			return item, i
		}
	}
	return nil, -1
}

// valueIn returns what stands in c's place in file, or nil.
func (c change) valueIn(file *config.File) any {
	if c.isListItem() {
		item, _ := c.findItem(file)
		return item
	}
	return file.Get(c.Path...)
}

// putInto writes c's setting or item into file, in place of an earlier version.
func (c change) putInto(file *config.File) error {
	if !c.isListItem() {
		return file.Set(c.Path, c.value)
	}
	if err := c.removeFrom(file); err != nil {
		return err
	}
	return file.Append(c.Path, c.value)
}

// removeFrom takes c's setting or item out of file, if it is there.
func (c change) removeFrom(file *config.File) error {
	if !c.isListItem() {
		return file.Delete(c.Path)
	}
	if _, index := c.findItem(file); index >= 0 {
		return file.DeleteItem(c.Path, index)
	}
	return nil
}

// describe names c in a note to the user.
func (c change) describe() string {
	if !c.isListItem() {
		return c.String()
	}
	return strings.TrimSpace(c.Mark) + " under " + c.String()
}
