package store

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// markOutage adds [fault.ErrNoDatabase] to an error that comes from the connection and not from the query.
func markOutage(err error) error {
	if isOutage(err) {
		return fmt.Errorf("%w: %w", fault.ErrNoDatabase, err)
	}
	return err
}

// These SQLSTATE codes say that the server has ended the connection.
const (
	// shutdownCodePrefix covers a shutdown, a crash and a server that is still starting.
	shutdownCodePrefix = "57P"
	idleTooLongCode    = "25P03"
)

func isOutage(err error) bool {
	if _, refused := errors.AsType[*pgconn.ConnectError](err); refused {
		return true
	}
	if _, broken := errors.AsType[*net.OpError](err); broken {
		return true
	}
	if reported, ok := errors.AsType[*pgconn.PgError](err); ok {
		return strings.HasPrefix(reported.Code, shutdownCodePrefix) || reported.Code == idleTooLongCode
	}
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed)
}
