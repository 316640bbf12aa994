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
	// Flags is added to each command that a finding names, so that it reaches this hub. It is empty or starts with a space.
	Flags string
}

// checkHub checks the hub's service and database. It says nothing where there is no sign of a hub.
func (c *checker) checkHub(ctx context.Context, h Hub) {
	c.checkJobService(ctx, service.Hub)
	if store.IsPostgres(h.Location) {
		c.add(Notice, "hub", "Its database is PostgreSQL, which is not read through here.",
			"`wigwag health` asks a running hub. If the database is damaged, `wigwag migrate` a backup into a new one.")
	} else if exists := c.checkDatabaseFile(ctx, "hub", h.Location, "put your last backup in its place, and start the hub"); exists {
		c.checkDisk(filepath.Dir(h.Location))
	}
	c.checkRestore(ctx, h)
}

// checkJobService says nothing where the job has no service.
func (c *checker) checkJobService(ctx context.Context, job service.Job) {
	s := job.Installed()
	if s == nil {
		return
	}
	again := "run `" + job.InstallCommand() + "` again, with its flags."
	c.judgeService(ctx, job.Name+" service", s, "Install wigwag, then "+again, "Read `"+s.Log+"`, mend what it names, and "+again)
}

// checkDatabaseFile reads a SQLite database through for damage, and reports
// whether there is one. recovery ends the advice for a damaged file.
func (c *checker) checkDatabaseFile(ctx context.Context, check, path, recovery string) (exists bool) {
	if refusal, refused := fault.As(sqlite.CheckLog(path)); refused {
		c.add(Problem, check, "Its database cannot be opened.", refusal.Message+".")
		return true
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if c.quick {
		return true
	}
	switch sound, err := sqlite.IsSound(ctx, path); {
	case err != nil:
		c.add(Problem, check, fmt.Sprintf("%s cannot be read: %v.", path, err), "Check its permissions and the disk's free space.")
	case !sound:
		c.add(Problem, check, path+" is damaged.", "Stop what uses it, move it away with its -wal and -shm files, "+recovery+".")
	default:
		c.add(OK, check, path+" is sound", "")
	}
	return true
}

// judgeService reports on an installed service. The next step is reinstall if its program is gone, and restart if it has stopped.
func (c *checker) judgeService(ctx context.Context, check string, s *service.Service, reinstall, restart string) {
	switch status, err := s.Status(ctx); {
	case status.ProgramGone:
		c.add(Problem, check, "It runs "+status.Program+", which is gone.", reinstall)
	case err != nil:
		c.add(Notice, check, "It is installed, but "+err.Error()+".", "")
	case !status.Running:
		c.add(Problem, check, "It is installed, but not running.", restart)
	default:
		c.add(OK, check, fmt.Sprintf("running (pid %d)", status.PID), "")
	}
}
