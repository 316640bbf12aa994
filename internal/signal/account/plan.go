package account

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Plan is a write that passed every check, with all that a person needs to judge it.
type Plan struct {
	Label  string
	Action Action
	Chat   mirror.Chat
	// Members is set for a group.
	Members []mirror.Person
	// Subject is the message acted on or quoted, if any.
	Subject *mirror.Message
	Text    string
	// Emoji is the reaction to set or remove.
	Emoji string
	// Files describes the files to send.
	Files []files.Checked
	// copies are private copies of Files. They are what is hashed and sent, so a file cannot change after its approval.
	copies *files.Batch
}

// Pin is a hash of the plan, which changes when a person might judge it differently. An approval holds for one pin.
func (p *Plan) Pin() string {
	members := make([]string, len(p.Members))
	for i, member := range p.Members {
		members[i] = member.ID
	}
	slices.Sort(members)
	facts := []any{p.Label, p.Action, p.Chat.ID, p.Chat.Name, p.Chat.Number, p.Chat.TimerSeconds, members, p.Text, p.Emoji}
	if subject := p.Subject; subject != nil {
		facts = append(facts, subject.ID, subject.From.Name, subject.Shown, subject.Files)
	}
	for _, file := range p.Files {
		facts = append(facts, file.Path, file.Name, file.Size, file.SHA256)
	}
	return digest(facts...)
}

// digest hashes the JSON of facts. The journal stores such hashes, so the encoding must not change.
func digest(facts ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(facts) // Plain data always encodes, and writing to a hash cannot fail.
	return hex.EncodeToString(hash.Sum(nil))
}

// Plan checks a write and changes nothing.
func (a *Account) Plan(ctx context.Context, asked Write) (*Plan, error) {
	write, err := a.clean(ctx, asked)
	if err != nil {
		return nil, err
	}
	plan, err := a.planWithFiles(ctx, write)
	if err != nil {
		return nil, err
	}
	plan.discardCopies()
	return plan, nil
}

// planWithFiles makes every check of a clean write, and copies its files. Call [Plan.discardCopies] afterwards.
func (a *Account) planWithFiles(ctx context.Context, write cleanWrite) (*Plan, error) {
	plan, err := a.planFromMirror(ctx, write)
	if err != nil {
		return nil, err
	}
	if write.Attach != nil {
		plan.copies, err = a.places.Stage(ctx, files.StoreOf(a.Label), *write.Attach)
		if err != nil {
			return nil, err
		}
		plan.Files = plan.copies.Files
	}
	if err := a.protectRequests(ctx, plan); err != nil {
		plan.discardCopies()
		return nil, err
	}
	return plan, nil
}

func (p *Plan) discardCopies() {
	if p.copies != nil {
		p.copies.Close()
	}
}

// planFromMirror checks a write against its chat and subject as they are now. It leaves the files out.
func (a *Account) planFromMirror(ctx context.Context, write cleanWrite) (*Plan, error) {
	chat, err := a.Chat(ctx, write.Chat)
	if err != nil {
		return nil, err
	}
	if chat.Left {
		return nil, fault.New(fault.Forbidden, "The user is no longer in this group, so nothing can be written there until they rejoin it.")
	}
	if err := a.refuseBlocked(ctx, chat); err != nil {
		return nil, err
	}
	plan := &Plan{Label: a.Label.Name, Action: write.Action, Chat: chat, Text: write.Text, Emoji: write.Emoji}
	if chat.Group {
		plan.Members, err = a.Reader().Members(ctx, chat.ID)
		if err != nil {
			return nil, err
		}
	}
	if write.Message == "" {
		return plan, nil
	}

	subject, err := a.liveMessage(ctx, chat.ID, write.subject)
	if err != nil {
		return nil, err
	}
	plan.Subject = &subject
	switch write.Action {
	case Send:
		err = checkQuotable(subject.Content)
	case Edit:
		err = a.checkEditable(subject, write.Text)
	case Delete:
		err = a.checkOwnAndRecent(subject, "deleted")
	case React, Unreact:
		plan.Emoji, err = reactionToSend(subject, write.Write)
	}
	if err != nil {
		return nil, err
	}
	return plan, nil
}
