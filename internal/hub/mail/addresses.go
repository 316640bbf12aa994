package mail

// An agent joins through one address and answers each mail through another. Each
// is the hub's own address with a token in it, and lasts as long as the agent's key.

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

const addressSetting = "mail_address"

// endedTokensKept is how long a mail to an address of an earlier key is still explained to the owner.
const endedTokensKept = 30 * 24 * time.Hour

// joinAdvice ends the setup message. Its argument is the join address.
const joinAdvice = `If you have a mailbox, also send one short email from it to
   %s
Keep that address as secret as the key. If you cannot use MCP, that email replaces steps 2 to 5: my messages then come by email, and you answer by replying to them. Otherwise email brings what you have not fetched for a few minutes.`

// SaveAddress remembers the hub's address, or that it has none. The server calls
// it, so that commands can put a join address in their setup messages.
func (c *Channel) SaveAddress(ctx context.Context) error {
	settings := map[string]string{addressSetting: c.config.Address}
	if c.config.Address == "" {
		settings[store.MailboxFaultSetting] = "" // There is no mailbox left to be at fault.
	}
	return c.access.Store.SaveSettings(ctx, settings)
}

// StoredAddress returns what [Channel.SaveAddress] last saved.
func StoredAddress(ctx context.Context, r store.Reader) (string, error) {
	settings, err := r.Settings(ctx)
	return settings[addressSetting], err
}

// KeyIssued gives the agent a join address, where mail is set up.
func (c *Channel) KeyIssued(ctx context.Context, tx *store.Tx, agent store.Agent) (hub.SetupPart, error) {
	settings, err := tx.Settings(ctx)
	if err != nil {
		return hub.SetupPart{}, err
	}
	hubAddress := cmp.Or(c.config.Address, settings[addressSetting])
	if hubAddress == "" {
		return hub.SetupPart{}, nil
	}
	joinAddress, err := newTokenAddress(ctx, tx, hubAddress, agent, store.MailToken{ChatID: agent.ChatID})
	if err != nil {
		return hub.SetupPart{}, err
	}
	return hub.SetupPart{Postscript: fmt.Sprintf(joinAdvice, joinAddress), Extra: SetupExtra{JoinAddress: joinAddress}}, nil
}

// KeyEnded forgets the agent's own address, since whoever held the key must not be mailed new tokens.
func (*Channel) KeyEnded(_ context.Context, _ *store.Tx, agent *store.Agent) error {
	agent.Mail = store.MailLink{}
	return nil
}

// newTokenAddress makes a token that stands for the chat and message in meaning,
// binds it to the agent's key, and returns the hub's address with it.
func newTokenAddress(ctx context.Context, tx *store.Tx, hubAddress string, agent store.Agent, meaning store.MailToken) (string, error) {
	token := secret.NewMailToken()
	meaning.Digest = secret.Digest(token)
	meaning.AgentID = agent.ID
	meaning.KeyDigest = agent.KeyDigest
	if err := tx.AddMailToken(ctx, meaning); err != nil {
		return "", err
	}
	user, domain, _ := strings.Cut(hubAddress, "@")
	return user + "+" + token + "@" + domain, nil
}

// mailedNoticesKept is how long the text of a mail with no message is remembered. Any other goes with its message.
const mailedNoticesKept = 30 * 24 * time.Hour

// PruneSteps dates the tokens whose key has ended, and removes those that were dated long ago, and old notices.
func (*Channel) PruneSteps(now time.Time) []hub.PruneStep {
	return []hub.PruneStep{
		func(ctx context.Context, tx *store.Tx, limit int) (int, error) {
			return tx.EndMailTokens(ctx, now.UnixMilli(), limit)
		},
		func(ctx context.Context, tx *store.Tx, limit int) (int, error) {
			return tx.PruneMailTokens(ctx, now.Add(-endedTokensKept).UnixMilli(), limit)
		},
		func(ctx context.Context, tx *store.Tx, limit int) (int, error) {
			return tx.PruneMailedNotices(ctx, now.Add(-mailedNoticesKept).UnixMilli(), limit)
		},
	}
}

// AwaitAddresses waits until no agent's addresses are off after a restore, and
// returns false if ctx ends first. Reading the mailbox before then would refuse
// those agents' mail for good.
func (c *Channel) AwaitAddresses(ctx context.Context) bool {
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	var allOn, warned bool
	c.access.Scheduler.Repeat(waiting, Kind, "look for mail addresses that are off", func() (int64, error) {
		someOff, err := c.access.Store.HasMailOff(ctx)
		if err != nil {
			return loop.Never, err
		}
		if !someOff {
			allOn = true
			stop()
		} else if !warned {
			warned = true
			c.access.Log.Warn("the mailbox is not read until the keys that the restore left off are turned on, replaced or disabled")
		}
		return loop.Never, nil
	})
	return allOn
}
