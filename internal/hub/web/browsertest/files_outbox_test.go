package browsertest

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestMessageWaitsForItsFilesThroughChatsTabsAndReloads(t *testing.T) {
	b, h, scout := startInChat(t, failedCall)
	h.install.Run("group", "add", "Ops", "Scout")
	release, _ := h.holdUploads()
	b.pick(onDisk(t, "one.log", "1"), onDisk(t, "two.log", "2"), onDisk(t, "three.log", "3"))
	b.fill("textarea", "Logs\r")
	b.press("Read them first\r")
	b.see(".unsent", "Read them first")
	b.pick(onDisk(t, "draft.txt", "later"))
	b.see(".tray", "draft.txt")
	b.look("files-uploading")
	b.openChat("Ops")
	b.see(".chat-row", "Sending: Logs")
	b.fill("textarea", "Not held back\r")
	scout.receive("Not held back")

	b.wantFilesKept(4)
	b.do(chromedp.Reload())
	other := b.newTab(h.proxy.URL+"/#/chats/"+scout.chatID, failedCall)
	other.see(".unsent", "three.log")
	scout.wantPosted("Logs", 0)
	h.losePosts.Store(true)
	release()
	scout.receive("Logs")
	h.losePosts.Store(false)
	other.wantAttached("draft.txt")
	other.click(".send", "")
	scout.wantMessages("Not held back", "Logs one.log=1 two.log=2 three.log=3", "Read them first", "draft.txt=later")
	b.wantFilesKept(0)
}

func TestFilesSentOfflineGoWhenTheHubIsBack(t *testing.T) {
	b, h, scout := startInChat(t, failedCall)
	b.cutOff(h)
	b.pick(onDisk(t, "soon.txt", "1"))
	b.see(".tray .error", "cannot be reached")
	b.click(".send", "")
	b.see(".unsent .upload", "soon.txt")
	b.see(".chat-row", "Sending: File: soon.txt")
	h.mend()
	scout.wantMessages("soon.txt=1")

	// The hub removes an upload after a day, so an old draft's file goes up again.
	b.pick(onDisk(t, "old.txt", "2"))
	b.wantAttached("old.txt")
	h.breakUploads()
	b.setClock(24 * 60)
	b.click(".send", "")
	b.see(".unsent .upload .error", "broke off")
	b.setClock(24*60 + 3)
	b.see(".unsent", "if you still mean it")
	h.mend()
	b.click(".unsent .retry", "")
	scout.wantMessages("soon.txt=1", "old.txt=2")
}

func TestSlowUploadDoesNotMakeItsMessageOld(t *testing.T) {
	b, h, scout := startInChat(t)
	// The proxy lets one upload through for each step.
	steps := make(chan struct{}, 4)
	h.beforeHub.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if isUpload(r) {
			select {
			case <-steps:
			case <-t.Context().Done():
			}
		}
		return false
	}))
	b.pick(onDisk(t, "a.txt", "1"), onDisk(t, "b.txt", "2"), onDisk(t, "c.txt", "3"))
	b.fill("textarea", "Slow\r")
	b.press("Behind\r")
	b.see(".unsent .upload", "b.txt100%")
	b.see(".unsent", "Behind")
	b.setClock(1)
	steps <- struct{}{}
	b.see(".unsent .upload", "c.txt100%")
	eval[bool](b, `Date.now = () => new Date().getTime() + 150_000, true`)
	close(steps)
	scout.wantMessages("Slow a.txt=1 b.txt=2 c.txt=3", "Behind")
}

func TestFileThatTheBrowserCouldNotKeepIsNamed(t *testing.T) {
	b, h, scout := startInChat(t, failedCall)
	h.install.Run("group", "add", "Ops", "Scout")
	eval[bool](b, `IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError") }, true`)
	h.breakUploads()
	b.pick(onDisk(t, "lost.txt", "1"))
	b.fill("textarea", "See the file\r")
	b.see(".unsent .upload", "lost.txt")
	b.do(chromedp.Reload())
	h.mend()
	b.see(".unsent .upload .error", "attach it again")
	b.see(".unsent .stamp", "Not sent")
	b.openChat("Ops")
	b.fill("textarea", "Not held back\r")
	scout.wantMessages("Not held back")
}

