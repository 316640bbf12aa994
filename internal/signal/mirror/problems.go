package mirror

// A problem is something that arrived and gave no message: a line that we could
// not read, which is "set aside", or an envelope that signal-cli could not decrypt,
// which it reports as an exception. [Status] counts both. Each is stored under
// a hash, so that a replay does not count it twice.

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// problemsKept is also how long signal-cli holds an untrusted sender's messages.
	problemsKept = 14 * 24 * time.Hour
	// maxSetAsideBytes is how much is kept of a line.
	maxSetAsideBytes = 512 << 10
	// maxSetAsideLines is how many lines are kept. Further ones are only counted.
	maxSetAsideLines = 1000
)

var (
	timestampField    = text.LazyRegexp(`"timestamp":\s*([0-9]{1,15})`)
	disappearingField = text.LazyRegexp(`"viewOnce":\s*true|"expiresInSeconds":\s*[1-9]`)
)

// setAside records a line that cannot be read. Its timestamp, if one is found, lets a later delete erase it.
func (in *ingestion) setAside(line []byte) error {
	in.SetAside++
	digest := sha256.Sum256(line)
	kept := line[:min(len(line), maxSetAsideBytes)]
	var sent int64
	if found := timestampField().FindSubmatch(kept); found != nil {
		sent, _ = strconv.ParseInt(string(found[1]), 10, 64) // Fifteen digits always fit.
	}
	if disappearingField().Match(line) {
		// A line that cannot be read cannot be expired on time either, so none of it is kept.
		kept = nil
		if err := in.recordResidue(); err != nil {
			return err
		}
	}
	return in.exec(`INSERT INTO problems (digest, received, exception, sender, ts, line)
		VALUES ($1, $2, '', '', $3, iif((SELECT count(line) FROM problems) < $5, nullif($4, x''), NULL))
		ON CONFLICT DO NOTHING`, digest[:], in.now, sent, kept, maxSetAsideLines)
}

// addException records an envelope that signal-cli could not decrypt.
func (in *ingestion) addException(p *parsedLine) error {
	in.Envelopes++
	kind, sent := p.Exception.Type, p.Envelope.Timestamp
	if kind == signalcli.DuplicateMessage {
		return nil // Its first copy arrived.
	}
	var sender string
	if address := senderOf(&p.Envelope); address.valid() {
		var err error
		if sender, err = in.resolve(address, sent); err != nil {
			return err
		}
		if kind == signalcli.UntrustedIdentity && !slices.Contains(in.Untrusted, sender) {
			in.Untrusted = append(in.Untrusted, sender)
		}
	}
	digest := sha256.Sum256(fmt.Append(nil, kind, " ", sender, " ", sent))
	return in.exec(`INSERT INTO problems (digest, received, exception, sender, ts) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		digest[:], in.now, cmp.Or(kind, "Exception"), sender, sent)
}

// Trusted takes a person, named by uuid or number, off [Status.Untrusted].
func (m *Mirror) Trusted(ctx context.Context, person string) error {
	return m.write(ctx, func(b *batch) error {
		return b.exec(`UPDATE problems SET sender = '' WHERE sender = lower($1) OR sender = (`+ownerOfAlias+`)`, person)
	})
}

// scrubProblems erases the kept lines that are old or whose message was deleted, and deletes old problems.
func (b *batch) scrubProblems(keptSince int64) error {
	problemsSince := b.now - problemsKept.Milliseconds()
	err := b.erase(`UPDATE problems SET line = NULL WHERE line IS NOT NULL
		AND (received <= $1 OR EXISTS (SELECT 1 FROM marks WHERE marks.ts = problems.ts AND `+isDelete+`))`, max(keptSince, problemsSince))
	if err != nil {
		return err
	}
	return b.exec(`DELETE FROM problems WHERE received <= $1`, problemsSince)
}
