package export

// Contacts, groups and chats may stand anywhere among the messages. They are read
// in a pass of their own, so that it is known whose export it is before anything is stored.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxEntries bounds the recipients, chats and members of groups, which are held in memory.
	maxEntries = 300_000
	// maxNameLength is ten times what Signal's apps allow for a profile's name or a group's.
	maxNameLength = 320
	// maxLinesBeforeRecipient is where a file that is no export is given up. An export has a recipient in its third line.
	maxLinesBeforeRecipient = 1000
)

// Directory is all of an export but its messages.
type Directory struct {
	// ProfileName is that of the account that made the export. It may be empty.
	ProfileName string
	Contacts    []mirror.PastContact
	// Groups have Left unset, since the export does not say which member is its own account.
	Groups []mirror.Group
	// Lines is the number of the last line, and Digest tells this export's lines from any other's.
	Lines  int
	Digest string

	// recipients has the recipients by their id, and chats the id of each chat's recipient.
	recipients map[number]recipientRef
	chats      map[number]chat
	entries    int
	madeAt     *number
	// lacksLines says that a line is damaged, or that one which others refer to is not there. It may have been a contact's.
	lacksLines bool
}

// recipientRef is a recipient, as its messages refer to it.
type recipientRef struct {
	kind recipientKind
	// id is a [mirror.Person]'s or a chat id. It is empty for the account itself.
	id string
	// from has that one id, so that a past message says nothing of whose a number is now.
	from mirror.Address
	name string
	// index is its place in Contacts or Groups.
	index int
}

type recipientKind int

const (
	missingRecipient recipientKind = iota // No line that could be read has defined it.
	selfRecipient
	personRecipient
	groupRecipient
	otherRecipient   // Such as Signal's release notes, or a contact with neither a uuid nor a number.
	unknownRecipient // A kind that is newer than this program.
)

// directoryKeys are the keys of the frames that a [Directory] needs.
var directoryKeys = [][]byte{[]byte(`"recipient"`), []byte(`"chat"`), []byte(`"account"`), []byte(`"backupTimeMs"`)}

// ReadDirectory reads the export through once.
func (e *Export) ReadDirectory(ctx context.Context) (*Directory, error) {
	d := &Directory{recipients: map[number]recipientRef{}, chats: map[number]chat{}}
	digest := sha256.New()
	err := e.eachLine(ctx, func(l line) error {
		d.Lines = l.number
		digest.Write(l.text)
		if len(d.recipients) == 0 && l.number > maxLinesBeforeRecipient {
			return notAnExport(e.Path)
		}
		if !slices.ContainsFunc(directoryKeys, func(key []byte) bool { return bytes.Contains(l.text, key) }) {
			d.checkOtherLine(l.text)
			return nil
		}
		f, err := parseFrame(l.text)
		if err != nil {
			d.lacksLines = true
			return nil // It is counted when the messages are read.
		}
		return d.add(f, e.Path)
	})
	if err != nil {
		return nil, err
	}
	if len(d.recipients) == 0 {
		return nil, notAnExport(e.Path)
	}
	d.setContactTimers()
	d.Digest = hex.EncodeToString(digest.Sum(nil))
	return d, nil
}

// checkOtherLine notes whether a line that the directory does not need shows that one is lacking. It decodes little, to be quick.
func (d *Directory) checkOtherLine(text []byte) {
	var f struct{ ChatItem *struct{ AuthorID number } }
	if err := json.Unmarshal(text, &f); err != nil {
		d.lacksLines = true
	} else if f.ChatItem != nil {
		d.checkDefined(f.ChatItem.AuthorID)
	}
}

// checkDefined notes a recipient whose line has not come, although it stands before those that refer to it.
func (d *Directory) checkDefined(recipientID number) {
	if d.recipients[recipientID].kind == missingRecipient {
		d.lacksLines = true
	}
}

