package inspect

// The limits keep a crafted file from taking much time, memory or disk.
const (
	mib = 1 << 20

	// headSize is how many of a file's first bytes the type check sees.
	headSize = 4096

	// maxEntries is the most files and folders in an archive.
	maxEntries = 500
	// maxData is the most bytes that one file may expand to, with all that is in it.
	maxData = 500 * mib
	// maxTarMetadata is the most bytes of headers and padding in a tar.
	maxTarMetadata = 16 * mib
	// maxInput is the size of the largest archive or document: a tar with the most data and metadata.
	maxInput = maxData + maxTarMetadata
	// maxZipDirectory bounds a zip's directory, which is held in memory.
	maxZipDirectory = 4 * mib

	// An entry's whole path, and each name in it, must fit on common file systems.
	maxPathBytes = 1024
	maxNameBytes = 255

	// maxDocumentParts is the most compressed and stored parts in all the zip-based documents of one file.
	maxDocumentParts = 50_000
	// maxDocumentDepth is how deeply documents may nest. A workbook in a slide deck is at depth 2.
	maxDocumentDepth = 4
)
