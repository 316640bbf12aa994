//go:build unix

package e2e

import (
	"crypto/rand"
	"os/exec"
	"strconv"
	"testing"

	signalphone "github.com/wigwag-mcp/wigwag/internal/bridge/signal"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// signalHandset is the Signal app of the owner. wigwag is a linked device of Robin's.
type signalHandset struct {
	t     *testing.T
	world *signalclitest.World
	label label.Label
	env   []string
	// compose starts a message of the owner's.
	compose func() signalclitest.Message
}

// newLinkedHandset is Robin's Note to Self, just after `wigwag link`. Nothing receives.
func newLinkedHandset(t *testing.T) *signalHandset {
	s := newUnlinkedHandset(t)
	s.useLabel(s.world.LinkedLabel(label.Default))
	return s
}

func newUnlinkedHandset(t *testing.T) *signalHandset {
	world := signalclitest.New(t)
	return &signalHandset{t: t, world: world, compose: signalclitest.NoteToSelf,
		env: []string{"HOME=" + t.TempDir(), "PATH=" + world.Install(), "WIGWAG_STATE_DIR=" + world.StateDir}}
}

func (s *signalHandset) useLabel(l label.Label) {
	s.label = l
	s.t.Cleanup(func() { check(s.t, daemon.Stop(l)) })
}

// newSignalHandset is Robin's Note to Self, for which `wigwag sync` runs throughout.
func newSignalHandset(t *testing.T) *signalHandset {
	s := newLinkedHandset(t)
	s.wigwag("sync")
	await(t, "the account to be receiving", func() bool {
		status := testenv.Must(receiver.Inspect(t.Context(), s.label))
		return status.Receiving && !status.RefreshedAt.IsZero()
	})
	return s
}

// newAlicesHandset is for an owner who has an account of her own.
func newAlicesHandset(t *testing.T) *signalHandset {
	s := newLinkedHandset(t)
	s.env = append(s.env, "SIGNAL_DEFAULT_RECIPIENT="+signalclitest.Alice.Number)
	s.compose = func() signalclitest.Message { return signalclitest.From(signalclitest.Alice) }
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
			message := shown{ID: call.Sent.Timestamp, Text: call.Text("message")}
			for _, file := range call.Files {
				message.Files = append(message.Files, fingerprint(file.Name, file.SHA256))
			}
			messages = append(messages, message)
		}
	}
	return messages
}

func (s *signalHandset) typingSigns() (signs []bool) {
	for _, call := range s.world.Calls("sendTyping") {
		signs = append(signs, !call.Bool("stop"))
	}
	return signs
}

func (s *signalHandset) write(text string)         { s.world.Deliver(s.compose().Text(text)) }
func (s *signalHandset) writeOnLaptop(text string) { s.world.Deliver(s.compose().Device(9).Text(text)) }

func (s *signalHandset) attach(text string, files ...attached) {
	message := s.compose().Text(text)
	for _, file := range files {
		listed := signalcli.Attachment{ID: rand.Text(), Filename: file.name, ContentType: file.mediaType, Size: int64(max(1, len(file.content)))}
		message = message.AttachingAs(listed, file.content)
	}
	s.world.Deliver(message)
}

func (s *signalHandset) quote(message shown, text string) {
	s.world.Deliver(s.compose().Quoting(signalclitest.Robin, message.ID, message.Text).Text(text))
}

func (s *signalHandset) pick(request shown, choice int)       { s.quote(request, strconv.Itoa(choice)) }
func (s *signalHandset) decline(request shown, reason string) { s.quote(request, reason) }

func (s *signalHandset) approve(request shown) {
	s.world.Deliver(s.compose().Reacting("👍", signalclitest.Robin, request.ID))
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
