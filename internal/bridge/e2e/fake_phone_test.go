//go:build unix

package e2e

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// stateFile is the path of the file that holds all of a fake phone. The test
// and the bridge's process share it, so nothing of the phone dies with that process.
type stateFile string

type phoneState struct {
	Holder   string
	Screen   []shown
	Requests []storedRequest
	Inbox    []bridge.OwnerMessage
	// Received has the content of the owner's files, whose ids are their places here.
	Received [][]byte
	// Written counts the owner's messages, to give each an id.
	Written int
	// Origins has the origin of each message on the screen that has one.
	Origins map[int64]bridge.Origin
	Typing  []bool

	HangAfterSend, RefuseAcks bool
}

type storedRequest struct {
	bridge.OpenRequest
	Author string
	// Call is the tool call to approve, if the request came with one.
	Call request.Action
	// Choices are drawn as buttons would be.
	Choices []string
	// Copies are the ids of the messages that show it.
	Copies  []int64
	Verdict bridge.Verdict
}

func (f stateFile) read() (state phoneState) {
	if err := json.Unmarshal(testenv.Must(os.ReadFile(string(f))), &state); err != nil {
		panic(err)
	}
	return state
}

// update changes the state in one step, even if the process is killed meanwhile.
func (f stateFile) update(edit func(*phoneState)) {
	lock := flock.New(string(f) + ".write-lock")
	if err := lock.Lock(); err != nil {
		panic(err)
	}
	defer lock.Close()
	state := f.read()
	edit(&state)
	if err := durable.WriteFile(string(f), testenv.Must(json.Marshal(state)), 0o600); err != nil {
		panic(err)
	}
}

func (s *phoneState) show(text string) (id int64) {
	id = int64(len(s.Screen) + 1)
	s.Screen = append(s.Screen, shown{ID: id, Text: text})
	return id
}

func (s *phoneState) request(id string) *storedRequest {
	for i := range s.Requests {
		if s.Requests[i].ID == id {
			return &s.Requests[i]
		}
	}
	return nil
}

// fakePhone is a [bridge.Phone] that shares no code with Signal's. Its channel is named after its file.
type fakePhone struct {
	file stateFile
	lock *flock.Flock
}

const repeatMark = " (possible repeat)"

func newFakePhone(file stateFile) *fakePhone {
	return &fakePhone{file: file, lock: flock.New(string(file) + ".bridge-lock")}
}

func (p *fakePhone) Channel() bridge.Channel {
	name := filepath.Base(string(p.file))
	return bridge.Channel{ID: name, Title: name, Gateway: name, PartLength: 1000, TypingEvery: time.Second}
}

func (p *fakePhone) Lock(context.Context) (string, error) {
	if !testenv.Must(p.lock.TryLock()) {
		return "", fault.New(fault.Conflict, "Another process has this phone.")
	}
	return p.file.read().Holder, nil
}

func (p *fakePhone) Unlock() error { return p.lock.Unlock() }

func (p *fakePhone) Attach(context.Context, string) (string, error) {
	p.file.update(func(state *phoneState) { state.Holder = string(p.file) })
	return string(p.file), nil
}

// Watch reports only what the owner does, which is the least that a phone must.
func (p *fakePhone) Watch(ctx context.Context, changed func()) error {
	ownersDoings := func() string {
		state := p.file.read()
		decided := slices.DeleteFunc(state.Requests, func(stored storedRequest) bool { return !stored.Decided })
		return fmt.Sprint(state.Written, decided)
	}
	seen := ownersDoings()
	go func() {
		for loop.Sleep(ctx, 20*time.Millisecond) {
			if now := ownersDoings(); now != seen {
				seen = now
				changed()
			}
		}
	}()
	return nil
}

func (p *fakePhone) Receive(context.Context) string          { return "" }
func (p *fakePhone) Online(context.Context) bool             { return true }
func (p *fakePhone) CheckText(context.Context, string) error { return nil }

func (p *fakePhone) SafeName(name string) string {
	return strings.NewReplacer("[", "(", "]", ")").Replace(name)
}

// transmit shows a message, and then confirms it, unless the test wants it to hang.
func (p *fakePhone) transmit(ctx context.Context, show func(*phoneState)) error {
	var hang bool
	p.file.update(func(state *phoneState) {
		show(state)
		hang, state.HangAfterSend = state.HangAfterSend, false
	})
	if hang {
		<-ctx.Done()
	}
	return ctx.Err()
}

func (p *fakePhone) CheckFile(_ context.Context, file bridge.File) error {
	if filepath.Ext(file.Name) == ".exe" {
		return fault.New(fault.Forbidden, "This phone takes no programs.")
	}
	return nil
}

