package hub

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

func (o *Owner) grant(ctx context.Context, tx *store.Tx, kind credentialKind, label string) (string, store.Credential, error) {
	granted := secret.New(kind.prefix)
	c := store.Credential{ID: newID("crd"), Kind: kind.name, Digest: secret.Digest(granted), Label: label, CreatedAt: o.hub.nowMilli()}
	if kind.lifetime > 0 {
		c.ExpiresAt = c.CreatedAt + kind.lifetime.Milliseconds()
	}
	held, err := tx.Credentials(ctx, c.CreatedAt, o.id)
	if err != nil {
		return "", c, err
	}
	if len(held) >= maxCredentials {
		return "", c, fault.New(fault.Forbidden, "You have %d sign-ins, links and tokens, which is the limit. Revoke some.", maxCredentials)
	}
	return granted, c, tx.AddCredential(ctx, c)
}

func (o *Owner) newCredential(ctx context.Context, kind credentialKind, label string) (granted string, c store.Credential, err error) {
	err = o.update(ctx, func(tx *store.Tx) (err error) {
		granted, c, err = o.grant(ctx, tx, kind, label)
		return err
	})
	return granted, c, err
}

// SignInLink signs one browser in.
type SignInLink struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// NewSignInLink returns a link that works once.
func (o *Owner) NewSignInLink(ctx context.Context) (SignInLink, error) {
	addresses, err := o.hub.Addresses(ctx)
	if err != nil {
		return SignInLink{}, err
	}
	token, c, err := o.newCredential(ctx, linkKind, "")
	return SignInLink{URL: addresses.Owner + "/signin/" + token, ExpiresAt: store.TimeOf(c.ExpiresAt)}, err
}

// FirstSignInLink returns a link for a hub's only owner, as long as they have
// no way in, and otherwise none. On an empty database it makes that owner, with the name given if any.
func (h *Hub) FirstSignInLink(ctx context.Context, name string) (SignInLink, error) {
	owners, err := h.ownersOrFirst(ctx, name)
	if err != nil || len(owners) > 1 {
		return SignInLink{}, err
	}
	o := h.localOwner(owners[0].ID)
	if held, err := o.Credentials(ctx); err != nil || len(held) > 0 {
		return SignInLink{}, err
	}
	link, err := o.NewSignInLink(ctx)
	if fault.Is(err, fault.Forbidden) { // a hub that restarts in a loop must still start
		return SignInLink{}, nil
	}
	return link, err
}

// Token is a new API token. It is shown once.
type Token struct {
	ID    string `json:"credential_id"`
	Token string `json:"token"`
}

// NewToken returns an API token. label, which may be empty, says what it is for.
func (o *Owner) NewToken(ctx context.Context, label string) (Token, error) {
	var in input
	if label = in.line("label", label, MaxLine); in.err != nil {
		return Token{}, in.err
	}
	token, c, err := o.newCredential(ctx, tokenKind, label)
	return Token{ID: c.ID, Token: token}, err
}

// Credentials lists the owner's signed-in browsers and API tokens, oldest first.
func (o *Owner) Credentials(ctx context.Context) ([]Credential, error) {
	held, err := o.hub.store.Credentials(ctx, o.hub.nowMilli(), o.id)
	held = slices.DeleteFunc(held, func(c store.Credential) bool { return c.Kind == linkKind.name })
	return convert(held, func(c store.Credential) Credential {
		return Credential{
			ID: c.ID, Kind: c.Kind, Label: c.Label, CreatedAt: store.TimeOf(c.CreatedAt), ExpiresAt: store.TimeOf(c.ExpiresAt),
			LastUsedAt: o.hub.lastSeen.latest(lastSeenKey{ownerID: o.id, credentialID: c.ID}, c.LastUsedAt),
			Current:    c.ID == o.credential.ID,
		}
	}), err
}

// Revoke ends a sign-in or token at once, and with it the owner's unused
// sign-in links, which its holder may have made.
func (o *Owner) Revoke(ctx context.Context, id string) error {
	return o.update(ctx, func(tx *store.Tx) error {
		if err := tx.DeleteCredential(ctx, strings.TrimSpace(id)); err != nil {
			return refuseNotFound(err, fault.New(fault.NotFound, "You have no sign-in or token with that id. List them for the right one."))
		}
		return tx.DeleteCredentials(ctx, linkKind.name)
	})
}

// SignOut ends the sign-in or token that the owner is using, as [Owner.Revoke] does.
func (o *Owner) SignOut(ctx context.Context) error { return o.Revoke(ctx, o.credential.ID) }
