package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/service"
)

// Hub says where the hub is. It need not exist.
type Hub struct {
	Location, StateDir string
	// Flags lead a command to it.
	Flags string
}

// checkHub says nothing where there is no sign of a hub.
func (e *exam) checkHub(ctx context.Context, h Hub) {
	location := h.Location
	s, err := service.FindHub()
	installed := err == nil && s.Installed()
	if installed {
		again := "run `" + service.HubInstallCommand + "` again, with its flags."
		e.judgeService(ctx, "hub service", s, "Install wigwag, then "+again, "Read `"+s.Log+"`, mend what it names, and "+again)
	}
	if store.IsPostgres(location) {
		e.add(Note, "hub", "Its database is PostgreSQL, which is not read through here.",
			"`wigwag health` asks a running hub. If the database is damaged, `wigwag migrate` a backup into a new one.")
	} else if e.checkFile(ctx, "hub", location, "put your last backup in its place, and start the hub") {
		e.checkDisk(filepath.Dir(location))
	}
	e.checkRestore(ctx, h)
}

// checkFile reads a SQLite database through, and reports whether there is one.
func (e *exam) checkFile(ctx context.Context, check, path, restore string) (exists bool) {
	if refusal, refused := fault.As(sqlite.CheckLog(path)); refused {
		e.add(Problem, check, "Its database cannot be opened.", refusal.Message+".")
		return true
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return false
	} else if e.quick {
		return true
	}
	switch sound, err := sqlite.IsSound(ctx, path); {
	case err != nil:
		e.add(Problem, check, fmt.Sprintf("%s cannot be read: %v.", path, err), "Check its permissions and the disk's free space.")
	case !sound:
		e.add(Problem, check, path+" is damaged.", "Stop what uses it, move it away with its -wal and -shm files, "+restore+".")
	default:
		e.add(OK, check, path+" is sound", "")
	}
	return true
}

// judgeService looks at one that is installed.
func (e *exam) judgeService(ctx context.Context, check string, s *service.Service, reinstall, restart string) {
	switch status, err := s.Status(ctx); {
	case status.ProgramGone:
		e.add(Problem, check, "It runs "+status.Program+", which is gone.", reinstall)
	case err != nil:
		e.add(Note, check, "It is installed, but "+err.Error()+".", "")
	case !status.Running:
		e.add(Problem, check, "It is installed, but not running.", restart)
	default:
		e.add(OK, check, fmt.Sprintf("running (pid %d)", status.PID), "")
	}
}
