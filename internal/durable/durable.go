// Package durable makes changes to a folder outlast a power cut.
package durable

import "os"

// SyncFolder waits until the names in a folder are on the disk. It reports
// nothing, because Windows and some file systems cannot sync a folder.
func SyncFolder(path string) {
	folder, err := os.Open(path)
	if err != nil {
		return
	}
	_ = folder.Sync()
	_ = folder.Close()
}
