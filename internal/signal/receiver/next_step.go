package receiver

import (
	"fmt"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// nextStep is the first thing that the user should do about s, if any.
func nextStep(l label.Label, s Status) (Action, string) {
	account := " --account " + l.Name
	install, programGone, theirService := "wigwag service install"+account, false, false
	if services, err := autostart.Find(l); err == nil { // where none can be found, none was installed
		install, programGone, theirService = services.InstallCommand(), services.ProgramGone(), services.SignalToolsInstalled()
	}
	_, err := os.Stat(l.SignalToolsMirrorPath())
	inherited := err == nil
	absent := s.Service != Running && s.Service != Starting
	switch {
	case s.Linked != label.Linked:
		return Link, fmt.Sprintf("The user can link this account with `wigwag link%s`. Its history stays.", account)
	case programGone:
		return StartService, fmt.Sprintf("The wigwag that the service runs was moved or deleted. The user can run `%s` again.", install)
	case absent && theirService:
		return StartService, fmt.Sprintf("signal-tools still has the service for this account, so wigwag sees nothing new. "+
			"The user can switch with `%s`, which keeps the link and imports the history.", install)
	case s.SignalToolsPID != 0:
		return StartService, fmt.Sprintf("signal-tools is receiving for this account (pid %d), so wigwag sees nothing new. "+
			"The user can end it, then run `%s`, which keeps the link and imports the history.", s.SignalToolsPID, install)
	case s.Service == Failed:
		return CheckService, "Receiving failed. The user can run `wigwag doctor` for the next step."
	case s.Service == NeverRun && inherited:
		return StartService, fmt.Sprintf("The history of signal-tools is imported when wigwag first receives. The user can run `%s`.", install)
	case absent:
		return StartService, fmt.Sprintf("Nothing is receiving. The user can run `%s`, or `wigwag sync%s`.", install, account)
	case s.Service == Starting && s.SubscribedAt.IsZero() && inherited:
		return "", "The history of signal-tools is being imported, so some of it may be missing for now."
	case s.Service == Running && !s.Receiving:
		return "", "Receiving is down, so the newest messages may be missing. wigwag keeps trying."
	case s.Untrusted > 0:
		return "", fmt.Sprintf("A sender's safety number changed, so their messages wait. The user can run `wigwag trust%s`.", account)
	}
	return "", ""
}
