//go:build unix

package released

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A manual is a release's user docs, reduced to what they set as code: commands,
// flags, paths and fields. It decides which of that release's promises bind later versions.
type manual map[string]manualPage

// A manualPage is the set of names on one page.
type manualPage map[string]bool

// developerPages are in docs/, but promise nothing to users.
var developerPages = []string{"docs/architecture.md", "docs/contributing.md", "docs/performance.md", "docs/tried.md"}

// settingsPages are the places of the table of settings: in 0.1.0, and since.
var settingsPages = []string{"docs/settings.md", "docs/reference/settings.md"}

const apiPrefix = "/api/v1"

var (
	markdownCode = regexp.MustCompile("(?s)```.*?```|`[^`]+`")
	codeWord     = regexp.MustCompile(`[\w-]+`)
	codePath     = regexp.MustCompile(`/[\w./{}-]+`)
)

// manualFile is outside the release's folder, which was frozen before manuals were kept.
func (r release) manualFile() string {
	return filepath.Join("manuals", filepath.Base(string(r))+".zip")
}

// freezeManual stores today's user docs as the release's.
func freezeManual(t *testing.T, r release) {
	writeFile(t, r.manualFile(), zipFolder(t, "../..", isUserPage))
}

func isUserPage(path string) bool {
	if slices.Contains(developerPages, path) {
		return false
	}
	inDocs := strings.HasPrefix(path, "docs/") && filepath.Ext(path) == ".md"
	return inDocs || path == "README.md"
}

func (r release) manual(t *testing.T) manual {
	archive, err := zip.OpenReader(r.manualFile())
	check(t, err)
	defer archive.Close()
	return readManual(&archive.Reader)
}

func readManual(archive *zip.Reader) manual {
	pages := manual{}
	for _, file := range archive.File {
		if !file.FileInfo().IsDir() {
			pages[file.Name] = namesIn(string(must(fs.ReadFile(archive, file.Name))))
		}
	}
	return pages
}

func namesIn(markdown string) manualPage {
	names := manualPage{}
	for _, code := range markdownCode.FindAllString(markdown, -1) {
		for _, word := range codeWord.FindAllString(code, -1) {
			names[word] = true
		}
		for _, path := range codePath.FindAllString(code, -1) {
			names[strings.TrimPrefix(path, apiPrefix)] = true
		}
	}
	return names
}

// showsTogether reports whether one page has all these names. Asking for one page
// keeps a field of one tool from counting as documented for every other tool.
func (m manual) showsTogether(names ...string) bool {
	for _, page := range m {
		if !slices.ContainsFunc(names, func(name string) bool { return !page[name] }) {
			return true
		}
	}
	return false
}

// documented returns the promises of a release that its manual shows.
func (m manual) documented(offered surface) surface {
	kept := surface{}
	for _, p := range offered {
		if m.showsPromise(p.Name, offered) {
			kept.add(p)
		}
	}
	return kept
}

// showsPromise takes a promise's name apart, as [todaysSurface] put it together:
// its kind, its subject (such as a tool), and the fields below that.
func (m manual) showsPromise(name string, offered surface) bool {
	parts := strings.Split(name, within)
	subject, fields := strings.Fields(parts[0]), fieldNames(parts[1:])
	kind, words := subject[0], subject[1:]
	switch kind {
	case "variable":
		return m.showsTogether(words[0]) || m.showsSetting(words[0])
	case "error":
		return m.showsTogether(words[0])
	case "metric":
		return m.showsTogether(strings.TrimPrefix(words[0], "wigwag_"))
	case "exit":
		return true // The manual gives the exit codes of every command.
	case "status":
		return m.showsTogether(strings.TrimPrefix(words[len(words)-1], apiPrefix))
	case "tool":
		return m.showsTogether(append(fields, words[1])...) // The first word is the endpoint.
	case "route":
		return m.showsTogether(append(routeNames(words), fields...)...)
	case "printed":
		return m.showsTogether(append(commandOf(words, offered), fields...)...)
	case "command":
		return m.showsCommandFlag(words[1:], fields)
	}
	panic("no rule says whether the manual shows " + name)
}

// structuralParts hold whenever their subject is documented. The export's
// media type, application/jsonl, was frozen as "resultl".
var structuralParts = []string{"*", "body", "result", "resultl", "toolset", "on by default"}

// fieldNames keeps the parts of a promise's name that a user would write.
// The others only say where a field stands.
func fieldNames(parts []string) []string {
	var names []string
	for _, part := range parts {
		location, parameter, isParameter := strings.Cut(part, " ")
		switch {
		case slices.Contains(structuralParts, part), location == "argument":
			continue
		case strings.Contains(part, "/"):
			continue // A media type.
		case isParameter:
			names = append(names, parameter) // Such as "query limit".
		default:
			names = append(names, part)
		}
	}
	return names
}

