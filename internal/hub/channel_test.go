package hub_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/outbox"
	"github.com/wigwag-mcp/wigwag/internal/hub/push"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// pager is a channel that the hub has never heard of. It pages with the text of each message of the owner's.
type pager struct {
	access *hub.ChannelAccess
	paged  chan string
}

func (p *pager) open(access *hub.ChannelAccess) hub.Channel {
	p.access = access
	return p
}

func (*pager) Kind() string              { return "pager" }
func (*pager) Policy() outbox.Policy     { return outbox.Policy{Timeout: time.Second, RetryFor: time.Hour} }
func (p *pager) Run(ctx context.Context) { p.access.Outbox.Run(ctx, p) }

func (p *pager) MessagePosted(ctx context.Context, tx *store.Tx, posting hub.Posting) error {
	if posting.Message.Text == "jam" {
		return fault.Invalid("The pager is jammed.")
	}
	return tx.QueueDelivery(ctx, store.Route{Kind: p.Kind(), TargetID: posting.Message.ID}, posting.Message, 0)
}

func (p *pager) Prepare(ctx context.Context, tx *store.Tx, delivery store.Delivery) (outbox.Attempt, error) {
	message, err := tx.MessageAt(ctx, delivery.OwnerID, delivery.Seq)
	return func(context.Context) outbox.Result {
		p.paged <- message.Text
		return outbox.Result{Done: true, Record: func(context.Context, *store.Tx) error { return nil }}
	}, err
}

func TestANewChannelQueuesWithTheMessageOrNotAtAll(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		ctx, stop := context.WithCancel(t.Context())
		s := must(store.Open(ctx, location))
		defer s.Close()
		channel := &pager{paged: make(chan string, 1)}
		h := hub.New(s, hub.Options{}, []hub.ChannelOpener{channel.open})
		owner := must(h.LocalOwner(ctx, ""))
		chatID := must(owner.AddAgent(ctx, hub.NewAgent{Name: "Ada"})).ChatID

		refused(t, errOf(owner.Post(ctx, chatID, hub.Post{Text: "jam"})), fault.InvalidArgument, "jammed")
		must(owner.Post(ctx, chatID, hub.Post{Text: "hello"}))
		equal(t, len(must(owner.Messages(ctx, chatID, hub.Window{}, 0)).Messages), 1)
		equal(t, must(h.Backlog(ctx)).Deliveries, map[string]store.Queue{"pager": {Queued: 1}})

		stopped := meanwhile(func() (any, error) {
			h.Run(ctx)
			return nil, nil
		})
		equal(t, <-channel.paged, "hello")
		stop()
		must(stopped())
		equal(t, must(h.Backlog(t.Context())).Deliveries, map[string]store.Queue{"pager": {}})
		equal(t, h.Activity().Attempts, map[string]outbox.Attempts{"pager": {Made: 1}})
	})
}

func TestAHubCannotBeMadeWithoutChannels(t *testing.T) {
	s := must(store.Open(t.Context(), hubtest.SQLite(t)))
	defer s.Close()
	defer func() {
		advice, _ := recover().(string)
		equal(t, strings.Contains(advice, "channels.NewHub"), true)
	}()
	hub.New(s, hub.Options{}, nil)
}

func TestAProcessThatSendsNothingQueuesForEveryChannel(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		h.Subscribe("https://push.example")
		setup := must(h.Owner.AddAgent(ctx, hub.NewAgent{Name: "Bot"}))
		joinToken := secret.MailTokenIn(mail.JoinAddressOf(setup))
		hubtest.Check(t, mail.Of(h.Hub).Take(ctx, mail.Incoming{Token: joinToken, From: "bot@example.org"}))
		must(wake.SetLink(ctx, must(h.SignInAgent(ctx, setup.Key)), "https://bot.example", ""))
		must(hubtest.RawDB(t, h.Location).ExecContext(ctx, `DELETE FROM deliveries`))

		command := channels.NewHub(h.Store, hub.Options{}, channels.Config{})
		must(must(command.LocalOwner(ctx, "")).Post(ctx, setup.ChatID, hub.Post{Text: "ping"}))
		must(must(command.SignInAgent(ctx, setup.Key)).Reply(ctx, hub.Reply{ChatID: setup.ChatID, Text: "pong"}))
		one := store.Queue{Queued: 1}
		equal(t, must(h.Backlog(ctx)).Deliveries, map[string]store.Queue{wake.Kind: one, push.Kind: one, mail.Kind: one})
	}, func(c *hubtest.Config) { c.Mail.Address = "hub@example.org" })
}

func TestExtrasStandBesideTheHubsOwnFields(t *testing.T) {
	recipient := hub.Recipient{
		AgentRef: hub.AgentRef{ID: "a", Name: "<Ada>"},
		Extras:   hub.Extras{wake.AgentExtra{}, mail.RecipientExtra{MailFailure: "{full}"}},
	}
	const rest = `"expected":false,"fetched":false,"done":false,"mail_failure":"{full}"}`
	equal(t, string(must(json.Marshal(recipient))), `{"agent_id":"a","name":"\u003cAda\u003e",`+rest)

	var unescaped strings.Builder
	encoder := json.NewEncoder(&unescaped)
	encoder.SetEscapeHTML(false)
	hubtest.Check(t, encoder.Encode(&recipient))
	equal(t, unescaped.String(), `{"agent_id":"a","name":"<Ada>",`+rest+"\n")
}
