package mirror

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Reader reads the chats that a [Filter] lets through. Unknown and hidden chats give the same not_found fault.
type Reader struct {
	mirror *Mirror
	filter Filter
}

// Reader returns a view of the mirror through a filter.
func (m *Mirror) Reader(filter Filter) Reader { return Reader{m, filter} }

var errNoChat = fault.New(fault.NotFound, "There is no such chat. Take its id from signal_chat_read's list or from signal_contact_read.")

// isSelf is true of the account's own chat or person.
const isSelf = ` IS (SELECT value FROM meta WHERE key = '` + keySelf + `')`

const selectChats = `SELECT c.id, iif(c.id` + isSelf + `, '` + NoteToSelf + `', coalesce(p.best_name, c.name)),
		iif(c.id` + isSelf + `, '', coalesce(p.number, '')), c.id LIKE 'group:%', c.has_left, c.unread, c.timer, c.last_ts
	FROM chats c LEFT JOIN known_people p ON p.id = c.id `

func chatFields(c *Chat) []any {
	return []any{&c.ID, &c.Name, &c.Number, &c.Group, &c.Left, &c.Unread, &c.TimerSeconds, &c.LastActivity}
}

// matcher tests names and numbers against what somebody typed.
type matcher struct{ name, number string }

func newMatcher(content string) matcher {
	name := search.Fold(content)
	return matcher{name, strings.NewReplacer(" ", "", "(", "", ")", "", ".", "", "-", "").Replace(name)}
}

func (m matcher) matches(number string, names ...string) bool {
	return m.name == "" || m.number != "" && strings.Contains(number, m.number) ||
		slices.ContainsFunc(names, func(name string) bool { return strings.Contains(search.Fold(name), m.name) })
}

// Chats lists chats with activity, all groups and Note to Self.
func (r Reader) Chats(ctx context.Context, q ChatQuery) (chats []Chat, more bool, err error) {
	after, match := cmp.Or(q.After, &Chat{LastActivity: maxTime}), newMatcher(q.Text)
	err = each(ctx, r.mirror.db, chatFields, func(c Chat) bool {
		if !r.filter.Hides(c.ID) && match.matches(c.Number, c.Name) {
			chats = append(chats, c)
		}
		return len(chats) <= q.Limit
	}, selectChats+`WHERE c.last_ts <= $1 AND (c.last_ts < $1 OR c.id > $2) AND (c.unread > 0 OR NOT $3)
		AND (c.last_ts > 0 OR c.id LIKE 'group:%' OR c.id`+isSelf+`) ORDER BY c.last_ts DESC, c.id`, after.LastActivity, after.ID, q.UnreadOnly)
	if err != nil {
		return nil, false, err
	}
	if chats, more = page(chats, q.Limit); q.WithLast {
		err = r.addLast(ctx, chats)
	}
	return chats, more, err
}

// addLast gives each chat its newest message that is neither deleted nor a timer change.
func (r Reader) addLast(ctx context.Context, chats []Chat) error {
	ids := make([]string, len(chats))
	for i, chat := range chats {
		ids[i] = chat.ID
	}
	last, err := r.messages(ctx, `FROM json_each($1) j CROSS JOIN messages m ON m.id =
		(SELECT id FROM messages WHERE chat = j.value AND NOT deleted AND NOT timer_change ORDER BY ts DESC, author DESC LIMIT 1)`, jsonList(ids))
	for i := range last {
		chats[slices.Index(ids, last[i].Chat)].Last = &last[i]
	}
	return err
}

// Chat returns a chat, which may be that of a contact never written to.
func (r Reader) Chat(ctx context.Context, id string) (Chat, error) {
	found, err := all(ctx, r.mirror.db, chatFields, selectChats+`WHERE c.id = $1`, id)
	if err != nil {
		return Chat{}, err
	}
	if len(found) == 0 || r.filter.Hides(id) {
		return Chat{}, errNoChat
	}
	return found[0], nil
}

// Members lists a group's members.
func (r Reader) Members(ctx context.Context, chat string) ([]Person, error) {
	if _, err := r.Chat(ctx, chat); err != nil {
		return nil, err
	}
	list, err := value[string](ctx, r.mirror.db, `SELECT coalesce(members, '[]') FROM chats WHERE id = $1`, chat)
	if err != nil {
		return nil, err
	}
	var ids []string
	if err := json.Unmarshal([]byte(list), &ids); err != nil {
		return nil, err
	}
	return r.people(ctx, ids)
}

// Contacts lists contacts, without the account itself.
func (r Reader) Contacts(ctx context.Context, q ContactQuery) (contacts []Contact, more bool, err error) {
	type sortable struct {
		Contact
		key string
	}
	keyOf := func(c Contact) string { return text.FoldSearch(c.Name) + "\x00" + c.ID }
	after, match := "", newMatcher(q.Text)
	if q.After != nil {
		after = keyOf(*q.After)
	}
	var found []sortable
	err = each(ctx, r.mirror.db, func(c *Contact) []any {
		return []any{&c.ID, &c.Name, &c.Number, &c.ProfileName, &c.Username, &c.Blocked, &c.TimerSeconds}
	}, func(c Contact) bool {
		if key := keyOf(c); key > after && !r.filter.Hides(c.ID) && match.matches(c.Number, c.Name, c.ProfileName, c.Username) {
			found = append(found, sortable{c, key})
		}
		return true
	}, `SELECT p.id, p.best_name, p.number, p.profile_name, p.username, p.blocked, c.timer
		FROM known_people p JOIN chats c ON c.id = p.id WHERE p.contact AND NOT p.id`+isSelf)
	if err != nil {
		return nil, false, err
	}
	slices.SortFunc(found, func(a, b sortable) int { return strings.Compare(a.key, b.key) })
	found, more = page(found, q.Limit)
	for _, c := range found {
		contacts = append(contacts, c.Contact)
	}
	return contacts, more, nil
}
