package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// A toolset is a group of tools that users turn on by this name.
const (
	accountSet  = "account"
	chatsSet    = "chats"
	contactsSet = "contacts"
	sendsSet    = "sends"
	actionsSet  = "actions"
	filesSet    = "files"
	asksSet     = "asks"
	everySet    = "all"
)

var (
	toolsets = []string{accountSet, chatsSet, contactsSet, sendsSet, actionsSet, filesSet, asksSet, everySet}

	// These are on unless the user chooses toolsets.
	defaultWhenLinked = []string{accountSet, chatsSet, contactsSet, sendsSet, asksSet}
	// Somebody who points wigwag at their own signal-cli daemon has agreed to be
	// asked, but not to have agents read their chats.
	defaultOnDaemon = []string{asksSet}

	// grantTools are tools of signal-tools, which wigwag replaces, that wigwag lacks.
	// Settings that exclude them are accepted, so that they carry over.
	grantTools = []string{"signal_grant_create", "signal_grant_read", "signal_grant_revoke"}
)

// Selection is the settings that turn tools on and off.
type Selection struct {
	// Toolsets, if any, replace an account's default ones.
	Toolsets []string
	// Tools are on whatever their toolset, and ExcludeTools off whatever else is set.
	Tools, ExcludeTools []string
	// ReadOnly turns off every tool that changes anything.
	ReadOnly bool
}

// Check refuses a name that is no toolset or tool.
func (s Selection) Check() error {
	for _, name := range s.Toolsets {
		if !slices.Contains(toolsets, name) {
			return fmt.Errorf("there is no toolset %.40q; choose from %s", name, strings.Join(toolsets, ", "))
		}
	}
	var names []string
	for _, t := range new(Provider).All() {
		names = append(names, t.Name)
	}
	excluded := slices.DeleteFunc(slices.Clone(s.ExcludeTools), func(name string) bool { return slices.Contains(grantTools, name) })
	for _, name := range slices.Concat(s.Tools, excluded) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no tool %.40q; choose from %s", name, strings.Join(names, ", "))
		}
	}
	return nil
}

// ReadsChats reports whether agents may read l's history. With an existing
// daemon, wigwag stores that history only if they may.
func (s Selection) ReadsChats(l label.Label) bool { return s.allows(new(Provider).chatRead(), l) }

// allows reports whether t is on for the account l.
func (s Selection) allows(t *Tool, l label.Label) bool {
	if slices.Contains(s.ExcludeTools, t.Name) {
		return false
	}
	if s.ReadOnly && t.Class != Read {
		return false
	}
	on := s.toolsetsFor(l)
	return slices.Contains(on, t.Toolset) || slices.Contains(on, everySet) || slices.Contains(s.Tools, t.Name)
}

func (s Selection) toolsetsFor(l label.Label) []string {
	switch {
	case len(s.Toolsets) > 0:
		return s.Toolsets
	case l.Has(label.FullHistory):
		return defaultWhenLinked
	}
	return defaultOnDaemon
}
