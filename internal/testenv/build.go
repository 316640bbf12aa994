package testenv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// builds holds the programs of this package's tests.
var builds struct {
	sync.Mutex
	dir string
}

// startEnv lets the go command find its caches, whatever home the tests have.
var startEnv = os.Environ()

// startFolder is the package's folder, wherever a test has moved since.
var startFolder = Must(os.Getwd())

// Main is the TestMain of a package that calls [Build], or whose code looks in the home folder.
// The tests get an empty home.
func Main(m *testing.M) {
	dir := Must(os.MkdirTemp("", "wigwag-build"))
	if err := moveHome(filepath.Join(dir, "home")); err != nil {
		panic(err)
	}
	builds.dir = dir
	code := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func moveHome(home string) error {
	return errors.Join(os.Mkdir(home, 0o700), os.Setenv("HOME", home), os.Unsetenv("XDG_CONFIG_HOME"), os.Unsetenv("XDG_STATE_HOME"),
		os.Unsetenv("XDG_DATA_HOME"))
}

// Build returns the path of a main package of this module, such as "cmd/wigwag",
// compiled without cgo as it is released. With -short it skips the test.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	Slow(t)
	builds.Lock()
	defer builds.Unlock()
	if builds.dir == "" {
		t.Fatal("call testenv.Main from TestMain")
	}
	program := filepath.Join(builds.dir, pkg, path.Base(pkg))
	if _, err := os.Stat(program); err == nil {
		return program
	}
	root, err := moduleRoot()
	Check(t, err)
	Check(t, dependOnSources(root))
	Check(t, copyFromBuildCache(filepath.Join(root, pkg), program))
	return program
}

// copyFromBuildCache copies the program whose source is in folder to target.
//
// Each package's tests are a process of their own. They share one link step,
// because `go run` keeps what it links in the build cache, and because a lock
// on the folder makes the others wait for the first.
func copyFromBuildCache(folder, target string) error {
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("lock %s: %w", folder, err)
	}
	defer lock.Close()

	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	// Instead of starting the program, this runs `cp PROGRAM target`.
	build := exec.Command("go", "run", "-exec", "cp", ".", target)
	build.Dir = folder
	build.Env = append(slices.Clip(startEnv), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", folder, err, out)
	}
	return nil
}

// dependOnSources lists the folders that programs are built from. `go test`
// notices which folders a test reads, and so does not reuse the result of a
// test whose program has changed.
func dependOnSources(root string) error {
	for _, folder := range []string{"bench", "cmd", "examples", "internal", "plugin"} {
		err := filepath.WalkDir(filepath.Join(root, folder), func(_ string, _ fs.DirEntry, err error) error { return err })
		if err != nil {
			return err
		}
	}
	return nil
}

// moduleRoot is the nearest folder with a go.mod, from where the tests started.
func moduleRoot() (string, error) {
	for folder := startFolder; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder, nil
		}
	}
	return "", fmt.Errorf("no go.mod above %s; run the tests with `go test`", startFolder)
}
