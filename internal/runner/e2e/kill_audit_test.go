package e2e

// This file compares what the owner wrote, what the hosts were given and what the chats hold.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
)

// A killHistory is a chat's messages, oldest first. A place is an index in it.
type killHistory []hub.ChatMessage

func (lane *killLane) history() (history killHistory) {
	for before, more := "", true; more; {
		page := api[hub.ChatPage](lane.desk, "GET", "/chats/"+lane.id+"/messages?limit=200"+before, nil)
		history = append(page.Messages, history...)
		if more = page.More; more {
			before = "&before=" + page.Messages[0].ID
		}
	}
	return history
}

// undone lists the owner's messages that wait for the lane's agent.
func (lane *killLane) undone(history killHistory) []hub.ChatMessage {
	owes := func(r hub.Recipient) bool { return r.Name == lane.agent && r.Expected && !r.Done }
	return slices.DeleteFunc(slices.Clone(history), func(m hub.ChatMessage) bool { return !slices.ContainsFunc(m.Recipients, owes) })
}

// isDrained also looks at hand-offs, for which the hub shows no receipt.
func (lane *killLane) isDrained() bool {
	history := lane.history()
	if len(lane.undone(history)) > 0 {
		return false
	}
	if lane.partner != nil && len(lane.partner.undone(history)) > 0 {
		return false // It may yet hand something over.
	}
	return len(lane.lost(history, lane.fates(history))) == 0
}

// A killFate is what became of one message.
type killFate struct {
	killTag
	// sentAt and answeredAt are places in the chat, and givenAt in the log of the agent's hosts.
	sentAt              int
	answeredAt, givenAt []int
	wasSteer            bool
}

// fates lists those of the lane's messages, in the order in which they were sent.
func (lane *killLane) fates(history killHistory) (fates []killFate) {
	events := acptest.Events(lane.t, lane.folder, "")
	for _, tag := range lane.tags {
		fate := killFate{killTag: tag}
		fate.sentAt = slices.IndexFunc(history, func(m hub.ChatMessage) bool {
			if tag.isHandOff {
				return m.Text == "SAY "+tag.text
			}
			return m.FromRole == "owner" && strings.HasSuffix(m.Text, tag.text)
		})
		if fate.sentAt < 0 && tag.isHandOff {
			continue // The turn that would have made it was cut short.
		}
		if fate.sentAt < 0 {
			lane.t.Fatalf("the hub took %s, and has lost it", tag.text)
		}
		for at, message := range history {
			if lane.isPost(message) {
				fate.answeredAt = append(fate.answeredAt, slices.Repeat([]int{at}, strings.Count(message.Text, tag.text))...)
			}
		}
		for at, event := range events {
			isGiven := event.Kind == "prompt" || event.Kind == "steer"
			if isGiven && strings.Contains(event.Last(), tag.text) {
				fate.givenAt = append(fate.givenAt, at)
				fate.wasSteer = event.Kind == "steer"
			}
		}
		fates = append(fates, fate)
	}
	slices.SortFunc(fates, func(x, y killFate) int { return x.sentAt - y.sentAt })
	return fates
}

func (lane *killLane) isPost(message hub.ChatMessage) bool {
	return message.From == lane.agent && message.Request == nil
}

func killIsNotice(post hub.ChatMessage) bool {
	return strings.HasPrefix(post.Text, "This turn was interrupted") || strings.HasPrefix(post.Text, "The turn could not start")
}

// lost lists the messages that have neither an answer nor a notice. A notice stands for one
// turn: its first message, those that steered it, and one more that was on its way to steer it.
func (lane *killLane) lost(history killHistory, fates []killFate) (lost []string) {
	open := slices.DeleteFunc(slices.Clone(fates), func(fate killFate) bool { return len(fate.answeredAt) > 0 })
	for at, notice := range history {
		if !lane.isPost(notice) || !killIsNotice(notice) {
			continue
		}
		room := 1
		if lane.steers {
			room = 2
		}
		open = slices.DeleteFunc(open, func(fate killFate) bool {
			switch {
			case fate.sentAt > at:
				return false
			case fate.wasSteer:
				return true
			}
			room--
			return room >= 0
		})
	}
	for _, fate := range open {
		lost = append(lost, fate.text)
	}
	return lost
}

func (l *killLoad) audit(lane *killLane) {
	history := lane.history()
	fates := lane.fates(history)
	var givenOrder, answeredOrder []int
	for _, fate := range fates {
		if len(fate.givenAt) > 1 || len(fate.answeredAt) > len(fate.givenAt) {
			l.t.Errorf("%s was given to %s %d times, and answered %d times", fate.text, lane.agent, len(fate.givenAt), len(fate.answeredAt))
		}
		// A note goes ahead of the queue, and other messages go ahead of a hand-off that is held.
		if !fate.isNote && !fate.isHandOff {
			givenOrder, answeredOrder = append(givenOrder, fate.givenAt...), append(answeredOrder, fate.answeredAt...)
		}
		if fate.isLong && !fate.wasSteer && len(fate.answeredAt) > 0 {
			lane.auditLongAnswer(history[:fate.answeredAt[0]+1])
		}
	}
	if !slices.IsSorted(givenOrder) || !slices.IsSorted(answeredOrder) {
		l.t.Errorf("%s was given its messages in the order %v, and answered in the order %v", lane.agent, givenOrder, answeredOrder)
	}
	lane.auditRepeats(history)
	for _, permission := range acptest.Events(l.t, lane.folder, "permission") {
		mayHave := []string{"reject", "cancelled"}
		if l.approved[permission.Last()] {
			mayHave = []string{"once", "cancelled"}
		}
		if !slices.Contains(mayHave, permission.Value) {
			l.t.Errorf("%s got %q for %s", lane.agent, permission.Value, permission.Last())
		}
	}
}

// killStreamedLine finds the time that a streamed line starts with.
var killStreamedLine = regexp.MustCompile(`\d{19} `)

// auditLongAnswer checks that the agent's last three posts in history have all the lines between them.
func (lane *killLane) auditLongAnswer(history killHistory) {
	const parts = 3
	posts := slices.DeleteFunc(slices.Clone(history), func(m hub.ChatMessage) bool { return !lane.isPost(m) })
	lines := 0
	for _, post := range posts[max(0, len(posts)-parts):] {
		lines += len(killStreamedLine.FindAllString(post.Text, -1))
	}
	if lines != killLongLines {
		lane.t.Errorf("a long answer of %s has %d of its %d lines", lane.agent, lines, killLongLines)
	}
}

// auditRepeats finds a part that came twice or out of its order, a hand-off that came twice, and a turn that ended twice.
func (lane *killLane) auditRepeats(history killHistory) {
	lastLine, seen := "", map[string]bool{}
	once := func(what string) {
		if seen[what] {
			lane.t.Errorf("%s posted %s twice", lane.agent, what)
		}
		seen[what] = true
	}
	for _, post := range history {
		if !lane.isPost(post) {
			continue
		}
		for _, line := range killStreamedLine.FindAllString(post.Text, -1) {
			if line <= lastLine {
				lane.t.Fatalf("%s posted the line %s after %s", lane.agent, line, lastLine)
			}
			lastLine = line
		}
		if post.ReplyingTo != "" {
			once("the end of the turn for " + post.ReplyingTo)
		}
		if strings.HasPrefix(post.Text, "SAY ") {
			once(post.Text)
		}
	}
}
