package inspect

const (
	mib = 1 << 20

	headSize = 4096 // what the type check sees

	maxEntries      = 500
	maxData         = 500 * mib // all that one file expands to
	maxTarMetadata  = 16 * mib
	maxInput        = maxData + maxTarMetadata
	maxZipDirectory = 4 * mib
	maxPathBytes    = 1024
	maxNameBytes    = 255

	maxDocumentParts = 50_000
	maxDocumentDepth = 4 // a workbook in a slide deck is 2
)
