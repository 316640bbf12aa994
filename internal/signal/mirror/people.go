package mirror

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

// id is the best id that the address itself gives.
func (a Address) id() string { return cmp.Or(strings.ToLower(a.UUID), a.Number, a.PNI) }

func (a Address) valid() bool {
	return a != Address{} && (a.UUID == "" || uuidForm().MatchString(a.UUID)) &&
		(a.Number == "" || numberForm().MatchString(a.Number)) && (a.PNI == "" || pniForm().MatchString(a.PNI))
}

const ownerOfAlias = `SELECT person FROM aliases WHERE alias = $1`

// resolve returns the id of the person at an address, and learns what it says of them as of a time.
func (b *batch) resolve(a Address, at int64) (string, error) {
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
		// A bare alias proves nothing, so anything learned with a uuid outranks it.
		if id == "" {
			id, at = cmp.Or(owner, alias), 0
		}
		if owner != "" && owner != id {
			clear(b.resolved)
			if addressOf(owner).UUID == "" {
				if err := b.merge(owner, id); err != nil {
					return "", err
				}
			}
		}
		err = b.exec(`INSERT INTO aliases VALUES ($1, $2, $3)
			ON CONFLICT DO UPDATE SET person = excluded.person, at = excluded.at WHERE excluded.at > at`, alias, id, min(at, b.now))
		if err != nil {
			return "", err
		}
	}
	b.resolved[a] = id
	return id, b.exec(`INSERT INTO people (id) VALUES ($1) ON CONFLICT DO NOTHING`, id)
}

// sighting is the latest that was heard from somebody.
type sighting struct {
	at   int64
	name string
}

func (b *batch) hear(person, name string, at int64) {
	last := b.heard[person]
	if at >= last.at {
		b.heard[person] = sighting{at, cmp.Or(name, last.name)}
	} else if last.name == "" {
		b.heard[person] = sighting{last.at, name}
	}
}

func (b *batch) saveSightings() error {
	for person, s := range b.heard {
		err := b.exec(`UPDATE people SET heard_at = max(heard_at, $2),
			sender_name = iif($3 <> '' AND ($2 >= heard_at OR sender_name = ''), $3, sender_name) WHERE id = $1`, person, s.at, s.name)
		if err != nil {
			return err
		}
	}
	clear(b.heard)
	return nil
}
