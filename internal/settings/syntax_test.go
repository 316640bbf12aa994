package settings

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const refused = "refused"

func TestAValueIsReadAsMeantOrRefused(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for setting, cases := range map[Spec]map[string]string{
		SendDirs.Spec: {
			`$HOME/reports`:              home + "/reports",
			`"${HOME}/a b",`:             refused,
			`"${HOME}/a b,$HOME/c" # ok`: home + "/a b," + home + "/c",
			`$BASE/reports`:              "/srv/reports",
			`$ELSEWHERE/reports`:         refused,
			`/run/$USER`:                 refused,
			`${BASE:-/tmp}/a`:            refused,
			`$(pwd)/a`:                   refused,
			`'/a/$b'`:                    "/a/$b",
			`/a#1 # the first # of two`:  "/a#1",
			` # nothing yet`:             "",
			`C:\new\reports`:             `C:\new\reports`,
			`"C:\new\reports\"`:          `C:\new\reports\`,
			`"C:\\new\\reports"`:         `C:\new\reports`,
			`\\nas\c$\reports`:           `\\nas\c$\reports`,
			`"\\nas\reports"`:            refused,
			`/my\ reports`:               refused,
			`“/Ann’s reports”`:           "/Ann’s reports",
			`"/reports”`:                 "/reports",
			`‘/reports’`:                 "/reports",
			`“/reports`:                  refused,
			`"/a","/b"`:                  refused,
			"/caf\xe9":                   refused,
			`/a WIGWAG_READ_ONLY=true`:   refused,
			`/aWIGWAG_READ_ONLY=true`:    refused,
		},
		IMAPPassword.Spec: {
			`hunter$WORD2`:      `hunter$WORD2`,
			`"hunter$$2$HOME!"`: `hunter$$2$HOME!`,
			`$hunter2`:          `$hunter2`,
			`#hunter#2`:         `#hunter#2`,
			`hun"ter'2\n`:       `hun"ter'2\n`,
			`"hunter\n2"`:       `hunter\n2`,
			`"hun\"ter\$2\\"`:   `hun"ter$2\`,
			`' hunter #${2}\ '`: ` hunter #${2}\ `,
			`hunter two =`:      `hunter two =`,
			`${BASE}`:           "/srv",
			`$HUNTER2`:          refused,
			`$HOME`:             refused,
			`hunter${2}`:        refused,
			`hunter\$2`:         refused,
			`hunter #2`:         refused,
			`"hunter2`:          refused,
			`'hunter'2'`:        refused,
			`“hunter2”`:         refused,
			"`pass hunter`":     refused,
		},
		DB.Spec: {
			`postgres://me:hunter$WORD@db/hub`: `postgres://me:hunter$WORD@db/hub`,
			`postgres://me:$HUNTER@db/hub`:     refused,
		},
	} {
		for written, want := range cases {
			v, err := load(t, "BASE=/srv\n"+setting.Variable()+"="+written+"\n")
			got := refused
			if err == nil {
				got, _ = v.Lookup(setting)
			} else if !strings.Contains(err.Error(), "line 2: "+setting.Variable()) || strings.Contains(strings.ToLower(err.Error()), "hunter") {
				t.Errorf("%s: the refusal must name the line, and no secret: %v", written, err)
			}
			if got != want {
				t.Errorf("%s=%s gives %q, want %q", setting.Variable(), written, got, want)
			}
		}
	}
}

func TestNoWayOfSavingLosesALine(t *testing.T) {
	const plain = "# Keep agents safe\r\nWIGWAG_READ_ONLY=true\r\n"
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, bom).NewEncoder().String(plain)
		return text
	}
	for file, refusal := range map[string]string{
		plain:            "",
		"\ufeff" + plain: "",
		utf16(unicode.LittleEndian, unicode.UseBOM):                       "",
		utf16(unicode.BigEndian, unicode.UseBOM):                          "",
		"# safe\rWIGWAG_READ_ONLY=true\r":                                 "",
		"# safe\u2028WIGWAG_READ_ONLY=true":                               "",
		"# caf\xe9\n\ufeff  export\twigwag_read_only\u00a0= true  ":       "",
		"WIGWAG_READ_ONLY=\nWIGWAG_READ_ONLY=true\nWIGWAG_READ_ONLY=true": "",
		"A=$B\nA=\"x\"y\nCERT=\"one\ntwo\"\n" + plain:                     "",
		utf16(unicode.LittleEndian, unicode.IgnoreBOM):                    "line 1: this is not UTF-8",
		plain + "wigwag_read_only=false":                                  "line 3: this and line 2",
		plain + "WIGWAG_READ_ONLY=":                                       "line 3: this and line 2",
		"A=\"open\n" + plain + "B=\"x\"":                                  "line 3: this is inside the quote that line 1",
		plain + "A='open":                                                 "line 3: a quote is not closed",
		"A=1 WIGWAG_READ_ONLY=true":                                       "line 1: two settings",
		`A="1"WIGWAG_READ_ONLY=true`:                                      "line 1: two settings",
		`A='1' WIGWAG_READ_ONLY=true`:                                     "line 1: two settings",
		"A='run with WIGWAG_DB=x'\n" + plain:                              "",
		"\r\rWIGWAG_READ_ONLY true":                                       "line 3: this is not KEY=value",
		"set WIGWAG_READ_ONLY=true":                                       "line 1: this is not KEY=value",
	} {
		v, err := load(t, file)
		switch {
		case err == nil && refusal != "":
			t.Errorf("%q is accepted", file)
		case err == nil && !ReadOnly.Get(v):
			t.Errorf("%q is not read-only", file)
		case err != nil && (refusal == "" || !strings.Contains(err.Error(), refusal)):
			t.Errorf("%q: %v, want %q", file, err, refusal)
		}
	}
}

func TestVariablesCannotMultiplyAFile(t *testing.T) {
	file := "A=0123456789\n" + strings.Repeat("A=$A$A$A$A\n", 40) + "WIGWAG_OWNER=$A"
	if _, err := load(t, file); err == nil {
		t.Error("it is accepted")
	}
}

func TestAPathWithAnUnexpandedVariableIsRefused(t *testing.T) {
	parses(t, parsePath, map[string]string{`$HOME/wigwag`: refused, `%USERPROFILE%\wigwag`: refused})
}

// This is the file that `install --hub --hooks` writes.
func TestAHooksFileIsRead(t *testing.T) {
	const url, key = "https://[::1]:8787/a%20b/mcp", "wgk_KEY-2_b"
	v, err := load(t, "WIGWAG_URL="+url+"\nWIGWAG_KEY="+key+"\n")
	if err != nil {
		t.Fatal(err)
	}
	if URL.Get(v) != url || Key.Get(v) != key {
		t.Errorf("got %q and %q", URL.Get(v), Key.Get(v))
	}
}
