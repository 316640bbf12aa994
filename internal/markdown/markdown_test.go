package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// sketch writes a tree as type(children), with text in quotes.
func sketch(nodes []Node) string {
	var parts []string
	for _, n := range nodes {
		part := string(n.Type) + n.Href + n.Language + n.Align
		switch {
		case n.Type == Text:
			part = ""
		case n.Checked != nil:
			part += fmt.Sprint(":", *n.Checked)
		case n.Ordered || n.Level > 0:
			part += fmt.Sprint(n.Start + n.Level)
		}
		if n.Text != "" {
			part += fmt.Sprintf("%q", n.Text)
		}
		if n.Children != nil {
			part += "(" + sketch(n.Children) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

var examples = map[string]string{
	"a *b* **c** ~~d~~ `e\\*`":          `paragraph("a " emphasis("b") " " strong("c") " " strike("d") " " code"e\\*")`,
	"one\ntwo_three_four":               `paragraph("one" break "two_three_four")`,
	`\*a\* &lt; \&amp; &amp;lt; &copy`:  `paragraph("*a* &lt; \\&amp; &amp;lt; &copy")`,
	"## Hi\n> q\n\n---":                 `heading2("Hi") quote(paragraph("q")) rule`,
	"3. a\n4. b":                        `list3(item("a") item("b"))`,
	"- [x] a\n- [ ] b\n  - c":           `list(item:true("a") item:false("b" list(item("c"))))`,
	"```go\nx := `<b>`\n\ny\n```":       "code_blockgo\"x := `<b>`\\n\\ny\"",
	"a|b\n-|-:\n1|`x\\|y`":              `table(row(header_cell("a") header_cellright("b")) row(cell("1") cellright(code"x|y")))`,
	"a|b\n-|-\n|1|`ls | wc`|\n2\n3||x":  "table(row(header_cell(\"a\") header_cell(\"b\")) row(cell(\"1\") cell(code\"ls | wc\")) row(cell(\"2\") cell) row(cell(\"3\") cell(\"|x\")))",
	`[a](http://b.c "aside")`:           `paragraph(linkhttp://b.c("a") " (aside)")`,
	"<script>\nalert(1)</script>":       `paragraph("<script>" break "alert(1)</script>")`,
	"a <!-- hidden --> <img src=x>":     `paragraph("a <!-- hidden --> <img src=x>")`,
	"[note]: hidden":                    `paragraph("[note]: hidden")`,
	"![cat](https://a.example/c.png)":   `paragraph(linkhttps://a.example/c.png("cat"))`,
	"![](https://a.example)":            `paragraph(linkhttps://a.example("https://a.example"))`,
	"[![a](http://b.c)](http://d.e)":    `paragraph(linkhttp://d.e("a (http://b.c)"))`,
	"[x](JaVa&#115;cript:alert(1))":     `paragraph("[x](JaVa&#115;cript:alert(1))")`,
	"[x](/api/v1/export) [y](//a.b)":    `paragraph("x (/api/v1/export) y (//a.b)")`,
	"<javascript:alert(1)>":             `paragraph("<javascript:alert(1)>")`,
	"see https://a.example/?b=1&c, ok":  `paragraph("see " linkhttps://a.example/?b=1&c("https://a.example/?b=1&c") ", ok")`,
	"www.a.example or robin@a.example":  `paragraph(linkhttp://www.a.example("www.a.example") " or " linkmailto:robin@a.example("robin@a.example"))`,
	"@Ada שלום **世界**":                  `paragraph("@Ada שלום " strong("世界"))`,
	strings.Repeat("> ", 30) + "a\n\nb": `paragraph("` + strings.Repeat("> ", 30) + `a" break break "b")`,
}

func TestListsCountOnFromTheirStart(t *testing.T) {
	const want = `list12(item("a")) list47(item("b") item("c")) list1(item("d")) list1(item("e"))`
	if got := sketch(Parse("12. a\n47. b\n48. c\n1. d\n1. e")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParse(t *testing.T) {
	for source, want := range examples {
		if got := sketch(Parse(source)); got != want {
			t.Errorf("%q gave\n%s, want\n%s", source, got, want)
		}
	}
}

func TestPreview(t *testing.T) {
	for source, want := range map[string]string{
		"# Done\n\n- **a**b\n- [c](https://d.example)\n\n```\nx\ny\n```": "Done ab c x y",
		"12. a\n47) b\n\n- [ ] ~~c~~ d":                                  "12. a 47) b ☐ ~~c~~ d",
		"open \u202egpj.exe\x1b[2J":                                      "open <U+202E>gpj.exe<U+001B>[2J",
		"---":                                                            "---",
		strings.Repeat("界", 1_000):                                       strings.Repeat("界", 140) + "…",
		strings.Repeat("a", 139) + "🇳🇴b":                                 strings.Repeat("a", 139) + "…",
	} {
		if got := Preview(source); got != want {
			t.Errorf("%.40q gave %q, want %q", source, got, want)
		}
	}
}

func fill(unit string) string { return strings.Repeat(unit, 20_000/len(unit)) }

var costly = map[string]string{
	"emphasis": fill("*a_ "),
	"links":    fill("[a]("),
	"escapes":  fill("a\\_\n\n"),
	"quotes":   fill(">"),
	"lists":    fill("- ") + "a",
	"cells":    strings.Repeat("|a", 2_000) + "\n" + strings.Repeat("|-", 2_000) + strings.Repeat("\na", 5_000),
}

var ordinary = map[string]string{
	"report": fill("## Step\n\nThe **build** of `main` is [green](https://ci.example/1).\n\n- one\n- two\n\n"),
	"table":  "|a|b|c|\n|-|-|-|\n" + fill("| `some_name` | 1,234 | passed today |\n")[:14_000],
	"code":   "```py\n" + fill("    total_cost = prices[i] * amount  # in cents, before tax\n") + "```",
}

func TestOnlyCostlyTextStaysUnparsed(t *testing.T) {
	for name, source := range costly {
		if affordable(source) {
			t.Errorf("%s would be parsed", name)
		}
	}
	for name, source := range ordinary {
		if Parse(source)[0].Type == Paragraph {
			t.Errorf("%s was not parsed", name)
		}
	}
}

var safeHref = regexp.MustCompile(`(?i)^(https?://|mailto:)`)

func FuzzParse(f *testing.F) {
	for source := range examples {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		var check func(nodes []Node, depth int, inLink bool)
		check = func(nodes []Node, depth int, inLink bool) {
			for _, n := range nodes {
				if depth > MaxDepth || n.Type == "" || n.Type == Link && (inLink || !safeHref.MatchString(n.Href)) {
					t.Fatalf("%+v at depth %d", n, depth)
				}
				check(n.Children, depth+1, inLink || n.Type == Link)
			}
		}
		check(Parse(source), 1, false)
	})
}

// BenchmarkParse takes the longest messages, and the worst that are still parsed.
func BenchmarkParse(b *testing.B) {
	for name, source := range map[string]string{
		"report": ordinary["report"], "table": ordinary["table"], "words": fill("a "), "lines": fill("a\n"), "mail": fill("a.b(a+"),
		"emphasis": strings.Repeat("*a_ ", 740), "links": strings.Repeat("[a](bcdefghij", 1_490), "closers": fill("a]("),
		"rows": "a\n" + fill("-|-\n"), "dashes": fill("a|b|c\n-:\n"), "www": fill("(www.a"),
		"backslashes": fill(`\a`), "escapes": strings.Repeat(`a\_`, 1_000), "marks": fill(strings.Repeat("a*", 100) + "\n\n"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Parse(source)
			}
		})
	}
}
