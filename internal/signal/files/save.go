package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/files/nofollow"
)

const (
	// maxSaved is as many files as Signal's apps put in one message.
	maxSaved      = 32
	maxSavedBytes = 516 << 20
)

// ErrMissing is what [Incoming.Fetch] returns for a file that is not there.
var ErrMissing = errors.New("the file is missing")

// Incoming is a file of a message, as its sender described it.
type Incoming struct {
	Name, Type string
	Size       int64
	// Fetch writes its content.
	Fetch func(io.Writer) error
}

// Saved is a file in the download folder.
type Saved struct {
	Name, Path, Type string
	Size             int64
	SHA256           string
	// AlreadySaved says that the folder had this file before.
	AlreadySaved bool
	// Archive is nil for a plain file.
	Archive *inspect.Archive
	// Unpacked is the folder that has the archive's content.
	Unpacked        string
	AlreadyUnpacked bool
}

// Skipped is a file that was not saved.
type Skipped struct{ Name, Reason string }

// Report says what became of each file of a message.
type Report struct {
	Folder           string
	Saved            []Saved
	Refused, Missing []Skipped
	// Failed has the steps that failed: "save:<name>", "unpack:<name>", "quarantine" and "cancelled".
	Failed map[string]*fault.Error
}

// Save checks a message's files, and puts those that pass in the folder that names lead to below the download folder.
// With unpack, it also unpacks each archive. It fails only if no file can be tried.
func (p Places) Save(ctx context.Context, store Store, names []string, incoming []Incoming, unpack bool) (Report, error) {
	if err := checkSystem(); err != nil {
		return Report{}, err
	}
	folder, err := p.findFolder(names)
	if err != nil {
		return Report{}, err
	}
	defer folder.close()
	scratch, err := store.newScratch()
	if err != nil {
		return Report{}, fault.New(fault.Internal, "Nothing was saved, as the state folder cannot be written to: %v. The user can run `wigwag doctor`.", nofollow.WithoutPath(err))
	}
	defer scratch.remove()

	s := saver{Report: Report{Folder: folder.path, Failed: map[string]*fault.Error{}}, folder: folder, scratch: scratch, unpack: unpack}
	s.saveAll(ctx, incoming)
	if folder.quarantineErr != nil {
		s.Failed["quarantine"] = fault.New(fault.Internal,
			"Some files lack the quarantine mark (%v), so macOS will not check them. Tell the user.", nofollow.WithoutPath(folder.quarantineErr))
	}
	return s.Report, nil
}

// saver saves one message's files, and fills in the report.
type saver struct {
	Report
	folder  *downloadFolder
	scratch *scratchFolder
	// unpack says to unpack each archive beside itself.
	unpack bool
}

// saveAll goes on after a file that fails, so that one bad file costs no other.
func (s *saver) saveAll(ctx context.Context, files []Incoming) {
	for i, incoming := range files {
		name := inspect.SafeName(incoming.Name, incoming.Type, i+1)
		if i == maxSaved {
			reason := fmt.Sprintf("Only a message's first %d files are saved, and this one has %d. Ask the sender for a zip.", maxSaved, len(files))
			s.Refused = append(s.Refused, Skipped{Name: name, Reason: reason})
			return
		}
		err := s.save(ctx, i, name, incoming)
		if ctx.Err() != nil {
			s.Failed["cancelled"] = fault.New(fault.Internal, "The call was cancelled. Call again to save the rest.")
			return
		}
		if err != nil {
			s.reportNotSaved(name, err)
		}
	}
}

// save fetches a private copy of one file, checks it, and puts it in the folder.
func (s *saver) save(ctx context.Context, index int, name string, incoming Incoming) error {
	copied, err := s.scratch.copyIn(ctx, index, name, maxSavedBytes, incoming.Fetch)
	if err != nil {
		return err
	}
	// Each copy goes at once, so that the disk never holds more than one.
	defer func() {
		_ = copied.Close()
		_ = os.Remove(copied.Name())
	}()
	if copied.size == 0 || copied.size < incoming.Size {
		return ErrMissing // Its download was cut short.
	}

	file := inspect.File{Type: incoming.Type, Data: copied, Size: copied.size}
	likelyType, err := inspect.LikelyType(file)
	if err != nil {
		return err
	}
	file.Name = inspect.WithExtension(inspect.SafeName(incoming.Name, likelyType, index+1), likelyType)
	saved := Saved{Type: incoming.Type, Size: copied.size, SHA256: copied.sha256}
	saved.Archive, err = inspect.ForSaving(ctx, file)
	if err != nil {
		return err
	}
	saved.Name, saved.AlreadySaved, err = s.folder.publish(ctx, file.Name, copied)
	if err != nil {
		return err
	}
	saved.Path = s.folder.pathOf(saved.Name)
	if s.unpack && saved.Archive != nil {
		s.unpackBeside(ctx, &saved, file)
	}
	s.Saved = append(s.Saved, saved)
	return nil
}

// unpackBeside unpacks an archive that has been saved. If that fails, the archive still counts as saved.
func (s *saver) unpackBeside(ctx context.Context, saved *Saved, archive inspect.File) {
	name := inspect.WithSuffix(saved.Name, ".unpacked")
	already, err := s.folder.unpack(ctx, name, archive)
	if err != nil {
		s.Failed["unpack:"+saved.Name] = stepFailure("unpacked", err)
		return
	}
	saved.Unpacked, saved.AlreadyUnpacked = s.folder.pathOf(name), already
}

func (s *saver) reportNotSaved(name string, err error) {
	switch {
	case errors.Is(err, ErrMissing):
		s.Missing = append(s.Missing, Skipped{Name: name, Reason: "Its download failed, or no copy was kept. The user may still have it on their phone, or the sender can send it again."})
	case errors.Is(err, errTooLarge):
		s.Refused = append(s.Refused, Skipped{Name: name, Reason: fmt.Sprintf("It is over %d MiB. The user can save it from their phone.", maxSavedBytes>>20)})
	case fault.Is(err, fault.Forbidden):
		s.Refused = append(s.Refused, Skipped{Name: name, Reason: err.Error()})
	default:
		s.Failed["save:"+name] = stepFailure("saved", err)
	}
}

// stepFailure explains a disk error. participle is "saved" or "unpacked".
func stepFailure(participle string, err error) *fault.Error {
	if shown, ok := fault.As(err); ok {
		return shown
	}
	return fault.New(fault.Internal, "It could not be %s: %v. Check that the download folder can be written to and has room.", participle, nofollow.WithoutPath(err))
}
