package runner

// Three kinds of message start a turn only once the owner has approved: a hand-off from an agent
// that is not trusted, one that has waited for long, and one that a different runner may have begun.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// trusts reports whether an agent's hand-off needs no approval: the owner has named it, or this runner runs it.
func (r *run) trusts(handOff work.Message) bool {
	isSender := func(name string) bool { return text.FoldMention(name) == text.FoldName(handOff.From) }
	if slices.ContainsFunc(r.grants().TrustedAgents, isSender) {
		return true
	}
	sender := r.runner.find(handOff.FromAgentID)
	return sender != nil && sender.stillHasItsKey(r.ctx)
}

// hold asks the owner whether to start tasks. Other messages go ahead meanwhile.
func (c *chat) hold(tasks []*task, ask work.Ask) {
	c.mu.Lock()
	c.held = append(c.held, tasks...)
	scope := c.scope
	c.mu.Unlock()

	c.run.workers.Go(func() {
		outcome, err := c.ask(scope, ask)
		if scope.Err() != nil {
			return // A /stop has set them aside, or the next run gets them.
		}
		switch {
		case err != nil:
			c.dropHeld(tasks)
			const notShown = "These could not be shown for your approval, so they were set aside. Send them again if you still want them."
			c.say(notShown+listTasks(tasks), idsOf(tasks)...)
		case outcome.Status == request.Approved:
			c.addToQueue(scope, tasks)
		default:
			c.dropHeld(tasks)
			c.clearMessages(idsOf(tasks))
		}
	})
}

func (c *chat) dropHeld(tasks []*task) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.held = slices.DeleteFunc(c.held, func(held *task) bool { return slices.Contains(tasks, held) })
}

func (c *chat) handOffRequest(t *task) work.Ask {
	setup := c.run.setup()
	subject := fmt.Sprintf("Let %s hand the work below to %s, which runs %s in %s.",
		request.QuoteName(t.From), request.QuoteName(setup.Name), c.run.host.Title, request.QuoteName(setup.Folder))
	if len(t.Files) > 0 {
		subject += " It comes with " + describeFiles(t.Files) + "."
	}
	if t.isStale() {
		subject += " It has waited " + describeDuration(t.age()) + "."
	}
	if t.Inherited {
		subject += " " + mayHaveBegun
	}
	return work.Ask{Kind: request.Approval, Subject: transcript.Clean(subject), Context: t.Text}
}

// describeFiles quotes each name, since another agent chose it.
func describeFiles(files []attachment.File) string {
	const length = 60
	var names []string
	for _, file := range files {
		names = append(names, request.QuoteName(transcript.Line(file.Name, length)))
	}
	if len(names) == 1 {
		return "the file " + names[0]
	}
	return "the files " + strings.Join(names, ", ")
}

const mayHaveBegun = "It was sent while another wigwag up ran this agent, and that may have done part of the work."

func (c *chat) inheritedRequest(tasks []*task) work.Ask {
	subject := fmt.Sprintf("Have %s start on what is below. %s", request.QuoteName(c.run.setup().Name), mayHaveBegun)
	return work.Ask{Kind: request.Approval, Subject: subject, Context: listTasks(tasks)}
}

func (c *chat) staleRequest(tasks []*task) work.Ask {
	what := "the message below, which has"
	if len(tasks) > 1 {
		what = fmt.Sprintf("the %d messages below, of which the first has", len(tasks))
	}
	age := describeDuration(tasks[0].age())
	subject := fmt.Sprintf("Start on %s waited %s for %s to be back.", what, age, request.QuoteName(c.run.setup().Name))
	return work.Ask{Kind: request.Approval, Subject: subject, Context: listTasks(tasks)}
}
