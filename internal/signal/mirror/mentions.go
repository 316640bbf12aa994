package mirror

// A read shows a mention as "@name", and a search finds it so. Names change, and a chat filter hides some,
// so none is indexed. The index has a tag for whoever is mentioned, and each search looks their names up.

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/search"
)

func mentionTag(id string) string { return tag("mention", id) }

func (c Content) mentionTags() []string {
	var tags []string
	for _, mention := range c.Mentions {
		tags = append(tags, mentionTag(mention.Person))
	}
	return tags
}

// hasPlaceholder reports whether any searched text has a mention's placeholder, with or without a mention.
func (c Content) hasPlaceholder() bool {
	return slices.ContainsFunc(c.searchedParts(), func(part string) bool { return strings.ContainsRune(part, mentionPlaceholder) })
}

// recordMentioned lists whoever the content mentions among those whose names a search looks up.
func (b *batch) recordMentioned(c Content) error {
	if len(c.Mentions) == 0 {
		return nil
	}
	return b.exec(`INSERT OR IGNORE INTO mentioned SELECT value FROM json_each($1)`, jsonList(appendMentioned(nil, c)))
}

// forgetMentioned takes off that list those whom only these versions mentioned. They must have left the index.
func (b *batch) forgetMentioned(versions []version) error {
	var ids []string
	for _, version := range versions {
		ids = appendMentioned(ids, version.Content)
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		err := b.exec(`DELETE FROM mentioned WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM search WHERE search MATCH $2)`, id, mentionTag(id))
		if err != nil {
			return err
		}
	}
	return nil
}

// mentionedPeople is everybody who is mentioned, as one reader sees them.
type mentionedPeople struct {
	directory
	// folded has "@name", as [search.Fold] returns it, by the id or alias that mentions give.
	folded map[string]string
}

func (r Reader) mentionedPeople(ctx context.Context) (mentionedPeople, error) {
	ids, err := all(ctx, r.mirror.db, column[string], `SELECT id FROM mentioned`)
	if err != nil {
		return mentionedPeople{}, err
	}
	if len(ids) == 0 {
		return mentionedPeople{}, nil
	}
	names, err := r.lookUp(ctx, ids)
	if err != nil {
		return mentionedPeople{}, err
	}
	people := mentionedPeople{directory: names, folded: make(map[string]string, len(ids))}
	for _, id := range ids {
		people.folded[id] = search.Fold("@" + names.person(id).Name)
	}
	return people, nil
}

// maxWaysPerTerm is as many alternatives as are worth their look-ups. Past that, any message with a mention is a candidate.
const maxWaysPerTerm = 64

// waysToMatch returns FTS5 expressions that together find each message in which a term may overlap a mention.
func (p mentionedPeople) waysToMatch(term string) []string {
	const placeholder = string(mentionPlaceholder)
	ways := map[string]bool{}
	for id, name := range p.folded {
		if strings.Contains(name, term) || runsInto(term, name) {
			ways[mentionTag(id)] = true
			continue
		}
		for _, rest := range restsAfter(name, term) {
			// The stored text goes on with the rest, up to what may be the next mention. That narrows more than a tag would.
			stored, _, _ := strings.Cut(rest, "@")
			ways[allOf(search.GramsOfTerms(placeholder+stored))] = true
		}
	}
	if len(ways) > maxWaysPerTerm {
		return []string{allOf([]string{placeholder})}
	}
	return slices.Sorted(maps.Keys(ways))
}

// runsInto reports whether a term holds a mention's "@name", or ends with the start of it.
func runsInto(term, name string) bool {
	lastSign := strings.LastIndex(term, "@")
	if lastSign < 0 {
		return false
	}
	// A name may have an @ of its own, so each one in the term can be the mention's.
	for at := range lastSign + 1 {
		if strings.HasPrefix(name, term[at:]) {
			return true
		}
	}
	return strings.Contains(term, name)
}

// restsAfter returns what is left of a term for each way in which it starts with the end of a name.
func restsAfter(name, term string) []string {
	var rests []string
	for start := range name {
		if rest, overlaps := strings.CutPrefix(term, name[start:]); overlaps {
			rests = append(rests, rest)
		}
	}
	return rests
}
