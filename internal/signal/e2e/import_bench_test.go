//go:build linux

package e2e

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// BenchmarkImport times `wigwag import` of 500,000 messages into an empty mirror, while another
// process writes to that twice a second. It should store 5,000 a second or more, in under 150 MiB.
func BenchmarkImport(b *testing.B) {
	const messages = 500_000
	program, path := testenv.Build(b, "cmd/wigwag"), b.TempDir()
	writeLargeExport(b, path, messages)
	for b.Loop() {
		w := fake.New(b)
		l := w.LinkedLabel(label.Default)
		other := testenv.Must(mirror.Open(b.Context(), l.MirrorPath(), mirror.Options{}))
		var output bytes.Buffer
		cmd := exec.Command(program, "import", "--json", path)
		cmd.Env, cmd.Stdout = []string{"HOME=" + b.TempDir(), "WIGWAG_STATE_DIR=" + w.StateDir}, &output

		start := time.Now()
		check(b, cmd.Start())
		ended := make(chan error, 1)
		var took time.Duration
		go func() {
			err := cmd.Wait()
			took = time.Since(start)
			ended <- err
		}()
		var peak float64
		var waits []time.Duration
		for ; len(ended) == 0; time.Sleep(500 * time.Millisecond) {
			peak = max(peak, peakMiBOf(cmd.Process.Pid))
			began := time.Now()
			check(b, other.SetMeta(b.Context(), "benchmark", began.String()))
			waits = append(waits, time.Since(began))
		}
		check(b, <-ended)
		check(b, other.Close())
		if want := fmt.Sprintf(`{"messages":%d,`, messages); !strings.HasPrefix(output.String(), want) {
			b.Fatalf("got %s, want %s", &output, want)
		}

		slices.Sort(waits)
		cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		b.ReportMetric(messages/took.Seconds(), "messages/s")
		b.ReportMetric(cpu.Seconds(), "CPU-s")
		b.ReportMetric(peak, "peak-MiB")
		b.ReportMetric(float64(waits[len(waits)/2].Milliseconds()), "median-wait-ms")
		b.ReportMetric(float64(waits[len(waits)-1].Milliseconds()), "longest-wait-ms")
		b.ReportMetric(float64(testenv.Must(os.Stat(l.MirrorPath())).Size()>>20), "mirror-MiB")
	}
}

// peakMiBOf is a process's peak resident size so far, or 0 once it has ended.
func peakMiBOf(pid int) (mib float64) {
	_, peak, _ := strings.Cut(contentOf(fmt.Sprintf("/proc/%d/status", pid)), "VmHWM:")
	_, _ = fmt.Sscan(peak, &mib)
	return mib / 1024
}

// largeExport writes the same made-up history in every run.
type largeExport struct {
	*rand.Rand
	b               *testing.B
	dir             string
	words           []string
	word, character *rand.Zipf
}

const (
	// The recipients are the account itself, then the people and then the groups. Each but the first has a chat with the same id.
	exportPeople, exportGroups, exportMembers = 270, 30, 5
	firstPerson, firstGroup                   = 2, 2 + exportPeople
)

func writeLargeExport(b *testing.B, dir string, messages int) {
	r := rand.New(rand.NewPCG(1, 2))
	e := largeExport{Rand: r, b: b, dir: dir, word: rand.NewZipf(r, 1.1, 2, 49_999), character: rand.NewZipf(r, 1.1, 4, 2999)}
	for rank := range 50_000 {
		const letters = "eeeeetttaaaoooiiinnnssshhrrddllcumwfgypbvkjxqz"
		word := make([]byte, 2+r.IntN(min(3+rank/50, 9)))
		for i := range word {
			word[i] = letters[r.IntN(len(letters))]
		}
		e.words = append(e.words, string(word))
	}
	file := testenv.Must(os.Create(filepath.Join(dir, "main.jsonl")))
	defer file.Close()
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, `{"version":"1","backupTimeMs":"1741086400000"}`+"\n"+`{"recipient":{"id":"1","self":{}}}`)
	for id := firstPerson; id < firstGroup+exportGroups; id++ {
		fmt.Fprintf(out, `{"recipient":{"id":"%d",%s}}`+"\n"+`{"chat":{"id":"%[1]d","recipientId":"%[1]d"}}`+"\n", id, e.recipient(id))
	}
	chats := rand.NewZipf(r, 1.2, 2, exportPeople-1)
	for i := range messages {
		fmt.Fprintln(out, e.item(int(chats.Uint64()), 1600000000000+int64(i)*200_000))
	}
	check(b, out.Flush())
}

