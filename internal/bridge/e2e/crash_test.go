//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestKillingTheBridgeLosesNothing(t *testing.T) {
	onEachPhone(t, func(t *testing.T, h *testHub, phone handset) {
		h.scoutSays("history")
		earlierID := h.scoutAsks("From before")
		serving := phone.serve(h.location)
		earlier := awaitOn(t, phone, "From before")
		// A later send shows that the phone has recorded the request as sent.
		h.scoutSays("running")
		awaitOn(t, phone, "running")

		const rounds = 4
		var written []string
		for round := range rounds {
			said := fmt.Sprintf("out %d.", round)
			h.scoutSays(said)
			for i := range 5 {
				text := fmt.Sprintf("in %d.%d", round, i)
				written = append(written, text)
				phone.write("@Scout " + text)
			}
			if round%2 == 1 {
				awaitOn(t, phone, said) // It then dies between a send and its cursor, or near that.
			}
			serving.kill()
			serving = phone.serve(h.location)
		}
		h.ownerWrote(written...)
		for round := range rounds {
			awaitOn(t, phone, fmt.Sprintf("out %d.", round))
		}

		serving.kill()
		phone.write("@Scout while it was dead")
		phone.approve(earlier)
		phone.serve(h.location)
		h.awaitApproval(earlierID, phone)
		h.ownerWrote(append(written, "while it was dead", "Approved.")...)
		if len(copiesOn(phone, "history")) != 0 || len(copiesOn(phone, "From before")) != 1 {
			t.Errorf("the phone shows %v", phone.screen())
		}
	})
}

func TestASendCutShortByAKillIsRepeated(t *testing.T) {
	onEachPhone(t, func(t *testing.T, h *testHub, phone handset) {
		serving := phone.serve(h.location)
		killDuringSend := func(text string, post func()) []shown {
			phone.hangAfterNextSend()
			post()
			awaitOn(t, phone, text)
			serving.kill()
			serving = phone.serve(h.location)
			await(t, "the repeat", func() bool { return len(copiesOn(phone, text)) == 2 })
			return copiesOn(phone, text)
		}
		killDuringSend("news", func() { h.scoutSays("news") })

		var requestID string
		copies := killDuringSend("Deploy", func() { requestID = h.scoutAsks("Deploy") })
		header, _, _ := strings.Cut(copies[0].Text, "\n")
		if !strings.HasPrefix(copies[1].Text, header+" (possible repeat)") {
			t.Errorf("the second copy is not the same request: %v", copies)
		}
		phone.approve(copies[1])
		h.awaitApproval(requestID, phone)
	})
}

func TestAMessageThatAKillLeftUnacknowledgedIsPostedOnce(t *testing.T) {
	onEachPhone(t, func(t *testing.T, h *testHub, phone handset) {
		serving := phone.serve(h.location)
		allowAcks := phone.refuseAcks()
		phone.write("@Scout once")
		h.ownerWrote("once")
		serving.kill()

		allowAcks()
		phone.write("@Scout next")
		phone.serve(h.location)
		h.ownerWrote("once", "next")
	})
}
