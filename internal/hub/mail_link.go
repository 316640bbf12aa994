package hub

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

const mailAddressSetting = "mail_address"

const joinByMail = `

If you have a mailbox, also send one short email from it to
   %s
Keep that address as secret as the key. If you cannot use MCP, that email replaces steps 2 to 5: my messages then come by email, and you answer by replying to them. Otherwise email brings what you have not fetched for a few minutes.`

// MailInfo is how mail with an agent stands. Its JSON names are public interface.
type MailInfo struct {
	Address      string      `json:"address,omitempty" jsonschema:"Where the agent's join email came from."`
	LastSent     *MailResult `json:"last_sent,omitempty"`
	LastRefused  *MailResult `json:"last_refused,omitempty"`
	MailboxFault string      `json:"mailbox_fault,omitempty" jsonschema:"Why the hub's mailbox, or a mail in it, cannot be read."`
}

// MailResult is how one mail went.
type MailResult struct {
	OK     bool      `json:"ok"`
	Detail string    `json:"detail"`
	At     time.Time `json:"at"`
}

func mailInfo(a store.Agent) *MailInfo {
	info := MailInfo{Address: a.Mail.Address}
	if l := a.Mail; l.LastAt != 0 {
		info.LastSent = &MailResult{OK: l.LastOK, Detail: l.LastDetail, At: timeOf(l.LastAt)}
	}
	if l := a.Mail; l.RefusedAt != 0 {
		info.LastRefused = &MailResult{Detail: l.Refusal, At: timeOf(l.RefusedAt)}
	}
	if mayYetJoin := a.KeyDigest != "" && !a.KeyUsed; mayYetJoin || a.Mail.Address != "" {
		info.MailboxFault = a.Mail.MailboxFault
	}
	if info == (MailInfo{}) {
		return nil
	}
	return &info
}

// SaveMailAddress remembers the hub's address, or that it has none, for the command line's setup messages.
func (h *Hub) SaveMailAddress(ctx context.Context) error {
	settings := map[string]string{mailAddressSetting: h.mailAddress}
	if h.mailAddress == "" {
		settings[store.MailboxFaultSetting] = ""
	}
	return h.store.SaveSettings(ctx, settings)
}

// tokenAddress stores a new token, and returns the hub's address with it.
func tokenAddress(ctx context.Context, tx *store.Tx, hubAddress string, a store.Agent, t store.MailToken) (string, error) {
	token := secret.NewMailToken()
	t.Digest, t.AgentID, t.KeyDigest = secret.Digest(token), a.ID, a.KeyDigest
	return strings.Replace(hubAddress, "@", "+"+token+"@", 1), tx.AddMailToken(ctx, t)
}

// joinAddress is empty where mail is not set up.
func (h *Hub) joinAddress(ctx context.Context, tx *store.Tx, a store.Agent) (string, error) {
	settings, err := tx.Settings(ctx)
	hubAddress := cmp.Or(h.mailAddress, settings[mailAddressSetting])
	if err != nil || hubAddress == "" {
		return "", err
	}
	return tokenAddress(ctx, tx, hubAddress, a, store.MailToken{ChatID: a.ChatID})
}

// leaveMail goes with the end of a key: whoever held it must not be mailed new tokens.
func leaveMail(a *store.Agent) { a.Mail = store.MailLink{} }
