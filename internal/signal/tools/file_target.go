package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// downloadTarget says what a call to save files would touch, for a host that asks its user first.
//
// Only a refusal by the chat filters is an error. After any other failure, target is
// returned as far as it has been filled in, and running the call then says what is wrong.
func (p *Provider) downloadTarget(ctx context.Context, target Target, t *Tool, raw []byte, language Language) (Target, error) {
	args, err := t.parseDownload(raw)
	if err != nil {
		return target, nil
	}
	accountLabel, chat, ok := p.findChat(args.labelName(), args.Chat)
	if !ok {
		return target, nil
	}
	id, err := account.ParseMessageID("id", args.ID)
	if err != nil {
		return target, nil
	}
	if err := p.Account.Filters.CheckRead(chat); err != nil {
		return target, err
	}
	// This folder stands in case the message cannot be looked up.
	target.Resources = []string{p.Account.Places.Folder(account.FolderNames(accountLabel.Name, id))}
	download, err := planOn(ctx, p, accountLabel, func(ctx context.Context, a *account.Account) (*account.Download, error) {
		return a.PlanDownload(ctx, args.Chat, args.ID, args.Unpack)
	})
	if err != nil {
		return target, nil
	}
	target.Resources = []string{download.Folder}
	target.Description = new(describeDownload(download, language))
	// The pin ties the user's approval to exactly this download.
	target.Pin = download.Pin()
	return target, nil
}

func describeDownload(download *account.Download, language Language) Description {
	headline := phrase{"Save the files of a Signal message", "Signal メッセージのファイルを保存します"}
	if download.Unpack {
		headline = phrase{"Save and unpack the files of a Signal message", "Signal メッセージのファイルを保存して展開します"}
	}
	d := Description{Headline: headline.in(language)}
	d.add(phrase{"Account", "アカウント"}.in(language), download.Label)
	d.add(phrase{"Chat", "チャット"}.in(language), cmp.Or(download.Chat.Name, download.Chat.ID))
	d.add(phrase{"Written by", "投稿者"}.in(language), nameIn(language, download.Message.From))
	d.add(phrase{"Sent", "送信日時"}.in(language), showTime(download.Message.ID.Sent))
	d.add(phrase{"Files", "ファイル"}.in(language), fileNames(download.Files))
	d.add(phrase{"Folder", "保存先"}.in(language), download.Folder)
	return d
}

func fileNames(attached []mirror.File) string {
	return strings.Join(each(attached, func(f mirror.File) string { return cmp.Or(f.Name, f.Type) }), ", ")
}

// addFiles adds a fact for each file to send or, if that would be too many, one
// fact with all their names. A file's name comes before its path, so that a long
// path cannot push it out of sight.
func (d *Description) addFiles(checked []files.Checked, language Language) {
	if len(d.Facts)+len(checked) > maxFacts {
		names := each(checked, func(f files.Checked) string { return f.Name })
		d.add(phrase{"Files", "ファイル"}.in(language), fmt.Sprintf("%d: %s", len(names), strings.Join(names, ", ")))
		return
	}
	for _, f := range checked {
		d.add(phrase{"File", "ファイル"}.in(language), fmt.Sprintf(phrase{"%s, %d bytes, from %s", "%s、%d バイト、%s"}.in(language), f.Name, f.Size, f.Path))
	}
}
