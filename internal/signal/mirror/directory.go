package mirror

import (
	"context"
	"slices"
	"strings"
	"unicode/utf16"
)

// directory holds the people that one read has looked up, by the id or alias that was asked for.
type directory map[string]Person

// lookUp finds the people with these ids or aliases. Somebody whose chat the filter hides gets their id as their name.
func (r Reader) lookUp(ctx context.Context, ids []string) (directory, error) {
	type entry struct {
		asked string
		Person
	}
	fields := func(e *entry) []any { return []any{&e.asked, &e.ID, &e.Name, &e.Self} }
	distinct := slices.Compact(slices.Sorted(slices.Values(ids)))
	entries, err := all(ctx, r.mirror.db, fields, `SELECT j.value, p.id, p.best_name, p.id`+isSelf+` FROM json_each($1) j
		CROSS JOIN known_people p ON p.id = coalesce((SELECT person FROM aliases WHERE alias = j.value), j.value)`, jsonList(distinct))
	if err != nil {
		return nil, err
	}
	people := directory{}
	for _, e := range entries {
		switch {
		case e.Self:
			e.Name = "me"
		case e.Name == "", r.filter.Hides(e.ID):
			e.Name = e.ID
		}
		people[e.asked] = e.Person
	}
	return people, nil
}

// person returns who has this id or alias. Somebody unknown is named by it.
func (d directory) person(id string) Person {
	if person, known := d[id]; known {
		return person
	}
	return Person{ID: id, Name: id}
}

// Person names somebody by uuid or number. An unknown one is named by that id.
func (r Reader) Person(ctx context.Context, id string) (Person, error) {
	people, err := r.lookUp(ctx, []string{id})
	return people.person(id), err
}

// people is [Reader.Person] for a list.
func (r Reader) people(ctx context.Context, ids []string) ([]Person, error) {
	found, err := r.lookUp(ctx, ids)
	if err != nil {
		return nil, err
	}
	var people []Person
	for _, id := range ids {
		people = append(people, found.person(id))
	}
	return people, nil
}

// mentionPlaceholder is the character that Signal puts in a text where a mention stands.
const mentionPlaceholder = '\uFFFC'

// show returns a text with its mentions as "@name". A mention replaces only its
// placeholder, whatever length it claims, so that a sender cannot hide text under one.
func (d directory) show(c Content) string {
	if len(c.Mentions) == 0 {
		return c.Text
	}
	mentionedAt := map[int]string{}
	for _, mention := range c.Mentions {
		mentionedAt[mention.Start] = mention.Person
	}
	var shown strings.Builder
	offset := 0
	for _, r := range c.Text {
		if id, ok := mentionedAt[offset]; ok && r == mentionPlaceholder {
			shown.WriteString("@" + d.person(id).Name)
		} else {
			shown.WriteRune(r)
		}
		offset += utf16.RuneLen(r)
	}
	return shown.String()
}