func (p *fakePhone) Send(ctx context.Context, message bridge.Message) error {
	text := message.Text.String()
	if message.Repeat {
		text += repeatMark
	}
	return p.transmit(ctx, func(state *phoneState) {
		if state.Origins == nil {
			state.Origins = map[int64]bridge.Origin{}
		}
		state.Origins[state.show(text)] = message.Origin
		sent := &state.Screen[len(state.Screen)-1]
		for _, file := range message.Files {
			content := testenv.Must(io.ReadAll(io.NewSectionReader(file.Data, 0, file.Size)))
			sent.Files = append(sent.Files, fingerprint(file.Name, sha256.Sum256(content)))
		}
	})
}

func (p *fakePhone) ShowTyping(_ context.Context, typing bool) error {
	p.file.update(func(state *phoneState) { state.Typing = append(state.Typing, typing) })
	return nil
}

func (p *fakePhone) Announce(ctx context.Context, _ bridge.Origin, line string) error {
	return p.transmit(ctx, func(state *phoneState) { state.show(line) })
}

func (p *fakePhone) Ask(ctx context.Context, asked bridge.Request) error {
	if len(asked.Spec.Text()) > 100_000 {
		return bridge.ErrCannotShow
	}
	err := p.transmit(ctx, func(state *phoneState) {
		header := fmt.Sprintf("REQUEST [%s] %s", asked.Author, asked.ID)
		if state.request(asked.ID) == nil {
			state.Requests = append(state.Requests, storedRequest{OpenRequest: bridge.OpenRequest{ID: asked.ID}, Author: asked.Author})
		} else {
			header += repeatMark
		}
		stored := state.request(asked.ID)
		if asked.Spec.Action != nil {
			stored.Call = *asked.Spec.Action
		}
		stored.Choices = asked.Spec.Choices
		lines := append([]string{header, asked.Spec.Text()}, stored.Choices...)
		stored.Copies = append(stored.Copies, state.show(strings.Join(lines, "\n")))
	})
	if err != nil {
		return err
	}
	p.file.update(func(state *phoneState) {
		if stored := state.request(asked.ID); stored != nil {
			stored.Sent = true
		}
	})
	return nil
}

func (p *fakePhone) OpenRequests(context.Context) (open []bridge.OpenRequest, _ error) {
	for _, stored := range p.file.read().Requests {
		open = append(open, stored.OpenRequest)
	}
	return open, nil
}

func (p *fakePhone) Verdict(_ context.Context, open bridge.OpenRequest) (bridge.Verdict, error) {
	state := p.file.read()
	return state.request(open.ID).Verdict, nil
}

func (p *fakePhone) Reopen(_ context.Context, open bridge.OpenRequest, reason string) error {
	p.file.update(func(state *phoneState) {
		stored := state.request(open.ID)
		stored.Decided, stored.Verdict = false, bridge.Verdict{Status: request.Pending}
		state.show(fmt.Sprintf("[%s] is open again: %s.", stored.Author, reason))
	})
	return nil
}

func (p *fakePhone) Conclude(_ context.Context, open bridge.OpenRequest, outcome bridge.Outcome) error {
	format := "[%s] is %s."
	if outcome.Elsewhere {
		format = "[%s] was %s elsewhere."
	}
	p.file.update(func(state *phoneState) {
		stored, ending := state.request(open.ID), string(outcome.Status)
		if outcome.Choice > 0 {
			ending += fmt.Sprint(" with choice ", outcome.Choice)
		} else if outcome.Status == request.Approved && len(stored.Choices) > 0 {
			ending += " this once"
		}
		state.show(fmt.Sprintf(format, stored.Author, ending))
		state.Requests = slices.DeleteFunc(state.Requests, func(stored storedRequest) bool { return stored.ID == open.ID })
	})
	return nil
}

func (p *fakePhone) Next(context.Context) (bridge.OwnerMessage, bool, error) {
	inbox := p.file.read().Inbox
	if len(inbox) == 0 {
		return bridge.OwnerMessage{}, false, nil
	}
	return inbox[0], true, nil
}

func (p *fakePhone) Download(_ context.Context, file bridge.IncomingFile, to io.Writer) error {
	content := p.file.read().Received[testenv.Must(strconv.Atoi(file.ID))]
	if len(content) == 0 {
		return fault.New(fault.NotFound, "Its download failed.")
	}
	_, err := to.Write(content)
	return err
}

func (p *fakePhone) Ack(_ context.Context, id string, receipt bridge.Receipt) error {
	if p.file.read().RefuseAcks {
		return errors.New("the test refuses acknowledgements")
	}
	p.file.update(func(state *phoneState) {
		state.Inbox = slices.DeleteFunc(state.Inbox, func(message bridge.OwnerMessage) bool { return message.ID == id })
		if receipt.Notice != "" {
			state.show(receipt.Notice)
		}
	})
	return nil
}
