package mirror

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Reader reads the chats that a [Filter] lets through. Unknown and hidden chats give the same [fault.NotFound].
type Reader struct {
	mirror *Mirror
	filter Filter
}

// Reader returns a view of the mirror through a filter.
func (m *Mirror) Reader(filter Filter) Reader { return Reader{m, filter} }

var errNoChat = fault.New(fault.NotFound, "There is no such chat. Take its id from signal_chat_read's list or from signal_contact_read.")

// isSelf follows an id in SQL, and is true if that is the account's own.
const isSelf = ` IS (SELECT value FROM meta WHERE key = '` + keySelf + `')`

// selectChats starts a query for [chatFields]. A direct chat has the name and number of its person.
const selectChats = `SELECT c.id,
		iif(c.id` + isSelf + `, '` + NoteToSelf + `', coalesce(p.best_name, c.name)),
		iif(c.id` + isSelf + `, '', coalesce(p.number, '')),
		c.id LIKE 'group:%', c.has_left, c.unread, c.timer, c.last_ts
	FROM chats c LEFT JOIN known_people p ON p.id = c.id `

func chatFields(c *Chat) []any {
	return []any{&c.ID, &c.Name, &c.Number, &c.Group, &c.Left, &c.Unread, &c.TimerSeconds, &c.LastActivity}
}

// ChatQuery selects chats, latest activity first.
type ChatQuery struct {
	// Text, unless blank, is part of the name or number, as somebody typed it.
	Text       string
	UnreadOnly bool
	// WithLast has [Chat.Last] filled in.
	WithLast bool
	Limit    int
	// After is the last chat of the page before. Only its LastActivity and ID count.
	After *Chat
}

// Chats returns a page of the chats with activity, all groups and Note to Self, and whether there are more.
func (r Reader) Chats(ctx context.Context, q ChatQuery) (chats []Chat, more bool, err error) {
	after := cmp.Or(q.After, &Chat{LastActivity: maxTime})
	matcher := newNameMatcher(q.Text)
	collect := func(c Chat) (wantMore bool) {
		if !r.filter.Hides(c.ID) && matcher.matches(c.Number, c.Name) {
			chats = append(chats, c)
		}
		return len(chats) <= q.Limit
	}
	err = each(ctx, r.mirror.db, chatFields, collect, selectChats+`WHERE c.last_ts <= $1 AND (c.last_ts < $1 OR c.id > $2)
		AND (c.unread > 0 OR NOT $3)
		AND (c.last_ts > 0 OR c.id LIKE 'group:%' OR c.id`+isSelf+`)
		ORDER BY c.last_ts DESC, c.id`, after.LastActivity, after.ID, q.UnreadOnly)
	if err != nil {
		return nil, false, err
	}
	chats, more = page(chats, q.Limit)
	if q.WithLast {
		err = r.addLastMessages(ctx, chats)
	}
	return chats, more, err
}

// addLastMessages gives each chat its newest message that is neither deleted nor a timer change.
func (r Reader) addLastMessages(ctx context.Context, chats []Chat) error {
	ids := make([]string, len(chats))
	for i, chat := range chats {
		ids[i] = chat.ID
	}
	messages, err := r.selectMessages(ctx, `FROM json_each($1) j CROSS JOIN messages m ON m.id =
		(SELECT id FROM messages WHERE chat = j.value AND NOT deleted AND NOT timer_change ORDER BY ts DESC, author DESC LIMIT 1)`, jsonList(ids))
	if err != nil {
		return err
	}
	for i, message := range messages {
		chats[slices.Index(ids, message.Chat)].Last = &messages[i]
	}
	return nil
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

// ChatsOf returns, by id, the chats of messages that r has read.
func (r Reader) ChatsOf(ctx context.Context, messages []Message) (map[string]Chat, error) {
	ids := make([]string, len(messages))
	for i, message := range messages {
		ids[i] = message.Chat
	}
	found, err := all(ctx, r.mirror.db, chatFields, selectChats+`WHERE c.id IN (SELECT value FROM json_each($1))`, jsonList(ids))
	if err != nil {
		return nil, err
	}
	chats := make(map[string]Chat, len(found))
	for _, chat := range found {
		chats[chat.ID] = chat
	}
	for _, id := range ids {
		if _, exists := chats[id]; !exists || r.filter.Hides(id) {
			return nil, errNoChat
		}
	}
	return chats, nil
}

// Members lists a group's members. There are none until a [Mirror.Refresh] has listed the group.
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

// ContactQuery selects contacts, in order of folded name and then id.
type ContactQuery struct {
	// Text, unless blank, is part of the name, profile name, number or username, as somebody typed it.
	Text  string
	Limit int
	// After is the last contact of the page before. Only its Name and ID count.
	After *Contact
}

// Contacts returns a page of contacts, without the account itself, and whether there are more.
// They are sorted here, since SQLite cannot fold names.
func (r Reader) Contacts(ctx context.Context, q ContactQuery) (contacts []Contact, more bool, err error) {
	fields := func(c *Contact) []any {
		return []any{&c.ID, &c.Name, &c.Number, &c.ProfileName, &c.Username, &c.Blocked, &c.TimerSeconds}
	}
	everybody, err := all(ctx, r.mirror.db, fields, `SELECT p.id, p.best_name, p.number, p.profile_name, p.username, p.blocked, c.timer
		FROM known_people p JOIN chats c ON c.id = p.id WHERE p.contact AND NOT p.id`+isSelf)
	if err != nil {
		return nil, false, err
	}
	var afterKey string
	if q.After != nil {
		afterKey = q.After.sortKey()
	}
	matcher := newNameMatcher(q.Text)
	byKey := map[string]Contact{}
	for _, c := range everybody {
		key := c.sortKey()
		if key > afterKey && !r.filter.Hides(c.ID) && matcher.matches(c.Number, c.Name, c.ProfileName, c.Username) {
			byKey[key] = c
		}
	}
	keys, more := page(slices.Sorted(maps.Keys(byKey)), q.Limit)
	for _, key := range keys {
		contacts = append(contacts, byKey[key])
	}
	return contacts, more, nil
}

func (c Contact) sortKey() string { return text.FoldSearch(c.Name) + "\x00" + c.ID }

// nameMatcher tests names and phone numbers against what somebody typed.
type nameMatcher struct {
	// name is what was typed, folded. number is that without the punctuation of a phone number.
	name, number string
}

func newNameMatcher(typed string) nameMatcher {
	name := search.Fold(typed)
	withoutPunctuation := strings.NewReplacer(" ", "", "(", "", ")", "", ".", "", "-", "")
	return nameMatcher{name: name, number: withoutPunctuation.Replace(name)}
}

// matches reports whether what was typed is part of the number, or of one of the names. Blank text matches everybody.
func (m nameMatcher) matches(number string, names ...string) bool {
	if m.name == "" {
		return true
	}
	if m.number != "" && strings.Contains(number, m.number) {
		return true
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(search.Fold(name), m.name) })
}
