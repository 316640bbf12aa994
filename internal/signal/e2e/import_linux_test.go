package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// typing runs wigwag with a terminal as its input, on which a line is typed.
func (m *machine) typing(line string, args ...string) *process {
	keyboard := testenv.Must(os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0))
	m.t.Cleanup(func() { _ = keyboard.Close() })
	check(m.t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number := testenv.Must(unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN))
	terminal := testenv.Must(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0))
	defer terminal.Close()
	testenv.Must(keyboard.WriteString(line + "\n"))
	cmd := exec.Command(m.program, args...)
	cmd.Stdin = terminal
	return m.start(cmd)
}

func TestImportAsksWhetherAnExportIsYours(t *testing.T) {
	t.Parallel()
	m, path := linkedMachine(t), exportWithNoGroup(t)
	for _, answer := range []string{"no", "yes?"} {
		m.typing(answer, "import", path).exits(1, `The export does not show`, `"Robin Okafor"`, "Is it yours? [y/N]", "nothing was imported\n"+exportReminder)
	}
	const ctrlD = "\x04"
	m.typing(ctrlD, "import", path).exits(1, "[y/N] \n", "nothing was imported")
	m.typing(" Y ", "import", path).exits(0, "Imported 10 messages")
}

func TestAnImportLeavesRoomForReceiving(t *testing.T) {
	testenv.OnSmallDisk(t, 140, []string{"cmd/wigwag"}, func(disk testenv.Disk) {
		m := &machine{World: fake.New(t), t: t, program: testenv.Build(t, "cmd/wigwag"), env: []string{"HOME=" + t.TempDir(), "WIGWAG_STATE_DIR=" + disk.Dir}}
		m.label = label.Label{Name: label.Default, Dir: filepath.Join(disk.Dir, label.Default)}
		m.Link(m.label.ConfigDir(), fake.Robin)
		ballast := filepath.Join(disk.Dir, "ballast")
		check(t, os.WriteFile(ballast, make([]byte, 20<<20), 0o600))
		m.wigwag("import", sampleExport).exits(1, "leaves 128 MiB for receiving", "run the same command", exportReminder)
		check(t, os.Remove(ballast))
		m.wigwag("import", sampleExport).exits(0, "Imported 15 messages and 1 file")
	})
}
