//go:build unix

package released

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

const surfaceFile = "surface.jsonl"

// surface is all that the release offered, documented or not.
func (r release) surface() surface {
	return surface{}.add(fromLines[promise](r.read(surfaceFile))...)
}

func TestProgramsThatFollowAReleasesDocsKeepWorking(t *testing.T) {
	t.Parallel()
	today := todaysSurface(t)
	eachRelease(t, func(t *testing.T, r release) {
		offered := r.surface()
		for _, broken := range breaks(offered, r.manual(t).documented(offered), today) {
			t.Error(broken)
		}
	})
}

// todaysSurface asks the real binary, wherever it can tell.
func todaysSurface(t *testing.T) surface {
	s, install := surface{}, hubtest.NewInstall(t, "")
	s.addVariables()
	s.addErrorCodes()
	s.addCommand(install)
	s.addSignalTools(t, install)

	serving := install.Serve("--metrics-listen=127.0.0.1:0")
	var agent hub.Setup
	var owner struct{ Token string }
	install.RunJSON(&agent, "agent", "add", "Scout")
	install.RunJSON(&owner, "owner", "token")
	s.addTools(t, "/mcp", overHTTP(serving.URL+"/mcp", agent.Key), true)
	s.addTools(t, "/mcp/shared", overHTTP(serving.URL+"/mcp/shared", ""), false)
	s.addAPI(hubAt{t, serving.URL}.ask(probe{Call: "GET /openapi.json"}))

	install.Setenv("WIGWAG_URL", serving.URL)
	install.Setenv("WIGWAG_KEY", agent.Key)
	s.addExitCodes(t, install, hubAt{t, serving.URL}, owner.Token)
	s.addPrinted(install)
	s.addOtherRoutes(t, serving)
	return s
}

func (s surface) addVariables() {
	for _, setting := range settings.All {
		spec := setting.Describe()
		kind := "text"
		if spec.List {
			kind = "list"
		} else if spec.Switch {
			kind = "switch"
		}
		s.add(promise{Name: "variable " + spec.Variable(), Value: kind, Default: spec.Default})
		if spec.Alias != "" {
			s.add(promise{Name: "variable " + spec.Alias, Value: spec.Variable()})
		}
	}
}

func (s surface) addErrorCodes() {
	source := must(os.ReadFile("../fault/fault.go")) // Go cannot list constants
	for _, code := range regexp.MustCompile(`Code = "(\w+)"`).FindAllStringSubmatch(string(source), -1) {
		s.add(promise{Name: "error " + code[1]})
	}
}

func (s surface) addSignalTools(t *testing.T, install *hubtest.Install) {
	s.addTools(t, "stdio", &mcp.CommandTransport{Command: install.Command("mcp", "--toolsets=all")}, true)
	for _, tool := range decode[[]any]([]byte(install.Run("list", "--toolsets=all"))) {
		name := "tool stdio " + text(at(tool, "id")) + within
		s.add(promise{Name: name + "toolset", Value: text(at(tool, "toolset"))}, promise{Name: name + "class", Value: text(at(tool, "class"))})
		for key := range fields(tool) {
			s.add(promise{Name: "printed list" + within + key})
		}
	}
	for _, tool := range decode[[]any]([]byte(install.Run("list"))) {
		s.add(promise{Name: "tool stdio " + text(at(tool, "id")) + within + "on by default"})
	}
}

func (s surface) addTools(t *testing.T, endpoint string, transport mcp.Transport, withResults bool) {
	session := connect(t, transport)
	defer session.Close()
	for _, tool := range must(session.ListTools(t.Context(), nil)).Tools {
		name := "tool " + endpoint + " " + tool.Name
		s.addSchema(promise{Name: name, Input: true}, tool.InputSchema, nil)
		if withResults {
			s.addSchema(promise{Name: name + " result"}, tool.OutputSchema, nil)
		}
	}
}

// addAPI trusts the OpenAPI document, which package web tests against its routes and answers.
func (s surface) addAPI(api any) {
	for path, methods := range fields(at(api, "paths")) {
		for method, operation := range fields(methods) {
			name := "route " + strings.ToUpper(method) + " " + text(at(api, "servers", 0, "url")) + path
			s.add(promise{Name: name})
			for _, parameter := range list(at(operation, "parameters")) {
				parameter = resolve(parameter, api)
				s.addSchema(promise{Name: name + within + text(at(parameter, "in")) + " " + text(at(parameter, "name")),
					Input: true, Required: at(parameter, "required") == true}, at(parameter, "schema"), api)
			}
			for _, body := range fields(at(operation, "requestBody", "content")) {
				required := len(list(at(resolve(at(body, "schema"), api), "required"))) > 0
				s.addSchema(promise{Name: name + within + "body", Input: true, Required: required}, at(body, "schema"), api)
			}
			for media, body := range fields(at(operation, "responses", "200", "content")) {
				s.addSchema(promise{Name: name + within + strings.Replace(media, "application/json", "result", 1)}, at(body, "schema"), api)
			}
		}
	}
	s.addSchema(promise{Name: "route event"}, at(api, "components", "schemas", "Event"), api)
	s.addSchema(promise{Name: "route error"}, at(api, "components", "responses", "Error", "content", "application/json", "schema"), api)
}

