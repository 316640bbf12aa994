package request

// This file reads a yes. A yes approves, so every word of it must be on one of these lists: any other may be a condition.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// yeses leaves out words that mean something else in another language, such as "tak" and "ano".
var yeses = foldAll("👍", "yes", "y", "yep", "yup", "yeah", "yea", "ok", "okay", "o.k", "sure", "sure thing", "of course", "absolutely", "alright",
	"approve", "approved", "allow", "confirmed", "go ahead", "go for it", "do it", "please do", "proceed", "ship it", "lgtm", "looks good", "sounds good",
	"ja", "jawohl", "einverstanden", "oui", "ouais", "d'accord", "vas-y", "si", "sí", "sì", "claro", "adelante", "de acuerdo", "va bene", "sim",
	"da", "да", "ок", "хорошо", "давай", "так", "evet", "tamam", "kyllä", "ναι", "iya",
	"はい", "お願いします", "是", "是的", "好", "好的", "可以", "同意", "네", "예", "좋아요", "نعم", "بله", "כן", "हाँ", "हां", "ใช่")

// conjunctions are yeses that also mean "and" or "if", as in "si oui". They count only as a reply's one yes.
var conjunctions = foldAll("y", "si")

// courtesies may go with a yes, and are none by themselves. wigwag's own ✅ must never approve.
var courtesies = foldAll("please", "pls", "plz", "thanks", "thank you", "thx", "ty", "cheers",
	"bitte", "danke", "gerne", "merci", "s'il te plaît", "s'il vous plaît", "stp", "svp", "por favor", "gracias", "obrigado", "obrigada", "grazie", "per favore",
	"graag", "tack", "пожалуйста", "спасибо", "будь ласка", "дякую", "lütfen", "ありがとう", "ありがとうございます", "谢谢", "謝謝", "감사합니다", "شكرا", "תודה", "ครับ", "ค่ะ",
	"✅", "✔", "👌", "🙏", "🙂", "😊", "😀", "🚀", "🎉", "💯", "❤", ":)", ":-)")

// maxYesParts is the most words and emoji in a yes.
const maxYesParts = 8

var (
	// partsGoOn is punctuation that another part must follow.
	partsGoOn = text.LazyRegexp(`^ ?[,、،–—-] ?`)
	// partEnds is what else may follow a part. A question mark or several dots show doubt, and do not fit.
	partEnds = text.LazyRegexp(`^ ?(?:!+|[.。।])? ?`)
)

// IsYes reports whether a whole message, or a reaction, is a plain yes, such as "yes", "yep 👍" or "ok, go ahead please".
func IsYes(reply string) bool {
	parts := splitKnownParts(strings.TrimPrefix(foldTyping(reply), "¡"))
	var words []string
	hasYes := false
	for _, part := range parts {
		if !slices.Contains(yeses, part) {
			continue
		}
		hasYes = true
		if part == "👍" {
			continue
		}
		if slices.Contains(words, part) {
			return false // "ok ok" and "yeah yeah" wave something away as often as they agree.
		}
		words = append(words, part)
	}
	isConjunction := func(word string) bool { return slices.Contains(conjunctions, word) }
	if len(words) > 1 && slices.ContainsFunc(words, isConjunction) {
		return false
	}
	return hasYes
}

// splitKnownParts cuts a folded reply into yeses and courtesies. It returns none if there is anything else in it.
func splitKnownParts(rest string) (parts []string) {
	for len(parts) < maxYesParts {
		part := longestKnownPrefix(rest)
		if part == "" {
			return nil
		}
		parts = append(parts, part)
		rest = rest[len(part):]
		if comma := partsGoOn().FindString(rest); comma != "" {
			rest = rest[len(comma):]
			continue
		}
		rest = rest[len(partEnds().FindString(rest)):]
		if rest == "" {
			return parts
		}
	}
	return nil
}

func longestKnownPrefix(folded string) (longest string) {
	for _, known := range slices.Concat(yeses, courtesies) {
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
