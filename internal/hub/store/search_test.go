package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A history is two agents' chats, in a store that indexes only when it is told to.
type history struct {
	t        *testing.T
	location string
	store    *store.Store
	random   *rand.Rand
	ownerID  string
	ada      store.KeyHolder
	// chatIDs has Ada's chat first.
	chatIDs  []string
	messages []store.Message
	// folded has the searched form of each message, by its id.
	folded map[string]string
}

func newHistory(t *testing.T, location string) *history {
	h := &history{t: t, location: location, store: open(t, location), random: rand.New(rand.NewPCG(3, 4)), folded: map[string]string{}}
	owner := testenv.Must(channels.NewHub(h.store, hub.Options{}, channels.Config{}).LocalOwner(t.Context(), "Robin"))
	ada := testenv.Must(owner.AddAgent(t.Context(), hub.NewAgent{Name: "Ada"}))
	bob := testenv.Must(owner.AddAgent(t.Context(), hub.NewAgent{Name: "Bob"}))
	h.ada = testenv.Must(h.store.KeyHolder(t.Context(), secret.Digest(ada.Key)))
	h.ownerID, h.chatIDs = h.ada.OwnerID, []string{ada.ChatID, bob.ChatID}
	return h
}

// word is one of a few common words, or of many rare ones.
func (h *history) word() string {
	common := strings.Fields("the Build red café 7 a 开会 c++ 100% 👍")
	if h.random.IntN(3) > 0 {
		return common[h.random.IntN(len(common))]
	}
	return fmt.Sprintf("w%dx", h.random.IntN(3000))
}

// add stores messages of about 500 bytes, nearly all of which is spacing.
func (h *history) add(count int) {
	h.addTexts(count, func(int) string { return h.word() + " " + h.word() + strings.Repeat(" \n", 240) + h.word() })
}

func (h *history) addTexts(count int, text func(i int) string) {
	check(h.t, h.store.Update(h.t.Context(), h.ownerID, func(tx *store.Tx) error {
		for i := range count {
			message := store.Message{ID: fmt.Sprint("msg_", len(h.folded)), ChatID: h.chatIDs[h.random.IntN(2)], Role: store.RoleOwner}
			message.Text = text(i)
			if err := tx.AddMessage(h.t.Context(), &message, ""); err != nil {
				return err
			}
			h.messages = append(h.messages, message)
			h.folded[message.ID] = search.Fold(message.Text)
		}
		return nil
	}))
}

func (h *history) index() { check(h.t, h.store.UpdateIndex(h.t.Context(), h.ownerID)) }

// scan is what a search must give: the ids of the newest matches.
func (h *history) scan(wanted store.Search) (ids []string) {
	for _, message := range slices.Backward(h.messages) {
		isInChat := wanted.ChatID == "" || message.ChatID == wanted.ChatID
		isBelow := wanted.Below == 0 || message.Seq < wanted.Below
		if isInChat && isBelow && len(ids) < wanted.Limit && wanted.Query.Matches(h.folded[message.ID]) {
			ids = append(ids, message.ID)
		}
	}
	return ids
}

func (h *history) searchAsOwner(wanted store.Search) (ids []string) {
	for _, message := range testenv.Must(h.store.SearchMessages(h.t.Context(), h.ownerID, wanted)) {
		ids = append(ids, message.ID)
	}
	return ids
}

