package browsertest

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/text/encoding/unicode"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// watchBlobs records the page's live blob addresses in `blobs`, and the type of each that was ever made in `blobTypes`.
func (b *browser) watchBlobs() {
	b.t.Helper()
	eval[bool](b, `{ const {createObjectURL: create, revokeObjectURL: revoke} = URL; window.blobs = new Set(); window.blobTypes = new Set()
		URL.createObjectURL = blob => { const address = create(blob); blobs.add(address); blobTypes.add(blob.type); return address }
		URL.revokeObjectURL = address => { blobs.delete(address); revoke(address) }; true }`)
}

func TestThumbnailsMoveNothingAndLoadOnlyNearTheScreen(t *testing.T) {
	b, h, scout := startInChat(t)
	b.watchBlobs()
	b.do(chromedp.EmulateViewport(360, 720))
	var asked atomic.Int64
	released := make(chan struct{})
	h.beforeHub.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/thumbnail") {
			asked.Add(1)
			select {
			case <-released:
			case <-r.Context().Done():
			}
		}
		return false
	}))
	b.click("[aria-label^=Back]", "")
	const pictures = 24
	for i := range pictures {
		sizes := [][2]int{{300, 200}, {200, 400}, {16, 16}, {800, 30}, {30, 800}, {400, 400}}
		scout.sendFiles("", namedFile{fmt.Sprintf("%d.png", i), testenv.PNG(sizes[i%6][0], sizes[i%6][1])})
	}
	b.see(".chat-row", "23.png")
	b.openChat("Scout")
	b.until(`document.querySelectorAll(".picture").length === %s`, pictures)
	const places = `JSON.stringify([...document.querySelectorAll(".message, .picture")].map(e => e.getBoundingClientRect()))`
	before := eval[string](b, places)
	close(released)
	b.wantPicture(`[aria-label="Picture: 0.png"] img`, 300, 200, "top left")
	b.wantPicture(`[aria-label="Picture: 3.png"] img`, 800, 30, "top left")
	if after := eval[string](b, places); after != before {
		t.Errorf("the pictures moved the page from\n%s to\n%s", before, after)
	}
	if got := asked.Load(); got > pictures/2 {
		t.Errorf("%d of %d thumbnails were fetched", got, pictures)
	}

	b.click(".jump", "")
	b.wantPicture(`[aria-label="Picture: 23.png"] img`, 400, 400, "top left")
	b.until(`!document.querySelector('[aria-label="Picture: 0.png"] img') && blobs.size === document.querySelectorAll(".picture img").length`)
	b.look("files-shapes")
	b.click("#nav-settings", "")
	b.until(`blobs.size === 0`)
}

func TestViewerShowsPicturesUprightAndClosesWithBack(t *testing.T) {
	b, h, scout := startInChat(t, failedCall)
	photo := testenv.Photo(1600, 1000, 6)
	scout.sendFiles("Three of them", namedFile{"photo.jpg", photo}, namedFile{"small.png", testenv.PNG(200, 100)}, namedFile{"wide.png", testenv.PNG(900, 300)})
	b.wantPicture(".picture img", 500, 800, "top right")
	b.look("files-gallery")
	b.click(".picture", "")
	b.wantPicture(".viewer img", 1000, 1600, "top right")
	b.look("files-viewer")
	b.until(`document.querySelector(".viewer img").height < innerHeight`)
	b.click(".viewer-picture", "")
	b.until(`document.querySelector(".viewer img").height === 1600`)
	if b.download(".viewer .download", "photo.jpg") != string(photo) {
		t.Error("the saved picture is not the one that was sent")
	}
	b.press(kb.ArrowRight)
	b.wantPicture(".viewer img", 200, 100, "top left")
	b.see(".viewer-steps", "2 of 3")
	h.breakPaths("/files/")
	b.press(kb.ArrowRight)
	b.see(".viewer-problem", "cannot be reached")
	h.mend()
	b.click(".viewer-problem button", "Try again")
	b.wantPicture(".viewer img", 900, 300, "top left")

	eval[bool](b, `history.back(), true`)
	b.until(`!document.querySelector("dialog") && document.activeElement.ariaLabel === "Picture: photo.jpg"`)
	b.press("\r")
	b.see(".viewer", "photo.jpg")
	b.closeViewer()
	// Neither way of closing has left an entry behind, or left the chat.
	b.see(".pane h2", "Scout")
	eval[bool](b, `history.back(), true`)
	b.until(`!location.hash.includes("chats")`)
}

const patch = `Subject: Greet the world

diff --git a/main.go b/main.go
index 83db48f..bf269f4 100644
--- a/main.go
+++ b/main.go
@@ -1,3 +1,3 @@
 func main() {
-	println("hi")
+	println("hello, world")
 }
diff --git a/old.sql b/old.sql
deleted file mode 100644
--- a/old.sql
+++ /dev/null
@@ -1,2 +0,0 @@
--- a comment
-SELECT 1;
` + "-- \n2.43.0\n"

