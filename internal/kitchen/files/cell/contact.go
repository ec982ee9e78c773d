package cell

import (
	"net/mail"
	"strings"
)

// IsPhone reports whether a text could be a phone number.
func IsPhone(text string) bool { return strings.ContainsAny(text, "0123456789") }

// Email returns the address in "Ada <ada@example.com>", or nothing if there is none that can stand alone.
func Email(text string) string {
	address, err := mail.ParseAddress(text)
	if err != nil || address.Address != text && Email(address.Address) == "" {
		return ""
	}
	return address.Address
}
