package web

import (
	"flag"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the generated part of the reference")

func TestTheRouteReferenceIsFresh(t *testing.T) {
	table := testenv.TableHead("Route", "Does")
	for _, r := range routes() {
		does := r.summary
		if names := inputNames(t, r); len(names) > 0 {
			does += ": " + testenv.CodeList(names...)
		}
		table += testenv.TableRow(testenv.CodeList(r.method+" "+r.path), does)
	}
	testenv.GeneratedSection(t, "../../../docs/reference/api.md", "routes", table, *update)
}

// inputNames are a route's query parameters, each after a question mark, its headers and the keys of its body.
func inputNames(t *testing.T, r route) (names []string) {
	for _, p := range r.parameters {
		if p.in == inQuery {
			names = append(names, "?"+p.name)
		} else {
			names = append(names, p.name)
		}
	}
	if r.body == nil {
		return names
	}
	body, err := jsonschema.ForType(r.body, nil)
	testenv.Check(t, err)
	return append(names, body.PropertyOrder...)
}
