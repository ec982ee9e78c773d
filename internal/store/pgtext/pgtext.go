// Package pgtext knows what PostgreSQL takes as text, so that input can be refused with a reason
// before a query fails on it.
package pgtext

import (
	"strings"
	"unicode/utf8"
)

// Valid reports whether PostgreSQL accepts text.
func Valid(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

// WithoutNULs drops the one character that PostgreSQL cannot store, from text that cannot be refused.
func WithoutNULs(text string) string { return strings.ReplaceAll(text, "\x00", "") }
