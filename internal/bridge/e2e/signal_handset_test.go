//go:build unix

package e2e

import (
	"os/exec"
	"testing"

	signalphone "github.com/wigwag-mcp/wigwag/internal/bridge/signal"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// signalHandset is Robin's Note to Self. wigwag is a linked device, and `wigwag sync` runs throughout.
type signalHandset struct {
	t     *testing.T
	world *signalclitest.World
	label label.Label
	env   []string
}

func newSignalHandset(t *testing.T) *signalHandset {
	world := signalclitest.New(t)
	s := &signalHandset{t: t, world: world, label: world.LinkedLabel(label.Default),
		env: []string{"HOME=" + t.TempDir(), "PATH=" + world.Install(), "WIGWAG_STATE_DIR=" + world.StateDir}}
	t.Cleanup(func() { check(t, daemon.Stop(s.label)) })
	s.wigwag("sync")
	await(t, "the account to be receiving", func() bool {
		status := testenv.Must(receiver.Inspect(t.Context(), s.label))
		return status.Receiving && !status.RefreshedAt.IsZero()
	})
	return s
}

func (s *signalHandset) wigwag(args ...string) *process {
	cmd := exec.Command(testenv.Build(s.t, "cmd/wigwag"), args...)
	cmd.Env = s.env
	return start(s.t, cmd)
}

func (s *signalHandset) channel() string { return signalphone.Channel.ID }

func (s *signalHandset) serve(location string) *process {
	return s.wigwag("serve", "--signal", "--listen", "127.0.0.1:0", "--db", location).awaitLog("the bridge to Signal is")
}

func (s *signalHandset) screen() (messages []shown) {
	for _, call := range s.world.Calls("send") {
		if call.Sent.Timestamp != 0 {
			messages = append(messages, shown{ID: call.Sent.Timestamp, Text: call.Text("message")})
		}
	}
	return messages
}

func (s *signalHandset) write(text string) { s.world.Deliver(signalclitest.NoteToSelf().Text(text)) }

func (s *signalHandset) approve(request shown) {
	s.world.Deliver(signalclitest.NoteToSelf().Reacting("👍", signalclitest.Robin, request.ID))
	s.world.AwaitReceived()
}

func (s *signalHandset) hangAfterNextSend() { s.t.Cleanup(s.world.HangNext("send")) }

func (s *signalHandset) refuseAcks() (allow func()) {
	ctx := s.t.Context()
	database := testenv.Must(mirror.OpenExisting(ctx, s.label.MirrorPath(), mirror.Options{}))
	s.t.Cleanup(func() { _ = database.Close() })
	alter := func(statement string) {
		check(s.t, database.Update(ctx, func(tx mirror.Tx) error { return tx.Exec(statement) }))
	}
	alter(`CREATE TRIGGER hold BEFORE DELETE ON ask_words BEGIN SELECT RAISE(ABORT, 'held'); END`)
	return func() { alter(`DROP TRIGGER hold`) }
}
