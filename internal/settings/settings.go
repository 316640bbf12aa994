// Package settings reads each setting from its flag, else its variable, else
// the settings file. Agent hosts drop flags and variables, so the file is how
// a setting holds everywhere.
package settings

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Setting is one row of the table, whose value is a T.
type Setting[T any] struct {
	Spec
	parse func(string) (T, error)
}

// Spec is what a setting is, whatever its type.
type Spec struct {
	// Name is the flag. The variable is WIGWAG_ and the name in capitals.
	Name string
	// Usage names its placeholder in backquotes, as package flag does.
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
	// Firm is a value that, in a settings file, nothing overrides.
	Firm string
	// Guarded settings cannot be overridden either, in a file that has a firm value.
	Guarded bool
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
	err   error
}

// SourceDefault is the source of a setting that nothing sets.
const SourceDefault = "the default"

// Lookup returns a setting's text and where it came from. A blank variable is unset,
// and a blank line of the named file unsets what the usual file says.
func (v *Values) Lookup(s Spec) (text, source string) {
	for _, f := range slices.Backward(v.files) {
		if source := f.firmSource(s); source != "" {
			return s.Firm, source
		}
		if text, source := f.lookup(s); s.Guarded && text != "" && f.firmSource(Confirm.Spec) != "" {
			return text, source
		}
	}
	if flag := v.flags.Lookup(s.Name); flag != nil && flag.Changed {
		return strings.TrimSpace(flag.Value.String()), "--" + s.Name
	}
	for _, name := range s.variables() {
		if text := strings.TrimSpace(os.Getenv(name)); text != "" {
			return text, name
		}
	}
	for _, f := range v.files {
		if text, source := f.lookup(s); text != "" {
			return text, source
		} else if source != "" {
			break
		}
	}
	return s.Default, SourceDefault
}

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

// Get returns the setting's value. Check [Values.Err] before using any.
func (s Setting[T]) Get(v *Values) T {
	text, source := v.Lookup(s.Spec)
	value, err := s.parse(text)
	if err != nil && v.err == nil {
		if source == SourceDefault {
			source = "--" + s.Name
		}
		v.err = fmt.Errorf("%s: %w", source, err)
	}
	return value
}

// Err is the first bad value that [Setting.Get] met.
func (v *Values) Err() error { return v.err }
