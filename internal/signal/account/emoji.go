package account

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/rivo/uniseg"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxEmojiUnits is the longest emoji that is taken, in UTF-16 code units.
	maxEmojiUnits = 64

	// joiner makes one emoji of its neighbours, as in a family.
	joiner = '\u200d'
	// pictureSelector asks for the symbol before it to be drawn as an emoji, and not as text.
	pictureSelector = '\ufe0f'
)

// keycapOrFlag matches the emoji that hold no pictograph: a keycap such as 1️⃣, and a country's flag.
var keycapOrFlag = text.LazyRegexp(`^([0-9#*]\x{FE0F}?\x{20E3}|[\x{1F1E6}-\x{1F1FF}]{2})$`)

// isEmoji reports whether candidate is exactly one emoji, as a reaction must be.
func isEmoji(candidate string) bool {
	if keycapOrFlag().MatchString(candidate) {
		return true
	}
	runes := []rune(candidate)
	if len(utf16.Encode(runes)) > maxEmojiUnits || uniseg.GraphemeClusterCount(candidate) != 1 {
		return false
	}
	first, last := runes[0], runes[len(runes)-1]
	if !isPictograph(first) || last == joiner {
		return false
	}
	for _, r := range runes[1:] {
		if !canContinueEmoji(r) {
			return false
		}
	}
	// A symbol such as ❤ is drawn as narrow text, unless a selector or a skin tone asks for the picture.
	drawnAsPicture := uniseg.StringWidth(candidate) == 2 || strings.ContainsFunc(candidate, isSkinTone)
	newerThanOurTables := !unicode.IsGraphic(first)
	return drawnAsPicture || newerThanOurTables
}

func canContinueEmoji(r rune) bool {
	return isPictograph(r) || isSkinTone(r) || isTag(r) || r == joiner || r == pictureSelector
}

// isPictograph reports whether r has Unicode's property Extended_Pictographic, for which Go has no table.
// The segmenter knows it: such a character joins an emoji that ends in a joiner, and does not join a letter.
func isPictograph(r rune) bool {
	joinsEmoji := uniseg.GraphemeClusterCount("👩"+string(joiner)+string(r)) == 1
	joinsLetter := uniseg.GraphemeClusterCount("a"+string(r)) == 1
	return joinsEmoji && !joinsLetter
}

func isSkinTone(r rune) bool { return r >= 0x1f3fb && r <= 0x1f3ff }

// isTag reports whether r is one of the invisible letters that spell a region in a flag such as Scotland's.
func isTag(r rune) bool { return r >= 0xe0020 && r <= 0xe007f }

// sameEmoji ignores the selector, which keyboards differ in sending.
func sameEmoji(a, b string) bool {
	return strings.ReplaceAll(a, string(pictureSelector), "") == strings.ReplaceAll(b, string(pictureSelector), "")
}
