package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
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
	Fetch      func(io.Writer) error
}

// Saved is a file in the download folder.
type Saved struct {
	Name, Path, Type string
	Size             int64
	SHA256           string
	AlreadySaved     bool
	Archive          *inspect.Archive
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
// It fails only if none can be tried.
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
		return Report{}, fault.New(fault.Internal, "Nothing was saved, as the state folder cannot be written to: %v. The user can run `wigwag doctor`.", cause(err))
	}
	defer scratch.remove()

	s := saving{Report{Folder: folder.path, Failed: map[string]*fault.Error{}}, folder, scratch, unpack}
	for i, in := range incoming {
		name := inspect.SafeName(in.Name, in.Type, i+1)
		if i == maxSaved {
			s.Refused = append(s.Refused, Skipped{name, fmt.Sprintf("Only a message's first %d files are saved, and this one has %d. Ask the sender for a zip.", maxSaved, len(incoming))})
			break
		}
		if err := s.save(ctx, i, name, in); ctx.Err() != nil {
			s.Failed["cancelled"] = fault.New(fault.Internal, "The call was cancelled. Call again to save the rest.")
			break
		} else if err != nil {
			s.notSaved(name, err)
		}
	}
	if folder.unmarked != nil {
		s.Failed["quarantine"] = fault.New(fault.Internal, "Some files lack the quarantine mark (%v), so macOS will not check them. Tell the user.", cause(folder.unmarked))
	}
	return s.Report, nil
}

type saving struct {
	Report
	folder  *folder
	scratch *scratch
	unpack  bool
}

func (s *saving) save(ctx context.Context, index int, name string, in Incoming) error {
	copied, err := s.scratch.copyIn(ctx, index, name, maxSavedBytes, in.Fetch)
	if err != nil {
		return err
	}
	defer func() { _ = copied.Close(); _ = os.Remove(copied.Name()) }()
	if copied.size == 0 || copied.size < in.Size {
		return ErrMissing
	}
	file := inspect.File{Name: name, Type: in.Type, Data: copied, Size: copied.size}
	saved := Saved{Type: in.Type, Size: copied.size, SHA256: copied.sha256}
	if saved.Archive, err = inspect.ForSaving(ctx, file); err != nil {
		return err
	}
	if saved.Name, saved.AlreadySaved, err = s.folder.publish(ctx, name, copied); err != nil {
		return err
	}
	saved.Path = s.folder.pathOf(saved.Name)
	if s.unpack && saved.Archive != nil {
		name := inspect.WithSuffix(saved.Name, ".unpacked")
		if saved.AlreadyUnpacked, err = s.folder.unpack(ctx, name, file); err != nil {
			s.Failed["unpack:"+saved.Name] = stepFailure("unpacked", err)
		} else {
			saved.Unpacked = s.folder.pathOf(name)
		}
	}
	s.Saved = append(s.Saved, saved)
	return nil
}

func (s *saving) notSaved(name string, err error) {
	switch {
	case errors.Is(err, ErrMissing):
		s.Missing = append(s.Missing, Skipped{name, "Its download failed, or no copy was kept. The user may still have it on their phone, or the sender can send it again."})
	case errors.Is(err, errTooLarge):
		s.Refused = append(s.Refused, Skipped{name, fmt.Sprintf("It is over %d MiB. The user can save it from their phone.", maxSavedBytes>>20)})
	case fault.Is(err, fault.Forbidden):
		s.Refused = append(s.Refused, Skipped{name, err.Error()})
	default:
		s.Failed["save:"+name] = stepFailure("saved", err)
	}
}

func stepFailure(done string, err error) *fault.Error {
	if shown, ok := fault.As(err); ok {
		return shown
	}
	return fault.New(fault.Internal, "It could not be %s: %v. Check that the download folder can be written to and has room.", done, cause(err))
}
