package hub

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const (
	pushTimeout = 10 * time.Second
	// pushKeySetting holds the hub's VAPID keys. Every subscription depends on them.
	pushKeySetting = "push_keys"
)

// PushSubscription is what a browser's push service gave it. The keys are in base64url.
type PushSubscription struct {
	Endpoint string `json:"endpoint"`
	P256dh   string `json:"p256dh" jsonschema:"In base64url."`
	Auth     string `json:"auth" jsonschema:"In base64url."`
}

// Push is one notification on its way.
type Push struct {
	To                    PushSubscription
	Notification          Notification
	PublicKey, PrivateKey string
	// Lifetime is how long the push service keeps it for a browser that is offline.
	Lifetime time.Duration
}

// PushResult is how sending one went.
type PushResult struct {
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	// Gone says that the subscription has ended for good.
	Gone bool `json:"-"`
}

// Pusher sends notifications to browsers.
type Pusher interface {
	Push(ctx context.Context, p Push) PushResult
}

// PushState is what a browser needs to subscribe, and whether it has.
type PushState struct {
	PublicKey  string `json:"public_key"`
	Subscribed bool   `json:"subscribed"`
}

// PushState describes the caller's sign-in.
func (o *Owner) PushState(ctx context.Context) (PushState, error) {
	public, err := o.hub.ensurePushKeys(ctx)
	if err != nil {
		return PushState{}, err
	}
	_, err = o.hub.store.PushSubscription(ctx, o.hub.nowMilli(), o.credential.ID)
	return PushState{PublicKey: public, Subscribed: err == nil}, unlessMissing(err)
}

// Subscribe sends the owner's notifications to a browser for as long as the caller's sign-in lasts.
func (o *Owner) Subscribe(ctx context.Context, to PushSubscription) error {
	const authBytes = 16
	var in input
	if to.Endpoint = in.plain("endpoint", to.Endpoint, MaxURL); !isWebAddress(to.Endpoint) {
		in.refuse("endpoint must be a full address. Pass on the one that the browser's subscription has.")
	}
	point, auth := decodePushKey(to.P256dh), decodePushKey(to.Auth)
	if _, err := ecdh.P256().NewPublicKey(point); err != nil || len(auth) != authBytes {
		in.refuse("p256dh and auth must be the keys of the browser's subscription. Pass them on in base64url.")
	}
	if in.err != nil {
		return in.err
	}
	if _, err := o.hub.ensurePushKeys(ctx); err != nil {
		return err
	}
	return o.update(ctx, func(tx *store.Tx) error {
		return tx.SavePushSubscription(ctx, store.PushSubscription{
			CredentialID: o.credential.ID, Endpoint: to.Endpoint, P256dh: encodePushKey(point), Auth: encodePushKey(auth),
		})
	})
}

// Unsubscribe stops notifications to the caller's browser.
func (o *Owner) Unsubscribe(ctx context.Context) error {
	return o.update(ctx, func(tx *store.Tx) error { return tx.DeletePushSubscriptions(ctx, o.credential.ID, "") })
}

// TestPush sends a notification to the caller's browser now.
func (o *Owner) TestPush(ctx context.Context) (PushResult, error) {
	h := o.hub
	p, err := h.pushTo(ctx, h.store.Reader, o.credential.ID)
	if err != nil {
		return PushResult{}, orMissing(err, fault.New(fault.Conflict, "Notifications are off in this browser. Turn them on first."))
	}
	p.Notification, p.Lifetime = Notification{Title: hubName, Body: "Notifications work.", Tag: "test"}, time.Minute
	result := h.push(ctx, p)
	return result, h.store.UpdateUnsynced(ctx, o.id, func(tx *store.Tx) error { return recordPush(ctx, tx, p, result) })
}

// pushTo addresses a notification that is still to be written.
func (h *Hub) pushTo(ctx context.Context, r store.Reader, credentialID string) (Push, error) {
	to, err := r.PushSubscription(ctx, h.nowMilli(), credentialID)
	if err != nil {
		return Push{}, err
	}
	p := Push{To: PushSubscription{Endpoint: to.Endpoint, P256dh: to.P256dh, Auth: to.Auth}}
	p.PublicKey, p.PrivateKey, err = pushKeys(ctx, r)
	return p, err
}

func (h *Hub) push(ctx context.Context, p Push) PushResult {
	if h.pusher == nil {
		return PushResult{Detail: "This process sends no notifications. Use `wigwag serve`."}
	}
	ctx, cancel := context.WithTimeout(ctx, pushTimeout)
	defer cancel()
	return h.pusher.Push(ctx, p)
}

// recordPush goes by the endpoint, since the browser may have subscribed anew meanwhile.
func recordPush(ctx context.Context, tx *store.Tx, p Push, result PushResult) error {
	if !result.Gone {
		return nil
	}
	return tx.DeletePushSubscriptions(ctx, "", p.To.Endpoint)
}

func pushKeys(ctx context.Context, r store.Reader) (public, private string, err error) {
	settings, err := r.Settings(ctx)
	public, private, _ = strings.Cut(settings[pushKeySetting], " ")
	return public, private, err
}

func (h *Hub) ensurePushKeys(ctx context.Context) (public string, err error) {
	if public, _, err = pushKeys(ctx, h.store.Reader); err != nil || public != "" {
		return public, err
	}
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return "", err
	}
	pair := encodePushKey(key.PublicKey().Bytes()) + " " + encodePushKey(key.Bytes())
	if err := h.store.SaveSettingOnce(ctx, pushKeySetting, pair); err != nil {
		return "", err
	}
	public, _, err = pushKeys(ctx, h.store.Reader)
	return public, err
}

func encodePushKey(key []byte) string { return base64.RawURLEncoding.EncodeToString(key) }

// decodePushKey returns nil for what is not base64url.
func decodePushKey(text string) []byte {
	key, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return nil
	}
	return key
}
