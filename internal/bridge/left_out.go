package bridge

// This file names, in wigwag's own voice, the files that could not be carried in either direction.

import (
	"context"
	"slices"
	"strings"
)

type leftOutFile struct {
	name string
	// reason is in whole sentences, and holds nothing that an agent wrote.
	reason string
}

type leftOutGroup struct {
	names  []string
	reason string
}

// groupByReason lets a line give each reason once.
func groupByReason(files []leftOutFile) (groups []leftOutGroup) {
	for _, file := range files {
		i := slices.IndexFunc(groups, func(group leftOutGroup) bool { return group.reason == file.reason })
		if i < 0 {
			i, groups = len(groups), append(groups, leftOutGroup{reason: file.reason})
		}
		groups[i].names = append(groups[i].names, file.name)
	}
	return groups
}

// listFiles sets each name in brackets that it cannot leave. One that could pass for wigwag's words is not shown.
func (b *Bridge) listFiles(ctx context.Context, names []string) string {
	var listed []string
	for _, name := range names {
		safeName := b.phone.SafeName(name)
		if b.phone.CheckText(ctx, safeName) != nil {
			listed = append(listed, "a file")
		} else {
			listed = append(listed, "["+safeName+"]")
		}
	}
	return strings.Join(listed, ", ")
}
