package web

import (
	"reflect"
	"strconv"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub/transfer"
)

// A file is sent as mediaBytes, and comes back as what it is.
const mediaBytes, mediaAny = "application/octet-stream", "*/*"

func fileRoutes() []route {
	upload := handler{serve: uploadFile, bodyIsFile: true, result: reflect.TypeFor[attachment.File](), mediaType: mediaJSON}
	return []route{
		post("/files", "uploadFile", "Upload a file, to post it within a day", upload, fileNameParam, uploadSizeParam),
		get("/files/{id}", "downloadFile", "Download a file", streamed(mediaAny, downloadFile), rangeParam),
		get("/files/{id}/thumbnail", "getThumbnail", "A small, upright copy of a picture, as PNG or JPEG", streamed("image/*", getThumbnail)),
	}
}

func uploadFile(c call) error {
	upload, err := transfer.UploadIn(c.w, c.r)
	if err != nil {
		return err
	}
	// A browser that is refused while it still sends may see only a broken connection. The web app
	// then asks again with no body, to get the refusal's words. A page may not set Content-Length.
	if size, err := strconv.ParseUint(c.value(uploadSizeParam), 10, 63); err == nil && upload.Size == 0 {
		upload.Size = int64(size)
	}
	file, err := c.owner.Upload(c.ctx, upload)
	if err != nil {
		return err
	}
	return writeResult(c.w, c.r, file)
}

func downloadFile(c call) error {
	file, err := c.owner.OpenFile(c.ctx, c.id)
	if err != nil {
		return err
	}
	transfer.Serve(c.w, c.r, file)
	return nil
}

func getThumbnail(c call) error {
	mediaType, data, err := c.owner.Thumbnail(c.ctx, c.id)
	if err != nil {
		return err
	}
	c.w.Header().Set("Content-Type", mediaType)
	_, _ = c.w.Write(data)
	return nil
}
