package markdown

import "github.com/wigwag-mcp/wigwag/internal/text"

// These patterns are matched against the text before or after a run of "*", "_" or "~~".
// [markRun] uses them to tell emphasis from code, sums and file patterns.
var (
	// wordStart matches what may stand in a word before its opening mark: brackets, quotes and other marks.
	wordStart = text.LazyRegexp(`(?:^|[|—–…，。：；、！？）])(?:[(\[\p{Pi}\p{Pf}„¿¡「『（《【]|\*\*|~~)*$`)
	// operand matches the end of what a "**" continues, as in "x**2", "(a+b)**2" and "src/**".
	operand = text.LazyRegexp(`[\pL\pN)\]\\/]$`)
	// earlierPower matches what stands before the second "**" of "长**2 + 宽**2".
	earlierPower = text.LazyRegexp(`[\pL\pN)）]\*\*\d+ ?[-+*/] ?[^*]*[\pL)）]$`)
	// boldAmount matches what only looks like an [earlierPower]: a range or a fraction, as in "**3-5天",
	// or a number that is too large for an exponent, as in "**99/月" and "**100+元".
	boldAmount = text.LazyRegexp(`\*\*(?:\d+ ?[-/] ?\d[^*+]*|\d\d[\d/][^*]*)$`)
	// earlierMask matches a masked value and the label of the next, as in "：**1234，卡号：".
	earlierMask = text.LazyRegexp(`[:：] ?\*{2,3}[\pL\pN]+[，,、；;。][^*]+[:：]$`)
	// starredName matches what follows the "**" of "**/*.go", "**kwargs" and "f(a, **options)".
	starredName = text.LazyRegexp(`^(?:/\*|(?:kwargs|[a-z_]{2,}\))[^*]*$)`)
	// alternative matches the start of "**a**/**b**".
	alternative = text.LazyRegexp(`[\pL\pN]\*\*/$`)
	// innerStar matches a word with a "*" in its midst, such as "a*b*" or "*foo*.go". No star of such a word is a mark.
	innerStar = text.LazyRegexp(`[\pL\pN]\*[./-]?[\pL\pN]`)
	// phraseStart matches the start of a phrase, and not that of "*.go", "*/5" or "*_test".
	phraseStart = text.LazyRegexp("^(?:\\*\\*|~~)?[\\pL\\pN\\p{So}\\p{Sc}\\p{Pi}„¿¡「『（《【(\\[\"'`@#]")
	// phraseEnd matches the end of a phrase, and not that of "src/*", "test_*", ".*" or "[a-z]*".
	phraseEnd = text.LazyRegexp("[\\pL\\pN\\pM\\p{So}\\p{Sc})`%][.,:;!?…。！？：」』）》】)\"'\\p{Pf}\\p{Pi}]*(?:\\*\\*|~~)?$")
	// pointerType matches what stands before the stars of "char **argv".
	pointerType = text.LazyRegexp(`\b(?:char|int|void|float|bool|\w+_t|struct \w+) $`)
	// assignment matches what follows the star of "*p = 0" and "Node *next;".
	assignment = text.LazyRegexp(`^\w+(?: =|;)`)
	// castType matches an open bracket with only names after it.
	castType = text.LazyRegexp(`\([\w: ]+$`)
	// command matches what stands before the pattern of "rm -rf *cache*".
	command = text.LazyRegexp("(?:\\b(?:rm|ls|cp|mv|grep) [^`,]*|\\s--?[a-z]+ )$")
	// boldFolder matches the start of "**src/**" and "目录**src/**",
	// and not that of "**/src/**", "匹配**.go和src/**" or "排除：**test/**".
	boldFolder = text.LazyRegexp(`^\(?\*\*[^/*][^*]*$|(?:[，。；、！？]|` + cjkLetter + `)\*\*[\w.][\w./-]*$`)
	// wordEnd matches what may stand in a word after its closing mark.
	wordEnd = text.LazyRegexp(`^(?:[.,:;!?)\]"'\p{Pf}\p{Pi}]|\*\*|~~)*(?:$|[|—–…，。：；、！？」』（）》】]|\]\()|^['’]s\b`)
)
