package request

// This file reads a reply that picks one of a question's options, or one of an approval's choices.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Choose returns the option that a reply names, counting from 1, or else 0. It reads a number, as in "2" or "Option 2",
// an option's text, or both, as in "2) Redis". It is unclear if the reply has one option's number and another's text.
func Choose(options []string, reply string) (option int, unclear bool) {
	folded := foldReply(reply)
	byText := optionByText(options, reply)
	if rest := withoutOptionWord(folded); rest != folded {
		if byText != 0 {
			return byText, false // The option itself is called "Option 1".
		}
		folded, byText = rest, optionByText(options, rest)
	}
	byNumber := NumberInList(folded, len(options))
	if byText == 0 && byNumber == 0 {
		return chooseByBoth(options, folded)
	}
	if byText != 0 && byNumber != 0 && byText != byNumber {
		return 0, true
	}
	return max(byText, byNumber), false
}

// optionWord may stand before an option's number.
var optionWord = text.LazyRegexp(`^(?:option|choice|number|nr\.?|opción|opcion|opção|opzione|optie|nummer|numéro|número|вариант|варіант|选项|選項|選択肢|옵션)[ :]*([#(]?\pN.*)$`)

func withoutOptionWord(folded string) string { return optionWord().ReplaceAllString(folded, "$1") }

// numberedLine is an option as a list shows it. Without a mark after the number, "2 apples" would lose its 2.
var numberedLine = text.LazyRegexp(`^[#(]?(\pN+)(?:\) ?|\x{20e3} ?|[.:] | [-–—] )(.+)$`)

// chooseByBoth reads a number with an option's text. With any other words it is an answer of the person's own.
func chooseByBoth(options []string, folded string) (option int, unclear bool) {
	line := numberedLine().FindStringSubmatch(folded)
	if line == nil {
		return 0, false
	}
	number, words := NumberInList(line[1], len(options)), line[2]
	isListOfNumbers := readNumber(words) != 0 && !strings.Contains(folded, ")")
	if number == 0 || isListOfNumbers {
		return 0, false
	}
	if optionByText(options[number-1:number], words) != 0 {
		return number, false
	}
	return 0, optionByText(options, words) != 0
}

// AsOffered returns an answer that names an option in the asker's own spelling, and any other as it is.
// It is for where options are shown without numbers, so that "2" is an answer of the person's own.
func AsOffered(options []string, answer string) string {
	option := ChooseOne(options, answer)
	if readNumber(foldReply(answer)) != 0 {
		option = optionByText(options, answer)
	}
	if option == 0 {
		return answer
	}
	return options[option-1]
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
	if len(parts) > MaxOptions {
		return nil // That is prose, and each part would be compared with every option.
	}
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

// ChooseOne is [Choose] for an answer that may have come from a button. That sends its option's text,
// which wins even if it is also another's number. An answer that is unclear names none, and so stays the person's own words.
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
	if foldReply(reply) == "" {
		return 0
	}
	name := text.FoldName(reply)
	if index := slices.IndexFunc(options, func(option string) bool { return text.FoldName(option) == name }); index >= 0 {
		return index + 1
	}
	return cmp.Or(onlyMatch(options, reply, foldReply), onlyMatch(options, reply, foldPunctuation))
}

// onlyMatch returns the option that equals the reply once both are folded. It is 0 if several do, as "-f" and "--f" might.
func onlyMatch(options []string, reply string, fold func(string) string) (number int) {
	folded := fold(reply)
	for index, option := range options {
		if fold(option) != folded {
			continue
		}
		if number != 0 {
			return 0
		}
		number = index + 1
	}
	return number
}

var (
	inQuotes = text.LazyRegexp(`^(?:"(.+)"|'(.+)'|« ?(.+?) ?»|「(.+)」)$`)
	dashes   = text.LazyRegexp(`[-‐‑–—]+`)
)

// foldPunctuation is [foldReply] without a pair of quotes around the text, and with one kind of dash, since phones change those as they are typed.
func foldPunctuation(typed string) string {
	unquoted := inQuotes().ReplaceAllString(foldReply(typed), "$1$2$3$4")
	return dashes().ReplaceAllString(unquoted, "-")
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
