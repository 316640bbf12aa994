package mirror

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf16"
)

// names maps an id or alias to its person.
type names map[string]Person

// lookUp names people. One whose chat is hidden keeps their name and number to themselves.
func (r Reader) lookUp(ctx context.Context, ids []string) (names, error) {
	type row struct {
		asked string
		Person
	}
	found := names{}
	err := each(ctx, r.mirror.db, func(p *row) []any { return []any{&p.asked, &p.ID, &p.Name, &p.Self} }, func(p row) bool {
		if p.Self {
			p.Name = "me"
		} else if p.Name == "" || r.filter.Hides(p.ID) {
			p.Name = p.ID
		}
		found[p.asked] = p.Person
		return true
	}, `SELECT j.value, p.id, p.best_name, p.id`+isSelf+` FROM json_each($1) j
		CROSS JOIN known_people p ON p.id = coalesce((SELECT person FROM aliases WHERE alias = j.value), j.value)`,
		jsonList(slices.Compact(slices.Sorted(slices.Values(ids)))))
	return found, err
}

func (n names) person(id string) Person { return cmp.Or(n[id], Person{ID: id, Name: id}) }

// Person names somebody by uuid or number. An unknown one is named by that id.
func (r Reader) Person(ctx context.Context, id string) (Person, error) {
	known, err := r.lookUp(ctx, []string{id})
	return known.person(id), err
}

func (r Reader) people(ctx context.Context, ids []string) (people []Person, err error) {
	known, err := r.lookUp(ctx, ids)
	for _, id := range ids {
		people = append(people, known.person(id))
	}
	return people, err
}

const mentionMark = '\uFFFC'

// show returns a text with its mentions as names. A mention replaces only its
// placeholder, so that a sender cannot hide text from the reader under one.
func (n names) show(c Content) string {
	if len(c.Mentions) == 0 {
		return c.Text
	}
	at := map[int]string{}
	for _, mention := range c.Mentions {
		at[mention.Start] = mention.Person
	}
	var shown strings.Builder
	offset := 0
	for _, r := range c.Text {
		if id, ok := at[offset]; ok && r == mentionMark {
			shown.WriteString("@" + n.person(id).Name)
		} else {
			shown.WriteRune(r)
		}
		offset += utf16.RuneLen(r)
	}
	return shown.String()
}
