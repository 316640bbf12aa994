package main

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// A trial does the nth piece of some work, checks the answer and returns a figure.
type trial[T any] func(n int) (T, error)

// inTurns returns the medians of two trials. They take turns, so that a busy
// machine hurts both, and their first round only warms up.
func inTurns[T cmp.Ordered](rounds int, a, b trial[T]) (ofA, ofB T, err error) {
	var figures [2][]T
	for n := range 1 + rounds {
		for i, try := range []trial[T]{a, b} {
			figure, err := try(n)
			if err != nil {
				return ofA, ofB, err
			}
			figures[i] = append(figures[i], figure)
		}
	}
	return median(figures[0][1:]), median(figures[1][1:]), nil
}

func median[T cmp.Ordered](figures []T) T {
	slices.Sort(figures)
	return figures[len(figures)/2]
}

// percentile is the figure that so many percent of figures do not exceed.
func percentile[T cmp.Ordered](figures []T, percent int) T {
	slices.Sort(figures)
	return figures[(len(figures)*percent+99)/100-1]
}

func timed(work func(n int) error) trial[time.Duration] {
	return func(n int) (time.Duration, error) {
		began := time.Now()
		err := work(n)
		return time.Since(began), err
	}
}

// together runs work n times at once, and returns one of the errors.
func together(n int, work func(i int) error) error {
	errs := make([]error, n)
	var working sync.WaitGroup
	for i := range n {
		working.Go(func() { errs[i] = work(i) })
	}
	working.Wait()
	return cmp.Or(errs...)
}
