// Package transcript gathers what a host says and does in one turn, for the
// owner to watch and then to read. However much that is, it keeps a bounded part.
//
// All text that it returns is fit for a hub. A [Transcript] is safe for concurrent use.
package transcript

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// MaxAnswerBytes bounds an answer. Of a longer one, the start and the end are kept.
	MaxAnswerBytes = 1 << 20
	// maxLiveBytes bounds the end of the answer that is shown while it streams.
	maxLiveBytes = 16_000
)

// Transcript is one turn. Its zero value is ready for use.
type Transcript struct {
	mu sync.Mutex
	// start is the answer until that is half of its limit, and end is the last of the rest.
	start []byte
	end   tail
	live  tail
	// messageID is that of the last chunk. paused says that a tool call came after it.
	messageID string
	paused    bool
	pictures  []Picture

	steps
	thinking bool
}

// AddText adds a chunk to the answer. A new message starts a paragraph.
func (t *Transcript) AddText(messageID, chunk string) {
	if chunk == "" {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	sameMessage := messageID == t.messageID
	if messageID == "" && t.paused {
		sameMessage = false // Without ids, only a tool call shows where a message ends.
	}
	if !sameMessage && len(t.start) > 0 {
		t.write(strings.Repeat("\n", t.live.missingLineFeeds(2)))
	}
	t.messageID, t.paused, t.thinking = messageID, false, false
	t.write(chunk)
}

func (t *Transcript) write(chunk string) {
	t.live.add(chunk, maxLiveBytes)
	if t.end.isEmpty() {
		fitting := text.CutBytes(chunk, MaxAnswerBytes/2-len(t.start))
		t.start = append(t.start, fitting...)
		chunk = chunk[len(fitting):]
	}
	t.end.add(chunk, MaxAnswerBytes/2)
}

// Think notes that the model is thinking. Its thoughts are not shown.
func (t *Transcript) Think() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.thinking = true
}

// Live returns the current step, and the end of the answer so far.
func (t *Transcript) Live() (step, answer string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	step = t.currentStep()
	if step == "" && t.thinking {
		step = "Thinking"
	}
	answer = string(t.live.kept)
	if t.live.dropped > 0 {
		answer = "…" + answer
	}
	return step, Clean(answer)
}

// Answer returns all that the host has said.
func (t *Transcript) Answer() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	gap := ""
	if t.end.dropped > 0 {
		gap = fmt.Sprintf("\n\n[%d bytes are left out here, since the answer is over %d MiB.]\n\n", t.end.dropped, MaxAnswerBytes>>20)
	}
	return strings.Trim(Clean(string(t.start)+gap+string(t.end.kept)), "\r\n")
}

// A tail keeps the end of a text.
type tail struct {
	kept    []byte
	dropped int
}

func (t *tail) isEmpty() bool { return len(t.kept) == 0 && t.dropped == 0 }

// add appends a chunk. Past limit it drops down to half of that, so that each byte is moved only once or twice.
func (t *tail) add(chunk string, limit int) {
	if len(chunk) > limit {
		skipped := len(text.CutBytes(chunk, len(chunk)-limit))
		t.dropped += len(t.kept) + skipped
		t.kept, chunk = t.kept[:0], chunk[skipped:]
	}
	t.kept = append(t.kept, chunk...)
	if len(t.kept) <= limit {
		return
	}
	from := len(t.kept) - limit/2
	for from < len(t.kept) && !utf8.RuneStart(t.kept[from]) {
		from++
	}
	t.dropped += from
	t.kept = append(t.kept[:0], t.kept[from:]...)
}

// missingLineFeeds is how many have to be added for the text to end in that many.
func (t *tail) missingLineFeeds(wanted int) int {
	for end := len(t.kept); wanted > 0 && end > 0 && t.kept[end-1] == '\n'; end-- {
		wanted--
	}
	return wanted
}

// Clean makes a host's text fit for a hub, which refuses a NUL, broken UTF-8 and wigwag's own keys.
func Clean(hostText string) string {
	valid := strings.ToValidUTF8(strings.ReplaceAll(hostText, "\x00", "<U+0000>"), "\ufffd")
	return secret.Hide(valid, credential.Masked)
}

// MaxReason bounds a host's own account of a failure.
const MaxReason = 1000

// Line is [Clean] for a title or a name. It is on one line, has at most limit characters, and shows no known token.
func Line(hostText string, limit int) string {
	// The first cut bounds the work, and leaves enough for a token at the edge to be recognized.
	start := text.Cut(hostText, 4*limit+credential.LookAhead)
	oneLine := text.OneLine(Clean(credential.Mask(start)))
	return text.Shorten(oneLine, limit-1)
}

// List gives the start of each message, as a list that follows a sentence.
func List(messages []string) string {
	const most, length = 20, 200
	list := "\n"
	for _, message := range messages[:min(len(messages), most)] {
		list += "\n- " + Line(message, length)
	}
	if len(messages) > most {
		list += fmt.Sprintf("\n- and %d more", len(messages)-most)
	}
	return list
}

// WithFiles is a message for [List]. Its files come first, so that long words do not hide them.
func WithFiles(words string, files []attachment.File) string {
	if len(files) == 0 {
		return words
	}
	const length = 100
	return strings.TrimSpace("(" + Line(attachment.Summary(files), length) + ") " + words)
}
