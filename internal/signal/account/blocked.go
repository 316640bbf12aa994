package account

// Signal's apps do not write to a blocked person or group. signal-cli would, and then drop every answer.

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	// listsHoldFor is how long the stored contacts and groups are relied on. A receiver that stores them does so every half hour.
	listsHoldFor = time.Hour
	// blockedTimeout bounds asking signal-cli who is blocked.
	blockedTimeout = 10 * time.Second
)

var (
	errBlockedPerson = fault.New(fault.Forbidden, "The user has blocked this person, so nothing was sent. Only the user can unblock them, in Signal on their phone.")
	errBlockedGroup  = fault.New(fault.Forbidden, "The user has blocked this group, so nothing was sent. Only the user can unblock it, in Signal on their phone.")
	errBlockUnknown  = fault.New(fault.Upstream, "Nothing was sent, as signal-cli did not say whether this chat is blocked. Try again in a minute.")
)

func (a *Account) refuseBlocked(ctx context.Context, chat mirror.Chat) error {
	isOwner := chat.Number != "" && chat.Number == a.askOptions.Owner
	if isOwner || chat.ID == a.self {
		return nil
	}
	blocked, err := a.isBlocked(ctx, chat)
	switch {
	case err != nil:
		return err
	case blocked && chat.Group:
		return errBlockedGroup
	case blocked:
		return errBlockedPerson
	}
	return nil
}

// isBlocked goes by the stored lists while they are current, and else asks signal-cli.
// If that does not say, old lists will do. With none at all, it fails.
func (a *Account) isBlocked(ctx context.Context, chat mirror.Chat) (bool, error) {
	status, err := a.mirror.Status(ctx)
	if err != nil {
		return false, err
	}
	age := a.now().Sub(time.UnixMilli(status.RefreshedAt))
	if age.Abs() < listsHoldFor && !status.Stale {
		return a.mirror.IsBlocked(ctx, chat.ID)
	}
	blocked, err := a.askIfBlocked(ctx, chat)
	if err != nil && status.RefreshedAt != 0 {
		return a.mirror.IsBlocked(ctx, chat.ID)
	}
	return blocked, err
}

// askIfBlocked changes nothing, so its failure is never [fault.Uncertain].
func (a *Account) askIfBlocked(ctx context.Context, chat mirror.Chat) (bool, error) {
	client, err := a.client()
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, blockedTimeout)
	defer cancel()
	blocked, err := listsAsBlocked(ctx, client, chat)
	if err == nil {
		return blocked, nil
	}
	if failure := a.deliveryJudge().Refusal(err); failure != nil {
		return false, failure
	}
	return false, errBlockUnknown
}

func listsAsBlocked(ctx context.Context, client *signalcli.Client, chat mirror.Chat) (bool, error) {
	if chat.Group {
		groups, err := client.ListGroups(ctx) // Given an id, signal-cli would fetch that group anew.
		return slices.ContainsFunc(groups, func(group signalcli.Group) bool {
			return group.IsBlocked && mirror.GroupPrefix+group.ID == chat.ID
		}), err
	}
	contacts, err := client.ListBlocked(ctx)
	return slices.ContainsFunc(contacts, func(contact signalcli.Contact) bool {
		hasNumber := chat.Number != "" && contact.Number == chat.Number
		return contact.IsBlocked && (hasNumber || strings.EqualFold(contact.UUID, chat.ID))
	}), err
}
