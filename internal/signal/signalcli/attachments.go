package signalcli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
)

// GetAttachment writes a received file to w. The file is empty if signal-cli failed to download it.
// Over HTTP it is never whole in memory. An error of w is returned as it is.
func (c *Client) GetAttachment(ctx context.Context, id string, w io.Writer) error {
	ctx, cancel := withDefaultTimeout(ctx, fileTimeout)
	defer cancel()
	if c.network == overHTTP {
		return c.streamAttachment(ctx, id, w)
	}
	var result struct{ Data []byte }
	if err := c.Call(ctx, "getAttachment", Params{"id": id}, &result); err != nil {
		return err
	}
	_, err := w.Write(result.Data)
	return err
}

// streamAttachment decodes a reply of the form {"result":{"data":"BASE64"}} as it arrives.
func (c *Client) streamAttachment(ctx context.Context, id string, w io.Writer) error {
	body, err := c.post(ctx, "getAttachment", Params{"id": id})
	if err != nil {
		return err
	}
	defer body.Close()
	encoded, err := openDataString(body)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, replyReader{source: base64.NewDecoder(base64.StdEncoding, encoded)})
	return err
}

// maxReplyHead bounds what may come before an attachment's data.
const maxReplyHead = 1 << 20

// openDataString returns a reader of the string result.data in a reply, which encoding/json would hold whole.
func openDataString(body io.Reader) (io.Reader, error) {
	head := json.NewDecoder(io.LimitReader(body, maxReplyHead))
	if err := skipToKey(head, "result"); err != nil {
		return nil, err
	}
	if err := skipToKey(head, "data"); err != nil {
		return nil, err
	}
	// The decoder has stopped after the key, so a colon and the string's opening quote must follow.
	rest := bufio.NewReaderSize(io.MultiReader(head.Buffered(), body), 64<<10)
	upToQuote, err := rest.ReadSlice('"')
	if err != nil {
		return nil, noReply(errUnreadable)
	}
	if string(bytes.Trim(upToQuote, " \t\r\n\"")) != ":" {
		return nil, noReply(errUnreadable)
	}
	return &stringReader{source: rest}, nil
}

// skipToKey enters the next JSON object, and reads up to and including the wanted key.
// If it comes upon the reply's error on the way, it returns that.
func skipToKey(decoder *json.Decoder, wanted string) error {
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return noReply(errUnreadable)
	}
	for {
		key, err := decoder.Token()
		if err != nil {
			return noReply(errUnreadable)
		}
		if key == wanted {
			return nil
		}
		var failed reply
		var value any = new(json.RawMessage) // The value of any other key is read and dropped.
		if key == "error" {
			value = &failed.Error
		}
		if err := decoder.Decode(value); err != nil {
			return noReply(errUnreadable)
		}
		if failed.Error != nil {
			return failed.rpcError()
		}
	}
}

// stringReader reads a JSON string up to its closing quote. The string is base64, so it has no escapes.
type stringReader struct {
	source io.Reader
	ended  bool
}

func (r *stringReader) Read(p []byte) (int, error) {
	if r.ended {
		return 0, io.EOF
	}
	n, err := r.source.Read(p)
	if quoteAt := bytes.IndexByte(p[:n], '"'); quoteAt >= 0 {
		r.ended = true
		return quoteAt, nil
	}
	if errors.Is(err, io.EOF) {
		return n, io.ErrUnexpectedEOF // The reply was cut short.
	}
	return n, err
}

// replyReader turns a failure to read into an [ErrNoReply], which tells it from a failure to write the file.
type replyReader struct{ source io.Reader }

func (r replyReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if errors.Is(err, io.EOF) {
		return n, err
	}
	if err != nil {
		return n, noReply(err)
	}
	return n, nil
}
