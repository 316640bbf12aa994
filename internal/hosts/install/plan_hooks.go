package install

import (
	"fmt"
	"path/filepath"
	"slices"
)

// How long a host lets `wigwag hook` run. The hook itself gives up sooner.
const (
	permissionHookSeconds = 600
	notifyHookSeconds     = 60
	// dayHookSeconds is for a hook that stays beside a dialog, and is given --timeout 24h.
	dayHookSeconds = 24*60*60 + 60
)

// A hookEvent is one event for which a host calls `wigwag hook`.
type hookEvent struct {
	name string
	// matcher picks tools or kinds of notification. It is empty for an event that takes none.
	matcher string
	// timeout is in the host's own unit.
	timeout int
	// flags are further flags of `wigwag hook`.
	flags []string
}

// addHooks has the host call `wigwag hook` for each event, if the user wants hooks.
func (p *plan) addHooks(file string, events ...hookEvent) {
	if !p.wantsHooks {
		return
	}
	command := []string{p.program(), "hook", p.Host.Name}
	if p.hub {
		// The key goes in a private file, since other users can read a command line.
		envFile := filepath.Join(p.installDir, "hub.env")
		p.add(change{place: at(envFile), value: fmt.Appendf(nil, "WIGWAG_URL=%s\nWIGWAG_KEY=%s\n", p.Endpoint, p.Key), holdsKey: true})
		command = append(command, "--env-file", envFile)
	}

	for _, event := range events {
		group := object{"hooks": []any{object{"type": "command", "command": shellLine(slices.Concat(command, event.flags)), "timeout": event.timeout}}}
		if event.matcher != "" {
			group["matcher"] = event.matcher
		}
		// The mark leaves out the program's path, so that it also finds a hook that the user added by hand.
		p.add(markedListItem(at(file, "hooks", event.name), group, " hook "+p.Host.Name))
	}
	p.note("The hooks reach your phone while you are away: `wigwag away on`, or /away from the phone. Your replies need `wigwag up`.")
	p.hasHooks = true
}
