package testenv

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// buildsVariable marks the run inside the namespace, and lends it the outer run's programs.
const buildsVariable = "WIGWAG_TEST_BUILDS"

// Disk is a small file system that a test has to itself.
type Disk struct {
	Dir string
	t   *testing.T
}

// OnSmallDisk starts the top-level test t again, in a mount namespace of its own. There it calls
// body with a tmpfs of so many MiB. programs are those that body will [Build]. It skips t
// with -short, or where no namespace can be made.
func OnSmallDisk(t *testing.T, mebibytes int, programs []string, body func(Disk)) {
	t.Helper()
	Slow(t)
	if dir := os.Getenv(buildsVariable); dir != "" {
		builds.dir = dir
		body(mountDisk(t, mebibytes))
		return
	}
	unshared := func(args ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), "unshare", append([]string{"--map-root-user", "--mount"}, args...)...)
	}
	if unshared("mount", "-t", "tmpfs", "tmpfs", t.TempDir()).Run() != nil {
		Missing(t, "a tmpfs under `unshare --map-root-user --mount`")
	}
	for _, program := range programs {
		Build(t, program)
	}
	again := unshared(os.Args[0], "-test.v", "-test.timeout=5m", "-test.run=^"+t.Name()+"$")
	// The tests have moved HOME, so the new run gets the environment that this one started with.
	again.Env = append(slices.Clip(startEnv), buildsVariable+"="+builds.dir)
	out, err := again.CombinedOutput()
	if err != nil {
		t.Fatalf("on the small disk: %v\n%s", err, out)
	}
	if !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Fatalf("the test did not run on the small disk:\n%s", out)
	}
}

func mountDisk(t *testing.T, mebibytes int) Disk {
	// Not t.TempDir, whose path leaves no room for a socket's name.
	dir, err := os.MkdirTemp("", "disk")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(exec.Command("umount", "--lazy", dir).Run(), os.Remove(dir)); err != nil {
			t.Error(err)
		}
	})
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", fmt.Sprintf("size=%dm", mebibytes), "tmpfs", dir).CombinedOutput(); err != nil {
		t.Fatalf("mount: %v: %s", err, out)
	}
	return Disk{dir, t}
}

func (d Disk) filler() string { return filepath.Join(d.Dir, "filler") }

// Fill takes all the free space but for so many bytes.
func (d Disk) Fill(spare int64) {
	d.t.Helper()
	f, err := os.Create(d.filler())
	if err != nil {
		d.t.Fatal(err)
	}
	defer f.Close()
	var size int64
	for zeros := make([]byte, 1<<20); err == nil; {
		var n int
		n, err = f.Write(zeros)
		size += int64(n)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatal(err)
	}
	if err := f.Truncate(max(size-spare, 0)); err != nil {
		d.t.Fatal(err)
	}
}

// Free gives back what [Disk.Fill] took.
func (d Disk) Free() {
	d.t.Helper()
	if err := os.Remove(d.filler()); err != nil {
		d.t.Fatal(err)
	}
}
