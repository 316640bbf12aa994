package doctor

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/importer"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// checkAccount checks one Signal account: its link, mirror, service and receiver.
func (c *checker) checkAccount(ctx context.Context, l label.Label) {
	// A container's health check is a quick one, and must not call Signal's server every few seconds.
	var probed signalcli.Observation
	if !c.quick {
		probed = account.Probe(ctx, l)
	}
	status, err := receiver.Inspect(ctx, l)
	if err != nil {
		c.add(Problem, "link", err.Error(), "")
		return
	}
	if status.Linked != label.Linked {
		c.add(Problem, "link", "The account is "+string(status.Linked)+".", "Run `wigwag link --account "+l.Name+"`. Its history stays.")
		return
	}
	if l.Has(label.DaemonControl) {
		// This fails if the folder's path is too long for a socket.
		if _, err := l.Socket(); err != nil {
			c.add(Problem, "link", err.Error(), "")
		} else {
			c.add(OK, "link", "linked, in "+l.Dir, "")
		}
	}
	c.checkDatabaseFile(ctx, "mirror", l.MirrorPath(), "and start receiving again. The link stays, but history and open requests start afresh")
	start, restart := c.checkService(ctx, l)
	c.checkServer(status, probed)
	c.checkSendLimit(status.SendLimit)
	c.checkReceiving(status, start, restart)
	c.checkLosses(status)
	c.checkSignalToolsHistory(ctx, l, status, start)
}

// checkService checks the account's background service. It returns two next steps for
// the later checks to give: how to start a receiver, and how to start one again after a failure.
func (c *checker) checkService(ctx context.Context, l label.Label) (start, restart string) {
	services, err := autostart.Find(l)
	if err != nil {
		c.add(Notice, "service", err.Error(), "")
		start = "Run `wigwag sync --account " + l.Name + "`."
		return start, start
	}
	start = "Run `" + services.InstallCommand() + "`."
	switch {
	case services.SignalToolsInstalled():
		c.add(Problem, "service", "signal-tools has a service for this account, and the two cannot share it.", start)
		return start, start
	case !services.Installed():
		c.add(Notice, "service", "None is installed, so messages arrive only while you run `wigwag sync`.", start)
		return start, start
	}
	restart = "Read `" + services.Ours.Log + "`, then run `" + services.InstallCommand() + "`."
	c.judgeService(ctx, "service", services.Ours, start, restart)
	return start, restart
}

// checkServer reports an outage. The status lacks one that was found just now if the account has no mirror to keep it in.
func (c *checker) checkServer(s receiver.Status, probed signalcli.Observation) {
	const nextStep = "Check the network of the machine that runs signal-cli. Incoming messages wait on Signal's server."
	switch {
	case s.Lockout != "":
		c.add(Problem, "signal", s.Lockout.Cause()+", since "+formatTime(s.UnreachableSince)+", so nothing is sent or received.", asAdvice(s.Lockout.NextStep()))
	case probed.Lockout != "":
		c.add(Problem, "signal", probed.Lockout.Cause()+", so nothing is sent or received.", asAdvice(probed.Lockout.NextStep()))
	case !s.UnreachableSince.IsZero():
		c.add(Problem, "signal", "Signal's server has been unreachable since "+formatTime(s.UnreachableSince)+", so nothing is sent or received.", nextStep)
	case probed.Reach == signalcli.Unreachable:
		c.add(Problem, "signal", "Signal's server is unreachable, so nothing is sent or received.", nextStep)
	}
}

func (c *checker) checkSendLimit(limit *receiver.SendLimit) {
	if limit == nil {
		return
	}
	nextStep := "Wait until " + formatTime(limit.Until) + "."
	if limit.CaptchaCommand != "" {
		nextStep = "Run `" + limit.CaptchaCommand + "`, or wait until " + formatTime(limit.Until) + "."
	}
	c.add(Problem, "sending", "Signal has limited this account's sends since "+formatTime(limit.Since)+".", nextStep)
}

