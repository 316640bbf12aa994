package request_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

func TestOptionsInEveryShape(t *testing.T) {
	parse := func(text string) ([]string, error) {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		asked, err := request.ParseQuestion("Which?", value)
		return asked.Options, err
	}
	for text, want := range map[string][]string{
		`null`:                               {},
		`" "`:                                {},
		`"[]"`:                               {},
		`[" A, a ", "", null, 2, 1.5, 1e6]`:  {"A, a", "2", "1.5", "1000000"},
		`"[\"A, a\", 12345678901234567890]"`: {"A, a", "12345678901234567890"},
		`" ['A, a', \"it's\", 3,\n 'é\\'s', ] "`: {"A, a", "it's", "3", "é's"},
		`"['C:\\work']"`:              {`C:\work`},
		`"Paris, France\r\nOhio\n\n"`: {"Paris, France", "Ohio"},
		`"A, B,,C\n"`:                 {"A", "B", "C"},
		`"[draft] one, two [final]"`:  {"[draft] one", "two [final]"},
		`["{\"name\": \"a\"}"]`:       {`{"name": "a"}`},
		`"['open]"`:                   {"['open]"},
	} {
		if got, err := parse(text); err != nil || got == nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range []string{`{"a": 1}`, `7`, `[["A"]]`, `[{"a": 1}]`, `[{"SQLite": ""}]`, `[{"label": {}}]`, `"[{'label': 'A', 'description': 'a'}]"`, `"{\"label\": \"A\", \"id\": 1}"`} {
		if got, err := parse(text); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("%s gave %q, %v", text, got, err)
		}
	}
}

func TestOptionsAsObjects(t *testing.T) {
	const described = "Which?\n\nSQLite: one file"
	for text, want := range map[string]request.Spec{
		`[{"label": "SQLite", "description": "one file"}, "Redis"]`:                                           {Subject: described, Options: []string{"SQLite", "Redis"}},
		`"[{\"label\": \"SQLite\", \"description\": \"one\\nfile\"}]"`:                                        {Subject: described, Options: []string{"SQLite"}},
		`["{\"label\": \"SQLite\", \"description\": \"one file\"}"]`:                                          {Subject: described, Options: []string{"SQLite"}},
		`[{"value": "sqlite", "title": " SQLite ", "details": "one file"}, {"label": "", "description": ""}]`: {Subject: described, Options: []string{"SQLite"}},
		`[{"label": "A", "text": "Drop it", "warning": "no undo", "risks": ["data"]}]`:                        {Subject: "Which?\n\nA: Drop it; risks: [\"data\"]; warning: no undo", Options: []string{"A"}},
		`[{"id": "a", "content": "Drop it"}]`:                                                                 {Subject: "Which?\n\na: Drop it", Options: []string{"a"}},
		`[{"label": "Go", "value": "prod"}, {"label": "Go", "value": "test"}]`:                                {Subject: "Which?", Options: []string{"Go: value: prod", "Go: value: test"}},
		`[{"value": 2}, {"label": "", "text": "B"}, {"description": "C"}]`:                                    {Subject: "Which?", Options: []string{"2", "B", "C"}},
		`[{"label": "A", "description": "now"}, {"label": "a", "description": "later"}]`:                      {Subject: "Which?", Options: []string{"A: now", "a: later"}},
	} {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		got, err := request.ParseQuestion("Which?", value)
		if err != nil || got.Subject != want.Subject || !slices.Equal(got.Options, want.Options) {
			t.Errorf("%s gave %q and %q, %v", text, got.Subject, got.Options, err)
		}
	}
}
