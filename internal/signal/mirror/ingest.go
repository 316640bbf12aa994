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

// Ingested says what a batch held.
type Ingested struct {
	Envelopes, SetAside int
	// Untrusted lists the ids of senders whose safety number changed.
	Untrusted []string
	// Stale is set if contacts or groups changed, and want a Refresh.
	Stale bool
}

// parsed is a line, read before the write lock is taken.
type parsed struct {
	line []byte
	err  error
	signalcli.Notification
	reading
}

// linesPerCore is the share of a batch that is worth a goroutine.
const linesPerCore = 125

func parse(lines [][]byte) []parsed {
	batched := make([]parsed, len(lines))
	var parsing sync.WaitGroup
	for start := 0; start < len(lines); start += linesPerCore {
		parsing.Go(func() {
			for i := start; i < min(start+linesPerCore, len(lines)); i++ {
				n, err := signalcli.ParseNotification(lines[i])
				batched[i] = parsed{lines[i], err, n, readEnvelope(&n.Envelope)}
			}
		})
	}
	parsing.Wait()
	return slices.DeleteFunc(batched, func(p parsed) bool { return errors.Is(p.err, signalcli.ErrNotNotification) })
}

// Ingest applies lines and stores the spool's offset, in one commit; with no
// lines it stores just the offset. Lines that hold no notification are skipped,
// and those that cannot be read are set aside. After an error nothing was saved.
func (m *Mirror) Ingest(ctx context.Context, lines [][]byte, offset int64) (Ingested, error) {
	batched := parse(lines)
	var in ingestion
	err := m.write(ctx, func(b *batch) error {
		in = ingestion{batch: b, options: m.options, groups: map[string]sighting{}}
		for i := range batched {
			if err := in.take(&batched[i]); err != nil {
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

type ingestion struct {
	*batch
	Ingested
	options  Options
	groups   map[string]sighting
	arrivals []Arrival
}

func (in *ingestion) take(p *parsed) error {
	if in.self == "" {
		return errNeverRun
	}
	if p.err == nil {
		if err := in.envelope(p); !isUnfit(err) {
			return err
		}
	}
	in.SetAside++
	return in.setAside(p.line)
}

func (in *ingestion) envelope(p *parsed) error {
	if ours, err := in.isOurs(p.Account); err != nil || !ours {
		return err
	}
	sender := senderOf(&p.Envelope)
	if p.Exception != nil {
		return in.exception(p, sender)
	}
	if len(p.events) > 0 || p.Envelope.SyncMessage != nil {
		if err := in.checkSender(p, sender); err != nil {
			return err
		}
	}
	if p.peer.valid() {
		if _, err := in.resolve(p.peer, p.Envelope.Timestamp); err != nil {
			return err
		}
	}
	for _, e := range p.events {
		if err := in.collectArrival(p, e); err != nil {
			return err
		}
		if e.Chat != "" && in.options.Stores != nil && !in.options.Stores(e.Chat) {
			in.Envelopes++
			return nil
		}
		if err := in.apply(e); err != nil {
			return err
		}
	}
	if seen, ok := in.groups[p.group]; p.group != "" && (!ok || p.groupName != "" && (seen.name == "" || p.Envelope.Timestamp > seen.at)) {
		in.groups[p.group] = sighting{p.Envelope.Timestamp, p.groupName}
	}
	in.Envelopes++
	in.Stale = in.Stale || p.stale
	return in.keepFiles(noMessage, p.spare)
}

// isOurs reports whether a line for this account number belongs here.
func (in *ingestion) isOurs(account string) (bool, error) {
	if !in.options.SharedDaemon || account == "" || account == in.self {
		return true, nil
	}
	owner, err := value[string](in.ctx, in.tx, ownerOfAlias, account)
	return owner == in.self, err
}

// checkSender keeps an event without a sender, or another account's sync, from passing as our own.
func (in *ingestion) checkSender(p *parsed, sender Address) error {
	if !sender.valid() {
		return unfit("its sender is malformed")
	}
	if p.Envelope.SyncMessage == nil {
		return nil
	}
	id, err := in.resolve(sender, p.Envelope.Timestamp)
	if err == nil && id != in.self {
		return unfit("it is another account's")
	}
	return err
}

func (in *ingestion) exception(p *parsed, sender Address) (err error) {
	in.Envelopes++
	if p.Exception.Type == signalcli.DuplicateMessage {
		return nil
	}
	var id string
	if sender.valid() {
		if id, err = in.resolve(sender, p.Envelope.Timestamp); err != nil {
			return err
		}
	}
	if p.Exception.Type == signalcli.UntrustedIdentity && id != "" && !slices.Contains(in.Untrusted, id) {
		in.Untrusted = append(in.Untrusted, id)
	}
	return in.noteException(p.Exception.Type, id, p.Envelope.Timestamp)
}

func (in *ingestion) finish(offset int64) error {
	if len(in.arrivals) > 0 {
		if err := in.options.Hook.OnIngest(Tx{in.batch}, in.arrivals); err != nil {
			return err
		}
	}
	for id, seen := range in.groups {
		unlisted, err := value[bool](in.ctx, in.tx, `INSERT INTO chats (id, name, name_at) VALUES ($1, $2, iif($2 = '', 0, $3))
			ON CONFLICT DO UPDATE SET name = iif(excluded.name_at > name_at, excluded.name, name), name_at = max(name_at, excluded.name_at)
			RETURNING members IS NULL`, id, seen.name, seen.at)
		if err != nil {
			return err
		}
		in.Stale = in.Stale || unlisted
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
