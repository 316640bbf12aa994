package mirror

// Signal carries the start of a long text in the message, and all of it in a file. signal-cli may hand over less than all:
//
//   - Before 0.14 it gives only the start, and downloads the file unless it ignores attachments.
//   - From 0.14 it gives what the file holds, which after a failed download is little or nothing.
//   - It never downloads the file of an edit that another device of the account has sent.
//
// The file is listed in each case, so its size tells whether a text is whole.

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// maxInlineText is the most bytes of a long text that Signal's apps put in the message itself.
const maxInlineText = 2048

func isLongText(f File) bool { return f.Type == signalcli.LongTextType }

// longTextIndex is the place in Files of the file that holds the text, or -1. Of several, signal-cli takes the last.
func (c Content) longTextIndex() int {
	for i, file := range slices.Backward(c.Files) {
		if isLongText(file) {
			return i
		}
	}
	return -1
}

// IsTextCut reports whether Text lacks its end, or all of itself, because the file with the whole of it was not to be had.
func (c Content) IsTextCut() bool {
	i := c.longTextIndex()
	if i < 0 {
		return false
	}
	if size := c.Files[i].Size; size > 0 {
		return int64(len(c.Text)) < size
	}
	return len(c.Text) <= maxInlineText // A sender need not give the size.
}

// Attachments copies a file that signal-cli has downloaded to w. It writes nothing if there is no such file.
// An error other than w's says that no file can be had for now.
type Attachments func(ctx context.Context, id string, w io.Writer) error

// JoinLongTexts has each later [Mirror.Ingest] make cut texts whole from source, and does so
// now for those that are stored. Call it before the first Ingest. A text stays cut if source fails.
func (m *Mirror) JoinLongTexts(ctx context.Context, source Attachments) error {
	m.attachments = source
	stored, err := m.cutVersions(ctx)
	if err != nil {
		return err
	}
	joiner := textJoiner{source: source}
	for _, cut := range stored {
		whole, joined := joiner.join(ctx, cut.Content)
		if !joined {
			continue
		}
		if err := m.write(ctx, func(b *batch) error { return b.replaceCutText(cut, whole, m.options.Hook) }); err != nil {
			return err
		}
	}
	return nil
}

// joinLines makes the cut texts of new lines whole. It runs before the write lock is taken, since a daemon may be slow.
func (m *Mirror) joinLines(ctx context.Context, lines []parsedLine) {
	joiner := textJoiner{source: m.attachments}
	for _, line := range lines {
		for i := range line.events {
			e := &line.events[i]
			// A hook may want the text of a direct chat that the mirror does not store, but never a group's.
			if isGroup(e.Chat) && !m.options.storesChat(e.Chat) {
				continue
			}
			e.Content, _ = joiner.join(ctx, e.Content)
		}
	}
}

// textJoiner reads the files of cut texts. It asks no more once its source has failed, so that a daemon which hangs is waited for once.
type textJoiner struct{ source Attachments }

// join returns content with its whole text, or as it is if that is not cut or cannot be had.
func (j *textJoiner) join(ctx context.Context, content Content) (_ Content, joined bool) {
	if j.source == nil || !content.IsTextCut() {
		return content, false
	}
	i := content.longTextIndex()
	file := content.Files[i]
	if file.ID == "" || file.Size > maxTextSize {
		return content, false
	}
	var read textBuffer
	if err := j.source(ctx, file.ID, &read); err != nil {
		if !errors.Is(err, errTextTooLong) {
			j.source = nil
		}
		return content, false
	}
	text := read.text.String()
	if int64(len(text)) < max(file.Size, 1) || len(text) < len(content.Text) || !utf8.ValidString(text) {
		return content, false
	}

	whole := content
	whole.Text = text
	whole.Files = slices.Clone(content.Files)
	whole.Files[i].Size = int64(len(text))
	if whole.textSize() > maxTextSize {
		return content, false // Its start is better than a message that is set aside.
	}
	return whole, true
}

var errTextTooLong = errors.New("the text is too long")

// textBuffer holds up to [maxTextSize] bytes, whatever size the sender claimed.
type textBuffer struct{ text strings.Builder }

func (b *textBuffer) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > maxTextSize {
		return 0, errTextTooLong
	}
	return b.text.Write(data)
}

// storedVersion is a message's original or one of its edits, with that message.
type storedVersion struct {
	message messageRef
	version
}

func (v *storedVersion) fields() []any { return append(v.message.fields(), v.version.fields()...) }

// cutVersions lists the versions whose text is cut, and whose files are not scrubbed.
func (m *Mirror) cutVersions(ctx context.Context) (cut []storedVersion, err error) {
	keepIfCut := func(v storedVersion) (wantMore bool) {
		if v.IsTextCut() {
			cut = append(cut, v)
		}
		return true
	}
	err = each(ctx, m.db, (*storedVersion).fields, keepIfCut,
		`SELECT `+refColumns+`, v.ts, v.content FROM long_text_versions v JOIN messages m ON m.id = v.message WHERE m.scrubbed = 0`)
	return cut, err
}

// replaceCutText gives a stored version its whole text, unless its message has been scrubbed or removed since it was read.
func (b *batch) replaceCutText(cut storedVersion, whole Content, hook Hook) error {
	found, err := all(b.ctx, b.tx, (*messageRef).fields, `SELECT `+refColumns+` FROM messages m WHERE id = $1 AND scrubbed = 0`, cut.message.id)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return nil
	}
	message := found[0]
	// The index can only forget the tokens that it was given, so the message leaves it before its text changes.
	if err := b.unindex(message); err != nil {
		return err
	}
	if err := b.saveContent(cut, whole); err != nil {
		return err
	}
	if err := b.indexAnew(message); err != nil {
		return err
	}
	if hook == nil {
		return nil
	}
	return hook.OnJoin(Tx{b}, message.chat, MessageID{message.author, cut.sent}, whole.Text)
}
