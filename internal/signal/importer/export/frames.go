package export

// These types are the parts of Backup.proto that a history needs, under its names. Other fields are never decoded.

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strconv"
)

// maxLineCommas bounds the memory of a decoded line, in which an empty element of a list takes a hundred times its length.
const maxLineCommas = 100_000

var errDamaged = errors.New("the line is damaged")

// frame is one line. At most one of its pointers is set.
type frame struct {
	// BackupTimeMs is set in the header, which is the first line.
	BackupTimeMs *number
	Account      *account
	Recipient    *recipient
	Chat         *chat
	ChatItem     *chatItem
	// These are known, and hold no history.
	StickerPack, AdHocCall, NotificationProfile, ChatFolder *struct{}
}

func parseFrame(text []byte) (f frame, err error) {
	if !bytes.HasPrefix(text, []byte("{")) || bytes.Count(text, []byte(",")) > maxLineCommas {
		return f, errDamaged
	}
	err = json.Unmarshal(text, &f)
	return f, err
}

// number is a uint64, which protobuf JSON writes as a string, and also allows bare. One that is too large to calculate with is lowered.
type number int64

func (n *number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	parsed, err := strconv.ParseUint(string(bytes.Trim(text, `"`)), 10, 64)
	*n = number(min(parsed, math.MaxInt64/2))
	return err
}

// seconds reads the number as milliseconds.
func (n number) seconds() int { return int(min(n/1000, math.MaxInt32)) }

type account struct{ GivenName, FamilyName string }

type recipient struct {
	ID      number
	Self    *struct{}
	Contact *contact
	Group   *group
	// These have no chat with a person.
	ReleaseNotes, DistributionList, CallLink *struct{}
}

type contact struct {
	ACI, PNI                            []byte
	E164                                number
	Username                            string
	Blocked                             bool
	ProfileGivenName, ProfileFamilyName string
	SystemGivenName, SystemFamilyName   string
	SystemNickname                      string
	Nickname                            struct{ Given, Family string }
	// Visibility is a name or a number. It is left out for a contact who is visible.
	Visibility any
}

func (c *contact) isHidden() bool {
	return c.Visibility != nil && c.Visibility != "VISIBLE" && c.Visibility != 0.0
}

type group struct {
	MasterKey []byte
	Snapshot  struct {
		Title                     struct{ Title string }
		DisappearingMessagesTimer struct{ DisappearingMessagesDuration number }
		Members                   []struct{ UserID []byte }
	}
}

type chat struct{ ID, RecipientID, ExpirationTimerMs number }

type chatItem struct {
	ChatID, AuthorID, DateSent number
	ExpiresInMs                number
	Revisions                  []chatItem
	Incoming                   *struct {
		DateReceived number
		Read         bool
	}
	Outgoing   *struct{ SendStatus []sendStatus }
	PinDetails *pinDetails

	// One of these is set, unless the item is of a kind that we do not know.
	StandardMessage         *standardMessage
	ContactMessage          *contactMessage
	DirectStoryReplyMessage *storyReply
	Poll                    *poll
	StickerMessage          *struct{ Reactions []reaction }
	AdminDeletedMessage     *struct{ AdminID number }
	UpdateMessage           *struct{ ExpirationTimerChange *struct{ ExpiresInMs number } }

	RemoteDeletedMessage, ViewOnceMessage, PaymentNotification, GiftBadge *struct{}
}

type sendStatus struct {
	RecipientID, Timestamp   number
	Delivered, Read, Viewed  *struct{}
	Pending, Skipped, Failed *struct{}
}

type pinDetails struct {
	PinnedAtTimestamp, PinExpiresAtTimestamp number
	PinNeverExpires                          bool
}

type standardMessage struct {
	longMessage
	Quote       *quote
	Attachments []struct {
		Pointer filePointer
		// Flag is a name, or a number if the exporter knew none.
		Flag any
	}
	LinkPreview []struct{ URL, Title, Description string }
	Reactions   []reaction
}

// longMessage is a text, and the file that has all of it if it is long.
type longMessage struct {
	Text     styledText
	LongText *filePointer
}

type styledText struct {
	Body       string
	BodyRanges []struct {
		Start, Length number
		MentionACI    []byte
	}
}

type quote struct {
	TargetSentTimestamp, AuthorID number
	Text                          styledText
	Attachments                   []struct{ ContentType, FileName string }
}

type filePointer struct {
	ContentType, FileName, Caption string
	LocatorInfo                    struct {
		Size                    number
		PlaintextHash, LocalKey []byte
	}
}

type reaction struct {
	Emoji                   string
	AuthorID, SentTimestamp number
}

type contactMessage struct {
	Contact struct {
		Name          struct{ Prefix, GivenName, MiddleName, FamilyName, Suffix, Nickname string }
		Number, Email []struct{ Value string }
		Organization  string
	}
	Reactions []reaction
}

type storyReply struct {
	TextReply longMessage
	Emoji     string
	Reactions []reaction
}

type poll struct {
	Question                string
	AllowMultiple, HasEnded bool
	Options                 []struct {
		Option string
		Votes  []struct{ VoterID, VoteCount number }
	}
	Reactions []reaction
}
