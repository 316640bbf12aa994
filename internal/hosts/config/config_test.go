package config

import (
	"strings"
	"testing"
)

var (
	server = []string{"servers", "wigwag"}
	allow  = []string{"rules", "allow"}
)

// TestEdits adds a server and a rule, and takes them out again, in each way that a file may be saved.
func TestEdits(t *testing.T) {
	for _, tt := range []struct{ name, before, after string }{
		{"comments.json",
			"// top\n{\n\t\"z\": 1.0, // one, \"two\"\n\t\"servers\": {\n\t\t\"a\": {} /* x, y */ // last, really\n\t},\n\t\"rules\": {\"allow\": [\"é\"]}\n}\n",
			"// top\n{\n\t\"z\": 1.0, // one, \"two\"\n\t\"servers\": {\n\t\t\"a\": {}, /* x, y */ // last, really\n\t\t\"wigwag\": {\n\t\t\t\"url\": \"a&b\"\n\t\t}\n\t},\n\t\"rules\": {\"allow\": [\"é\", \"read\"]}\n}\n"},
		{"trailing commas.jsonc",
			"{\n  \"rules\": {\n    \"allow\": [\n      // none\n    ],\n  },\n}\n",
			"{\n  \"rules\": {\n    \"allow\": [\n      // none\n      \"read\"\n    ],\n  },\n  \"servers\": {\n    \"wigwag\": {\n      \"url\": \"a&b\"\n    }\n  },\n}\n"},
		{"one line.json",
			"{\"a\":12345678901234567890}\n",
			"{\"a\":12345678901234567890, \"servers\": {\"wigwag\": {\"url\":\"a&b\"}}, \"rules\": {\"allow\":[\"read\"]}}\n"},
		{"tables.toml",
			"# top\nx = inf\ntext = '''\n[rules]\n'''\n\n[rules] # mine\nallow = [\n  'a]', # first, of all\n]\n\n[servers.a]\nurl = 'b'\n",
			"# top\nx = inf\ntext = '''\n[rules]\n'''\n\n[rules] # mine\nallow = [\n  'a]', # first, of all\n  \"read\",\n]\n\n[servers.a]\nurl = 'b'\n\n[servers.wigwag]\nurl = \"a&b\"\n"},
		{"dotted.toml",
			"rules.deny = ['b'] # no\n[ui]\n",
			"rules.deny = ['b'] # no\nrules.allow = [\"read\"]\n[ui]\n\n[servers.wigwag]\nurl = \"a&b\"\n"},
		{"bare.toml", "a = 1\n", "a = 1\n\n[servers.wigwag]\nurl = \"a&b\"\n\n[rules]\nallow = [\"read\"]\n"},
		{"blocks.yaml",
			"rules:\n    allow:\n    - a # first\n\n# next\nservers:\n    a:\n        url:   'b'\nz: 1\n",
			"rules:\n    allow:\n    - a # first\n    - read\n\n# next\nservers:\n    a:\n        url:   'b'\n    wigwag:\n      url: a&b\nz: 1\n"},
		{"brackets.yaml",
			"# top\nservers: {} # none\nrules:\n  # mine\n  allow: [a]\n",
			"# top\nservers: {wigwag: {url: a&b}} # none\nrules:\n  # mine\n  allow: [a, read]\n"},
		{"blank key.yaml", "servers:\nz: 1\n", "servers:\n  wigwag:\n    url: a&b\nz: 1\nrules:\n  allow:\n    - read\n"},
	} {
		for saved, save := range map[string]func(string) string{
			"plain":        func(s string) string { return s },
			"BOM and CRLF": func(s string) string { return bom + strings.ReplaceAll(s, "\n", "\r\n") },
			"no last end":  func(s string) string { return strings.TrimSuffix(s, "\n") },
		} {
			t.Run(tt.name+"/"+saved, func(t *testing.T) {
				must := func(err error) {
					t.Helper()
					if err != nil {
						t.Fatal(err)
					}
				}
				f, err := Parse(tt.name, []byte(save(tt.before)))
				must(err)
				hadServers, hadRules := f.ExistingKeys(server), f.ExistingKeys(allow)
				must(f.Set(server, Object{"url": "old"}))
				must(f.Set(server, Object{"url": "a&b"}))
				must(f.Append(allow, "read"))
				if got := string(f.Bytes()); got != save(tt.after) {
					t.Errorf("after adding:\n%s\nwant:\n%s", got, save(tt.after))
				}
				must(f.DeleteItem(allow, len(f.Get(allow...).([]any))-1))
				if hadRules < len(allow) {
					must(f.Delete(allow[:hadRules+1]))
				}
				must(f.Delete(server[:hadServers+1]))
				if got := string(f.Bytes()); got != save(tt.before) {
					t.Errorf("after removing: %q, want %q", got, save(tt.before))
				}
			})
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"a.json", "{\n\"key\": secret}", "not valid JSON, at line 2"},
		{"a.json", "[]", "not a JSON object"},
		{"a.json", "\xff\xfe{\x00}\x00", "not UTF-8"},
		{"a.json", `{"rules": "secret"}`, "rules is not a table"},
		{"a.json", `{"rules": null}`, "cannot change safely"},
		{"a.json", `{"rules": {"allow": "secret"}}`, "rules.allow is not a list"},
		{"a.toml", "a = 1\nkey = secret", "not valid TOML, at line 2"},
		{"a.toml", "rules = { deny = ['secret'] }", "cannot change safely"},
		{"a.toml", "[rules]\nallow = [['secret']]", "cannot change safely"},
		{"a.yaml", "a: 1\n  key: secret", "not valid YAML, at line 2"},
		{"a.yaml", "- secret", "not a YAML mapping"},
		{"a.yaml", "rules: &shared\n  allow: [secret]\nother: *shared\n", "cannot change safely"},
		{"a.yaml", "a: 1\n---\nb: secret\n", "cannot change safely"},
	} {
		f, err := Parse(tt.name, []byte(tt.text))
		if err == nil {
			if err = f.Append(allow, "read"); string(f.Bytes()) != tt.text {
				t.Errorf("%q became %q", tt.text, f.Bytes())
			}
		}
		if err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", tt.text, err, tt.want)
		}
	}
}

// FuzzEdits checks that no text panics, and that an edit which is taken reads back.
func FuzzEdits(f *testing.F) {
	f.Add("{\"rules\": {\"allow\": [\"a\" /* b */,]}, // c\n\"servers\": {}}")
	f.Add("servers.a = 1\n[rules]\nallow = ['a'] # b\n")
	f.Add("servers: {}\nrules:\n  allow:\n  - a\r")
	f.Add("\r0A:")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.json", "a.toml", "a.yaml"} {
			file, err := Parse(name, []byte(text))
			if err != nil {
				continue
			}
			if file.Set(server, Object{"url": "a"}) != nil || file.Append(allow, "read") != nil || file.DeleteItem(allow, 0) != nil {
				continue
			}
			if again, err := Parse(name, file.Bytes()); err != nil || Text(again.Get(server...)) != `{"url":"a"}` {
				t.Errorf("%s: %q became %q", name, text, file.Bytes())
			}
			_ = file.Delete(allow[:1])
		}
	})
}
