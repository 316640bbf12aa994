package telegram

// This file lists and downloads what the owner attached.

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	// maxDownload is the most that Telegram hands to a bot.
	maxDownload     = 20 << 20
	tooLarge        = "Telegram gives a bot no file over 20 MB. Send it in the web app."
	downloadTimeout = 5 * time.Minute
)

var errGone = fault.New(fault.NotFound, "Telegram did not hand it over. Send it again, or use the web app.")

// An incomingFile is stored as JSON.
type incomingFile struct {
	// ID is Telegram's. It is empty for what is no file, and Name then says what that is.
	ID, Name, Type, Caption string
	Size                    int64
}

// filesOf lists the one thing that a message can have attached, if it has any.
func filesOf(m *models.Message) []incomingFile {
	var file incomingFile
	switch {
	case len(m.Photo) > 0:
		largest := m.Photo[len(m.Photo)-1]
		file = incomingFile{ID: largest.FileID, Type: "image/jpeg", Size: int64(largest.FileSize)}
	case m.Document != nil: // An animation is one too.
		file = incomingFile{ID: m.Document.FileID, Name: m.Document.FileName, Type: m.Document.MimeType, Size: m.Document.FileSize}
	case m.Voice != nil:
		file = incomingFile{ID: m.Voice.FileID, Type: cmp.Or(m.Voice.MimeType, "audio/ogg"), Size: m.Voice.FileSize}
	case m.Audio != nil:
		file = incomingFile{ID: m.Audio.FileID, Name: m.Audio.FileName, Type: m.Audio.MimeType, Size: m.Audio.FileSize}
	case m.Video != nil:
		file = incomingFile{ID: m.Video.FileID, Name: m.Video.FileName, Type: cmp.Or(m.Video.MimeType, "video/mp4"), Size: m.Video.FileSize}
	case m.VideoNote != nil:
		file = incomingFile{ID: m.VideoNote.FileID, Type: "video/mp4", Size: int64(m.VideoNote.FileSize)}
	default:
		file.Name = otherContentOf(m)
	}
	if file == (incomingFile{}) {
		return nil
	}
	return []incomingFile{file}
}

// otherContentOf names what the owner sent that is neither text nor a file, or returns "".
func otherContentOf(m *models.Message) string {
	switch {
	case m.Sticker != nil:
		return "a sticker"
	case m.Poll != nil:
		return "a poll"
	case m.Contact != nil:
		return "a contact card"
	case m.Location != nil:
		return "a location"
	case m.Story != nil, m.Dice != nil, m.Game != nil, m.Checklist != nil, m.PaidMedia != nil, m.RichMessage != nil, m.LivePhoto != nil:
		return "that kind of message"
	}
	return ""
}

func describeFiles(files []incomingFile) (described []bridge.IncomingFile) {
	for i, file := range files {
		one := bridge.NotAFile(file.Name)
		if file.ID != "" {
			one = bridge.IncomingFile{ID: file.ID, Name: file.Name, Type: file.Type, Size: file.Size}.WithSafeName(i + 1)
		}
		one.Caption = file.Caption
		if file.Size > maxDownload {
			one.Problem = tooLarge
		}
		described = append(described, one)
	}
	return described
}

func (p *Phone) Download(ctx context.Context, file bridge.IncomingFile, to io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	path, err := p.locate(ctx, file.ID)
	if err != nil {
		return err
	}
	response, err := p.api.request(ctx, http.MethodGet, "/file/bot"+p.api.Token+"/"+path, "", nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return errGone
	}
	if response.StatusCode != http.StatusOK {
		return errUnconfirmed
	}
	copied, err := io.Copy(to, response.Body) // An error in reading a body quotes no URL.
	if err != nil {
		return err
	}
	if copied == 0 || copied < file.Size {
		return errGone
	}
	return nil
}

// locate returns the path at which a file can be fetched.
func (p *Phone) locate(ctx context.Context, fileID string) (path string, err error) {
	var found models.File
	err = p.api.call(ctx, "getFile", bot.GetFileParams{FileID: fileID}, &found)
	switch {
	case fault.Is(err, fault.InvalidArgument) && strings.Contains(err.Error(), "too big"):
		return "", fault.New(fault.NotFound, tooLarge)
	case fault.Is(err, fault.InvalidArgument):
		return "", errGone
	case errors.Is(err, errBadToken), fault.Is(err, fault.RateLimited):
		return "", fault.New(fault.Upstream, "%s", err) // The file is not at fault, so it waits.
	}
	return found.FilePath, err
}
