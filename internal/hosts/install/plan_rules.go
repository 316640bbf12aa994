package install

import (
	"fmt"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

// promptFreeTools names the tools that a host may run without asking the user.
func (p *plan) promptFreeTools() []string { return slices.Concat(p.Reads, p.Asks) }

// allowTools adds a rule to a host's allow list for each prompt-free tool. The tool's name fills the %s of ruleFormat.
func (p *plan) allowTools(list place, ruleFormat string) {
	for _, tool := range p.promptFreeTools() {
		p.add(listItem(list, fmt.Sprintf(ruleFormat, tool)))
	}
}

// listItem is the change that adds value to a list, unless an equal item is there.
func listItem(list place, value any) change {
	return markedListItem(list, value, config.Text(value))
}

// markedListItem is the change that adds value to a list, unless the user has an item that holds the text mark.
func markedListItem(list place, value any, mark string) change {
	return change{place: list, Mark: mark, value: value, UserMayOverride: true}
}
