//go:build unix

package hubtest

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// PostgresServer is a test's own PostgreSQL, which it may stop. It has only a socket, in a temporary folder.
type PostgresServer struct {
	URL string

	t        testing.TB
	bin, dir string
	options  string
	// runAs is the user to run the server as, or nil for this process's own.
	runAs *syscall.Credential
	// prefix goes before each of its commands.
	prefix []string
}

// StartPostgres runs a new server until the test ends. options are more flags of `postgres`.
func StartPostgres(t testing.TB, options string) *PostgresServer {
	t.Helper()
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	slices.Reverse(debian) // This puts the newest version first.
	initdb := testenv.Program(t, append([]string{"initdb"}, debian...)...)
	s := &PostgresServer{t: t, bin: filepath.Dir(initdb), options: options}
	// PostgreSQL refuses to run as root.
	if isOnlyUser() {
		s.prefix = []string{"unshare", "--map-user=65534", "--map-group=65534"}
	} else if os.Geteuid() == 0 {
		account, err := user.Lookup("postgres")
		if err != nil {
			testenv.Missing(t, "the user postgres")
		}
		s.runAs = &syscall.Credential{Uid: uint32(testenv.Must(strconv.Atoi(account.Uid))), Gid: uint32(testenv.Must(strconv.Atoi(account.Gid)))}
	}
	// Another user cannot enter t.TempDir, whose path is also too long for a socket.
	s.dir = testenv.Must(os.MkdirTemp("", "wigwag-pg"))
	t.Cleanup(func() { _ = os.RemoveAll(s.dir) })
	if s.runAs != nil {
		Check(t, os.Chown(s.dir, int(s.runAs.Uid), int(s.runAs.Gid)))
	}
	s.URL = "postgres://postgres@/postgres?host=" + url.QueryEscape(s.dir)
	Check(t, s.run("initdb", "--no-sync", "--auth=trust", "--encoding=UTF8", "--no-locale", "--username=postgres"))
	t.Cleanup(func() { _ = s.run("pg_ctl", "stop", "--mode=immediate") }) // It may be down already.
	s.Start()
	return s
}

// isOnlyUser reports whether this is root under `unshare --map-root-user`, where there is no other user to become.
func isOnlyUser() bool {
	mapping, _ := os.ReadFile("/proc/self/uid_map") // Only Linux has it.
	fields := strings.Fields(string(mapping))
	return len(fields) == 3 && fields[0] == "0" && fields[2] == "1"
}

// Start returns once the server takes connections.
func (s *PostgresServer) Start() {
	s.t.Helper()
	Check(s.t, s.run("pg_ctl", "start", "--wait", "--log=log", "-o", fmt.Sprintf("-k %s -c listen_addresses= -c fsync=on %s", s.dir, s.options)))
}

// Stop takes a mode of pg_ctl's: "fast" is orderly, and "immediate" is a crash.
func (s *PostgresServer) Stop(mode string) {
	s.t.Helper()
	Check(s.t, s.run("pg_ctl", "stop", "--wait", "--mode="+mode))
}

func (s *PostgresServer) run(program string, args ...string) error {
	words := slices.Concat(s.prefix, []string{filepath.Join(s.bin, program)}, args)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = s.dir, []string{"PGDATA=" + filepath.Join(s.dir, "data")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.runAs}
	if out, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%s %v: %w\n%s%s", program, args, err, out, log)
	}
	return nil
}
