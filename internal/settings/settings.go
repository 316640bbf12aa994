// Package settings reads each setting from its flag, else its variable, else
// the settings file. Agent hosts drop flags and variables, so the file is how
// a setting holds everywhere.
//
// A command calls [Load], reads what it needs with [Setting.Get], and then
// checks [Values.Err] once. The settings are declared in table.go, and in a file for each part of wigwag.
package settings

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A Setting is a [Spec] with the function that turns its text into a T.
type Setting[T any] struct {
	Spec
	parse func(string) (T, error)
}

// A Spec describes a setting, whatever the type of its value.
type Spec struct {
	// Name is the flag. The variable is WIGWAG_ and the name in capitals.
	Name string
	// Usage is the flag's help, and the setting's row in the manual. It names the value's placeholder in backquotes, as package flag does.
	Usage   string
	Default string
	// List settings take commas, and their flag may be repeated.
	List bool
	// Switch settings have a flag that takes no value.
	Switch bool
	// Password settings may hold any character, so the file takes less of them as syntax.
	Password bool
	// Alias is the variable of a product that wigwag replaces. Ours wins over it.
	Alias string
	// LockingValue, once a settings file gives it, cannot be overridden by a flag, a
	// variable or the other file. So a project's own settings cannot turn a safeguard off.
	LockingValue string
	// LockedByConfirm settings cannot be overridden either, in a file that gives [Confirm] its locking value.
	LockedByConfirm bool
}

// Variable is the setting's name in the environment and in the file.
func (s Spec) Variable() string {
	return "WIGWAG_" + strings.ToUpper(strings.ReplaceAll(s.Name, "-", "_"))
}

// Values are the settings of one run of a command.
type Values struct {
	flags *pflag.FlagSet
	// files has the one that was named, if any, before the usual one.
	files []file
	// err is the first bad value that was read.
	err error
}

// SourceDefault is the source of a setting that nothing sets.
const SourceDefault = "the default"

// Lookup returns a setting's text, and where it came from in words fit for a message.
// The order is: a locked line of a file, the flag, the variable, the files, the default.
func (v *Values) Lookup(s Spec) (text, source string) {
	if text, source := v.lookupLocked(s); source != "" {
		return text, source
	}
	if flag := v.flags.Lookup(s.Name); flag != nil && flag.Changed {
		return strings.TrimSpace(flag.Value.String()), "--" + s.Name
	}
	for _, name := range s.variables() {
		// A blank variable counts as unset.
		if text := strings.TrimSpace(os.Getenv(name)); text != "" {
			return text, name
		}
	}
	for _, f := range v.files {
		text, source := f.lookup(s)
		if text != "" {
			return text, source
		}
		if source != "" {
			break // An empty value in the named file unsets what the usual file says.
		}
	}
	return s.Default, SourceDefault
}

// lookupLocked finds a line that nothing may override. It returns no source if there is none.
// Here the usual file comes first, since a project can name a file of its own.
func (v *Values) lookupLocked(s Spec) (text, source string) {
	for _, f := range slices.Backward(v.files) {
		if source := f.lockingLine(s); source != "" {
			return s.LockingValue, source
		}
		if s.LockedByConfirm && f.lockingLine(Confirm.Spec) != "" {
			if text, source := f.lookup(s); text != "" {
				return text, source
			}
		}
	}
	return "", ""
}

// variables lists the setting's names in order of precedence. The second is empty if it has no alias.
func (s Spec) variables() []string { return []string{s.Variable(), s.Alias} }

// IsSet reports whether anything sets the setting.
func (v *Values) IsSet(s Spec) bool {
	_, source := v.Lookup(s)
	return source != SourceDefault
}

// Files are the settings files that were read.
func (v *Values) Files() (paths []string) {
	for _, f := range v.files {
		paths = append(paths, f.path)
	}
	return paths
}

// Get returns the setting's value. It keeps an error for [Values.Err], so that
// a command can read many settings and check once. Check that before using any value.
func (s Setting[T]) Get(v *Values) T {
	value, err := s.read(v)
	if v.err == nil {
		v.err = err
	}
	return value
}

// read returns the setting's value. An error starts with the flag, variable or line to correct.
func (s Setting[T]) read(v *Values) (T, error) {
	text, source := v.Lookup(s.Spec)
	value, err := s.parse(text)
	if err == nil {
		return value, nil
	}
	if source == SourceDefault {
		source = "--" + s.Name // A default can fail too, as when there is no home folder.
	}
	return value, fmt.Errorf("%s: %w", source, err)
}

// Err is the first bad value that [Setting.Get] met.
func (v *Values) Err() error { return v.err }
