package hub

// In a group, the owner says who must reply by writing @name. This file reads those mentions.

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const atSigns = "@＠"

// everyoneNames mention all members, unless one of them has that name.
var everyoneNames = []string{"everyone", "everybody", "all", "here", "channel"}

var (
	// notProse is Markdown code and links, where an @ is no mention.
	notProse = regexp.MustCompile("(?s)```.*?```|`[^`\n]+`|https?://[!-~]+")
	// packageName is what follows the @ in a name such as @types/node.
	packageName = regexp.MustCompile(`^[a-z0-9._-]+/[a-z0-9]`)
)

// mustReply returns the ids of the members who owe a reply to an owner's post:
// those mentioned or answered, and otherwise all. It refuses a post that is
// addressed to no member, since somebody else would act on it.
func (o *Owner) mustReply(ctx context.Context, r store.Reader, chat *chatWithMembers, post Post, answeredAgentID string) ([]string, error) {
	all := convert(chat.members, func(m store.Member) string { return m.ID })
	if chat.Kind == OneOnOne || post.ToEveryone {
		return all, nil
	}
	var found mentions
	if strings.ContainsAny(post.Text, atSigns) {
		agents, err := r.ChatNames(ctx, o.id, OneOnOne)
		if err != nil {
			return nil, err
		}
		found = readMentions(withMentionSetOff(post.Text), chat.members, convert(agents, func(c store.ChatName) string { return c.Name }))
	}
	if found.misaddressed() {
		return nil, unknownMention(found.unknown, chat.members)
	}
	if found.everyone {
		return all, nil
	}
	ids := found.memberIDs
	if slices.Contains(all, answeredAgentID) {
		ids = append(ids, answeredAgentID)
	}
	if len(ids) == 0 {
		return all, nil
	}
	return ids, nil
}

func unknownMention(mention string, members []store.Member) error {
	refusal := fault.Invalid("Nobody in this group is called %s, so nothing was posted. Mention one of them (%s), or write @everyone.",
		mention, listNames(members))
	refusal.Details = map[string]any{"unknown_mention": mention}
	return refusal
}

// listNames names the members for a refusal, which stays short in a large group.
func listNames(members []store.Member) string {
	const most = 20
	listed, more := cut(members, most)
	names := strings.Join(convert(listed, func(m store.Member) string { return m.Name }), ", ")
	if more {
		return names + " and others"
	}
	return names
}

// mentions are the @names in a text.
type mentions struct {
	memberIDs []string
	everyone  bool
	// unknown is the first that matches no member, as it was typed.
	unknown string
	// opensWithUnknown says that the text starts with that one.
	opensWithUnknown bool
}

// misaddressed is true for "@Scuot deploy it and tell @Ada", but not for "@Ada ask @Scuot".
func (m mentions) misaddressed() bool {
	if m.opensWithUnknown {
		return true
	}
	return m.unknown != "" && len(m.memberIDs) == 0 && !m.everyone
}

// readMentions finds the @names in a message. It is given the names of all the owner's
// agents, past and present, so that it does not take "@Claude Code" for a member called Claude.
func readMentions(message string, members []store.Member, agentNames []string) mentions {
	reader := nameReader{present: slices.Clone(everyoneNames), known: convert(agentNames, text.FoldMention)}
	memberByName := map[string]string{}
	for _, member := range members {
		key := text.FoldMention(member.Name)
		reader.present = append(reader.present, key)
		memberByName[key] = member.ID
	}

	var found mentions
	prose := strings.TrimSpace(notProse.ReplaceAllString(message, " "))
	for at, sign := range prose {
		if !strings.ContainsRune(atSigns, sign) {
			continue
		}
		// In an email address the @ follows a word.
		if before, _ := utf8.DecodeLastRuneInString(prose[:at]); joinsWords(before) {
			continue
		}
		after := firstLine(prose[at+utf8.RuneLen(sign):])
		// Keyboards put a space after the @. Later in a text, a lone @ is the word "at".
		next, _ := utf8.DecodeRuneInString(after)
		standsAlone := at > 0 && unicode.IsSpace(next)

		name, longerName := reader.read(after)
		id, isMember := memberByName[name]
		switch {
		case isMember:
			if !slices.Contains(found.memberIDs, id) {
				found.memberIDs = append(found.memberIDs, id)
			}
		case standsAlone:
			continue
		case name != "": // It is one of everyoneNames.
			found.everyone = true
		case longerName != "" || looksLikeName(after, reader.known):
			if found.unknown == "" {
				found.unknown = "@" + mentionAsTyped(after, longerName)
			}
			if at == 0 {
				found.opensWithUnknown = true
			}
		}
	}
	return found
}

// looksLikeName is false for what else follows an @, such as a time or a package.
func looksLikeName(content string, knownNames []string) bool {
	if packageName.MatchString(content) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text.FoldName(content), opensName))
	if unicode.IsLetter(first) {
		return true
	}
	// An agent may be called 4o-mini.
	return slices.ContainsFunc(knownNames, func(name string) bool { return strings.HasPrefix(name, string(first)) })
}

// opensName reports whether r is a quote, a bracket or an emphasis, which other chat programs put round a name.
func opensName(r rune) bool {
	return unicode.In(r, unicode.Quotation_Mark, unicode.Ps) || strings.ContainsRune("<*_", r)
}

// mentionAsTyped returns the name that text starts with. It has as many words as longerName, or one.
func mentionAsTyped(text, longerName string) string {
	first, _ := utf8.DecodeRuneInString(text)
	if opensName(first) {
		return strings.Fields(text)[0] // It keeps its closing mark.
	}
	return leadingWords(text, longerName)
}
