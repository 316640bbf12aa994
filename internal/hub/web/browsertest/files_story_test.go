package browsertest

import (
	"bytes"
	"image/png"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestScreenshotGoesOutAndChartComesBack(t *testing.T) {
	for name, location := range map[string]func(testing.TB) string{"sqlite": hubtest.SQLite, "postgres": hubtest.Postgres} {
		t.Run(name, func(t *testing.T) {
			shared := shareChromium(t)
			h := startHubOn(t, location(t))
			b := openTab(t, shared, nil, chromedp.WithNewBrowserContext())
			scout := b.meetScout(h)

			b.paste("textarea", map[string][]byte{"image/png": testenv.PNG(640, 400)})
			b.wantAttached("image.png")
			b.press("What is wrong here?\r")
			scout.receive("What is wrong here?")
			scout.wantToSee(640, 400)
			b.wantPicture(".own .picture img", 640, 400, "top left")
			b.wantFilesKept(0)

			const table = "day,errors\nMonday,3\nTuesday,41\n"
			scout.call("reply", args{"chat_id": scout.chatID, "text": "Errors rose on **Tuesday**.", "inline_files": []args{
				{"name": "chart.png", "base64": testenv.PNG(1200, 500)}, {"name": "errors.csv", "text": table},
			}})
			b.do(chromedp.EmulateViewport(360, 720))
			b.click(`[aria-label="Picture: chart.png"]`, "")
			b.wantPicture(".viewer img", 1200, 500, "top left")
			b.closeViewer()
			b.click(".file-main", "errors.csv")
			b.see(".viewer pre", strings.TrimSpace(table))
			if saved := b.download(".viewer .download", "errors.csv"); saved != table {
				t.Errorf("the saved file holds %q, want %q", saved, table)
			}
			b.closeViewer()
			if name == "sqlite" {
				b.look("files-story")
			}
		})
	}
}

// wantToSee has the agent read the first file of its last message, and wants a test picture of this size.
func (a *agent) wantToSee(width, height int) {
	a.t.Helper()
	messages := a.call("get_new_messages", args{}).Messages
	file := messages[len(messages)-1].Files[0]
	answer, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: "read_file", Arguments: args{"file_id": file.ID}})
	check(a.t, err)
	for _, content := range answer.Content {
		shown, isImage := content.(*mcp.ImageContent)
		if !isImage {
			continue
		}
		picture, err := png.Decode(bytes.NewReader(shown.Data))
		check(a.t, err)
		red, _, _, _ := picture.At(0, 0).RGBA()
		if size := picture.Bounds().Size(); size.X != width || size.Y != height || red == 0 {
			a.t.Errorf("the agent saw %v pixels with %d of red in the corner, want the picture of %dx%d", size, red, width, height)
		}
		return
	}
	a.t.Error("read_file showed the agent no picture")
}
