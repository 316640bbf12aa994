package account

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/rivo/uniseg"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const maxEmojiUnits = 64

var keycapOrFlag = text.LazyRegexp(`^([0-9#*]\x{FE0F}?\x{20E3}|[\x{1F1E6}-\x{1F1FF}]{2})$`)

// isEmoji reports whether text is one emoji, drawn as one.
func isEmoji(text string) bool {
	if keycapOrFlag().MatchString(text) {
		return true
	}
	runes := []rune(text)
	if len(utf16.Encode(runes)) > maxEmojiUnits || uniseg.GraphemeClusterCount(text) != 1 ||
		!isPictograph(runes[0]) || strings.HasSuffix(text, "\u200d") {
		return false
	}
	for _, r := range runes[1:] {
		if !isPictograph(r) && !isSkinTone(r) && r != '\u200d' && r != '\ufe0f' && (r < 0xe0020 || r > 0xe007f) {
			return false
		}
	}
	// A symbol such as ❤ is drawn as text unless something asks for the picture.
	newerThanOurTables := !unicode.IsGraphic(runes[0])
	return uniseg.StringWidth(text) == 2 || strings.ContainsFunc(text, isSkinTone) || newerThanOurTables
}

// isPictograph asks the segmenter, which joins nothing else to an emoji with a joiner alone.
func isPictograph(r rune) bool {
	return uniseg.GraphemeClusterCount("👩\u200d"+string(r)) == 1 && uniseg.GraphemeClusterCount("a"+string(r)) == 2
}

func isSkinTone(r rune) bool { return r >= 0x1f3fb && r <= 0x1f3ff }
