package request

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// This file reads what the owner wrote back: a yes, a no, one of a question's options, or one of an approval's choices.

// yeses leaves out words that mean something else in another language, such as "tak" and "ano".
var yeses = foldAll("👍", "yes", "y", "ok", "okay", "approve", "approved", "ja", "oui", "si", "sí", "sì", "sim", "da", "да", "так",
	"evet", "kyllä", "ναι", "iya", "はい", "是", "是的", "好", "好的", "同意", "네", "예", "نعم", "بله", "כן", "हाँ", "हां", "ใช่")

// noes count as whole words. "n" is not among them, since it is a no only when it stands alone.
var noes = foldAll("👎", "no", "nope", "deny", "denied", "decline", "declined", "reject", "rejected", "stop", "cancel", "don't", "don’t", "do not",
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

// foldReply removes what does not change a reply's meaning: letter case, width, an emoji's
// skin tone, and a closing full stop or exclamation marks. Of "yes..." two dots stay, as they show doubt.
func foldReply(reply string) string {
	folded := strings.Map(dropSkinTone, text.FoldName(reply))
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

// IsYes reports whether a whole message, or a reaction, is a plain yes.
func IsYes(reply string) bool { return slices.Contains(yeses, foldReply(reply)) }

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

// Choose returns the option that a reply names by its number or text, counting from 1, or else 0.
// It is unclear if the reply is one option's number and another's text; "2)" and 2️⃣ are always numbers.
func Choose(options []string, reply string) (option int, unclear bool) {
	byNumber := NumberInList(reply, len(options))
	byText := optionByText(options, reply)
	if byNumber == 0 {
		return byText, false
	}
	if byText != 0 && byText != byNumber {
		return 0, true
	}
	return byNumber, false
}

// SeveralHint ends a question whose answer is read with [ChooseSeveral].
const SeveralHint = "To choose several, write them with commas."

// ChooseSeveral returns the options that a reply names, as in "1, 3", "1 and 3" or "SQLite, Redis", counting from 1.
// It returns none unless every part of the reply names one.
func ChooseSeveral(options []string, reply string) []int {
	if one := ChooseOne(options, reply); one != 0 {
		return []int{one}
	}
	isComma := func(r rune) bool { return strings.ContainsRune(",，、;\n", r) }
	if chosen := chooseEach(options, strings.FieldsFunc(reply, isComma)); chosen != nil {
		return chosen
	}
	words := strings.FieldsFunc(reply, func(r rune) bool { return isComma(r) || unicode.IsSpace(r) })
	joins := func(word string) bool { return slices.Contains([]string{"and", "&", "+"}, text.FoldName(word)) }
	return chooseEach(options, slices.DeleteFunc(words, joins))
}

func chooseEach(options, parts []string) (chosen []int) {
	for _, part := range parts {
		one := ChooseOne(options, part)
		if one == 0 {
			return nil
		}
		if !slices.Contains(chosen, one) {
			chosen = append(chosen, one)
		}
	}
	return chosen
}

// ChooseOne is [Choose] for an answer that may have come from a button. That sends its option's text, which wins even if it is also another's number.
func ChooseOne(options []string, answer string) int {
	if index := slices.Index(options, strings.TrimSpace(answer)); index >= 0 {
		return index + 1
	}
	option, _ := Choose(options, answer)
	return option
}

// ChoiceNumber reads a whole message, or a reaction, that is the number of an approval's choice, such as "2" or "choice 2".
// It returns 0 for anything else. Unlike an option, a choice is never named by its text, which its asker could make "yes".
func ChoiceNumber(reply string) int {
	return readNumber(strings.TrimSpace(strings.TrimPrefix(foldReply(reply), "choice")))
}

// NumberInList reads a reply that is the number of an item, from 1, in a list of that length. It returns 0 for anything else.
func NumberInList(reply string, length int) int {
	number := readNumber(foldReply(reply))
	if number > length {
		return 0
	}
	return number
}

// readNumber reads "2", "#2", "(2)" and 2️⃣. It returns 0 for anything else.
func readNumber(folded string) int {
	const keycap = "\u20e3"
	digits := strings.TrimLeft(folded, "#(")
	digits = strings.TrimRight(digits, ")"+keycap)
	// No sign is taken, since "+1" means agreement, and not the first of a list.
	number, err := strconv.ParseUint(strings.Map(asciiDigit, digits), 10, 16)
	if err != nil {
		return 0
	}
	return int(number)
}

// optionByText returns the number of the option that the reply repeats, or 0.
func optionByText(options []string, reply string) int {
	// An exact match comes first, since options may differ by case alone.
	if index := slices.Index(options, strings.TrimSpace(reply)); index >= 0 {
		return index + 1
	}
	folded := foldReply(reply)
	if folded == "" {
		return 0
	}
	for index, option := range options {
		if foldReply(option) == folded {
			return index + 1
		}
	}
	return 0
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
