//go:build unix

package released

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts/install"
)

func TestAStoredInstallKeepsAsksToTheOwner(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, r release) {
		// Either the record or the host's own files must be enough.
		for _, missing := range []string{installed, cursorFile} {
			home := t.TempDir()
			r.unpack(t, homeFile, home)
			check(t, os.Remove(filepath.Join(home, missing)))
			if !install.RulesIn(home).AllowAsks {
				t.Errorf("without %s, the install is not seen", missing)
			}
		}
	})
}
