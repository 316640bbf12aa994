//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

func TestAMirrorsLogOutlastsItsFile(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	sync := m.sync().receiving()
	m.aliceSays("only in the log")
	m.await("the message to be stored", func() bool { return !m.status().LastReceivedAt.IsZero() })
	sync.kill()

	file := m.label.MirrorPath()
	check(t, os.Rename(file, file+".away"))
	const refusal = "wigwag.db is missing"
	m.sync().exits(1, refusal)
	m.sendToAlice("not sent").exits(1, refusal)
	m.wigwag("doctor").exits(1, refusal)
	if status := m.status(); !strings.Contains(status.Hint, "moved, emptied or replaced") {
		t.Errorf("the hint is %q", status.Hint)
	}
	check(t, os.Rename(file+".away", file))
	m.holds("only in the log")
}

func TestAMirrorThatIsMovedAwayLosesNothing(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	sync := m.sync().receiving()
	file := m.label.MirrorPath()
	check(t, os.Rename(file, file+".away"))
	m.aliceSays("kept in the spool")
	sync.exits(1, fault.Replaced.Message)

	check(t, os.Rename(file+".away", file))
	m.sync().receiving()
	m.holds("kept in the spool")
}
