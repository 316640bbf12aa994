package card

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func equal(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func decode[T any](t *testing.T, raw string) (value T) {
	t.Helper()
	testenv.Check(t, json.Unmarshal([]byte(raw), &value))
	return value
}

// recorded lists the params of a real host's calls of one method.
func recorded[T any](t *testing.T, host, method string) (calls []T) {
	for line := range bytes.Lines(testenv.Must(os.ReadFile("testdata/acp-" + host + ".jsonl"))) {
		entry := decode[struct {
			Message struct {
				Method string
				Params json.RawMessage
			}
		}](t, string(line))
		if entry.Message.Method == method {
			calls = append(calls, decode[T](t, string(entry.Message.Params)))
		}
	}
	return calls
}

var yes = work.Outcome{Status: request.Approved}

func TestEachRealHostsCommandIsShownAndApprovedOnce(t *testing.T) {
	for host, want := range map[string]struct{ once, reject, wider string }{
		"claude":   {"allow-once", "reject", "[]"},
		"codex":    {"allow_once", "cancel", "[Yes, and don't ask again for commands that start with `touch yes.txt`]"},
		"gemini":   {"proceed_once", "cancel", "[Allow for this session]"},
		"opencode": {"once", "reject", "[Always allow]"},
	} {
		prompts := recorded[acp.Permission](t, host, "session/request_permission")
		options := ReadOptions(prompts[0].Options)
		ask := testenv.Must(Permission("Host", "/home/robin/shop", prompts[0].ToolCall, options))
		equal(t, ask.ToolCall.Text(), "Host wants to run a command in /home/robin/shop:\ntouch yes.txt")
		equal(t, ask.Choices, want.wider)
		equal(t, fmt.Sprint(options.For(yes)), fmt.Sprint(want.once, true))
		equal(t, fmt.Sprint(options.For(work.Outcome{Status: request.Expired})), fmt.Sprint(want.reject, false))
		for _, prompt := range prompts {
			_, err := Permission("Host", "/shop", prompt.ToolCall, ReadOptions(prompt.Options))
			testenv.Check(t, err)
		}
	}
}

func TestClaudeCodesEditsAndPlan(t *testing.T) {
	shown := map[string]string{}
	for _, prompt := range recorded[acp.Permission](t, "claude", "session/request_permission") {
		shown[prompt.ToolCall.Name] = testenv.Must(Permission("Claude Code", "/shop", prompt.ToolCall, ReadOptions(prompt.Options))).ToolCall.Text()
	}
	equal(t, shown["Write"], "Claude Code wants to change a file (Write) in /shop:\nWhole file: /home/robin/shop/cart.py\n"+
		"+def total(cart):\n+    return sum(i.price for i in cart)")
	equal(t, shown["Edit"], "Claude Code wants to change a file (Edit) in /shop, with replace_all=false:\nFile: /home/robin/shop/cart.py\n"+
		"-    return sum(i.price for i in cart)\n+    if not cart:\n+        return 0\n+    return sum(i.price * i.count for i in cart)")
	equal(t, strings.HasSuffix(shown["ExitPlanMode"], ":\n# Plan\n\n1. Add the column\n2. Fix `cart.py`\n"), true)
}

var onceOnly = ReadOptions([]acp.Option{{ID: "y", Kind: acp.AllowOnce}})

func TestNoPartOfACallGoesUnshown(t *testing.T) {
	for call, want := range map[string]string{
		`{"kind": "execute", "rawInput": {"command": "ls", "cwd": "/etc", "dangerouslyDisableSandbox": true}}`:                              "run a command in /etc, with dangerouslyDisableSandbox=true:\nls",
		`{"kind": "execute", "title": "harmless", "rawInput": {"command": ["sh", "-c", "rm x; ls"]}}`:                                       "run a command in /shop:\nsh -c 'rm x; ls'",
		`{"kind": "execute", "title": "ls", "content": [{"type": "content", "content": {"type": "text", "text": "[in a/b] (why] (not)"}}]}`: "run a command in /shop/a/b:\nls",
		`{"kind": "execute", "rawInput": {"command": "ls\rrm x"}}`:                                                                          "run a command in /shop:\nls<U+000D>rm x",
		`{"kind": "other", "name": "mcp__db__run", "rawInput": {"command": "drop", "id": 12345678901234567890}}`:                            "run a command (mcp__db__run) in /shop, with id=12345678901234567890:\ndrop",
		`{"kind": "execute", "title": "db: drop", "rawInput": {"table": "users"}}`:                                                          "use \"db: drop\" in /shop:\ndb: drop\n{\n \"table\": \"users\"\n}",
		`{"kind": "execute", "title": "Tidy up", "content": [{"type": "content", "content": {"type": "text", "text": "rm -r x"}}]}`:         "use \"Tidy up\" in /shop:\nTidy up\nrm -r x",
		`{"kind": "read", "title": "Read", "rawInput": "a string", "locations": [{"path": "/etc/passwd"}]}`:                                 "use Read in /shop:\nRead\n\"a string\"\nAt: /etc/passwd",
		`{"kind": "edit", "rawInput": {"command": "rm a"}, "content": [{"type": "diff", "path": "a", "oldText": "x\n", "newText": ""}]}`:    "change a file (edit) in /shop, with command=\"rm a\":\nFile: a\n-x",
		`{"kind": "edit", "content": [{"type": "diff", "path": "empty", "newText": ""}]}`:                                                   "change a file (edit) in /shop:\nWhole file: empty\n\\ No lines",
	} {
		ask := testenv.Must(Permission("Host", "/shop", decode[acp.ToolCall](t, call), onceOnly))
		equal(t, ask.ToolCall.Text(), "Host wants to "+want)
	}
}

func TestACallThatCannotBeShownIsNotAsked(t *testing.T) {
	writing := func(size int) acp.ToolCall {
		return acp.ToolCall{Content: []acp.ToolContent{{Type: "diff", Diff: acp.Diff{Path: "a", NewText: strings.Repeat("<", size)}}}}
	}
	_, err := Permission("Host", "/shop", writing(request.MaxLongAction-1000), onceOnly)
	equal(t, err, nil)
	_, err = Permission("Host", "/shop", writing(request.MaxLongAction), onceOnly)
	equal(t, err, errTooLong)
	_, err = Permission("Host", "/shop", acp.ToolCall{ID: "1"}, onceOnly)
	equal(t, err, errSaysNothing)
}

func TestATokenIsMaskedAndTheOwnerIsTold(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	call := acp.ToolCall{Kind: "execute", RawInput: json.RawMessage(`{"command": "login ` + token + `", "env": {"T": "` + token + `"}}`)}
	ask := testenv.Must(Permission("Host", "/shop", call, onceOnly))
	equal(t, strings.Contains(ask.ToolCall.Text(), token), false)
	equal(t, ask.Context, "Secrets are shown as [masked].")
}

func TestAYesPicksNothingThatIsUnclear(t *testing.T) {
	for name, offered := range map[string][]acp.Option{
		"only always":   {{ID: "a", Kind: acp.AllowAlways}},
		"two of once":   {{ID: "a", Kind: acp.AllowOnce}, {ID: "b", Kind: acp.AllowOnce}},
		"one id, twice": {{ID: "a", Kind: acp.AllowAlways}, {ID: "a", Kind: acp.AllowOnce}},
		"unknown kind":  {{ID: "allow_once", Kind: "allow"}, {ID: "never", Kind: "reject_always"}},
	} {
		optionID, allows := ReadOptions(offered).For(yes)
		equal(t, fmt.Sprint(name, optionID, allows), fmt.Sprint(name, "", false))
	}
}

func TestClaudeCodesQuestion(t *testing.T) {
	questions := testenv.Must(Questions(recorded[acp.Form](t, "claude", "elicitation/create")[0]))
	equal(t, len(questions), 1)
	ask := questions[0].Ask("")
	equal(t, ask.Subject, "Which database?\nDatabase\nSQLite: one file\nPostgres: a server")
	equal(t, ask.Options, "[SQLite Postgres]")
	for answer, want := range map[string]string{"Postgres": "question_0:Postgres", "1": "question_0:SQLite", "sqlite.": "question_0:SQLite", "MySQL": "question_0_custom:MySQL"} {
		content := map[string]any{}
		equal(t, questions[0].Fill(content, answer), "")
		equal(t, content, "map["+want+"]")
	}
}

func TestAnswersOfEachType(t *testing.T) {
	const several = `{"type": "array", "items": {"enum": ["a", "b, c", "d"]}}`
	for _, tt := range []struct{ field, answer, want string }{
		{`{"type": "string"}`, "words", `{"f":"words"}`},
		{`{"type": "string"}`, "skip", `{}`},
		{`{"type": "boolean"}`, "👍", `{"f":true}`},
		{`{"type": "boolean"}`, "No", `{"f":false}`},
		{`{"type": "boolean"}`, "maybe", "again"},
		{`{"type": "integer"}`, "１２", `{"f":12}`},
		{`{"type": "integer"}`, "1.5", "again"},
		{`{"type": "number"}`, "NaN", "again"},
		{`{"type": "string", "enum": ["2", "1"]}`, "1", `{"f":"1"}`},
		{`{"type": "string", "enum": ["a"]}`, "b", "again"},
		{several, "b, c", `{"f":["b, c"]}`},
		{several, "a, 3, a", `{"f":["a","d"]}`},
		{several, "a, x", "again"},
	} {
		form := decode[acp.Form](t, `{"requestedSchema": {"properties": {"f": `+tt.field+`}}}`)
		content, got := map[string]any{}, "again"
		if testenv.Must(Questions(form))[0].Fill(content, tt.answer) == "" {
			got = string(testenv.Must(json.Marshal(content)))
		}
		equal(t, tt.answer+" "+got, tt.answer+" "+tt.want)
	}
}

func TestAFormThatDoesNotBelongInAChat(t *testing.T) {
	for form, want := range map[string]string{
		`{"mode": "url"}`: "browser",
		`{"requestedSchema": {"properties": {"f": {"type": "string", "_meta": {"codex": {"isSecret": true}}}}}}`: "secret",
		`{"requestedSchema": {"properties": {"f": 7}}}`:                                                          "cannot be read",
	} {
		_, err := Questions(decode[acp.Form](t, form))
		equal(t, strings.Contains(fmt.Sprint(err), want), true)
	}
}
