package hub

import (
	"context"
	"math"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// restoredApproval goes before the owner's "Approved." wherever an agent reads one from before a restore.
const restoredApproval = "[The hub was restored from a backup, so this approval no longer counts. " +
	"It may have been acted on already. Ask again before you act.]\n\n"

// TurnSecretsOn turns on what a restore left off, for the owner with this name
// or id or, given none, for all. It says how many that were.
func (h *Hub) TurnSecretsOn(ctx context.Context, ownerName string) (store.SecretsOff, error) {
	var total store.SecretsOff
	ownerIDs, err := h.ownerIDs(ctx, ownerName)
	if err != nil {
		return total, err
	}
	for _, id := range ownerIDs {
		err := h.store.Update(ctx, id, func(tx *store.Tx) error {
			turnedOn, err := tx.TurnSecretsOn(ctx)
			total.Keys += turnedOn.Keys
			total.Credentials += turnedOn.Credentials
			return err
		})
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

func (h *Hub) ownerIDs(ctx context.Context, name string) ([]string, error) {
	if name == "" {
		owners, err := h.store.Owners(ctx)
		return convert(owners, func(o store.Owner) string { return o.ID }), err
	}
	owner, err := h.LocalOwner(ctx, name)
	if err != nil {
		return nil, err
	}
	return []string{owner.id}, nil
}

// AwaitMailAddresses returns true once no agent's mail addresses are off after a restore, or false if ctx ends first.
func (h *Hub) AwaitMailAddresses(ctx context.Context) bool {
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	var allOn, told bool
	h.repeat(waiting, store.DeliverMail, "look for mail addresses that are off", func() (int64, error) {
		off, err := h.store.HasMailOff(ctx)
		switch {
		case err != nil:
			return math.MaxInt64, err
		case !off:
			allOn = true
			stop()
		case !told:
			told = true
			h.log.Warn("the mailbox is not read until the keys that the restore left off are turned on, replaced or disabled")
		}
		return math.MaxInt64, nil
	})
	return allOn
}
