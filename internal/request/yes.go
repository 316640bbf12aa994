package request

// This file reads a yes. A yes approves, so every word of it must be on one of these lists: any other may be a condition.

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// yeses leaves out words that mean something else in another language, such as "tak" and "ano".
var yeses = foldAll("👍", "yes", "yep", "yup", "yeah", "yea", "ok", "okay", "o.k", "sure", "sure thing", "of course", "absolutely", "alright",
	"approve", "approved", "approve it", "i approve", "allow", "confirmed", "go ahead", "go for it", "do it", "please do", "proceed", "ship it", "lgtm",
	"looks good", "looks good to me", "sounds good", "sounds great",
	"ja", "jawohl", "klar", "einverstanden", "oui", "ouais", "d'accord", "vas-y", "si", "sí", "sì", "claro", "adelante", "de acuerdo", "va bene", "sim",
	"da", "да", "ок", "хорошо", "давай", "конечно", "так", "evet", "tamam", "kyllä", "ναι", "iya",
	"はい", "お願いします", "是", "是的", "好", "好的", "可以", "同意", "네", "예", "좋아요", "نعم", "بله", "כן", "हाँ", "हां", "ใช่")

// courtesies may go with a yes, and are none by themselves. wigwag's own ✅ must never approve.
var courtesies = foldAll("please", "pls", "plz", "thanks", "thank you", "thx", "ty", "cheers",
	"bitte", "danke", "gerne", "merci", "s'il te plaît", "s'il vous plaît", "stp", "svp", "por favor", "gracias", "obrigado", "obrigada", "grazie", "per favore",
	"graag", "tack", "пожалуйста", "спасибо", "будь ласка", "дякую", "lütfen", "ありがとう", "ありがとうございます", "谢谢", "謝謝", "감사합니다", "شكرا", "תודה", "ครับ", "ค่ะ",
	"✅", "✔", "👌", "🙏", "🙂", "😊", "😀", "😁", "😃", "😄", "🔥", "💪", "🙌", "🚀", "🎉", "💯", "❤", ":)", ":-)")

var knownParts = slices.Concat(yeses, courtesies)

// maxYesParts is the most words and emoji in a yes.
const maxYesParts = 8

var (
	// comma is punctuation that another part must follow.
	comma = text.LazyRegexp(`^ ?[,、،–—-] ?`)
	// spaceOrStop is what else may follow a part. A question mark or several dots show doubt, and do not fit.
	spaceOrStop = text.LazyRegexp(`^ ?(?:!+|[.。।])? ?`)
)

// yesPart is one of the yeses or courtesies, and the spacing and punctuation after it.
type yesPart struct{ text, after string }

func (p yesPart) isYes() bool { return slices.Contains(yeses, p.text) }

func (p yesPart) isYesInWords() bool { return p.isYes() && p.text != "👍" }

// IsYes reports whether a whole message, or a reaction, is a plain yes, such as "yes", "yep 👍" or "ok, go ahead please".
func IsYes(reply string) bool {
	if foldReply(reply) == "y" {
		return true // Only alone, since it is also Spanish for "and".
	}
	parts := splitKnownParts(strings.TrimPrefix(foldTyping(reply), "¡"))
	for i := 1; i < len(parts); i++ {
		if meansSomethingElse(parts[i-1], parts[i]) {
			return false
		}
	}
	return slices.ContainsFunc(parts, yesPart.isYes)
}

// meansSomethingElse reports whether two yeses in a row may be no yes together.
func meansSomethingElse(first, second yesPart) bool {
	switch {
	case !first.isYesInWords() || !second.isYesInWords():
		return false
	case first.text == second.text:
		return true // "ok ok" and "yeah yeah" wave something away as often as they agree.
	case first.after == "":
		return true // 可以是 is "it could be".
	}
	return first.text == "si" && first.after == " " // "si oui" is "if so".
}

// splitKnownParts cuts a folded reply into yeses and courtesies. It returns none if there is anything else in it.
func splitKnownParts(rest string) (parts []yesPart) {
	for len(parts) < maxYesParts {
		known := longestKnownPrefix(rest)
		if known == "" {
			return nil
		}
		rest = rest[len(known):]
		joining := comma().FindString(rest)
		after := cmp.Or(joining, spaceOrStop().FindString(rest))
		parts = append(parts, yesPart{text: known, after: after})
		rest = rest[len(after):]
		if rest == "" && joining == "" {
			return parts
		}
	}
	return nil
}

func longestKnownPrefix(folded string) (longest string) {
	for _, known := range knownParts {
		rest, found := strings.CutPrefix(folded, known)
		if found && len(known) > len(longest) && !splitsWord(known, rest) {
			longest = known
		}
	}
	return longest
}

// splitsWord reports whether the text before and after a place would be two halves of one word.
func splitsWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return inSpacedWord(last) && inSpacedWord(next)
}

// inSpacedWord reports whether r is part of a word in a script that puts spaces between words.
func inSpacedWord(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M, unicode.N) && !text.InUnspacedScript(r)
}