// compareWithScan tries random searches as the owner and as Ada.
func (h *history) compareWithScan(when string, searches int) {
	h.t.Helper()
	hits := 0
	for n := range searches {
		typed := []string{h.word(), h.word() + " " + h.word(), `"` + h.word() + " " + h.word() + `"`}[n%3]
		wanted := store.Search{Query: testenv.Must(search.Parse(typed)), Limit: 1 + h.random.IntN(80)}
		if h.random.IntN(2) == 0 {
			wanted.Below = h.messages[h.random.IntN(len(h.messages))].Seq
		}
		if h.random.IntN(3) == 0 {
			wanted.ChatID = h.chatIDs[1]
		}
		forOwner := h.searchAsOwner(wanted)
		if want := h.scan(wanted); !slices.Equal(forOwner, want) {
			h.t.Fatalf("%s, the owner's %+v finds %v, want %v", when, wanted, forOwner, want)
		}
		wanted.ChatID = ""
		var forAda []string
		for _, seen := range testenv.Must(h.store.SearchJoined(h.t.Context(), h.ada, wanted)) {
			forAda = append(forAda, seen.ID)
		}
		wanted.ChatID = h.chatIDs[0]
		if want := h.scan(wanted); !slices.Equal(forAda, want) {
			h.t.Fatalf("%s, Ada's %+v finds %v, want %v", when, wanted, forAda, want)
		}
		hits += len(forOwner)
	}
	if hits == 0 {
		h.t.Fatalf("%s, no search found anything", when)
	}
}

// indexed returns how many segments there are, and how many messages they hold.
func indexed(t *testing.T, location string) (segments, messages int) {
	db := hubtest.RawDB(t, location)
	defer db.Close()
	check(t, db.QueryRow(`SELECT count(*), coalesce(sum(messages), 0) FROM search_segments`).Scan(&segments, &messages))
	return segments, messages
}

func TestSearchFindsWhatAScanFinds(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		h := newHistory(t, location)
		h.add(2000)
		h.compareWithScan("with no index", 12)
		h.index()
		h.compareWithScan("with the history indexed", 30)

		// Small segments are made and merged by two processes, while a third searches.
		for range 6 {
			h.add(350)
			var indexing sync.WaitGroup
			for range 2 {
				other := open(t, location)
				indexing.Go(func() {
					if err := other.UpdateIndex(t.Context(), h.ownerID); err != nil {
						t.Error(err)
					}
				})
			}
			h.compareWithScan("while indexing", 12)
			indexing.Wait()
		}
		if segments, messages := indexed(t, location); segments > 4 || messages != len(h.messages) {
			t.Errorf("%d segments hold %d of %d messages", segments, messages, len(h.messages))
		}
		h.add(20)
		h.index()
		h.compareWithScan("with a few messages not indexed", 60)
	})
}

func TestRemovedMessagesLeaveTheIndex(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		h := newHistory(t, location)
		for range 3 {
			h.add(80)
			h.index()
		}
		remove := func(chatID string) {
			_, err := hubtest.RawDB(t, location).Exec(`DELETE FROM messages WHERE chat_id = $1`, chatID)
			check(t, err)
			h.messages = slices.DeleteFunc(h.messages, func(m store.Message) bool { return m.ChatID == chatID })
		}
		remove(h.chatIDs[1])
		h.compareWithScan("before the index has dropped them", 20)
		check(t, h.store.DropRemovedFromIndex(t.Context(), h.ownerID))
		h.compareWithScan("after the index has dropped them", 20)

		remove(h.chatIDs[0])
		check(t, h.store.DropRemovedFromIndex(t.Context(), h.ownerID))
		var left int
		check(t, hubtest.RawDB(t, location).QueryRow(`SELECT sum(length(content)) FROM search_pages`).Scan(&left))
		if left != 0 {
			t.Errorf("the index keeps %d bytes of messages that are gone", left)
		}
	})
}

func TestADeletedChatIsInNoSearchOrBackupBeforeItIsErased(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		h := newHistory(t, location)
		h.add(200)
		h.index()
		h.add(20)
		check(t, h.store.Update(t.Context(), h.ownerID, func(tx *store.Tx) error { return tx.DeleteChat(t.Context(), h.chatIDs[1]) }))
		h.messages = slices.DeleteFunc(h.messages, func(m store.Message) bool { return m.ChatID == h.chatIDs[1] })
		h.compareWithScan("with a chat deleted", 30)

		backup := hubtest.SQLite(t)
		check(t, h.store.Backup(t.Context(), backup))
		if pages := hubtest.Dump(t, backup)["search_pages"]; len(pages) != 0 {
			t.Errorf("the backup has %d pages of the index", len(pages))
		}
	})
}

