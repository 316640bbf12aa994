package doctor

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Setting is a setting's value, fit to show, and where it came from.
type Setting struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Source string `json:"source"`
}

const hidden = "[hidden]"

func (e *exam) checkSettings(s Subject) {
	before := len(e.findings)
	for _, setting := range settings.All {
		if err := setting.Check(s.Values); err != nil {
			e.add(Problem, "settings", err.Error(), "")
		}
	}
	if s.Tools != nil && len(e.findings) == before {
		e.add(Problem, "settings", s.Tools.Error(), "")
	}
	for _, err := range s.Values.Strays() {
		e.add(Problem, "settings", err.Error(), "Correct its spelling, or delete the line.")
	}
	if len(e.findings) == before {
		e.add(OK, "settings", cmp.Or(strings.Join(s.Values.Files(), ", on top of "), "no settings file"), "")
	}
}

func listSettings(s Subject) (list []Setting) {
	for _, setting := range settings.All {
		spec := setting.Describe()
		text, source := s.Values.Lookup(spec)
		if spec.Name == settings.StateDir.Name && text == "" {
			text = s.Home.Dir
		}
		list = append(list, Setting{spec.Name, conceal(spec, text), source})
	}
	return list
}

func conceal(spec settings.Spec, content string) string {
	switch spec {
	case settings.Key.Spec, settings.SMTPPassword.Spec, settings.IMAPPassword.Spec, settings.Sender.Spec, settings.DefaultRecipient.Spec:
		if content != "" {
			return hidden
		}
	case settings.DB.Spec, settings.RPCURL.Spec, settings.URL.Spec, settings.PublicURL.Spec, settings.SMTPRelay.Spec, settings.IMAP.Spec:
		return concealURL(content)
	}
	// Item by item, as somebody may have typed a number with spaces for a chat's id.
	items := strings.Split(content, ",")
	for i, item := range items {
		if _, err := text.ParsePhone(item); err == nil {
			items[i] = hidden
		}
	}
	return text.RedactPhones(strings.Join(items, ","))
}

// concealURL shows of a URL only what cannot be a password or a key.
func concealURL(text string) string {
	if !strings.Contains(text, "://") && !strings.ContainsAny(text, "@=") {
		return text
	}
	u, err := url.Parse(text)
	// An @ past the host is a password with an unescaped /, ? or # in it.
	if err != nil || u.Host == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return hidden
	}
	shown := u.Scheme + "://" + u.Host
	if u.Path == "/api/v1/rpc" {
		shown += u.Path
	}
	if shown != strings.TrimRight(text, "/") {
		shown += " (the rest is hidden)"
	}
	return shown
}
