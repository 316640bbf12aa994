package wake

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const signingSecret = "whsec_c2VjcmV0LWZvci10ZXN0cy1vbmx5LTEyMzQ1Ng=="

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

func TestCallIsSignedAndCarriesTheKey(t *testing.T) {
	link := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		verifier, _ := standardwebhooks.NewWebhook(signingSecret)
		if err := verifier.Verify(body, r.Header); err != nil || r.Header.Get("Authorization") != "Bearer k" {
			t.Errorf("signature: %v; headers: %v", err, r.Header)
		}
		w.WriteHeader(http.StatusNoContent)
	}))
	defer link.Close()
	ok, detail := NewCaller(loopback).Wake(t.Context(), Call{ID: "wake_1", URL: link.URL, Key: "k", Secret: signingSecret})
	if !ok || !strings.Contains(detail, "204") {
		t.Errorf("got %v, %q", ok, detail)
	}
}

func TestFailuresSayWhyAndNameNoSecret(t *testing.T) {
	var calls atomic.Int32
	link := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		http.Redirect(w, r, "/hush/again", http.StatusTemporaryRedirect)
	}))
	defer link.Close()
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	for _, tt := range []struct {
		allow     []netip.Prefix
		url, want string
		calls     int32
	}{
		{nil, link.URL, "--wake-allow", 0},
		{loopback, link.URL, "redirects are not followed", 1},
		{loopback, untrusted.URL, "certificate", 0},
	} {
		ok, detail := NewCaller(tt.allow).Wake(t.Context(), Call{ID: "wake_1", URL: tt.url + "/hush", Secret: signingSecret})
		if made := calls.Swap(0); ok || !strings.Contains(detail, tt.want) || strings.Contains(detail, "hush") || made != tt.calls {
			t.Errorf("want %q after %d calls, got %v, %q after %d", tt.want, tt.calls, ok, detail, made)
		}
	}
}
