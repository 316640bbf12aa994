package tools

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	maxFacts     = 8
	maxFactValue = 200
	maxTextBody  = 2000
)

// Description tells a person what a write would do. It has at most eight facts.
type Description struct {
	Headline string `json:"headline,omitempty"`
	Facts    []Fact `json:"facts"`
	Text     *Text  `json:"text,omitempty"`
}

// Fact is one line of a description. Omitted counts the code points cut from it.
type Fact struct {
	Label   string `json:"label"`
	Value   string `json:"value"`
	Omitted int    `json:"omitted,omitempty"`
}

// Text is the message that a write sends or removes.
type Text struct {
	Label   string `json:"label"`
	Body    string `json:"body"`
	Omitted int    `json:"omitted,omitempty"`
}

// wordings has, for each action, its headline and the labels of the message that it is about and of the text.
var wordings = map[account.Action]struct{ headline, subject, text phrase }{
	account.Send:    {phrase{"Send a Signal message", "Signal メッセージを送信します"}, phrase{"In reply to", "返信先"}, phrase{"Message", "メッセージ"}},
	account.Edit:    {phrase{"Edit your Signal message", "Signal メッセージを編集します"}, phrase{"Text now", "現在の本文"}, phrase{"New text", "新しい本文"}},
	account.Delete:  {phrase{"Delete your Signal message for everyone", "Signal メッセージを全員の端末から削除します"}, phrase{"Message", "メッセージ"}, phrase{}},
	account.React:   {phrase{"React to a Signal message", "Signal メッセージにリアクションします"}, phrase{"Message", "メッセージ"}, phrase{}},
	account.Unreact: {phrase{"Remove your reaction to a Signal message", "Signal メッセージへのリアクションを取り消します"}, phrase{"Message", "メッセージ"}, phrase{}},
}

var sendFilesHeadline = phrase{"Send files on Signal", "Signal でファイルを送信します"}

func describe(plan *account.Plan, language Language) Description {
	wording := wordings[plan.Action]
	d := Description{Headline: wording.headline.in(language)}
	if len(plan.Files) > 0 {
		d.Headline = sendFilesHeadline.in(language)
	}
	add := func(label phrase, value string) { d.add(label.in(language), value) }
	name := func(p mirror.Person) string { return nameIn(language, p) }

	add(phrase{"Account", "アカウント"}, plan.Label)
	if chat := plan.Chat; chat.Group {
		add(phrase{"Group", "グループ"}, cmp.Or(chat.Name, chat.ID))
		if len(plan.Members) > 0 {
			add(phrase{"Members", "メンバー"}, fmt.Sprintf("%d: %s", len(plan.Members), strings.Join(each(plan.Members, name), ", ")))
		}
	} else {
		// People choose their own names, so one alone does not say who it is.
		add(phrase{"Chat", "チャット"}, chat.Name)
		add(phrase{"Number or id", "電話番号または ID"}, cmp.Or(chat.Number, chat.ID))
	}
	if m := plan.Subject; m != nil {
		add(phrase{"Written by", "投稿者"}, name(m.From))
		add(phrase{"Sent", "送信日時"}, showTime(m.ID.Sent))
		add(wording.subject, cmp.Or(m.Shown, fileNames(m.Files)))
	}
	add(phrase{"Emoji", "絵文字"}, plan.Emoji)
	if seconds := plan.Chat.TimerSeconds; plan.Action == account.Send && seconds > 0 {
		add(phrase{"Disappears after", "消えるまでの時間"}, (time.Duration(seconds) * time.Second).String())
	}
	d.addFiles(plan.Files, language)
	if plan.Text != "" {
		body := text.Reveal(plan.Text)
		kept := cut(body, maxTextBody)
		d.Text = &Text{wording.text.in(language), kept, utf8.RuneCountInString(body[len(kept):])}
	}
	return d
}

func (d *Description) add(label, value string) {
	if value != "" {
		value = text.RevealLine(value)
		kept := cut(value, maxFactValue)
		d.Facts = append(d.Facts, Fact{label, kept, utf8.RuneCountInString(value[len(kept):])})
	}
}

func nameIn(language Language, p mirror.Person) string {
	if p.Self {
		return phrase{"you", "あなた"}.in(language)
	}
	return p.Name
}

// String is the description as plain lines.
func (d Description) String() string {
	lines := []string{d.Headline}
	add := func(label, value string, omitted int) {
		if omitted > 0 {
			value += fmt.Sprintf("… (+%d)", omitted)
		}
		lines = append(lines, label+": "+value)
	}
	for _, f := range d.Facts {
		add(f.Label, f.Value, f.Omitted)
	}
	if d.Text != nil {
		add(d.Text.Label, d.Text.Body, d.Text.Omitted)
	}
	return strings.Join(lines, "\n")
}
