package hub_test

import (
	"errors"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

func TestABridgeHasOneHolderAndKeepsItsCursor(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, scout := t.Context(), h.Connect("Scout")
		owner, err := h.LocalOwner(ctx, "")
		hubtest.Check(t, err)
		first, err := owner.OpenBridge(ctx, "signal", "here")
		hubtest.Check(t, err)
		if _, err := owner.OpenBridge(ctx, "signal", "there"); !errors.Is(err, hub.ErrBridgeTaken) {
			t.Fatalf("a second holder got %v", err)
		}
		for _, text := range []string{"sent", "waiting"} {
			_, err := scout.Reply(ctx, hub.Reply{ChatID: scout.ChatID, Text: text})
			hubtest.Check(t, err)
		}
		both, _, err := first.Outgoing(ctx)
		if err != nil || len(both) != 2 {
			t.Fatalf("got %+v, %v", both, err)
		}
		hubtest.Check(t, first.Advance(ctx, both[0].Seq))

		h.Advance(hub.BridgeLease)
		if profile, err := owner.Profile(ctx); err != nil || profile.Bridge.Running {
			t.Errorf("a silent bridge shows as %+v, %v", profile.Bridge, err)
		}
		second, err := owner.OpenBridge(ctx, "signal", "there")
		hubtest.Check(t, err)
		if err := first.Advance(ctx, both[1].Seq); !errors.Is(err, hub.ErrBridgeTaken) {
			t.Errorf("the former holder got %v", err)
		}
		if left, _, err := second.Outgoing(ctx); err != nil || len(left) != 1 || left[0].Text != "waiting" {
			t.Errorf("got %+v, %v", left, err)
		}
	})
}

func TestEachChannelHasItsOwnLeaseCursorAndStatus(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, scout := t.Context(), h.Connect("Scout")
		pager := must(h.Owner.OpenBridge(ctx, "pager", "here"))
		radio := must(h.Owner.OpenBridge(ctx, "radio", "there"))
		must(scout.Reply(ctx, hub.Reply{ChatID: scout.ChatID, Text: "news"}))

		_, upTo, err := pager.Outgoing(ctx)
		hubtest.Check(t, errors.Join(err, pager.Advance(ctx, upTo)))
		for bridge, want := range map[*hub.Bridge]int{pager: 0, radio: 1} {
			left, _, err := bridge.Outgoing(ctx)
			hubtest.Check(t, err)
			equal(t, len(left), want)
		}

		down := hub.BridgeStatus{Running: true, SendingError: "no signal"}
		hubtest.Check(t, radio.Report(ctx, down))
		equal(t, *must(h.Owner.Profile(ctx)).Bridge, down)
		hubtest.Check(t, radio.Report(ctx, hub.BridgeStatus{}))
		equal(t, *must(h.Owner.Profile(ctx)).Bridge, hub.BridgeStatus{Running: true})

		hubtest.Check(t, h.Owner.CheckBridgeFree(ctx, "radio", "elsewhere"))
		if err := h.Owner.CheckBridgeFree(ctx, "pager", "elsewhere"); !errors.Is(err, hub.ErrBridgeTaken) {
			t.Errorf("the end of one channel's lease freed the other's: %v", err)
		}
	})
}

func TestACrashedBridgeDoesNotBlockAfterTheClockIsSetBack(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		h.Connect("Scout")
		owner, err := h.LocalOwner(t.Context(), "")
		hubtest.Check(t, err)
		_, err = owner.OpenBridge(t.Context(), "signal", "here")
		hubtest.Check(t, err)

		h.Advance(-10 * time.Second)
		if _, err := owner.OpenBridge(t.Context(), "signal", "there"); !errors.Is(err, hub.ErrBridgeTaken) {
			t.Errorf("a holder whose clock is a little slow got %v", err)
		}
		h.Advance(-3 * time.Hour)
		_, err = owner.OpenBridge(t.Context(), "signal", "there")
		hubtest.Check(t, err)
	})
}

func TestTextIsAddressedByTheLongestName(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		nameOf := map[string]string{}
		for _, name := range []string{"Ann", "Ann Lee", "Straße", "美玲"} {
			nameOf[h.Connect(name).ChatID] = name
		}
		owner, err := h.LocalOwner(t.Context(), "")
		hubtest.Check(t, err)
		for text, want := range map[string]string{
			"ann: Hi": "Ann|Hi", "ANN  LEE,\nHi": "Ann Lee|Hi", "Ann Leeds": "Ann|Leeds", "STRASSE Hi": "Straße|Hi", "美玲你好": "美玲|你好",
			"Ａｎｎ": "Ann|", "Anna Hi": "No chat has that name.", "Ann-2 Hi": "No chat has that name.",
		} {
			chat, rest, err := owner.Addressed(t.Context(), hub.OneOnOne, text)
			got := nameOf[chat] + "|" + rest
			if err != nil {
				got = err.Error()
			}
			if got != want {
				t.Errorf("%q gives %q, want %q", text, got, want)
			}
		}
	})
}
