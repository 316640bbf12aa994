package tools

import (
	"fmt"
	"maps"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
)

type fileSendArgs struct {
	Chat    string      `json:"chat" jsonschema:"a chat id, never a name or number"`
	Files   []namedFile `json:"files" jsonschema:"1 to 10, up to 100 MiB in all; each document is its own message"`
	Text    string      `json:"text,omitempty" jsonschema:"plain text, up to 4,000 characters"`
	ReplyTo string      `json:"reply_to,omitempty" jsonschema:"id of a message to quote"`
	commonWriteArgs
}

type namedFile struct {
	Path   string `json:"path" jsonschema:"absolute, or relative to the working directory"`
	SHA256 string `json:"sha256,omitempty" jsonschema:"send only if the file has this hash"`
}

func (a fileSendArgs) write() account.Write {
	return account.Write{
		Action: account.Send, Chat: a.Chat, Message: a.ReplyTo, Text: a.Text, Key: a.Key,
		Attach: &files.Request{Files: each(a.Files, func(f namedFile) files.Named { return files.Named(f) })},
	}
}

type fileSendResult struct {
	writeResult
	Time string `json:"time"`
	// Files are those that were sent. Each of the others has an entry in Errors.
	Files []sentFile `json:"files"`
	// FilesOmitted counts files that were sent too, but whose paths are too long to list.
	FilesOmitted int `json:"files_omitted,omitempty"`
}

// sentFilesRoom is the most bytes for the list of files. It leaves over half a
// page for the list of people who were not reached.
const sentFilesRoom = page.MaxBytes * 2 / 5

type sentFile struct {
	Path   string `json:"path"`
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// ID is that of the message that carried it.
	ID string `json:"id"`
}

func (p *Provider) fileSend() *Tool {
	return declareWrite[fileSendArgs](p, spec{
		name: "signal_file_send", toolset: filesSet, class: Add,
		title:  phrase{"Send files on Signal", "Signal でファイルを送信"},
		intent: phrase{"Send files as you", "あなたの名前でファイルを送信します"},
		description: "Send files on Signal as the user, when they ask for it, from the working directory or a folder that they allowed. " +
			"Secrets and programs are refused: tell the user, and never rename, copy or encode a file to get it through. " +
			"After the error uncertain it may have arrived: do not send it again without asking them.",
	}, showFileSend)
}

func showFileSend(shown writeResult, o account.Outcome) fileSendResult {
	var sent []sentFile
	unsent := map[string]string{}
	for i, file := range o.Files {
		step := fmt.Sprintf("send:files[%d]", i)
		switch {
		case file.Message != "":
			sent = append(sent, sentFile{Path: file.Path, Name: file.Name, Size: file.Size, SHA256: file.SHA256, ID: file.Message})
		case file.Failure != nil:
			unsent[step] = showStepError(file.Failure)
		default:
			unsent[step] = showStepError(errNotTried)
		}
	}
	if len(unsent) > 0 {
		maps.Copy(unsent, shown.Errors)
		shown.Errors = unsent
		shown.Note = strings.TrimSpace("Only some files were sent, and errors says what became of the others. Do not repeat the whole call. " + shown.Note)
	}
	listed := page.Leading(sent, sentFilesRoom)
	return fileSendResult{writeResult: shown, Time: showTime(o.Sent), Files: listed, FilesOmitted: len(sent) - len(listed)}
}

var errNotTried = fault.New(fault.Upstream, "It was not sent, since an earlier file failed. Send it in a new call.")
