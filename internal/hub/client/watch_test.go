package client

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// These tests are about time, so they run on a fake clock against a scripted hub.

type waitArgs struct {
	Since   string
	Timeout time.Duration `json:"timeout_seconds"`
}

// script answers wait_for_messages. An error other than a fault is an outage.
type script func(context.Context, waitArgs) (hub.Arrivals, error)

func (s script) RoundTrip(r *http.Request) (*http.Response, error) {
	var call struct{ Params struct{ Arguments waitArgs } }
	if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
		return nil, err
	}
	call.Params.Arguments.Timeout *= time.Second
	arrivals, err := s(r.Context(), call.Params.Arguments)
	text, _ := json.Marshal(arrivals)
	if failure, ok := fault.As(err); ok {
		text, _ = json.Marshal(map[string]any{"error": failure})
	} else if err != nil {
		return nil, err
	}
	w := httptest.NewRecorder()
	_ = json.NewEncoder(w).Encode(map[string]any{"result": map[string]any{
		"isError": err != nil, "content": []any{map[string]string{"text": string(text)}},
	}})
	return w.Result(), nil
}

// unanswered is a hub where one message waits for a reply for ever.
func unanswered(ctx context.Context, args waitArgs) (hub.Arrivals, error) {
	arrivals := hub.Arrivals{Cursor: "1"}
	if args.Since == "" {
		arrivals.Messages = []hub.Message{{ExpectsYourReply: true}}
	} else {
		loop.Sleep(ctx, args.Timeout)
	}
	return arrivals, nil
}

// watchFor returns the seconds at which the hub was called and the command ran.
func watchFor(t *testing.T, d time.Duration, hubSays script, outcome error) (calls, runs []int) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		note := func(times *[]int) { *times = append(*times, int(time.Since(start).Seconds())) }
		ctx, cancel := context.WithTimeout(t.Context(), d+time.Millisecond)
		defer cancel()
		noting := func(call context.Context, args waitArgs) (hub.Arrivals, error) {
			if ctx.Err() == nil {
				note(&calls)
			}
			return hubSays(call, args)
		}
		c := &Client{endpoint: "http://hub.invalid/mcp", http: &http.Client{Transport: script(noting)}}
		if err := Watch(ctx, c, func(context.Context) error { note(&runs); return outcome }, slog.New(slog.DiscardHandler)); err != nil {
			t.Error(err)
		}
	})
	return calls, runs
}

func TestASilentCommandRunsOnce(t *testing.T) {
	calls, runs := watchFor(t, 3*time.Minute, unanswered, nil)
	if !slices.Equal(runs, []int{0}) || !slices.Equal(calls, []int{0, 0, 0, 50, 100, 150}) {
		t.Errorf("ran at %v and called at %v", runs, calls)
	}
}

func TestChatterRunsNothing(t *testing.T) {
	_, runs := watchFor(t, time.Minute, func(ctx context.Context, _ waitArgs) (hub.Arrivals, error) {
		loop.Sleep(ctx, 5*time.Second)
		return hub.Arrivals{Page: hub.Page{Messages: []hub.Message{{Text: "for another"}}}}, nil
	}, nil)
	if runs != nil {
		t.Errorf("ran at %v", runs)
	}
}

func TestAFailingCommandRunsEverMoreSlowly(t *testing.T) {
	_, runs := watchFor(t, 4*time.Hour, unanswered, errors.New("exit status 1"))
	if want := []int{0, 30, 90, 210, 450, 930, 1890, 3810, 7410, 11010}; !slices.Equal(runs, want) {
		t.Errorf("ran at %v, want %v", runs, want)
	}
}

func TestTroubleIsPaced(t *testing.T) {
	for name, tt := range map[string]struct {
		err   error
		watch time.Duration
		want  []int
	}{
		"outage":     {errors.New("connection refused"), 100 * time.Second, []int{0, 1, 3, 7, 15, 31, 61, 91}},
		"rate limit": {fault.TryLater(45*time.Second, "Too many."), 100 * time.Second, []int{0, 45, 90}},
		"draining":   {nil, 3 * time.Second, []int{0, 1, 2, 3}},
	} {
		calls, runs := watchFor(t, tt.watch, func(context.Context, waitArgs) (hub.Arrivals, error) { return hub.Arrivals{}, tt.err }, nil)
		if !slices.Equal(calls, tt.want) || runs != nil {
			t.Errorf("%s: called at %v, want %v; ran at %v", name, calls, tt.want, runs)
		}
	}
}

func TestADeadConnectionIsGivenUp(t *testing.T) {
	calls, _ := watchFor(t, 100*time.Second, func(ctx context.Context, _ waitArgs) (hub.Arrivals, error) {
		<-ctx.Done()
		return hub.Arrivals{}, ctx.Err()
	}, nil)
	if want := []int{0, 66}; !slices.Equal(calls, want) {
		t.Errorf("called at %v, want %v", calls, want)
	}
}

func TestARefusedCursorIsDropped(t *testing.T) {
	_, runs := watchFor(t, time.Second, func(ctx context.Context, args waitArgs) (hub.Arrivals, error) {
		if args.Since != "" {
			return hub.Arrivals{}, fault.Invalid("Not a cursor.")
		}
		return unanswered(ctx, args)
	}, nil)
	if want := []int{0, 1}; !slices.Equal(runs, want) {
		t.Errorf("ran at %v, want %v", runs, want)
	}
}

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	for address, want := range map[string]string{
		"https://hub.example.org":            "https://hub.example.org/mcp",
		" HTTPS://hub.example.org/mcp/\r\n":  "https://hub.example.org/mcp",
		"https://hub.example.org/mcp/shared": "https://hub.example.org/mcp",
		"http://[::1]:1/wigwag/":             "http://[::1]:1/wigwag/mcp",
		"hub.example.org:8787":               "",
		"https://me:pw@hub.example.org":      "",
		"":                                   "",
	} {
		c, err := New(address, " wgk_key\n")
		if want == "" && !fault.Is(err, fault.InvalidArgument) || want != "" && (err != nil || c.endpoint != want || c.key != "wgk_key") {
			t.Errorf("%q gave %+v, %v; want %q", address, c, err, want)
		}
	}
	for _, key := range []string{"", "wgo_owner", "wgk_two words"} {
		if _, err := New("https://hub.example.org", key); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("key %q gave %v", key, err)
		}
	}
}

func TestABacklogOfSeveralPagesRunsOnce(t *testing.T) {
	_, runs := watchFor(t, time.Minute, func(ctx context.Context, args waitArgs) (hub.Arrivals, error) {
		if args.Since == "xxx" {
			loop.Sleep(ctx, args.Timeout)
			return hub.Arrivals{Cursor: args.Since}, nil
		}
		page := hub.Page{Messages: []hub.Message{{ExpectsYourReply: true}}, More: args.Since != "xx"}
		return hub.Arrivals{Page: page, Cursor: args.Since + "x"}, nil
	}, nil)
	if len(runs) != 1 {
		t.Errorf("ran at %v", runs)
	}
}
