package mail

import (
	"net/url"
	"testing"
)

func TestOnlyLoopbackGoesWithoutTLS(t *testing.T) {
	for text, want := range map[string]security{
		"smtp://127.0.0.1:25": unencrypted, "imap://u@[::1]": unencrypted, "imap://u@LocalHost": unencrypted, "smtps://localhost": implicitTLS,
		"smtp://mail.example.org": startTLS, "imap://u@10.0.0.1": startTLS, "smtp://localhost.example.org": startTLS,
		"smtp://127.0.0.1.example.org": startTLS, "smtp://localhost@example.org": startTLS, "IMAPS://me@example.org@example.org": implicitTLS,
	} {
		u, err := url.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := NewServer(u, "").security; got != want {
			t.Errorf("%s has security %d, want %d", text, got, want)
		}
	}
}
