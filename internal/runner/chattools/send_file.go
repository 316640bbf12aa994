package chattools

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/files/source"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/tool"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func (c Chat) sendFile() *tool.Tool {
	type args struct {
		Path  string   `json:"path,omitempty" jsonschema:"a file in your working folder, of up to 100 MiB"`
		Paths []string `json:"paths,omitempty" jsonschema:"up to 10 such files, to send them in one message"`
		Text  string   `json:"text,omitempty" jsonschema:"a few words to go with them"`
	}
	return declare(c, tool.Info{
		Name: "send_file", Title: "Send files",
		Description: "Post files in the chat, where they open on your owner's phone. Use it for a picture, a chart, a table, a log or a report: " +
			"a path in your answer sends nothing. Programs, and files that look like secrets, are refused.",
	}, func(ctx context.Context, in args) (posted, error) {
		scope := c.Scope()
		paths := in.Paths
		if in.Path != "" {
			paths = append([]string{in.Path}, paths...)
		}
		words := transcript.Clean(in.Text)
		if utf8.RuneCountInString(words) > work.MaxText {
			return posted{}, fault.Invalid("text has over %d characters. Shorten it, and say the rest in your answer.", work.MaxText)
		}
		snapshots, err := c.snapshotAll(ctx, paths)
		if errors.Is(err, context.DeadlineExceeded) {
			return posted{}, fault.Invalid("Nothing was sent, as checking the files took too long. Send fewer at a time.")
		}
		if err != nil {
			return posted{}, err
		}
		return c.sendInBackground(ctx, scope, words, snapshots)
	})
}

// snapshotAll returns a checked copy of every file, or none.
func (c Chat) snapshotAll(ctx context.Context, paths []string) ([]*source.Snapshot, error) {
	if len(paths) == 0 || len(paths) > attachment.MaxPerMessage {
		return nil, fault.Invalid("Name 1 to %d files, in path or paths. Send more in further calls, or as a zip.", attachment.MaxPerMessage)
	}
	for i := range paths {
		paths[i] = strings.TrimSpace(paths[i])
	}
	files, err := c.SendRules.LocateAll(c.Folder, paths)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if file.Size() > attachment.MaxBytes {
			return nil, fault.Invalid("%q is over %d MiB, which is the limit. Send the part that matters.", file.Path(), attachment.MaxBytes>>20)
		}
	}
	var snapshots []*source.Snapshot
	for _, file := range files {
		snapshot, err := file.Snapshot(ctx)
		if err != nil {
			closeAll(snapshots)
			return nil, err
		}
		snapshots = append(snapshots, snapshot)
	}
	return snapshots, nil
}

func closeAll(snapshots []*source.Snapshot) {
	for _, snapshot := range snapshots {
		snapshot.Close()
	}
}

// sendInBackground waits for the upload for as long as the call may last. A slow line or
// a hub that is down can take longer. The files then go on by themselves until scope ends.
func (c Chat) sendInBackground(call, scope context.Context, words string, snapshots []*source.Snapshot) (posted, error) {
	var files []Outgoing
	for _, snapshot := range snapshots {
		files = append(files, snapshot)
	}
	ended := make(chan error, 1)
	go func() {
		defer closeAll(snapshots)
		ended <- c.PostFiles(scope, words, files)
	}()
	var err error
	select {
	case err = <-ended:
	case <-call.Done():
		if scope.Err() == nil {
			return posted{Notice: "The files are still on their way, and are posted when they have arrived. Do not send them again."}, nil
		}
		err = <-ended // The upload ends with scope.
	}
	if err == nil {
		return posted{Posted: true}, nil
	}
	if scope.Err() != nil {
		return posted{}, fault.New(fault.Declined, "Nothing was sent, as the work was stopped. Send the files again only if your owner asks.")
	}
	return posted{}, err
}
