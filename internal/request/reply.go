package request

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// yeses leaves out words that mean something else in another language, such as "tak" and "ano".
var yeses = foldAll("👍", "yes", "y", "ok", "okay", "approve", "approved", "ja", "oui", "si", "sí", "sì", "sim", "da", "да", "так",
	"evet", "kyllä", "ναι", "iya", "はい", "是", "是的", "好", "好的", "同意", "네", "예", "نعم", "بله", "כן", "हाँ", "हां", "ใช่")

var noes = foldAll("👎", "no", "nope", "deny", "denied", "decline", "declined", "reject", "rejected", "stop", "cancel", "don't", "don’t", "do not",
	"nein", "non", "não", "nao", "nee", "nej", "nei", "nie", "нет", "ні", "hayır", "hayir", "όχι", "οχι", "tidak", "不", "否", "아니", "아니요", "아니오",
	"لا", "نه", "לא", "नहीं", "ไม่")

// unspacedNoes start a no in scripts that put no space after it.
var unspacedNoes = foldAll("👎", "いいえ", "だめ", "ダメ", "不要", "不行", "不可以", "不同意")

func foldAll(words ...string) []string {
	for i, word := range words {
		words[i] = text.FoldName(word)
	}
	return words
}

// bare is a reply without its case, width, skin tone and closing "." or "!". Trailing dots are doubt, and stay.
func bare(content string) string {
	content = strings.Map(func(r rune) rune {
		if r >= 0x1f3fb && r <= 0x1f3ff {
			return -1
		}
		return r
	}, text.FoldName(content))
	for _, stop := range []string{".", "。", "।"} {
		if rest, ok := strings.CutSuffix(content, stop); ok {
			return strings.TrimSpace(rest)
		}
	}
	return strings.TrimSpace(strings.TrimRight(strings.TrimPrefix(content, "¡"), "!"))
}

// IsYes reports whether a whole message, or a reaction, is a plain yes.
func IsYes(text string) bool { return slices.Contains(yeses, bare(text)) }

// IsNo reports whether a whole message, or a reaction, is a plain no.
func IsNo(text string) bool {
	word := bare(text)
	return word == "n" || slices.Contains(noes, word) || slices.Contains(unspacedNoes, word)
}

// StartsWithNo is [IsNo], but lets a reason follow. An idiom such as
// "no problem" is not a no, unless a refusal follows it.
func StartsWithNo(text string) bool {
	if rest, found := cutIdiom(text); found {
		return goesOnToRefuse(rest)
	}
	words := bare(text)
	return IsNo(text) || slices.ContainsFunc(unspacedNoes, func(no string) bool { return strings.HasPrefix(words, no) }) ||
		slices.ContainsFunc(noes, func(no string) bool {
			rest, ok := strings.CutPrefix(words, no)
			next, _ := utf8.DecodeRuneInString(rest)
			return ok && next != '-' && !unicode.In(next, unicode.L, unicode.M, unicode.N)
		})
}

// Choose returns the option that a reply names by its number or text, counting from 1, or else 0.
// It is unclear if the reply is one option's number and another's text; "2)" and 2️⃣ are always numbers.
func Choose(options []string, text string) (option int, unclear bool) {
	said := bare(text)
	number, err := strconv.Atoi(strings.Map(asciiDigit, strings.TrimRight(strings.TrimLeft(said, "#("), ")\u20e3")))
	if err != nil || number < 1 || number > len(options) || strings.HasPrefix(said, "+") {
		number = 0
	}
	// An exact match comes first, since options may differ by case alone.
	named := 1 + slices.Index(options, strings.TrimSpace(text))
	if named == 0 && said != "" {
		named = 1 + slices.IndexFunc(options, func(o string) bool { return bare(o) == said })
	}
	if number != 0 && named != 0 && number != named {
		return 0, true
	}
	return max(number, named), false
}

// asciiDigit reads the digits of Arabic, Persian, Devanagari, Bengali and Thai keyboards.
func asciiDigit(r rune) rune {
	for _, zero := range []rune{'٠', '۰', '०', '০', '๐'} {
		if r >= zero && r <= zero+9 {
			return '0' + r - zero
		}
	}
	return r
}
