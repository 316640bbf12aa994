package hubtest

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/push"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// Browser holds the secret half of a push subscription.
type Browser struct {
	push.Subscription
	key  *ecdh.PrivateKey
	auth []byte
}

// NewBrowser makes the keys of a subscription.
func NewBrowser(endpoint string) Browser {
	b := Browser{key: testenv.Must(ecdh.P256().GenerateKey(rand.Reader)), auth: []byte(rand.Text()[:16])}
	encode := base64.RawURLEncoding.EncodeToString
	b.Subscription = push.Subscription{Endpoint: endpoint, P256dh: encode(b.key.PublicKey().Bytes()), Auth: encode(b.auth)}
	return b
}

// Subscribe signs a new browser in as the first owner, and turns its notifications on.
func (h *Hub) Subscribe(endpoint string) (Browser, *hub.Owner) {
	h.t.Helper()
	owner, err := h.SignInWithToken(h.t.Context(), h.Token())
	Check(h.t, err)
	b := NewBrowser(endpoint)
	Check(h.t, push.Subscribe(h.t.Context(), owner, b.Subscription))
	return b, owner
}

// Decrypt reads a push message by RFC 8291, sharing no code with its sender.
func (b Browser) Decrypt(body []byte) (string, error) {
	// The header is a salt, the record size, the key's length and the sender's key.
	const saltEnd, keyStart, keyEnd = 16, 21, 86
	if len(body) < keyEnd {
		return "", errors.New("no header")
	}
	salt, senderKey := body[:saltEnd], body[keyStart:keyEnd]
	sender, err := ecdh.P256().NewPublicKey(senderKey)
	if err != nil {
		return "", err
	}
	info := "WebPush: info\x00" + string(b.key.PublicKey().Bytes()) + string(senderKey)
	material := testenv.Must(hkdf.Key(sha256.New, testenv.Must(b.key.ECDH(sender)), b.auth, info, 32))
	key := testenv.Must(hkdf.Key(sha256.New, material, salt, "Content-Encoding: aes128gcm\x00", 16))
	nonce := testenv.Must(hkdf.Key(sha256.New, material, salt, "Content-Encoding: nonce\x00", 12))
	gcm := testenv.Must(cipher.NewGCM(testenv.Must(aes.NewCipher(key))))
	padded, err := gcm.Open(nil, nonce, body[keyEnd:], nil)
	if err != nil {
		return "", err
	}
	text, delimited := strings.CutSuffix(strings.TrimRight(string(padded), "\x00"), "\x02")
	if !delimited {
		return "", errors.New("no delimiter after the last record")
	}
	return text, nil
}

// SignIn spends a sign-in link, and returns the headers that a browser then sends to the API.
func SignIn(t testing.TB, link string) http.Header {
	t.Helper()
	request := testenv.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, link, nil))
	response, err := http.DefaultTransport.RoundTrip(request)
	Check(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("signing in gave %s", response.Status)
	}
	var granted struct{ Session string }
	Check(t, json.NewDecoder(response.Body).Decode(&granted))
	cookie := response.Cookies()[0]
	return http.Header{"Wigwag-Session": {granted.Session}, "Cookie": {cookie.Name + "=" + cookie.Value}}
}
