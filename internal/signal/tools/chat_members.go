package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	// membersRoom is the most bytes that a view spends on members. It keeps most
	// of the page for messages, even in a group of a thousand.
	membersRoom = page.MaxBytes / 5
	membersNote = "Not all members fit here. Method members lists them all."
)

var membersLimit = bounds{least: 1, usual: 200, most: 200}

type member struct {
	Name string `json:"name"`
	ID   string `json:"id,omitempty"`
}

func showMember(p mirror.Person) member {
	shown := showSender(p)
	return member{shown.From, shown.FromID}
}

// addFirstMembers gives a view as many of its group's members as there is room for.
func (r *chatResult) addFirstMembers(people []mirror.Person) {
	r.Members = page.Leading(each(people, showMember), membersRoom)
	r.MembersOmitted = len(people) - len(r.Members)
	if r.MembersOmitted > 0 {
		r.MembersNote = membersNote
	}
}

// listMembers is the method "members" of signal_chat_read. It sorts by id, which
// stays the same when somebody changes their name between two pages.
func listMembers(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
	chat, err := a.Chat(ctx, args.Chat)
	if err != nil {
		return chatResult{}, err
	}
	if !chat.Group {
		return chatResult{}, fault.Invalid("Only a group has members. Give a chat id that starts with %s", mirror.GroupPrefix)
	}
	pager, err := args.pager(membersLimit, a.Label.Name, "members", chat.ID)
	if err != nil {
		return chatResult{}, err
	}
	people, err := a.Reader().Members(ctx, chat.ID)
	if err != nil {
		return chatResult{}, err
	}
	slices.SortFunc(people, func(p, q mirror.Person) int { return strings.Compare(p.ID, q.ID) })
	if pager.after != nil {
		people = slices.DeleteFunc(people, func(p mirror.Person) bool { return p.ID <= pager.after.ID })
	}
	members := each(people[:min(len(people), pager.limit)], showMember)
	return pageOf(members, func(shown []member) chatResult {
		result := chatResult{Chat: new(showChat(chat)), Members: shown, Note: untrustedNote}
		if n := len(shown); n < len(people) {
			result.Next = pager.cursor(position{ID: people[n-1].ID})
		}
		return result
	}), nil
}
