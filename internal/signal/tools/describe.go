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
	// These keep a description small enough for a host's approval dialog.
	maxFacts     = 8
	maxFactValue = 200  // characters
	maxTextBody  = 2000 // characters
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

// actionLabels has, for each action, its headline and two labels: subject for the
// existing message that it is about, and text for what it sends.
var actionLabels = map[account.Action]struct{ headline, subject, text phrase }{
	account.Send:    {phrase{"Send a Signal message", "Signal メッセージを送信します"}, phrase{"In reply to", "返信先"}, phrase{"Message", "メッセージ"}},
	account.Edit:    {phrase{"Edit your Signal message", "Signal メッセージを編集します"}, phrase{"Text now", "現在の本文"}, phrase{"New text", "新しい本文"}},
	account.Delete:  {phrase{"Delete your Signal message for everyone", "Signal メッセージを全員の端末から削除します"}, phrase{"Message", "メッセージ"}, phrase{}},
	account.React:   {phrase{"React to a Signal message", "Signal メッセージにリアクションします"}, phrase{"Message", "メッセージ"}, phrase{}},
	account.Unreact: {phrase{"Remove your reaction to a Signal message", "Signal メッセージへのリアクションを取り消します"}, phrase{"Message", "メッセージ"}, phrase{}},
}

var sendFilesHeadline = phrase{"Send files on Signal", "Signal でファイルを送信します"}

// describe says what a planned write would do. Long values are cut, and invisible characters spelled out.
func describe(plan *account.Plan, language Language) Description {
	labels := actionLabels[plan.Action]
	d := Description{Headline: labels.headline.in(language)}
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
		// People choose their own names, so a name alone does not say who it is.
		add(phrase{"Chat", "チャット"}, chat.Name)
		add(phrase{"Number or id", "電話番号または ID"}, cmp.Or(chat.Number, chat.ID))
	}
	if subject := plan.Subject; subject != nil {
		add(phrase{"Written by", "投稿者"}, name(subject.From))
		add(phrase{"Sent", "送信日時"}, showTime(subject.ID.Sent))
		add(labels.subject, cmp.Or(subject.Shown, fileNames(subject.Files)))
	}
	add(phrase{"Emoji", "絵文字"}, plan.Emoji)
	if seconds := plan.Chat.TimerSeconds; plan.Action == account.Send && seconds > 0 {
		add(phrase{"Disappears after", "消えるまでの時間"}, (time.Duration(seconds) * time.Second).String())
	}
	d.addFiles(plan.Files, language)
	if plan.Text != "" {
		body := text.Reveal(plan.Text)
		kept := text.Cut(body, maxTextBody)
		d.Text = &Text{Label: labels.text.in(language), Body: kept, Omitted: utf8.RuneCountInString(body[len(kept):])}
	}
	return d
}

// add adds a fact, unless its value is empty.
func (d *Description) add(label, value string) {
	if value != "" {
		value = text.RevealLine(value)
		kept := text.Cut(value, maxFactValue)
		d.Facts = append(d.Facts, Fact{Label: label, Value: kept, Omitted: utf8.RuneCountInString(value[len(kept):])})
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
