package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// AwayFile holds the owner's last `wigwag away on` or `wigwag away off` on this machine.
type AwayFile struct{ path string }

// AwayFileIn returns the file of a state folder.
func AwayFileIn(stateDir string) AwayFile { return AwayFile{filepath.Join(stateDir, "away.json")} }

// Read returns the stored presence, or the zero presence if the owner never set one.
func (f AwayFile) Read() (request.Presence, error) {
	content, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return request.Presence{}, nil
	}
	if err != nil {
		return request.Presence{}, f.unreadable(err)
	}
	var presence request.Presence
	if err := json.Unmarshal(content, &presence); err != nil {
		return request.Presence{}, f.unreadable(err)
	}
	return presence, nil
}

// Write replaces the file in one step, so that a waiting hook never reads half of it.
func (f AwayFile) Write(presence request.Presence) error {
	content, err := json.Marshal(presence)
	if err != nil {
		return f.unwritable(err)
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return f.unwritable(err)
	}
	if err := durable.WriteFile(f.path, append(content, '\n'), 0o600); err != nil {
		return f.unwritable(err)
	}
	return nil
}

func (f AwayFile) unreadable(err error) error {
	return fmt.Errorf("read %s: %w; run `wigwag away on` or `wigwag away off` to write it again", f.path, err)
}

func (f AwayFile) unwritable(err error) error {
	return fmt.Errorf("write %s: %w; check the folder's permissions and free space", f.path, err)
}
