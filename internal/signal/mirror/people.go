package mirror

// A person is filed under their uuid. Their number and PNI (Signal's id for a
// number) are aliases, which can pass to somebody else. Until a uuid is known, an alias serves as the id.

import (
	"cmp"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	pniPrefix   = "PNI:"
	uuidPattern = `[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`
)

var (
	uuidForm   = text.LazyRegexp(`^` + uuidPattern + `$`)
	pniForm    = text.LazyRegexp(`^` + pniPrefix + uuidPattern + `$`)
	numberForm = text.LazyRegexp(`^\+[0-9]{1,20}$`)
)

// addressOf reads a [Person.ID].
func addressOf(id string) Address {
	switch {
	case strings.HasPrefix(id, "+"):
		return Address{Number: id}
	case strings.HasPrefix(id, pniPrefix):
		return Address{PNI: id}
	}
	return Address{UUID: id}
}

// id is the best [Person.ID] that the address gives, without a look at the stored aliases.
func (a Address) id() string { return cmp.Or(strings.ToLower(a.UUID), a.Number, a.PNI) }

// valid reports whether the address names somebody, and each of its parts is well formed.
func (a Address) valid() bool {
	switch {
	case a == Address{}:
		return false
	case a.UUID != "" && !uuidForm().MatchString(a.UUID):
		return false
	case a.Number != "" && !numberForm().MatchString(a.Number):
		return false
	case a.PNI != "" && !pniForm().MatchString(a.PNI):
		return false
	}
	return true
}

// ownerOfAlias selects the id of the person whose number or PNI is $1.
const ownerOfAlias = `SELECT person FROM aliases WHERE alias = $1`

// resolve returns the [Person.ID] for an address. It records that the number
// and PNI in the address were that person's at the time knownAt.
func (b *batch) resolve(a Address, knownAt int64) (string, error) {
	if id, ok := b.resolved[a]; ok {
		return id, nil
	}
	id := strings.ToLower(a.UUID)
	for _, alias := range []string{a.Number, a.PNI} {
		if alias == "" {
			continue
		}
		owner, err := value[string](b.ctx, b.tx, ownerOfAlias, alias)
		if err != nil {
			return "", err
		}
		if id == "" {
			id = cmp.Or(owner, alias)
			knownAt = 0 // An alias without a uuid proves nothing, so anything learned with one outranks it.
		}
		if err := b.assignAlias(alias, owner, id, knownAt); err != nil {
			return "", err
		}
	}
	b.resolved[a] = id
	return id, b.exec(`INSERT INTO people (id) VALUES ($1) ON CONFLICT DO NOTHING`, id)
}

// assignAlias gives a number or PNI to newOwner, unless something later is known of it. oldOwner is empty for a new alias.
func (b *batch) assignAlias(alias, oldOwner, newOwner string, knownAt int64) error {
	if oldOwner != "" && oldOwner != newOwner {
		clear(b.resolved)
		// An owner with a uuid is somebody else, who had the number before. One without is this same person.
		if addressOf(oldOwner).UUID == "" {
			if err := b.mergePerson(oldOwner, newOwner); err != nil {
				return err
			}
		}
	}
	// A sender chooses the time, so one in the future must not keep the alias for good.
	return b.exec(`INSERT INTO aliases VALUES ($1, $2, $3)
		ON CONFLICT DO UPDATE SET person = excluded.person, at = excluded.at WHERE excluded.at > at`, alias, newOwner, min(knownAt, b.now))
}

// datedName is the name that an envelope gave for its sender or group, which may be empty, and when it was sent.
type datedName struct {
	at   int64
	name string
}

// recordSender remembers when a person was last heard from, and their latest name that is not empty.
func (b *batch) recordSender(person, name string, at int64) {
	last := b.senders[person]
	switch {
	case at >= last.at:
		b.senders[person] = datedName{at: at, name: cmp.Or(name, last.name)}
	case last.name == "":
		b.senders[person] = datedName{at: last.at, name: name}
	}
}

// saveSenders stores what [batch.recordSender] has gathered, by the same rule.
func (b *batch) saveSenders() error {
	for person, sender := range b.senders {
		err := b.exec(`UPDATE people SET heard_at = max(heard_at, $2),
			sender_name = iif($3 <> '' AND ($2 >= heard_at OR sender_name = ''), $3, sender_name) WHERE id = $1`, person, sender.at, sender.name)
		if err != nil {
			return err
		}
	}
	clear(b.senders)
	return nil
}
