package receiver

import (
	"errors"
	"os"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// installation is what the disk says about how an account is set up to receive.
type installation struct {
	// command installs the account's service.
	command string
	// programGone says that the installed service runs a program that is no longer there.
	programGone bool
	// These say that signal-tools, which wigwag replaces, has a service or a history for the account.
	signalToolsService, signalToolsHistory bool
}

func installationOf(account label.Label) installation {
	found := installation{command: "wigwag service install --account " + account.Name}
	_, err := os.Stat(account.SignalToolsMirrorPath())
	found.signalToolsHistory = err == nil

	services, err := autostart.Find(account)
	if err != nil {
		return found // Where no service can be found, none was installed.
	}
	found.command = services.InstallCommand()
	found.programGone = services.ProgramGone()
	found.signalToolsService = services.SignalToolsInstalled()
	return found
}

// afterMending ends the next step of a receiver that has failed. A service keeps the variables that it was installed with.
func (i installation) afterMending(status Status) string {
	if status.Service != Failed {
		return ""
	}
	return ", and then run `" + i.command + "`"
}

// nextStep is the first thing that the user should do about a status. There is
// no action where they can only wait, and no hint either where all is well.
func nextStep(account label.Label, status Status) (Action, fault.Wording) {
	installed := installationOf(account)
	absent := status.Service != Running && status.Service != Starting
	switch {
	case status.Linked != label.Linked:
		return Link, fault.Wordf("%s can link this account with `wigwag link --account %s`. Its history stays.", fault.TheUser, account.Name)
	case installed.programGone:
		return StartService, fault.Wordf("The wigwag that the service runs was moved or deleted. %s can run `%s` again.", fault.TheUser, installed.command)
	case absent && installed.signalToolsService:
		return StartService, fault.Wordf("signal-tools still has the service for this account, so wigwag sees nothing new. "+
			"%s can switch with `%s`, which keeps the link and imports the history.", fault.TheUser, installed.command)
	case status.SignalToolsPID != 0:
		return StartService, fault.Wordf("signal-tools is receiving for this account (pid %d), so wigwag sees nothing new. "+
			"%s can end it, then run `%s`, which keeps the link and imports the history.", status.SignalToolsPID, fault.TheUser, installed.command)
	case status.NextStep != "":
		return CheckService, fault.Wordf("Nothing is received: %s. %s can %s.",
			strings.TrimPrefix(status.Error, downPrefix), fault.TheUser, status.NextStep+installed.afterMending(status))
	case status.Lockout != "" && !status.HasOwnFault:
		return CheckService, fault.Wordf("%s, so nothing is sent or received. %s can %s.", describeOutage(status), fault.TheUser, status.Lockout.NextStep())
	case status.Service == Failed:
		return CheckService, fault.Wordf("Receiving failed. %s can run `wigwag doctor` for the next step.", fault.TheUser)
	case status.Service == NeverRun && installed.signalToolsHistory:
		return StartService, fault.Wordf("The history of signal-tools is imported when wigwag first receives. %s can run `%s`.", fault.TheUser, installed.command)
	case absent:
		return StartService, fault.Wordf("Nothing is receiving. %s can run `%s`, or `wigwag sync --account %s`.", fault.TheUser, installed.command, account.Name)
	case status.Service == Starting && status.SubscribedAt.IsZero() && installed.signalToolsHistory:
		return "", fault.Wordf("The history of signal-tools is being imported, so some of it may be missing for now.")
	case !status.UnreachableSince.IsZero() && !status.HasOwnFault:
		return "", fault.Wordf("%s, so nothing is sent or received. wigwag keeps trying. %s can check the network.", describeOutage(status), fault.TheUser)
	case !status.DisconnectedSince.IsZero():
		return "", fault.Wordf("%s, so new messages wait on Signal's server. It tries again within a minute.", describeOutage(status))
	case status.Service == Running && !status.Receiving:
		return "", fault.Wordf("Receiving is down, so the newest messages may be missing. wigwag keeps trying.")
	case status.Untrusted > 0:
		return "", fault.Wordf("A sender's safety number changed, so their messages wait. %s can run `wigwag trust --account %s`.", fault.TheUser, account.Name)
	}
	return "", fault.Wording{}
}

// nextStepForUnreadMirror is what the user should do about a mirror that could not be opened or read.
func nextStepForUnreadMirror(err error) (Action, fault.Wording) {
	if storage := fault.OfStorage(err); storage != nil {
		return CheckService, fault.Wordf("%s", storage.Message)
	}
	if _, isStray := errors.AsType[*sqlite.StrayLogError](err); isStray {
		return CheckService, fault.Wordf("The mirror's file was moved, emptied or replaced. %s can run `wigwag doctor` for the next step.", fault.TheUser)
	}
	return StartService, fault.Wordf("The mirror cannot be opened. If wigwag was updated, run `wigwag service install` again.")
}
