package export

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// readLines reads an export that has these lines and the sample's files.
func readLines(t testing.TB, files tree, lines string) (reading, error) {
	memory := fstest.MapFS{}
	for name, content := range files.with(tree{mainName: lines}) {
		memory[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return readOpen(t, &Export{tree: memory, main: mainName})
}

// fromAlice is the line of an item in the sample's chat with Alice.
func fromAlice(fields string) string {
	return `{"chatItem":{"chatId":"1","authorId":"4","dateSent":"1741000200000","incoming":{},` + fields + `}}`
}

const hello = `"standardMessage":{"text":{"body":"hello"}}`

// sentWith is the line of a message of our own, with these statuses for its recipients.
func sentWith(statuses string) string {
	return `{"chatItem":{"chatId":"2","authorId":"1","dateSent":"5","outgoing":{"sendStatus":[` + statuses + `]},` + hello + `}}`
}

func TestAnEditThatReachedNobodyIsLeftOut(t *testing.T) {
	files := sample(t)
	edited := strings.Replace(sentWith(`{"failed":{}}`), hello, hello+`,"revisions":[{"dateSent":"4",`+hello+`}]`, 1)
	items := testenv.Must(readLines(t, files, files[mainName]+edited)).items
	if got := items[len(items)-1].Message; got.Original.Sent != 4 || len(got.Edits) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestGroupIDsAreThoseOfLibsignal(t *testing.T) {
	var groups []struct {
		MasterKey []byte
		GroupID   string
	}
	check(t, json.Unmarshal(testenv.Must(os.ReadFile("testdata/group-ids.json")), &groups))
	if len(groups) == 0 {
		t.Fatal("there are no groups to check")
	}
	for _, g := range groups {
		if got := groupChatID(g.MasterKey); got != mirror.GroupPrefix+g.GroupID {
			t.Errorf("got %s, want %s", got, g.GroupID)
		}
	}
}

func TestALineOfAnyKindCostsNoOther(t *testing.T) {
	files := sample(t)
	cases := []struct {
		line string
		want Kind
	}{
		{fromAlice(hello + `,"newField":{"a":[1]}`), Message},
		{`{ "chatItem": {"chatId": 1, "authorId": 4, "dateSent": 1741000200000, ` + hello + `} }`, Message},
		{`{"chatItem":{"chatId":"1","authorId":"99","dateSent":"5","outgoing":{},` + hello + `}}`, Message},
		{`{"stickerPack":{"packId":"AA=="}}`, Setup},
		{`{"hologram":{}}`, Unknown},
		{`{"recipient":{"id":"80","robot":{}}}`, Unknown},
		{fromAlice(`"hologramMessage":{}`), Unknown},
		{fromAlice(`"updateMessage":{"individualCall":{}}`), Notice},
		{`{"chatItem":{"chatId":"1","authorId":"2","dateSent":"5",` + hello + `}}`, Notice},
		{`{"chatItem":{"chatId":"1","authorId":"1","dateSent":"5","outgoing":{"sendStatus":[{"recipientId":"4","failed":{}}]},` + hello + `}}`, Notice},
		{sentWith(`{"pending":{}},{"pending":{}}`), Notice},
		{sentWith(`{"failed":{}},{"skipped":{}}`), Notice},
		{sentWith(`{"pending":{}},{"sent":{}}`), Message},
		{fromAlice(hello + `,"expiresInMs":"60000"`), Disappearing},
		{fromAlice(hello)[:70], Damaged},
		{"\x00\xff\xfe", Damaged},
		{`null`, Damaged},
		{`{"chatItem":[]}`, Damaged},
		{fromAlice(`"standardMessage":{}`), Damaged},
		{`{"chatItem":{"chatId":"1","authorId":"4","dateSent":"-5",` + hello + `}}`, Damaged},
		{`{"chatItem":{"chatId":"99","authorId":"4","dateSent":"5",` + hello + `}}`, Damaged},
		{`{"chatItem":{"chatId":"1","authorId":"99","dateSent":"5",` + hello + `}}`, Damaged},
		{`{"recipient":{"id":"81","group":{"masterKey":"AAAA"}}}`, Damaged},
		{fromAlice(`"standardMessage":{"text":{"body":"` + strings.Repeat("a", 2*maxLineBytes) + `"}}`), Damaged},
		{fromAlice(hello + `,"revisions":[` + strings.Repeat("{},", maxLineCommas) + `{}]`), Damaged},
	}
	lines := files[mainName]
	for _, tt := range cases {
		lines += tt.line + "\n" + fromAlice(hello) + "\n"
	}
	items := testenv.Must(readLines(t, files, lines)).items
	items = items[len(items)-2*len(cases):]
	for i, tt := range cases {
		if got, next := items[2*i].Kind, items[2*i+1].Kind; got != tt.want || next != Message {
			t.Errorf("%.150q is of kind %d, want %d, and the next of kind %d", tt.line, got, tt.want, next)
		}
	}
}

func TestEachKindOfContentIsAsItArrivesLive(t *testing.T) {
	files := sample(t)
	for fields, want := range map[string]mirror.Content{
		`"stickerMessage":{"sticker":{"packKey":"AAAA"}}`:                  {Sticker: true},
		`"paymentNotification":{"note":"rent"}`:                            {Unsupported: "payment"},
		`"giftBadge":{}`:                                                   {Unsupported: "gift"},
		`"directStoryReplyMessage":{"textReply":{"text":{"body":"nice"}}}`: {Text: "nice", StoryReply: true},
		`"directStoryReplyMessage":{"emoji":"😍"}`:                          {Text: "😍", StoryReply: true},
		`"contactMessage":{"contact":{"name":{"prefix":"Dr","familyName":"Ng"},"number":[{"value":"+1555"}],"email":[{"value":"n@example.com"}]}}`: {
			Cards: []mirror.Card{{Name: "Dr Ng", Phones: []string{"+1555"}, Emails: []string{"n@example.com"}}},
		},
		`"standardMessage":{"text":{"body":"see","bodyRanges":[{"length":3,"style":"BOLD"}]},"linkPreview":[{"url":"https://example.com","title":"Hut"}]}`: {
			Text: "see", Previews: []mirror.Preview{{URL: "https://example.com", Title: "Hut"}},
		},
		`"standardMessage":{"attachments":[{"pointer":{"contentType":"audio/aac","caption":"hear"},"flag":"VOICE_MESSAGE"}]}`: {
			Files: []mirror.File{{Type: "audio/aac", Caption: "hear", Voice: true}},
		},
		`"standardMessage":{"text":{"body":"the start"},"longText":{"locatorInfo":{"size":3000}}}`: {
			Text: "the start", Files: []mirror.File{{Type: signalcli.LongTextType, Size: 3000}},
		},
	} {
		items := testenv.Must(readLines(t, files, files[mainName]+fromAlice(fields))).items
		if got := items[len(items)-1].Message.Original.Content; !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", fields, got, want)
		}
	}
}

func TestWhoseExportItIs(t *testing.T) {
	const stranger = "e7e3b6c5-08fa-4917-95d4-4c2b7e810105"
	const robinAsContact = `{"recipient":{"id":"9","contact":{"aci":"fB5KUpsNT2OKFy1ebzABAA=="}}}`
	files := sample(t)
	without := func(part string) (lines string) {
		for line := range strings.Lines(files[mainName]) {
			if !strings.Contains(line, part) {
				lines += line
			}
		}
		return lines
	}
	whole := files[mainName]
	robinLeft := func(lines string) string {
		return strings.Replace(lines, `{"userId":"fB5KUpsNT2OKFy1ebzABAA==","role":"ADMINISTRATOR"},`, "", 1)
	}
	noGroup := strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(without("masterKey"))), func(line string) bool {
		return strings.Contains(line, `"recipientId":"7"`)
	}), "")
	zeroed := strings.Replace(whole, `{"recipient":{"id":"5"`, "\x00\x00\x00", 1)
	for name, tt := range map[string]struct {
		lines, account string
		want           Ownership
	}{
		"the one member who is no contact":       {whole, robin, Own},
		"a contact":                              {whole, alice, Foreign},
		"a contact, and no group":                {without("masterKey"), alice, Foreign},
		"a contact, and a damaged line":          {zeroed, alice, Foreign},
		"nobody in it":                           {whole, stranger, Foreign},
		"no group":                               {noGroup, robin, Unproven},
		"a contact with the account's number":    {whole + `{"recipient":{"id":"9","contact":{"e164":"15555550100"}}}`, robin, ListsNumber},
		"the one such member, and a cut contact": {whole + robinAsContact[:50], robin, Incomplete},
		"the one such member, and any damage":    {whole + "\x00", robin, Incomplete},
		"the one such member, and a bad uuid":    {whole + `{"recipient":{"id":"9","contact":{"aci":"AAAA"}}}`, robin, Incomplete},
		"one of two such members":                {without("Lindqvist"), robin, Incomplete},
		"a former member, and a damaged contact": {robinLeft(zeroed), robin, Incomplete},
		"a former member, and an absent contact": {robinLeft(without("Lindqvist")), robin, Incomplete},
	} {
		account := mirror.Address{UUID: tt.account, Number: "+15555550100"}
		if got := testenv.Must(readLines(t, files, tt.lines)).directory.OwnershipOf(account); got != tt.want {
			t.Errorf("%s: got %d, want %d", name, got, tt.want)
		}
	}
}

// FuzzRead adds lines to the sample. None may panic, or change what the sample's own messages say.
func FuzzRead(f *testing.F) {
	files := sample(f)
	for line := range strings.Lines(files[mainName]) {
		f.Add(line)
	}
	f.Add(fromAlice(`"adminDeletedMessage":{"adminId":"5"},"pinDetails":{"pinnedAtTimestamp":"18446744073709551615"}`))
	f.Add(`{"recipient":{"id":"4","contact":{"e164":"1"}}}` + "\n" + `{"chat":{"id":"9","recipientId":"4","expirationTimerMs":"1000"}}`)
	want := testenv.Must(readLines(f, files, files[mainName])).items
	f.Fuzz(func(t *testing.T, more string) {
		got, err := readLines(t, files, files[mainName]+more)
		if err != nil {
			if !strings.Contains(err.Error(), "two exports") {
				t.Fatal(err)
			}
			return
		}
		if !reflect.DeepEqual(got.items[:len(want)], want) {
			t.Fatal("the added lines changed another")
		}
		for _, item := range got.items[len(want):] {
			if item.Kind == Message && item.Message.Original.Chat == "" {
				t.Fatalf("line %d gave a message in no chat", item.Line)
			}
		}
	})
}
