package mirror

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// MaxLine is the size in bytes above which a line is set aside. Pass the first MaxLine+1 bytes of a longer one.
const MaxLine = signalcli.MaxNotification

// Ingested says what one call of [Mirror.Ingest] brought.
type Ingested struct {
	// Envelopes counts the lines that were read, and SetAside those that could not be.
	Envelopes, SetAside int
	// Untrusted lists the ids of senders whose safety number changed.
	Untrusted []string
	// Stale is set if contacts or groups changed, and want a [Mirror.Refresh].
	Stale bool
}

// Ingest applies lines of signal-cli's output and stores the spool's offset, in one
// commit. With no lines it stores just the offset. Lines that hold no notification are
// skipped, and those that cannot be read are set aside. After an error nothing was saved.
func (m *Mirror) Ingest(ctx context.Context, lines [][]byte, offset int64) (Ingested, error) {
	parsed := parseLines(lines)
	m.joinLines(ctx, parsed)
	var in ingestion
	err := m.write(ctx, func(b *batch) error {
		in = ingestion{batch: b, options: m.options, groups: map[string]datedName{}}
		for i := range parsed {
			if err := in.addLine(&parsed[i]); err != nil {
				return err
			}
		}
		return in.finish(offset)
	})
	if err != nil {
		return Ingested{}, err
	}
	return in.Ingested, nil
}

// parsedLine is a line that was parsed and translated before the write lock is taken.
type parsedLine struct {
	line []byte
	// err is why the line could not be parsed.
	err error
	signalcli.Notification
	translation
}

// linesPerGoroutine is the least work that is worth a goroutine.
const linesPerGoroutine = 125

// parseLines parses lines on all cores, and leaves out those that are no notification.
func parseLines(lines [][]byte) []parsedLine {
	parsed := make([]parsedLine, len(lines))
	var parsing sync.WaitGroup
	for start := 0; start < len(lines); start += linesPerGoroutine {
		end := min(start+linesPerGoroutine, len(lines))
		parsing.Go(func() {
			for i := start; i < end; i++ {
				notification, err := signalcli.ParseNotification(lines[i])
				parsed[i] = parsedLine{lines[i], err, notification, readEnvelope(&notification.Envelope)}
			}
		})
	}
	parsing.Wait()
	return slices.DeleteFunc(parsed, func(p parsedLine) bool { return errors.Is(p.err, signalcli.ErrNotNotification) })
}

// ingestion is the state of one [Mirror.Ingest].
type ingestion struct {
	*batch
	Ingested
	options Options
	// groups holds the groups that the envelopes named, by chat id.
	groups map[string]datedName
	// arrivals are for [Hook.OnIngest].
	arrivals []Arrival
}

// addLine applies a line, or sets it aside if it is unreadable or malformed.
func (in *ingestion) addLine(p *parsedLine) error {
	if in.self == "" {
		return errNeverRun
	}
	if p.err != nil {
		return in.setAside(p.line)
	}
	err := in.addEnvelope(p)
	if isMalformed(err) {
		return in.setAside(p.line)
	}
	return err
}

func (in *ingestion) addEnvelope(p *parsedLine) error {
	ours, err := in.isOurAccount(p.Account)
	if err != nil {
		return err
	}
	if !ours {
		return nil
	}
	if p.Exception != nil {
		return in.addException(p)
	}
	if err := in.checkSender(p); err != nil {
		return err
	}
	if p.recipient.valid() {
		// The events name the chat by one id. The whole address may also tell whose a number is.
		if _, err := in.resolve(p.recipient, p.Envelope.Timestamp); err != nil {
			return err
		}
	}
	for _, e := range p.events {
		if err := in.collectArrival(p, e); err != nil {
			return err
		}
		if !in.options.storesChat(e.Chat) {
			// Nor is anything else of the envelope kept, such as the name of its group.
			in.Envelopes++
			return nil
		}
		if err := in.apply(e); err != nil {
			return err
		}
	}
	if p.group != "" {
		in.recordGroup(p.group, datedName{at: p.Envelope.Timestamp, name: p.groupName})
	}
	in.Envelopes++
	in.Stale = in.Stale || p.stale
	return in.assignFiles(noMessage, p.unusedFiles)
}

// isOurAccount reports whether a line for the account with this number belongs in this mirror.
func (in *ingestion) isOurAccount(account string) (bool, error) {
	if !in.options.SharedDaemon || account == "" || account == in.self {
		return true, nil
	}
	owner, err := value[string](in.ctx, in.tx, ownerOfAlias, account)
	return owner == in.self, err
}

// checkSender keeps an event without a sender, or another account's sync message, from passing as our own.
func (in *ingestion) checkSender(p *parsedLine) error {
	isSync := p.Envelope.SyncMessage != nil
	if len(p.events) == 0 && !isSync {
		return nil
	}
	sender := senderOf(&p.Envelope)
	if !sender.valid() {
		return malformedError("its sender is malformed")
	}
	if !isSync {
		return nil
	}
	id, err := in.resolve(sender, p.Envelope.Timestamp)
	if err != nil {
		return err
	}
	if id != in.self {
		return malformedError("it is another account's")
	}
	return nil
}

// recordGroup keeps, of the envelopes that name a group, the latest that gives its name.
func (in *ingestion) recordGroup(chat string, next datedName) {
	last, known := in.groups[chat]
	switch {
	case !known:
		in.groups[chat] = next
	case next.name == "":
	case last.name == "", next.at > last.at:
		in.groups[chat] = next
	}
}

// finish runs the hook, and stores what was gathered from all the lines.
func (in *ingestion) finish(offset int64) error {
	if len(in.arrivals) > 0 {
		if err := in.options.Hook.OnIngest(Tx{in.batch}, in.arrivals); err != nil {
			return err
		}
	}
	if err := in.saveGroups(); err != nil {
		return err
	}
	if in.Stale {
		if err := in.setMetaNumber(keyStale, 1); err != nil {
			return err
		}
	}
	if in.Envelopes > 0 {
		if err := in.setMetaNumber(keyLastReceived, in.now); err != nil {
			return err
		}
	}
	return in.setMetaNumber(keyOffset, offset)
}

// saveGroups stores the names of groups, unless later ones are stored. A group whose members are unknown asks for a refresh.
func (in *ingestion) saveGroups() error {
	for id, group := range in.groups {
		membersUnknown, err := value[bool](in.ctx, in.tx, `INSERT INTO chats (id, name, name_at) VALUES ($1, $2, iif($2 = '', 0, $3))
			ON CONFLICT DO UPDATE SET name = iif(excluded.name_at > name_at, excluded.name, name), name_at = max(name_at, excluded.name_at)
			RETURNING members IS NULL`, id, group.name, group.at)
		if err != nil {
			return err
		}
		in.Stale = in.Stale || membersUnknown
	}
	return nil
}
