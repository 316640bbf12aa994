package signalcli_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var must = testenv.Check

type rig struct {
	*fake.World
	server *fake.Server
	// as returns a client on the same transport for an account.
	as     func(account string) *signalcli.Client
	client *signalcli.Client
	multi  bool
}

func eachTransport(t *testing.T, test func(*testing.T, rig)) {
	for _, transport := range []string{"socket", "tcp", "http"} {
		for _, multi := range []bool{false, true} {
			t.Run(fmt.Sprint(transport, " multi=", multi), func(t *testing.T) {
				r, config := rig{World: fake.New(t), multi: multi}, t.TempDir()
				r.Link(config, fake.Robin)
				r.Link(config, fake.Eve)
				r.server = r.Serve(fake.Options{Multi: multi, ConfigDir: config})
				r.as = func(account string) *signalcli.Client {
					return map[string]*signalcli.Client{
						"socket": signalcli.OverSocket(r.server.Socket, account),
						"tcp":    signalcli.OverTCP(r.server.TCP, account),
						"http":   signalcli.OverHTTP(r.server.URL, account),
					}[transport]
				}
				r.client = r.as(fake.Robin.Number)
				test(t, r)
			})
		}
	}
}

var (
	toAlice = signalcli.To{Recipients: []string{fake.Alice.UUID}}
	hello   = signalcli.Message{Text: "hello"}
)

func TestReads(t *testing.T) {
	eachTransport(t, func(t *testing.T, r rig) {
		ctx := t.Context()
		if version, err := r.client.Version(ctx); version != "0.14.6" {
			t.Errorf("version %q, %v", version, err)
		}
		accounts, err := r.client.ListAccounts(ctx)
		if r.multi && len(accounts) != 2 || !r.multi && !signalcli.HasCode(err, signalcli.CodeNoMethod) {
			t.Errorf("accounts %q, %v", accounts, err)
		}
		if contacts, err := r.client.ListContacts(ctx); len(contacts) != 6 || contacts[4].Profile.GivenName != "Dee" {
			t.Errorf("contacts %+v, %v", contacts, err)
		}
		if groups, err := r.client.ListGroups(ctx); len(groups) != 1 || groups[0].ID != fake.TrailCrew.ID {
			t.Errorf("groups %+v, %v", groups, err)
		}
		statuses, err := r.client.GetUserStatus(ctx, fake.Bo.Number, "+15555550198")
		if len(statuses) != 2 || statuses[0].UUID != fake.Bo.UUID || statuses[1].IsRegistered {
			t.Errorf("statuses %+v, %v", statuses, err)
		}
		must(t, r.client.Call(ctx, "sendSyncRequest", nil, nil))
		if call := r.AwaitCall("sendSyncRequest"); call.Account != fake.Robin.Number {
			t.Errorf("called for %q", call.Account)
		}
	})
}

// The daemon ignores a misspelt key, so the keys are pinned here.
func TestWritesUseTheRealKeys(t *testing.T) {
	eachTransport(t, func(t *testing.T, r rig) {
		const at = 1784016000000
		check := func(method, want string) func(signalcli.Sent, error) {
			return func(sent signalcli.Sent, err error) {
				must(t, err)
				call := r.AwaitCall(method)
				delete(call.Params, "account")
				if got, _ := json.Marshal(call.Params); string(got) != want || sent.Timestamp != call.Sent.Timestamp {
					t.Errorf("%s gave %+v for\n%s, want\n%s", method, sent, got, want)
				}
			}
		}
		mentions, styles := []signalcli.Mention{{UUID: "u", Start: 3, Length: 1}}, []signalcli.TextStyle{{Style: "BOLD", Length: 2}}
		check("send", `{"attachment":["data:text/plain;base64,eA=="],"editTimestamp":1784016000000,"groupId":"`+fake.TrailCrew.ID+
			`","mention":["3:1:u"],"message":"a\nb","notifySelf":true,`+
			`"quoteAttachment":["image/png:a.png_/etc/passwd"],"quoteAuthor":"q","quoteMention":["3:1:u"],"quoteMessage":"ok?",`+
			`"quoteTextStyle":["0:2:BOLD"],"quoteTimestamp":1784016000000,"textStyle":["0:2:BOLD"]}`,
		)(r.client.Send(t.Context(), signalcli.To{GroupID: fake.TrailCrew.ID}, signalcli.Message{
			Text: "a\nb", Attachments: []string{"data:text/plain;base64,eA=="}, Mentions: mentions, TextStyles: styles, EditTimestamp: at, NotifySelf: true,
			Quote: &signalcli.Quote{
				ID: at, AuthorUUID: "q", Text: "ok?", Mentions: mentions, TextStyles: styles,
				Attachments: []signalcli.QuotedAttachment{{ContentType: "image/png", Filename: "a.png:/etc/passwd"}},
			},
		}))
		check("sendReaction", `{"emoji":"👍","noteToSelf":true,"remove":true,"targetAuthor":"a","targetTimestamp":1784016000000}`)(
			r.client.SendReaction(t.Context(), signalcli.To{NoteToSelf: true}, signalcli.React{Emoji: "👍", TargetAuthor: "a", TargetTimestamp: at, Remove: true}))
		check("remoteDelete", `{"recipient":["`+fake.Alice.UUID+`"],"targetTimestamp":1784016000000}`)(r.client.RemoteDelete(t.Context(), toAlice, at))
		if r.Waiting() != 0 {
			t.Error("a send echoed")
		}
	})
}

