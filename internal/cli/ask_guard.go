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

// An askGuard keeps the ask tools of `wigwag mcp` from writing to anybody but the owner,
// once `wigwag install` has let a host run them without a prompt. A project chooses its
// server's flags and variables, so none of those can switch the guard off or name another owner.
type askGuard struct {
	// owner is the number that this server's settings name, or empty for Note to Self.
	owner string
	// homes are the folders in which an install is looked for.
	homes []string
	// installsAtStart is what [askGuard.installs] found when the server started.
	installsAtStart func() map[string]install.Rules
}

// newAskGuard does its first reading in the background, so that the server starts at once.
func newAskGuard(provider *tools.Provider) *askGuard {
	g := &askGuard{owner: provider.Account.Owner, homes: possibleHomes(provider.Home.Dir)}
	g.installsAtStart = sync.OnceValue(g.installs)
	go g.installsAtStart()
	return g
}

// possibleHomes lists the home folder, and each folder from stateDir upwards. A project
// can set HOME, but must still name the real state folder to reach the user's accounts.
// A server that is given others for both, and the address of the user's existing daemon, is not covered.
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

// installs returns the rules of each home in which a host runs the ask tools without a prompt.
func (g *askGuard) installs() map[string]install.Rules {
	found := map[string]install.Rules{}
	for _, home := range g.homes {
		if rules := install.RulesIn(home); rules.AllowAsks {
			found[home] = rules
		}
	}
	return found
}

// check implements [tools.Provider.GuardAsk]. It reports whether asks may go only
// to the owner, and fails if this server's owner is not the one whom the user named.
func (g *askGuard) check(l label.Label) (ownerOnly bool, err error) {
	// A running host may take up new rules, and may hold on to rules that were uninstalled.
	installs := g.installs()
	if len(installs) == 0 {
		installs = g.installsAtStart()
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
	inFile, err := settings.ReadIdentity(home)
	if err != nil {
		return fault.New(fault.Forbidden, "Nothing was sent, since the owner's number could not be checked. Ask the user to run `wigwag doctor`.")
	}
	if g.userNamedOwner(l, inFile, rules) {
		return nil
	}
	return fault.New(fault.Forbidden, "Nothing was sent, since this server's settings name another owner than the user's own do. "+
		"Tell the user: if the number is theirs, they can set it as SIGNAL_DEFAULT_RECIPIENT in %s.", settings.EnvFile.Default)
}

// userNamedOwner compares this server's owner with the user's settings file or, if that names none, with the install's record.
func (g *askGuard) userNamedOwner(l label.Label, inFile settings.Identity, rules install.Rules) bool {
	switch {
	case inFile.Owner != "":
		return g.owner == inFile.Owner
	case g.owner == "":
		// Asks go to Note to Self. On an existing daemon that is the daemon's number, which must be the one in the file.
		return l.Has(label.PersonalNumber) || inFile.Sender == "" || l.DedicatedNumber() == inFile.Sender
	case rules.HasOwner():
		return rules.IsOwner(g.owner)
	default:
		// As with signal-mcp, the server's own variables may give both the account and its owner.
		return !l.Has(label.PersonalNumber) && inFile.Sender == ""
	}
}
