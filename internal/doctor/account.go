package doctor

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/importer"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

func (e *exam) checkAccount(ctx context.Context, l label.Label) {
	status, err := receiver.Inspect(ctx, l)
	switch {
	case err != nil:
		e.add(Problem, "link", err.Error(), "")
		return
	case status.Linked != label.Linked:
		e.add(Problem, "link", "The account is "+string(status.Linked)+".", "Run `wigwag link --account "+l.Name+"`. Its history stays.")
		return
	case l.Has(label.DaemonControl):
		if _, err := l.Socket(); err != nil {
			e.add(Problem, "link", err.Error(), "")
		} else {
			e.add(OK, "link", "linked, in "+l.Dir, "")
		}
	}
	e.checkFile(ctx, "mirror", l.MirrorPath(), "and start receiving again. The link stays, but history and open requests start afresh")
	start, restart := e.checkService(ctx, l)
	e.checkReceiving(status, start, restart)
	e.checkLosses(status)
	e.checkInherited(ctx, l, status, start)
}

// checkService returns the steps that start a receiver: for the first time, and after a failure.
func (e *exam) checkService(ctx context.Context, l label.Label) (start, restart string) {
	services, err := autostart.Find(l)
	if err != nil {
		e.add(Note, "service", err.Error(), "")
		start = "Run `wigwag sync --account " + l.Name + "`."
		return start, start
	}
	start = "Run `" + services.InstallCommand() + "`."
	switch {
	case services.SignalToolsInstalled():
		e.add(Problem, "service", "signal-tools has a service for this account, and the two cannot share it.", start)
		return start, start
	case !services.Installed():
		e.add(Note, "service", "None is installed, so messages arrive only while you run `wigwag sync`.", start)
		return start, start
	}
	restart = "Read `" + services.Ours.Log + "`, then run `" + services.InstallCommand() + "`."
	e.judgeService(ctx, "service", services.Ours, start, restart)
	return start, restart
}

func (e *exam) checkReceiving(s receiver.Status, start, restart string) {
	switch {
	case s.SignalToolsPID != 0:
		e.add(Problem, "receiving", fmt.Sprintf("signal-tools is receiving (pid %d), so wigwag sees nothing new.", s.SignalToolsPID),
			"If you started it by hand, end it. "+start)
	case s.Service == receiver.Failed:
		e.add(Problem, "receiving", "It failed: "+s.Error, restart)
	case s.Service == receiver.Starting:
		e.add(Note, "receiving", "It is starting.", "Look again in a minute.")
	case s.Service != receiver.Running:
		e.add(Problem, "receiving", "Nothing is receiving ("+string(s.Service)+").", start)
	case !s.Receiving:
		e.add(Problem, "receiving", s.Error, "wigwag keeps trying. Check the network, the disk and signal-cli.")
	case s.LastReceivedAt.IsZero():
		e.add(OK, "receiving", "up; nothing received yet", "")
	default:
		e.add(OK, "receiving", "up; last received "+when(s.LastReceivedAt), "")
	}
}

func (e *exam) checkLosses(s receiver.Status) {
	if gap := s.Gap; gap != nil {
		e.add(Note, "gap", fmt.Sprintf("Messages from %s until %s may be missing: %s.", when(gap.From), when(gap.To), gap.Reason), "Your phone has them.")
	}
	if s.SetAside+s.Undecrypted > 0 {
		e.add(Note, "envelopes", fmt.Sprintf("In the last two weeks wigwag could not read %d, and signal-cli could not open %d.", s.SetAside, s.Undecrypted),
			"Your phone has them. If the counts grow, update wigwag and signal-cli.")
	}
	if s.Untrusted > 0 {
		e.add(Problem, "trust", fmt.Sprintf("The safety number of %d sender(s) changed, so their messages wait.", s.Untrusted),
			"Run `wigwag trust --account "+e.account+"`.")
	}
}

func (e *exam) checkInherited(ctx context.Context, l label.Label, s receiver.Status, start string) {
	path := l.SignalToolsMirrorPath()
	if _, err := os.Stat(path); err != nil {
		return
	}
	pending := true
	if m, err := mirror.OpenExisting(ctx, l.MirrorPath(), mirror.Options{}); err == nil {
		pending, err = importer.Pending(ctx, l, m)
		pending = pending || err != nil
		_ = m.Close()
	}
	switch {
	case !pending:
		e.add(Note, "history", "The history of signal-tools was imported. "+path+" still holds it, expired messages too.",
			"Delete it, with its -wal and -shm files, unless you mean to go back.")
	case s.Service == receiver.Starting:
		e.add(Note, "history", "The history of signal-tools is being imported.", "")
	default:
		e.add(Problem, "history", "The history of signal-tools is not imported yet. The receiver does that when it starts.", start)
	}
}

func when(t time.Time) string {
	if t.IsZero() {
		return "now"
	}
	return t.Local().Format("2006-01-02 15:04")
}