func (s surface) addOtherRoutes(t *testing.T, serving *hubtest.Serving) {
	for _, route := range []string{"GET /healthz", "GET /readyz", "GET /sw.js", "GET /api/v1/openapi.json", "GET /api/v1/me", "POST /mcp", "POST /mcp/"} {
		method, path, _ := strings.Cut(route, " ")
		status, _, _ := fetch(t, method, serving.URL+path, nil, nil)
		s.add(promise{Name: "status without a key of " + route, Value: strconv.Itoa(status)})
	}
	_, _, metrics := fetch(t, http.MethodGet, serving.MetricsURL, nil, nil)
	for _, metric := range regexp.MustCompile(`(?m)^# TYPE (wigwag_\w+) (\w+)`).FindAllStringSubmatch(string(metrics), -1) {
		s.add(promise{Name: "metric " + metric[1], Value: metric[2]})
	}
}

var (
	usageLine      = regexp.MustCompile(`Usage:\n  (.*)`)
	subcommandLine = regexp.MustCompile(`(?m)^  ([a-z][\w-]*) +[A-Z]`)
	flagLine       = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S+)?  +(.*)$`)
	// Other defaults in a flag's help are prose.
	flagDefault = regexp.MustCompile(`\(default ("[^"]*"|\d\S*|true)\)$`)
)

// addCommand adds a command and those below it, from their help.
func (s surface) addCommand(install *hubtest.Install, words ...string) {
	help := install.Run(append([]string{"help"}, words...)...)
	name := strings.Join(append([]string{"command wigwag"}, words...), " ")
	s.add(promise{Name: name})
	arguments := slices.DeleteFunc(strings.Fields(usageLine.FindStringSubmatch(help)[1])[1+len(words):], func(word string) bool {
		return word == "[flags]" || word == "[command]"
	})
	for i, argument := range arguments {
		if strings.HasPrefix(strings.TrimPrefix(argument, "["), "-") {
			break
		}
		s.add(promise{Name: fmt.Sprint(name, within, "argument ", i+1), Input: true, Required: argument[0] != '['})
	}
	for _, flag := range flagLine.FindAllStringSubmatch(help, -1) {
		p := promise{Name: name + within + flag[2], Value: "switch", Input: true, Required: strings.Contains(flag[4], "(required)")}
		if flag[3] != "" {
			p.Value = "takes a value"
		}
		if given := flagDefault.FindStringSubmatch(flag[4]); given != nil {
			p.Default = strings.Trim(given[1], `"`)
		}
		if s.add(p); flag[1] != "" {
			s.add(promise{Name: name + within + flag[1], Value: flag[2]})
		}
	}
	_, listed, _ := strings.Cut(help, " [command]\n")
	for _, below := range subcommandLine.FindAllStringSubmatch(listed, -1) {
		if below[1] != "wigwag" && below[1] != "completion" { // an example; cobra's own
			s.addCommand(install, append(slices.Clip(words), below[1])...)
		}
	}
}

func (s surface) addPrinted(install *hubtest.Install) {
	for _, line := range []string{
		"agent add Pilot", "agent list", "agent rotate Pilot", "group add Crew Scout Pilot", "agent disable Pilot", "agent remove Pilot",
		"owner list", "owner login", "owner token", "owner credentials", "backup copy.db", "notify hello", "away on", "owner add Sam",
	} {
		var printed any
		install.RunJSON(&printed, strings.Fields(line)...)
		s.addSample("printed "+line, printed)
	}
}

// addExitCodes runs each line, and gives the owner's answer where there is one.
func (s surface) addExitCodes(t *testing.T, install *hubtest.Install, h hubAt, token string) {
	for _, run := range []struct {
		line   string
		answer object
	}{
		{line: "--version"}, {line: "nonsense"}, {line: "agent list --nonsense"}, {line: "agent remove Nobody"}, {line: "serve --listen=nonsense:"},
		{line: "run signal_nonsense --cwd=."}, {line: "run signal_chat_read"}, {line: "hook claude-code --nonsense"}, {line: "notify"},
		{line: "permit --help"}, {line: "permit"}, {line: "ask"},
		{"permit deploy --json", object{"decision": "approve"}}, {"permit drop --json", object{"decision": "decline"}},
		{"ask where --json", object{"answer": "here"}}, {"ask why --json", object{"decision": "decline"}},
		{line: "permit late --timeout=1s --json"}, {line: "ask when --timeout=1s --json"},
	} {
		var printed strings.Builder
		cmd := install.Command(strings.Fields(run.line)...)
		cmd.Stdout = &printed
		check(t, cmd.Start())
		if run.answer != nil {
			var id any
			await(t, run.line, func() bool {
				id = at(h.ask(probe{As: token, Call: "GET /requests?status=pending"}), "requests", 0, "request_id")
				return id != nil
			})
			h.ask(probe{As: token, Call: "POST /requests/" + text(id) + "/answer", With: run.answer})
		}
		_ = cmd.Wait() // the code is the result
		s.add(promise{Name: "exit code of " + run.line, Value: strconv.Itoa(cmd.ProcessState.ExitCode())})
		if strings.HasSuffix(run.line, "--json") {
			s.addSample("printed "+run.line, decode[any]([]byte(printed.String())))
		}
	}
}
