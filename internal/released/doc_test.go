// Package released holds what each release stored and offered, in
// testdata/VERSION, and the tests that every later version must pass on it.
//
// Never edit a release's folder. This writes the one for plugin.Version, and
// needs pg_dump and WIGWAG_TEST_POSTGRES:
//
//	go test ./internal/released -run TestFreeze -freeze
package released
