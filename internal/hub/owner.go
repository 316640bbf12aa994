package hub

import (
	"context"
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// Owner acts for one person, for one call. Writes and event streams check the
// credential again, so they stop the moment it is revoked.
type Owner struct {
	hub *Hub
	id  string
	// via is the channel that an answer is recorded under.
	via string
	// bridged says that a [Bridge] acts for the owner.
	bridged bool
	// credential is empty for the command line, whose right is the database itself.
	credential store.Credential
}

func saveOwner(ctx context.Context, tx *store.Tx, owner *store.Owner) error {
	var in input
	owner.Name, owner.Instructions = in.mentionableName(owner.Name), in.optionalText("instructions", owner.Instructions, MaxText)
	if in.err != nil {
		return in.err
	}
	switch namesake, err := tx.OwnerByName(ctx, owner.Name); {
	case err == nil && namesake.ID != owner.ID:
		return fault.New(fault.Conflict, "An owner cannot have that name here. Choose another.")
	case err != nil && !errors.Is(err, store.ErrNotFound):
		return err
	}
	return tx.SaveOwner(ctx, *owner)
}

// Profile returns the owner's name and standing instructions.
func (o *Owner) Profile(ctx context.Context) (Profile, error) {
	owner, err := o.hub.store.Owner(ctx, o.id)
	if err != nil {
		return Profile{}, err
	}
	return o.ownProfile(ctx, owner)
}

// ProfileChange changes the fields that are not nil.
type ProfileChange struct {
	Name         *string `json:"name"`
	Instructions *string `json:"instructions"`
}

// UpdateProfile changes the owner's name or standing instructions.
func (o *Owner) UpdateProfile(ctx context.Context, change ProfileChange) (Profile, error) {
	var owner store.Owner
	err := o.hub.store.UpdateOwners(ctx, func(tx *store.Tx) error {
		return tx.AsOwner(ctx, o.id, func(tx *store.Tx) (err error) {
			if err := o.checkCredential(ctx, tx.Reader); err != nil {
				return err
			}
			if owner, err = tx.Owner(ctx, o.id); err != nil {
				return err
			}
			setIf(&owner.Name, change.Name)
			setIf(&owner.Instructions, change.Instructions)
			if err := saveOwner(ctx, tx, &owner); err != nil {
				return err
			}
			return tx.AddProfileEvent(ctx)
		})
	})
	if err != nil {
		return Profile{}, err
	}
	return o.ownProfile(ctx, owner)
}

func profileOf(o store.Owner) Profile {
	return Profile{ID: o.ID, Name: o.Name, Instructions: o.Instructions, Presence: presenceOf(o)}
}

func setIf[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (o *Owner) update(ctx context.Context, fn func(*store.Tx) error) error {
	return o.hub.store.Update(ctx, o.id, func(tx *store.Tx) error {
		if err := o.checkCredential(ctx, tx.Reader); err != nil {
			return err
		}
		return fn(tx)
	})
}
