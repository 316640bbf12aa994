package push

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// keysSetting holds the public key, a space and the private key.
const keysSetting = "push_keys"

// Keys are the hub's VAPID key pair, in base64url. Every subscription is bound
// to the public key, so the pair is made once and never changes.
type Keys struct{ Public, Private string }

// readKeys returns empty keys if none were made yet.
func readKeys(ctx context.Context, r store.Reader) (Keys, error) {
	settings, err := r.Settings(ctx)
	if err != nil {
		return Keys{}, err
	}
	public, private, _ := strings.Cut(settings[keysSetting], " ")
	return Keys{Public: public, Private: private}, nil
}

// ensureKeys returns the hub's keys, and makes them on first use.
func ensureKeys(ctx context.Context, s *store.Store) (Keys, error) {
	keys, err := readKeys(ctx, s.Reader)
	if err != nil {
		return Keys{}, err
	}
	if keys.Public != "" {
		return keys, nil
	}
	private, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return Keys{}, err
	}
	pair := encodeKey(private.PublicKey().Bytes()) + " " + encodeKey(private.Bytes())
	if err := s.SaveSettingOnce(ctx, keysSetting, pair); err != nil {
		return Keys{}, err
	}
	// Another replica may have saved its pair first.
	return readKeys(ctx, s.Reader)
}

func encodeKey(key []byte) string { return base64.RawURLEncoding.EncodeToString(key) }

// decodeKey takes base64url with or without padding, and returns nil for anything else.
func decodeKey(text string) []byte {
	key, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return nil
	}
	return key
}