func TestARunningHubIndexesItsHistoryAndNewPosts(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		old := newHistory(t, location)
		old.add(100)
		holds := func(want int) func() bool {
			return func() bool {
				_, messages := indexed(t, location)
				return messages == want
			}
		}
		running := hubtest.Start(t, location)
		testenv.Eventually(t, time.Minute, "the history is indexed", holds(100))
		for range 2 {
			running.Post(old.chatIDs[0], strings.Repeat("long ", 3900))
		}
		testenv.Eventually(t, time.Minute, "the posts are indexed", holds(102))
	})
}

func TestAnIndexWithEmptyPagesMovesToPostgreSQL(t *testing.T) {
	source, target := hubtest.SQLite(t), hubtest.Postgres(t)
	h := newHistory(t, source)
	h.add(200)
	h.index()
	db := hubtest.RawDB(t, source)
	testenv.Must(db.Exec(`DELETE FROM messages`))
	check(t, db.Close())
	check(t, h.store.DropRemovedFromIndex(t.Context(), h.ownerID))
	h.messages = nil
	h.add(200)
	h.index()
	check(t, h.store.Close())

	testenv.Must(store.Move(t.Context(), store.Moving{File: source, URL: target, StateDir: t.TempDir()}))
	h.store = open(t, target)
	h.compareWithScan("after the move", 30)
}

// Any piece of a message finds it, whatever it is written in and wherever the piece is cut.
func TestOddTextIsFoundThroughTheIndex(t *testing.T) {
	pieces := []string{"a", "7", "ß", "İ", "ı", "ﬁ", "e\u0301", "¨", "Ａ", "中", "한", "ｶﾞ", "👩\u200d💻", "\ufe0f", "Ġ", "ġ", "!", "\ufffd", "\u00a0", "\u0085", "\u2028", "\n", " ", " ", "\x01", "ς", "㍿"}
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		h := newHistory(t, location)
		var texts [][]string
		for range 500 {
			var text []string
			for range 10 {
				text = append(text, pieces[h.random.IntN(len(pieces))])
			}
			texts = append(texts, text)
		}
		h.addTexts(len(texts), func(i int) string { return strings.Join(texts[i], "") })
		h.index()
		if _, messages := indexed(t, location); messages != len(texts) {
			t.Fatalf("%d messages are indexed", messages)
		}
		for _, text := range texts[:120] {
			start := h.random.IntN(6)
			typed := `"` + strings.Join(text[start:start+1+h.random.IntN(5)], "") + `"`
			query, err := search.Parse(typed)
			if err != nil {
				continue // It is all spacing.
			}
			wanted := store.Search{Query: query, Limit: 20}
			if got, want := h.searchAsOwner(wanted), h.scan(wanted); !slices.Equal(got, want) {
				t.Fatalf("%+q finds %v, want %v", typed, got, want)
			}
		}
	})
}

func TestOneOwnersFailureKeepsNoOtherFromBeingIndexed(t *testing.T) {
	location := hubtest.SQLite(t)
	stuck := newHistory(t, location)
	stuck.add(100)
	testenv.Must(hubtest.RawDB(t, location).Exec(`CREATE TRIGGER fail BEFORE INSERT ON search_segments WHEN new.owner_id = '` + stuck.ownerID + `'
		BEGIN SELECT RAISE(ABORT, 'damaged'); END`))

	running := hubtest.Start(t, location)
	other := testenv.Must(running.AddOwner(t.Context(), "Kim"))
	chatID := running.ConnectFor(other, "Cy").ChatID
	for range 2 {
		testenv.Must(other.Post(t.Context(), chatID, hub.Post{Text: strings.Repeat("long ", 3900)}))
	}
	testenv.Eventually(t, time.Minute, "the other owner's posts are indexed", func() bool {
		segments, _ := indexed(t, location)
		return segments == 1
	})
}
