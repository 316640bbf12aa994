package inspect

import "slices"

// separatingElements end a word in a Word, Excel, PowerPoint or OpenDocument file.
// They are named without their namespace prefix.
var separatingElements = []string{
	"p", "h", // paragraph, heading
	"br", "cr", "line-break", "tab",
	"c", "si", // a spreadsheet's cell and shared string
}

// longestElementName is more than any of [separatingElements] needs, and bounds what is kept of a name.
const longestElementName = 16

// alsoReadAsXML adds a view of the stream without its tags. It is needed because
// word processors split a word wherever its style or spelling mark changes.
func (s *secretSearch) alsoReadAsXML() {
	s.views = append(s.views, view{add: new(xmlText).append})
}

// xmlText takes the tags out of XML that comes in pieces.
type xmlText struct {
	inTag bool
	// name is that of the current tag's element, and nameEnded says that it is complete.
	name      []byte
	nameEnded bool
}

// append adds the text in data to text, with a line feed for each separating element.
func (x *xmlText) append(text, data []byte) []byte {
	for _, b := range data {
		switch {
		case b == '<':
			*x = xmlText{inTag: true, name: x.name[:0]}
		case !x.inTag:
			text = append(text, b)
		case b == '>':
			x.inTag = false
			if slices.Contains(separatingElements, string(x.name)) {
				text = append(text, '\n')
			}
		case !x.nameEnded:
			x.readName(b)
		}
	}
	return text
}

// readName takes the next byte of a tag such as <w:br w:type="page"/> or </w:p>.
func (x *xmlText) readName(b byte) {
	switch b {
	case ':':
		x.name = x.name[:0] // That was the prefix.
	case '/', ' ', '\t', '\r', '\n':
		x.nameEnded = len(x.name) > 0 // A closing tag starts with its slash.
	default:
		if len(x.name) < longestElementName {
			x.name = append(x.name, b)
		}
	}
}
