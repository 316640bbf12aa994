package hub

// This file takes files in. One is stored as it arrives, so that it takes little memory, and can be used only once it is whole.

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"path"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/files/picture"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

var (
	errEmptyFile = fault.Invalid("The file is empty, so nothing was kept. Send its bytes.")
	errCutOff    = fault.Invalid("The file did not arrive whole, so nothing was kept. Send it again.")
	errKeyInFile = fault.Invalid("The file holds a wigwag key or token, so nothing was kept. Take it out: a key belongs in secret storage.")
)

// Upload stores a file for the owner to post.
func (o *Owner) Upload(ctx context.Context, upload attachment.Upload) (attachment.File, error) {
	return uploader{hub: o.hub, Person: o.person(), update: o.update}.upload(ctx, upload)
}

// Upload stores a file for the agent to post.
func (a *Agent) Upload(ctx context.Context, upload attachment.Upload) (attachment.File, error) {
	return uploader{hub: a.hub, Person: a.person(), update: a.update}.upload(ctx, upload)
}

func (o *Owner) person() store.Person { return store.Person{OwnerID: o.id} }
func (a *Agent) person() store.Person { return store.Person{OwnerID: a.self.OwnerID, AgentID: a.ID()} }

// An uploader is an owner or an agent. update writes as long as they are still signed in.
type uploader struct {
	store.Person
	hub    *Hub
	update func(context.Context, func(*store.Tx) error) error
}

func (u uploader) upload(ctx context.Context, upload attachment.Upload) (attachment.File, error) {
	var in input
	file := store.File{File: attachment.File{ID: newID("fil"), Name: in.fileName(upload.Name), Size: max(upload.Size, 0)}}
	if in.err != nil {
		return attachment.File{}, in.err
	}
	var before store.Storage
	err := u.update(ctx, func(tx *store.Tx) (err error) {
		before, err = u.admitUpload(ctx, tx, file.Size)
		if err != nil {
			return err
		}
		return tx.BeginFile(ctx, u.Person, file, u.hub.nowMilli())
	})
	if err != nil {
		return attachment.File{}, err
	}

	file.Size, file.Digest, err = u.receive(ctx, file.ID, upload, before)
	if err != nil {
		return attachment.File{}, u.giveUp(ctx, file.ID, err)
	}
	if err := u.finish(ctx, &file); err != nil {
		return attachment.File{}, u.giveUp(ctx, file.ID, err)
	}
	return file.File, nil
}

// giveUp removes what had arrived of a file, and returns what to tell its sender.
func (u uploader) giveUp(ctx context.Context, fileID string, cause error) error {
	u.hub.abandonUpload(context.WithoutCancel(ctx), u.OwnerID, fileID)
	if errors.Is(cause, store.ErrNotFound) || errors.Is(cause, errNoFile) {
		return errCutOff // Tidying took it for stalled, or the database lost some of it.
	}
	return cause
}

// fileName drops the folders of a path, and the invisible marks that some systems put round a name.
func (in *input) fileName(given string) string {
	name := in.storable("The file's name", given, MaxLine+attachment.MaxName)
	_, name = path.Split(strings.ReplaceAll(name, `\`, "/"))
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, name)
	name = in.line("The file's name", text.Typeable(name), attachment.MaxName)
	if strings.Trim(name, ". ") == "" {
		in.refuse("The file has no name. Give one, such as report.csv.")
	}
	return name
}

// receive stores an upload's bytes. before is what files took when it began.
func (u uploader) receive(ctx context.Context, fileID string, upload attachment.Upload, before store.Storage) (size int64, digest string, err error) {
	hash := sha256.New()
	var keys secret.Finder
	buffer := make([]byte, store.ChunkBytes)
	for position := int64(0); ; position++ {
		chunk, err := readChunk(upload.Body, buffer)
		if err != nil {
			return 0, "", errCutOff
		}
		if len(chunk) == 0 {
			break
		}
		size += int64(len(chunk))
		if err := u.checkRoom(before, size); err != nil {
			return 0, "", err
		}
		if keys.FoundAfter(chunk) {
			return 0, "", errKeyInFile
		}
		hash.Write(chunk)
		if err := u.hub.store.AddChunk(ctx, fileID, position, chunk, u.hub.nowMilli()); err != nil {
			return 0, "", err
		}
		if len(chunk) < len(buffer) {
			break
		}
	}
	if upload.Size != attachment.UnknownSize && size != upload.Size {
		return 0, "", errCutOff
	}
	if size == 0 {
		return 0, "", errEmptyFile
	}
	return size, hex.EncodeToString(hash.Sum(nil)), nil
}

// readChunk fills buffer, unless body ends first. [io.ReadFull] would not do, since it
// reports an ordinary end as [io.ErrUnexpectedEOF], which is also how a body is cut off.
func readChunk(body io.Reader, buffer []byte) ([]byte, error) {
	filled := 0
	for filled < len(buffer) {
		n, err := body.Read(buffer[filled:])
		filled += n
		if err == io.EOF { // An error that wraps EOF is no ordinary end.
			break
		}
		if err != nil {
			return nil, err
		}
	}
	return buffer[:filled], nil
}

// finish fills in what a file's bytes say of it, and makes it readable.
func (u uploader) finish(ctx context.Context, file *store.File) error {
	content := u.hub.contentOf(ctx, *file)
	mediaType, _, err := content.judgeType()
	if err != nil {
		return err
	}
	file.Type, file.Name = mediaType, inspect.WithExtension(file.Name, mediaType)
	thumbnail, err := picture.Thumbnail(ctx, content.Bytes)
	if err != nil && !errors.Is(err, picture.ErrNotShown) {
		return err
	}
	file.Width, file.Height = thumbnail.Original.X, thumbnail.Original.Y

	return u.update(ctx, func(tx *store.Tx) error {
		if err := tx.FinishFile(ctx, *file, store.Thumbnail{Type: thumbnail.Type, Data: thumbnail.Data}, u.hub.nowMilli()); err != nil {
			return err
		}
		// Uploads of unknown size may have filled the same room.
		others, err := u.storage(ctx, tx)
		if err != nil {
			return err
		}
		others.OfOwner -= file.Size
		others.OfUploader -= file.Size
		return u.checkRoom(others, file.Size)
	})
}
