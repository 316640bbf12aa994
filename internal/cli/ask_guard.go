package cli

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hosts/install"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

// An askGuard keeps a server's ask tools to the owner once `wigwag install` has
// let a host run them unasked. A project chooses its server's flags and
// variables, so none of those can switch the guard off or name another owner.
type askGuard struct {
	// owner is whom this server's settings name, or empty for Note to Self.
	owner string
	// homes are the folders whose installs count.
	homes []string
	// atStart is kept, since a running host may hold on to rules that are uninstalled.
	atStart func() map[string]install.Rules
}

// newAskGuard does its first reading in the background, so that the server starts at once.
func newAskGuard(provider *tools.Provider) *askGuard {
	g := &askGuard{owner: provider.Account.Owner, homes: possibleHomes(provider.Home.Dir)}
	g.atStart = sync.OnceValue(g.installs)
	go g.atStart()
	return g
}

// possibleHomes are the home folder and, since a project can set HOME, each folder above the accounts.
func possibleHomes(stateDir string) []string {
	var homes []string
	if home, err := os.UserHomeDir(); err == nil {
		homes = append(homes, home)
	}
	if resolved, err := filepath.EvalSymlinks(stateDir); err == nil {
		stateDir = resolved
	}
	for dir := stateDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !slices.Contains(homes, dir) {
			homes = append(homes, dir)
		}
	}
	return homes
}

// installs returns the rules of each home in which asks run unasked.
func (g *askGuard) installs() map[string]install.Rules {
	found := map[string]install.Rules{}
	for _, home := range g.homes {
		if rules := install.RulesIn(home); rules.AllowAsks {
			found[home] = rules
		}
	}
	return found
}

// check implements [tools.Provider.GuardAsk]. It looks anew, since a host may take up new rules while it runs.
func (g *askGuard) check(l label.Label) (ownerOnly bool, err error) {
	installs := g.installs()
	if len(installs) == 0 {
		installs = g.atStart()
	}
	for home, rules := range installs {
		if err := g.checkOwner(l, home, rules); err != nil {
			return true, err
		}
	}
	return len(installs) > 0, nil
}

// checkOwner refuses an owner whom the user has not named, in the settings file or to `wigwag install`.
func (g *askGuard) checkOwner(l label.Label, home string, rules install.Rules) error {
	filed, err := settings.ReadIdentity(home)
	if err != nil {
		return fault.New(fault.Forbidden, "Nothing was sent, since the owner's number could not be checked. Ask the user to run `wigwag doctor`.")
	}
	var named bool
	switch {
	case filed.Owner != "":
		named = g.owner == filed.Owner
	case g.owner == "":
		// Note to Self goes to the daemon's number, so that must not have been changed.
		named = l.Has(label.PersonalNumber) || filed.Sender == "" || l.DedicatedNumber() == filed.Sender
	case rules.HasOwner():
		named = rules.IsOwner(g.owner)
	default:
		// As with signal-mcp, the server's own variables may give both the account and its owner.
		named = !l.Has(label.PersonalNumber) && filed.Sender == ""
	}
	if named {
		return nil
	}
	return fault.New(fault.Forbidden, "Nothing was sent, since this server's settings name another owner than the user's own do. "+
		"Tell the user: if the number is theirs, they can set it as SIGNAL_DEFAULT_RECIPIENT in %s.", settings.EnvFile.Default)
}
