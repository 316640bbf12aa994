package hub

// Progress is not a message: it is not stored, alerts nobody and counts against no limit.

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	// ProgressLifetime is how long a report is shown if no other follows.
	ProgressLifetime = 10 * time.Minute
	// turnReportLifetime lets a runner miss two heartbeats.
	turnReportLifetime = 3 * work.Heartbeat
)

// Progress is how an agent's turn in one chat is going, as its owner sees it.
type Progress struct {
	AgentID string `json:"agent_id"`
	ChatID  string `json:"chat_id"`
	Step    string `json:"step,omitempty"`
	Text    string `json:"text,omitempty" jsonschema:"The answer so far, or its end, as plain text."`
	// Kept and Done are set only in a [LiveEvent].
	Kept      int       `json:"kept,omitempty" jsonschema:"In an event: keep this many characters (code points) of the earlier text, and add text to them."`
	Done      bool      `json:"done,omitempty" jsonschema:"In an event: the turn is over, so take its progress away."`
	Queued    []string  `json:"queued,omitempty" jsonschema:"The ids of the messages that wait behind the turn."`
	StartedAt time.Time `json:"started_at,omitzero"`
	ActiveAt  time.Time `json:"active_at,omitzero" jsonschema:"When it last gave a sign of work."`
	Version   int64     `json:"version,omitempty" jsonschema:"Higher in a later state of the same agent and chat."`
}

// ReportProgress shows the owner what the agent is doing in a chat.
func (a *Agent) ReportProgress(ctx context.Context, report work.Report) error {
	entry, err := a.progressEntry(ctx, report)
	if err != nil {
		return err
	}
	now := a.hub.now()
	entry.Until = now.Add(ProgressLifetime)
	entry.Progress.StartedAt, entry.Progress.ActiveAt = now, now
	if earlier := a.hub.board.get(entry.boardKey); earlier.Until.After(now) {
		entry.Progress.StartedAt = earlier.Progress.StartedAt
	}
	a.showProgress(entry, report.Done)
	return nil
}

// ReportTurn is [Agent.ReportProgress] for a runner.
func (a *Agent) ReportTurn(ctx context.Context, report work.TurnReport) error {
	var in input
	if len(report.Queued) > work.MaxQueued {
		in.refuse("queued has %d ids, and the limit is %d. List the first of them.", len(report.Queued), work.MaxQueued)
	}
	for _, id := range report.Queued {
		in.storable("An id in queued", id, MaxName)
	}
	if in.err != nil {
		return in.err
	}
	entry, err := a.progressEntry(ctx, report.Report)
	if err != nil {
		return err
	}
	now := a.hub.now()
	entry.OfRunner = true
	entry.Until = now.Add(turnReportLifetime)
	entry.Progress.Queued = report.Queued
	entry.Progress.StartedAt = secondsBefore(now, report.RunningSeconds)
	entry.Progress.ActiveAt = secondsBefore(now, report.SilentSeconds)
	a.showProgress(entry, report.Done)
	return nil
}

// secondsBefore goes back a year at most, so that no number can make a time that JSON cannot hold.
func secondsBefore(now time.Time, seconds int64) time.Time {
	const year = 365 * 24 * 60 * 60
	return now.Add(-time.Duration(min(max(seconds, 0), year)) * time.Second)
}

// progressEntry checks a report, and starts its entry.
func (a *Agent) progressEntry(ctx context.Context, report work.Report) (boardEntry, error) {
	var in input
	step := in.optionalText("step", text.OneLine(report.Step), work.MaxLine)
	answer := in.optionalText("text", report.Text, work.MaxText)
	if in.err != nil {
		return boardEntry{}, in.err
	}
	chat, err := a.chat(ctx, a.hub.store.Reader, report.ChatID)
	if err != nil {
		return boardEntry{}, err
	}
	return boardEntry{
		boardKey: boardKey{OwnerID: a.self.OwnerID, AgentID: a.ID(), ChatID: chat.ID},
		Progress: Progress{AgentID: a.ID(), ChatID: chat.ID, Step: step, Text: answer},
	}, nil
}

func (a *Agent) showProgress(entry boardEntry, done bool) {
	if done {
		a.hub.board.endProgress(entry.OwnerID, entry.AgentID, entry.ChatID)
		return
	}
	a.hub.board.put(entry)
}

// Progress lists what the owner's agents are working on, in the order in which they began.
func (o *Owner) Progress() []Progress {
	listed := convert(o.hub.board.current(o.id), boardEntry.view)
	slices.SortFunc(listed, func(x, y Progress) int {
		return cmp.Or(x.StartedAt.Compare(y.StartedAt), cmp.Compare(x.AgentID, y.AgentID), cmp.Compare(x.ChatID, y.ChatID))
	})
	return listed
}

func (e boardEntry) view() Progress {
	view := e.Progress
	view.Step = text.RevealProse(view.Step)
	view.Text = text.RevealProse(view.Text)
	view.StartedAt = view.StartedAt.UTC().Truncate(time.Millisecond)
	view.ActiveAt = view.ActiveAt.UTC().Truncate(time.Millisecond)
	view.Version = e.Version
	return view
}
