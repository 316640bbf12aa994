package request

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// This file folds what the owner wrote back, and reads a no.

// noes count as whole words. "n" is not among them, since it is a no only when it stands alone.
var noes = foldAll("👎", "no", "nope", "nah", "deny", "denied", "decline", "declined", "reject", "rejected", "stop", "cancel", "don't", "dont", "do not",
	"nein", "non", "não", "nao", "nee", "nej", "nei", "nie", "нет", "ні", "hayır", "hayir", "όχι", "οχι", "tidak", "不", "否", "아니", "아니요", "아니오",
	"لا", "نه", "לא", "नहीं", "ไม่")

// unspacedNoes count whatever follows them, since their scripts put no space after a word.
var unspacedNoes = foldAll("👎", "いいえ", "だめ", "ダメ", "不要", "不行", "不可以", "不同意")

func foldAll(words ...string) []string {
	for i, word := range words {
		words[i] = text.FoldName(word)
	}
	return words
}

// straightQuotes undoes a phone's curling, and the marks that stand in for an apostrophe on some keyboards.
var straightQuotes = strings.NewReplacer("’", "'", "‘", "'", "ʼ", "'", "´", "'", "`", "'", "“", `"`, "”", `"`, "„", `"`)

// foldTyping removes what depends on the keyboard: letter case, width, the shape of quotes and an emoji's skin tone.
func foldTyping(reply string) string {
	return strings.Map(dropSkinTone, text.FoldName(straightQuotes.Replace(reply)))
}

// foldReply is [foldTyping] without a closing full stop or exclamation marks. Of "no..." two dots stay, as they show doubt.
func foldReply(reply string) string {
	folded := foldTyping(reply)
	for _, fullStop := range []string{".", "。", "।"} {
		if rest, found := strings.CutSuffix(folded, fullStop); found {
			return strings.TrimSpace(rest)
		}
	}
	folded = strings.TrimPrefix(folded, "¡")
	folded = strings.TrimRight(folded, "!")
	return strings.TrimSpace(folded)
}

func dropSkinTone(r rune) rune {
	const lightest, darkest = '\U0001f3fb', '\U0001f3ff'
	if r >= lightest && r <= darkest {
		return -1
	}
	return r
}

// IsNo reports whether a whole message, or a reaction, is a plain no.
func IsNo(reply string) bool {
	word := foldReply(reply)
	return word == "n" || slices.Contains(noes, word) || slices.Contains(unspacedNoes, word)
}

// StartsWithNo is [IsNo], but lets a reason follow. An idiom such as
// "no problem" is not a no, unless a refusal follows it.
func StartsWithNo(reply string) bool {
	if rest, found := cutIdiom(reply); found {
		return goesOnToRefuse(rest)
	}
	if IsNo(reply) {
		return true
	}
	folded := foldReply(reply)
	if slices.ContainsFunc(unspacedNoes, func(no string) bool { return strings.HasPrefix(folded, no) }) {
		return true
	}
	return slices.ContainsFunc(noes, func(no string) bool { return startsWithWord(folded, no) })
}

// startsWithWord is false where the word goes on, as "no" does in "nothing" and "no-op".
func startsWithWord(folded, word string) bool {
	rest, found := strings.CutPrefix(folded, word)
	if !found {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return next != '-' && !unicode.In(next, unicode.L, unicode.M, unicode.N)
}