// madeUpBytes returns the same bytes for the same id, in base64.
func madeUpBytes(id, size int) string {
	sum := sha256.Sum256(fmt.Append(nil, id))
	return base64.StdEncoding.EncodeToString(sum[:size])
}

func (e largeExport) recipient(id int) string {
	if id < firstGroup {
		return fmt.Sprintf(`"contact":{"aci":%q,"e164":"1555556%04d","profileGivenName":"Person %[2]d"}`, madeUpBytes(id, 16), id)
	}
	members := `{"userId":"fB5KUpsNT2OKFy1ebzABAA=="}`
	for i := range exportMembers {
		members += fmt.Sprintf(`,{"userId":%q}`, madeUpBytes(firstPerson+i, 16))
	}
	return fmt.Sprintf(`"group":{"masterKey":%q,"snapshot":{"title":{"title":"Group %d"},"members":[%s]}}`, madeUpBytes(id, 32), id, members)
}

// item returns a message in the chat of this rank. A quarter are in groups, and a third are our own, with a receipt from each reader.
func (e largeExport) item(rank int, sent int64) string {
	chat, readers := firstPerson+rank, []int{firstPerson + rank}
	if e.IntN(4) == 0 {
		chat, readers = firstGroup+rank%exportGroups, nil
		for i := range exportMembers {
			readers = append(readers, firstPerson+i)
		}
	}
	author, direction := readers[e.IntN(len(readers))], fmt.Sprintf(`"incoming":{"dateReceived":"%d","dateServerSent":"%[1]d","read":true}`, sent)
	if e.IntN(3) == 0 {
		var statuses []string
		for _, reader := range readers {
			statuses = append(statuses, fmt.Sprintf(`{"recipientId":"%d","timestamp":"%d","read":{}}`, reader, sent+900))
		}
		author, direction = 1, `"outgoing":{"sendStatus":[`+strings.Join(statuses, ",")+`]}`
	}
	head := func(sent int64) string {
		return fmt.Sprintf(`"chatId":"%d","authorId":"%d","dateSent":"%d",%s`, chat, author, sent, direction)
	}
	text := e.text()
	switch n := e.IntN(1000); {
	case n < 5:
		return `{"chatItem":{` + head(sent) + `,"remoteDeletedMessage":{}}}`
	case n < 15:
		return `{"chatItem":{` + head(sent+5000) + `,"revisions":[{` + head(sent) + `,"standardMessage":{` + e.text() + `}}],"standardMessage":{` + text + `}}}`
	case n < 17:
		text += `,"attachments":[` + e.attachment(sent) + `]`
	case n < 67:
		text += fmt.Sprintf(`,"reactions":[{"emoji":"👍","authorId":"%d","sentTimestamp":"%d"}]`, readers[0], sent+1000)
	case n < 117:
		text += fmt.Sprintf(`,"quote":{"targetSentTimestamp":"%d","authorId":"%d",%s}`, sent-200_000, readers[0], e.text())
	}
	return `{"chatItem":{` + head(sent) + `,"standardMessage":{` + text + `}}}`
}

// text is 2 to 18 Zipf-distributed words, or for a tenth, Chinese characters.
func (e largeExport) text() string {
	var text strings.Builder
	chinese := e.IntN(10) == 0
	for range 2 + e.IntN(17) {
		if chinese {
			text.WriteRune(0x4e00 + rune(e.character.Uint64()))
		} else {
			text.WriteString(e.words[e.word.Uint64()] + " ")
		}
	}
	return `"text":{"body":"` + text.String() + `"}`
}

// attachment writes a file of about 100 kB, and returns its entry in a message.
func (e largeExport) attachment(sent int64) string {
	content := bytes.Repeat(fmt.Append(nil, sent), 8000)
	hash, key := sha256.Sum256(content), []byte("key")
	name := fmt.Sprintf("%x", sha256.Sum256(append(hash[:], key...)))
	folder := filepath.Join(e.dir, "files", name[:2])
	check(e.b, os.MkdirAll(folder, 0o700))
	check(e.b, os.WriteFile(filepath.Join(folder, name+".jpg"), content, 0o600))
	return fmt.Sprintf(`{"pointer":{"contentType":"image/jpeg","locatorInfo":{"size":%d,"localKey":%q,"plaintextHash":%q}}}`,
		len(content), base64.StdEncoding.EncodeToString(key), base64.StdEncoding.EncodeToString(hash[:]))
}
