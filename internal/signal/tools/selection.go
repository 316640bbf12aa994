package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// Toolsets.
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

	usualWhenLinked = []string{accountSet, chatsSet, contactsSet, sendsSet, asksSet}
	// The users of an existing daemon never offered their history.
	usualOnDaemon = []string{asksSet}

	// grantTools are those of signal-tools that wigwag lacks. Settings that turn them off still hold.
	grantTools = []string{"signal_grant_create", "signal_grant_read", "signal_grant_revoke"}
)

// Selection is the settings that turn tools on and off.
type Selection struct {
	// Toolsets, if any, replace a label's usual ones.
	Toolsets, Tools, ExcludeTools []string
	ReadOnly                      bool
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

// ReadsChats reports whether agents may read l's history, which an existing daemon's receiver keeps only then.
func (s Selection) ReadsChats(l label.Label) bool { return s.allows(new(Provider).chatRead(), l) }

func (s Selection) allows(t *Tool, l label.Label) bool {
	on := s.Toolsets
	switch {
	case slices.Contains(s.ExcludeTools, t.Name), s.ReadOnly && t.Class != Read:
		return false
	case len(on) == 0 && !l.Has(label.FullHistory):
		on = usualOnDaemon
	case len(on) == 0:
		on = usualWhenLinked
	}
	return slices.Contains(on, t.Toolset) || slices.Contains(on, everySet) || slices.Contains(s.Tools, t.Name)
}