func (c *checker) checkReceiving(s receiver.Status, start, restart string) {
	switch {
	case s.SignalToolsPID != 0:
		c.add(Problem, "receiving", fmt.Sprintf("signal-tools is receiving (pid %d), so wigwag sees nothing new.", s.SignalToolsPID),
			"If you started it by hand, end it. "+start)
	case s.Service == receiver.Failed && s.NextStep != "":
		c.add(Problem, "receiving", "It failed: "+s.Error+".", asAdvice(s.NextStep)+" "+start)
	case s.Service == receiver.Failed:
		c.add(Problem, "receiving", "It failed: "+s.Error, restart)
	case s.Service == receiver.Starting:
		c.add(Notice, "receiving", "It is starting.", "Look again in a minute.")
	case s.Service != receiver.Running:
		c.add(Problem, "receiving", "Nothing is receiving ("+string(s.Service)+").", start)
	case s.NextStep != "":
		c.add(Problem, "receiving", s.Error+".", asAdvice(s.NextStep))
	case s.Lockout != "" && !s.HasOwnFault:
		c.add(Problem, "receiving", "Nothing arrives while Signal's server refuses signal-cli.", "Mend that first.")
	case !s.DisconnectedSince.IsZero():
		c.add(Problem, "receiving", "signal-cli has had no connection for receiving since "+formatTime(s.DisconnectedSince)+".",
			"It tries again within a minute. If this lasts, check any proxy or firewall, and update signal-cli.")
	case !s.Receiving:
		c.add(Problem, "receiving", s.Error, "wigwag keeps trying. Check the network, the disk and signal-cli.")
	case s.LastReceivedAt.IsZero():
		c.add(OK, "receiving", "up; nothing received yet", "")
	default:
		c.add(OK, "receiving", "up; last received "+formatTime(s.LastReceivedAt), "")
	}
}

// checkLosses reports messages that did not reach the mirror.
func (c *checker) checkLosses(s receiver.Status) {
	if gap := s.Gap; gap != nil {
		c.add(Notice, "gap", fmt.Sprintf("Messages from %s until %s may be missing: %s.", formatTime(gap.From), formatTime(gap.To), gap.Reason), "Your phone has them.")
	}
	if s.SetAside+s.Undecrypted > 0 {
		c.add(Notice, "envelopes", fmt.Sprintf("In the last two weeks wigwag could not read %d, and signal-cli could not open %d.", s.SetAside, s.Undecrypted),
			"Your phone has them. If the counts grow, update wigwag and signal-cli.")
	}
	if s.Untrusted > 0 {
		c.add(Problem, "trust", fmt.Sprintf("The safety number of %d sender(s) changed, so their messages wait.", s.Untrusted),
			"Run `wigwag trust --account "+c.account+"`.")
	}
}

// checkSignalToolsHistory reports on the database that signal-tools left in the account's folder, if there is one.
func (c *checker) checkSignalToolsHistory(ctx context.Context, l label.Label, s receiver.Status, start string) {
	path := l.SignalToolsMirrorPath()
	if _, err := os.Stat(path); err != nil {
		return
	}
	switch {
	case historyIsImported(ctx, l):
		c.add(Notice, "history", "The history of signal-tools was imported. "+path+" still holds it, expired messages too.",
			"Delete it, with its -wal and -shm files, unless you mean to go back.")
	case s.Service == receiver.Starting:
		c.add(Notice, "history", "The history of signal-tools is being imported.", "")
	default:
		c.add(Problem, "history", "The history of signal-tools is not imported yet. The receiver does that when it starts.", start)
	}
}

// historyIsImported is false if that cannot be told, so that nobody is advised to delete their only copy.
func historyIsImported(ctx context.Context, l label.Label) bool {
	m, err := mirror.OpenExisting(ctx, l.MirrorPath(), mirror.Options{})
	if err != nil {
		return false
	}
	defer m.Close()
	pending, err := importer.Pending(ctx, l, m)
	if err != nil {
		return false
	}
	return !pending
}

// formatTime takes the zero time, which ends a gap that is still open, as now.
func formatTime(t time.Time) string {
	if t.IsZero() {
		return "now"
	}
	return t.Local().Format("2006-01-02 15:04")
}
