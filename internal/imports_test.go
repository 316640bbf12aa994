package internal

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	module   = "github.com/wigwag-mcp/wigwag/internal/"
	forTests = `testenv|hub/hubtest|signal/signalcli/signalclitest(/.*)?`
)

// importRules are those of docs/architecture.md. The patterns match whole paths, and ours are named from this folder.
var importRules = []struct{ rule, packages, except, mayNotImport string }{
	{"only main imports cli", `.*`, ``, `cli`},
	{"the hub knows no Signal", `hub(/.*)?`, ``, `signal/.*|bridge(/.*)?|doctor`},
	{"Signal knows no hub", `signal/.*`, ``, `hub(/.*)?|bridge(/.*)?|doctor`},
	{"the bridge knows no channel", `bridge|bridge/styled`, ``, `signal/.*|bridge/signal|doctor|manifests`},
	{"a phone reaches the hub only through the bridge", `bridge/.*`, forTests, `hub(/.*)?`},
	{"shared packages and hosts know neither half", `.*`, `hub(/.*)?|signal/.*|bridge(/.*)?|doctor|cli|manifests`, `hub(/.*)?|signal/.*|bridge(/.*)?|doctor`},
	{"doors import the hub, never the reverse", `hub`, ``, `hub/(client|mail|metrics|outbound|push|server|tools|wake|web)(/.*)?|tool`},
	{"doors reach the store through the hub", `hub/.*`, forTests, `hub/store`},
	{"stores know no MCP or HTTP", `hub/store|signal/mirror|db(/.*)?`, ``, `tool|net/http|github.com/modelcontextprotocol/.*`},
	{"pure packages touch nothing", `bridge/styled|credential|fault|markdown|page|request|search|secret|text|signal/delivery|hub/mail/reader`, ``, `os|os/exec|net|net/http|database/sql`},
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
