package internal

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	module          = "github.com/wigwag-mcp/wigwag/internal/"
	forTests        = `tool/tooltest|testenv|hosts/livetest/model|hub/hubtest|runner/acptest(/.*)?|signal/signalcli/signalclitest(/.*)?|bridge/telegram/telegramtest`
	channelPackages = `hub/(mail|push|wake|botchat)(/.*)?`
)

// importRules are those of docs/architecture.md. The patterns match whole paths, and ours are named from this folder.
var importRules = []struct{ rule, packages, except, mayNotImport string }{
	{"only main imports cli", `.*`, ``, `cli`},
	{"Telegram's phone knows no Signal", `bridge/telegram`, ``, `signal/.*|bridge/signal`},
	{"the hub knows no Signal", `hub(/.*)?`, ``, `signal/.*|bridge(/.*)?|doctor`},
	{"Signal knows no hub", `signal/.*`, ``, `hub(/.*)?|bridge(/.*)?|doctor`},
	{"the bridge knows no channel", `bridge|bridge/styled`, ``, `signal/.*|bridge/(signal|telegram)|hub/botchat|doctor|manifests`},
	{"a phone reaches the hub only through the bridge", `bridge/.*`, forTests + `|bridge/telegram`, `hub(/.*)?`},
	{"Telegram's phone reaches only its own tables, in hub/botchat", `bridge/telegram`, ``, `hub|hub/[^b].*|hub/botchat/.*`},
	{"shared packages and hosts know neither half", `.*`, `hub(/.*)?|signal/.*|bridge(/.*)?|doctor|cli|manifests`, `hub(/.*)?|signal/.*|bridge(/.*)?|doctor`},
	{"the rules and the outbox import no channel", `hub|hub/outbox`, ``, channelPackages + `|hub/channels|hub/outbound`},
	{"no channel imports another", channelPackages, ``, `hub/(mail|push|wake|botchat|channels)`},
	{"the ways in import the hub, never the reverse", `hub|hub/outbox|` + channelPackages, ``, `hub/(admission|client|httpstatus|metrics|oauth|server|tools|transfer|web)(/.*)?|tool`},
	{"the runner is a client of the hub, and knows none of its rules", `runner(/.*)?`, forTests, `hub(/.*)?`},
	{"the ways in reach the store through the hub", `hub/.*`, forTests + `|hub/outbox|hub/channels|` + channelPackages, `hub/store`},
	{"stores know no MCP or HTTP", `hub/store|signal/mirror|signal/ask/store|db(/.*)?`, ``, `tool|net/http|github.com/modelcontextprotocol/.*`},
	{"pure packages touch nothing", `bridge/styled|credential|fault|files/attachment|markdown|page|request(/match)?|search|secret|text|work|signal/delivery|hub/mail/reader`, ``, `os|os/exec|net|net/http|database/sql`},
	{"the matcher is given all that it knows", `request/match`, ``, `db(/.*)?|(crypto|math)/rand(/v2)?`},
	{"the product holds no test code", `.*`, forTests, forTests + `|testing`},
}

func TestDirectionOfImports(t *testing.T) {
	imports := productImports(t)
	for _, r := range importRules {
		whole := func(pattern string) func(string) bool { return regexp.MustCompile(`^(` + pattern + `)$`).MatchString }
		named, excepted, forbidden := whole(r.packages), whole(r.except), whole(r.mayNotImport)
		checked := 0
		for file, paths := range imports {
			if pkg := filepath.ToSlash(filepath.Dir(file)); !named(pkg) || excepted(pkg) {
				continue
			}
			checked++
			for _, path := range paths {
				if forbidden(path) {
					t.Errorf("%s imports %s, but %s", file, path, r.rule)
				}
			}
		}
		if checked == 0 {
			t.Errorf("no file falls under the rule that %s", r.rule)
		}
	}
}

var (
	wordBoundary = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
	channelWord  = regexp.MustCompile(`\b(e?mail\w*|smtp|imap|push\w*|vapid|signal|telegram|wake|waker|wakeable)\b`)
)

// channelNamedIn returns the first word of an identifier or a string that names a channel, or "".
func channelNamedIn(source string) string {
	words := wordBoundary.ReplaceAllString(source, "$1$3 $2$4")
	words = strings.ToLower(strings.NewReplacer("_", " ", `\n`, " ").Replace(words))
	// The wake budget is the hub's own rule, and holds for every channel that reaches agents.
	return channelWord.FindString(strings.ReplaceAll(words, "wake budget", ""))
}

func TestChannelNamesAreRecognized(t *testing.T) {
	for source, want := range map[string]string{
		"queuePushes": "pushes", "ViaSignal": "signal", "SMTPRelay": "smtp", "Mailable": "mailable", "Wake": "wake",
		`"call set_wake_link"`: "wake", `"Connected by email"`: "email", `"one\nTelegram"`: "telegram", "`json:\"mail_failure\"`": "mail",
		"overWakeBudget": "", "Channel": "", `"Agents were woken"`: "",
	} {
		if got := channelNamedIn(source); got != want {
			t.Errorf("%s names %q, want %q", source, got, want)
		}
	}
}

func TestTheHubsRulesNameNoChannel(t *testing.T) {
	positions, checked := token.NewFileSet(), 0
	for file := range productImports(t) {
		if pkg := filepath.ToSlash(filepath.Dir(file)); pkg != "hub" && pkg != "hub/outbox" {
			continue
		}
		checked++
		ast.Inspect(parseFile(t, positions, file), func(node ast.Node) bool {
			var source string
			switch node := node.(type) {
			case *ast.Ident:
				source = node.Name
			case *ast.BasicLit:
				source = node.Value
			}
			if word := channelNamedIn(source); word != "" {
				t.Errorf("%s: %q names a channel; move it to that channel's package", positions.Position(node.Pos()), word)
			}
			return true
		})
	}
	if checked == 0 {
		t.Error("found no file of the hub")
	}
}

// A hub that was made with only some of the channels would silently lose the others' deliveries.
func TestOnlyPackageChannelsMakesAHub(t *testing.T) {
	var callers []string
	for file, paths := range productImports(t) {
		if !slices.Contains(paths, "hub") {
			continue
		}
		ast.Inspect(parseFile(t, token.NewFileSet(), file), func(node ast.Node) bool {
			if selector, ok := node.(*ast.SelectorExpr); ok && types.ExprString(selector) == "hub.New" {
				callers = append(callers, filepath.ToSlash(file))
			}
			return true
		})
	}
	if want := []string{"hub/channels/channels.go"}; !slices.Equal(callers, want) {
		t.Errorf("hub.New is used in %v, want only %v", callers, want)
	}
}

func parseFile(t *testing.T, positions *token.FileSet, file string) *ast.File {
	t.Helper()
	parsed, err := parser.ParseFile(positions, file, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// productImports reads every file but tests, whatever system it is built for.
func productImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			imports[file] = append(imports[file], strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), module))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}