// Safari closes the database of a page in the background, as while the camera is open.
func TestFileIsKeptAfterTheBrowserClosedItsDatabase(t *testing.T) {
	b, _, _ := startInChat(t)
	eval[bool](b, `{ const {transaction} = IDBDatabase.prototype
		IDBDatabase.prototype.transaction = function (...all) { const begun = transaction.apply(this, all); this.close(); return begun }; true }`)
	b.pick(onDisk(t, "first.txt", "1"))
	b.wantAttached("first.txt")
	b.pick(onDisk(t, "second.txt", "2"), onDisk(t, "third.txt", "3"))
	b.wantFilesKept(3)
}

func TestDraftsThatCannotBeSentLoseTheirFiles(t *testing.T) {
	b, h, _ := startInChat(t)
	group := regexp.MustCompile(`cht_\w+`).FindString(h.install.Run("group", "add", "Ops", "Scout", "--json"))
	for _, chat := range []string{"Ops", "Scout"} {
		b.openChat(chat)
		b.pick(onDisk(t, "draft.txt", "1"))
		b.wantAttached("draft.txt")
	}
	b.wantFilesKept(2)
	b.click("#nav-settings", "")
	eval[bool](b, callAPI+`.then(Boolean)`, "DELETE", "/chats/"+group, nil)
	h.install.Run("agent", "remove", "Scout")
	b.do(chromedp.Reload())
	b.wantFilesKept(0)
}

// A tab stays open through an upgrade, and one from before files would post a message without them.
func TestOutboxSharesStorageWithTheReleaseBeforeFiles(t *testing.T) {
	b, h, scout := startInChat(t, failedCall)
	eval[bool](b, `localStorage.setItem("wigwag.outbox.1", JSON.stringify({key: "1", chatId: %s, writtenAt: Date.now(), text: "From before"})), true`, scout.chatID)
	release, _ := h.holdUploads()
	b.pick(onDisk(t, "new.txt", "1"))
	b.fill("textarea", "With a file\r")
	b.press("After it\r")
	b.see(".unsent", "After it")
	b.until(`!Object.keys(localStorage).some(name => name.startsWith("wigwag.outbox."))`)
	release()
	scout.wantMessages("From before", "With a file new.txt=1", "After it")
}

func TestSmallFileDoesNotWaitForAllOfAnotherChatsUploads(t *testing.T) {
	b, h, scout := startInChat(t)
	h.install.Run("group", "add", "Ops", "Scout")
	firstEnds := make(chan struct{})
	h.beforeHub.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		switch r.URL.Query().Get("name") {
		case "first.log":
			select {
			case <-firstEnds:
			case <-t.Context().Done():
			}
		case "endless.log":
			<-t.Context().Done()
		}
		return false
	}))
	b.pick(onDisk(t, "first.log", "long"), onDisk(t, "endless.log", "long"), onDisk(t, "endless.log", "long"))
	b.fill("textarea", "Logs\r")
	b.openChat("Ops")
	b.pick(onDisk(t, "small.txt", "1"))
	b.fill("textarea", "Look\r")
	b.see(".unsent .upload", "small.txt")
	close(firstEnds)
	scout.wantMessages("Look small.txt=1")
}

func TestSigningOutErasesAttachedFiles(t *testing.T) {
	b, _, _ := startInChat(t, failedCall)
	b.pick(onDisk(t, "private.txt", "1"))
	b.wantAttached("private.txt")
	b.wantFilesKept(1)
	b.click("#nav-settings", "")
	b.click("#sign-out", "")
	b.see("#paste-link", "")
	b.wantFilesKept(0)
}
