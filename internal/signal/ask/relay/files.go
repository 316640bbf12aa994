package relay

// This file is for what comes with the owner's message besides its text. The bridge fetches
// the files of a queued message. Of all else that was meant for the hub, the owner is told here.

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// files are those that go to the hub with the input. An edit may list its message's files again, and has none.
func (r routing) files() []mirror.File {
	if r.Input.Kind != match.Message {
		return nil
	}
	return r.Arrival.Attachments()
}

// mayBeOwnNote reports whether the input is in Note to Self, and has no quote, code or tag. Its words may still
// read as a reply to a request, as a "no" or a "2" does. That is too little to hand over its files.
func (r routing) mayBeOwnNote() bool {
	mentions := r.Input.Mentions
	pointsAtSomething := r.Input.Target.Kind != match.AtNothing || mentions.Request.Exists() || mentions.Session != ""
	return r.Chat.Shared && !pointsAtSomething
}

// tellOfWithheldFiles is for the files that [routing.mayBeOwnNote] has kept out of a reply to a hub's request.
func (r routing) tellOfWithheldFiles(result match.Result) error {
	isReplyToHub := result.Request.Origin == match.FromHub
	if !isReplyToHub || len(r.files()) == 0 || !r.mayBeOwnNote() {
		return nil
	}
	return r.tx.QueueNotice(r.Arrival.Chat, match.Noticef("Your files were not delivered, since they may be a note of your own. To pass them on, quote the request."))
}

func (r routing) hasNothingToCarry() bool {
	return strings.TrimSpace(r.Input.Text) == "" && len(r.files()) == 0
}

// RefuseUncarried tells the owner if a message that was meant for the hub has nothing that can go there.
func (Router) RefuseUncarried(tx store.Tx, incoming ask.Incoming) error {
	r, err := newRouting(tx, incoming)
	if err != nil {
		return err
	}
	if !r.hubListens || r.Input.Extra == "" {
		return nil
	}
	return r.tellIfForHub(r.extraNotice())
}

func (r routing) extraNotice() match.Notice {
	return match.Noticef("Not delivered: %s. The hub takes text and ordinary files.", r.Input.Extra)
}

// refuseUnqueuedExtra is for what came with a text that was not queued, such as the sticker beside a no.
func (r routing) refuseUnqueuedExtra(result match.Result) error {
	switch {
	case r.Input.Extra == "", r.hasNothingToCarry():
		return nil // With no text, [Router.RefuseUncarried] has dealt with it.
	case result.Request.Origin == match.FromHub:
		return r.tx.QueueNotice(r.Arrival.Chat, r.extraNotice())
	case result.Request.Exists():
		return nil // Its asker gets it with the reply.
	}
	return r.tellIfForHub(r.extraNotice())
}

// refuseUnqueuedFiles is for a message that was not queued, such as a yes that points at nothing.
func (r routing) refuseUnqueuedFiles(result match.Result) error {
	if !r.hubListens || len(r.files()) == 0 || result.Request.Exists() {
		return nil
	}
	return r.tellIfForHub(match.Noticef("Your files were not delivered. Send them again, starting with @agent or #group."))
}

func (r routing) tellIfForHub(notice match.Notice) error {
	isForHub, err := r.seemsMeantForHub()
	if err != nil {
		return err
	}
	if !isForHub {
		return nil
	}
	return r.tx.QueueNotice(r.Arrival.Chat, notice)
}

// seemsMeantForHub decides only whether the owner is told of a message that the hub does not get.
func (r routing) seemsMeantForHub() (bool, error) {
	quoted, err := r.quotedLocation()
	if err != nil {
		return false, err
	}
	target := r.Input.Target
	sign, _ := text.CutAddressSign(r.Arrival.Content.Text) // The input has no text if it is view-once.
	switch {
	case quoted.Chat != "", target.Request.Origin == match.FromHub:
		return true, nil
	case !r.isFreeMessage(), target.Session != "", r.Input.Mentions.Session != "":
		return false, nil
	case sign != "":
		return true, nil
	case r.Chat.Shared && target.Kind != match.AtNotice:
		return false, nil // It is a private note.
	case !r.Chat.Shared && r.Chat.LastSession == "":
		return true, nil // No agent but the hub's has written here.
	}
	return r.continuesHubConversation()
}
