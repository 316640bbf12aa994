//go:build unix

package e2e

import (
	"slices"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// sessionGets waits for a reply to the desk session "apples", and wants it to be the only one.
func (h *testHub) sessionGets(text, fileName string) {
	h.t.Helper()
	hasFile := func(files []attachment.File) bool { return len(files) == 1 && files[0].Name == fileName }
	await(h.t, "the hub to have "+fileName, func() bool {
		page := testenv.Must(h.owner.Messages(h.t.Context(), h.chatID, hub.Window{}, hub.MaxOwnerPage))
		return slices.ContainsFunc(page.Messages, func(message hub.ChatMessage) bool { return hasFile(message.Files) })
	})
	replies := testenv.Must(h.scout.ListenForDesk(h.t.Context(), work.DeskListen{Sessions: []string{"apples"}})).Replies
	if len(replies) != 1 || replies[0].Text != text || !hasFile(replies[0].Files) {
		h.t.Fatalf("the session gets %+v, want %q with %s", replies, text, fileName)
	}
	check(h.t, h.scout.TakeForDesk(h.t.Context(), work.DeskTake{IDs: []string{replies[0].ID}}))
}

func TestFilesReachADeskSessionOnceItsRequestIsAnswered(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	h, phone := newHub(t, hubtest.SQLite(t)), newLinkedHandset(t)
	phone.serve(h.location)
	quoteWithFile := func(message shown, text, fileName string) {
		quote := phone.compose().Quoting(signalclitest.Robin, message.ID, message.Text).Text(text)
		phone.world.Deliver(quote.Attaching(fileName, "text/plain", []byte(fileName)))
	}

	check(t, h.scout.PostFromDesk(t.Context(), work.DeskPost{Session: "apples", Text: "Done."}))
	quoteWithFile(awaitOn(t, phone, "Done."), "look", "bug.txt")
	h.sessionGets("look", "bug.txt")

	ask := work.DeskAsk{Session: "apples", Spec: request.Spec{Kind: request.Approval, Subject: "make clean"}}
	requestID := testenv.Must(h.scout.AskFromDesk(t.Context(), ask)).ID
	asked := awaitOn(t, phone, "make clean")
	quoteWithFile(asked, "which folder?", "early.txt")
	h.ownerWrote("look", "which folder?"+oneIsMissing)
	awaitOn(t, phone, "Not delivered: [early.txt]. A desk session takes no files until its request is answered. Send them then. The rest of your message was delivered.")

	quoteWithFile(asked, "no, see this", "why.txt")
	await(t, "the request to be declined", func() bool { return testenv.Must(h.owner.Request(t.Context(), requestID)).Status == request.Declined })
	h.sessionGets("", "why.txt")
}
