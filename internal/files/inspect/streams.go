package inspect

import "io"

// This file has the small adapters from which the checks build their readers and writers.

const bufferSize = 32 << 10

// stickyErrors repeats r's first error on every later read. A refusal travels
// as a read error, and bufio and io.ReadFull may report one only once, or drop it.
func stickyErrors(r io.Reader) io.Reader {
	var first error
	return readerFunc(func(buf []byte) (int, error) {
		if first != nil {
			return 0, first
		}
		n, err := r.Read(buf)
		first = err
		return n, err
	})
}

// readUpTo returns fewer bytes at the file's end, or after a disk error, which the checker has noted.
func readUpTo(data io.ReaderAt, offset int64, size int) []byte {
	buf := make([]byte, size)
	n, _ := data.ReadAt(buf, offset)
	return buf[:n]
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buf []byte) (int, error) { return f(buf) }

type readerAtFunc func([]byte, int64) (int, error)

func (f readerAtFunc) ReadAt(buf []byte, offset int64) (int, error) { return f(buf, offset) }

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }
