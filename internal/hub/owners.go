package hub

// This file holds what only the person who runs the hub can do: add owners, and act for one without signing in.

import (
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const firstOwnerName = "Owner"

func (h *Hub) localOwner(id string) *Owner { return &Owner{hub: h, id: id, via: "cli"} }

// LocalOwner acts for the owner with this name or id or, given none, for the
// only one. On an empty database it makes the first owner.
func (h *Hub) LocalOwner(ctx context.Context, name string) (*Owner, error) {
	owners, err := h.ownersOrFirst(ctx, name)
	if err != nil {
		return nil, err
	}
	if name == "" && len(owners) == 1 {
		return h.localOwner(owners[0].ID), nil
	}
	for _, owner := range owners {
		if name == owner.ID || text.FoldMention(name) == text.FoldMention(owner.Name) {
			return h.localOwner(owner.ID), nil
		}
	}
	names := convert(owners, func(o store.Owner) string { return o.Name })
	slices.Sort(names)
	return nil, fault.New(fault.NotFound, "Say which owner with --owner. This hub has: %s.", strings.Join(names, ", "))
}

// ownersOrFirst returns the owners, after making the first if there is none.
func (h *Hub) ownersOrFirst(ctx context.Context, name string) ([]store.Owner, error) {
	owners, err := h.store.Owners(ctx)
	if err != nil {
		return nil, err
	}
	if len(owners) > 0 {
		return owners, nil
	}
	if name == "" {
		name = firstOwnerName
	}
	err = h.store.UpdateOwners(ctx, func(tx *store.Tx) (err error) {
		owners, err = tx.Owners(ctx)
		if err != nil {
			return err
		}
		if len(owners) > 0 {
			return nil // Another process was quicker.
		}
		owners = []store.Owner{{ID: newID("own"), Name: name}}
		return saveOwner(ctx, tx, &owners[0])
	})
	return owners, err
}

// AddOwner makes an owner, who shares nothing with the others.
func (h *Hub) AddOwner(ctx context.Context, name string) (*Owner, error) {
	owner := store.Owner{ID: newID("own"), Name: name}
	if err := h.store.UpdateOwners(ctx, func(tx *store.Tx) error { return saveOwner(ctx, tx, &owner) }); err != nil {
		return nil, err
	}
	return h.localOwner(owner.ID), nil
}

// Owners lists every owner by name, for whoever runs the hub.
func (h *Hub) Owners(ctx context.Context) ([]Profile, error) {
	owners, err := h.store.Owners(ctx)
	slices.SortFunc(owners, func(a, b store.Owner) int { return strings.Compare(a.Name, b.Name) })
	return convert(owners, profileOf), err
}
