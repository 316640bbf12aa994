package testenv

import (
	"os"
	"strings"
	"testing"
)

// GeneratedSection fails the test unless the page at path has text between the lines
// "<!-- generated: name -->" and "<!-- end -->". With update, it puts the text there.
func GeneratedSection(t testing.TB, path, name, text string, update bool) {
	t.Helper()
	page, err := os.ReadFile(path)
	Check(t, err)
	start, end := "<!-- generated: "+name+" -->\n", "<!-- end -->\n"
	before, rest, _ := strings.Cut(string(page), start)
	_, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s lacks the lines %q and %q", path, start, end)
	}
	fresh := before + start + "\n" + text + "\n" + end + after
	if fresh == string(page) {
		return
	}
	if !update {
		t.Fatalf("%s is stale; run this test with -update", path)
	}
	Check(t, os.WriteFile(path, []byte(fresh), 0o644))
}

// TableHead is the first two lines of a Markdown table.
func TableHead(titles ...string) string {
	return TableRow(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

// TableRow is a line of a Markdown table.
func TableRow(cells ...string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + strings.ReplaceAll(cell, "|", `\|`) + " |"
	}
	return row + "\n"
}

// CodeList is the names as Markdown code, with commas between them.
func CodeList(names ...string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}
