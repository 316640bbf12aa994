package settings

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

type file struct {
	path  string
	lines map[string]string
}

const maxFileSize = 1 << 20

// Load reads the settings files. A named one goes on top of the usual one, so that
// naming it loses no safety setting. Only a named one has to exist.
func Load(flags *pflag.FlagSet) (*Values, error) {
	v := &Values{flags: flags}
	var named string
	if v.IsSet(EnvFile.Spec) {
		if named = EnvFile.Get(v); v.err != nil {
			return nil, v.err
		}
		lines, err := readFile(named)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("settings file: %w; create it, or name another with --%s", err, EnvFile.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("settings file: %w", err)
		}
		v.files = append(v.files, file{named, lines})
	}
	// With no home folder there is no usual file.
	if usual, err := parsePath(EnvFile.Default); err == nil && usual != named {
		if lines, err := readFile(usual); err == nil {
			v.files = append(v.files, file{usual, lines})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("settings file: %w", err)
		}
	}
	return v, nil
}

func readFile(path string) (map[string]string, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%w; check that path and its permissions", err)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("%w; check that it is a plain file", err)
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is over 1 MiB; shorten it", path)
	}
	values, err := parseFile(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s, %w", path, err)
	}
	return values, nil
}

// lookup returns no source if the file has no line for s, not even a blank one.
func (f file) lookup(s Spec) (text, source string) {
	for _, name := range s.variables() {
		if line, ok := f.lines[name]; ok && text == "" {
			if !s.Password {
				line = strings.TrimSpace(line)
			}
			text, source = line, name+" in "+f.path
		}
	}
	return text, source
}

// firmSource names the line that gives s its firm value, if there is one.
func (f file) firmSource(s Spec) string {
	for _, name := range s.variables() {
		if s.Firm != "" && strings.EqualFold(strings.TrimSpace(f.lines[name]), s.Firm) {
			return name + " in " + f.path
		}
	}
	return ""
}
