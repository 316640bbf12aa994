package tool_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

// wantRead calls echo with the text "a" and each key's arguments, and wants its value's.
func wantRead(t *testing.T, cases map[string]string) {
	t.Helper()
	for args, read := range cases {
		want := strings.TrimSuffix(`{"text":"a",`+read, ",") + "}"
		got, failure := echo().Call(t.Context(), quiet, []byte(`{"text":"a",`+args+`}`))
		if string(got) != want {
			t.Errorf("%s gave %s, %v; want %s", args, got, failure, want)
		}
	}
}

func wantRefused(t *testing.T, cases map[string]string) {
	t.Helper()
	for args, cause := range cases {
		got, failure := echo().Call(t.Context(), quiet, []byte("{"+args+"}"))
		if failure == nil || failure.Code != fault.InvalidArgument || !strings.Contains(failure.Message, cause) {
			t.Errorf("%s gave %s, %v; want a refusal with %q", args, got, failure, cause)
		}
	}
}

func TestValuesOfAnotherTypeAreReadAsMeant(t *testing.T) {
	wantRead(t, map[string]string{
		`"limit":"1"`:                              `"limit":1`,
		`"limit":" 20.0 "`:                         `"limit":20`,
		`"loud":"true"`:                            `"loud":true`,
		`"loud":"True"`:                            `"loud":true`,
		`"loud":1`:                                 `"loud":true`,
		`"loud":"false"`:                           ``,
		`"tags":" [\"b\", 7]"`:                     `"tags":["b","7"]`,
		`"tags":"b, c"`:                            `"tags":["b, c"]`,
		`"tags":"null"`:                            `"tags":["null"]`,
		`"tags":["none","[1]",0]`:                  `"tags":["none","[1]","0"]`,
		`"files":{"path":2026}`:                    `"files":[{"path":"2026"}]`,
		`"files":"{\"path\":\"p\"}"`:               `"files":[{"path":"p"}]`,
		`"files":"[\"{\\\"path\\\":\\\"p\\\"}\"]"`: `"files":[{"path":"p"}]`,
	})
	wantRefused(t, map[string]string{
		`"text":"a","limit":"null"`:              "limit must be a whole number",
		`"text":"a","limit":"1,000"`:             "limit must be a whole number",
		`"text":"a","limit":"1.5"`:               "Round it",
		`"text":"a","limit":"1e30"`:              "too large",
		`"text":"a","limit":true`:                "limit must be a whole number",
		`"text":"a","loud":2`:                    "true or false",
		`"text":"a","loud":"none"`:               "true or false",
		`"text":"a","tags":"[\"\\ud83d\"]"`:      "not valid JSON",
		`"text":"a","tags":"[\"b\"] [\"c\"]"`:    "not valid JSON",
		`"text":"a","files":"[{\"pth\":\"p\"}]"`: `no argument "files[0].pth"`,
		`"text":12345678901234567890`:            "text must be a string",
		`"text":1.0`:                             "text must be a string",
		`"text":false`:                           "text must be a string",
		`"text":[]`:                              "text must be a string",
	})
}

func TestEmptyValuesCountAsLeftOut(t *testing.T) {
	for _, empty := range []string{`""`, `0`, `false`, `[]`, `{}`, `[""]`} {
		wantRead(t, map[string]string{fmt.Sprintf(`"small":%s,"loud":%[1]s,"tags":%[1]s,"files":%[1]s`, empty): ``})
	}
	wantRead(t, map[string]string{
		`"tags":"[]","files":[{"path":""}]`: ``,
		// Only the number 0 is declared to have a meaning.
		`"limit":0`:     `"limit":0`,
		`"limit":"0"`:   `"limit":0`,
		`"limit":""`:    ``,
		`"limit":false`: ``,
	})
	// Keys of the caller's own say something, whatever their values.
	wantRefused(t, map[string]string{
		`"text":"a","loud":{"tests_passed":false}`: "loud",
		`"text":"a","files":{"sandbox":false}`:     "sandbox",
		`"text":"a","files":[{"dry_run":0}]`:       "dry_run",
		`"text":"a","tags":{"Alice":""}`:           "tags",
	})
}

func TestAnOptionalPointerMustSayWhatEmptyMeans(t *testing.T) {
	type row struct {
		Notify *bool `json:"notify,omitempty"`
	}
	type args struct {
		Rows []row `json:"rows"`
	}
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "notify needs the tag") {
			t.Errorf("the declaration gave %s", cause)
		}
	}()
	tool.New(tool.Info{}, func(context.Context, args) (struct{}, error) { return struct{}{}, nil }).InputSchema()
}

func TestOnlyWhatAHostAddsIsIgnored(t *testing.T) {
	wantRead(t, map[string]string{
		`"wait_for_previous":true`:            ``,
		`"toolCallId":"call_1","tool":"echo"`: ``,
		`"toolCallId":"call_1","sessionId":"1b","action":"sendMessage","chatInput":"hi"`: ``,
	})
	for _, name := range []string{"limt", "Limit", "LOUD", "to", "dry_run", "sessionId", "action"} {
		wantRefused(t, map[string]string{
			fmt.Sprintf(`"text":"a",%q:"x"`, name):                       name,
			fmt.Sprintf(`"text":"a","toolCallId":"call_1",%q:"x"`, name): name,
		})
	}
}