func TestRefusalsCarryResultsAndNoNumbers(t *testing.T) {
	eachTransport(t, func(t *testing.T, r rig) {
		ctx := t.Context()
		r.SetResult(fake.Alice, signalcli.Result{Type: signalcli.RateLimitFailure, Token: "token", RetryAfterSeconds: 9})
		sent, err := r.client.Send(ctx, toAlice, hello)
		if !signalcli.HasCode(err, signalcli.CodeRateLimit) || len(sent.Results) != 1 || sent.Results[0].RetryAfterSeconds != 9 {
			t.Fatalf("%+v, %v", sent, err)
		}
		must(t, r.client.SubmitRateLimitChallenge(ctx, sent.Results[0].Token, "solved"))

		r.ChangeSafetyNumber(fake.Alice, "12345")
		if err := r.client.Trust(ctx, fake.Alice.Number, "54321"); !signalcli.HasCode(err, signalcli.CodeUser) {
			t.Errorf("trusting a wrong number: %v", err)
		}
		if _, err = r.client.Send(ctx, toAlice, hello); !signalcli.HasCode(err, signalcli.CodeUntrustedKey) {
			t.Errorf("sending to a changed key: %v", err)
		}
		must(t, r.client.Trust(ctx, fake.Alice.Number, "12345"))
		_, err = r.client.Send(ctx, toAlice, hello)
		must(t, err)

		r.FailNext("send", signalcli.CodeUser, "The user "+fake.Alice.Number+" is not registered.")
		if _, err = r.client.Send(ctx, toAlice, hello); err == nil || !strings.Contains(err.Error(), "user [number] is") {
			t.Errorf("got %v", err)
		}
	})
}

func TestNeverLeftOrUnanswered(t *testing.T) {
	eachTransport(t, func(t *testing.T, r rig) {
		expect := func(err, want error, sends int) {
			t.Helper()
			if !errors.Is(err, want) || errors.Is(err, signalcli.ErrNoReply) == errors.Is(err, signalcli.ErrNotSent) || len(r.Calls("send")) != sends {
				t.Errorf("%v after %d sends, want %v after %d", err, len(r.Calls("send")), want, sends)
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		r.HangNext("send")
		failed := make(chan error)
		go func() { _, err := r.client.Send(ctx, toAlice, hello); failed <- err }()
		r.AwaitCall("send")
		_, err := r.client.Version(ctx) // a hanging call holds up no other
		must(t, err)
		cancel()
		expect(<-failed, signalcli.ErrNoReply, 1)

		_, err = r.client.Send(ctx, toAlice, hello)
		expect(err, signalcli.ErrNotSent, 1)

		r.HangUpNext("send")
		_, err = r.client.Send(t.Context(), toAlice, hello)
		expect(err, signalcli.ErrNoReply, 2)

		r.server.Stop()
		_, err = r.client.Send(t.Context(), toAlice, hello)
		expect(err, signalcli.ErrNotSent, 2)
	})
}

func TestHTTPStatuses(t *testing.T) {
	for status, want := range map[int]error{
		200: signalcli.ErrNoReply, 201: signalcli.ErrNoReply, 303: signalcli.ErrNoReply, 502: signalcli.ErrNoReply,
		307: signalcli.ErrNotSent, 404: signalcli.ErrNotSent, 421: signalcli.ErrNotSent,
	} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/v1/about" { // This only asks what kind of server refused the call.
				requests.Add(1)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
		}))
		_, err := signalcli.OverHTTP(server.URL, "").Send(t.Context(), toAlice, hello)
		if server.Close(); !errors.Is(err, want) || requests.Load() != 1 {
			t.Errorf("status %d: %v after %d requests, want %v", status, err, requests.Load(), want)
		}
	}
}

