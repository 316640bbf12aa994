package mirror

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// problemsKept is also how long signal-cli holds an untrusted sender's messages.
	problemsKept = 14 * 24 * time.Hour
	// Past these, a line that is set aside is cut, or only counted.
	maxSetAsideBytes = 512 << 10
	maxSetAsideLines = 1000
)

var (
	timestampField = text.LazyRegexp(`"timestamp":\s*([0-9]{1,15})`)
	// A line that cannot be read cannot be expired on time either.
	fleeting = text.LazyRegexp(`"viewOnce":\s*true|"expiresInSeconds":\s*[1-9]`)
)

func (b *batch) setAside(line []byte) error {
	digest := sha256.Sum256(line)
	kept := line[:min(len(line), maxSetAsideBytes)]
	var sent int64
	if found := timestampField().FindSubmatch(kept); found != nil {
		sent, _ = strconv.ParseInt(string(found[1]), 10, 64)
	}
	if fleeting().Match(line) {
		kept = nil
		if err := b.noteResidue(); err != nil {
			return err
		}
	}
	return b.exec(`INSERT INTO problems VALUES ($1, $2, '', '', $3, iif((SELECT count(line) FROM problems) < $5, nullif($4, x''), NULL))
		ON CONFLICT DO NOTHING`, digest[:], b.now, sent, kept, maxSetAsideLines)
}

func (b *batch) noteException(kind, sender string, sent int64) error {
	digest := sha256.Sum256(fmt.Append(nil, kind, " ", sender, " ", sent))
	return b.exec(`INSERT INTO problems VALUES ($1, $2, $3, $4, $5, NULL) ON CONFLICT DO NOTHING`,
		digest[:], b.now, cmp.Or(kind, "Exception"), sender, sent)
}

// Trusted takes a person, named by uuid or number, off [Status.Untrusted].
func (m *Mirror) Trusted(ctx context.Context, person string) error {
	return m.write(ctx, func(b *batch) error {
		return b.exec(`UPDATE problems SET sender = '' WHERE sender = lower($1) OR sender = (`+ownerOfAlias+`)`, person)
	})
}
