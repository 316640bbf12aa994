// Package db holds what the hub's store and the Signal mirror share on any
// database: migrating safely, and reading the rows of a query into values.
//
// A newer database is refused untouched, and nothing migrates while an older
// process has the database open.
package db
