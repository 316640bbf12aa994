//go:build unix

package e2e

import (
	"bytes"
	"os"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestAServerThatHasJustReadIsInNobodysWay(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	sync := m.sync().receiving()
	agent := m.agent()
	list := args{"method": "list", "last": true}
	m.aliceSays("before the removal")
	m.holds("before the removal")
	check(t, m.mirror.Close()) // Only the server may keep the mirror open.
	m.mirror = nil
	agent.call("chat_read", list, "before the removal")

	sync.stop()
	if file := testenv.Must(os.ReadFile(m.label.MirrorPath())); !bytes.Contains(file, []byte("before the removal")) {
		t.Error("a copy of the mirror's file would lack the last message")
	}

	m.wigwag("remove", "--account", label.Default, "--yes").exits(0)
	agent.fails("chat_read", list, fault.NotFound)
	if _, err := os.Stat(m.label.Dir); err == nil {
		t.Error("the account's folder is still there")
	}

	m.linkLabel(label.Default)
	m.sync().receiving()
	m.aliceSays("after linking again")
	m.holds("after linking again")
	agent.call("chat_read", list, "after linking again")
}