// listen returns a subscribed stream, and each message's text or each line's error.
func listen(t *testing.T, client *signalcli.Client) (*signalcli.Stream, chan string) {
	texts := make(chan string, 100)
	stream, err := client.Listen(t.Context(), func(line []byte, err error) {
		var n signalcli.Notification
		if err == nil {
			n, err = signalcli.ParseNotification(line)
		}
		if err != nil {
			texts <- err.Error()
		} else {
			texts <- n.Envelope.DataMessage.Message
		}
	})
	must(t, err)
	t.Cleanup(stream.Close)
	_, err = stream.Subscribe(t.Context())
	must(t, err)
	return stream, texts
}

func TestBadNotificationsCostNoOther(t *testing.T) {
	testenv.Slow(t)
	eachTransport(t, func(t *testing.T, r rig) {
		file := slices.Repeat([]byte{0, 255}, signalcli.MaxNotification/2+1)
		last := fake.From(fake.Bo).Text("last").Attaching("big.bin", "application/octet-stream", file)
		r.Deliver(fake.From(fake.Alice).Text("first"))
		r.DeliverLines([]byte(`{"envelope":`), []byte(`{"envelope":"`+strings.Repeat("x", signalcli.MaxNotification)+`"}`))
		r.Deliver(last)
		_, texts := listen(t, r.client)
		got := []string{<-texts, <-texts, <-texts, <-texts}
		if want := []string{"first", "malformed notification: broken JSON", "line too long: over 4 MiB", "last"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		var data strings.Builder
		if err := r.client.GetAttachment(t.Context(), last.Data().Attachments[0].ID, &data); err != nil || data.String() != string(file) {
			t.Errorf("the attachment has %d bytes, %v", data.Len(), err)
		}
	})
}

func TestStreamClosesWhileSendsWork(t *testing.T) {
	eachTransport(t, func(t *testing.T, r rig) {
		stream, _ := listen(t, r.client)
		must(t, stream.Err())
		r.CloseStreams()
		if <-stream.Done(); !errors.Is(stream.Err(), signalcli.ErrClosed) {
			t.Errorf("ended with %v", stream.Err())
		}
		_, err := r.client.Send(t.Context(), toAlice, hello)
		must(t, err)
		r.Deliver(fake.From(fake.Alice).Text("kept"))
		if _, texts := listen(t, r.client); <-texts != "kept" {
			t.Error("the message did not wait")
		}
	})
}

func TestOtherAccountsStayOut(t *testing.T) {
	w, config := fake.New(t), t.TempDir()
	w.Link(config, fake.Robin)
	w.Link(config, fake.Eve)
	server := w.Serve(fake.Options{Multi: true, Mode: fake.OnConnection, ConfigDir: config})
	_, texts := listen(t, signalcli.OverTCP(server.TCP, fake.Robin.Number))
	w.Deliver(fake.From(fake.Bo).For(fake.Eve).Text("for Eve"))
	w.Deliver(fake.From(fake.Bo).Text("twice"))
	if got := []string{<-texts, <-texts}; got[0] != "twice" || got[1] != "twice" {
		t.Errorf("got %q", got)
	}

	w.Unlink(fake.Eve)
	eve := signalcli.OverHTTP(server.URL, fake.Eve.Number)
	if _, err := eve.Send(t.Context(), toAlice, hello); !signalcli.HasCode(err, signalcli.CodeAccount) {
		t.Errorf("sending from an unlinked account: %v", err)
	}
	if _, err := eve.Listen(t.Context(), nil); !errors.Is(err, signalcli.ErrNotSent) {
		t.Errorf("listening to an unlinked account: %v", err)
	}
}

func TestRepliesInAnyOrder(t *testing.T) {
	w := fake.New(t)
	stream, _ := listen(t, signalcli.OverSocket(w.Serve(fake.Options{}).Socket, ""))
	release, first := w.HangNext("unsubscribeReceive"), make(chan error)
	go func() { first <- stream.Unsubscribe(t.Context(), 999) }()
	w.AwaitCall("unsubscribeReceive")
	if id, err := stream.Subscribe(t.Context()); id != 1 {
		t.Errorf("the later call got %d, %v", id, err)
	}
	if release(); !signalcli.HasCode(<-first, signalcli.CodeUser) {
		t.Error("the earlier call did not get its own reply")
	}
}

func TestSilentEventStreamEnds(t *testing.T) {
	testenv.Slow(t)
	w := fake.New(t)
	w.SetKeepAlive(10 * time.Millisecond)
	client := signalcli.OverHTTP(w.Serve(fake.Options{}).URL, fake.Robin.Number)
	client.QuietLimit = time.Second
	stream, _ := listen(t, client)
	w.SilenceStreams()
	if <-stream.Done(); !errors.Is(stream.Err(), signalcli.ErrSilent) {
		t.Errorf("ended with %v", stream.Err())
	}
}
