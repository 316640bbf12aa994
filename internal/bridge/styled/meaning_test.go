package styled

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// These tests follow an agent's text into the tree, the preview and the phone.

// literals are what agents write without meaning any Markdown.
var literals = []string{
	"2*3*4", "a*b", "2 * 3 * 4", "x**2 + y**2", "2**3**4", "(a+b)*(c+d)*(e)", "长*宽*高", "5*", "a*b*",
	"*.go and *.js", "**/*.go", "src/**/test/**", "*_test.go", "test_*", `-name "*cache*"`, "*foo*.go", "f(*args, **kwargs)",
	"0 */5 * * *", "****1234****", "SELECT count(*), t.* FROM t", "/* note */",
	"pkg/__init__.py", "__init__", "__name__ == '__main__'", "obj.__dict__", "snake_case_", "_private_name_", "a_b_c", "__pycache__/", "/_next/_app_/",
	"~/a ~/b", "~5 to ~10", "3~5 or 7~9", "HEAD~1..HEAD~2", "file.txt~",
	`C:\Users\me\_x\*.txt`, `C:\_x`, `..\_build\*`, `%TEMP%\~lock`, `dir\*.txt`, `C:\Program Files\_x`, `D:\.git\[a]\(b)\#1`,
	`src\_build`, `docs\_build\_static`, `pkg\__init__.py`, `Documents\~$report.docx`, `logs\*_old`, `DOMAIN\_svc`, `\_build\_static`, `\_build\*`,
	`find . -name \*.go -o -name \*.js`, `expr 2 \* 3`, `LIKE 'x\_%'`,
	"const char *name, void* data", "int **p = (int**) q;", "Node *n = (Node*)malloc(sizeof(Node*));", "char **argv, char** envp",
	`\\server\share`, `\\server`, `\\?\C:\x`, `C:\dir\`, `a\\b`, `\n\t`, `\$5`,
	`^\d+\.\d*$`, `a\.b\+`, `\[x\](y)`, `\(a\|b\)`, `.*foo.*`, `[a-z]*[0-9]*`, `^\*+$`, `s/\_/\*/g`, `[0-9](\.[0-9]+)?`,
	"&amp;", "&lt;b&gt;", "&#35;", "&#x202E;", "https://a.example/?a=1&copy=1&amp;b=__2__", "AT&T;",
	"#123", "<T>", "List<Map<K, V>>", "<std::string>", "Robin <robin@a.example>", "<!-- note -->",
	"handlers[i](x)", "a[0][1]", "rows[0]()", "vec![1](x.y)", "[1]", "[note]: https://a.example \"title\"",
	"3.14", "-5", "1,000", "שלום", "می\u200cخواهم", "👩🏽\u200d💻",
}

// literalLines mean something else to Markdown only at the start of a line.
var literalLines = []string{
	"12. a\n47. b\n90. c", "3) a\n3) b\n1) c", "007. bond", "2024.", "1. a\n1. b", "5. a\n   12. b\n   47. c",
	"- 5", "- $20 refund\n- fee", "+ 5", "* 2", "+", "- old line\n+ new line", "--- a/x\n+++ b/x\n@@ -1 +1 @@",
	"* * * * *", "* * * * 1 backup", "- - 5", "********",
	"> 5", ">5", ">= 5", ">> log.txt", ">>> print(1)", "> /dev/null",
	"#123", "# 5", "# of retries: 3", "# Press #", "#", "#!/bin/sh",
	"total\n=====", "a\n=\nb", "a\n-\nb", "a\n--\nb", "f(x)\n~~~~^^^", "Title\n~~~~~",
	"[1]: https://a.example", "[x]: 5", "make \\\nall", "C:\\dir\\\nnext", "a\\\\\nb",
}

// A phrase is some source, and what the owner must read of it.
type phrase struct{ source, read string }

// marked is ordinary Markdown, with the style that it must have on the phone.
var marked = []struct {
	phrase
	style Style
}{
	{phrase{"**bold**", "bold"}, Bold},
	{phrase{"**Two words:**", "Two words:"}, Bold},
	{phrase{"(**$5**),", "($5),"}, Bold},
	{phrase{"**a**/**b**", "a/b"}, Bold},
	{phrase{"**src/**:", "src/:"}, Bold},
	{phrase{"**Step (one)**", "Step (one)"}, Bold},
	{phrase{"(see **this**)", "(see this)"}, Bold},
	{phrase{"**.env**", ".env"}, Bold},
	{phrase{"**pkg/__init__.py**", "pkg/__init__.py"}, Bold},
	{phrase{"**2*3*4**", "2*3*4"}, Bold},
	{phrase{"__two words__", "two words"}, Bold},
	{phrase{"这是**重点**内容", "这是重点内容"}, Bold},
	{phrase{"**굵게**는", "굵게는"}, Bold},
	{phrase{"*italic*", "italic"}, Italic},
	{phrase{"*Two words.*", "Two words."}, Italic},
	{phrase{"*(optional)*:", "(optional):"}, Italic},
	{phrase{"(_optional_)", "(optional)"}, Italic},
	{phrase{"_italic_,", "italic,"}, Italic},
	{phrase{"«_два слова_»", "«два слова»"}, Italic},
	{phrase{"***both***", "both"}, Bold | Italic},
	{phrase{"**_both_**", "both"}, Bold | Italic},
	{phrase{"**`code`**", "code"}, Bold | Monospace},
	{phrase{"`a*b* \\_ &lt;`", "a*b* \\_ &lt;"}, Monospace},
	{phrase{`\*stars\*`, "*stars*"}, 0},
	{phrase{`\*two words\*`, "*two words*"}, 0},
	{phrase{`\_\_x\_\_`, "__x__"}, 0},
	{phrase{"[main.go](src/main.go)", "main.go (src/main.go)"}, 0},
}

// treeText reads the tree as a program would that draws it.
func treeText(nodes []markdown.Node) string {
	var text strings.Builder
	for _, n := range nodes {
		text.WriteString(n.Marker + n.Info + n.Text + treeText(n.Children))
	}
	return text.String()
}

func without(text string, drop func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(text, drop), "")
}

// wantRead compares all but white space. Only the tree has no characters for bullets and borders.
func wantRead(t *testing.T, source, inTree, onOneLine string) {
	t.Helper()
	compare := func(where, got, want string) {
		t.Helper()
		if without(got, unicode.IsSpace) != without(want, unicode.IsSpace) {
			t.Errorf("%q reads %s as\n%q, want\n%q", source, where, got, want)
		}
	}
	compare("in the tree", treeText(markdown.Parse(source)), inTree)
	compare("on the phone", strings.ReplaceAll(FromMarkdown(source).String(), "•", ""), onOneLine)
	if preview := markdown.Preview(source); !strings.HasSuffix(preview, "…") {
		compare("in a preview", preview, onOneLine)
	}
}

func TestWhatIsNoMarkdownReadsAsWritten(t *testing.T) {
	for _, source := range append(literals, literalLines...) {
		wantRead(t, source, source, source)
	}
	for _, source := range literals {
		if got := FromMarkdown(source); got.String() != source || got.Ranges() != nil {
			t.Errorf("%q gives %q %v", source, got, got.Ranges())
		}
	}
}

func TestOrdinaryMarkdownIsStyled(t *testing.T) {
	for _, m := range marked {
		got := FromMarkdown(m.source)
		var styles Style
		for _, l := range got {
			styles |= l.Style
		}
		if got.String() != m.read || styles != m.style {
			t.Errorf("%q gives %q %v, want %q", m.source, got, got.Ranges(), m.read)
		}
	}
}

func TestBlocksKeepTheirWordsOnThePhone(t *testing.T) {
	for source, want := range map[string]string{
		"12. a\n47. b\n90) c":                     "12. a\n47. b\n90) c",
		"- old\n+ new":                            "- old\n+ new",
		"```sh run this as root\nls\n```":         "sh run this as root\nls",
		"```production\nweb-1\n```":               "production\nweb-1",
		"~~~py\nx\n~~~":                           "x",
		"- [x](https://a.example)":                "• x (https://a.example)",
		"Done![log](https://a.example)":           "Done!log (https://a.example)",
		"1\\. a\n\\# b":                           "1. a\n# b",
		"> a\n>= 5":                               "> a\n> >= 5",
		"|a|b|\n|-|-|\n|`x || y`|1\\|2|\n|3|4|5|": "a | b\nx || y | 1|2\n3 | 4|5",
		"rm -rf *cache* *tmp*":                    "rm -rf *cache* *tmp*",
		"`rm x` is *final*":                       "rm x is final",
		"\\* a\\`b c\\`d":                         "* a\\`b c\\`d",
		"pay \u202e0001":                          "pay <U+202E>0001",
	} {
		if got := FromMarkdown(source).String(); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// sentence mixes literals with Markdown. It starts with a word, so that it starts no block.
func sentence(random *rand.Rand) phrase {
	whole := phrase{"see", "see"}
	for range 1 + random.IntN(4) {
		literal := pick(random, literals)
		next := phrase{literal, literal}
		if random.IntN(3) == 0 {
			next = pick(random, marked).phrase
		}
		whole = phrase{whole.source + " " + next.source, whole.read + " " + next.read}
	}
	return whole
}

// randomBlock returns a block's source, and its words in the tree and as plain text.
func randomBlock(random *rand.Rand) (source, inTree, plain string) {
	a, b := sentence(random), sentence(random)
	switch random.IntN(8) {
	case 0:
		lines := pick(random, literalLines)
		return lines, lines, lines
	case 1:
		delimiter := pick(random, []string{". ", ") "})
		first, second := fmt.Sprint(random.IntN(100), delimiter), fmt.Sprint(random.IntN(100_000), delimiter)
		read := first + a.read + second + b.read
		return first + a.source + "\n" + second + b.source, read, read
	case 2:
		return "- " + a.source + "\n- " + b.source, a.read + b.read, a.read + b.read
	case 3:
		return "> " + a.source, a.read, ">" + a.read
	case 4:
		return "## " + a.source, a.read, a.read
	case 5:
		words := "sh " + pick(random, literals) + "\n" + a.source
		return "```" + words + "\n```", words, words
	case 6:
		code := pick(random, []string{"ls | wc", "a || b", "x"})
		return "| x | n |\n|-|-|\n| `" + code + "` | 2 |", "xn" + code + "2", "x|n" + code + "|2"
	}
	return a.source + "\n" + b.source, a.read + b.read, a.read + b.read
}

func TestTheOwnerReadsWhatTheAgentMeant(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(12, 47))
	for range 3_000 {
		var source, inTree, plain string
		for range 1 + random.IntN(2) {
			blockSource, blockInTree, blockPlain := randomBlock(random)
			source += blockSource + "\n\nthen\n\n"
			inTree += blockInTree + "then"
			plain += blockPlain + "then"
		}
		if random.IntN(4) == 0 {
			source = strings.ReplaceAll(source, "\n", "\r\n")
		}
		wantRead(t, source, inTree, plain)
		if t.Failed() {
			return
		}
	}
}

// Whatever stands around them, no letter, digit or sign that is not a mark is lost, added or moved.
func TestOnlyMarksAreEverDropped(t *testing.T) {
	pieces := []string{
		"a", "é", "界", "7", "12", "0", " ", " ", "    ", "\t", "\n", "\n", "\n\n", "\r\n", ". ", ") ", "- ", "+ ", "* ", "> ", "# ",
		"*", "**", "_", "__", "~", "~~", "~~~", "`", "```", "\\", "[", "]", "](", "(", ")", "![", "<", ">", "&", "&#55;", "&lt;",
		"|", "\n|-|-|\n", "-", "=", "+", ":", ".", "/", "\"", "$", "%",
	}
	isMark := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("*_~`\\[]()!>#|-:\"•—☐", r) }
	random := rand.New(rand.NewPCG(2, 34))
	for range 10_000 {
		var source string
		for range 1 + random.IntN(16) {
			source += pick(random, pieces)
		}
		want := without(source, isMark)
		for _, got := range []string{treeText(markdown.Parse(source)), FromMarkdown(source).String(), markdown.Preview(source)} {
			if without(got, isMark) != want {
				t.Fatalf("%q reads as %q", source, got)
			}
		}
	}
}
