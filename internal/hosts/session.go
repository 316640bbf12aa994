package hosts

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// maxProjectName is in characters.
const maxProjectName = 24

// Session is a desk session: one that the owner started in a host's own terminal. The JSON names are stored.
type Session struct {
	// Name is what the owner is shown, as in "codex-shop-3fa9c1".
	Name string `json:"name"`
	// Host is a name in the table of hosts, and ID is the host's for the session.
	Host string `json:"host"`
	ID   string `json:"id"`
	// Folder is where it was started, and Transcript is the file in which the host records it.
	Folder     string `json:"folder"`
	Transcript string `json:"transcript,omitempty"`
	// Path is its PATH, and Profile its value of the host's ProfileVariable.
	Path    string `json:"path,omitempty"`
	Profile string `json:"profile,omitempty"`
}

// SessionName gives the same for every event of one session.
func (h Host) SessionName(folder, id string) string {
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s-%s-%x", h.Name, ProjectName(credential.Mask(folder)), sum[:3])
}

// ProjectName is a folder's name as a session's name can hold it: its words, joined by hyphens.
func ProjectName(folder string) string {
	separates := func(r rune) bool {
		isInvisible := unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		return isInvisible || !unicode.In(r, unicode.L, unicode.Mn, unicode.Mc, unicode.N)
	}
	name := strings.Join(strings.FieldsFunc(filepath.Base(folder), separates), "-")
	return text.Cut(cmp.Or(name, "agent"), maxProjectName)
}

// Following says that the owner has given a session work from the phone, by a reply or an approval.
// Until that work has ended, the session takes them to be away. The zero value says that they have not.
type Following struct {
	Since time.Time
	// Turns and From are for Codex. The work is that many turns, which start after that place in its transcript.
	Turns int
	From  int64
}