// silence is a WAV file of a minute.
func silence() []byte {
	const rate, length = 8000, 60 * 8000
	header := []byte("RIFF")
	for _, field := range []any{uint32(36 + length), []byte("WAVEfmt "), uint32(16), uint16(1), uint16(1), uint32(rate), uint32(rate), uint16(1), uint16(8), []byte("data"), uint32(length)} {
		header, _ = binary.Append(header, binary.LittleEndian, field)
	}
	return append(header, slices.Repeat([]byte{128}, length)...)
}

func TestTextDiffsAndSoundOpenInTheApp(t *testing.T) {
	b, h, scout := startInChat(t)
	b.watchBlobs()
	var ranges sync.Map
	h.beforeHub.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		ranges.Store(r.Header.Get("Range"), true)
		return false
	}))
	utf16 := func(order unicode.Endianness) []byte {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte("Größe 日本\r\nzwei"))
		check(t, err)
		return encoded
	}
	scout.sendFiles("", namedFile{"build.log", []byte(strings.Repeat(strings.Repeat("€", 33)+"\n", 10_000) + "the end")}, namedFile{"fix.patch", []byte(strings.ReplaceAll(patch, "\n", "\r\n"))},
		namedFile{"little.txt", utf16(unicode.LittleEndian)}, namedFile{"big.txt", utf16(unicode.BigEndian)}, namedFile{"report.pdf", []byte("%PDF-1.7\n")})

	b.click(".file-main", "build.log")
	b.see(".viewer .warning", "the first 128 KiB of 977 KiB")
	b.until(`/^[€\n]+$/.test(document.querySelector(".viewer pre").textContent)`)
	if _, asked := ranges.Load("bytes=0-131071"); !asked {
		t.Error("the preview asked for no range")
	}
	b.look("files-text")
	b.closeViewer()
	for _, name := range []string{"little.txt", "big.txt"} {
		b.click(".file-main", name)
		b.until(`document.querySelector(".viewer pre").textContent === "Größe 日本\nzwei"`)
		b.closeViewer()
	}
	b.click(".file-main", "fix.patch")
	b.see(".viewer pre", "Greet the world")
	b.see(".call-block-head", "main.go+1 −1")
	b.see(".call-block-head", "old.sql+0 −2")
	b.see(".diff-line.added", "hello, world")
	b.look("files-diff")
	b.closeViewer()

	// A receipt builds the owner's row again, while its sound plays.
	b.pick(onDisk(t, "memo.wav", string(silence())))
	b.fill("textarea", "Listen\r")
	b.click(".play", "")
	b.until(`document.querySelector("audio").currentTime > 0`)
	scout.receive("Listen")
	b.see(".receipts", "Fetched by Scout")
	b.until(`(audio => !audio.paused && audio === document.activeElement)(document.querySelector("audio"))`)
	b.look("files-cards")

	b.click(".message:not(.own) .reply", "")
	b.see(".replying", "5 files: build.log, fix.patch")
	b.click("#nav-search", "")
	b.fill("[type=search]", "report.pdf\r")
	b.see(".hit mark", "report.pdf")
	b.look("files-search")
	b.until(`blobs.size === 0`)
}

func TestUploadedFilesNeverRunAndNamesStayText(t *testing.T) {
	b, _, scout := startInChat(t)
	b.watchBlobs()
	const page, drawing = `<!doctype html><script>alert(1)</script>`, `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>`
	const markup = `<img src=x onerror=alert(1)>.txt`
	scout.sendFiles("", namedFile{"page.html", []byte(page)}, namedFile{"drawing.svg", []byte(drawing)}, namedFile{"fake.png", []byte(drawing)},
		namedFile{"damaged.png", testenv.PNG(300, 300)[:100]}, namedFile{markup, []byte(page)},
		namedFile{"holiday.png" + strings.Repeat("_", 200) + ".exe", []byte("MZ\x00")}, namedFile{"تقرير\u200b.pdf", []byte("%PDF-1.7\n")})
	b.see(".file-name", markup)
	b.do(chromedp.EmulateViewport(360, 720))
	b.aim(".file-name bdi", ".exe")
	b.look("files-names")

	for position, file := range []struct{ name, content string }{{"page.html", page}, {"drawing.svg", drawing}, {"fake.png", drawing}} {
		if saved := b.download(fmt.Sprintf(".file-card:nth-child(%d) .file-main", position+1), file.name); saved != file.content {
			t.Errorf("%s was saved as %q", file.name, saved)
		}
	}
	b.click(".file-main", markup)
	b.see(".viewer pre", page)
	b.closeViewer()
	b.pick(onDisk(t, "mine.svg", drawing))
	b.wantAttached("mine.svg")
	if n := b.count(".conversation :is(img, file-thumbnail, script, iframe, object)"); n != 0 {
		t.Errorf("the chat has %d elements that decode or run a file", n)
	}
	if types := eval[[]string](b, `[...blobTypes]`); !slices.Equal(types, []string{"application/octet-stream"}) {
		t.Errorf("the page made blobs of the types %q", types)
	}
}
