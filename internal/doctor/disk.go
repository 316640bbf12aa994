package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

const lowDiskBytes = 1 << 30

// checkDisk reports the free space where dir is, or would be made. It reports each folder once.
func (c *checker) checkDisk(dir string) {
	dir = nearestExisting(dir)
	if slices.Contains(c.checkedDirs, dir) {
		return
	}
	c.checkedDirs = append(c.checkedDirs, dir)
	free, err := durable.FreeSpace(dir)
	if err != nil {
		c.add(Notice, "disk", fmt.Sprintf("The free space in %s is unknown: %v.", dir, err), "")
		return
	}
	c.judgeDisk(dir, free)
}

// nearestExisting returns dir or, if that does not exist, the closest folder above it that does.
func nearestExisting(dir string) string {
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(dir); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

func (c *checker) judgeDisk(dir string, free uint64) {
	detail := fmt.Sprintf("%s free in %s", humanize.IBytes(free), dir)
	nextStep := "Free some space. Below " + humanize.IBytes(receiver.MinFree) + ", receiving from Signal pauses. With none, the hub refuses every write."
	switch {
	case free < receiver.MinFree:
		c.add(Problem, "disk", detail, nextStep)
	case free < lowDiskBytes:
		c.add(Notice, "disk", detail, nextStep)
	default:
		c.add(OK, "disk", detail, "")
	}
}
