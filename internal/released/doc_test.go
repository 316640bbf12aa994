// Package released holds what each release stored and offered, in
// testdata/VERSION, and the tests that every later version must pass on it.
//
// All that a release stored must open. Of what it offered, only the names that
// its user docs show must stay; manuals/VERSION.zip holds those docs.
//
// Never edit a release's files. This writes those of plugin.Version, and
// needs pg_dump and WIGWAG_TEST_POSTGRES:
//
//	go test ./internal/released -run TestFreeze -freeze
package released
