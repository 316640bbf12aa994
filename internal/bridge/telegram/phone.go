// Package telegram is the bridge's phone for Telegram: a private chat with a bot of the owner's own.
//
// It polls the Bot API, so it needs no public address. All that it must not lose
// is in the hub's database, through package botchat, and an update is confirmed to
// Telegram only once it is stored there. Package match decides what a reply means.
//
// Only the paired account counts, and only in its private chat with the bot. Anyone else gets no answer.
package telegram

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/botchat"
)

// Channel describes Telegram. A part nearly always fits in one message, with its gutters. The progress message stands for a typing sign.
var Channel = bridge.Channel{ID: "telegram", Title: "Telegram", Gateway: "Telegram", PartLength: 3500}

// Config is what a phone is made from.
type Config struct {
	API  API
	Chat botchat.Chat
	// Folder is where the bot's lock is kept. Without one, a restart after a crash waits for the hub's lease to run out.
	Folder string
	Log    *slog.Logger
}

// Phone implements [bridge.Phone], which documents its methods.
type Phone struct {
	api  API
	chat botchat.Chat
	log  *slog.Logger
	lock *botLock
	pace *pace

	// workers are the poller and the sender of queued calls.
	workers sync.WaitGroup
	// changed wakes the bridge, and callQueued that sender.
	changed    func()
	callQueued chan struct{}
	// problem is why the last poll failed, or "".
	problem atomic.Value
	// unrecorded counts the sends that are under way, whose messages the owner may already see.
	unrecorded atomic.Int32

	// unacknowledged is the message that Next returned last.
	unacknowledged queuedMessage
	// shownTurns belongs to the goroutine that calls ShowTurns. It is by the id of the progress message.
	shownTurns map[int]shownTurn
}

var (
	_ bridge.Phone         = (*Phone)(nil)
	_ bridge.PairedPhone   = (*Phone)(nil)
	_ bridge.ProgressPhone = (*Phone)(nil)
)

// NewPhone returns the phone of a bot. It opens and sends nothing.
func NewPhone(config Config) *Phone {
	return &Phone{
		api: config.API, chat: config.Chat, log: config.Log, lock: newBotLock(config.Folder, config.API.BotID()), pace: newPace(),
		changed: func() {}, callQueued: make(chan struct{}, 1), shownTurns: map[int]shownTurn{},
	}
}

func (p *Phone) Channel() bridge.Channel { return Channel }

func (p *Phone) Lock(context.Context) (holder string, err error) { return p.lock.take() }

// Unlock first waits for the poller, whose context has ended, so that the next holder meets no other.
func (p *Phone) Unlock() error {
	p.workers.Wait()
	return p.lock.release()
}

func (p *Phone) Attach(ctx context.Context, _ string) (holder string, err error) {
	return p.lock.holder, p.chat.UseBot(ctx, p.api.BotID(), "")
}

// Watch starts the polling too, since only the holder of the lease may poll.
func (p *Phone) Watch(ctx context.Context, changed func()) error {
	p.changed = changed
	p.problem.Store("")
	p.workers.Go(func() { p.poll(ctx) })
	p.workers.Go(func() { p.makeQueuedCalls(ctx) })
	return nil
}

func (p *Phone) Receive(context.Context) (problem string) {
	problem, _ = p.problem.Load().(string)
	return problem
}

func (p *Phone) Online(ctx context.Context) bool {
	const timeout = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, err := p.api.BotName(ctx)
	return !fault.Is(err, fault.Upstream) && !fault.Is(err, fault.Uncertain)
}

func (p *Phone) Pairing(ctx context.Context) (string, error) {
	to, err := p.pairing(ctx, p.chat.Read())
	if err != nil {
		return "", err
	}
	if to.isNobody() {
		return "", nil
	}
	return fmt.Sprint(to.userID, " ", to.since), nil
}

// A pairing is one account's time as the owner's. Its user id is also the id of its chat with the bot.
type pairing struct{ userID, since int64 }

func (to pairing) isNobody() bool { return to.userID == 0 }

func (p *Phone) pairing(ctx context.Context, r botchat.Reader) (pairing, error) {
	bot, err := r.Bot(ctx)
	if err != nil {
		return pairing{}, err
	}
	if bot.ID != p.api.BotID() {
		return pairing{}, nil
	}
	return pairing{userID: bot.UserID, since: bot.PairedAt}, nil
}

// updateFor runs fn unless the pairing has ended meanwhile, since nothing of one account's may be left to the next.
func (p *Phone) updateFor(ctx context.Context, to pairing, fn func(botchat.Tx) error) error {
	return p.chat.Update(ctx, func(tx botchat.Tx) error {
		current, err := p.pairing(ctx, tx.TelegramReader)
		if err != nil {
			return err
		}
		if current != to {
			return nil
		}
		return fn(tx)
	})
}
