package mail

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/emersion/go-message/mail"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// sectionRunes is how many characters of a name go in one section. Encoded, they still fit in a line of mail.
const sectionRunes = 60

// plainName needs nothing but quotes around it.
var plainName = text.LazyRegexp(`^[\w .,()+-]+$`)

// writeAttachment always uses base64, which keeps even a text's line ends as they are.
func writeAttachment(parts *mail.Writer, file hub.FileContent) error {
	mediaType := file.Type
	// MIME allows these no base64, and would take the file for a part of the mail's structure.
	if strings.HasPrefix(mediaType, "message/") || strings.HasPrefix(mediaType, "multipart/") {
		mediaType = "application/octet-stream"
	}
	var header mail.AttachmentHeader
	// This name is in encoded words, for the programs that know no RFC 2231.
	header.SetContentType(mediaType, map[string]string{"name": file.Name})
	header.Set("Content-Disposition", disposition(file.Name))
	writer, err := parts.CreateAttachment(header)
	if err != nil {
		return err
	}
	return writePart(writer, io.NewSectionReader(file.Bytes, 0, file.Size))
}

// disposition names an attachment as RFC 2231 says. The libraries write no
// sections, and folding a long name without them would put a space into it.
func disposition(name string) string {
	if plainName().MatchString(name) {
		return `attachment; filename="` + name + `"`
	}
	sections := slices.Collect(slices.Chunk([]rune(name), sectionRunes))
	if len(sections) == 1 {
		return "attachment; filename*=utf-8''" + percentEncoded(name)
	}
	var field strings.Builder
	field.WriteString("attachment")
	charset := "utf-8''" // Only the first section has it.
	for i, section := range sections {
		fmt.Fprintf(&field, "; filename*%d*=%s%s", i, charset, percentEncoded(string(section)))
		charset = ""
	}
	return field.String()
}

func percentEncoded(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}
