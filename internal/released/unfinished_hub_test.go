//go:build unix

package released

// This file leaves a hub with work in its queues, and tests that a later version finishes that.

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const heldMail, deletedText = "Held by the limit.", "Deleted with its group."

// leaveWorkUnfinished acts on a hub that is stopped, since a running one would empty these queues at once.
func (m machine) leaveWorkUnfinished(outdatedID string) {
	t, ctx := m.t, m.t.Context()
	// Retention would take a day to get to it.
	execSQL(t, m.hub, `UPDATE messages SET sent_at = sent_at - $1 WHERE id = $2`, (48 * time.Hour).Milliseconds(), outdatedID)
	s := must(store.Open(ctx, m.hub))
	defer s.Close()
	options := hub.Options{Retention: 24 * time.Hour, Limits: hub.Limits{MessagesPerHour: 1}, Log: logTo(t)}
	h := channels.NewHub(s, options, channels.Config{Mail: mail.Config{Address: hubAddress}})
	check(t, h.Tidy(ctx))

	var chatty hubtest.Setup
	m.RunJSON(&chatty, "agent", "add", "Chatty", "--owner=Robin")
	for _, words := range []string{"Within the limit.", heldMail} {
		check(t, mail.Of(h).Take(ctx, mail.Incoming{Token: tokenIn(chatty.JoinAddress), From: "chatty@wigwag.test", Identity: words, Text: words}))
	}
	leaveErasureUnfinished(t, must(h.LocalOwner(ctx, "Robin")))
}

// leaveErasureUnfinished deletes a group and one of its agents. Their rows are hidden, and yet to be erased.
func leaveErasureUnfinished(t *testing.T, owner *hub.Owner) {
	ctx := t.Context()
	doomed := must(owner.AddAgent(ctx, hub.NewAgent{Name: "Doomed"}))
	groupID := must(owner.AddGroup(ctx, "Doomed group", []string{"Doomed", "Pilot"}))
	must(owner.Post(ctx, groupID, hub.Post{Text: deletedText}))
	check(t, owner.DeleteChat(ctx, groupID))
	check(t, owner.RemoveAgent(ctx, doomed.AgentID))
}

// tokenIn returns what follows the + in an address of the hub's.
func tokenIn(address string) string {
	mailbox, _, _ := strings.Cut(address, "@")
	_, token, _ := strings.Cut(mailbox, "+")
	return token
}

func TestAStoredHubFinishesWhatItHadBegun(t *testing.T) {
	t.Parallel()
	eachLaterRelease(t, func(t *testing.T, r release) {
		for _, e := range engines {
			t.Run(e.name, func(t *testing.T) {
				location := e.load(t, r)
				s := must(store.Open(t.Context(), location))
				defer s.Close()
				frozenAt := fromLines[probe](r.read(e.probesFile()))[0].At
				options := hub.Options{Now: func() time.Time { return frozenAt }, Log: logTo(t)}
				// It gets no channel that would call the stored addresses.
				h := hub.New(s, options, []hub.ChannelOpener{mail.Opener(mail.Config{Address: hubAddress})})

				ctx, stopHub := context.WithCancel(t.Context())
				var running sync.WaitGroup
				running.Go(func() { h.Run(ctx) })
				defer running.Wait()
				defer stopHub()
				awaitRow(t, location, `messages WHERE text = '`+heldMail+`'`)
				for _, left := range []string{`held_mails`, `departures`, `chats WHERE deleted`, `agents WHERE deleted`, `messages WHERE text = '` + deletedText + `'`} {
					awaitNoRow(t, location, left)
				}
			})
		}
	})
}
