package problem

import "errors"

// The ways in which the database can be of no use.
const (
	DatabaseUnreachable Code = "database_unreachable"
	DatabaseReadOnly    Code = "database_read_only"
	DiskFull            Code = "disk_full"
)

// An OutageError is a failure of the database itself. It is not an [Error], which refuses a request for
// good: the same request will do once the database is back. Its cause is only for the log.
type OutageError struct {
	Code Code
	// IsUncertain says that it happened during a commit, which may have gone through.
	IsUncertain bool
	Cause       error
}

// IsOutage reports whether err is, or wraps, an OutageError.
func IsOutage(err error) bool {
	_, ok := errors.AsType[*OutageError](err)
	return ok
}

// Reason says what is wrong, in a sentence that anybody may see.
func (o *OutageError) Reason() string {
	switch o.Code {
	case DiskFull:
		return "The database's disk is full."
	case DatabaseReadOnly:
		return "The database cannot be written to."
	default:
		return "The database does not answer."
	}
}

// Error returns the reason and the cause, so it is only for the log.
func (o *OutageError) Error() string { return o.Reason() + " (" + o.Cause.Error() + ")" }

// Unwrap returns the cause.
func (o *OutageError) Unwrap() error { return o.Cause }
