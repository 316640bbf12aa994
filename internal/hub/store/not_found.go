package store

import "errors"

// IgnoreNotFound turns [ErrNotFound] into nil. It is for work that has no point once its row is gone.
func IgnoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// orZero takes the results of a look-up, and gives the zero row for one that is not there.
func orZero[T any](row T, err error) (T, error) { return row, IgnoreNotFound(err) }