// showsSetting reports whether the table of settings has the one behind a flag or
// variable. It names each once, as state-dir, and says how the others follow from that.
func (m manual) showsSetting(flagOrVariable string) bool {
	for _, prefix := range []string{"--", "WIGWAG_", "SIGNAL_TOOLS_"} {
		if rest, found := strings.CutPrefix(flagOrVariable, prefix); found {
			setting := strings.ToLower(strings.ReplaceAll(rest, "_", "-"))
			return slices.ContainsFunc(settingsPages, func(path string) bool {
				return m[path][setting] || m[path]["--"+setting]
			})
		}
	}
	return false
}

func (m manual) showsCommandFlag(command, flag []string) bool {
	if len(flag) == 1 && m.showsSetting(flag[0]) {
		return m.showsTogether(command...)
	}
	return m.showsTogether(slices.Concat(command, flag)...)
}

// routeNames is a route's method and path. The schemas of events and of errors stand alone.
func routeNames(words []string) []string {
	if len(words) == 1 {
		return words
	}
	return []string{words[0], strings.TrimPrefix(words[1], apiPrefix)}
}

// commandOf cuts the arguments off a sample command line.
func commandOf(line []string, offered surface) []string {
	for {
		if _, isCommand := offered[strings.Join(append([]string{"command wigwag"}, line...), " ")]; isCommand {
			return slices.Clone(line)
		}
		line = line[:len(line)-1]
	}
}

// A page that the freeze missed would bind nothing, and no other test would say so.
func TestTodaysManualIsFrozenWhole(t *testing.T) {
	packed := zipFolder(t, "../..", isUserPage)
	frozen := readManual(must(zip.NewReader(bytes.NewReader(packed), int64(len(packed)))))
	for path, want := range map[string]bool{"README.md": true, "docs/guides/scripts.md": true, "docs/architecture.md": false} {
		if _, got := frozen[path]; got != want {
			t.Errorf("%s is frozen: %t, want %t", path, got, want)
		}
	}
	if !frozen.showsSetting("WIGWAG_STATE_DIR") {
		t.Errorf("the table of settings is in none of %q", settingsPages)
	}
}

func TestOnlyDocumentedNamesAreBound(t *testing.T) {
	r := release("testdata/0.1.0")
	offered := r.surface()
	documented := r.manual(t).documented(offered)
	for name, bound := range map[string]bool{
		"command wigwag owner token":                                      true,
		"command wigwag permit > --context":                               true,
		"command wigwag permit > argument 1":                              true,
		"command wigwag serve > --max-agents":                             true,
		"command wigwag backup > --env-file":                              true,
		"variable WIGWAG_WAKE_ALLOW":                                      true,
		"variable SIGNAL_TOOLS_READ_ONLY":                                 true,
		"variable SIGNAL_SENDER":                                          true,
		"error rate_limited":                                              true,
		"metric wigwag_open_waits":                                        true,
		"exit code of permit --help":                                      true,
		"status without a key of GET /healthz":                            true,
		"tool stdio signal_message_react":                                 true,
		"tool stdio signal_chat_read > before_count":                      true,
		"tool /mcp/shared reply > agent_key":                              true,
		"route POST /api/v1/agents/{id}/wake-link/test":                   true,
		"route GET /api/v1/search > query chat_id":                        true,
		"route POST /api/v1/chats/{id}/messages > body > idempotency_key": true,
		"route POST /api/v1/chats/{id}/messages > result > duplicate":     true,
		"printed permit deploy --json > status":                           true,

		"command wigwag help":                                  false,
		"variable WIGWAG_SIGNAL_TCP_PORT":                      false,
		"status without a key of GET /sw.js":                   false,
		"tool stdio signal_chat_read result > trimmed_before":  false,
		"route GET /api/v1/agents/{id} > result > state_label": false,
		"printed agent remove Pilot > removed":                 false,
	} {
		if _, known := offered[name]; !known {
			t.Errorf("%s is not in the frozen surface", name)
		}
		today := maps.Clone(offered)
		delete(today, name)
		if found := breaks(offered, documented, today); (len(found) > 0) != bound {
			t.Errorf("without %s, the breaks are %q", name, found)
		}
	}
}

func TestEveryToolArgumentAndRouteIsBound(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		offered := r.surface()
		documented := r.manual(t).documented(offered)
		for name, p := range offered {
			isToolInput := strings.HasPrefix(name, "tool ") && p.Input
			isRoute := strings.HasPrefix(name, "route ") && p.parent() == ""
			if _, bound := documented[name]; (isToolInput || isRoute) && !bound {
				t.Errorf("the manual does not seem to show %s", name)
			}
		}
	})
}
