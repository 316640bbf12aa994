package chattools

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/tool"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// maxFileBytes is about five messages.
const maxFileBytes = 100_000

func (c Chat) sendFile() *tool.Tool {
	type args struct {
		Path string `json:"path" jsonschema:"a text file in your working folder, of up to 100,000 bytes"`
	}
	return declare(c, tool.Info{
		Name: "send_file", Title: "Send a file",
		Description: "Show a text file in the chat, whole. Use it when your owner asks to see a file, a log or a report. " +
			"Files that look like secrets are refused.",
	}, func(ctx context.Context, in args) (result posted, err error) {
		name, content, err := readForSending(ctx, c.Folder, strings.TrimSpace(in.Path))
		if err != nil {
			return posted{}, err
		}
		for _, part := range markdown.Parts(transcript.Clean(asCodeBlock(name, content)), work.MaxText) {
			result, err = c.post(ctx, work.Post{Text: part})
			if err != nil {
				return posted{}, err
			}
		}
		return result, nil
	})
}

// readForSending reads a text file inside folder that holds no secret. name is its path from there.
func readForSending(ctx context.Context, folder, path string) (name, content string, err error) {
	realFolder, name, err := locate(folder, path)
	if err != nil {
		return "", "", err
	}
	// Without a home folder, the rules for other places still apply.
	home, _ := os.UserHomeDir()
	if err := inspect.SecretPath(filepath.Join(realFolder, name), home); err != nil {
		return "", "", err
	}
	data, err := readInside(realFolder, name)
	if err != nil {
		return "", "", err
	}
	if _, err := inspect.ForSending(ctx, inspect.File{Name: filepath.Base(name), Data: bytes.NewReader(data), Size: int64(len(data))}); err != nil {
		return "", "", err
	}
	if !utf8.Valid(data) || bytes.ContainsRune(data, 0) {
		return "", "", fault.Invalid("That file is not UTF-8 text, and the chat carries text alone. Tell your owner where it is.")
	}
	return name, string(data), nil
}

// locate follows links, so that the checks see the file itself.
func locate(folder, path string) (realFolder, name string, err error) {
	notHere := fault.New(fault.NotFound, "There is no file %.200q in your working folder. Give the path of one that is inside it.", path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	realFolder, err = filepath.EvalSymlinks(folder)
	if err != nil {
		return "", "", notHere
	}
	realPath, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", "", notHere
	}
	name, err = filepath.Rel(realFolder, realPath)
	if err != nil {
		return "", "", notHere
	}
	if !filepath.IsLocal(name) {
		return "", "", notHere
	}
	return realFolder, name, nil
}

// readInside cannot be led out of folder, even by a link that is made meanwhile.
func readInside(folder, name string) ([]byte, error) {
	unreadable := fault.Invalid("That is no plain file that can be read. Give the path of one.")
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, unreadable
	}
	defer root.Close()
	// Opening a pipe would wait for ever.
	info, err := root.Stat(name)
	if err != nil {
		return nil, unreadable
	}
	if !info.Mode().IsRegular() {
		return nil, unreadable
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, unreadable
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, unreadable
	}
	if len(data) > maxFileBytes {
		return nil, fault.Invalid("That file has over %d bytes, which is the limit. Send the part that matters.", maxFileBytes)
	}
	return data, nil
}

func asCodeBlock(name, content string) string {
	return "File: " + request.QuoteName(filepath.ToSlash(name)) + "\n\n" + markdown.Fenced(content)
}
