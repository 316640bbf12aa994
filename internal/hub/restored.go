package hub

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// restoredApproval goes before the owner's "Approved." wherever an agent reads one from before a restore.
const restoredApproval = "[The hub was restored from a backup, so this approval no longer counts. " +
	"It may have been acted on already. Ask again before you act.]\n\n"

// TurnSecretsOn turns on what a restore left off, for the owner with this name
// or id or, given none, for all. It returns how many secrets it turned on.
func (h *Hub) TurnSecretsOn(ctx context.Context, ownerName string) (store.SecretsOff, error) {
	var total store.SecretsOff
	ownerIDs, err := h.ownerIDs(ctx, ownerName)
	if err != nil {
		return total, err
	}
	for _, id := range ownerIDs {
		err := h.store.Update(ctx, id, func(tx *store.Tx) error {
			turnedOn, err := tx.TurnSecretsOn(ctx)
			if err != nil {
				return err
			}
			total.Keys += turnedOn.Keys
			total.Credentials += turnedOn.Credentials
			// The deliveries to these agents and browsers were held back, and are due now.
			for _, channel := range h.channels {
				tx.Announce(channel.Kind())
			}
			return nil
		})
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// ownerIDs returns the id of the owner with this name or id or, given none, those of all.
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
