package mirror

import (
	"context"
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// The keys of the table meta, which holds single values. The names are stored.
const (
	keySelf         = "account_uuid"
	keyOffset       = "spool_offset"
	keyReceiver     = "receiver" // A [Receiver], as JSON.
	keyLastReceived = "last_received_at"
	keyRefreshed    = "refreshed_at"
	keyStale        = "stale" // 1 while contacts or groups want a refresh.

	keyResidue      = "residue"           // How many removals of text came since the log was last emptied.
	keyVacuumWanted = "vacuum_wanted"     // How many came since the last vacuum.
	keyLogWanted    = "checkpoint_wanted" // 1 while the log holds what a vacuum wrote.
	keyVacuumAfter  = "vacuum_after"      // The earliest time for the next vacuum.

	// callerKeyPrefix keeps the keys of [Mirror.SetMeta] apart from those above.
	callerKeyPrefix = "note:"
)

// meta returns the value of a key, or "".
func meta(ctx context.Context, q querier, key string) (string, error) {
	return value[string](ctx, q, `SELECT value FROM meta WHERE key = $1`, key)
}

func metaNumber(ctx context.Context, q querier, key string) (int64, error) {
	return value[int64](ctx, q, `SELECT value FROM meta WHERE key = $1`, key)
}

func (b *batch) setMeta(key, value string) error {
	return b.exec(`INSERT INTO meta VALUES ($1, $2) ON CONFLICT DO UPDATE SET value = excluded.value`, key, value)
}

func (b *batch) setMetaNumber(key string, n int64) error {
	return b.setMeta(key, strconv.FormatInt(n, 10))
}

// Claim ties the mirror to an account, and must come before the first Ingest or Apply.
// A later call with another uuid is a [fault.Conflict]. The number may be empty.
func (m *Mirror) Claim(ctx context.Context, uuid, number string) error {
	account := Address{UUID: strings.ToLower(uuid), Number: number}
	if uuid == "" || !account.valid() {
		return fault.Invalid("The account's uuid or number is malformed. Check it with `wigwag doctor`.")
	}
	return m.write(ctx, func(b *batch) error {
		if b.self != "" && b.self != account.UUID {
			return fault.New(fault.Conflict, "This label holds the history of another Signal account, which was left untouched. "+
				"Link this account under a new label, or delete the old one with `wigwag remove`.")
		}
		if _, err := b.resolve(account, b.now); err != nil {
			return err
		}
		if err := b.exec(`INSERT INTO chats (id) VALUES ($1) ON CONFLICT DO NOTHING`, account.UUID); err != nil {
			return err
		}
		return b.setMeta(keySelf, account.UUID)
	})
}

// Self returns the account's uuid, or "" before Claim.
func (m *Mirror) Self(ctx context.Context) (string, error) { return meta(ctx, m.db, keySelf) }

// Offset returns how far signal-cli's spool has been read, as [Mirror.Ingest] last stored it.
func (m *Mirror) Offset(ctx context.Context) (int64, error) { return metaNumber(ctx, m.db, keyOffset) }

// Meta returns what SetMeta stored under key, or "".
func (m *Mirror) Meta(ctx context.Context, key string) (string, error) {
	return meta(ctx, m.db, callerKeyPrefix+key)
}

// SetMeta stores a small fact for another package, such as how far an import got.
func (m *Mirror) SetMeta(ctx context.Context, key, value string) error {
	return m.write(ctx, func(b *batch) error { return b.setMeta(callerKeyPrefix+key, value) })
}