// add takes in a frame of the export at path. Of two with one id, the first holds.
func (d *Directory) add(f frame, path string) error {
	switch {
	case f.BackupTimeMs != nil:
		if d.madeAt != nil && *d.madeAt != *f.BackupTimeMs {
			// Ids hold only within one export, so messages would get the wrong authors.
			return fault.Invalid("%s holds two exports that were joined into one file. Import each as Signal made it.", path)
		}
		d.madeAt = f.BackupTimeMs
	case f.Account != nil:
		d.ProfileName = cmp.Or(d.ProfileName, nameOf(f.Account.GivenName, f.Account.FamilyName))
	case f.Recipient != nil:
		if _, defined := d.recipients[f.Recipient.ID]; !defined {
			d.recipients[f.Recipient.ID] = d.addRecipient(f.Recipient)
			d.entries++
		}
		d.checkDefined(f.Recipient.ID)
	case f.ChatItem != nil:
		d.checkDefined(f.ChatItem.AuthorID)
	case f.Chat != nil:
		d.checkDefined(f.Chat.RecipientID)
		if _, defined := d.chats[f.Chat.ID]; !defined {
			d.chats[f.Chat.ID] = *f.Chat
			d.entries++
		}
	}
	if d.entries > maxEntries {
		return fault.Invalid("%s has over %d contacts, chats and members of groups, which is more than wigwag imports. "+
			"Delete the largest groups that you have left in Signal, and export again.", path, maxEntries)
	}
	return nil
}

func (d *Directory) addRecipient(r *recipient) recipientRef {
	switch {
	case r.Self != nil:
		return recipientRef{kind: selfRecipient}
	case r.Contact != nil:
		return d.addContact(r.Contact)
	case r.Group != nil:
		return d.addGroup(r.Group)
	case r.ReleaseNotes != nil, r.DistributionList != nil, r.CallLink != nil:
		return recipientRef{kind: otherRecipient}
	}
	return recipientRef{kind: unknownRecipient}
}

func (d *Directory) addContact(c *contact) recipientRef {
	address := c.address()
	if len(c.ACI) > 0 && len(c.ACI) != uuidBytes && address == (mirror.Address{}) {
		return recipientRef{kind: missingRecipient}
	}
	person := recipientRef{kind: personRecipient, index: len(d.Contacts)}
	switch {
	case address.UUID != "":
		person.id, person.from.UUID = address.UUID, address.UUID
	case address.Number != "":
		person.id, person.from.Number = address.Number, address.Number
	case address.PNI != "":
		person.id, person.from.PNI = address.PNI, address.PNI
	default:
		return recipientRef{kind: otherRecipient}
	}
	person.name = cmp.Or(nameOf(c.SystemGivenName, c.SystemFamilyName), nameOf(c.Nickname.Given, c.Nickname.Family), nameOf(c.SystemNickname),
		nameOf(c.ProfileGivenName, c.ProfileFamilyName))
	d.Contacts = append(d.Contacts, mirror.PastContact{
		Address: address, Name: person.name, Username: nameOf(c.Username), Blocked: c.Blocked, Hidden: c.isHidden(),
	})
	return person
}

func (d *Directory) addGroup(g *group) recipientRef {
	if len(g.MasterKey) != masterKeyBytes {
		return recipientRef{kind: missingRecipient}
	}
	past := mirror.Group{
		ID:           groupChatID(g.MasterKey),
		Name:         nameOf(g.Snapshot.Title.Title),
		TimerSeconds: int(g.Snapshot.DisappearingMessagesTimer.DisappearingMessagesDuration),
	}
	for _, member := range g.Snapshot.Members {
		if uuid := uuidOf(member.UserID); uuid != "" {
			past.Members = append(past.Members, mirror.Address{UUID: uuid})
		}
	}
	d.entries += len(past.Members)
	d.Groups = append(d.Groups, past)
	return recipientRef{kind: groupRecipient, id: past.ID, index: len(d.Groups) - 1}
}

// setContactTimers gives each contact the timer of the chat with them.
func (d *Directory) setContactTimers() {
	for _, c := range d.chats {
		if other := d.recipients[c.RecipientID]; other.kind == personRecipient {
			d.Contacts[other.index].TimerSeconds = c.ExpirationTimerMs.seconds()
		}
	}
}

// nameOf joins the parts of a name. The result is a copy, so a name that was cut holds no memory of the rest.
func nameOf(parts ...string) string {
	return strings.Clone(text.Cut(text.OneLine(strings.Join(parts, " ")), maxNameLength))
}
